"""A DAG's schedule as cron, and the dates of a run as steps from the time at which it starts."""

from __future__ import annotations

import datetime
import importlib
import math
from dataclasses import dataclass
from typing import Any

from .symbols import DAY, Moment, Step, unknown_date

UTC = datetime.timezone.utc
# Enough runs to see both halves of the year, or a whole week of frequent ones.
SAMPLE_STARTS = [datetime.datetime(2025, month, 1, tzinfo=UTC) for month in (1, 7)]
SAMPLE_SIZE = 200


@dataclass
class Schedule:
    """`text` is cron where that can say it. `period` is the time between runs, if fixed."""

    text: str | None = None
    time_zone: str = "UTC"
    period: Step | None = None
    due: Moment | None = None
    # From the start of a run's data interval, which is its logical date, to when the run is due.
    lag: Step | None = (0, "second")
    follows_summer_time: bool = False


def moved(moment: Any, step: Step | None, times: int, name: str) -> Any:
    if step is None or not isinstance(moment, Moment):
        return unknown_date(name)
    amount, unit = step
    return moment.then(times * amount, unit) if unit == "month" else moment.later(times * amount)


def sample_runs(cron: str) -> list[list[datetime.datetime]]:
    croniter = importlib.import_module("croniter").croniter
    samples = []
    for start in SAMPLE_STARTS:
        # Local times with no zone, so that a day is 24 hours long all year.
        runs = croniter(cron, start.replace(tzinfo=None))
        samples.append([runs.get_next(datetime.datetime) for _ in range(SAMPLE_SIZE)])
    return samples


def find_period(cron: str, runs: list[datetime.datetime]) -> Step | None:
    pairs = [(runs[index], runs[index + 1]) for index in range(len(runs) - 1)]
    gaps = {int((later - earlier).total_seconds()) for earlier, later in pairs}
    if len(gaps) == 1:
        # The sample may be too short to reach the hours, days or months that are left out.
        gap, (_, hours, days, months_field, weekdays, *_) = min(gaps), cron.split()
        leaves_out = (gap < 900 and hours != "*") or (gap < DAY and {days, weekdays} != {"*"})
        return None if leaves_out or months_field != "*" else (gap, "second")
    months = {
        12 * (later.year - earlier.year) + later.month - earlier.month for earlier, later in pairs
    }
    is_monthly = len(months) == 1 and len({(run.day, run.time()) for run in runs}) == 1
    return (min(months), "month") if is_monthly else None


def find_due_time(instants: list[int]) -> Moment:
    """A run starts a little late, so its time is rounded down to a grid that all runs lie on."""
    grid = math.gcd(DAY, *(instant - instants[0] for instant in instants))
    phase = instants[0] % grid
    if grid == DAY:
        return Moment((), phase)
    rounding: Step = ("start_of", "hour") if grid == 3600 else ("bucket", grid)
    return Moment(
        (), None, ((-phase, "second"), rounding, (phase, "second")) if phase else (rounding,)
    )


def read_cron(cron: str, zone: Any) -> Schedule:
    samples = sample_runs(cron)
    # Zones have their rules only for the near future.
    near = [run.replace(tzinfo=zone) for runs in samples for run in runs if run.year < 2037]
    schedule = Schedule(
        cron, getattr(zone, "name", None) or str(zone), find_period(cron, samples[0])
    )
    schedule.due = find_due_time([int(run.timestamp()) for run in near])
    schedule.follows_summer_time = len({run.utcoffset() for run in near}) > 1
    return schedule


def cron_for_interval(seconds: int, start: datetime.datetime) -> str | None:
    minutes, hours = seconds // 60, seconds // 3600
    if seconds % 60 == 0 and 0 < minutes < 60 and 60 % minutes == 0:
        return f"{','.join(map(str, range(start.minute % minutes, 60, minutes)))} * * * *"
    if seconds % 3600 == 0 and hours and 24 % hours == 0:
        listed = ",".join(map(str, range(start.hour % hours, 24, hours)))
        return f"{start.minute} {'*' if hours == 1 else listed} * * *"
    return (
        f"{start.minute} {start.hour} * * {start.isoweekday() % 7}" if seconds == 7 * DAY else None
    )


def read_interval(delta: Any, dag: Any) -> Schedule:
    if not isinstance(delta, datetime.timedelta):
        return Schedule(f"every {delta}")
    seconds = int(delta.total_seconds())
    # Without catchup, Airflow counts intervals from 1970.
    epoch = datetime.datetime.fromtimestamp(0, UTC)
    start = dag.start_date.astimezone(UTC) if dag.start_date and dag.catchup else epoch
    cron = cron_for_interval(seconds, start)
    return read_cron(cron, UTC) if cron else Schedule(f"every {delta}", period=(seconds, "second"))


def timetable_field(timetable: Any, name: str) -> Any:
    return getattr(timetable, name, None) or getattr(timetable, f"_{name}", None)


def read_schedule(dag: Any) -> Schedule:
    timetable = dag.timetable
    kind = type(timetable).__name__
    if kind == "NullTimetable":
        return Schedule()
    if kind in ("CronDataIntervalTimetable", "CronTriggerTimetable"):
        zone = timetable_field(timetable, "timezone")
        zone = importlib.import_module("pendulum").timezone(zone) if isinstance(zone, str) else zone
        expression = timetable_field(timetable, "expression")
        presets = importlib.import_module("airflow.utils.dates").cron_presets
        schedule = read_cron(presets.get(expression, expression), zone)
    elif kind in ("DeltaDataIntervalTimetable", "DeltaTriggerTimetable"):
        schedule = read_interval(timetable_field(timetable, "delta"), dag)
    elif kind in ("DatasetTriggeredTimetable", "AssetTriggeredTimetable"):
        return Schedule(f"when the inputs of {dag.dag_id} change", lag=None)
    else:
        return Schedule("@once" if kind == "OnceTimetable" else f"{kind} of {dag.dag_id}", lag=None)
    interval = timetable_field(timetable, "interval") or datetime.timedelta()
    if "DataInterval" in kind:
        schedule.lag = schedule.period
    else:
        schedule.lag = (
            (int(interval.total_seconds()), "second")
            if isinstance(interval, datetime.timedelta)
            else None
        )
    return schedule


def run_dates(schedule: Schedule, date_is_logical: bool) -> dict[str, Any]:
    """The instants of a template's context. The user's own `run-date` is the logical date."""
    end: Any = schedule.due or Moment((), None)
    start = moved(end, schedule.lag, -1, "data_interval_start")
    is_frequent = schedule.period and schedule.period[1] == "second" and schedule.period[0] < DAY
    if date_is_logical and not is_frequent:
        start, end = end, moved(end, schedule.lag, 1, "data_interval_end")
    is_interval = schedule.lag == schedule.period or schedule.lag is None
    return {
        "logical_date": start,
        "execution_date": start,
        "data_interval_start": start,
        "data_interval_end": end,
        "next_execution_date": end
        if is_interval
        else moved(start, schedule.period, 1, "next_execution_date"),
        "prev_execution_date": moved(start, schedule.period, -1, "prev_execution_date"),
    }
