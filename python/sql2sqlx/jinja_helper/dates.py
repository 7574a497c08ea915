"""Airflow's run dates, kept as symbols, so that the plugin can write SQL that computes them.

`macros.ds_add(ds, -7)` is the date `ds`, one step of -7 days, and the format %Y-%m-%d. A use that
SQL cannot follow, such as a condition, takes the constant that the user gave for the date.
"""

from __future__ import annotations

import datetime
import re
from collections.abc import Callable
from typing import Any

from .traced import Piece, Symbol, Traced
from .values import GivenMap, reveal, settle

DAY = "%Y-%m-%d"
INSTANT = "%Y-%m-%dT%H:%M:%S+00:00"
NAIVE = "%Y-%m-%d %H:%M:%S"
FILTER_FORMATS = {
    "ds": DAY,
    "ds_nodash": "%Y%m%d",
    "ts": INSTANT,
    "ts_nodash": "%Y%m%dT%H%M%S",
    "ts_nodash_with_tz": "%Y%m%dT%H%M%S+0000",
}
FIELD_FORMATS = {"year": "%Y", "month": "%-m", "day": "%-d", "hour": "%-H", "minute": "%-M"}
WIDTHS = {"%Y": 4, "%y": 2, "%m": 2, "%d": 2, "%j": 3, "%H": 2, "%M": 2, "%S": 2}
# What strftime and BigQuery's FORMAT_TIMESTAMP read alike.
SHARED_FORMAT = re.compile(r"(%[YymdjHMSFTbBaA]|[-+:/_. A-Za-z0-9=])+")
UNITS = {
    "years": (12, "MONTH"),
    "months": (1, "MONTH"),
    "weeks": (7, "DAY"),
    "days": (1, "DAY"),
    "hours": (3600, "SECOND"),
    "minutes": (60, "SECOND"),
    "seconds": (1, "SECOND"),
}

# Adds so many of a unit; or goes back to its "start", or to the same time on its "first" day.
Step = tuple[int | str, str]


class RunDate(Traced, Symbol):
    """`kind` is what Airflow's value is: "text", "number", "date" or "instant"."""

    def __init__(
        self, name: str, kind: str, form: str, steps: list[Step], constant: Callable[[], Any]
    ) -> None:
        super().__init__([Piece("date", symbol=self)])
        self.name, self.kind, self.form = name, kind, form
        self.steps, self.constant = steps, constant

    def is_text(self) -> bool:
        return self.kind == "text"

    def plain(self) -> Any:
        return self.constant()

    def fix(self) -> str:
        value = self.constant()
        return value.strftime(self.form) if isinstance(value, datetime.date) else str(value)

    def describe(self) -> dict[str, Any]:
        return {"date": self.name, "steps": self.steps, "format": self.form}

    def derive(self, kind: str, form: str, steps: list[Step], how: Callable[[Any], Any]) -> RunDate:
        """`how` does the same to the constant."""
        return RunDate(self.name, kind, form, self.steps + steps, lambda: how(self.constant()))

    def __getitem__(self, index: Any) -> Any:
        """ds[:7] is the month, as long as the slice cuts no field in two."""
        fields = re.findall("%?.", self.form)
        if self.is_text() and isinstance(index, slice) and is_numeric(self.form):
            owners = [at for at, field in enumerate(fields) for _ in range(WIDTHS.get(field, 1))]
            kept = sorted(set(owners[index]))
            if kept and owners[index] == [at for at in owners if at in kept]:
                form = "".join(fields[at] for at in kept)
                return self.derive("text", form, [], lambda text: text[index])
        return self.plain()[index]


def is_numeric(form: str) -> bool:
    return all(field in WIDTHS for field in re.findall("%.", form))


def run_date(name: str, kind: str, form: str, given: Callable[[], Any]) -> RunDate:
    def constant() -> Any:
        text = str(given())
        return text if kind == "text" else datetime.datetime.fromisoformat(text)

    return RunDate(name, kind, form, [], constant)


def is_calendar(value: Any) -> bool:
    return isinstance(value, RunDate) and value.kind in ("date", "instant")


def strftime(date: Any, form: Any) -> Any:
    form = reveal(form)
    if is_calendar(date) and SHARED_FORMAT.fullmatch(form):
        return date.derive("text", form, [], lambda value: value.strftime(form))
    return reveal(date).strftime(form)


class RelativeDelta:
    """dateutil's, for moving a run date by months."""

    def __init__(self, **amounts: int) -> None:
        self._amounts = amounts

    def __neg__(self) -> RelativeDelta:
        return RelativeDelta(**{name: -amount for name, amount in self._amounts.items()})


def shift(date: RunDate, delta: datetime.timedelta | RelativeDelta) -> Any:
    if isinstance(delta, RelativeDelta):
        return calendar_methods(date)["add"](**delta._amounts)
    if delta.microseconds or (delta.seconds and date.kind == "date"):
        return date.plain() + delta
    step = (int(delta.total_seconds()), "SECOND") if delta.seconds else (delta.days, "DAY")
    return date.derive(date.kind, date.form, [step], lambda value: value + delta)


def no_constant(_: Any) -> Any:
    raise TypeError("logic depends on a date that only pendulum or dateutil computes")


def calendar_methods(date: RunDate) -> dict[str, Callable[..., Any]]:
    """Those of datetime and of pendulum that SQL can follow."""

    def stepped(steps: list[Step], how: Callable[[Any], Any] = no_constant) -> RunDate:
        return date.derive(date.kind, date.form, steps, how)

    def add(sign: int, amounts: dict[str, int]) -> RunDate:
        totals = dict.fromkeys(("MONTH", "DAY", "SECOND"), 0)
        for name, amount in amounts.items():
            if name not in UNITS or not isinstance(amount, int):
                raise TypeError(f"a run date cannot be moved by {name}={amount}")
            totals[UNITS[name][1]] += sign * amount * UNITS[name][0]
        return stepped([(total, unit) for unit, total in totals.items() if total])

    def start_of(unit: str) -> RunDate:
        if unit not in ("year", "month", "week", "day", "hour", "minute"):
            raise TypeError(f"a run date has no start of {unit!r}")
        return stepped([("start", "ISOWEEK" if unit == "week" else unit.upper())])

    def replace(**fields: int) -> Any:
        if fields == {"day": 1}:
            return stepped([("first", "MONTH")], lambda value: value.replace(day=1))
        return date.plain().replace(**fields)

    return {
        "strftime": lambda form: strftime(date, form),
        "isoformat": lambda: strftime(date, date.form.replace(" ", "T")),
        "date": lambda: date.derive("date", DAY, [("start", "DAY")], lambda value: value.date()),
        "to_date_string": lambda: strftime(date, DAY),
        "to_datetime_string": lambda: strftime(date, NAIVE),
        "add": lambda **amounts: add(1, amounts),
        "subtract": lambda **amounts: add(-1, amounts),
        "start_of": start_of,
        "replace": replace,
    }


def replace_text(date: RunDate, old: str, new: str, *count: int) -> Any:
    """As in ds.replace('-', '')."""
    form = date.form.replace(old, new)
    is_separator = re.fullmatch("[-:/_. T]", old) and "%" not in new
    if is_separator and not count and is_numeric(date.form) and SHARED_FORMAT.fullmatch(form):
        return date.derive("text", form, [], lambda text: text.replace(old, new))
    return date.plain().replace(old, new, *count)


def attribute(date: RunDate, name: str) -> Any:
    """None for one that SQL cannot follow."""
    if date.is_text() and name == "replace":
        return lambda *arguments: replace_text(date, *arguments)
    if not is_calendar(date):
        return None
    if name in FIELD_FORMATS:
        return date.derive("number", FIELD_FORMATS[name], [], lambda value: getattr(value, name))
    return calendar_methods(date).get(name)


def ds_add(day: Any, days: Any) -> Any:
    days = reveal(days)
    if isinstance(day, RunDate) and day.form == DAY and isinstance(days, int):
        return day.derive("text", DAY, [(int(days), "DAY")], lambda text: ds_add(text, days))
    start = datetime.datetime.strptime(str(settle(day)), DAY)
    return (start + datetime.timedelta(days=days)).strftime(DAY)


def ds_format(day: Any, given: Any, wanted: Any) -> Any:
    given, wanted = reveal(given), reveal(wanted)
    is_whole_day = isinstance(day, RunDate) and day.form == given and given in (DAY, "%Y%m%d")
    if is_whole_day and SHARED_FORMAT.fullmatch(wanted):
        steps: list[Step] = [("start", "DAY")]
        return day.derive("text", wanted, steps, lambda text: ds_format(text, given, wanted))
    return datetime.datetime.strptime(str(settle(day)), given).strftime(wanted)


def strptime(day: Any, form: Any) -> Any:
    form = reveal(form)
    if isinstance(day, RunDate) and day.form == form and form in (DAY, "%Y%m%d"):
        steps: list[Step] = [("start", "DAY")]
        return day.derive("instant", NAIVE, steps, lambda text: strptime(text, form))
    return datetime.datetime.strptime(str(settle(day)), form)


class Datetime:
    """`macros.datetime` without `now`, which would fix the day of the conversion in the SQL."""

    strptime = staticmethod(strptime)

    def __call__(self, *fields: int, **named: Any) -> datetime.date:
        return datetime.datetime(*fields, **named)  # type: ignore[arg-type]


# These take their arguments traced.
TRACING_FUNCTIONS = (ds_add, ds_format, strptime)


def given_map(path: str, **entries: Any) -> GivenMap:
    made = GivenMap(entries)
    made._path = path
    return made


def airflow_macros() -> GivenMap:
    module = given_map("macros.dateutil.relativedelta", relativedelta=RelativeDelta)
    return given_map(
        "macros",
        ds_add=ds_add,
        ds_format=ds_format,
        datetime=Datetime(),
        timedelta=datetime.timedelta,
        dateutil=given_map("macros.dateutil", relativedelta=module),
    )
