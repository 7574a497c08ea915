"""Describes each task of a loaded DAG: the SQL that it runs, if any, and what it waits for."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

from . import jobs
from .jobs import Record, class_names, field
from .rendering import Renderer
from .schedules import Schedule, read_schedule, run_dates
from .symbols import spell

RUNS_ON_FAILURE = {"one_failed", "all_failed", "all_skipped"}
NEEDS_ALL = {"all_success", "none_skipped"}


@dataclass
class Settings:
    has_run_date: bool


def trigger_rule(task: Any) -> str:
    return str(getattr(task.trigger_rule, "value", task.trigger_rule))


def is_branching(task: Any) -> bool:
    """Whether it skips some tasks after it. LatestOnlyOperator does so only in a backfill."""
    names = " ".join(class_names(task))
    return bool(re.search("Branch|ShortCircuit", names)) and "LatestOnlyOperator" not in names


def find_conditions(dag: Any) -> dict[str, str]:
    """For each task that does not run every time, what decides."""
    conditions: dict[str, str] = {}
    for task in dag.topological_sort():
        upstream = sorted(task.upstream_task_ids)
        branches = [name for name in upstream if is_branching(dag.get_task(name))]
        inherited = [conditions[name] for name in upstream if name in conditions]
        if trigger_rule(task) in RUNS_ON_FAILURE:
            conditions[task.task_id] = f"the trigger rule {trigger_rule(task)} of {task.task_id}"
        elif branches and (len(upstream) == 1 or trigger_rule(task) in NEEDS_ALL):
            conditions[task.task_id] = f"the task {branches[0]}"
        elif inherited and (trigger_rule(task) in NEEDS_ALL or len(upstream) == 1):
            conditions[task.task_id] = inherited[0]
    return conditions


def find_differences(task: Any) -> list[str]:
    """How Airflow ran the task otherwise than Dataform will."""
    found = []
    kind = task.operator_class if jobs.is_mapped(task) else type(task)
    if not kind.execute.__module__.startswith("airflow."):
        found.append(f"{kind.__name__} has an execute() of its own, and only its SQL is converted")
    if (
        trigger_rule(task) in ("all_done", "one_success", "one_done", "always")
        and task.upstream_task_ids
    ):
        found.append(
            f"its trigger rule is {trigger_rule(task)}, and now all before it must succeed"
        )
    return found


def keep_unrendered(configuration: Any, task: Any, renderer: Renderer, error: Exception) -> Record:
    reason = f"{error}".partition("\n")[0] or type(error).__name__
    template = field(configuration, "query", "query")
    if not isinstance(template, str):
        return {"failure": f"cannot render its configuration: {reason}"}
    try:
        template = renderer.read_file(template, tuple(task.template_ext))
    except OSError:
        return {"failure": f"cannot find its file {template}"}
    difference = f"it is disabled, since its template cannot be rendered without a run: {reason}"
    return {"sql": template, "is_template": True, "disabled": True, "differences": [difference]}


def describe_job(
    configuration: Any, task: Any, arguments: Record, renderer: Renderer
) -> Record | None:
    """None for a job that is no query and fills no table."""
    try:
        rendered = jobs.as_structure(renderer.render(configuration, task))
        project = spell(renderer.render(arguments.get("project_id") or "", task))
        loaded = field(rendered, "load", "destinationTable") or field(
            rendered, "copy", "destinationTable"
        )
        if loaded:
            return {"loads": jobs.describe_table(loaded, project)}
        if not field(rendered, "query") or field(rendered, "dryRun"):
            return None
        return jobs.describe_query(field(rendered, "query"), project)
    except Exception as error:  # the user's macros may raise anything
        if isinstance(configuration, dict) and not field(configuration, "query"):
            return None
        return keep_unrendered(configuration, task, renderer, error)


def groups_of(task: Any) -> list[str]:
    """The names of the task groups around it, the outermost first."""
    groups = []
    group = task.task_group
    while group is not None and group.group_id:
        groups.append(group.label)
        group = group.parent_group
    return groups[::-1]


def shared_facts(task: Any, schedule: Schedule) -> Record:
    dag, groups = task.dag, groups_of(task)
    group_tags = [".".join([dag.dag_id, *groups[:depth]]) for depth in range(len(groups) + 1)]
    return {
        "path": [dag.dag_id, *groups, task.label],
        "tags": [*group_tags, *sorted(dag.tags or [])],
        "schedule": schedule.text,
        "time_zone": schedule.time_zone,
        "is_check": "BigQueryCheckOperator" in class_names(task),
    }


def describe_instances(
    task: Any, schedule: Schedule, renderer: Renderer, condition: str | None
) -> list[list[Record]]:
    """The jobs of each instance. Instances run side by side, and the jobs of one in order."""
    instances: list[list[Record]] = []
    for arguments in jobs.list_arguments(task):
        described = (
            describe_job(each, task, arguments, renderer)
            for each in jobs.configurations_of(task, arguments)
        )
        instances.append(
            [
                {**shared_facts(task, schedule), "region": arguments.get("location"), **job}
                for job in described
                if job
            ]
        )
    for job in (job for instance in instances for job in instance if "sql" in job):
        job["differences"] += find_differences(task)
        if schedule.follows_summer_time and re.search(r"\{\{[^}]*(%-?H|_seconds)", job["sql"]):
            job["differences"].append(
                "its times are an hour off on the two days on which the clocks change"
            )
        if condition:
            job["disabled"] = True
            job["differences"].append(f"it is disabled, since {condition} decided whether it ran")
    return instances


def find_sensed_tasks(task: Any) -> Record | None:
    """What an ExternalTaskSensor waits for, unless that is an earlier run."""
    if "ExternalTaskSensor" not in class_names(task) or jobs.is_mapped(task):
        return None
    if task.execution_delta or task.execution_date_fn:
        return None
    return {
        "dag": task.external_dag_id,
        "tasks": list(task.external_task_ids or []),
        "group": getattr(task, "external_task_group_id", None),
    }


def describe_dag(dag: Any, settings: Settings) -> Record:
    schedule = read_schedule(dag)
    renderer = Renderer(dag, run_dates(schedule, settings.has_run_date), schedule.due is not None)
    conditions = find_conditions(dag)
    tasks = {
        task.task_id: {
            "operator": task.task_type,
            "upstream": sorted(task.upstream_task_ids),
            "senses": find_sensed_tasks(task),
            "instances": describe_instances(task, schedule, renderer, conditions.get(task.task_id)),
        }
        for task in sorted(dag.tasks, key=lambda task: str(task.task_id))
    }
    return {
        "id": dag.dag_id,
        "tasks": tasks,
        "defaulted": sorted(renderer.defaulted),
        "ends": dag.end_date,
    }
