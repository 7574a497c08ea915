"""Loads each DAG file in a process of its own, as Airflow does, so that a bad one fails alone."""

from __future__ import annotations

import importlib.util
import json
import os
import re
import select
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any

from . import environment
from .dags import Settings, describe_dag
from .order import link_tasks

CHANNEL = 3
LARGEST_ANSWER = 256 << 20


def send(message: dict[str, Any]) -> None:
    with open(CHANNEL, "w", encoding="utf-8", errors="replace", closefd=False) as channel:
        channel.write(json.dumps(message, ensure_ascii=False).replace("\\u0000", "\\ufffd") + "\n")


def describe_failure(path: Path, trace: str) -> dict[str, Any]:
    """The last line of a traceback, and the line of the DAG file that led there."""
    lines = re.findall(rf'File "{re.escape(str(path))}", line (\d+)', trace)
    errors = re.findall(r"^[\w.]+(?:Error|Exception|Timeout|Exit)\b.*", trace, re.MULTILINE)
    reason = errors[-1] if errors else trace.strip().rpartition("\n")[2]
    missing = environment.missing_variables
    if missing and "ariable" in reason:
        reason = f"the Airflow variable {missing[-1]} has no value; pass --airflow-variables FILE"
    if "DefaultCredentialsError" in reason:
        reason = "it calls Google Cloud as it loads, and DAGs are loaded with no credentials"
    return {"reason": reason.partition("\n")[0], "line": int(lines[-1]) if lines else 1}


def describe_file(path: Path, settings: Settings) -> dict[str, Any]:
    try:
        bag = environment.dag_bag_class()(str(path))
        errors = [str(error) for error in bag.import_errors.values()]
        failure = describe_failure(path, errors[0]) if errors else None
        defaulted = sorted(set(environment.missing_variables))
        dags = [describe_dag(bag.dags[name], settings) for name in sorted(bag.dags)]
        return {
            "dags": dags,
            "failure": failure,
            "defaulted": [] if failure else defaulted,
            "providers": [name for name in sys.modules if name.startswith("airflow.providers.")],
        }
    except BaseException:  # a DAG may raise anything, SystemExit too
        return {"failure": describe_failure(path, traceback.format_exc())}


def read_until(descriptor: int, deadline: float) -> bytes | None:
    """One line, or all that came if the pipe closed first; None if that takes too long."""
    received = bytearray()
    while not received.endswith(b"\n") and len(received) < LARGEST_ANSWER:
        if not select.select([descriptor], [], [], max(deadline - time.monotonic(), 0))[0]:
            return None
        chunk = os.read(descriptor, 1 << 16)
        if not chunk:
            break
        received += chunk
    return bytes(received)


def describe_apart(path: Path, settings: Settings, seconds: int) -> dict[str, Any]:
    reader, writer = os.pipe()
    child = os.fork()
    if not child:
        try:
            os.close(CHANNEL)
            with open(writer, "w", encoding="ascii") as pipe:
                pipe.write(json.dumps(describe_file(path, settings), default=str) + "\n")
        finally:
            os._exit(0)
    os.close(writer)
    answer = read_until(reader, time.monotonic() + seconds)
    os.close(reader)
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    if answer and answer.endswith(b"\n"):
        return dict(json.loads(answer))
    late = f"loading it took more than {seconds} seconds; see --airflow-timeout"
    return {"failure": {"reason": late if answer is None else "it ended Python", "line": 1}}


def report_file(path: Path, name: str, answer: dict[str, Any], dags: dict[str, Any]) -> None:
    failure = answer.get("failure")
    for dag in answer.get("dags", []):
        if dags.setdefault(dag["id"], dag) is not dag:
            failure = {"reason": f"an earlier file has the DAG {dag['id']} too", "line": 1}
    if failure:
        send({"file": name, "location": str(path), **failure})
    if answer.get("defaulted"):
        names = ", ".join(answer["defaulted"])
        message = f"{name} was loaded without a value for these Airflow variables: {names}"
        send({"code": "AIRFLOW_VARIABLE_MISSING", "message": message})


def report_folder(location: Path, settings: Settings, seconds: int) -> None:
    folder = location if location.is_dir() else location.parent
    paths = environment.list_dag_files(location)
    dags: dict[str, Any] = {}
    for done, path in enumerate(paths):
        send({"done": done, "total": len(paths)})
        name = os.path.relpath(path, folder)
        answer = describe_apart(path, settings, seconds)
        report_file(path, name, answer, dags)
        environment.import_ahead(answer.get("providers", []) if done + 1 < len(paths) else [])
    for message in link_tasks(dags):
        send(message)
    send({"finished": True, "dags": len(dags)})


def main() -> None:
    """The arguments: the DAGs, a time limit for each file, and whether `run-date` was given."""
    location, seconds, has_run_date = Path(sys.argv[1]).resolve(), int(sys.argv[2]), sys.argv[3]
    found = importlib.util.find_spec("airflow")
    if not found or not found.origin:  # without an origin it is just a folder of that name
        return
    with tempfile.TemporaryDirectory(prefix="sql2sqlx-airflow-") as home:
        send({"ready": True})
        try:
            with open(CHANNEL, encoding="utf-8", closefd=False) as channel:
                variables = json.loads(channel.readline())
            environment.prepare(location, Path(home), variables)
            report_folder(location, Settings(has_run_date == "yes"), seconds)
        except Exception as error:
            send({"error": f"{type(error).__name__}: {error}"})
