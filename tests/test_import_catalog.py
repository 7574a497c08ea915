"""--from catalog and --catalog."""

import csv
import io
import json

import pytest

ROWS = [
    {"table_catalog": "p", "table_schema": "raw", "table_name": "e", "table_type": "BASE TABLE", "ddl": 'CREATE TABLE `p.raw.e`\n(\n  id INT64,\n  note STRING OPTIONS(description="Free, \\"any\\" text")\n);'},
    {"table_catalog": "p", "table_schema": "function", "table_name": "t", "table_type": "BASE TABLE", "ddl": "CREATE TABLE `function`.t (id INT64);"},
    {"table_catalog": "p", "table_schema": "raw", "table_name": "s", "table_type": "SNAPSHOT", "ddl": "CREATE SNAPSHOT TABLE `p.raw.s` CLONE `p.raw.e`;"},
    {"table_catalog": "p", "table_schema": "m", "table_name": "v", "table_type": "VIEW", "ddl": "CREATE VIEW `p.m.v`\nAS SELECT * FROM lib.same(1), `p.raw.e`;"},
    {"routine_catalog": "p", "routine_schema": "lib", "routine_name": "same", "routine_type": "TABLE FUNCTION", "ddl": "CREATE TABLE FUNCTION `p`.lib.same(x INT64)\nAS SELECT x;"},
]  # fmt: skip
SHOWN_TABLE = {
    "tableReference": {"projectId": "p", "datasetId": "m", "tableId": "daily"}, "type": "TABLE", "description": "One row a day",
    "schema": {"fields": [{"name": "seen", "type": "TIMESTAMP"}, {"name": "total", "type": "NUMERIC", "description": "Net of tax"}]},
    "timePartitioning": {"type": "MONTH", "field": "seen"}, "clustering": {"fields": ["total"]},
}  # fmt: skip


def as_csv(rows, spell=str):
    out = io.StringIO()
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(out)
    writer.writerows([map(spell, names), *([row.get(name, "") for name in names] for row in rows)])
    return out.getvalue()


def imported(convert, files, **settings):
    return convert(files, "--from", "catalog", "--default-project", "p", **settings)


def test_views_and_routines_become_actions_and_tables_never_do(convert):
    result = imported(convert, {"objects.json": json.dumps(ROWS)})
    graph = result.compile()
    assert graph.types == {"v": "view", "same": "operations"}
    assert graph.needs("v") == {"same"}
    assert graph["same"].body.startswith("CREATE OR REPLACE TABLE FUNCTION")
    assert result.codes == []


@pytest.mark.parametrize(
    "files",
    [
        {"objects.jsonl": "".join(json.dumps(row) + "\r\n" for row in ROWS)},
        {"objects.csv": as_csv(ROWS)},
        {"objects.csv": "\ufeff" + as_csv(ROWS, str.upper) + ",,,,,,,,\r\n"},
        {"tables.csv": as_csv(ROWS[:4]), "more/routines.json": json.dumps(ROWS[2:])},
    ],
)
def test_every_format_gives_the_same(convert, files):
    assert imported(convert, files).files == imported(convert, {"objects.json": json.dumps(ROWS)}).files


def test_bq_show_gives_views_and_routines(convert):
    view = {"tableReference": {"projectId": "q", "datasetId": "m", "tableId": "v"}, "type": "VIEW", "location": "EU", "view": {"query": "SELECT lib.f(1) AS n", "useLegacySql": False}}
    routine = {"routineReference": {"projectId": "q", "datasetId": "lib", "routineId": "f"}, "routineType": "SCALAR_FUNCTION", "arguments": [{"name": "x", "dataType": {"typeKind": "INT64"}}], "definitionBody": "x"}
    graph = imported(convert, {"all.json": "\n".join(json.dumps(each, indent=2) for each in (view, routine, SHOWN_TABLE))}).compile()
    assert [(action.target, [need.target for need in action.needs]) for action in graph.actions] == [("q.m.v", ["q.lib.f"]), ("q.lib.f", [])]


def test_a_catalogue_settles_stars(lineage, tmp_path):
    (tmp_path / "tables.csv").write_text(as_csv(ROWS))
    found = lineage("CREATE OR REPLACE VIEW m.w AS SELECT * FROM raw.e", "--catalog", tmp_path / "tables.csv")
    assert {(edge["table"], edge["column"]) for edge in found["columns"]} == {("m.w", "id"), ("m.w", "note")}


def test_a_catalogue_gives_no_action_and_describes_the_tables_that_are_built(convert):
    options = {"catalog": ["exports/shown.json", "exports/rows.json"], "default-project": "p", "declare-external": True, "destinations": [{"match": ".", "table": "m.daily"}]}
    result = convert({"q.sql": "SELECT CURRENT_TIMESTAMP() AS seen, SUM(id) AS total FROM raw.e"}, options=options, beside={"exports/shown.json": json.dumps(SHOWN_TABLE), "exports/rows.json": json.dumps(ROWS)})
    graph = result.compile()
    assert graph.types == {"daily": "table", "e": "declaration"}
    assert graph["daily"].raw["bigquery"] == {"partitionBy": "TIMESTAMP_TRUNC(seen, MONTH)", "clusterBy": ["total"]}
    assert graph["daily"].raw["actionDescriptor"] == {"description": "One row a day", "columns": [{"description": "Net of tax", "path": ["total"]}]}
    assert graph["e"].raw["actionDescriptor"]["columns"] == [{"description": 'Free, "any" text', "path": ["note"]}]


def test_a_bad_row_fails_alone_at_its_place(convert):
    rows = [ROWS[3], {**ROWS[3], "table_name": "w", "ddl": ""}, {**ROWS[3], "table_name": "x", "ddl": "DROP TABLE raw.e"}, {**ROWS[3], "table_name": "y", "ddl": "CREATE VIEW m.y AS SELECT 'a"}]
    result = imported(convert, {"rows.csv": as_csv(rows)}, expect=1)
    assert list(result.files) == ["m/v.sqlx"]
    assert "rows.csv:4:1: error: p.m.w: the field 'ddl' is missing or empty" in result.stderr
    assert "rows.csv:5:12: error: p.m.x: 'ddl' must start with CREATE" in result.stderr
    assert "rows.csv:6:38: error: this string is never closed" in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("table_name,column_name\nt,a\n", "objects.csv:2:1: this is not an export of INFORMATION_SCHEMA.TABLES"),
        (as_csv(ROWS[:1])[:-12], "quote is never closed"),
        (as_csv(ROWS[:1]).replace(",", ";"), "commas must separate"),
        ("BigQuery error in query operation: Access Denied\n", "objects.csv:1:1: this is not an export"),
        ("Waiting on bqjob_r1 ... (0s)\n" + as_csv(ROWS[:1]), "objects.csv:2:15: this field has no column; the first line must name the columns"),
        (as_csv(ROWS[2:3]) + "\ufeff" + as_csv(ROWS[:1]), "objects.csv:3:1: this row repeats the first line"),
    ],
)
def test_a_bad_export_ends_the_run(convert, text, message):
    assert message in imported(convert, {"objects.csv": text}, expect=2).stderr


def test_an_error_in_place_of_a_catalogue_is_not_an_empty_one(convert):
    def run(name, text, **settings):
        return convert("DROP TABLE d.t", options={"catalog": [name]}, beside={name: text}, **settings)

    assert "rows.json:1:1: invalid JSON: no list" in run("rows.json", "BigQuery error in query operation\n", expect=2).stderr
    assert run("rows.json", "[]").codes == run("rows.csv", "table_name,ddl\r\n").codes == []


def test_a_view_that_is_not_recognized_does_not_vanish(convert):
    result = imported(convert, {"rows.json": json.dumps([{"ddl": "CREATE\u00a0VIEW m.v AS SELECT 1"}])}, expect=1)
    assert "a space and a word such as VIEW must follow CREATE" in result.stderr


@pytest.mark.parametrize(
    ("built", "warned"),
    [("raw.e", ["m.v", "m.w"]), ("raw.other", []), ("elsewhere.raw.e", []), ("m.v", ["m.w"])],
)
def test_a_read_through_a_view_of_the_catalogue_is_reported(convert, built, warned):
    rows = [*ROWS, {**ROWS[3], "table_name": "w", "ddl": "CREATE VIEW `p.m.w` AS SELECT * FROM p.m.v"}]
    sql = f"CREATE OR REPLACE VIEW {built} AS SELECT 1 AS id; CREATE OR REPLACE TABLE m.top AS SELECT 1 AS n FROM m.v, m.w"
    options = {"catalog": ["rows.json"], "default-project": "p"}
    result = convert(sql, options=options, beside={"rows.json": json.dumps(rows)})
    assert [each["message"].split()[0] for each in result.warnings("HIDDEN_READ")] == [f"p.{name}" for name in warned]
