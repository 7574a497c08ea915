"""`first-run`: an incremental gets both branches, each just as Jinja2 renders it."""

import json
import re
import sys

import jinja2
import pytest
import yaml

SOURCES = "CREATE OR REPLACE TABLE d.history AS SELECT 1 AS k; CREATE OR REPLACE TABLE d.today AS SELECT 1 AS k"
TEMPLATES = [
    "SELECT k FROM {% if is_init() %}d.history{% else %}d.today{% endif %}",
    "-- head\nSELECT k,\n  '{{ env }}' AS e\nFROM d.today\n{% if not is_init() %}\nWHERE k = @day -- why\n{% endif %}\nLIMIT 5; -- end;",
    "{% if is_init() %}-- all\nSELECT today.k FROM d.today WHERE r'\\d${x}`' > '''a\n---\n{{ env }}'''{% else %}SELECT 1 AS k{% endif %};",
    "SELECT\n{% for n in range(3 if is_init() else 2) %}  {{ n }} +\n{% endfor %}  0 AS k\nFROM `d`.`today`",
    "CREATE TEMP FUNCTION f(x INT64) AS (x);\nSELECT f({{ 1 if is_init() else 2 }}) AS k",
    "{% if not is_init() %}DECLARE n DEFAULT 1;{% endif %}\nSELECT {{ 0 if is_init() else 'n' }} AS k",
    "{% if is_init() %}DECLARE n DEFAULT 1;{% endif %}\nSELECT 1 AS k",
    "DECLARE n DEFAULT {{ 1 if is_init() else env }}; -- n\nDECLARE m DEFAULT 2;\nSELECT n + m AS k",
    "SELECT '{% if is_init() %}{{ twin }}{% else %}{{ env }}{% endif %}' AS k",
    "SELECT {{ 1 if is_init() else 1 }} AS k",
]  # fmt: skip
OPTIONS = {
    "templates": ["jinja"],
    "first-run": "is_init",
    "vars": {"env": "prod", "twin": "prod"},
    "parameters": {"day": "1"},
    "default-project": "p",
    "destinations": [{"match": r"^(q\d+)", "table": "m.$1", "type": "incremental"}],
}


@pytest.fixture(autouse=True)
def python(monkeypatch):
    monkeypatch.setenv("SQL2SQLX_PYTHON", sys.executable)


def words(sql):
    """Without what a conversion may change: comments, layout, terminators and the spelling of names."""
    sql = re.sub(r"(?m)-- .*$|/\*\*/|`(?!')|p\.(?=d\.)| AS today", "", sql)
    return re.findall(r"[^\s;]+", sql)


def test_each_run_gets_its_own_branch(convert):
    files = {f"q{number}.sql": template for number, template in enumerate(TEMPLATES)}
    result = convert({**files, "sources.sql": SOURCES}, options=OPTIONS)
    assert result.codes == []
    graph = result.compile(variables={"env": "dev", "day": "7"})
    for number, template in enumerate(TEMPLATES):
        action = graph[f"q{number}"].raw
        runs = {True: ("preOps", "query"), False: ("incrementalPreOps", "incrementalQuery")}
        for is_first, (setup, query) in runs.items():
            values = {"env": "dev", "twin": "prod", "is_init": lambda value=is_first: value}
            expected = jinja2.Template(template).render(values).replace("@day", "7")
            compiled = "\n".join([*action.get(setup, []), action[query]])
            assert words(compiled) == words(expected), (template, is_first)
            assert all(comment in compiled for comment in re.findall("-- [a-z]+", expected))
            assert not re.search(r"^\s*;|;\s*;", "".join(action.get(setup, [])))
    assert graph.needs("q0") == {"history", "today"}
    assert result.files["q1.sqlx"].count("FROM") == 1
    assert "when(" not in result.files["q9.sqlx"]


def test_anywhere_else_the_function_is_false(convert):
    files = {
        "view.sql": "CREATE OR REPLACE VIEW d.v AS\nSELECT {{ 1 if is_init() else 2 }} AS k",
        "q1.sql": "{% if is_init() %}DECLARE n DEFAULT 1;{% endif %} DELETE FROM d.t WHERE TRUE; SELECT {{ 1 if is_init() else 2 }}",
    }
    result = convert(files, options=OPTIONS)
    places = {(found["path"], found["line"]) for found in result.warnings("FIRST_RUN_IGNORED")}
    assert places == {("view.sql", 2), ("q1.sql", 1)}
    compiled = " ".join(action.sql for action in result.compile().actions)
    assert compiled.count("SELECT 2") == 2
    assert not re.search("SELECT 1|UNION|DECLARE", compiled)


def test_a_first_run_that_is_no_query_is_not_left_out_in_silence(convert):
    sql = "{% if is_init() %}CREATE TABLE m.q1 (k INT64){% else %}SELECT 1 AS k{% endif %}"
    result = convert({"q1.sql": sql}, options=OPTIONS)
    assert "its first run does not end in one" in result.warning("TEMPLATE_LOGIC")["message"]


def test_go_and_lineage_have_both_branches(estate, sql2sqlx, tmp_path):
    folder = estate({"q1.sql": "SELECT k FROM {{if is_init}}d.history{{else}}d.today{{end}}"})
    (tmp_path / "p.yaml").write_text(
        yaml.safe_dump({"extends": "lineage", "options": {**OPTIONS, "templates": ["go"]}})
    )
    found = json.loads(sql2sqlx(folder, "--pipeline", "p.yaml", "--format", "json").stdout)
    assert {edge["source_table"] for edge in found["columns"]} == {"p.d.history", "p.d.today"}


def test_only_the_first_run_is_warned_of_reading_its_own_table(convert):
    later = "SELECT 1 AS k {% if not is_init() %}FROM m.q1{% endif %}"
    both = "SELECT k FROM m.q2 {% if not is_init() %}LIMIT 1{% endif %}"
    result = convert({"q1.sql": later, "q2.sql": both}, options=OPTIONS)
    assert {found["path"] for found in result.warnings("SELF_REFERENCE")} == {"q2.sql"}


def test_both_runs_name_their_columns_and_ddl_that_they_would_replace_is_reported(convert):
    files = {
        "0.sql": "CREATE TABLE IF NOT EXISTS m.q2 (k NUMERIC)",
        "q1.sql": "SELECT COUNT(*) FROM raw.e {% if not is_init() %}WHERE x{% endif %}",
        "q2.sql": "SELECT {{ 1 if is_init() else 2 }} AS k",
    }
    result = convert(files, options=OPTIONS)
    action = result.compile()["q1"].raw
    assert all("COUNT(*) AS f0_" in action[query] for query in ("query", "incrementalQuery"))
    assert [found["path"] for found in result.warnings("DESTINATION_DIFFERS")] == ["q2.sql"]


def test_windows_line_ends_in_a_branch_give_the_same_files(convert):
    template = "SELECT k\n{% if is_init() %}\nFROM d.a\nWHERE k\n{% else %}\nFROM d.b\n{% endif %}\n"
    unix, windows = (
        convert({"q1.sql": text}, options=OPTIONS).compile()["q1"]
        for text in (template, template.replace("\n", "\r\n"))
    )
    assert "d.a\nWHERE k" in unix.sql
    assert windows.sql == unix.sql
