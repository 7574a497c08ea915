"""`tasks`: how files ran, and one file as many tasks."""

import random
import re

import pytest
from harness import dataform_cli

COPY = {"copy.sql": "SELECT * FROM raw.{{ name }} WHERE env = '{{ env }}'"}
JINJA = {"templates": ["jinja"], "vars": {"env": "prod"}}
TOP = {"top.sql": "CREATE OR REPLACE VIEW m.top AS SELECT * FROM stage.users"}


def each_name(items):
    return {**JINJA, "tasks": [{"path": "copy.sql", "for-each": items, "table": "stage.{{ name }}"}]}


@pytest.mark.parametrize("items", [[{"name": "orders"}, {"name": "users"}], "names.csv"])
def test_one_file_builds_a_table_for_each_item(convert, items):
    result = convert(COPY | TOP, options=each_name(items), beside={"names.csv": "name\norders\nusers"})
    graph = result.compile(variables={"env": "dev", "name": "ignored"})
    assert graph["stage.orders"].body == "SELECT * FROM raw.orders WHERE env = 'dev'"
    assert graph["stage.users"].body == "SELECT * FROM raw.users WHERE env = 'dev'"
    assert graph.edges == {("users", "top")}
    assert result.codes == []


def test_a_pipe_is_read_once_for_all_its_tasks(sql2sqlx, tmp_path):
    (tmp_path / "p.yaml").write_text(
        "options:\n  tasks: [{path: stdin.sql, for-each: [{n: a}, {n: b}], table: 'd.{{ n }}'}]"
    )
    assert sql2sqlx("-", "--pipeline", "p.yaml", stdin="SELECT 42 AS x").stdout.count("42 AS x") == 2


def test_groups_fill_any_value_and_other_dollar_signs_stay(convert):
    files = {"eu/load.sql": "SELECT '{{ region }}' AS r, '{{ json }}' AS j", "eu/first.sql": "DELETE FROM raw.a WHERE TRUE"}
    task = {
        "match": r"^(?<folder>\w+)/load",
        "vars": {"region": "${folder}", "json": "$.id"},
        "table": r"m.rows_\U${folder}",
        "description": "Rows of {{ region }}, in $",
        "after": ["${folder}/first.sql"],
        "tags": ["$1"],
    }
    options = {"templates": ["jinja"], "tasks": [task]}
    graph = convert(files, options=options).compile()
    table = graph["rows_EU"]
    assert table.body == "SELECT 'eu' AS r, '$.id' AS j"
    assert table.raw["actionDescriptor"]["description"] == "Rows of eu, in $"
    assert table.tags == ["eu"]
    assert [need.type for need in table.needs] == ["operations"]


def test_a_destination_completes_a_task_that_names_no_table(convert):
    options = {
        **JINJA,
        "tasks": [{"path": "copy.sql", "for-each": [{"name": "a"}, {"name": "b"}]}],
        "destinations": [{"match": "copy", "table": "stage.{{ name }}"}],
    }
    assert convert(COPY, options=options).compile().types == {"a": "table", "b": "table"}


SHEET = (
    "\ufeffPath,table,Cluster By,vars.name,after\r\n"
    'copy.sql,stage.orders,"id, day",orders,\r\n'
    "copy.sql,stage.users,,users,./clear.sql\r\n"
    ",,,,\r\n"
)


@pytest.mark.parametrize("tasks", ["conf/tasks.csv", ["conf/tasks.csv", {"path": "clear.sql"}]])
def test_each_row_of_a_spreadsheet_is_a_task(convert, tasks):
    files = COPY | {"clear.sql": "TRUNCATE TABLE log.runs"}
    result = convert(files, options={**JINJA, "tasks": tasks}, beside={"conf/tasks.csv": SHEET})
    graph = result.compile()
    assert graph["orders"].raw["bigquery"]["clusterBy"] == ["id", "day"]
    assert "raw.users" in graph["users"].body
    assert (len(graph["orders"].needs), len(graph["users"].needs)) == (0, 1)


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ("path,tabel\ncopy.sql,d.t", "tasks.csv:2:10: unknown key 'tabel' in a task; did you mean"),
        ("path,table\ncopy.sql,d.t,more", "tasks.csv:2:14: this field has no column"),
        ("path,table\ncopy.sql", "tasks.csv:2:1: this row has 1 of the first line's 2 fields"),
        ('path,table\ncopy.sql,"d.t', "tasks.csv:2:10: invalid CSV: this field's quote is never"),
        ("path,path\na,b", "tasks.csv:1:6: two columns are named 'path'"),
        ("path;table\ncopy.sql;d.t", "commas must separate"),
        ("", "tasks.csv:1:1: the file is empty"),
        ("copy.sql,d.t\r\n", "tasks.csv:1:1: this file has no row"),
        ("path,table\ncopy.sql,d.t\npath,table\n", "tasks.csv:3:1: this row repeats the first line"),
    ],
)
def test_a_bad_spreadsheet_is_refused_at_its_place(convert, sheet, message):
    result = convert(COPY, options={"tasks": "tasks.csv"}, beside={"tasks.csv": sheet}, expect=2)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("task", "message"),
    [
        ({"partition-by": "day"}, "'partition-by' needs 'table'"),
        ({"type": "incremental"}, "a task needs 'table'"),
        ({"for-each": []}, "'for-each' takes one map or more"),
        ({"for-each": ["orders"]}, "an item of 'for-each' is a map"),
        ({"vars": ["a"]}, "'vars' takes a map"),
        ({"table": "d.t", "arguments": "x INT64"}, "'arguments' is for a function"),
        ({"table": "d.t$20250101", "type": "view"}, "only a table or an incremental has partitions"),
        ({"table": "d.t", "assertions": {"not-null": ["a"]}}, "did you mean 'non-null'?"),
        ({"table": "d.f`x", "type": "function"}, "is not a name of the form"),
        ({"encoding": "klingon"}, "unknown encoding 'klingon'"),
    ],
)
def test_a_bad_task_is_refused_with_its_line(convert, task, message):
    result = convert(COPY, options={"tasks": [{"path": "copy.sql", **task}]}, expect=2)
    assert message in result.stderr
    assert re.search(r"pipeline\.yaml:\d+:\d+", result.stderr)


def test_a_task_that_fits_no_file_is_reported(convert):
    result = convert(TOP, options={"tasks": [{"path": "top.sql"}, {"path": "gone.sql"}]})
    assert "gone.sql" in result.warning("RULE_UNUSED")["message"]


@pytest.mark.parametrize(
    ("task", "body", "created"),
    [
        (
            {"type": "function", "arguments": ["x INT64", "y INT64"], "returns": "INT64"},
            "x + y; -- sum\n",
            "FUNCTION `p.dev.f`(x INT64, y INT64) RETURNS INT64 AS (\nx + y\n)",
        ),
        (
            {"type": "table-function", "arguments": "n INT64"},
            "SELECT n -- one row",
            "TABLE FUNCTION `p.dev.f`(n INT64) AS (\nSELECT n\n)",
        ),
        (
            {"type": "procedure"},
            "DELETE FROM raw.a WHERE TRUE;\nDELETE FROM raw.b WHERE TRUE",
            "PROCEDURE `p.dev.f`()\nBEGIN\nDELETE FROM raw.a WHERE TRUE;\n"
            "DELETE FROM raw.b WHERE TRUE;\nEND",
        ),
        (
            {"type": "function", "language": "js", "returns": "STRING"},
            "return 'it\\'s'; // don't",
            'RETURNS STRING LANGUAGE js AS r"""\nreturn \'it\\\'s\'; // don\'t\n"""',
        ),
    ],
)
def test_a_body_becomes_the_routine_that_its_task_describes(convert, task, body, created):
    tasks = [{"path": "f.sql", "table": "p.{{ env }}.f", **task}]
    result = convert({"f.sql": body}, options={**JINJA, "tasks": tasks})
    assert created in result.compile(variables={"env": "dev"})["f"].sql


def test_a_task_describes_what_its_sql_creates(convert):
    sql = "DELETE FROM d.log WHERE TRUE;\nCREATE OR REPLACE TABLE d.t AS SELECT 1 AS id"
    task = {
        "path": "input.sql",
        "tags": "daily",
        "description": 'One "row" ${each}',
        "columns": {"id": "The key"},
        "labels": {"team": "sales"},
        "assertions": {"non-null": ["id"], "unique-key": "id", "row-condition": ["id IN (1, 2)", "'a' < 'b\\\\'"]},
    }
    verify = ("--verify", "--dataform", dataform_cli())
    graph = convert(sql, *verify, options={"tasks": [task]}).compile()
    described = graph["d.t"].raw["actionDescriptor"]
    assert described["description"] == 'One "row" ${each}'
    assert described["columns"] == [{"description": "The key", "path": ["id"]}]
    assert graph["d.t"].raw["bigquery"]["labels"] == {"team": "sales"}
    checks = " ".join(action.sql for action in graph.actions if action.type == "assertion")
    assert all(text in checks for text in ("id IS NOT NULL", "id IN (1, 2)", "GROUP BY id"))
    assert all(action.tags == ["daily"] for action in graph.actions if action.type != "assertion")

    lost = convert("DELETE FROM d.log WHERE TRUE", options={"tasks": [task]})
    assert lost.codes == ["TASK_SETTINGS_UNUSED"]


def test_one_file_has_an_encoding_of_its_own(convert):
    sql = "CREATE OR REPLACE TABLE d.{} AS SELECT 'Köln' AS city"
    files = {"old.sql": sql.format("a").encode("latin-1"), "new.sql": sql.format("b")}
    assert "tasks: [{path: 'old.sql', encoding: latin-1}]" in convert(files, expect=1).stderr
    result = convert(files, options={"tasks": [{"path": "old.sql", "encoding": "latin-1"}]})
    assert ["'Köln'" in text for text in result.files.values()] == [True, True]


def test_shift_jis_keeps_its_backslashes_and_tildes(convert):
    query = r"SELECT REGEXP_EXTRACT('表示', r'\d~') AS n"
    sql = f"CREATE OR REPLACE TABLE d.a AS {query}".encode("shift_jis")
    assert convert(sql, "--encoding", "shift_jis").compile()["a"].body == query


def test_a_failure_says_which_task_it_is(convert):
    options = each_name([{"name": "orders"}, {"name": "it's"}])
    result = convert(COPY, options=options, expect=1)
    assert "(in copy.sql for it's)" in result.stderr
    assert list(result.files) == ["orders.sqlx"]


def test_keeping_an_operation_says_that_its_destination_is_lost(convert):
    options = {
        "destinations": [{"path": "input.sql", "table": "d.t"}],
        "rules": [{"match-path": "input", "keep-operation": True}],
    }
    refused = convert("SELECT 1 AS x", options=options).warning("DESTINATION_REFUSED")
    assert "d.t: a rule says keep-operation" in refused["message"]


def test_many_patterns_pick_what_each_would_pick_alone(convert):
    """Patterns are indexed by the plain text that they hold, which must never hide a match."""
    chance = random.Random(1)
    pieces = ["a", "b", "ab", "_", r"\.", ".", "a?", "b*", "a+", "b{0,2}", "(a|b)", "(ab)?", "[ab]"]
    pieces += [r"\w", "|", "(?i:A)", "[^]a]", r"\x61", "(?<!a)", "é?"]
    patterns = ["".join(chance.choices(pieces, k=chance.randint(1, 5))) for _ in range(300)]
    names = {"".join(chance.choices("ab_", k=chance.randint(1, 6))) + ".sql" for _ in range(40)}
    files = {name: f"CREATE OR REPLACE VIEW d.v{name[:-4]} AS SELECT 1 x" for name in names}
    rules = [{"match-path": text, "tags": f"t{number}"} for number, text in enumerate(patterns)]
    graph = convert(files, options={"rules": rules}).compile()
    for name in names:
        expected = [f"t{number}" for number, text in enumerate(patterns) if re.search(text, name)]
        assert graph[f"v{name[:-4]}"].tags == expected


@pytest.mark.parametrize(
    "said",
    [
        {"vars": {"day": "{{ ds }}"}},
        {"parameters": {"day": "'{{ ds }}'"}},
        {"assertions": {"row-condition": ["env = '{{ env }}'"]}},
    ],
)
def test_a_placeholder_that_nothing_fills_in_is_reported_once(convert, said):
    options = each_name([{"name": "orders"}, {"name": "users"}])
    options["tasks"][0] |= said
    assert "{{ " in convert(COPY, options=options).warning("TASK_PLACEHOLDER_KEPT")["message"]
