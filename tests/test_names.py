"""Names in the newer syntax, names in strings, and what the spelling of a name tells."""

import pytest

PEOPLE = "CREATE OR REPLACE TABLE p.net.people AS SELECT 1 AS id"
GRAPH = """CREATE OR REPLACE PROPERTY GRAPH p.net.social
NODE TABLES (p.net.people KEY (id) PROPERTIES (id, MEASURE(SUM(id)) AS n))
EDGE TABLES (p.net.links AS l SOURCE KEY (a) REFERENCES people (id)
             DESTINATION KEY (b) REFERENCES people (id))"""


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * FROM GRAPH_TABLE(p.net.social MATCH (a:people&!l)-[e]->{1,3}(b) RETURN a.id) g",
        "GRAPH p.net.social MATCH (a {id: 1}) RETURN a.id NEXT RETURN COUNT(*) AS n",
        "GRAPH p.other.g RETURN EXISTS { GRAPH p.net.social MATCH (a) RETURN a } AS found",
        "SELECT * FROM GRAPH_EXPAND('p.net.social')",
    ],
)
def test_a_graph_waits_for_its_tables_and_its_readers_for_it(convert, query):
    result = convert({"people.sql": PEOPLE, "social.sql": GRAPH, "a.sql": query})
    graph = result.compile()
    assert "UNKNOWN_SYNTAX" not in result.codes
    assert {("people", "social"), ("social", "a")} <= graph.edges
    assert "`p.net.people` AS people KEY (id)" in graph["social"].body  # the alias is its label


@pytest.mark.parametrize(
    "expression",
    ["(x).(p.lib.tidy)()", "(x).(SAFE.p.lib.tidy)().UPPER()", "p.lib.tidy(x, )", "(x).tidy()"],
)
def test_a_call_waits_for_its_function(convert, expression):
    files = {
        "f.sql": "CREATE OR REPLACE FUNCTION p.lib.tidy(s STRING) AS (TRIM(s))",
        "t.sql": f"CREATE OR REPLACE TABLE p.d.t AS SELECT {expression} AS x FROM raw.e",
    }
    result = convert(files, "--default-project", "p", "--default-dataset", "lib")
    assert "UNKNOWN_SYNTAX" not in result.codes
    assert result.compile().edges == {("tidy", "t")}


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE OR REPLACE TABLE d.t AS (SELECT x FROM d.s) AS s |> WHERE s.x > 0",
        "CREATE OR REPLACE TABLE d.t AS SELECT x FROM ((FROM d.s) s |> WHERE s.x > 0)",
        "CREATE OR REPLACE TABLE d.t AS SELECT (x).ANY_VALUE(HAVING MAX x) AS x FROM d.s",
    ],
)
def test_newer_syntax_is_traced(lineage, statement):
    edges = lineage(statement)["columns"]
    assert ("x", "d.s", "x", "direct") in {
        (edge["column"], edge["source_table"], edge["source_column"], edge["kind"])
        for edge in edges
    }


def test_a_table_function_may_be_given_another(convert):
    files = {"people.sql": PEOPLE, "t.sql": "FROM d.g(TABLE d.f(TABLE p.net.people))"}
    result = convert(files)
    assert result.codes == ["ORPHAN_SELECT"]
    assert result.compile().edges == {("people", "t")}


def test_data_policies_are_understood(convert):
    name = "DATA_POLICY `p.region-us.dp`"
    sql = f"CREATE {name} OPTIONS (a = 'b'); ALTER {name} SET OPTIONS (a = 'c'); DROP {name}"
    assert convert(sql).codes == []


def test_a_refresh_is_a_write_of_the_table_in_its_string(convert):
    files = {
        "1.sql": "CREATE OR REPLACE MATERIALIZED VIEW d.mv AS SELECT id FROM raw.e",
        "refresh.sql": "CALL bq.refresh_materialized_view('d.mv')",
        "z.sql": "CREATE OR REPLACE TABLE d.t AS SELECT id FROM d.mv",
    }
    result = convert(files)
    graph = result.compile()
    assert {("mv", "refresh"), ("refresh", "t")} <= graph.edges
    assert "('d.mv')" in graph["refresh"].body
    assert "DYNAMIC_SIDE_EFFECTS" not in result.codes


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("`[MY_PROJECT].d.t`", "project can be called [MY_PROJECT]"),
        ("`p.<dataset>.t`", "dataset can be called <dataset>"),
        ("my-project.t", "dataset can be called my-project"),
        ("`d.%(table)s`", "table can be called %(table)s"),
        ("`example.com:p-1.d.été 2-b`", None),
        ("`region-us`.INFORMATION_SCHEMA.JOBS", None),
        ("`d.t_*`", None),
        ("`d.t$20250101`", None),
    ],
)
def test_a_name_that_cannot_exist_is_reported_once(convert, name, part):
    result = convert(f"CREATE OR REPLACE VIEW d.v AS FROM {name} a JOIN {name} b USING (id)")
    messages = [warning["message"] for warning in result.warnings("IMPOSSIBLE_NAME")]
    assert [part in message for message in messages] == ([True] if part else [])


@pytest.mark.parametrize(
    ("dataset", "one_table"),
    [
        ("CREATE SCHEMA IF NOT EXISTS crm OPTIONS (is_case_insensitive = TRUE)", True),
        ("ALTER SCHEMA Crm SET OPTIONS (is_case_insensitive = true)", True),
        ("CREATE SCHEMA IF NOT EXISTS crm OPTIONS (is_case_insensitive = FALSE)", False),
        ("CREATE SCHEMA IF NOT EXISTS other OPTIONS (is_case_insensitive = TRUE)", False),
    ],
)
def test_two_spellings_are_one_table_only_where_case_is_ignored(convert, dataset, one_table):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE m.result AS SELECT id FROM CRM.leads",
        "b.sql": "CREATE OR REPLACE TABLE crm.Leads AS SELECT id FROM raw.forms",
        "c.sql": dataset,
    }
    graph = convert(files).compile()
    assert (("Leads", "result") in graph.edges) == one_table
    assert "FROM CRM.leads" in graph["result"].body


@pytest.mark.parametrize("dataset", ["lib.", ""])
def test_a_function_that_stays_bare_is_reported(convert, dataset):
    files = {
        "f.sql": "CREATE OR REPLACE FUNCTION lib.tidy(s STRING) AS (TRIM(s))",
        "t.sql": f"CREATE OR REPLACE TABLE d.t AS SELECT {dataset}tidy(x) AS x FROM raw.e",
    }
    result = convert(files, "--default-dataset", "lib")
    assert result.codes == ([] if dataset else ["BARE_ROUTINE_NAME"])


def test_legacy_sql_is_found_without_the_template_stage(convert, sql2sqlx):
    stages = sql2sqlx("--print-pipeline").stdout.split()
    templates = [{"remove": stage} for stage in stages if "templates." in stage or stage.endswith(".templates")]
    assert templates
    result = convert("#legacySQL\nSELECT a FROM t WHERE ! b", pipeline={"extends": "convert", "stages": templates})
    assert result.codes == ["LEGACY_SQL"]
    assert "disabled: true" in result.text
