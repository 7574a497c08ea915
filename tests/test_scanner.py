"""Which names are tables, and what happens to SQL that is not understood."""

import re

import pytest


def sources(convert, query):
    """The tables that a query reads, found by declaring them all."""
    result = convert(query, "--declare-external", "--default-dataset", "dflt")
    assert "UNKNOWN_SYNTAX" not in result.codes
    return {
        ".".join(re.findall(r'(?:database|schema|name): "(.*)"', text))
        for path, text in result.files.items()
        if path.startswith("sources/")
    }


@pytest.mark.parametrize(
    ("query", "tables"),
    [
        ("SELECT a-b FROM my-proj-1.d.2024_t JOIN `p`.`d`.order ON a-1 = b", "my-proj-1.d.2024_t p.d.order"),
        ("SELECT 1 FROM new-project.d.t, p-1.2d.1e5", "new-project.d.t p-1.2d.1e5"),
        ("SELECT 1 FROM`d.a`x JOIN d /* c */ . b ON TRUE", "d.a d.b"),
        ("SELECT .5, 1.e3, 0x1F, t.1x\u00a0FROM d.t", "d.t"),
        ("WITH a AS (FROM b), b AS (FROM a) FROM B", "dflt.b"),
        ("WITH RECURSIVE a AS (FROM b), b AS (FROM a) FROM b", ""),
        ("SELECT 1 FROM (WITH c AS (SELECT 1) FROM c) JOIN c ON TRUE", "dflt.c"),
        ("SELECT 1 FROM d.orders, orders.items i, i.tags, orders.rows[0].cells", "d.orders"),
        ("SELECT 1 FROM d.a o JOIN (SELECT 1 FROM o.b) ON TRUE", "d.a o.b"),
        ("SELECT (SELECT 1 FROM (FROM o.items)) FROM d.a o ORDER BY (FROM o.more)", "d.a"),
        ("SELECT 1 FROM ((d.a JOIN d.b USING (x)) JOIN ((SELECT 1) UNION ALL (FROM d.c)) ON TRUE)", "d.a d.b d.c"),
        ("SELECT ((SELECT 1 FROM d.a) + 1), x IN ((FROM d.b) EXCEPT DISTINCT (FROM d.c))", "d.a d.b d.c"),
        ("SELECT WITH(m AS (FROM d.a), m), ARRAY_FILTER([1], e -> e IN (FROM d.b))", "d.a d.b"),
        ("SELECT * REPLACE ((FROM d.a) AS x) FROM d.b GROUP BY GROUPING SETS ((), (x, y))", "d.a d.b"),
        ("SELECT CAST(x AS ARRAY<STRUCT<a INT64>>), ANY_VALUE(x HAVING MAX y) FROM d.a", "d.a"),
        ("WITH c AS (SELECT 1) FROM VECTOR_SEARCH(TABLE d.a, 'e', TABLE c, top_k => 1)", "d.a"),
        ("FROM d.a TABLESAMPLE SYSTEM (1 PERCENT) |> CALL d.f(TABLE d.b) |> SET x = (FROM d.c)", "d.a d.b d.c"),
        ("FROM d.a MATCH_RECOGNIZE (ORDER BY t MEASURES 1 AS n PATTERN (^x{2}$ | x $) DEFINE x AS (FROM d.b))", "d.a d.b"),
        ("UPDATE d.t o SET items = ARRAY(FROM o.items) FROM d.a WHERE TRUE", "d.a"),
        ("MERGE mart.orders USING orders.raw r ON TRUE WHEN MATCHED THEN DELETE", "orders.raw"),
        ("UPDATE sales.sales SET n = 1 FROM sales.items WHERE TRUE", "sales.items"),
        ("CREATE FUNCTION d.f(p ANY TYPE) AS ((SELECT 1 FROM p.items JOIN d.a ON TRUE))", "d.a"),
        ("CREATE TEMP TABLE s AS FROM d.a; FROM S JOIN _SESSION.s ON TRUE JOIN d.s ON TRUE", "d.a d.s"),
        ("FROM d.events_* JOIN `d.t$20240101` ON TRUE JOIN d.INFORMATION_SCHEMA.TABLES ON TRUE", ""),
    ],
)  # fmt: skip
def test_tables_of_a_query(convert, query, tables):
    assert sources(convert, query) == set(tables.split())


def test_scope_holds_with_many_names(convert):
    ctes = ", ".join(f"c{n} AS (FROM {f'c{n - 1}' if n else 'd.a'})" for n in range(40))
    joins = ", ".join(f"c{n} AS r{n}, r{n}.items" for n in range(40))
    query = f"SELECT 1 FROM (WITH {ctes} FROM {joins}) JOIN c39 ON TRUE JOIN r39.t ON TRUE"
    assert sources(convert, query) == {"d.a", "dflt.c39", "r39.t"}


@pytest.mark.parametrize(
    ("query", "alias"),
    [
        ("SELECT id FROM d.t", ""),
        ("SELECT x.t FROM d.t AS x", " AS x"),
        ("SELECT T.id FROM d.t", " AS t"),
        ("SELECT TO_JSON(t) FROM `d`.`t`", " AS `t`"),
        ("SELECT `d.t`.id FROM `d.t`", " AS `d.t`"),
        ("SELECT `order`.id FROM d.order", " AS `order`"),
        ("SELECT t.id FROM x.a, x.b, x.c, x.e, d.t", " AS t"),
    ],
)
def test_an_implicit_alias_is_kept_where_it_is_used(convert, query, alias):
    tables = "CREATE OR REPLACE TABLE d.t AS SELECT 1; CREATE OR REPLACE TABLE d.order AS SELECT 1"
    result = convert({"a.sql": tables, "b.sql": query})
    assert result.files["b.sqlx"].endswith(f'")}}{alias}\n')


@pytest.mark.parametrize(
    ("query", "action_type"),
    [
        ("SELECT * FROM d.a WHERE x IN (SELECT NEW pkg.Message(1) FROM d.b)", "table"),
        ("FROM d.a |> FROBNICATE d.b", "operations"),
        ("SELECT x y z FROM d.a, d.b", "operations"),
        ("SELECT * FROM d.a WHERE (x IN (SELECT x FROM d.b)", "operations"),
    ],
)
def test_unknown_syntax_is_left_as_written_and_keeps_its_edges(convert, query, action_type):
    tables = "CREATE OR REPLACE TABLE d.a AS SELECT 1; CREATE OR REPLACE TABLE d.b AS SELECT 1"
    result = convert({"a.sql": f"CREATE OR REPLACE TABLE d.t AS {query}", "z.sql": tables})
    assert result.warning("UNKNOWN_SYNTAX")["path"] == "a.sql"
    (action,) = [action for action in result.compile().actions if query in action.sql]
    assert action.type == action_type
    assert {need.name for need in action.needs} == {"a", "b"}


def test_a_statement_that_is_not_understood_keeps_its_place_in_its_file(convert):
    graph = convert(
        "CREATE OR REPLACE TABLE d.a AS SELECT 1; REFRESH EVERYTHING; "
        "CREATE OR REPLACE TABLE d.b AS SELECT 1"
    ).compile()
    assert graph.edges == {("a", "input"), ("input", "b")}


def test_names_after_a_change_of_default_dataset_follow_it(convert):
    result = convert(
        {
            "a.sql": "CREATE OR REPLACE TABLE src AS SELECT 1; CREATE OR REPLACE TABLE other.src AS SELECT 1",
            "b.sql": "SET @@dataset_id = 'other'; SELECT * FROM src",
        }
    )
    assert result.files["b.sqlx"].endswith("SELECT * FROM src\n")
    assert 'dependencies: ["other.src"]' in result.files["b.sqlx"]


@pytest.mark.parametrize(
    ("sql", "position"),
    [
        ("SELECT 'a\n'", "1:8"),
        ("SELECT r'a\\'", "1:8"),
        ("SELECT '''a''", "1:8"),
        ("SELECT 1\n  /* a *", "2:3"),
        ("SELECT `a", "1:8"),
        ("SELECT ``", "1:8"),
        ("SELECT '\\q'", "1:8"),
        ("SELECT '\\ud800'", "1:8"),
        ("SELECT $1", "1:8"),
        ("SELECT é, !a", "1:8"),
        ("SELECT “a”", "1:8"),
    ],
)
def test_text_that_is_not_googlesql_fails_its_file_alone(convert, sql, position):
    result = convert({"bad.sql": sql, "good.sql": "SELECT 1"}, expect=1)
    assert f"bad.sql:{position}" in result.stderr
    assert "good.sqlx" in result.files


@pytest.mark.parametrize(
    ("start", "opener", "closer"),
    [
        ("SELECT ", "(", ")"),
        ("SELECT ", "[", "]"),
        ("SELECT ", "f(", ")"),
        ("SELECT ", "CASE WHEN ", " THEN 1 END"),
        ("SELECT ", "INTERVAL ", " DAY"),
        ("FROM ", "(FROM ", ")"),
        ("FROM ", "(", ")"),
        ("", "(", ")"),
    ],
)
def test_nesting_past_the_limit_fails_its_file_alone(convert, start, opener, closer):
    def nested(depth):
        return start + opener * depth + ("x" if start else "SELECT 1") + closer * depth

    result = convert({"deep.sql": nested(100_000), "fine.sql": nested(200)}, expect=1)
    assert list(result.report["failures"]) == ["deep.sql"]
    assert "nested more than 1000 deep" in result.report["failures"]["deep.sql"]


def test_the_limit_on_nesting_holds_ahead_of_the_query_too(convert):
    key = "(" * 2000 + "day" + ")" * 2000
    result = convert({"deep.sql": f"CREATE TABLE d.t PARTITION BY {key} AS FROM d.a"}, expect=1)
    assert "nested more than 1000 deep" in result.report["failures"]["deep.sql"]


def test_a_word_that_only_starts_like_a_keyword_is_a_name(convert):
    query = "SELECT distincts, partitio, partitioned FROM intersects JOIN recursiv ON TRUE"
    assert sources(convert, query) == {"dflt.intersects", "dflt.recursiv"}


def test_blocks_nest_without_a_limit(convert):
    result = convert("BEGIN " * 100_000 + "DELETE d.t WHERE TRUE;" + " END;" * 100_000)
    assert result.warning("SCRIPT_WRITES")["message"].endswith("d.t")


def test_a_function_of_the_default_dataset_may_be_called_by_its_bare_name(convert):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE d.a AS SELECT twice(1), sum(x) FROM listed()",
        "b.sql": "CREATE TEMP FUNCTION Twice(x INT64) AS (x); SELECT twice(1)",
        "z.sql": "CREATE FUNCTION twice(x INT64) AS (2 * x); CREATE FUNCTION d.sum(x INT64) AS (x);"
        "CREATE TABLE FUNCTION listed() AS SELECT 1 AS x",
    }
    graph = convert(files, "--default-project", "p", "--default-dataset", "d").compile()
    assert graph["a"].sql.endswith("SELECT `p.d.twice`(1), sum(x) FROM `p.d.listed`()")
    assert (graph.needs("a"), graph.needs("b")) == ({"twice", "sum", "listed"}, set())


MAKES_TEMPORARY = "CREATE PROCEDURE d.p() BEGIN CREATE TEMP TABLE t AS SELECT 1; END;"


@pytest.mark.parametrize(
    ("script", "rewritten", "waits"),
    [
        ("DECLARE n INT64; FROM t; CALL d.elsewhere()", True, True),
        ("CALL d.elsewhere(); FROM t", False, True),
        ("EXECUTE IMMEDIATE 'CREATE TEMP TABLE t AS SELECT 1'; FROM t", False, True),
        ("CREATE PROCEDURE d.p() BEGIN FROM t; END", False, True),
        (MAKES_TEMPORARY + "DECLARE n INT64; FROM t", False, True),
        (MAKES_TEMPORARY + "CALL d.p(); FROM t", False, False),
        ("CREATE TEMP TABLE t AS SELECT 1; DROP TABLE t; FROM t", False, True),
        ("CREATE TEMP TABLE t AS SELECT 1; IF FALSE THEN DROP TABLE t; END IF; FROM t", False, False),
    ],
)  # fmt: skip
def test_a_name_that_may_be_temporary_is_not_rewritten(convert, script, rewritten, waits):
    files = {"a.sql": "CREATE OR REPLACE TABLE t AS SELECT 1", "b.sql": script}
    result = convert(files, "--default-dataset", "d")
    assert ('FROM ${ref("t")}' in "".join(result.files.values())) == rewritten
    assert any(first == "t" for first, _ in result.compile().edges) == waits
