"""Which statements `native` makes one action of, and that the tables then are the same every day.

All inputs are converted together, each in a dataset of its own, which stands in them as `$`. The
files and the compiled project then run side by side on DuckDB.
"""

import random
import re

import pytest
from harness import Conversion, run_program, write_tree
from harness.dataform import dataform_cli
from harness.warehouse import Warehouse

COLUMNS = "(id INT64, day DATE, v FLOAT64, note STRING)"
FRESH = f"CREATE OR REPLACE TABLE $.t {COLUMNS};\n"
KEPT = f"CREATE TABLE IF NOT EXISTS $.t {COLUMNS};\n"
TODAY = "day = (SELECT day FROM raw.clock)"
ALL = "SELECT id, day, n, note FROM raw.s"
INSERT = f"INSERT INTO $.t {ALL};\n"
APPEND = f"INSERT INTO $.t {ALL} WHERE {TODAY};\n"
UPDATE = "WHEN MATCHED THEN UPDATE SET day = s.day, v = s.n, note = s.note "
ADD = "WHEN NOT MATCHED THEN INSERT (id, day, v, note) VALUES (s.id, s.day, s.n, s.note);"
LATEST = f"(SELECT id, day, n, note FROM raw.s WHERE {TODAY})"


def merge(source=LATEST, on="t.id = s.id", update=UPDATE, add=ADD):
    return f"{KEPT}MERGE $.t t USING {source} s ON {on} {update}{add}"


TABLES = {
    "positional": FRESH + INSERT,
    "swapped_names": f"{FRESH}INSERT $.t SELECT n AS v, day, id AS id, note FROM raw.s;",
    "other_order": f"{FRESH}INSERT $.t (note, v, id) SELECT note, n, id FROM raw.s;",
    "first_columns": f"{FRESH}INSERT $.t (id, day) SELECT id, day, FROM raw.s;",
    "literals": f"{FRESH}INSERT $.t SELECT id, '2024-01-01', (-1), (NULL) FROM raw.s;",
    "literals_in_other_order": f"{FRESH}INSERT $.t (day, note, id) SELECT NULL, NULL, id FROM raw.s;",
    "same_column_twice": f"{FRESH}INSERT $.t (v, id) SELECT id, id FROM raw.s;",
    "grouped_by_position": f"{FRESH}INSERT $.t (id, day, v) SELECT COUNT(*), day, id FROM raw.s "
    "GROUP BY 2, 3;",
    "name_that_a_clause_uses": f"{FRESH}INSERT $.t (id, day, v) SELECT n, day, SUM(id) FROM raw.s "
    "GROUP BY n, day HAVING MAX(id) > 1;",
    "alias_in_order_by": f"{FRESH}INSERT $.t SELECT id, day, n AS k, note FROM raw.s "
    "ORDER BY k, id, day LIMIT 2;",
    "distinct_rows": f"{FRESH}INSERT $.t (id, day, v) SELECT DISTINCT 1, day, 2 * id FROM raw.s;",
    "unknown_star": f"{FRESH}INSERT $.t SELECT * FROM raw.s;",
    "unknown_star_in_other_order": f"{FRESH}INSERT $.t (v, day, id, note) SELECT * FROM raw.s;",
    "known_star": f"{FRESH}INSERT $.t WITH a AS ({ALL}) SELECT * FROM a;",
    "star_and_null": f"{FRESH}INSERT $.t WITH a AS (SELECT id, day, n FROM raw.s) "
    "SELECT *, NULL FROM a;",
    "own_union": f"{FRESH}INSERT $.t {ALL} UNION DISTINCT {ALL};",
    "in_parentheses": f"{FRESH}INSERT $.t ({ALL});",
    "several": f"""{FRESH}
        INSERT $.t {ALL} UNION DISTINCT {ALL}; -- first
        /* second */ INSERT INTO /* into */ $.t (note, id) -- list
        WITH a AS ({ALL}) SELECT note, id FROM a ORDER BY id, day LIMIT 1;
        INSERT $.t SELECT * FROM raw.s;
        INSERT $.t (id, v) VALUES (-1, 1), (-2, NULL);""",
    "rows_of_values": f"{FRESH}INSERT $.t VALUES (1, '2024-01-01', 2, 'a'), (2, NULL, 2.5, NULL);",
    "create_as_and_insert": "CREATE OR REPLACE TABLE $.t AS SELECT id, note, n / 2 AS v FROM raw.s;"
    "INSERT $.t (note, id) SELECT note, n FROM raw.s; INSERT $.t SELECT 1, NULL, 2;",
    "truncated": f"{KEPT}TRUNCATE TABLE $.t;{APPEND}",
    "all_deleted": f"{KEPT}DELETE FROM $.t WHERE (1 = 1);{APPEND}",
    "dropped": f"DROP TABLE IF EXISTS $.t; CREATE TABLE $.t {COLUMNS};{APPEND}",
    "defined_twice": f"CREATE OR REPLACE TABLE $.t (x INT64);{FRESH}{INSERT}",
    "other_work_between": f"{FRESH}CREATE OR REPLACE TABLE $.u AS {ALL};INSERT $.t SELECT * FROM $.u;",
    "ddl_elsewhere": {"1.sql": f"-- The table.\n{FRESH}", "2.sql": INSERT},
    "merge_into_empty": merge().replace(KEPT, FRESH),
    "reserved_name": "CREATE OR REPLACE TABLE $.t (`order` INT64, `a b` FLOAT64);"
    "INSERT $.t SELECT id, n FROM raw.s;",
    "nested": "CREATE OR REPLACE TABLE $.t (id INT64, pair STRUCT<a FLOAT64, b STRING>, "
    "list ARRAY<FLOAT64>); INSERT $.t SELECT id, STRUCT(n AS a, note AS b), [1, 2] FROM raw.s;",
    "called": {
        "1.sql": f"CREATE OR REPLACE PROCEDURE $.load_$() BEGIN {FRESH}{INSERT} END;",
        "2.sql": "CALL $.load_$();",
    },
}

INCREMENTALS = {
    "append": KEPT + APPEND,
    "two_appends": KEPT + APPEND + f"INSERT $.t (id) SELECT n FROM raw.s WHERE {TODAY};",
    "period": f"{KEPT}DELETE FROM $.t WHERE {TODAY};{APPEND}",
    "period_from_a_table": f"""CREATE OR REPLACE TABLE $.days AS SELECT day FROM raw.clock;{KEPT}
        DELETE FROM $.t WHERE day IN (SELECT day FROM $.days) -- not `${{all}}`
        AND IFNULL(note, '') != r'\\d--';{APPEND}""",
    "period_with_ddl_elsewhere": {
        "1.sql": KEPT,
        "2.sql": f"DELETE FROM $.t WHERE {TODAY};{APPEND}",
    },
    "upsert": merge(),
    "upsert_that_sets_its_key": merge(update=UPDATE.replace("SET", "SET id = s.id,")),
    "upsert_with_another_alias": merge(on="old.id = s.id").replace("$.t t", "$.t AS old"),
    "upsert_on_two_keys": merge(on="(s.id = t.id AND (t.day = s.day))"),
    "upsert_with_a_filter": merge(on="t.id = s.id AND t.day BETWEEN '2025-01-02' AND '2025-02-01'"),
    "upsert_from_a_table": f"CREATE OR REPLACE TABLE $.new AS SELECT *, 1 AS more FROM {LATEST};"
    + merge(source="$.new"),
    "upsert_of_expressions": merge(
        update=UPDATE.replace("s.note", "UPPER(s.note)").replace("s.n,", "7,"),
        add="WHEN NOT MATCHED THEN INSERT (id, day, v, note) VALUES (s.id, s.day, 7, UPPER(s.note));",
    ),
    "upsert_of_a_row": merge(add="WHEN NOT MATCHED THEN INSERT ROW;"),
}

COUNT = "CREATE OR REPLACE TABLE $.seen AS SELECT COUNT(*) AS n FROM {};"
VIEW = "CREATE OR REPLACE VIEW $.v AS SELECT * FROM $.t;"

# Each with what its note must say.
OBSTACLES = {
    "reader_between": (FRESH + COUNT.format("$.t") + INSERT, "runs between"),
    "reader_in_another_file": (
        {"1.sql": FRESH, "2.sql": COUNT.format("$.t"), "3.sql": INSERT},
        "runs between",
    ),
    "reader_through_a_view": (
        f"{KEPT}{VIEW}TRUNCATE TABLE $.t;{COUNT.format('$.v')}{INSERT}",
        "runs between",
    ),
    "reader_through_a_wildcard": (FRESH + COUNT.format("`$.t*`") + INSERT, "runs between"),
    "reads_itself": (f"{FRESH}{INSERT}INSERT $.t SELECT * FROM $.t;", "reads the table"),
    "watermark": (
        f"{KEPT}INSERT $.t {ALL} WHERE id > (SELECT IFNULL(MAX(id), 0) FROM $.t);",
        "reads the table",
    ),
    "seed_row": (f"{KEPT}INSERT $.t (id) VALUES (-1);{APPEND}", "VALUES"),
    "rows_from_its_creation": (
        f"CREATE TABLE IF NOT EXISTS $.t AS {ALL};{APPEND}",
        "only if it is not there",
    ),
    "default_value": (
        "CREATE OR REPLACE TABLE $.t (id INT64, note STRING DEFAULT 'x');"
        "INSERT $.t (id) SELECT id FROM raw.s;",
        "default value",
    ),
    "precision": (FRESH.replace("FLOAT64", "NUMERIC(10, 2)") + INSERT, "precision"),
    "not_null_in_an_incremental": (KEPT.replace("INT64", "INT64 NOT NULL") + APPEND, "NOT NULL"),
    "not_null_and_a_later_write": (
        FRESH.replace("INT64", "INT64 NOT NULL") + INSERT + "UPDATE $.t SET v = 1 WHERE TRUE;",
        "writes later",
    ),
    "altered_for_later_runs": (
        f"{KEPT}INSERT $.t (id) SELECT id FROM raw.s;ALTER TABLE $.t ADD COLUMN IF NOT EXISTS x INT64;",
        "alters the table",
    ),
    "later_update": (f"{FRESH}{INSERT}UPDATE $.t SET v = 1 WHERE TRUE;", "changes it too"),
    "update_of_one_column": (merge(update="WHEN MATCHED THEN UPDATE SET v = s.n "), "leaves day"),
    "update_from_the_target": (merge(update=UPDATE.replace("s.n,", "t.v + s.n,")), "other values"),
    "update_on_a_condition": (merge(update=UPDATE.replace("THEN", "AND s.n > 9 THEN")), "simply"),
    "insert_only": (merge(update=""), "simply update"),
    "key_with_or": (merge(on="t.id = s.id AND t.v > 5 OR FALSE"), "its ON"),
    "filter_on_the_source": (merge(on="t.id = s.id AND t.day >= s.day"), "its ON"),
    "key_of_another_column": (merge(on="t.id = s.n + 1000"), "its ON"),
}


def files_of(name, sql):
    files = sql if isinstance(sql, dict) else {"1.sql": sql}
    return {f"{name}/{path}": re.sub(r"\$(?!\{)", name, text) for path, text in files.items()}


@pytest.fixture(scope="module")
def files():
    inputs = {**TABLES, **INCREMENTALS, **{name: sql for name, (sql, _) in OBSTACLES.items()}}
    return {path: text for name in inputs for path, text in files_of(name, inputs[name]).items()}


@pytest.fixture(scope="module")
def result(files, tmp_path_factory):
    folder = write_tree(tmp_path_factory.mktemp("folds"), {"order.txt": "\n".join(files)})
    write_tree(folder / "sql", files)
    flags = ["--pipeline", "native", "--default-project", "p", "--order", "order.txt"]
    flags += ["-o", "project/definitions", "--init-project", "--report", "report.json"]
    flags += ["--verify", "--dataform", dataform_cli()]
    return Conversion(**vars(run_program("sql", *flags, cwd=folder)), folder=folder)


@pytest.fixture(scope="module")
def graph(result):
    return result.compile()


@pytest.mark.parametrize("name", [*TABLES, *INCREMENTALS])
def test_one_action_builds_the_table(graph, name):
    assert graph[f"{name}.t"].type == ("table" if name in TABLES else "incremental")
    others = [action for action in graph.actions if f"source: {name}/" in action.sql]
    assert "operations" not in {action.type for action in others}


@pytest.mark.parametrize("name", OBSTACLES)
def test_a_note_names_the_obstacle(result, name):
    notes = [note["message"] for note in result.warnings("TABLE_NOT_NATIVE")]
    [note] = [note for note in notes if note.startswith(f"p.{name}.t:")]
    assert OBSTACLES[name][1] in note


def test_no_comment_is_lost(graph):
    for comment in "-- first", "/* second */", "/* into */", "-- list":
        assert comment in graph["several.t"].sql
    assert "-- The table." in graph["ddl_elsewhere.t"].sql
    assert "-- not `${all}`" in graph["period_from_a_table.t"].raw["incrementalPreOps"][0]


def start_run(warehouse, run, day, rows):
    """A day that runs again may have fewer rows than it had, or none."""
    warehouse.execute(f"""
        CREATE TABLE IF NOT EXISTS raw.s (id INT64, day DATE, n INT64, note STRING);
        CREATE OR REPLACE TABLE raw.clock AS SELECT DATE '2025-01-0{day}' AS day;
        DELETE FROM raw.s WHERE {TODAY};
        INSERT INTO raw.s SELECT id + {run % 2}, DATE '2025-01-0{day}', MOD(id * 37 + {run}, 11), 'n{run}'
        FROM UNNEST([1, 2, 3]) AS id WHERE id <= {rows}""")


def contents(warehouse):
    query = """SELECT concat_ws('.', database_name, schema_name, table_name),
        list(replace(data_type, 'INTEGER', 'BIGINT') ORDER BY column_index)
        FROM duckdb_columns() WHERE NOT internal GROUP BY ALL"""
    types = dict(warehouse.connection.execute(query).fetchall())
    return {name: (types[name], *rows) for name, rows in warehouse.tables().items()}


@pytest.mark.parametrize("taken_over_after", [0, 1], ids=["from nothing", "taking over"])
def test_the_tables_are_the_same_every_day(files, graph, taken_over_after):
    scripts = [text for path, text in files.items() if not path.startswith("called/")]
    scripts += files_of("called", FRESH + INSERT).values()  # DuckDB has no procedures
    source, project, rng = Warehouse(), Warehouse(), random.Random(1)
    for run, (day, rows) in enumerate([(1, 3), (2, 3), (2, 0)]):
        start_run(source, run, day, rows)
        start_run(project, run, day, rows)
        source.run_files(scripts)
        if run < taken_over_after:
            project.run_files(scripts)
        else:
            project.run_project(graph, rng)
            assert contents(project) == contents(source)
