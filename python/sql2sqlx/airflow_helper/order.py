"""Finds what each query waits for, through any tasks that are not SQL, and lists those tasks."""

from __future__ import annotations

import graphlib
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]
Key = tuple[str, str]  # a DAG and a task


def sensed_keys(senses: Record | None, dags: dict[str, Record]) -> list[Key]:
    if not senses or senses["dag"] not in dags:
        return []
    names = list(dags[senses["dag"]]["tasks"])
    if senses["tasks"]:
        names = [name for name in senses["tasks"] if name in dags[senses["dag"]]["tasks"]]
    elif senses["group"]:
        names = [name for name in names if name.startswith(senses["group"] + ".")]
    return [(senses["dag"], name) for name in names]


def sort_tasks(dags: dict[str, Record], with_sensors: bool) -> list[tuple[Key, list[Key]]]:
    """Each task with those just before it, in an order in which they could run."""
    graph = {
        (dag["id"], name): [(dag["id"], earlier) for earlier in task["upstream"]]
        + (sensed_keys(task["senses"], dags) if with_sensors else [])
        for dag in dags.values()
        for name, task in dag["tasks"].items()
    }
    try:
        return [(key, graph[key]) for key in graphlib.TopologicalSorter(graph).static_order()]
    except graphlib.CycleError:  # only sensors can make one: Airflow refuses a cycle in a DAG
        return sort_tasks(dags, False)


def is_sql(task: Record) -> bool:
    return any("loads" not in job for instance in task["instances"] for job in instance)


def warnings_of(dag: Record) -> Iterator[tuple[str, str]]:
    """Each is a code and a message."""
    tasks, whose = dag["tasks"], f"the DAG {dag['id']}"
    left = [f"{name} ({task['operator']})" for name, task in tasks.items() if not is_sql(task)]
    if left:
        yield "LEFT_BEHIND", f"these tasks of {whose} stay in Airflow: {', '.join(left)}"
    if dag["defaulted"]:
        names = ", ".join(dag["defaulted"])
        yield "AIRFLOW_VARIABLE_MISSING", f"the templates of {whose} took defaults for: {names}"
    if dag["ends"] and len(left) < len(tasks):
        yield "SCHEDULE_ENDS", f"the schedule of {whose} ends at {dag['ends']}, and cron has no end"


def link_tasks(dags: dict[str, Record]) -> Iterator[Record]:
    """Each job, numbered by its place among them, with the earlier ones that it waits for."""
    number = 0
    last_jobs: dict[Key, frozenset[int]] = {}
    for key, upstream in sort_tasks(dags, True):
        task = dags[key[0]]["tasks"][key[1]]
        before = frozenset().union(*(last_jobs[earlier] for earlier in upstream))
        last: set[int] = set()
        for instance in task["instances"]:
            after = sorted(before)
            for job in instance:
                yield {**job, "after": [] if "loads" in job else after}
                after, number = [number], number + 1
            last.update(after if instance else [])
        # A task that fails to convert, or is disabled, must not cut the order through it.
        runs = all(
            "sql" in job and not job.get("disabled")
            for instance in task["instances"]
            for job in instance
        )
        last_jobs[key] = (
            frozenset(last) if last and runs else before | last if is_sql(task) else before
        )
    for dag in dags.values():
        yield from ({"code": code, "message": message} for code, message in warnings_of(dag))
