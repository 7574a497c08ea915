"""The three report formats, and the gates that read warnings."""

import json
import re
import subprocess

import pytest
import yaml
from harness import BINARY, REPOSITORY, dataform_cli, write_tree
from harness.review import OPTIONS, PROJECT

ESTATE = {
    "a.sql": "\n  CREATE OR REPLACE TABLE d.a AS SELECT * FROM raw.z, raw.y, raw.z, bare",
    "my dir/b.sql": "CREATE OR REPLACE VIEW d.b AS SELECT * FROM d.a;\nSELECT * FROM d.b",
}
BROKEN = {**ESTATE, "c.sql": "SELECT 'x"}


def test_the_json_report(convert):
    report = convert(BROKEN, expect=1).report
    assert list(report) == [
        *("files_read", "statements", "actions_by_type", "refs_rewritten", "refs_unresolved"),
        *("warnings", "failures", "elapsed_seconds", "input_bytes"),
        *("format_version", "version", "actions", "figures", "other_outputs", "verdict"),
    ]
    assert (report["files_read"], report["statements"], report["refs_rewritten"]) == (3, 3, 2)
    assert report["actions_by_type"] == {"operations": 1, "table": 1, "view": 1}
    assert report["refs_unresolved"] == ["raw.y", "raw.z"]
    assert report["failures"] == {"c.sql": "line 1, column 8: this string is never closed"}
    assert report["input_bytes"] == sum(map(len, BROKEN.values()))
    assert report["actions"][0] == {
        "name": "a",
        "type": "table",
        "target": "d.a",
        "output": "a.sqlx",
        "path": "a.sql",
        "line": 2,
        "column": 3,
        "strategy": "bigquery.classifier",
        "disabled": False,
    }
    warning = report["warnings"][-1]
    assert list(warning) == ["code", "message", "path", "line", "column", "severity"]
    assert (warning["code"], warning["path"], warning["line"]) == (
        "ORPHAN_SELECT",
        "my dir/b.sql",
        2,
    )


@pytest.mark.parametrize("path", ["-", "stdout"])
def test_a_report_on_standard_output_adds_to_a_log(estate, tmp_path, path):
    # A link like /dev/stdout, which a fault could replace when the tests run as root.
    (tmp_path / "stdout").symlink_to("/dev/fd/1")
    log = write_tree(tmp_path, {"log": "earlier\n"}) / "log"
    with open(log, "a") as stdout:
        command = [BINARY, estate(ESTATE), "--dry-run", "-q", "--report", path]
        subprocess.run(command, stdout=stdout, cwd=tmp_path, check=True)
    earlier, report = log.read_text().split("\n", 1)
    assert (earlier, json.loads(report)["files_read"]) == ("earlier", 2)


def test_a_report_is_written_through_a_link(sql2sqlx, estate, tmp_path):
    write_tree(tmp_path, {"kept/report.json": "old"})
    (tmp_path / "link").symlink_to("kept/report.json")
    sql2sqlx(estate(ESTATE), "--dry-run", "--report", "link")
    assert json.loads((tmp_path / "kept/report.json").read_text())["files_read"] == 2


def test_a_declared_table_is_no_longer_unresolved(convert):
    assert convert(ESTATE, "--declare-external").report["refs_unresolved"] == []


def test_sarif_places_results_from_the_working_folder(convert):
    log = convert(BROKEN, "--report-format", "sarif", expect=1).report
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    places = {each["ruleId"]: each["locations"][0]["physicalLocation"] for each in run["results"]}
    assert places["ORPHAN_SELECT"] == {
        "artifactLocation": {"uri": "sql/my%20dir/b.sql"},
        "region": {"startLine": 2, "startColumn": 1, "endLine": 2, "endColumn": 18},
    }
    assert places["FILE_FAILED"]["region"] == {"startLine": 1, "startColumn": 8, "endLine": 1, "endColumn": 10}
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == set(places)


def test_each_sarif_rule_can_be_explained(convert, sql2sqlx):
    (run,) = convert(BROKEN, "--report-format", "sarif", expect=1).report["runs"]
    for rule in run["tool"]["driver"]["rules"]:
        assert rule["shortDescription"]["text"] in sql2sqlx("--explain", rule["id"]).stdout


def test_the_review_sheet_groups_by_cause_and_keeps_text_as_text(convert):
    files = {**BROKEN, "<b>[x](y)*\n#.sql": "SELECT 1"}
    result = convert(files, "--report-format", "markdown", expect=1)
    totals, review = (result.folder / "report.json").read_text().split("## What needs a person")
    assert "| files read | 4 |" in totals
    assert "- [ ] c.sql:1: this string is never closed" in review
    cause = review.split("### ORPHAN_SELECT: ")[1]
    assert "**What to do.**" in cause
    assert "- [ ] my dir/b.sql:2: " in cause
    assert "- [ ] &lt;b>\\[x\\](y)\\* #.sql:1: " in cause


@pytest.mark.parametrize(
    ("condition", "code"),
    [
        ("ORPHAN_SELECT", 3),
        ("RERUN_RISK,orphan_select", 3),
        ("RERUN_RISK", 0),
        ("warning", 3),
        ("error", 0),
    ],
)
def test_fail_on_takes_codes_and_severities(convert, condition, code):
    result = convert(ESTATE, "--fail-on", condition, "-q", expect=code)
    assert ("my dir/b.sql:2:1: warning" in result.stderr) == (code == 3)
    assert len(result.files) == 3
    assert result.report["files_read"] == 2


def test_a_misspelled_code_is_no_silent_pass(convert):
    result = convert(ESTATE, "--fail-on", "ORPHAN_SELCT", expect=2)
    assert "did you mean 'ORPHAN_SELECT'?" in result.stderr


@pytest.mark.parametrize("nothing", ["", " , "])
def test_an_empty_condition_is_no_silent_pass(convert, nothing):
    assert "needs a warning code" in convert(ESTATE, "--fail-on", nothing, expect=2).stderr


def test_a_pipeline_file_can_lift_the_conditions(convert):
    convert(ESTATE, options={"fail-on": []})


def test_a_baseline_accepts_moved_warnings_and_no_new_ones(sql2sqlx, tmp_path):
    twice = "CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x;\n" * 2
    files = {"a.sql": "SELECT 1;", "b.sql": twice}
    write_tree(tmp_path / "sql", files)
    sql2sqlx("sql", "--dry-run", "--report", "base.json")
    gate = ("sql", "--dry-run", "--baseline", "base.json", "-q")
    write_tree(tmp_path / "sql", {path: "\n" * 12 + " " + sql for path, sql in files.items()})
    sql2sqlx(*gate, "--fail-on", "note")
    write_tree(tmp_path / "sql", {"a.sql": "SELECT 1;\nSELECT 2;", "c.sql": "SELECT 3"})
    run = sql2sqlx(*gate, expect=3)
    assert [line.split(": ")[0] for line in run.stderr.splitlines()[:-1]] == [
        "a.sql:2:1",
        "c.sql:1:1",
    ]
    assert "2 warnings that the baseline does not have" in run.stderr
    sql2sqlx(*gate, "--fail-on", "RERUN_RISK")


def test_only_a_passing_run_replaces_its_own_baseline(sql2sqlx, tmp_path):
    write_tree(tmp_path / "sql", {"a.sql": "SELECT 1"})
    sql2sqlx("sql", "--dry-run", "--report", "base.json")
    baseline = tmp_path / "base.json"
    before = baseline.read_text()
    gate = ("sql", "--dry-run", "--baseline", "base.json", "--report", baseline)
    assert "must stay JSON" in sql2sqlx(*gate, "--report-format", "sarif", expect=2).stderr
    write_tree(tmp_path / "sql", {"b.sql": "SELECT 2"})
    assert "would replace the baseline" in sql2sqlx(*gate, expect=3).stderr
    assert baseline.read_text() == before
    sql2sqlx(*gate, "--exclude", ".", "--fail-on", "error")
    assert json.loads(baseline.read_text())["files_read"] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{\n  oops", "base.json:2:6: this is not a JSON report"),
        (json.dumps({"runs": []}), "not a report with a list of warnings"),
        (json.dumps({"warnings": [1]}), "not a report with a list of warnings"),
        (json.dumps({"warnings": [], "format_version": 2}), "the report of a later release"),
    ],
)
def test_a_wrong_baseline_is_refused_before_any_work(convert, content, message):
    result = convert(ESTATE, "--baseline", "base.json", beside={"base.json": content}, expect=2)
    assert message in result.stderr
    assert not result.project.exists()


def test_the_ci_recipe_works(sql2sqlx, tmp_path):
    page = (REPOSITORY / "docs" / "ci.md").read_text()
    accept = re.search(r"^sql2sqlx (.*)", page, re.MULTILINE)[1].split()
    workflow = yaml.safe_load(re.search(r"```yaml\n(name:.*?)```", page, re.DOTALL)[1])
    runs = [step.get("run", "").split() for step in workflow["jobs"]["sql2sqlx"]["steps"]]
    gate, check = (words[1:] for words in runs if words[:1] == ["sql2sqlx"])
    gate += ["--dataform", dataform_cli()]
    write_tree(tmp_path / "sql", ESTATE)
    sql2sqlx(*accept)
    sql2sqlx(*gate)
    write_tree(tmp_path / "sql", {"new.sql": "SELECT 1"})
    assert sql2sqlx(*gate, expect=3).stderr.count("Gate failed") == 2
    assert "new.sqlx" in sql2sqlx(*check, expect=3).stderr
    assert "sql/new.sql" in (tmp_path / "sql2sqlx.sarif").read_text()
    sql2sqlx(*accept)
    sql2sqlx(*gate)
    sql2sqlx(*check)


def test_the_report_does_not_share_standard_output(sql2sqlx):
    refused = sql2sqlx("-", "--report", "-", stdin="SELECT 1", expect=2)
    assert "both go to standard output" in refused.stderr
    assert refused.stdout == ""


def test_the_review_page_is_the_same_in_a_dry_run_and_on_any_threads(convert):
    def page(*flags):
        result = convert(PROJECT, "--report-format", "html", *flags, options=OPTIONS)
        return (result.folder / "report.json").read_text(encoding="utf-8")

    written = page("-j", 1)
    assert "dataform.projectConfig.vars.raw" in written
    assert page("-j", 4, "--dry-run") == written
