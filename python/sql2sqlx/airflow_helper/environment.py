"""Sets Airflow up to load DAGs and do nothing else: it has no database, and reaches no network.

This keeps well-meant code from touching production. It is no sandbox: a DAG is the user's code.
"""

from __future__ import annotations

import contextlib
import functools
import importlib
import json
import os
import socket
import sys
from pathlib import Path
from typing import Any

variables: dict[str, str] = {}
# Those that were asked for and have no value, in that order.
missing_variables: list[str] = []


def find_variable(name: str) -> str | None:
    return variables.get(name, os.environ.get(f"AIRFLOW_VAR_{name.upper()}"))


class GivenVariables:
    """A secrets backend. Airflow asks it for a variable before it asks the database."""

    def get_variable(self, key: str, **_: Any) -> str | None:
        value = find_variable(key)
        if value is None:
            missing_variables.append(key)
        return value

    def get_connection(self, *_: Any, **__: Any) -> None:
        return None

    get_config = get_connection

    def _set_connection_class(self, _: Any) -> None:
        """Airflow 3 calls this on each backend."""


def refuse_network(event: str, arguments: tuple[Any, ...]) -> None:
    is_sent = event in ("socket.connect", "socket.sendto")
    if event == "socket.getaddrinfo" or (is_sent and arguments[0].family != socket.AF_UNIX):
        raise PermissionError("sql2sqlx loads DAGs with the network off")


def store_variables(exported: dict[str, Any]) -> None:
    """`airflow variables export` decodes JSON, and wraps a value that has a description."""
    for name, value in exported.items():
        if isinstance(value, dict) and set(value) == {"value", "description"}:
            value = value["value"]
        variables[name] = value if isinstance(value, str) else json.dumps(value)


def prepare(location: Path, home: Path, exported: dict[str, Any]) -> None:
    """Airflow reads the user's settings and plugins, and writes only in `home`."""
    store_variables(exported)
    folder = location if location.is_dir() else location.parent
    own_home = Path(os.environ.get("AIRFLOW_HOME", "~/airflow")).expanduser()
    own_settings = Path(os.environ.pop("AIRFLOW_CONFIG", own_home / "airflow.cfg"))
    if own_settings.is_file():
        os.environ["AIRFLOW_CONFIG"] = str(own_settings)
    plugins = next(
        (path for path in (folder.parent / "plugins", own_home / "plugins") if path.is_dir()), None
    )
    if plugins:
        os.environ.setdefault("AIRFLOW__CORE__PLUGINS_FOLDER", str(plugins))
    backend = f"{__name__}.{GivenVariables.__name__}"
    os.environ.update(
        AIRFLOW_HOME=str(home),
        AIRFLOW__CORE__DAGS_FOLDER=str(folder),
        AIRFLOW__CORE__LOAD_EXAMPLES="False",
        AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT="0",
        AIRFLOW__CORE__DAGBAG_IMPORT_ERROR_TRACEBACKS="True",
        AIRFLOW__CORE__DAGBAG_IMPORT_ERROR_TRACEBACK_DEPTH="1000",
        AIRFLOW__DATABASE__SQL_ALCHEMY_CONN=f"sqlite:///{home}/no/database",
        AIRFLOW__LOGGING__BASE_LOG_FOLDER=str(home),
        AIRFLOW__LOGGING__REMOTE_LOGGING="False",
        AIRFLOW__SECRETS__BACKEND=backend,
        AIRFLOW__SECRETS__BACKEND_KWARGS="{}",
        AIRFLOW__WORKERS__SECRETS_BACKEND=backend,
        AIRFLOW__WORKERS__SECRETS_BACKEND_KWARGS="{}",
    )
    # Google's clients may use gRPC, which has sockets of its own. With no credentials none starts.
    os.environ["GOOGLE_APPLICATION_CREDENTIALS"] = str(home / "no-credentials-while-loading-dags")
    sys.addaudithook(refuse_network)
    dag_bag_class()
    sys.path.append(str(folder))
    import_ahead(["airflow.providers.google.cloud.operators.bigquery"])


def import_ahead(modules: list[str]) -> None:
    """A provider takes seconds to import, so that is done once and not for each file."""
    for module in modules:
        with contextlib.suppress(Exception):  # a DAG that needs it will say what is wrong
            importlib.import_module(module)


@functools.lru_cache
def dag_bag_class() -> Any:
    try:
        return importlib.import_module("airflow.dag_processing.dagbag").DagBag
    except ImportError:  # before Airflow 3.2
        return importlib.import_module("airflow.models.dagbag").DagBag


def list_dag_files(location: Path) -> list[Path]:
    """Those that a DagBag would load. It knows .airflowignore, and which files may hold a DAG."""
    paths: list[Path] = []

    def note_file(filepath: str, **_: Any) -> list[Any]:
        paths.append(Path(filepath))
        return []

    bag = dag_bag_class()(str(location), collect_dags=False)
    bag.process_file = note_file
    bag.collect_dags(str(location))
    return sorted(paths)
