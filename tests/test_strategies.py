"""The opt-in strategies and the idioms of `migrate`. Whatever they make must compile."""

import pytest

INSERT = ("--insert-strategy", "incremental")
MERGE = ("--merge-strategy", "incremental-when-safe")
MIGRATE = ("--pipeline", "migrate")
DDL = "CREATE TABLE IF NOT EXISTS d.t (a INT64, b STRUCT<x INT64, y INT64>);"
TYPES = "CREATE TABLE d.t (n NUMERIC, d DATE, s STRING, r ARRAY<INT64>)"
COPIES = "CREATE TABLE d.u (a INT64, b INT64); CREATE TABLE d.v LIKE d.u; CREATE TABLE d.t LIKE d.v"


def test_insert_becomes_a_protected_incremental(convert):
    result = convert("INSERT INTO d.t (a, b) SELECT x, y b FROM d.s", *INSERT)
    action = result.compile()["t"]
    assert (action.type, action.raw["protected"]) == ("incremental", True)
    assert action.sql.endswith("SELECT x AS a, y b FROM d.s")
    assert result.codes == ["INSERT_INCREMENTAL", "TARGET_SCHEMA_REQUIRED"]


def test_no_protected(convert):
    assert "protected" not in convert("INSERT d.t (a) SELECT 1", *INSERT, "--no-protected").text


def test_by_default_nothing_is_rebuilt(convert):
    result = convert(DDL + "INSERT d.t (a, b) SELECT 1, NULL;" + upsert(), "--check-columns", "none")
    assert result.report["actions_by_type"] == {"operations": 3}
    assert result.codes == ["CREATE_NO_AS"]


@pytest.mark.parametrize(
    ("ddl", "insert", "codes"),
    [
        ("", "SELECT a, s.b FROM d.s", "INSERT_INCREMENTAL INSERT_POSITIONAL"),
        (DDL, "SELECT A, s.b FROM d.s", "INSERT_INCREMENTAL"),
        (DDL, "(b, a) SELECT (1, 2), NULL", "INSERT_INCREMENTAL"),
        (DDL, "(a, b) SELECT 1, NULL", "INSERT_INCREMENTAL"),
        (TYPES, "(n, d, s, r) SELECT 1, DATE '2024-01-01', r'x', []", "INSERT_INCREMENTAL"),
        (TYPES, "(n, d, s, r) SELECT -1.5, d, s, r FROM d.s", "INSERT_INCREMENTAL"),
        (TYPES, "(n, d, s, r) SELECT n, '2024-01-01', s, r FROM d.s", "INSERT_INCREMENTAL"),
        (TYPES, "SELECT n, d, NULL AS s, r FROM d.s", "INSERT_INCREMENTAL"),
        (COPIES, "SELECT a, b FROM d.s", "INSERT_INCREMENTAL"),
        (COPIES.replace("LIKE d.v", "CLONE d.v"), "SELECT a, b FROM d.s", "INSERT_FALLBACK"),
        (COPIES, "SELECT b, a FROM d.s", "INSERT_FALLBACK"),
        (DDL + "CREATE OR REPLACE TABLE d.t LIKE raw.t", "SELECT a, b FROM d.s", "INSERT_INCREMENTAL INSERT_POSITIONAL"),
        ("", "(a) WITH RECURSIVE r AS (SELECT 1 AS a) SELECT a FROM r", "INSERT_FALLBACK"),
        ("", "(_PARTITIONTIME, a) SELECT t, a FROM d.s", "INSERT_FALLBACK"),
        (DDL, "SELECT b, a FROM d.s", "INSERT_FALLBACK"),
        (DDL, "(a) SELECT 1", "INSERT_FALLBACK"),
        (DDL, "(a, b, c) SELECT 1, (1, 2), 3", "INSERT_FALLBACK"),
        (DDL + "ALTER TABLE d.t ADD COLUMN c INT64", "(a, b) SELECT 1, (1, 2)", "INSERT_FALLBACK"),
        (DDL + "ALTER TABLE d.t SET OPTIONS (description = '')", "(a, b) SELECT 1, (1, 2)", "INSERT_FALLBACK"),
        ("CREATE OR REPLACE TABLE d.t AS SELECT 1 AS a", "(a) SELECT 1", "DUPLICATE_TARGET"),
        ("", "SELECT * FROM d.s", "FALLBACK_SELECT_ALIAS"),
        ("", "SELECT a, b + 1 FROM d.s", "FALLBACK_SELECT_ALIAS"),
        ("", "SELECT a, s.A FROM d.s", "FALLBACK_SELECT_ALIAS"),
        ("", "(a, b) SELECT 1", "FALLBACK_SELECT_ALIAS"),
        ("", "(a) VALUES (1)", "INSERT_VALUES"),
    ],
)  # fmt: skip
def test_insert_against_the_ddl_of_any_file(convert, ddl, insert, codes):
    result = convert({"load.sql": f"INSERT d.t {insert}", "schema.sql": ddl}, *INSERT)
    raised = [w["code"] for w in result.report["warnings"] if w["path"] == "load.sql"]
    assert [code for code in raised if code not in ("ORDER_ASSUMED", "UNKNOWN_COLUMN")] == codes.split()
    (load,) = [action for action in result.compile().actions if "load.sql" in action.sql]
    assert load.type == ("incremental" if "INSERT_INCREMENTAL" in codes else "operations")
    assert load.type == "incremental" or load.sql.endswith(f"INSERT d.t {insert}")
    assert bool(load.needs) == bool(ddl)


def upsert(
    source="(SELECT id, v FROM d.s) AS s",
    on="(t.id = s.id)",
    matched="THEN UPDATE SET id = s.id, v = s.v",
    unmatched="THEN INSERT (id, v) VALUES (s.id, s.v)",
):
    return f"MERGE d.t t USING {source} ON {on} WHEN MATCHED {matched} WHEN NOT MATCHED {unmatched}"


def test_merge_becomes_an_incremental_with_its_keys(convert):
    result = convert(upsert(on="s.id = t.id AND t.v = s.v"), *MERGE)
    action = result.compile()["t"]
    assert (action.type, action.raw["uniqueKey"]) == ("incremental", ["id", "v"])
    assert action.sql.endswith("\nSELECT id, v FROM d.s")
    assert result.codes == ["MERGE_INCREMENTAL", "TARGET_SCHEMA_REQUIRED"]


@pytest.mark.parametrize(
    ("obligation", "change"),
    [
        (1, {"source": "d.s AS s"}),
        (1, {"source": "(SELECT id, v FROM d.s)"}),
        (2, {"on": "t.id = s.v"}),
        (2, {"on": "t.id = t.id"}),
        (2, {"on": "t.id = s.id OR t.v = s.v"}),
        (2, {"on": "t.id = s.id AND t.v > 0"}),
        (3, {"matched": "AND s.v > 0 THEN UPDATE SET id = s.id, v = s.v"}),
        (3, {"matched": "THEN DELETE"}),
        (3, {"matched": "THEN UPDATE SET v = s.v"}),
        (3, {"matched": "THEN UPDATE SET id = s.id, v = s.v + t.v"}),
        (3, {"matched": "THEN UPDATE SET id = s.id, v = t.v"}),
        (4, {"matched": "THEN UPDATE SET id = s.id"}),
        (4, {"unmatched": "THEN INSERT ROW"}),
        (4, {"unmatched": "THEN INSERT (id) VALUES (s.id)"}),
        (4, {"unmatched": "THEN INSERT (id, v) VALUES (s.v, s.id)"}),
        (4, {"unmatched": "THEN INSERT (id, v) VALUES (id, v) WHEN NOT MATCHED BY SOURCE THEN DELETE"}),
        (5, {"source": "(SELECT v, id FROM d.s) AS s"}),
        (5, {"source": "(SELECT id, v, w FROM d.s) AS s"}),
        (5, {"source": "(SELECT * FROM d.s) AS s"}),
        (6, {"source": "(SELECT id, `order` FROM d.s) AS s",
             "matched": "THEN UPDATE SET id = s.id, `order` = s.order",
             "unmatched": "THEN INSERT (id, `order`) VALUES (id, `order`)"}),
    ],
)  # fmt: skip
def test_a_refused_merge_names_the_obligation(convert, obligation, change):
    result = convert(upsert(**change), *MERGE)
    assert result.codes == ["MERGE_FALLBACK"]
    assert f"obligation {obligation} fails" in result.warning("MERGE_FALLBACK")["message"]
    assert result.text.endswith(upsert(**change) + "\n")


def test_merge_is_refused_where_the_table_has_another_column(convert):
    result = convert(
        "CREATE TABLE IF NOT EXISTS d.t (id INT64, v INT64, w INT64);" + upsert(), *MERGE
    )
    assert "does not write the column w" in result.warning("MERGE_FALLBACK")["message"]
    assert set(result.compile().types.values()) == {"operations"}


def test_plain_create_becomes_a_declaration(convert):
    result = convert(
        DDL + "CREATE OR REPLACE VIEW d.v AS FROM d.t", "--plain-create", "declaration"
    )
    assert result.codes == ["DECLARATION_DROPPED_DDL"]
    graph = result.compile()
    assert (graph.types, graph.edges) == ({"t": "declaration", "v": "view"}, {("t", "v")})


@pytest.mark.parametrize(
    "other", ["DROP TABLE IF EXISTS d.t;", "CREATE OR REPLACE TABLE d.t AS SELECT 1;"]
)
def test_a_table_that_the_input_manages_is_not_declared(convert, other):
    result = convert(other + DDL, "--plain-create", "declaration")
    assert result.codes == ["CREATE_NO_AS", "DECLARATION_REFUSED"]
    assert "declaration" not in result.compile().types.values()


def test_if_not_exists_table(convert):
    sql = "CREATE TABLE IF NOT EXISTS d.t CLUSTER BY x AS SELECT 1 x; CREATE VIEW IF NOT EXISTS d.v AS FROM d.t"
    result = convert(sql, "--if-not-exists", "table")
    assert result.codes == ["IF_NOT_EXISTS"] * 2
    graph = result.compile()
    assert graph.types == {"t": "table", "v": "view"}
    assert graph["t"].raw["bigquery"] == {"clusterBy": ["x"]}


@pytest.mark.parametrize(
    ("create", "flags", "code"),
    [
        ("IF NOT EXISTS d.t AS SELECT 1 AS x", ("--if-not-exists", "table"), "FALLBACK_OPERATIONS"),
        ("d.t (x INT64)", ("--plain-create", "declaration"), "DECLARATION_REFUSED"),
    ],
)
def test_no_strategy_changes_whether_rows_pile_up(convert, create, flags, code):
    replace = "" if "EXISTS" in create else "OR REPLACE"
    result = convert(f"CREATE {replace} TABLE {create};\nINSERT d.t SELECT 2", *flags)
    assert "input.sql:2" in result.warning(code)["message"]
    assert result.report["actions_by_type"] == {"operations": 2}


SETUP = "DECLARE n INT64; SET n = 1; CREATE TEMP TABLE s AS SELECT n;"


@pytest.mark.parametrize(
    ("final", "flags", "action_type"),
    [
        ("CREATE OR REPLACE TABLE d.t AS FROM s", (), "table"),
        ("DROP TABLE IF EXISTS d.t; CREATE TABLE d.t AS FROM s", (), "table"),
        ("CREATE TABLE IF NOT EXISTS d.t AS FROM s", ("--if-not-exists", "table"), "table"),
        ("INSERT d.t (n) SELECT n FROM s", INSERT, "incremental"),
        (upsert(), MERGE, "incremental"),
    ],
)
def test_setup_goes_to_pre_operations(convert, final, flags, action_type):
    result = convert(SETUP + final, *MIGRATE, *flags)
    action = result.compile()["t"]
    assert action.type == action_type
    assert action.pre_operations.endswith(SETUP.removesuffix(";") + "\n;")
    assert "SCRIPT_FILE" not in result.codes


@pytest.mark.parametrize(
    ("sql", "flags"),
    [
        (SETUP + "CREATE OR REPLACE VIEW d.t AS SELECT n", ()),
        (SETUP + "CREATE VIEW IF NOT EXISTS d.t AS SELECT n", ("--if-not-exists", "table")),
        (SETUP + "DELETE d.u WHERE TRUE; CREATE OR REPLACE TABLE d.t AS FROM s", ()),
        (SETUP + "CREATE OR REPLACE TABLE d.t AS FROM s; SELECT 1", ()),
        ("SET @@dataset_id = 'e'; CREATE OR REPLACE TABLE d.t AS FROM s", ()),
        (SETUP + "CREATE OR REPLACE TABLE d.t AS FROM s", ("--no-pre-operations",)),
        (SETUP + "INSERT d.t (n) SELECT n FROM s", (*INSERT, "--no-pre-operations")),
    ],
)
def test_any_other_script_stays_whole(convert, sql, flags):
    result = convert(sql, *MIGRATE, *flags)
    assert result.text.endswith(sql + "\n")
    assert "SCRIPT_FILE" in result.codes


def test_drop_and_create_become_one_action(convert):
    result = convert("DROP VIEW IF EXISTS `d.v`; -- afresh\nCREATE VIEW d.v AS SELECT 1", *MIGRATE)
    assert result.codes == ["DROP_ABSORBED"]
    assert result.compile().types == {"v": "view"}
    assert "-- afresh" in result.text


@pytest.mark.parametrize(
    ("sql", "flags"),
    [
        ("DROP TABLE d.t; CREATE TABLE d.t AS SELECT 1", ()),
        ("DROP TABLE IF EXISTS d.u; CREATE TABLE d.t AS SELECT 1", ()),
        ("DROP VIEW IF EXISTS d.t; CREATE TABLE d.t AS SELECT 1", ()),
        ("DROP TABLE IF EXISTS d.t; CREATE TABLE d.t AS FROM d.t", ()),
        ("DROP TABLE IF EXISTS d.t; CREATE TABLE d.t (x INT64)", ()),
        ("DROP TABLE IF EXISTS d.t; CREATE TABLE d.t AS SELECT 1", ("--no-drop-create",)),
    ],
)
def test_any_other_drop_stays(convert, sql, flags):
    result = convert(sql, *MIGRATE, *flags)
    assert sum(result.report["actions_by_type"].values()) == 2
    assert "DROP_ABSORBED" not in result.codes


def test_a_demoted_pair_runs_its_drop_again(convert):
    pair = "DROP TABLE IF EXISTS d.t; CREATE TABLE d.t AS SELECT 1;"
    graph = convert(pair + pair, *MIGRATE).compile()
    (second,) = [action for action in graph.actions if action.type == "operations"]
    assert "DROP TABLE IF EXISTS" in second.sql and "CREATE TABLE" in second.sql
    assert second.needs == [graph["t"]]
