"""What `native` does besides folding loads: scripts, checks, constraints, functions, the summary."""

import json
import random
import re

import pytest
from harness.dataform import dataform_cli
from harness.places import REPOSITORY
from harness.warehouse import Warehouse

DDL = "CREATE OR REPLACE TABLE d.t (id INT64, v NUMERIC)"
LOAD = "INSERT INTO d.t SELECT id, n FROM raw.s;"


@pytest.fixture
def verified(native):
    return lambda files, **options: native(
        files, "--verify", "--dataform", dataform_cli(), **options
    )


def built(graph):
    return {name: kind for name, kind in graph.types.items() if kind != "declaration"}


def obstacle(result):
    return result.warnings("TABLE_NOT_NATIVE")[0]["message"]


@pytest.mark.parametrize("page", ["README.md", "docs/native.md"])
def test_the_first_example_of_a_page_is_what_the_program_writes(native, page):
    sql, sqlx = re.findall(r"```sqlx?\n(.*?)```", (REPOSITORY / page).read_text(), re.S)[:2]
    assert native({"daily.sql": sql}).files["daily.sqlx"] == sqlx


# ---- What the DDL says


def test_a_typed_create_has_the_declared_names_and_types(native):
    text = native(f"{DDL} AS SELECT a, COUNT(*) FROM raw.s GROUP BY a").files["t.sqlx"]
    assert 'type: "table"' in text
    assert "SELECT a AS id, CAST(COUNT(*) AS NUMERIC) AS v FROM" in text


def test_options_and_descriptions_come_from_another_file(verified):
    ddl = """CREATE TABLE IF NOT EXISTS {{ env }}.t (id INT64 OPTIONS (description = 'The key'), day DATE)
        PARTITION BY day CLUSTER BY id
        OPTIONS (description = 'Facts', labels = [('team', 'a')], partition_expiration_days = {{ days }})"""
    files = {
        "ddl.sql": ddl,
        "load.sql": "INSERT {{ env }}.t SELECT id, day FROM raw.s ORDER BY day",
    }
    result = verified(files, templates=["jinja"], vars={"env": "d", "days": 30})
    graph = result.compile(variables={"env": "dev", "days": "7"})
    assert built(graph) == {"t": "incremental"}
    raw = graph["dev.t"].raw
    assert raw["bigquery"] == {
        "partitionBy": "day",
        "clusterBy": ["id"],
        "labels": {"team": "a"},
        "additionalOptions": {"partition_expiration_days": "7"},
    }
    assert raw["actionDescriptor"]["description"] == "Facts"
    assert raw["actionDescriptor"]["columns"] == [{"description": "The key", "path": ["id"]}]
    # BigQuery does not partition the result of an ORDER BY.
    assert raw["query"].strip().endswith("ORDER BY day\n)")


EXPORTED = """CREATE TABLE `p.d.t` (id INT64 OPTIONS(description="The \\"key\\""), v NUMERIC)
CLUSTER BY id OPTIONS(labels=[("team", "a")]);"""


@pytest.mark.parametrize(
    ("sql", "destinations", "kind", "casts"),
    [
        (f"TRUNCATE TABLE d.t; {LOAD}", [], "table", True),
        (LOAD, [], "incremental", True),
        ("SELECT id, v FROM raw.s", [{"type": "incremental"}], "incremental", True),
        ("SELECT id, v FROM raw.s", [{"type": "table"}], "table", False),
    ],
)
def test_the_ddl_may_be_in_the_catalogue(verified, tmp_path, sql, destinations, kind, casts):
    row = {"table_catalog": "p", "table_schema": "d", "table_name": "t", "ddl": EXPORTED}
    (tmp_path / "tables.json").write_text(json.dumps([row]))
    destinations = [{"path": "input.sql", "table": "d.t", **each} for each in destinations]
    graph = verified(
        sql, catalog=[str(tmp_path / "tables.json")], destinations=destinations
    ).compile()
    assert built(graph) == {"t": kind}
    assert graph["t"].raw["bigquery"] == {"clusterBy": ["id"], "labels": {"team": "a"}}
    assert graph["t"].raw["actionDescriptor"]["columns"][0]["description"] == 'The "key"'
    assert ("AS NUMERIC) AS v" in graph["t"].sql) == casts


@pytest.mark.parametrize(("tags", "folds"), [([], True), (["taxonomies/1/policyTags/2"], False)])
def test_a_rebuild_never_removes_a_policy_tag_that_is_known(native, tmp_path, tags, folds):
    shown = {
        "tableReference": {"projectId": "p", "datasetId": "d", "tableId": "t"},
        "type": "TABLE",
        "schema": {"fields": [{"name": "id", "type": "INTEGER", "policyTags": {"names": tags}}]},
    }
    (tmp_path / "t.json").write_text(json.dumps(shown))
    result = native("TRUNCATE TABLE d.t; INSERT d.t SELECT 1", catalog=[str(tmp_path / "t.json")])
    assert ("TABLE_FOLDED" in result.codes) == folds
    assert folds or "policy_tags" in obstacle(result)


def test_ddl_that_is_only_the_same_table_today_stays(native):
    files = {
        "a.sql": DDL.replace("d.t", "{{ one }}.t"),
        "b.sql": LOAD.replace("d.t", "{{ two }}.t"),
    }
    result = native(files, templates=["jinja"], vars={"one": "d", "two": "d"})
    assert "other variables" in obstacle(result)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (LOAD, "add its DDL"),
        (f"TRUNCATE TABLE d.t; {LOAD}", "add its DDL"),
        (f"{DDL} PARTITION BY _PARTITIONDATE; {LOAD}", "ingestion time"),
        (f"{DDL} DEFAULT COLLATE 'und:ci'; {LOAD}", "collation"),
        (
            f"""CREATE TABLE IF NOT EXISTS d.t (id INT64, v NUMERIC); TRUNCATE TABLE d.t; {LOAD}
            CREATE ROW ACCESS POLICY IF NOT EXISTS mine ON d.t FILTER USING (id = 1)""",
            "a rebuild would remove",
        ),
        (f"{DDL}; INSERT d.t WITH RECURSIVE r AS (SELECT 1 AS n) SELECT * FROM raw.s", "RECURSIVE"),
        (f"{DDL}; {LOAD} CREATE OR REPLACE TABLE d.t AS SELECT 1 AS id", "changes it too"),
    ],
)
def test_a_fold_is_declined(native, sql, reason):
    result = native(sql)
    assert reason in obstacle(result)
    assert "TABLE_FOLDED" not in result.codes


@pytest.mark.parametrize(
    ("switch", "sql"),
    [
        ("typed-create", f"{DDL} AS SELECT 1, 2"),
        ("rebuilds", f"{DDL}; {LOAD}"),
        ("appends", f"CREATE TABLE IF NOT EXISTS d.t (id INT64, v NUMERIC); {LOAD}"),
        (
            "periods",
            f"CREATE TABLE IF NOT EXISTS d.t (id INT64, v NUMERIC); DELETE d.t WHERE id = 1; {LOAD}",
        ),
        ("absorb-ddl", f"{DDL}; {LOAD}"),
        (
            "not-null-assertions",
            f"CREATE OR REPLACE TABLE d.t (id INT64 NOT NULL, v NUMERIC); {LOAD}",
        ),
    ],
)
def test_each_part_has_a_switch(native, switch, sql):
    assert "TABLE_NOT_NATIVE" not in native(sql).codes
    assert "TABLE_NOT_NATIVE" in native(sql, f"--no-{switch}").codes


def test_a_rule_keeps_the_statements_as_they_are(native):
    result = native(f"{DDL}; {LOAD} {LOAD}", rules=[{"match-table": "t", "keep-operation": True}])
    assert set(built(result.compile()).values()) == {"operations"}
    assert "".join(result.files.values()).count("INSERT INTO") == 2


def test_the_date_of_the_run_is_the_same_in_the_delete_and_the_query(verified):
    sql = """CREATE TABLE IF NOT EXISTS d.t (day DATE, n INT64);
        DELETE d.t WHERE day = DATE '{{ ds }}';
        INSERT d.t SELECT DATE '{{ ds }}', COUNT(*) FROM raw.s"""
    result = verified(sql, templates=["jinja"], **{"run-date": "CURRENT_DATE()"})
    raw = result.compile()["d.t"].raw
    assert "CURRENT_DATE()" in raw["incrementalPreOps"][0]
    assert "CURRENT_DATE()" in raw["incrementalQuery"]
    assert "DELETE" not in "".join(raw.get("preOps", []))
    assert "RUN_DATE_VARIABLE" not in result.codes


def test_the_names_between_the_parts_of_a_union_are_gone(verified):
    sql = f"{DDL}; {LOAD} {LOAD}".replace("d.t", "{{ env }}.t").replace(
        "raw.s", "UNNEST([STRUCT(1 AS id, 2 AS n)])"
    )
    result = verified(sql, templates=["jinja"], vars={"env": "d"})
    assert [each for each in result.report["warnings"] if each["severity"] != "note"] == []
    assert built(result.compile(variables={"env": "dev"})) == {"t": "table"}


def test_ddl_outlives_a_disabled_load(native):
    result = native({"a.sql": DDL, "b.sql": LOAD}, rules=[{"match-path": "b", "disable": True}])
    assert [
        action.disabled for action in result.compile().actions if action.type == "operations"
    ] == [False, True]


def test_a_trial_deletes_from_its_own_table(native):
    sql = f"CREATE TABLE IF NOT EXISTS d.t (id INT64, v NUMERIC); DELETE d.t WHERE t.id = 1; {LOAD}"
    raw = native(sql).compile(suffix="dev")["t"].raw
    assert "DELETE `p.d_dev.t` AS t WHERE t.id = 1;" in raw["incrementalPreOps"][0]


# ---- Constraints

REQUIRED = {
    "a.sql": """CREATE OR REPLACE TABLE {{ env }}.t (id INT64 NOT NULL, v INT64, PRIMARY KEY (id) NOT ENFORCED);
        INSERT {{ env }}.t SELECT id, n FROM raw.s""",
    "b.sql": """CREATE OR REPLACE TABLE d.reader AS SELECT * FROM {{ env }}.t;
        ASSERT (SELECT COUNT(*) FROM d.reader) = (SELECT COUNT(*) FROM {{ env }}.t)""",
}
IN_D = {"templates": ["jinja"], "vars": {"env": "d"}}


def test_a_null_still_stops_the_readers(verified):
    result = verified(REQUIRED, **IN_D)
    assert {"NOT_NULL_ASSERTED", "PRIMARY_KEY_DROPPED"} <= set(result.codes)
    graph = result.compile()
    assert not any("uniqueKey" in name for name in graph.types)
    warehouse = Warehouse()
    warehouse.execute("CREATE TABLE raw.s AS SELECT CAST(NULL AS INT64) AS id, 1 AS n")
    warehouse.run_project(graph, random.Random(1), check=False)
    assert "p.d.reader" not in warehouse.tables()
    warehouse.execute("UPDATE raw.s SET id = 1 WHERE TRUE")
    warehouse.run_project(graph, random.Random(1))
    assert "p.d.reader" in warehouse.tables()


def test_a_primary_key_is_asserted_on_request(native):
    graph = native(REQUIRED, "--primary-key-assertions", **IN_D).compile()
    assert "GROUP BY id" in graph["d_t_assertions_uniqueKey_0"].sql
    assert "d_t_assertions_uniqueKey_0" not in graph.needs("reader")


# ---- Checks

CHECKS = {
    "ASSERT (SELECT MAX(n) FROM raw.s) > 0 AS 'none'": [None, 0],
    "ASSERT NOT EXISTS (SELECT 1 FROM raw.s WHERE n = 0)": [0],
    "SELECT IF(MAX(n) > 0, 'ok', ERROR('none')) FROM raw.s": [None, 0],
    "SELECT ERROR(CAST(n AS STRING)) AS why FROM raw.s WHERE n IS NULL": [None],
    "SELECT CASE WHEN n = 0 THEN ERROR('zero') WHEN n = 1 THEN 1 END FROM raw.s": [0],
}


def test_a_check_fails_exactly_when_it_did_and_guards_what_follows(verified):
    files = {
        f"c{number}.sql": f"{check};\nCREATE OR REPLACE TABLE d.after{number} AS SELECT 1 AS x"
        for number, check in enumerate(CHECKS)
    }
    result = verified(files)
    assert len(result.warnings("CHECK_ASSERTED")) == len(CHECKS)
    graph = result.compile()
    for value in None, 0, 1:
        warehouse = Warehouse()
        warehouse.execute(
            f"CREATE TABLE raw.s AS SELECT CAST({value or ('NULL' if value is None else 0)} AS INT64) AS n"
        )
        warehouse.run_project(graph, random.Random(1), check=False)
        assert all("the assertion gives" in error for error in warehouse.errors.values())
        passed = [f"p.d.after{number}" in warehouse.tables() for number in range(len(CHECKS))]
        assert passed == [value not in failing for failing in CHECKS.values()]


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT IF(COUNT(*) > 0, COUNT(*), ERROR('none')) FROM raw.s",
        "SELECT n, IF(n > 0, 1, ERROR('none')) FROM raw.s",
        "SELECT 1 FROM raw.s WHERE IF(n > 0, TRUE, ERROR('none'))",
        "DECLARE least INT64 DEFAULT 1; ASSERT (SELECT MAX(n) FROM raw.s) > least; SELECT 1",
    ],
)
def test_a_check_that_no_view_can_hold_stays(native, sql):
    assert "CHECK_ASSERTED" not in native(sql).codes


# ---- Scripts and procedures

TWO = "CREATE OR REPLACE TABLE d.a AS SELECT {0} AS x; CREATE OR REPLACE TABLE d.b AS SELECT {0} AS x;"


def test_each_statement_of_a_script_gets_the_setup_that_it_uses(verified):
    result = verified("""-- The least.
        DECLARE least INT64 DEFAULT 100;
        DECLARE twice INT64;
        SET twice = 2 * least;
        DECLARE unused INT64;
        CREATE TEMP FUNCTION euros(c INT64) AS (c /* cents */ / 100);
        CREATE OR REPLACE TABLE d.a AS SELECT id FROM raw.s WHERE id > least;
        CREATE OR REPLACE TABLE d.t (id INT64, v FLOAT64);
        INSERT d.t SELECT twice, 1;
        INSERT d.t SELECT id, euros(id) FROM d.a;
        UPDATE d.a SET id = least WHERE TRUE;""")
    graph = result.compile()
    assert built(graph) == {"a": "table", "t": "table", "a_update": "operations"}
    assert graph["a"].pre_operations == "DECLARE least INT64 DEFAULT 100;"
    assert graph["t"].pre_operations.splitlines() == [
        "DECLARE least INT64 DEFAULT 100;",
        "DECLARE twice INT64;",
        "SET twice = 2 * least;",
        "CREATE TEMP FUNCTION euros(c INT64) AS (c /* cents */ / 100);",
    ]
    assert graph["a_update"].body.startswith("DECLARE least INT64 DEFAULT 100;\nUPDATE")
    assert "-- The least." in graph["a"].sql


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("DECLARE n DEFAULT (SELECT MAX(x) FROM d.a);" + TWO.format("n"), "may change"),
        ("DECLARE n DEFAULT CURRENT_DATE();" + TWO.format("n"), "another value"),
        (
            "DECLARE n FLOAT64; CREATE TEMP FUNCTION f() AS (RAND()); SET n = f();"
            + TWO.format("n"),
            "another value",
        ),
        ("DECLARE n DEFAULT 1;" + TWO.format("n").replace("; C", "; SET n = 2; C"), "on the way"),
        ("CREATE TEMP TABLE n AS SELECT 1 AS x;" + TWO.format("(SELECT x FROM n)"), "temporary"),
        ("SET @@time_zone = 'Asia/Tokyo';" + TWO.format("1"), "system variable"),
        (f"BEGIN TRANSACTION; {TWO.format('1')} COMMIT;", "transaction"),
        (f"BEGIN {TWO.format('1')} EXCEPTION WHEN ERROR THEN SELECT 1; END", "control flow"),
        (f"BEGIN {TWO.format('1')} END; BEGIN SELECT 1; END", "control flow"),
    ],
)
def test_a_script_stays_whole(native, sql, reason):
    result = native(sql)
    assert "SCRIPT_SPLIT" not in result.codes
    assert reason in obstacle(result)


def test_a_block_around_a_whole_file_is_no_obstacle(verified):
    graph = verified(
        f"-- Two.\nBEGIN\nDECLARE n DEFAULT 1;\n{TWO.format('n')}\nEND; -- Done."
    ).compile()
    assert built(graph) == {"a": "table", "b": "table"}
    assert "-- source: input.sql:4 " in graph["a"].sql
    assert "-- Done." in graph["b"].sql


def test_one_load_keeps_a_variable_that_is_read_once(verified):
    sql = """DECLARE today DEFAULT CURRENT_DATE();
        CREATE TABLE IF NOT EXISTS d.t (day DATE, n INT64);
        DELETE d.t WHERE day = today;
        INSERT d.t SELECT today, COUNT(*) FROM raw.s;"""
    graph = verified(sql).compile()
    assert built(graph) == {"t": "incremental"}
    assert graph["t"].pre_operations == "DECLARE today DEFAULT CURRENT_DATE()\n;"
    assert (
        graph["t"].raw["incrementalPreOps"][0].split(";")[1].strip()
        == "DELETE `p.d.t` WHERE day = today"
    )


PROCEDURE = f"-- Builds two.\nCREATE OR REPLACE PROCEDURE d.p()\nBEGIN\n{TWO.format('1')}\nEND;"


def test_procedures_that_are_simply_called_become_their_tables(verified):
    files = {
        "main.sql": "CREATE PROCEDURE d.main() BEGIN CALL `d.p`();\n"
        "CREATE OR REPLACE TABLE d.c AS SELECT * FROM d.b; END;\nCALL d.main();",
        "p.sql": PROCEDURE,
    }
    result = verified(files)
    graph = result.compile()
    assert built(graph) == {"a": "table", "b": "table", "c": "table"}
    assert graph.needs("c") == {"b"}
    assert len(result.warnings("PROCEDURE_INLINED")) == 2
    assert "-- source: main.sql:" in graph["a"].sql
    assert "-- Builds two." in graph["a"].sql


@pytest.mark.parametrize(
    "caller",
    [
        "SELECT 1",
        "CALL d.p(); CALL d.p();",
        "IF TRUE THEN CALL d.p(); END IF;",
        "CALL d.p(); EXECUTE IMMEDIATE 'CALL d.p()';",
        "DECLARE x INT64; CALL d.p();",
        "CALL other.p();",
    ],
)
def test_a_procedure_stays(native, caller):
    result = native({"p.sql": PROCEDURE, "run.sql": caller})
    assert "PROCEDURE_INLINED" not in result.codes
    assert "PROCEDURE_PRESERVED" in result.codes


def test_a_single_file_converts_as_it_does_in_a_folder(sql2sqlx, estate):
    folder = estate({"p.sql": PROCEDURE + "\nCALL d.p();"})
    printed = sql2sqlx(folder / "p.sql", "--pipeline", "native").stdout
    assert printed.count('type: "table"') == 2


def test_a_function_that_files_repeat_stands_once(verified):
    function = "CREATE TEMP FUNCTION tidy(s STRING) AS (\n  REGEXP_REPLACE(s, r'\\s`${', '')\n)"
    files = {
        name: f"{text};\nCREATE OR REPLACE TABLE d.{name[0]} AS SELECT tidy('x') AS s"
        for name, text in {
            "a.sql": function,
            "b.sql": function.replace("\n", "\r\n"),
            "c.sql": function.replace("''", "'_'"),
        }.items()
    }
    result = verified(files)
    assert (result.project / "includes/sql_functions.js").read_text().count("CREATE") == 1
    assert ["sql_functions.tidy" in result.files[f"{name}.sqlx"] for name in "abc"] == [
        True,
        True,
        False,
    ]
    assert result.compile()["b"].pre_operations == f"{function}\n;"


# ---- The summary, and --verify


def test_the_summary_counts_the_tables_and_names_each_obstacle(native):
    result = native({"a.sql": f"{DDL}; {LOAD}", "b.sql": "UPDATE d.other SET x = 1 WHERE TRUE"})
    assert "tables that one action builds: 1\n" in result.stderr
    assert "tables that take an operation: 1\n" in result.stderr
    assert "):\n    p.d.other: the UPDATE at b.sql:1 stays as written\n" in result.stderr


EDITED = {
    "a.sql": """CREATE OR REPLACE TABLE d.t (id INT64 NOT NULL, v NUMERIC) CLUSTER BY id;
        INSERT d.t (v, id) SELECT n, id FROM raw.s;
        CREATE TABLE IF NOT EXISTS d.log (day DATE, id INT64);
        DELETE d.log WHERE day = CURRENT_DATE();
        INSERT d.log SELECT CURRENT_DATE(), id FROM d.t;"""
}


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("t.sqlx", "NUMERIC", "INT64"),
        ("t.sqlx", 'clusterBy: ["id"]', 'clusterBy: ["v"]'),
        ("t.sqlx", 'nonNull: ["id"]', 'nonNull: ["v"]'),
        ("log.sqlx", '"d_t_assertions_rowConditions"', ""),
        ("log.sqlx", "when(incremental(),", "when(false,"),
    ],
)
def test_verify_sees_a_rebuilt_action_go_wrong(native, sql2sqlx, path, old, new):
    result = native(EDITED)
    assert old in result.files[path]
    (result.definitions / path).write_text(result.files[path].replace(old, new))
    flags = ("--pipeline", "pipeline.yaml", "--verify-only", "--dataform", dataform_cli())
    sql2sqlx("sql", "-o", "project/definitions", *flags, cwd=result.folder, expect=3)


KEPT = "CREATE TABLE IF NOT EXISTS d.t (id INT64, v NUMERIC)"
REFILL = f"; TRUNCATE TABLE d.t; {LOAD}"
COUNTS = "d.counts AS SELECT COUNT(*) AS n FROM d.t"


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (f"{KEPT}{REFILL} CREATE MATERIALIZED VIEW IF NOT EXISTS {COUNTS}", "materialized view"),
        (f"{KEPT} OPTIONS (enable_change_history = TRUE){REFILL}", "change history"),
        (
            "CREATE OR REPLACE TABLE d.t (id INT64 NOT NULL, day DATE) PARTITION BY day "
            f"OPTIONS (require_partition_filter = TRUE); {LOAD}",
            "demands a partition filter",
        ),
    ],
)
def test_a_rebuild_that_bigquery_would_punish_is_declined(native, sql, reason):
    result = native(sql)
    assert any(reason in note["message"] for note in result.warnings("TABLE_NOT_NATIVE"))
    assert not result.warnings("TABLE_FOLDED")


@pytest.mark.parametrize(
    ("exported", "more_sql", "folds"),
    [
        ("MATERIALIZED VIEW", "", False),
        ("VIEW", "", True),
        ("MATERIALIZED VIEW", "CREATE OR REPLACE VIEW other.d.counts AS SELECT 1 AS n", False),
        ("MATERIALIZED VIEW", f"CREATE OR REPLACE MATERIALIZED VIEW {COUNTS}", True),
    ],
)
def test_a_materialized_view_of_the_catalogue_keeps_its_table_from_being_replaced(native, exported, more_sql, folds):
    ddl = f"CREATE {exported} `p.d.counts` AS SELECT COUNT(*) AS n FROM `p.d.t`"
    row = {"table_catalog": "p", "table_schema": "d", "table_name": "counts", "ddl": ddl}
    result = native(f"{KEPT}{REFILL} {more_sql}", catalog=["views.json"], beside={"views.json": json.dumps([row])})
    assert bool(result.warnings("TABLE_FOLDED")) == folds
    assert ("would break the materialized view p.d.counts" in result.stderr) != folds


def test_a_materialized_view_that_is_rebuilt_too_is_no_obstacle(native):
    result = native(f"{KEPT}{REFILL} CREATE OR REPLACE MATERIALIZED VIEW {COUNTS}")
    assert result.warnings("TABLE_FOLDED")


@pytest.mark.parametrize(
    ("first", "second", "folds"),
    [
        ({"tags": ["monthly"]}, {"tags": ["daily"]}, False),
        ({}, {"tags": ["daily"]}, False),
        ({"tags": ["daily"]}, {"tags": ["daily"]}, True),
        ({"schedule": "0 3 * * *"}, {"schedule": "0 3 * * *", "time-zone": "Asia/Tokyo"}, False),
    ],
)
def test_files_that_may_run_apart_are_not_folded(native, first, second, folds):
    tasks = [{"path": "a.sql", **first}, {"path": "b.sql", **second}]
    result = native({"a.sql": DDL, "b.sql": LOAD}, tasks=tasks)
    assert bool(result.warnings("TABLE_FOLDED")) == folds


def test_what_a_task_says_of_a_table_outlives_its_ddl(native):
    said = {"description": "Totals", "assertions": {"non-null": ["id"]}}
    result = native({"a.sql": f"{DDL}; {LOAD}"}, tasks=[{"path": "a.sql", **said}])
    assert 'description: "Totals"' in result.files["t.sqlx"]
    assert 'nonNull: ["id"]' in result.files["t.sqlx"]
    assert not result.warnings("TASK_SETTINGS_UNUSED")


def test_a_description_of_the_ddl_file_goes_to_the_load(native):
    result = native({"a.sql": DDL, "b.sql": LOAD}, tasks=[{"path": "a.sql", "description": "Totals"}])
    assert result.compile()["d.t"].raw["actionDescriptor"]["description"] == "Totals"


def test_ddl_that_a_rule_keeps_as_an_operation_is_not_absorbed(convert):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE d.t (x INT64)",
        "b.sql": "INSERT d.t (x) SELECT x FROM raw.s",
    }

    def types(*rules):
        result = convert(files, pipeline={"extends": "native"}, options={"rules": [*rules]})
        return sorted(set(result.compile().types.values()) - {"declaration"})

    assert types() == ["table"]
    assert types({"match-path": "^a", "keep-operation": True}) == ["operations"]
