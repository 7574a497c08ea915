"""Stand-ins for what only a run knows, which pass through templates and the user's own macros.

A stand-in prints as private-use characters, one for each character of the real value. So
`ds[:7]` and `ds.replace("-", "")` just work, and `spell` then reads from the rendered text which
parts of which dates it holds. Whatever would make the text depend on the value in another way, such
as a comparison, raises Unfollowable.
"""

from __future__ import annotations

import datetime
import hashlib
import re
from dataclasses import dataclass
from typing import Any, NoReturn

DAY = 24 * 3600
WIDTHS = {"Y": 4, "y": 2, "m": 2, "d": 2, "j": 3, "H": 2, "M": 2, "S": 2, "V": 2, "G": 4}
ROOTS = {"%Y-%m-%d": "ds", "%Y%m%d": "ds_nodash", "%Y%m%dT%H%M%S": "ts_nodash"}
PENDULUM_FIELDS = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "HH": "%H", "mm": "%M", "ss": "%S"}
SECONDS_IN = {"weeks": 7 * DAY, "days": DAY, "hours": 3600, "minutes": 60, "seconds": 1}

FIRST_MARK = 0x100000
MARK = "[\U00100000-\U0010fffd]"


class Unfollowable(Exception):
    """The text depends on a run in a way that SQL cannot follow."""


def refuse(*_: Any) -> NoReturn:
    raise Unfollowable("its logic depends on a value that only a run has")


@dataclass(frozen=True)
class Mark:
    """The character at `index` of a field such as %Y of a Moment; or with no field, a variable."""

    subject: Any
    field: str = ""
    index: int = 0


marks: list[Mark] = []
characters: dict[tuple[Any, str, int], str] = {}


def character_for(key: Any, mark: Mark) -> str:
    if (key, mark.field, mark.index) not in characters:
        characters[key, mark.field, mark.index] = chr(FIRST_MARK + len(marks))
        marks.append(mark)
    return characters[key, mark.field, mark.index]


def has_marks(text: str) -> bool:
    return bool(re.search(MARK, text))


class DateText(str):
    """Such as `ds`."""

    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __contains__ = refuse
    startswith = endswith = isdigit = strip = lstrip = rstrip = refuse

    def __str__(self) -> str:
        return self

    def __getitem__(self, index: Any) -> str:
        return as_date_text(super().__getitem__(index))

    def __add__(self, other: str) -> str:
        return as_date_text(super().__add__(other))

    def __radd__(self, other: str) -> str:
        return as_date_text("".join((other, self)))

    def replace(self, old: str, new: str, count: Any = -1) -> str:
        if re.search(r"\d", old):
            refuse()
        return as_date_text(super().replace(old, new, count))

    def split(self, *arguments: Any, **named: Any) -> list[str]:
        return [as_date_text(part) for part in super().split(*arguments, **named)]


def as_date_text(text: str) -> str:
    return DateText(text) if has_marks(text) else text


class DateNumber:
    """Such as `logical_date.month`. It can only be printed."""

    __eq__ = __bool__ = __hash__ = refuse

    def __init__(self, text: str, padded: str) -> None:
        self.text, self.padded = text, padded

    def __str__(self) -> str:
        return self.text

    def __format__(self, form: str) -> str:
        return self.padded if form in ("02", "02d") else refuse() if form else self.text


# An amount and a unit to add; or "start_of" or "bucket" and what to round down to.
Step = tuple[Any, Any]


class Moment:
    """An instant in UTC, as steps from the time of the run.

    If its time of day is always the same, that is `clock`, in seconds, and the steps are from the
    run's date. Otherwise `alignment` rounds the run's time down to when it was due.
    """

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = refuse

    def __init__(
        self, steps: tuple[Step, ...], clock: int | None, alignment: tuple[Step, ...] = ()
    ) -> None:
        self.steps, self.clock, self.alignment = steps, clock, alignment

    def then(self, amount: Any, unit: Any) -> Moment:
        steps = self.steps
        # Months don't add up: a month back from 31 March and one on again is 28 March.
        if (
            steps
            and isinstance(amount, int)
            and unit != "month"
            and steps[-1][1] == unit
            and isinstance(steps[-1][0], int)
        ):
            steps, amount = steps[:-1], amount + steps[-1][0]
        return Moment((*steps, (amount, unit)) if amount else steps, self.clock, self.alignment)

    def later(self, seconds: int) -> Moment:
        if self.clock is None:
            return (
                self.then(seconds, "second") if seconds % DAY else self.then(seconds // DAY, "day")
            )
        days, clock = divmod(self.clock + seconds, DAY)
        return Moment(self.steps, clock).then(days, "day")

    def is_on_the_minute(self) -> bool:
        shifts = [amount for amount, unit in self.steps if unit == "second"]
        return bool(self.alignment) and all(amount % 60 == 0 for amount in shifts)

    def name(self, form: str) -> str:
        """As kit/run_dates.h reads it."""
        needs_time = re.search("%-?[HMS]", form) or any(
            unit in ("second", "hour", "minute") for _, unit in self.steps
        )
        name = ROOTS.get(form, "logical_date")
        for amount, unit in (*(self.alignment if needs_time else ()), *self.steps):
            if amount == "bucket":
                name += f"_bucket_{unit}_seconds"
            elif isinstance(amount, str):
                name += f"_{amount}_{unit}"
            else:
                sign, plural = "plus" if amount > 0 else "minus", "s" if abs(amount) > 1 else ""
                name += f"_{sign}_{abs(amount)}_{unit}{plural}"
        return name if form in ROOTS else f"{name}_as_{form}"

    # What follows are the methods of datetime and pendulum.

    def __add__(self, delta: Any) -> Moment:
        if isinstance(delta, datetime.timedelta) and not getattr(delta, "months", 0) + getattr(
            delta, "years", 0
        ):
            return self.later(int(delta.total_seconds()))
        absolute = ("year", "month", "weekday", "hour", "minute", "second")
        if any(getattr(delta, name, None) is not None for name in absolute) or getattr(
            delta, "day", 0
        ) not in (None, 1):
            refuse()
        moved = self.add(years=delta.years, months=delta.months)
        moved = moved.replace(day=1) if delta.day else moved
        return moved.add(
            days=delta.days, hours=delta.hours, minutes=delta.minutes, seconds=delta.seconds
        )

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, Unknown):
            return NotImplemented
        if not isinstance(other, Moment):
            return self + -other
        return datetime.timedelta(seconds=self.offset() - other.offset())

    def offset(self) -> int:
        if not all(isinstance(amount, int) and unit != "month" for amount, unit in self.steps):
            refuse()
        return (self.clock or 0) + sum(
            int(amount) * SECONDS_IN[unit + "s"] for amount, unit in self.steps
        )

    def add(self, years: int = 0, months: int = 0, **amounts: int) -> Moment:
        seconds = sum(SECONDS_IN[unit] * amount for unit, amount in amounts.items())
        return self.then(12 * years + months, "month").later(int(seconds))

    def subtract(self, **amounts: int) -> Moment:
        return self.add(**{unit: -amount for unit, amount in amounts.items()})

    def start_of(self, unit: str) -> Moment:
        if unit in ("hour", "minute") and self.clock is not None:
            return Moment(self.steps, self.clock - self.clock % SECONDS_IN[unit + "s"])
        if unit in ("hour", "minute"):
            return self.then("start_of", unit)
        if unit not in ("day", "week", "month", "year"):
            refuse()
        day = self if self.clock is not None else self.then("start_of", "day")
        steps = (
            day.steps
            if unit == "day"
            else (*day.steps, ("start_of", "isoweek" if unit == "week" else unit))
        )
        keeps_alignment = any(unit == "second" for _, unit in self.steps) and self.clock is None
        return Moment((*self.alignment, *steps) if keeps_alignment else steps, 0)

    def end_of(self, unit: str) -> Moment:
        return self.start_of(unit).add(**{unit + "s": 1}).later(-1)

    def replace(self, day: int | None = None, **fields: Any) -> Moment:
        if day is not None:
            return (
                self.then("first_of", "month").later((day - 1) * DAY).replace(**fields)
                if day <= 28
                else refuse()
            )
        given = {
            name: value for name, value in fields.items() if name not in ("tzinfo", "microsecond")
        }
        if not given:
            return self
        if not set(given) <= {"hour", "minute", "second"} or (
            self.clock is None and len(given) < 3
        ):
            refuse()
        old = datetime.datetime.min + datetime.timedelta(seconds=self.clock or 0)
        return self.start_of("day").later((old.replace(**given) - datetime.datetime.min).seconds)

    def in_timezone(self, zone: Any) -> Moment:
        return self if str(zone).upper() == "UTC" else refuse()

    in_tz = astimezone = in_timezone

    def print_field(self, field: str) -> str:
        letter = field[-1]
        if letter in "HMS" and self.clock is not None:
            return (datetime.datetime.min + datetime.timedelta(seconds=self.clock)).strftime(field)
        if letter not in WIDTHS or ("-" in field and letter not in "mdHM"):
            raise Unfollowable(f"it prints a date with {field}")
        key = (self.steps, self.alignment)
        width = 1 if "-" in field else WIDTHS[letter]
        return "".join(character_for(key, Mark(self, field, index)) for index in range(width))

    def strftime(self, form: str) -> str:
        form = form.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S").replace("%z", "+0000")
        return as_date_text(re.sub("%-?.", lambda field: self.print_field(field[0]), form))

    def format(self, form: str) -> str:
        if (
            re.search("[A-SU-Za-z%]", re.sub("|".join(PENDULUM_FIELDS), "", form))
            or "MMM" in form
            or "DDD" in form
        ):
            raise Unfollowable(f"it prints a date as {form}")
        return self.strftime(
            re.sub("|".join(PENDULUM_FIELDS), lambda field: PENDULUM_FIELDS[field[0]], form)
        )

    def __format__(self, form: str) -> str:
        return self.strftime(form) if form else str(self)

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __repr__(self) -> str:
        return self.name("%Y-%m-%dT%H:%M:%S") + str(self.clock)

    def isoformat(self, sep: str = "T") -> str:
        return self.strftime(f"%Y-%m-%d{sep}%H:%M:%S+00:00")

    def to_date_string(self) -> str:
        return self.strftime("%Y-%m-%d")

    def to_datetime_string(self) -> str:
        return self.strftime("%Y-%m-%d %H:%M:%S")

    def date(self) -> Day:
        return Day(self.start_of("day").steps, 0)

    def __getattr__(self, name: str) -> DateNumber:
        letter = {
            "year": "Y",
            "month": "m",
            "day": "d",
            "hour": "H",
            "minute": "M",
            "second": "S",
        }.get(name)
        if not letter:
            raise AttributeError(name)
        padded = self.strftime(f"%{letter}")
        if letter == "S" and self.is_on_the_minute():
            return DateNumber("0", "00")
        return DateNumber(padded if letter == "Y" else self.strftime(f"%-{letter}"), padded)


class Day(Moment):
    """What Moment.date() gives."""

    def then(self, amount: Any, unit: Any) -> Moment:
        return Day(super().then(amount, unit).steps, 0)

    def later(self, seconds: int) -> Moment:
        return self.then(seconds // DAY, "day") if seconds % DAY == 0 else refuse()

    def start_of(self, unit: str) -> Moment:
        return Day(super().start_of(unit).steps, 0)

    def end_of(self, unit: str) -> Moment:
        return self.start_of(unit).add(**{unit + "s": 1}).later(-DAY)

    def isoformat(self, sep: str = "T") -> str:
        return self.to_date_string()


def read_day(text: str, form: str) -> Moment:
    """The start of the day that `text` prints in `form`."""
    found = re.search(MARK, text)
    moment = marks[ord(found[0]) - FIRST_MARK].subject if found else None
    if not isinstance(moment, Moment) or not all(field in form for field in ("%Y", "%m", "%d")):
        refuse()
    if re.search("%[^Ymd]", form) or not str.__eq__(moment.strftime(form), text):
        refuse()
    return moment.start_of("day")


class Unknown:
    """A value that no SQL can compute, such as an XCom. Printed, it is a project variable."""

    __eq__ = __bool__ = __iter__ = __len__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = refuse

    def __init__(self, expression: str) -> None:
        self._expression = expression

    def __getattr__(self, name: str) -> Unknown:
        # The sandbox asks each function whether it has these.
        if name.startswith("_") or name in ("unsafe_callable", "alters_data", "jinja_pass_arg"):
            raise AttributeError(name)
        return Unknown(f"{self._expression}.{name}")

    def __getitem__(self, key: Any) -> Unknown:
        return Unknown(f"{self._expression}.{key}")

    def __call__(self, *arguments: Any, **named: Any) -> Unknown:
        return Unknown(f"{self._expression}({', '.join(map(repr, [*arguments, *named.values()]))})")

    def __add__(self, other: Any) -> Unknown:
        return Unknown(f"{self._expression} plus {other!r}")

    def __sub__(self, other: Any) -> Unknown:
        return Unknown(f"{self._expression} minus {other!r}")

    def __rsub__(self, other: Any) -> Unknown:
        return Unknown(f"{other!r} minus {self._expression}")

    def __repr__(self) -> str:
        return self._expression

    def __str__(self) -> str:
        name = self._expression
        if not re.fullmatch(r"[A-Za-z0-9_.]{1,80}", name):
            words = re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_")[:70]
            name = f"{words}_{hashlib.sha256(name.encode()).hexdigest()[:4]}"
        return DateText(character_for(name, Mark(name)))


def unknown_date(name: str) -> Unknown:
    """Such as `ds` on weekdays only. Under its own name, the plugin would compute it."""
    return Unknown(f"airflow.{name}")


def spell_stretch(stretch: str) -> str:
    """A stretch has marks with at most one separator between two. It may hold several subjects."""
    parts: list[tuple[Any, str]] = []  # a subject and its format; or None and text
    rest = stretch
    while rest:
        mark = marks[ord(rest[0]) - FIRST_MARK] if has_marks(rest[0]) else Mark(None, rest[0])
        printed = (
            mark.subject.print_field(mark.field) if isinstance(mark.subject, Moment) else rest[0]
        )
        if not rest.startswith(printed):
            raise Unfollowable("it prints only some digits of a date")
        rest = rest[len(printed) :]
        start = len(parts) - 1 - (bool(parts) and parts[-1][0] is None)
        if start >= 0 and can_join(parts[start], mark):
            parts[start:] = [
                (mark.subject, "".join(form for _, form in parts[start:]) + mark.field)
            ]
        else:
            parts.append((mark.subject, mark.field))
    return "".join(
        form if subject is None else f"{{{{{subject.name(form) if form else subject}}}}}"
        for subject, form in parts
    )


def can_join(part: tuple[Any, str], mark: Mark) -> bool:
    one, other = part[0], mark.subject
    # No format of BigQuery's has a field without its leading zero.
    if not isinstance(one, Moment) or not isinstance(other, Moment) or "%-" in part[1] + mark.field:
        return False
    return (one.steps, one.alignment) == (other.steps, other.alignment)


def spell(text: str) -> str:
    """Writes each stand-in as {{name}}, and as {{}} a brace that could be taken for part of one."""
    plain = re.sub(rf"\{{(?=\{{|{MARK})", "{{}}", "".join(text))
    return re.sub(rf"{MARK}(?:[-:/_T ]?{MARK})*", lambda found: spell_stretch(found[0]), plain)
