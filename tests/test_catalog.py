"""What plugins learn from the syntax tree and the catalogue, through tests/plugins/describer.c."""

import pytest
from harness import built_plugin


@pytest.fixture
def described(convert):
    """described(files) maps each subject that the plugin asked about to the answer."""

    def run(files, after="link.identity", **options):
        pipeline = {
            "extends": "convert",
            "plugins": [{"library": str(built_plugin("describer")), "abi": 1}],
            "stages": ["describer.exports", {"use": "describer.describe", "after": after}],
        }
        run.result = convert(files, pipeline=pipeline, options=options)
        said = [warning["message"] for warning in run.result.warnings("DESCRIBER_SAYS")]
        return dict(message.split("\t") for message in said)

    return run


ORDERS = """CREATE TABLE IF NOT EXISTS d.orders (
  id INTEGER NOT NULL OPTIONS (description = 'The key'),
  day DATE DEFAULT CURRENT_DATE() NOT NULL,
  items ARRAY<STRUCT<sku STRING COLLATE 'und:ci', sizes ARRAY<NUMERIC(5, 2)>>>,
  PRIMARY KEY (id) NOT ENFORCED)
PARTITION BY day CLUSTER BY id, day OPTIONS (require_partition_filter = TRUE);
"""
ORDER_PROPERTIES = (
    "[key id] [partition day] [cluster id] [cluster day] [option require_partition_filter=TRUE]"
)


def test_ddl_gives_nested_columns_and_all_that_it_says_of_them(described):
    said = described(ORDERS)
    assert said["d.orders"] == (
        "id:INT64! <The key> [option description='The key'], day:DATE! [default CURRENT_DATE()], "
        f"items:ARRAY(sku:STRING [collation 'und:ci'], sizes:ARRAY) | {ORDER_PROPERTIES}"
    )
    assert said["node ARRAY<NUMERIC(5, 2)>"] == "9 0 ARRAY"
    assert said["node PARTITION BY day"] == "10 0 PARTITION"


def test_a_star_passes_on_names_and_types_but_no_constraints(described):
    view = "CREATE VIEW d.v AS SELECT * EXCEPT (items) FROM d.orders"
    said = described({"a.sql": view, "b.sql": ORDERS, "c.sql": "CREATE TABLE d.c LIKE d.orders"})
    assert said["d.v"] == "id:INT64, day:DATE"
    assert said["d.c"] == said["d.orders"]


@pytest.mark.parametrize(
    ("query", "columns"),
    [
        ("SELECT 1 a, -1.5 b, 'x' c, b'x' d, TRUE e, DATE '2025-01-01' f, NULL g", "a:INT64, b:FLOAT64, c:STRING, d:BYTES, e:BOOL, f:DATE, g"),
        ("SELECT id > 0 a, id / 2 b, -id c, (id) d, day IS NULL e, IF(TRUE, id, 1.5) f FROM d.orders", "a, b, c, d:INT64, e, f"),
        ("SELECT COUNT(*) n, MAX(day) m, AVG(id) v, CAST(1 AS DECIMAL), CURRENT_DATE t FROM d.orders", "n:INT64, m:DATE, v, :NUMERIC, t:DATE"),
        ("SELECT i.sku, size FROM d.orders o, o.items i, UNNEST(i.sizes) size", "sku:STRING, size:NUMERIC"),
        ("SELECT id, day FROM d.orders UNION ALL SELECT 1.5, DATE(day) FROM d.orders", "id, day:DATE"),
        ("FROM d.orders |> SELECT id, day |> SET id = id / 2", "id, day:DATE"),
        ("SELECT STRUCT<a FLOAT64>(id).a FROM d.orders", "a:FLOAT64"),
        ("SELECT 1 AS n, * FROM raw.unknown", "n:INT64, ... | incomplete"),
        ("INSERT d.log (x) WITH o AS (FROM d.orders) SELECT day FROM o", "day:DATE"),
        ("MERGE d.log USING (SELECT id FROM d.orders) ON FALSE WHEN NOT MATCHED THEN INSERT ROW", "id:INT64"),
        ("SELECT TOP 1 id FROM d.orders", " | incomplete"),
    ],
)  # fmt: skip
def test_a_query_has_only_the_types_that_are_plain(described, query, columns):
    assert described({"a.sql": query, "b.sql": ORDERS})["query a.sql:1"] == columns


def test_a_name_in_a_condition_has_its_columns_type(described):
    said = described(ORDERS + "DELETE d.orders o WHERE o.day = '2025-01-01' AND other = 1")
    assert said["column o.day"] == "DATE"
    assert "column other" not in said


def test_each_alter_makes_a_version_and_leaves_the_one_before(described):
    said = described(
        """CREATE TABLE d.t (a INT64 NOT NULL, b STRING DEFAULT '') OPTIONS (description = 'x');
        ALTER TABLE d.t ALTER COLUMN a DROP NOT NULL, ALTER COLUMN a SET DATA TYPE NUMERIC;
        ALTER TABLE d.t ADD COLUMN c DATE, ADD COLUMN IF NOT EXISTS A BOOL;
        ALTER TABLE d.t ADD COLUMN d BOOL;
        ALTER TABLE d.t RENAME COLUMN c TO e;
        ALTER TABLE d.t DROP COLUMN b;
        ALTER TABLE d.t SET OPTIONS (description = NULL, friendly_name = 'T');"""
    )
    option = " | [option description='x']"
    assert said["target input.sql:1"] == "a:INT64!, b:STRING [default '']" + option
    assert said["target input.sql:3"] == "a:NUMERIC, b:STRING [default ''], c:DATE" + option
    assert said["target input.sql:4"] == "a:NUMERIC, b:STRING [default ''], c:DATE, d:BOOL" + option
    assert said["d.t"] == (
        "a:NUMERIC, e:DATE, d:BOOL | [option friendly_name='T'] | conflict at line 3"
    )


def test_definitions_that_disagree_are_a_conflict_even_if_one_is_guarded(described):
    first = "CREATE TABLE IF NOT EXISTS d.t (a INT64);\n"
    assert described(first * 2)["d.t"] == "a:INT64"
    assert described(first + first.replace("(a", "(b"))["d.t"] == "a:INT64 | conflict at line 2"
    unknown = "CREATE OR REPLACE TABLE d.t AS SELECT * FROM raw.t"
    assert described(first + unknown)["d.t"] == "a:INT64 | unsure"


def test_what_several_files_define_is_known_only_once_their_order_is(described):
    files = {
        "1.sql": "CREATE OR REPLACE TABLE d.t (a INT64)",
        "2.sql": "CREATE OR REPLACE TABLE d.t (b INT64)",
        "3.sql": "CREATE OR REPLACE TABLE d.copy AS SELECT * FROM d.t",
    }
    assert described(files)["d.copy"] == "... | incomplete | unsure"
    assert described(files, after="link.schedule")["d.copy"] == "b:INT64"


def test_an_export_describes_tables_and_gives_no_action(described):
    export = """CREATE VIEW `p.raw.recent` AS SELECT * FROM `p.raw.events`;
    CREATE TABLE `p.raw.events` (id INT64) PARTITION BY _PARTITIONDATE;
    CREATE TABLE `p.raw.twin` (x INT64); CREATE TABLE `q.raw.twin` (y INT64);
    CREATE TABLE `p.d.kept` (old INT64);"""
    sql = """CREATE OR REPLACE VIEW d.v AS SELECT * FROM raw.recent;
    SELECT 1 FROM p.raw.events JOIN raw.twin ON TRUE JOIN q.raw.twin ON TRUE;
    CREATE TABLE IF NOT EXISTS d.kept (fresh INT64);"""
    said = described({"export.sql": export, "a.sql": sql})
    assert said["d.v"] == "id:INT64"
    assert said["p.raw.events"] == "id:INT64 | [partition _PARTITIONDATE] | exported"
    assert (said["raw.twin"], said["q.raw.twin"]) == (" | incomplete", "y:INT64 | exported")
    assert said["d.kept"] == "old:INT64 | exported | conflict at line 3"
    report = described.result.report
    assert (len(described.result.files), report["files_read"]) == (3, 1)
    assert not [warning for warning in report["warnings"] if warning["path"] == "export.sql"]


def test_paths_say_what_they_mean(described):
    said = described("WITH c AS (FROM d.t) SELECT 1 FROM c, c.items, e.f")
    meanings = [said[f"node {path}"].split()[1] for path in ("d.t", "c", "c.items", "e.f")]
    assert meanings == ["1", "2", "3", "4"]


def test_an_incremental_is_checked_against_columns_that_came_through_a_star(convert):
    files = {
        "a.sql": "CREATE TABLE IF NOT EXISTS d.model (x INT64, y INT64);\n"
        "CREATE TABLE IF NOT EXISTS d.log AS SELECT * FROM d.model",
        "b.sql": "INSERT d.log (x) SELECT n FROM raw.numbers",
    }
    result = convert(files, "--insert-strategy", "incremental")
    assert "does not write the column y" in result.warning("INSERT_FALLBACK")["message"]
