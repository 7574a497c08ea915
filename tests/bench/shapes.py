"""Inputs on which a careless converter is quadratic. Each makes an estate of size n."""

import json
from collections.abc import Callable

Files = dict[str, str]

# A shape that has this file is run with it.
PIPELINE = "options.yaml"


def repeat(n: int, piece: str, separator: str = "") -> str:
    """`piece` n times, with {i} for its number, {before} and {after} for its neighbours'."""
    return separator.join(piece.format(i=i, before=i - 1, after=(i + 1) % n) for i in range(n))


def one_file(*parts: str) -> Files:
    return {"input.sql": "".join(parts)}


def spread(n: int, statement: str) -> Files:
    """One statement to a file."""
    texts = repeat(n, statement, "\0").split("\0")
    return {f"{i // 1000:03}/{i:06}.sql": text for i, text in enumerate(texts)}


CREATE = "CREATE OR REPLACE TABLE d.t AS\n"
FIRST = CREATE + "SELECT 1 AS x;\n"

SHAPES: dict[str, Callable[[int], Files]] = {
    "statements in one file": lambda n: one_file(
        repeat(n, "CREATE TABLE d.t{i} AS SELECT x FROM raw.s;\n")
    ),
    "statements on one line": lambda n: one_file(repeat(n, "SELECT 'é', {i}; ")),
    "comments in one file": lambda n: one_file(
        repeat(n, "-- note {i}\n"), CREATE, "SELECT 1 AS x\n", repeat(n, "/* \\d {i} */\n")
    ),
    "readers of one table": lambda n: one_file(
        FIRST,
        repeat(n, "CREATE OR REPLACE TABLE d.r{i} AS SELECT x FROM d.t;\n"),
        "DELETE FROM d.t WHERE TRUE;\n",
    ),
    "writers of one table": lambda n: one_file(
        FIRST, repeat(n, "INSERT INTO d.t (x) SELECT x FROM raw.s{i};\n")
    ),
    "files that write one table": lambda n: {
        "z.sql": FIRST,
        **spread(n, "UPDATE d.t SET x = {i} WHERE TRUE;"),
    },
    "CTEs in one query": lambda n: one_file(
        CREATE,
        "WITH `c-1` AS (SELECT x FROM raw.s),\n",
        repeat(n, "`c{i}` AS (SELECT x FROM `c{before}`)", ",\n"),
        f"\nSELECT x FROM c{n - 1}",
    ),
    "UNION branches in one query": lambda n: one_file(
        CREATE, repeat(n, "SELECT x FROM raw.s{i}", "\nUNION ALL ")
    ),
    "columns in one query": lambda n: one_file(
        CREATE, "SELECT * FROM (SELECT ", repeat(n, "s.a{i} AS c{i}", ",\n"), " FROM raw.s)"
    ),
    "writes in one script": lambda n: one_file(
        "DECLARE v INT64;\n", repeat(n, "INSERT INTO d.t{i} (x) SELECT x FROM d.s{i};\n")
    ),
    "chain of tables": lambda n: one_file(
        repeat(n, "CREATE OR REPLACE TABLE d.t{i} AS SELECT x FROM `d.t{before}`;\n")
    ),
    "ring of tables": lambda n: spread(
        n, "CREATE OR REPLACE TABLE d.t{i} AS SELECT x FROM d.t{after};"
    ),
    "chain of views": lambda n: one_file(
        repeat(n, "CREATE OR REPLACE VIEW d.v{i} AS SELECT * FROM `d.v{before}`;\n")
    ),
    "actions with one name": lambda n: one_file(
        repeat(n, "CREATE OR REPLACE TABLE d{i}.t AS SELECT x FROM `d{before}.t`;\n")
    ),
    # 500 bytes for each of n: 50 MB at 100,000.
    "one statement on one line": lambda n: one_file(
        CREATE, "SELECT x FROM raw.s WHERE x IN (", repeat(n, "'1234567'," * 49 + "{i:9}", ","), ")"
    ),
}


def added_columns(n: int) -> Files:
    return one_file(
        "CREATE TABLE d.t (x INT64);\n", repeat(n, "ALTER TABLE d.t ADD COLUMN c{i} INT64;\n")
    )


def wide_views(n: int) -> Files:
    """Views of a table with a fifth as many columns."""
    return one_file(
        f"CREATE TABLE d.t ({repeat(n // 5, 'c{i} INT64', ', ')});\n",
        repeat(n, "CREATE OR REPLACE VIEW d.v{i} AS SELECT * FROM d.t;\n"),
    )


def with_options(files: Files, **options: object) -> Files:
    return {**files, PIPELINE: json.dumps({"options": options})}


def pattern_rules(n: int) -> Files:
    """n files, each with a destination and a rule of its own."""
    numbers = [f"{i:06}" for i in range(n)]
    return with_options(
        spread(n, "SELECT x FROM raw.s{i}"),
        destinations=[{"match": rf"^\d+/{i}\.sql$", "table": f"d.t{i}"} for i in numbers],
        rules=[{"match-table": rf"\.t{i}$", "tags": [f"t{i}"]} for i in numbers],
    )


def many_tasks(n: int) -> Files:
    rows = {"rows.csv": "name\n" + repeat(n, "t{i}\n")}
    task = {"path": "input.sql", "for-each": "rows.csv", "table": "d.{{ name }}"}
    files = one_file("SELECT x FROM raw.{{ name }}") | rows
    return with_options(files, templates=["jinja"], tasks=[task])


SHAPES["tasks of one file"] = many_tasks
