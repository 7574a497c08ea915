"""Renders a task's fields with its DAG's own Jinja environment, as for a scheduled run."""

from __future__ import annotations

import datetime
import functools
import importlib
import json
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from .environment import find_variable
from .symbols import (
    DAY,
    DateNumber,
    DateText,
    Moment,
    Unfollowable,
    Unknown,
    as_date_text,
    has_marks,
    read_day,
    unknown_date,
)

FORMATS = {
    "ds": "%Y-%m-%d",
    "ds_nodash": "%Y%m%d",
    "ts": "%Y-%m-%dT%H:%M:%S+00:00",
    "ts_nodash": "%Y%m%dT%H%M%S",
    "ts_nodash_with_tz": "%Y%m%dT%H%M%S+0000",
}
# Only a run knows these.
UNKNOWN_NAMES = (
    "ti", "task_instance", "conn", "task_instance_key_str", "prev_data_interval_start_success",
    "prev_data_interval_end_success", "prev_execution_date_success", "prev_start_date_success",
    "prev_end_date_success",
)  # fmt: skip


class Variables:
    """`var.value` or `var.json`. One that has no value becomes a variable of the project."""

    def __init__(self, path: str, decode: Callable[[str], Any], defaulted: set[str]) -> None:
        self._path, self._decode, self._defaulted = path, decode, defaulted

    def get(self, name: str, *fallback: Any) -> Any:
        value = find_variable(name)
        if value is None and fallback:
            self._defaulted.add(name)
            return fallback[0]
        return Unknown(f"{self._path}.{name}") if value is None else self._decode(value)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.get(name)


class Macros:
    """Airflow's `macros`, without those that would freeze the present moment into the SQL."""

    @staticmethod
    def ds_add(day: Any, days: int) -> Any:
        if isinstance(day, Unknown):
            return day + f"{days} days"
        if not has_marks(day):
            return str(datetime.date.fromisoformat(day) + datetime.timedelta(days=days))
        return read_day(day, FORMATS["ds"]).later(days * DAY).to_date_string()

    @staticmethod
    def ds_format(day: Any, given: str, wanted: str) -> Any:
        if isinstance(day, Unknown):
            return day.strftime(wanted)
        return Macros.datetime.strptime(day, given).strftime(wanted)

    class datetime:
        @staticmethod
        def strptime(text: str, form: str) -> Any:
            return (
                read_day(text, form) if has_marks(text) else datetime.datetime.strptime(text, form)
            )

    def __getattr__(self, name: str) -> Any:
        if name in ("random", "uuid", "time", "datetime_diff_for_humans") or name.startswith("_"):
            raise AttributeError(name)
        try:
            return getattr(importlib.import_module("airflow.sdk.execution_time.macros"), name)
        except ImportError:  # Airflow 2
            importlib.import_module("airflow.plugins_manager").integrate_macros_plugins()
            return getattr(importlib.import_module("airflow.macros"), name)


class RunningDag:
    """The DAG as a macro sees it during a run, when the latest run is that one."""

    def __init__(self, dag: Any, run: Any) -> None:
        self._dag, self._run = dag, run

    def get_last_dagrun(self, *_: Any, **__: Any) -> Any:
        return self._run

    def get_run_data_interval(self, run: Any) -> Any:
        return SimpleNamespace(start=run.data_interval_start, end=run.data_interval_end)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._dag, name)


def printed(moment: Any, form: str, name: str) -> Any:
    return moment.strftime(FORMATS[form]) if isinstance(moment, Moment) else unknown_date(name)


def date_texts(dates: dict[str, Any]) -> dict[str, Any]:
    logical = dates["logical_date"]
    texts = {name: printed(logical, name, name) for name in FORMATS}
    day = datetime.timedelta(days=1)
    others = {
        "next": dates["next_execution_date"],
        "prev": dates["prev_execution_date"],
        "yesterday": logical - day,
        "tomorrow": logical + day,
    }
    for prefix, moment in others.items():
        for form in ("ds", "ds_nodash"):
            texts[f"{prefix}_{form}"] = printed(moment, form, f"{prefix}_{form}")
    return texts


def follow_filter(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def apply(*arguments: Any, **named: Any) -> Any:
        for index, value in enumerate(arguments):
            if isinstance(value, Unknown):
                return Unknown(f"{value!r}|{name}")(*arguments[index + 1 :], **named)
            is_date = isinstance(value, DateNumber) or (isinstance(value, str) and has_marks(value))
            # These two give zero for what they cannot read.
            if is_date and name in ("int", "float"):
                if name == "int" and len(str(value)) >= 4 and all(map(has_marks, iter(str(value)))):
                    return DateNumber(str(value), str(value))
                raise Unfollowable("it computes with the digits of a date")
            if is_date and name in ("tojson", "urlencode", "length"):
                raise Unfollowable(f"it passes a date to the filter {name}")
        result = function(*arguments, **named)
        return as_date_text(result) if type(result) is str else result

    return apply


def follow_concatenation(environment: Any) -> None:
    """Jinja's `~` gives a plain string, which would let a date be compared unnoticed."""

    class Generator(environment.code_generator_class):  # type: ignore[misc]
        def visit_Concat(self, node: Any, frame: Any) -> None:
            self.write("environment.as_date_text(")
            super().visit_Concat(node, frame)
            self.write(")")

    environment.as_date_text = as_date_text
    environment.code_generator_class = Generator


class Renderer:
    def __init__(self, dag: Any, dates: dict[str, Any], is_scheduled: bool) -> None:
        self.environment = dag.get_template_env(force_sandboxed=True)
        filters = self.environment.filters
        filters.update({name: follow_filter(name, function) for name, function in filters.items()})
        follow_concatenation(self.environment)
        self.defaulted: set[str] = set()
        is_airflow_2 = importlib.import_module("airflow").__version__.startswith("2.")
        named_after = dates["logical_date" if is_airflow_2 else "data_interval_end"]
        has_run_id = is_scheduled and isinstance(named_after, Moment)
        run_id = (
            DateText("scheduled__") + named_after.isoformat() if has_run_id else Unknown("run_id")
        )
        # Only a run that someone starts has a `conf`.
        run = SimpleNamespace(
            **dates,
            run_id=run_id,
            dag_id=dag.dag_id,
            run_after=dates["data_interval_end"],
            conf={} if is_scheduled else Unknown("dag_run.conf"),
        )
        self.context = {
            **{name: Unknown(name) for name in UNKNOWN_NAMES},
            **dates,
            **date_texts(dates),
            "run_id": run_id,
            "dag_run": run,
            "dag": RunningDag(dag, run),
            "macros": Macros(),
            "var": {
                "value": Variables("var.value", str, self.defaulted),
                "json": Variables("var.json", json.loads, self.defaulted),
            },
        }
        self.dag = dag

    def read_file(self, text: str, extensions: tuple[str, ...]) -> str:
        """A field that ends in .sql names a file."""
        if not text.endswith(extensions):
            return text
        return str(self.environment.loader.get_source(self.environment, text)[0])

    def params_of(self, task: Any) -> dict[str, Any]:
        params = {}
        for given in (self.dag.params, task.params):
            for name in given or {}:
                try:
                    params[name] = given[name]
                except Exception:  # a Param that each run must be given
                    params[name] = Unknown(f"params.{name}")
        return params

    def render(self, value: Any, task: Any) -> Any:
        if isinstance(value, dict):
            return {key: self.render(item, task) for key, item in value.items()}
        if isinstance(value, (list, tuple)):  # noqa: UP038, for Python 3.9
            return [self.render(item, task) for item in value]
        if type(value).__name__ == "LiteralValue":
            return value.value
        if type(value).__name__ == "DagParam":
            return self.params_of(task)[value._name]
        if hasattr(value, "resolve"):
            return str(Unknown(f"xcom.{getattr(getattr(value, 'operator', None), 'task_id', '')}"))
        if not isinstance(value, str):
            return value
        source = self.read_file(value, tuple(task.template_ext))
        context = {**self.context, "task": task, "params": self.params_of(task)}
        return self.environment.from_string(source).render(context)
