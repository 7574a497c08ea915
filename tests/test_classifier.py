"""What each kind of statement becomes by default, and what is said about it."""

import pytest

TABLE = "CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x"

# A code, SQL that raises it, and the nearest SQL that must not.
WARNINGS = [
    ("CREATE_REPLACE_SEMANTICS", "CREATE VIEW d.v AS SELECT 1 AS x", TABLE),
    ("IF_NOT_EXISTS", "CREATE VIEW IF NOT EXISTS d.v AS SELECT 1", "CREATE TABLE IF NOT EXISTS d.t (x INT64)"),
    ("CREATE_NO_AS", "CREATE OR REPLACE TABLE d.t (x INT64)", TABLE),
    ("RERUN_RISK", "CREATE TABLE d.t (x INT64)", "CREATE OR REPLACE TABLE d.t (x INT64)"),
    ("COLUMN_DDL", "CREATE TABLE d.t (x INT64) AS SELECT 1", "CREATE VIEW d.t (x) AS SELECT 1"),
    ("EXTERNAL_TABLE", "CREATE EXTERNAL TABLE d.t OPTIONS (uris = ['gs://b/x'])", TABLE),
    ("SNAPSHOT_TABLE", "CREATE SNAPSHOT TABLE d.t CLONE d.u", "CREATE TABLE d.t CLONE d.u"),
    ("TEMP_TABLE", "CREATE TEMPORARY TABLE t AS SELECT 1", "CREATE TEMP FUNCTION f() AS (1)"),
    ("FALLBACK_OPERATIONS", "CREATE TABLE d.t DEFAULT COLLATE 'und:ci' AS SELECT 1", TABLE),
    ("FALLBACK_OPERATIONS", "CREATE TABLE d.t OPTIONS (description) AS SELECT 1", "CREATE TABLE d.t OPTIONS () AS SELECT 1"),
    ("FALLBACK_OPERATIONS", "CREATE MATERIALIZED VIEW d.v AS REPLICA OF d.w", TABLE),
    ("FALLBACK_OPERATIONS", "INSERT INTO SELECT 1", "INSERT INTO d.t (SELECT 1)"),
    ("FALLBACK_SELECT_ALIAS", "CREATE VIEW d.v (a) AS SELECT * FROM d.t", "CREATE VIEW d.v AS SELECT * FROM d.t"),
    ("INSERT_VALUES", "INSERT d.t (x) VALUES (1)", "INSERT d.t (x) SELECT 1"),
    ("INDEX_DDL", "DROP VECTOR INDEX IF EXISTS i ON d.t", "DROP TABLE d.t"),
    ("ROW_ACCESS_POLICY_DDL", "DROP ALL ROW ACCESS POLICIES ON d.t", "DROP TABLE d.t"),
    ("GRANT_REVOKE_DCL", "REVOKE `r` ON VIEW d.v FROM 'user:a'", "GRANT `r` ON SCHEMA d TO 'user:a'"),
    ("PROCEDURE_PRESERVED", "CREATE PROCEDURE d.p() BEGIN SELECT 1; END", "CREATE FUNCTION d.f() AS (1)"),
    ("ORPHAN_SELECT", "(WITH c AS (SELECT 1) SELECT * FROM c)", "DECLARE n INT64; SELECT n"),
    ("SCRIPT_FILE", "ASSERT 1 = 1", "CREATE PROCEDURE d.p() BEGIN DECLARE n INT64; END"),
    ("SCRIPT_WRITES", "BEGIN DELETE d.t WHERE TRUE; END", "CREATE TEMP TABLE t (x INT64); DELETE T WHERE TRUE"),
    ("DYNAMIC_SIDE_EFFECTS", "IF TRUE THEN EXECUTE IMMEDIATE 'SELECT 1'; END IF", "SELECT 'CALL d.p()'"),
    ("DEFAULT_DATASET_SET", "SET @@dataset_project_id = 'p'", "SET @@time_zone = 'UTC'"),
    ("COMMENTS_ONLY", "-- nothing\n;", ""),
    ("UNKNOWN_SYNTAX", "SELECT TOP 10 id FROM d.t", "SELECT top id FROM d.t"),
    ("MISSING_SEMICOLON", f"{TABLE}\nDROP TABLE d.u", f"{TABLE};\nDROP TABLE d.u"),
    ("LEGACY_SQL", "\n# LegacySQL\nSELECT $1", "#standardSQL\nSELECT 1"),
    ("LEGACY_SQL", "SELECT x FROM [p:d.t]", "SELECT x FROM UNNEST([1]) x"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "raises", "does_not"), WARNINGS)
def test_warning(convert, code, raises, does_not):
    result = convert({"raises.sql": raises, "does_not.sql": does_not})
    assert {warning["path"] for warning in result.warnings(code)} == {"raises.sql"}


@pytest.mark.parametrize(
    "trigger",
    [
        "DECLARE n INT64",
        "SET @@dataset_id = 'd'",
        "CALL d.p()",
        "EXECUTE IMMEDIATE 'SELECT 1'",
        "BEGIN",
        "BEGIN TRANSACTION",
        "ROLLBACK",
        "BEGIN SELECT 1; END",
        "`my label`: BEGIN SELECT 1; END `my label`",
        "again: WHILE FALSE DO CONTINUE again; END WHILE again",
        "IF (SELECT CASE WHEN TRUE THEN FALSE END) THEN SELECT 1; ELSEIF TRUE THEN SELECT 2; END IF",
        "RAISE USING MESSAGE = 'stop'",
        "RETURN",
        "ASSERT TRUE AS 'holds'",
        "CREATE OR REPLACE TEMP AGGREGATE FUNCTION f(x INT64) AS (SUM(x))",
        "CREATE TEMP TABLE FUNCTION f() AS SELECT 1 AS x",
        "LOAD DATA OVERWRITE TEMP TABLE s FROM FILES (uris = ['gs://b/x'])",
        "CREATE TABLE _SESSION.s AS SELECT 1 AS x",
        "INSERT d.log SELECT @@row_count",
    ],
)
def test_a_statement_that_shares_state_keeps_its_file_whole(convert, trigger):
    result = convert(f"{trigger};\nDROP TABLE d.precious;")
    assert result.report["statements"] == 2
    assert result.report["actions_by_type"] == {"operations": 1}
    assert "UNKNOWN_SYNTAX" not in result.codes


@pytest.mark.parametrize(
    "body",
    [
        "SELECT r.end, r.begin FROM d.r AS r;",
        "SELECT IF(TRUE, 1, 2), CASE WHEN TRUE THEN loop ELSE begin END FROM d.r;",
        "SELECT ';', `a;b` /* END; */ FROM d.r; -- END;\n",
        "BEGIN SELECT 1; EXCEPTION WHEN ERROR THEN BEGIN SELECT 2; END; END;",
        "CASE WHEN TRUE THEN SELECT 1; ELSE LOOP BREAK; END LOOP; END CASE;",
        "REPEAT SELECT 1; UNTIL CASE WHEN TRUE THEN TRUE END END REPEAT;",
        "BEGIN TRANSACTION; COMMIT; BEGIN; ROLLBACK;",
        "CREATE PROCEDURE d.inner_one() BEGIN SELECT 1; END;",
    ],
)
def test_nothing_in_a_body_ends_its_procedure(convert, body):
    result = convert(
        f"CREATE PROCEDURE d.p() BEGIN {body} DELETE d.precious WHERE TRUE; END; {TABLE}"
    )
    assert sorted(result.report["actions_by_type"].items()) == [("operations", 1), ("table", 1)]
    assert "DELETE d.precious" in result.files["p.sqlx"]


def test_what_is_left_of_a_broken_block_does_not_become_live_actions(convert):
    result = convert("CREATE PROCEDUR d.p() BEGIN SELECT 1; DELETE d.precious WHERE TRUE; END;")
    assert result.report["actions_by_type"] == {"operations": 1}


@pytest.mark.parametrize(
    "second",
    [
        "CREATE OR REPLACE TABLE d.b AS SELECT 2 AS x",
        "INSERT INTO d.b SELECT 2",
        "INSERT d.b SELECT 2",
        "UPDATE d.b SET x = 2 WHERE TRUE",
        "DELETE FROM d.b WHERE TRUE",
        "MERGE d.b USING d.c ON FALSE WHEN MATCHED THEN DELETE",
        "TRUNCATE TABLE d.b",
    ],
)
@pytest.mark.parametrize("first", ["CREATE TABLE d.a AS SELECT x FROM d.s", "DROP TABLE d.a"])
def test_a_missing_semicolon_is_named_and_both_statements_keep_their_edges(convert, first, second):
    result = convert(
        {"a.sql": f"{first}\n{second}", "z.sql": "CREATE OR REPLACE VIEW d.z AS FROM d.b"}
    )
    assert result.warning("MISSING_SEMICOLON")["line"] == 2
    assert result.report["actions_by_type"] == {"operations": 1, "view": 1}
    assert "dependencies: [" in result.files["z.sqlx"]


@pytest.mark.parametrize(
    ("query", "renamed"),
    [
        ("SELECT x, y AS b FROM d.s", "SELECT x AS a, y AS b FROM d.s"),
        ("SELECT x old, 1 AS`y`FROM d.s", "SELECT x a, 1 AS b FROM d.s"),
        ("SELECT x IS DISTINCT FROM y, STRUCT<p INT64, q INT64>(1, 2), FROM d.s",
         "SELECT x IS DISTINCT FROM y AS a, STRUCT<p INT64, q INT64>(1, 2) AS b, FROM d.s"),
        ("WITH c AS (SELECT 1 x) (SELECT x, 'y'FROM c) UNION ALL SELECT 1, 2",
         "WITH c AS (SELECT 1 x) (SELECT x AS a, 'y' AS b FROM c) UNION ALL SELECT 1, 2"),
        ("SELECT x, SUM(y) FROM d.s WHERE a GROUP BY x ORDER BY x",
         "SELECT x AS a, SUM(y) AS b FROM d.s WHERE a GROUP BY x ORDER BY x"),
    ],
)  # fmt: skip
def test_a_view_column_list_becomes_aliases(convert, query, renamed):
    result = convert(f"CREATE OR REPLACE VIEW d.v (a, b) AS {query}")
    assert result.codes == []
    assert result.text.endswith(f"\n{renamed}\n")


@pytest.mark.parametrize(
    "query",
    [
        "SELECT x FROM d.s",
        "SELECT x, s.* FROM d.s",
        "SELECT AS STRUCT x, y FROM d.s",
        "SELECT x, y FROM d.s |> SELECT y, x",
        "SELECT x, y FROM d.s UNION ALL CORRESPONDING SELECT y, x FROM d.u",
        "SELECT x, y FROM d.s UNION ALL SELECT x, y FROM d.u ORDER BY x",
        "(SELECT x, y FROM d.s) ORDER BY y",
        "SELECT x + 1 AS z, COUNT(*) FROM d.s GROUP BY z",
        "SELECT s.f.x, y FROM d.s ORDER BY x",
        "SELECT x, y FROM d.s ORDER BY a",
        "SELECT x, y FROM d.s QUALIFY RANK() OVER (ORDER BY B) = 1",
        "SELECT x, y + INTERVAL 1 DAY FROM d.s",
    ],
)
def test_a_view_column_list_that_could_change_the_query_stays(convert, query):
    result = convert(f"CREATE OR REPLACE VIEW d.v (a, b) AS {query}")
    assert result.codes == ["FALLBACK_SELECT_ALIAS"]
    assert result.text.endswith(f"(a, b) AS {query}\n")


def test_option_values_are_decoded_as_bigquery_reads_them(convert):
    literals = {
        r"'a\x41\101\u00e9\U0001F600\n\''": "aAAé😀\n'",
        r"r'\d+'": r"\d+",
        '"""two\r\nlines"""': "two\nlines",
    }
    sql = "".join(
        f"CREATE OR REPLACE VIEW d.v{number} OPTIONS (description = {literal}) AS SELECT 1;"
        for number, literal in enumerate(literals)
    )
    graph = convert(sql).compile()
    descriptions = [graph[f"v{n}"].raw["actionDescriptor"]["description"] for n in range(3)]
    assert descriptions == list(literals.values())


EXPORT = "EXPORT DATA OPTIONS (uri = 'gs://b/*') AS SELECT 1;"
GUARD = "SELECT IF(COUNT(*) = 0, ERROR('empty'), 1) FROM d.a;"
LOAD = "LOAD DATA OVERWRITE d.t FROM FILES (uris = ['gs://b/*']);"


@pytest.mark.parametrize(
    ("sql", "actions"),
    [
        (GUARD + "DROP TABLE d.b", 1),
        ("DROP TABLE d.b;" + GUARD, 2),
        (GUARD + GUARD, 2),
        (EXPORT + LOAD, 1),
        (EXPORT + "CREATE EXTERNAL TABLE d.t OPTIONS (uris = ['gs://b/*'])", 1),
        (LOAD + EXPORT, 2),
    ],
)
def test_statements_that_depend_on_each_other_without_a_table_stay_together(convert, sql, actions):
    result = convert(sql)
    assert len(result.files) == actions
    assert ("SCRIPT_FILE" in result.codes) == (actions == 1)
