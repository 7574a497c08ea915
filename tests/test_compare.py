"""--compare: the assertions are compiled by Dataform with a suffix, and run on DuckDB."""

import json
import random

import pytest
from harness import dataform_cli
from harness.warehouse import Warehouse

FLAGS = ("--compare", "--pipeline", "migrate", "--default-project", "p")
COLUMNS = "id INT64, name STRING, price FLOAT64, tags ARRAY<STRING>, home STRUCT<city STRING>"
ROWS = """(1, 'a', 1.5, ['x', 'y'], STRUCT('Bonn' AS city)), (2, NULL, 2.5, [], NULL),
          (3, 'c', NULL, ['z'], STRUCT('Jena' AS city)), (3, 'c', NULL, ['z'], STRUCT('Jena' AS city))"""
ONE = "SELECT * FROM d.t WHERE id = {} LIMIT 1"


def table(name, query="SELECT * FROM raw.e"):
    return f"CREATE OR REPLACE TABLE {name} AS {query};\n"


@pytest.fixture
def with_rules(convert):
    def run(files, rules, *flags, **settings):
        pipeline = {"extends": "migrate"}
        options = {"compare": True, "default-project": "p", "compare-rules": rules}
        return convert(files, *flags, pipeline=pipeline, options=options, **settings)

    return run


def differences(assertion, change, columns=COLUMNS, rows=ROWS):
    """What the assertion finds once `change` has been made to a copy of production's d.t."""
    warehouse = Warehouse()
    warehouse.execute(f"CREATE TABLE d.t ({columns}); INSERT d.t VALUES {rows}")
    warehouse.execute("CREATE TABLE d_trial.t AS SELECT * FROM d.t ORDER BY id DESC")
    warehouse.execute(change.replace("TRIAL", "d_trial.t"))
    return warehouse.execute(assertion.sql)


def summary(found):
    return {kind if column is None else f"{kind} {column}" for kind, column, *_ in found}


def assertion_of(result):
    return result.compile(suffix="trial")["compare_d_t"]


def test_equal_tables_pass_and_each_kind_of_difference_fails(convert):
    assertion = assertion_of(convert(table("d.t"), *FLAGS))
    assert (assertion.tags, assertion.disabled) == (["compare"], False)
    assert differences(assertion, "SELECT 1") == []
    changes = {
        "UPDATE TRIAL SET name = 'b' WHERE id = 1": {"row", "values name"},
        "UPDATE TRIAL SET name = NULL WHERE id = 1": {"row", "values name"},
        "UPDATE TRIAL SET name = 'null' WHERE id = 2": {"row", "values name"},
        "UPDATE TRIAL SET tags = ['y', 'x'] WHERE id = 1": {"row", "values tags"},
        "UPDATE TRIAL SET home = STRUCT('Ulm' AS city) WHERE id = 1": {"row", "values home"},
        "UPDATE TRIAL SET id = 3 - id WHERE id < 3": {"row"},
        "ALTER TABLE TRIAL ALTER COLUMN id SET DATA TYPE NUMERIC": {"schema id"},
        "ALTER TABLE TRIAL ADD COLUMN more INT64": {"schema more"},
    }
    for change, expected in changes.items():
        found = summary(differences(assertion, change))
        assert expected <= found if "TYPE" in change else expected == found, change
    duplicate = differences(assertion, f"INSERT TRIAL {ONE.format(3)}")
    ((count, in_trial, in_production),) = (row[2:] for row in duplicate if row[0] == "row")
    assert (count, json.loads(in_trial)["id"], in_production) == (1, 3, None)
    one_fewer = differences(assertion, f"DELETE TRIAL WHERE id = 3; INSERT TRIAL {ONE.format(3)}")
    assert [row[2:4] for row in one_fewer if row[0] == "row"] == [(1, None)]
    assert "row" in summary(differences(assertion, "DELETE TRIAL WHERE id = 2"))


def test_json_and_geography(convert):
    columns = "id INT64, document JSON, place GEOGRAPHY"
    rows = """(1, JSON '{"a": [1]}', ST_GEOGFROMTEXT('POINT(1 2)')), (2, JSON 'null', NULL)"""
    assertion = assertion_of(convert(f"CREATE OR REPLACE TABLE d.t ({columns})", *FLAGS))
    changes = {
        "SELECT 1": set(),
        """UPDATE TRIAL SET document = JSON '{"a": [2]}' WHERE id = 1""": {"values document"},
        "UPDATE TRIAL SET document = NULL WHERE id = 2": {"values document"},
        "UPDATE TRIAL SET place = ST_GEOGFROMTEXT('POINT(1 3)') WHERE id = 1": {"values place"},
    }
    for change, expected in changes.items():
        assert summary(differences(assertion, change, columns, rows)) - {"row"} == expected, change


def test_a_key_shows_both_versions_of_a_row(with_rules):
    assertion = assertion_of(with_rules(table("d.t"), [{"table": "d.t", "key": "ID"}]))
    found = differences(assertion, "UPDATE TRIAL SET name = 'b' WHERE id = 1; DELETE TRIAL WHERE id = 2")
    assert ("values", "name", 1, '"b"', '"a"') in found
    assert summary(found) == {"row", "values name"}
    pairs = [[text and json.loads(text)["id"] for text in row[3:]] for row in found if row[0] == "row"]
    assert sorted(pairs, key=str) == [[1, 1], [None, 2]]


def test_ignored_columns_and_tolerances(with_rules):
    rules = [{"ignore": ["NAME", "home.city", "it's ${`not`} there\\"]}, {"match": r"\.t$", "tolerance": 0.01}]
    assertion = assertion_of(with_rules(table("d.t"), rules))
    changes = {
        "UPDATE TRIAL SET name = 'b', price = price + 0.009 WHERE TRUE": set(),
        "UPDATE TRIAL SET home = STRUCT('Ulm' AS city) WHERE id = 1": set(),
        "ALTER TABLE TRIAL DROP COLUMN name": set(),
        "UPDATE TRIAL SET price = price + 0.011 WHERE id = 1": {"row", "values price"},
        "UPDATE TRIAL SET price = NULL WHERE id = 1": {"row", "values price"},
        "UPDATE TRIAL SET price = CAST('nan' AS FLOAT64) WHERE id = 1": {"row", "values price"},
        "UPDATE TRIAL SET id = 9 WHERE id = 1": {"row", "values id"},
    }
    for change, expected in changes.items():
        assert summary(differences(assertion, change)) == expected, change


def test_rows_count_when_every_column_is_left_out(convert):
    assertion = assertion_of(convert(table("d.t", "SELECT RAND() AS id"), *FLAGS))
    assert differences(assertion, "UPDATE TRIAL SET id = 5 WHERE TRUE", "id FLOAT64", "(1)") == []
    assert summary(differences(assertion, "INSERT TRIAL VALUES (2)", "id FLOAT64", "(1)")) == {"row"}


def test_recent_partitions_and_a_condition(with_rules):
    columns = "id INT64, day DATE"
    rows = "(1, CURRENT_DATE()), (2, DATE '2001-01-01'), (3, CURRENT_DATE())"
    rules = [{"recent-days": 7, "where": "id < 3 -- it's ${ok}"}]
    assertion = assertion_of(with_rules(f"CREATE OR REPLACE TABLE d.t ({columns}) PARTITION BY day", rules))
    assert differences(assertion, "DELETE TRIAL WHERE id > 1", columns, rows) == []
    assert differences(assertion, "DELETE TRIAL WHERE id = 1", columns, rows) != []


def test_a_table_that_demands_a_partition_filter_gets_one_that_hides_no_row(with_rules):
    demand = "OPTIONS (require_partition_filter = TRUE)"
    sql = f"CREATE OR REPLACE TABLE d.t PARTITION BY day {demand} AS FROM raw.e;"
    sql += f"CREATE OR REPLACE TABLE d.u (at_ TIMESTAMP) PARTITION BY TIMESTAMP_TRUNC(at_, HOUR) {demand};"
    sql += f"CREATE OR REPLACE TABLE d.v (n INT64) PARTITION BY RANGE_BUCKET(n, [1, 2]) {demand};"
    result = with_rules(sql, [{"match": "[uv]$", "recent-days": 2}])
    graph = result.compile(suffix="trial")
    assert graph["compare_d_t"].sql.count("WHERE (day >= '0001-01-01' OR day IS NULL)") == 2
    assert "WHERE DATE(at_) >= DATE_SUB(CURRENT_DATE(), INTERVAL 2 DAY)" in graph["compare_d_u"].sql
    assert "WHERE (n >= -9223372036854775808 OR n IS NULL)" in graph["compare_d_v"].sql
    assert "d.v" in result.warning("COMPARED_IN_FULL")["message"]
    change = "DELETE TRIAL WHERE day IS NULL"
    assert differences(graph["compare_d_t"], change, "id INT64, day DATE", "(1, NULL)") != []


def left_out(result):
    return {each["message"].split()[0] for each in result.warnings("COLUMN_NOT_COMPARED")}


def test_columns_that_differ_from_run_to_run_are_left_out_downstream_too(convert):
    sql = "CREATE FUNCTION d.token() AS (GENERATE_UUID());"
    sql += table(
        "d.a",
        """SELECT id, CURRENT_TIMESTAMP AS at_, d.token() AS token, IF(RAND() < 0.5, 1, 0) AS coin,
           CURRENT_DATE() AS today, DATE(TIMESTAMP_SUB(CURRENT_TIMESTAMP(), INTERVAL 1 DAY)) AS day,
           CAST(CURRENT_DATETIME() AS DATE) AS cast_day, EXTRACT(YEAR FROM CURRENT_TIMESTAMP()) AS year,
           TIMESTAMP_TRUNC(CURRENT_TIMESTAMP(), DAY) AS midnight, EXTRACT(HOUR FROM CURRENT_TIME()) AS hour,
           FORMAT_TIMESTAMP('%Y%m%d', CURRENT_TIMESTAMP()) AS stamp
           FROM raw.e WHERE seen < CURRENT_TIMESTAMP()""",
    )
    sql += "CREATE VIEW d.v AS SELECT * FROM d.a;"
    sql += table("d.b", "WITH c AS (FROM d.v) SELECT id, at_ AS copy, DATE(at_) AS day FROM c WHERE coin = 1")
    sql += "CREATE TABLE IF NOT EXISTS d.c (id INT64, n INT64, made DATETIME DEFAULT CURRENT_DATETIME());"
    sql += "INSERT d.c (id, n) SELECT id, coin FROM d.a;"
    result = convert(sql, *FLAGS)
    assert left_out(result) == {
        *(f"p.d.a.{column}" for column in ("at_", "token", "coin", "hour")),
        *("p.d.b.copy", "p.d.c.n", "p.d.c.made"),
    }
    assert result.report["figures"]["columns_not_compared"] == 7
    assert left_out(convert(sql)) == set()


def test_they_are_found_where_one_action_replaces_ddl_and_dml(convert):
    sql = "CREATE TABLE IF NOT EXISTS d.t (id INT64, luck FLOAT64); TRUNCATE TABLE d.t;"
    result = convert(sql + "INSERT d.t SELECT id, RAND() FROM raw.e", *FLAGS, "--pipeline", "native")
    assert result.report["actions_by_type"]["table"] == 1
    assert left_out(result) == {"p.d.t.luck"}


def test_a_rule_can_keep_such_a_column(with_rules):
    result = with_rules(table("d.t", "SELECT RAND() AS id"), [{"keep": "id"}])
    assert left_out(result) == set()
    assert differences(assertion_of(result), "UPDATE TRIAL SET id = 5 WHERE TRUE", "id FLOAT64", "(1)")


def test_an_assertion_waits_for_the_last_writer_and_follows_variables(convert):
    files = {
        "1.sql": table("{{ home }}.t") + "UPDATE {{ home }}.t SET id = 1 WHERE TRUE;" + table("d.u"),
        "2.sql": "CREATE PROCEDURE d.inner_() BEGIN DELETE d.u WHERE TRUE; END;"
        "CREATE PROCEDURE d.outer_() BEGIN CALL d.inner_(); END",
        "run.sql": "CALL d.outer_()",
    }
    result = convert(files, *FLAGS, "--templates", "jinja", "--var", "home=e")
    graph = result.compile(suffix="trial", variables={"home": "f"})
    assert "t_update" in graph.needs("compare_e_t")
    assert "`p.f_trial.t`" in graph["compare_e_t"].sql and "`p.f.t`" in graph["compare_e_t"].sql
    assert "run" in graph.needs("compare_d_u")


def test_what_is_compared_and_what_is_reported(with_rules, convert):
    sql = table("d.t") + table("d.gone") + "DROP TABLE d.gone;" + table("d.big")
    sql += "CREATE VIEW d.v AS FROM d.t; CREATE VIEW d.w AS FROM d.t; INSERT d.outside SELECT 1"
    result = with_rules(sql, [{"table": "big", "skip": True}, {"table": "p.d.w", "skip": False}])
    compared = {path for path in result.files if path.startswith("compare/")}
    assert compared == {"compare/compare_d_t.sqlx", "compare/compare_d_w.sqlx"}
    assert "p.d.outside" in result.warning("TABLE_NOT_COMPARED")["message"]
    literal = convert(table("d.t") + "DELETE d.t WHERE TRUE", "--compare")
    assert "still writes production" in literal.warning("TABLE_NOT_COMPARED")["message"]


def test_a_trial_starts_from_clones_that_an_earlier_run_makes(convert):
    files = {"log.sql": "SELECT id FROM raw.e", "total.sql": table("d.total", "SELECT SUM(id) AS n FROM d.log")}
    options = {"destinations": [{"path": "log.sql", "table": "d.log", "type": "incremental"}]}
    result = convert(files, "--compare", "--default-project", "p", options=options)
    production, trial = result.compile(), result.compile(suffix="trial")
    clones = result.compile(suffix="trial", variables={"clone_production": "true"})
    enabled = [{each.name for each in graph.actions if not each.disabled} for graph in (production, trial, clones)]
    assert enabled[0] == {"log", "total"}
    assert enabled[1] - enabled[0] == {"compare_d_log", "compare_d_total"}
    assert enabled[2] - enabled[1] == {"clone_d_log"}

    for with_clones in (True, False):
        warehouse, rng = Warehouse(), random.Random(1)
        warehouse.execute(table("raw.e", "SELECT 1 AS id"))
        warehouse.run_project(production, rng)
        if with_clones:
            warehouse.run_project(clones, rng, tag="compare_clone")
        warehouse.run_project(production, rng)
        warehouse.run_project(trial, rng, check=False)
        assert len(warehouse.errors) == (0 if with_clones else 2), warehouse.errors


def test_names_do_not_clash_and_verify_accepts_the_files(convert):
    files = {"compare/compare_d_t.sql": table("d.compare_d_t"), "t.sql": table("d.t", "FROM d.t")}
    result = convert(files, *FLAGS, "--verify", "--dataform", dataform_cli())
    assert "compare_2/clone_d_t.sqlx" in result.files
    assert not result.compile(suffix="trial")["compare_d_t_2"].disabled


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"ignores": "x"}, "did you mean 'ignore'"),
        ({"tolerance": "1; DROP"}, "a tolerance is a number"),
        ({"tolerance": {"x": -1}}, "a tolerance is a number"),
        ({"recent-days": "a week"}, "whole number"),
        ({"key": [["a"]]}, "names of columns"),
        ({"table": "t", "match": "t"}, "not both"),
        ({"match": "("}, "pipeline.yaml"),
    ],
)
def test_a_wrong_rule_is_refused(with_rules, rule, message):
    assert message in with_rules(table("d.t"), [rule], expect=2).stderr


def test_a_rule_that_does_nothing_is_reported(with_rules):
    rules = [{"table": "d.x", "skip": True}, {"table": "d.t", "key": "idd"}, {"ignore": "other"}]
    messages = [each["message"] for each in with_rules(table("d.t", "SELECT 1 AS id"), rules).warnings("RULE_UNUSED")]
    assert ["fits no table" in messages[0], "column idd" in messages[1], len(messages)] == [True, True, 2]


def test_a_pipeline_that_cannot_compare_refuses_the_flag(sql2sqlx, estate):
    run = sql2sqlx(estate("SELECT 1"), "--pipeline", "dbt", "--compare", "--dry-run", expect=2)
    assert "--compare needs the stage dataform.compare" in run.stderr
