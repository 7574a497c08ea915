"""Schedules come out as a tag each, and as Terraform that runs the tag."""

import json

from harness.exports import read_hcl, transfer

WORKFLOW = "resource.google_dataform_repository_workflow_config."

TRANSFER_SCHEDULES = {
    "every day 06:00": "0 6 * * *",
    "every day": "0 0 * * *",
    "every sunday 01:30": "30 1 * * 0",
    "Every Mon, wed,friday 9:05": "5 9 * * 1,3,5",
    "every wed,fri of jan,jun 13:15": "15 13 * 1,6 3,5",
    "1,15 of month 09:00": "0 9 1,15 * *",
    "1 of quarter 00:00": "0 0 1 1,4,7,10 *",
    "1st,2nd,third,4th,5th tue of month 10:00": "0 10 * * 2",
    "every 15 minutes synchronized": "*/15 * * * *",
    "every 30 mins from 09:00 to 10:30": "*/30 9,10 * * *",
    "every 5 hours from 10:00 to 21:00": "0 10,15,20 * * *",
    "every 2 hours from 22:00 to 02:00": "0 0,2,22 * * *",
    # These count from the next run, which is on a Friday at 07:20.
    "every 24 hours": "20 7 * * *",
    "": "20 7 * * *",
    "every 6 hours": "20 1,7,13,19 * * *",
    "every hour on mon,tue": "20 * * * 1,2",
    "every 168 hours": "20 7 * * 5",
    "1st monday of month 15:30": None,
    "first sunday of quarter 00:00": None,
    "every 7 hours": None,
    "every 48 hours": None,
    "every 90 minutes": None,
    "every 30 minutes from 09:00 to 10:00": None,
    "every day 25:00": None,
    "every 0 hours": None,
}


def with_schedules(convert, files, schedules, **options):
    tasks = [{"path": path, "schedule": schedule} if isinstance(schedule, str) else {"path": path, **schedule} for path, schedule in schedules.items()]
    return convert(files, options={"tasks": tasks, **options})


def test_the_schedules_of_transfers_become_cron(convert):
    export = [transfer(f"t{number}", "SELECT 1 AS n", f"t{number}", schedule=schedule, nextRunTime="2025-01-31T08:20:00.5+01:00") for number, schedule in enumerate(TRANSFER_SCHEDULES)]
    export += [
        transfer("newer", "SELECT 1 AS n", "newer", schedule="", scheduleOptionsV2={"timeBasedSchedule": {"schedule": "every 12 hours", "startTime": "2025-01-01T03:00:00Z"}}),
        transfer("unknown", "SELECT 1 AS n", "unknown", schedule="every 12 hours"),
        transfer("manual", "SELECT 1 AS n", "manual", scheduleOptions={"disableAutoScheduling": True}),
        transfer("paused", "SELECT 1 AS n", "paused", schedule="every day 23:59", disabled=True),
    ]
    result = convert({"a.json": json.dumps(export)}, "--from", "scheduled-queries")
    graph, terraform = result.compile(), read_hcl(result.definitions / "schedules.tf")

    def workflow(name):
        (tag,) = graph[name].tags
        assert terraform[WORKFLOW + tag]["invocation_config"]["included_tags"] == [tag]
        return terraform[WORKFLOW + tag]

    assert {schedule: workflow(f"t{number}").get("cron_schedule") for number, schedule in enumerate(TRANSFER_SCHEDULES)} == TRANSFER_SCHEDULES
    assert len(result.warnings("SCHEDULE_NOT_CRON")) == list(TRANSFER_SCHEDULES.values()).count(None)
    assert workflow("newer")["cron_schedule"] == "0 3,15 * * *"
    assert workflow("unknown")["cron_schedule"] == "0 */12 * * *"
    assert result.warning("SCHEDULE_START_ASSUMED")
    assert workflow("paused")["disabled"] is True and "disabled" not in workflow("t0")
    assert graph["manual"].tags == [] and result.warning("NO_SCHEDULE")["message"].startswith("1 action has")
    assert "resource.google_dataform_repository_release_config.production" in terraform


def test_each_schedule_has_one_tag_and_its_text_stays_text(convert):
    zone = 'A/${file("x")} %{ if } $${y}\\"\n'
    schedules = {
        "a.sql": "@daily", "b.sql": "0  0 * * *", "c.sql": {"schedule": "0 0 * * *", "time-zone": "Europe/Berlin"},
        "d.sql": "*/5 9-17 * JAN mon-fri", "e.sql": {"schedule": "0 1 * * *", "time-zone": zone},
        "f.sql": '0 0 L * *\n} resource "x" "y" {', "g.sql": "61 * * * *",
    }  # fmt: skip
    result = with_schedules(convert, {path: f"CREATE OR REPLACE TABLE d.{path[0]} AS SELECT 1 AS n" for path in schedules}, schedules)
    tags = {action.name: action.tags[0] for action in result.compile().actions}
    assert tags["a"] == tags["b"] == "schedule_daily_0000"
    assert tags["c"] == "schedule_daily_0000_europe_berlin"
    terraform = read_hcl(result.definitions / "schedules.tf")
    assert {key for key in terraform if key.startswith("resource") and "release" not in key} == {WORKFLOW + tag for tag in tags.values()}
    assert terraform[WORKFLOW + tags["d"]]["cron_schedule"] == "*/5 9-17 * JAN mon-fri"
    assert terraform[WORKFLOW + tags["e"]]["time_zone"] == zone
    assert [found["path"] for found in result.warnings("SCHEDULE_NOT_CRON")] == ["f.sql", "g.sql"]


CHAIN = {
    "a.sql": "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS n",
    "v.sql": "CREATE OR REPLACE VIEW d.v AS SELECT n FROM d.a",
    "b.sql": "CREATE OR REPLACE TABLE d.b AS SELECT n FROM d.v",
}


def test_an_edge_between_schedules_is_reported_even_through_a_view(convert):
    result = with_schedules(convert, CHAIN, {"a.sql": "0 5 * * *", "b.sql": "0 6 * * *"})
    warning = result.warning("SCHEDULES_CROSSED")
    assert warning["path"] == "b.sql" and "a.sql, which runs on the schedule '0 5 * * *'" in warning["message"]


def test_a_run_of_one_tag_keeps_its_order(convert):
    result = with_schedules(convert, CHAIN, {"a.sql": "0 5 * * *", "b.sql": "0 5 * * *"})
    assert result.compile().needs("b") == {"a", "v"}
    assert "SCHEDULES_CROSSED" not in result.codes


def test_without_a_schedule_there_is_no_terraform(convert):
    assert sorted(convert(CHAIN).files) == ["a.sqlx", "b.sqlx", "v.sqlx"]
