"""--from scheduled-queries, and what all importers do with bad input."""

import json
import re

import pytest
from harness import dataform_cli
from harness.exports import transfer
from harness.warehouse import Warehouse


@pytest.fixture
def imported(convert):
    def run(export, *flags, **settings):
        text = export if isinstance(export, str | bytes) else json.dumps(export, indent=1)
        return convert({"transfers.json": text}, "--from", "scheduled-queries", "--default-project", "p", *flags, **settings)

    return run


def test_a_query_becomes_what_its_transfer_made_of_it(imported):
    result = imported([
        transfer("Top pages", "SELECT page FROM m.days", "top"),
        transfer("Days", "SELECT @run_date AS day, @run_time AS seen, 'a' AS page", "days", params={"write_disposition": "WRITE_APPEND", "partitioning_field": "day"}),
        transfer("Forget", "DELETE FROM raw.hits WHERE body = '{{ x }} ${y} @z';"),
        transfer("Paused", "TRUNCATE TABLE m.old", disabled=True),
    ], "--templates", "jinja", "--verify", "--dataform", dataform_cli())  # fmt: skip
    graph = result.compile(variables={"run_date": "DATE '2025-01-31'", "run_time": "TIME '06:00:00'"})
    assert graph.types == {"top": "table", "days": "incremental", "hits_delete": "operations", "old_truncate": "operations"}
    assert graph.edges == {("days", "top")}
    assert graph["days"].raw["bigquery"] == {"partitionBy": "day"}
    assert [str(value)[:19] for value in Warehouse().execute(graph["days"].sql)[0]] == ["2025-01-31", "2025-01-31 06:00:00", "a"]
    assert "'{{ x }} ${y} @z'" in graph["hits_delete"].sql
    assert [action.name for action in graph.actions if action.disabled] == ["old_truncate"]
    assert [found for found in result.report["warnings"] if found["severity"] != "note"] == []


@pytest.mark.parametrize(
    ("query", "unit", "expression", "is_guess"),
    [
        ("SELECT CURRENT_TIMESTAMP() AS seen", "", "DATE(seen)", False),
        ("SELECT DATETIME '2025-01-01' AS seen", "HOUR", "DATETIME_TRUNC(seen, HOUR)", False),
        ("SELECT CURRENT_DATE() AS seen", "MONTH", "DATE_TRUNC(seen, MONTH)", False),
        ("SELECT * FROM raw.unknown", "DAY", "seen", True),
    ],
)
def test_partitioning_follows_the_type_of_its_column(imported, query, unit, expression, is_guess):
    result = imported([transfer("a", query.replace("AS at", "AS `at`"), "t", params={"partitioning_field": "seen", "partitioning_type": unit})])
    assert f'partitionBy: "{expression}"' in result.files["t.sqlx"]
    assert ("PARTITION_TYPE_UNKNOWN" in result.codes) == is_guess


@pytest.mark.parametrize(
    ("decorator", "replaced"),
    [("{run_date}", "2025-01-31"), ('{run_time-24h|"%Y%m%d"}', "2025-01-30"), ('{ run_time-6.5h|"%Y%m%d" }', "2025-01-30"), ('{run_time+17h59m59s|"%Y%m%d"}', "2025-01-31")],
)
def test_a_decorator_replaces_the_partition_of_the_run(imported, decorator, replaced):
    result = imported([transfer("a", "SELECT CURRENT_DATE() AS day FROM UNNEST([1]) WHERE false", "t$" + decorator, params={"partitioning_field": "day"})])
    action = result.compile(variables={"run_date": "DATE '2025-01-31'", "run_time": "TIME '06:00:00'"})["t"]
    warehouse = Warehouse()
    warehouse.execute("CREATE TABLE m.t AS SELECT day FROM UNNEST([DATE '2025-01-30', DATE '2025-01-31']) AS day")
    warehouse.execute(re.search(r"DELETE[^;]*", "".join(action.raw["incrementalPreOps"]))[0])
    assert {"2025-01-30", "2025-01-31"} - {str(day) for (day,) in warehouse.execute("SELECT day FROM m.t")} == {replaced}
    assert "DATED_TABLE_NAME" not in result.codes


def test_a_date_in_a_name_is_a_variable(imported):
    export = [transfer("a", "SELECT 1 AS n", 'hits_{run_time-24h|"%Y%m%d"}')]
    name = imported(export).warning("DATED_TABLE_NAME")["message"].split()[-1]
    result = imported(export, "--var", f"{name}=20250130")
    assert result.compile().types == {"hits_20250130": "table"}
    assert result.compile(variables={"run_time_minus_1_days_as__Y_m_d": "20250131"}).types == {"hits_20250131": "table"}


def test_what_an_action_cannot_keep_is_reported(imported):
    result = imported([
        transfer("empty", "SELECT 1 AS n", "t", params={"write_disposition": ""}),
        transfer("ends", "SELECT 1 AS n", "u", scheduleOptions={"endTime": "2020-01-01T00:00:00Z"}),
        {**transfer("far", "SELECT 1 AS n", "v"), "name": "projects/99/locations/eu/transferConfigs/x"},
    ])  # fmt: skip
    assert sorted(result.codes) == ["PROJECTS_MERGED", "REGIONS_DIFFER", "SCHEDULE_ENDS", "WRITE_MODE_ASSUMED"]


def test_names_without_a_project_are_in_that_of_the_transfer(imported):
    result = imported([{**transfer("a", "SELECT * FROM raw.t", "t"), "name": "projects/other-one/locations/eu/transferConfigs/x"}])
    action = result.compile()["other-one.m.t"]
    assert "other-one.raw.t" in action.sql.replace("`", "")
    assert 'defaultLocation: "eu"' in (result.project / "workflow_settings.yaml").read_text()


def test_other_transfers_are_sources_of_their_tables(imported):
    loads = {"dataSourceId": "amazon_s3", "destinationDatasetId": "raw", "params": {"destination_table_name_template": "files", "secret_access_key": "hunter2"}}
    ads = {"dataSourceId": "google_ads", "destinationDatasetId": "ads"}
    result = imported([{"displayName": "S3", **loads}, {"displayName": "Ads", **ads}, transfer("a", "SELECT 1 AS n FROM raw.files, raw.other UNION ALL SELECT n FROM ads.clicks", "t")])
    assert result.compile().types == {"t": "table", "files": "declaration", "clicks": "declaration"}
    assert result.codes == ["TRANSFER_STAYS"] * 2
    assert "hunter2" not in json.dumps([result.files, result.report])


def test_display_names_stay_text_and_stay_apart(imported):
    names = ["../../etc/passwd", "${1+1} `x`\n\"", "同じ", "Same", "same", "x" * 400, "..."]
    export = [transfer(name, f"SELECT {number}", id=f"id{number}") for number, name in enumerate(names)]
    result = imported(export)
    assert len(result.compile().actions) == len(names)
    assert {"etc_passwd.sqlx", "Same_id3.sqlx", "same_id4.sqlx"} <= set(result.files)
    assert imported(export[::-1]).files == result.files


def test_pages_are_joined(imported, convert):
    one, two = transfer("a", "DELETE m.t WHERE true"), transfer("b", "DELETE m.u WHERE true")
    first, last = {"transferConfigs": [one], "nextPageToken": "x"}, {"transferConfigs": [one, two]}
    whole = imported([one, two])
    assert whole.codes == []
    for result in (
        imported(json.dumps(first) + json.dumps(last)),
        imported([last, first]),
        imported([{**last, "nextPageToken": "x"}, {}]),
        convert({"1.json": json.dumps(first), "2.json": json.dumps(last)}, "--from", "scheduled-queries"),
    ):
        assert (result.files, result.codes) == (whole.files, [])
    assert imported(first).codes == ["EXPORT_INCOMPLETE"]


def test_an_export_as_windows_saves_it_gives_the_same(imported):
    text = json.dumps([transfer("a", "SELECT 'é' AS n", "t")], indent=1, ensure_ascii=False)
    assert imported("\ufeff" + text.replace("\n", "\r\n")).files == imported(text).files
    assert imported("\ufeff[]\r\n\ufeff" + text).files == imported(text).files
    assert "but UTF-16, as Windows PowerShell's > writes; save it as UTF-8" in imported(text.encode("utf-16"), expect=2).stderr
    assert imported(text.encode("utf-16"), "--encoding", "utf-16").files == imported(text).files
    assert "it is not ascii text at line 9" in imported(text, "--encoding", "ascii", expect=2).stderr


def test_an_export_beside_sql_files_does_not_take_their_encoding(convert):
    export = json.dumps([transfer("a", "SELECT 'é' AS n", "t")], ensure_ascii=False)
    options = {"encoding": "latin-1", "sources": [{"path": "q.json", "from": "scheduled-queries"}]}
    result = convert("SELECT 'é'".encode("latin-1"), options=options, beside={"q.json": export})
    assert ["'é'" in result.files[name] for name in ("input.sqlx", "q/t.sqlx")] == [True, True]


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        ({"displayName": "b", "dataSourceId": "scheduled_query", "params": {}}, r"line 16\b.*b: the field 'query' is missing"),
        ({"displayName": "b", "params": {"query": "SELECT 1"}}, r"line 13\b.*'dataSourceId' is missing"),
        ({**transfer("b", "SELECT 1"), "params": {"query": ["SELECT 1"]}}, "'query' must be a text"),
        (transfer("b", "SELECT 1", "t{run_day}"), "cannot read the table's name"),
        (transfer("b", "SELECT 1", 't{run_time-1d|"%Y"}'), "cannot read the table's name"),
        (transfer("b", "SELECT 1", "t", destinationDatasetId="a`b"), "must be one word"),
        (transfer("b", "SELECT 1", "t", params={"write_disposition": "MERGE"}), "MERGE is not known"),
        (transfer("b", "SELECT\n\"never closed"), r"line 20, column 22\b.*never closed"),
        (7, "'dataSourceId' is missing"),
    ],
)
def test_a_bad_entry_fails_alone(imported, bad, message):
    result = imported([{**transfer("a", "SELECT 1 AS n"), "params": {"query": "DROP TABLE m.t", "x": ""}}, bad], expect=1)
    (failure,) = result.report["failures"].values()
    assert re.search(message, failure), failure
    assert "t_drop.sqlx" in result.files


def test_the_report_keeps_every_failure_of_one_export(imported):
    result = imported([transfer("a", "SELECT 'a"), transfer("b", "SELECT `b")], expect=1)
    assert re.findall(r"\(in (\S+)\)", result.report["failures"]["transfers.json"]) == ["a.sql", "b.sql"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n {"dataSourceId": "sched', "transfers.json:2:24: invalid JSON: it ends too soon"),
        ("  displayName   dataSourceId\n ------", "transfers.json:1:3: invalid JSON: no list or map starts here"),
        ("[command]terraform show -json\n{}", "transfers.json:1:1: invalid JSON: no list or map starts here; remove any text that a tool printed"),
        ("[]\n\nUpdates are available\n", "transfers.json:3:1: invalid JSON: no list or map starts here"),
        ('["\\u0000"]', "a text may not hold \\u0000"),
        ("\r\n", "transfers.json:1:1: the file is empty"),
        ('\n{"format_version": "1.0"}', "transfers.json:2:1: this is not a list of scheduled queries, but the output of `terraform show -json`; read it with --from terraform"),
        ('{"error": {"code": 403}}', "transfers.json:1:1: this is not a list of scheduled queries"),
        ("[" * 3000, "maximum parsing depth"),
    ],
)
def test_a_bad_export_ends_the_run(imported, text, message):
    result = imported(text, expect=2)
    assert message in result.stderr
    assert not result.project.exists()


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("a.json", json.dumps([transfer("a", "SELECT 1")])[:-20], "--from scheduled-queries"),
        ("a.json", '{"format_version":"1.0","values":{}}', "--from terraform"),
        ("terraform.tfstate", '{"version":4,"terraform_version":"1.9.0","serial":1}', "run `terraform show -json"),
        ("a.jsonl", '{"table_name":"t","ddl":""}\n', "--from catalog"),
        ("a.csv", "table_name,ddl\r\nt,\r\n", "--from catalog"),
        ("a.py", "from airflow import DAG\n", "--from airflow"),
    ],
)
def test_an_export_without_from_says_which_to_use(sql2sqlx, estate, name, text, advice):
    """The run succeeds, as in the first release. But no action holds the export's secrets."""
    folder = estate({name: text})
    alone = sql2sqlx(folder / name)
    assert advice in alone.stderr
    assert alone.stdout == ""
    assert advice in sql2sqlx(folder, "--dry-run").stderr
    assert "[NOT_SQL]" in sql2sqlx(folder, "--dry-run", "--fail-on", "warning", expect=3).stderr
    if name != "a.py":
        piped = sql2sqlx("-", stdin=text)
        assert advice in piped.stderr
        assert piped.stdout == ""


def test_sql_that_speaks_of_exports_is_still_sql(sql2sqlx, convert):
    run = sql2sqlx("-", stdin='SELECT table_name,ddl, "dataSourceId" FROM d.t')
    assert "ddl" in run.stdout
    assert "NOT_SQL" not in run.stderr
    assert list(convert({"a.sql": "DROP TABLE d.t", "b.json": '{"format_version":"1.0"}'}).files) == ["t_drop.sqlx"]


def test_several_sources_make_one_project(convert):
    view = {"table_name": "v", "ddl": "CREATE VIEW `p.m.v` AS SELECT n FROM m.base", "table_schema": "m"}
    result = convert(
        {"base.sql": "CREATE OR REPLACE TABLE m.base AS SELECT 1 AS n"},
        options={"default-project": "p", "sources": [{"path": "queries.json", "from": "scheduled-queries"}, {"path": "views.json", "from": "catalog"}]},
        beside={"queries.json": json.dumps([transfer("a", "SELECT n FROM m.v", "t")]), "views.json": json.dumps([view])},
    )
    assert result.compile().ancestors("t") == {"v", "base"}
    assert {"queries/t.sqlx", "views/m/v.sqlx"} <= set(result.files)
