"""Column lineage through fields, routines and keys, and the columns that don't exist."""

import json

import pytest
from bench.measure import peak_bytes
from harness import BINARY
from harness.lineage import column_sources

VISITS = "CREATE TABLE IF NOT EXISTS d.visits (city STRING, clerk STRING, fee INT64);\n"


def field_edges(document, table="d.t"):
    def path(edge, column, field):
        return ".".join(filter(None, (edge[column], edge.get(field))))

    return {
        (path(edge, "column", "field"), path(edge, "source_column", "source_field"), edge["kind"])
        for edge in document["columns"]
        if edge["table"] == table
    }


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ("SELECT MAX(city) AS clerk FROM d.visits GROUP BY UPPER(clerk)", "clerk"),
        ("SELECT city AS clerk FROM d.visits GROUP BY clerk", "city"),
        ("SELECT UPPER(city), SUM(fee), RANK() OVER (ORDER BY MAX(clerk)) FROM d.visits GROUP BY ALL", "city"),
        ("SELECT COUNT(fee) AS n, * EXCEPT (fee) FROM d.visits GROUP BY ALL", "city clerk"),
        ("SELECT city AS a, clerk AS b, SUM(fee) FROM d.visits GROUP BY ROLLUP (a, 2)", "city clerk"),
        ("SELECT city AS a, SUM(fee) FROM d.visits GROUP BY GROUPING SETS ((1, clerk), CUBE (a), ())", "city clerk"),
    ],
)  # fmt: skip
def test_each_form_of_group_by_filters_by_its_keys(lineage, query, keys):
    sources = column_sources(lineage(f"{VISITS}CREATE VIEW d.t AS {query}"))
    assert sources["*"] == " ".join(f"!visits.{key}" for key in keys.split())


def test_the_fields_of_a_stored_struct_have_their_own_sources(lineage):
    document = lineage(
        """CREATE TABLE d.packed AS SELECT
          STRUCT(city, [STRUCT(clerk, IF(paid, fee, 0) AS fee)] AS sales) AS info FROM d.visits;
        CREATE TABLE d.t AS SELECT info.city, sale.fee, sale FROM d.packed, UNNEST(info.sales) sale"""
    )
    assert field_edges(document, "d.packed") == {
        ("info.city", "city", "direct"),
        ("info.sales.clerk", "clerk", "direct"),
        ("info.sales.fee", "fee", "direct"),
        ("info.sales.fee", "paid", "indirect"),
    }
    assert field_edges(document) == {
        ("city", "info.city", "direct"),
        ("fee", "info.sales.fee", "direct"),
        ("sale.clerk", "info.sales.clerk", "direct"),
        ("sale.fee", "info.sales.fee", "direct"),
    }


TOP = """CREATE TABLE FUNCTION d.top(floor INT64, given TABLE<city STRING, fee INT64>) AS
SELECT UPPER(city) AS town FROM given WHERE fee > floor;"""


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("d.top(1, TABLE d.visits)", "town: top.town visits.city; *: !visits.fee"),
        ("d.top(given => TABLE d.visits, floor => 1)", "town: top.town visits.city; *: !visits.fee"),
        ("d.top(1, (SELECT a AS city, 2 AS fee FROM d.s WHERE b))", "town: s.a top.town; *: !s.b"),
        ("(SELECT city, _CHANGE_TYPE AS how FROM CHANGES(TABLE d.visits, NULL, NULL))", "city: visits.city"),
    ],
)  # fmt: skip
def test_a_table_is_followed_through_a_function(lineage, source, expected):
    document = lineage(f"{VISITS}{TOP}CREATE VIEW d.t AS SELECT * FROM {source}")
    assert column_sources(document) == dict(part.split(": ") for part in expected.split("; "))


def test_a_renamed_column_comes_from_its_old_name(lineage):
    document = lineage("ALTER TABLE d.t RENAME COLUMN IF EXISTS a TO b, RENAME COLUMN c TO e")
    assert column_sources(document) == {"b": "t.a", "e": "t.c"}


PROCEDURES = {
    "inner.sql": "CREATE PROCEDURE d.fill() BEGIN "
    "CREATE TEMP TABLE work AS SELECT a AS city FROM d.s WHERE b; END",
    "outer.sql": "CREATE PROCEDURE d.prepare() BEGIN CALL d.fill(); END",
    "store.sql": "CREATE PROCEDURE d.store() BEGIN INSERT d.t (town) SELECT city FROM work; END",
}


@pytest.mark.parametrize(
    "script",
    [
        "CALL d.prepare(); INSERT d.t (town) SELECT city FROM work",
        "CREATE TEMP TABLE work AS SELECT a AS city FROM d.s WHERE b; CALL d.store()",
        "CALL d.fill(); CALL d.store()",
    ],
)
def test_a_temporary_table_passes_between_a_procedure_and_its_caller(lineage, script):
    files = {**PROCEDURES, "run.sql": script}
    if "store" not in script:
        del files["store.sql"]
    document = lineage(files)
    assert column_sources(document) == {"town": "s.a", "*": "!s.b"}
    assert "work" not in [entry["name"] for entry in document["objects"]]


def test_a_procedure_keeps_its_edge_to_a_persistent_table_of_the_same_name(convert):
    files = {
        "store.sql": PROCEDURES["store.sql"],
        "work.sql": "CREATE OR REPLACE TABLE d.work AS SELECT 'x' AS city",
        "a.sql": "CREATE TEMP TABLE work AS SELECT 'y' AS city; CALL d.store()",
        "b.sql": "CALL d.store()",
    }
    assert "work" in convert(files, "--default-dataset", "d").compile().needs("b")


def test_storage_paths_feed_and_are_fed(lineage):
    document = lineage(
        """LOAD DATA INTO d.a FROM FILES (format = 'CSV', uris = ['gs://b/1', 'gs://b/2']);
        CREATE EXTERNAL TABLE d.e OPTIONS (uris = ['gs://b/3', 'gs://b/' || 'computed']);
        EXPORT DATA OPTIONS (uri = 'gs://out/*') AS SELECT * FROM d.a"""
    )
    sources = {entry["name"]: entry["sources"] for entry in document["objects"]}
    assert (sources["d.a"], sources["d.e"]) == (["gs://b/1", "gs://b/2"], ["gs://b/3"])
    assert sources["gs://out/*"] == ["d.a"]


def test_a_filter_says_in_which_clauses_it_is_used(lineage):
    sql = """CREATE TABLE d.t AS SELECT IF(s.c, SUM(s.v) OVER (ORDER BY s.w), 0) AS v
    FROM d.s JOIN d.u USING (k) WHERE IF(s.f, TRUE, s.k > 0) GROUP BY s.g ORDER BY s.g"""
    facet = json.loads(lineage(sql, form="openlineage"))["outputs"][0]["facets"]["columnLineage"]
    subtypes = {}
    for source in facet["dataset"] + facet["fields"]["v"]["inputFields"]:
        found = subtypes.setdefault(f"{source['name']}.{source['field']}", set())
        found.update(step.get("subtype") for step in source["transformations"])
    assert subtypes["d.s.k"] == {"JOIN", "FILTER"}
    assert subtypes["d.s.g"] == {"GROUP_BY", "SORT"}
    assert [subtypes[name] for name in ("d.u.k", "d.s.f", "d.s.c", "d.s.w")] == [
        {"JOIN"}, {"FILTER"}, {"CONDITIONAL"}, {"WINDOW"}
    ]  # fmt: skip


def test_a_path_that_starts_with_a_known_column_is_no_table(convert):
    sql = """CREATE TABLE IF NOT EXISTS d.s (payload STRUCT<items ARRAY<INT64>>);
    CREATE OR REPLACE VIEW d.t AS SELECT i FROM d.s, payload.items i"""
    pipeline = {
        "extends": "migrate",
        "plugins": [{"library": "emit-lineage", "abi": 1}],
        "stages": ["bigquery.blocks", "bigquery.columns", "lineage.emit"],
    }
    document = json.loads(convert(sql, pipeline=pipeline).files["lineage.json"])
    assert [entry["name"] for entry in document["objects"]] == ["d.s", "d.t"]


def test_a_file_that_is_not_rendered_invents_no_table(lineage):
    sql = """CREATE TABLE d.t AS WITH base AS (FROM d.a) {% if x %} FROM base {% else %}
    , today AS (FROM base JOIN d.{{ y.z() }} USING (id)) SELECT * FROM today {% endif %}"""
    assert {entry["name"] for entry in lineage(sql)["objects"]} == {"d.a", "d.t"}


SHOPS = "CREATE TABLE IF NOT EXISTS d.shops (city STRING, owner STRUCT<name STRING>);\n"


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("CREATE VIEW d.t AS SELECT clerck FROM d.visits", "d.visits has no column clerck; did you mean clerk?"),
        ("SELECT 1 FROM d.visits v WHERE v.unheard_of", "d.visits has no column unheard_of"),
        ("SELECT owner.nam FROM d.shops", "d.shops.owner has no field nam; did you mean name?"),
        ("SELECT ownr FROM d.visits JOIN d.shops USING (city)", "nothing here has a column or field ownr; did you mean owner?"),
        ("SELECT 1 FROM d.visits JOIN d.shops USING (fee)", "d.shops has no column fee"),
        ("INSERT d.visits (city, fe) VALUES ('x', 1)", "d.visits has no column fe; did you mean fee?"),
        ("UPDATE d.visits SET citty = '' WHERE TRUE", "d.visits has no column citty; did you mean city?"),
        ("CREATE VIEW d.v AS SELECT * EXCEPT (fee) FROM d.visits; SELECT fee FROM d.v", "d.v has no column fee"),
        ("ALTER TABLE d.visits DROP COLUMN fee; SELECT fee FROM d.visits", "d.visits has no column fee"),
    ],
)  # fmt: skip
def test_a_conversion_reports_a_column_that_does_not_exist(convert, statement, message):
    warning = convert(VISITS + SHOPS + statement).warning("UNKNOWN_COLUMN")
    assert (warning["line"], warning["message"]) == (3, message)


@pytest.mark.parametrize(
    "other",
    [
        "SELECT _PARTITIONDATE, CURRENT_DATE, DATE_TRUNC(NULL, WEEK(MONDAY)) FROM d.visits",
        "SELECT extra FROM d.visits, d.unknown",
        "SELECT (SELECT extra FROM d.visits) FROM d.unknown",
        "DECLARE extra INT64; SELECT extra FROM d.visits",
        "SELECT fee AS extra FROM d.visits QUALIFY RANK() OVER (ORDER BY extra) = 1 ORDER BY extra",
        "ALTER TABLE d.visits ADD COLUMN extra INT64; SELECT extra FROM d.visits",
        "CREATE TABLE IF NOT EXISTS d.visits (extra INT64); SELECT extra FROM d.visits",
        "LOAD DATA INTO d.visits FROM FILES (uris = ['gs://b/x']); SELECT extra FROM d.visits",
        "EXECUTE IMMEDIATE 'ALTER TABLE d.visits ADD COLUMN extra INT64'; SELECT extra FROM d.visits",
        "CREATE VIEW d.v AS SELECT fee, {{ more }} FROM d.visits; SELECT extra FROM d.v",
        "CREATE FUNCTION d.f(extra INT64) AS ((SELECT SUM(fee + extra) FROM d.visits))",
    ],
)
def test_a_column_that_may_exist_is_not_reported(convert, other):
    result = convert({"a.sql": VISITS, "b.sql": other}, options={"templates": ["jinja"]})
    assert "UNKNOWN_COLUMN" not in result.codes


def test_the_readers_of_a_query_are_checked_on_request(convert):
    sql = "CREATE OR REPLACE TABLE d.s AS SELECT 1 AS amount; CREATE OR REPLACE VIEW d.v AS SELECT amuont FROM d.s"
    assert convert(sql).codes == []
    assert convert(sql, "--check-columns", "all").codes == ["UNKNOWN_COLUMN"]
    assert "UNKNOWN_COLUMN" not in convert(VISITS + sql, "--check-columns", "none").codes


def peak_megabytes(*arguments):
    return peak_bytes([BINARY, "--quiet", *arguments]) / 2**20


@pytest.mark.unsanitized
def test_many_versions_and_views_of_a_table_share_its_columns(estate):
    added = "".join(f"ALTER TABLE d.t ADD COLUMN c{n} INT64;" for n in range(10_000))
    assert peak_megabytes(estate(added), "--pipeline", "lineage") < 200
    wide = f"CREATE TABLE d.t ({', '.join(f'c{n} INT64' for n in range(1000))});"
    views = "".join(f"CREATE VIEW d.v{n} AS SELECT * FROM d.t;" for n in range(2500))
    assert peak_megabytes(estate(wide + views), "--pipeline", "lineage", "--format", "tree") < 200


def test_a_tree_of_tables_counts_the_column_edges_that_it_leaves_out(sql2sqlx, estate):
    source = estate(VISITS + "CREATE VIEW d.t AS SELECT * FROM d.visits, d.s, d.u WHERE x AND y")
    tree, whole = (
        sql2sqlx(source, "--pipeline", "lineage", "--format", form).stderr.splitlines()[1:]
        for form in ("tree", "json")
    )
    assert tree == whole
    assert "  column edges: 3" in tree
