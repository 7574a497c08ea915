"""Inputs on which a careless converter is quadratic. Each makes an estate of size n."""

import csv
import io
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


def task_sheet(n: int) -> Files:
    rows = "path,table,after\n" + "".join(
        f"{i // 1000:03}/{i:06}.sql,d.t{i},first.sql\n" for i in range(n)
    )
    files = {**spread(n, "SELECT x FROM raw.s{i}"), "first.sql": FIRST, "tasks.csv": rows}
    return with_options(files, tasks="tasks.csv")


# ---- Exports. Each is on one line, as tools write it, and each entry reads the one before.


def query(i: int) -> str:
    return f"SELECT 'é' AS x\nFROM d.t{i - 1}" if i else "SELECT 'é' AS x"


def export(kind: str, content: object) -> Files:
    return with_options({"export.json": json.dumps(content)}, **{"from": kind})


def scheduled_queries(n: int) -> Files:
    def config(i: int) -> object:
        return {
            "name": f"projects/1/locations/us/transferConfigs/{i}",
            "displayName": "One name for all",
            "dataSourceId": "scheduled_query",
            "destinationDatasetId": "d",
            "schedule": f"every day {i % 24:02}:{i % 59:02}",
            "params": {
                "query": query(i),
                "destination_table_name_template": f"t{i}",
                "write_disposition": "WRITE_TRUNCATE",
            },
        }

    return export("scheduled-queries", [config(i) for i in range(n)])


def terraform_views(n: int) -> Files:
    def resource(i: int) -> object:
        view = {"query": query(i), "use_legacy_sql": False}
        return {
            "address": f"google_bigquery_table.view[{i}]",
            "type": "google_bigquery_table",
            "name": "view",
            "index": i,
            "values": {"dataset_id": "d", "table_id": f"t{i}", "view": [view]},
        }

    module = {"resources": [resource(i) for i in range(n)]}
    return export("terraform", {"format_version": "1.0", "values": {"root_module": module}})


def catalog_rows(n: int) -> list[dict[str, str]]:
    return [
        {"table_schema": "d", "table_name": f"t{i}", "ddl": f"CREATE VIEW d.t{i} AS {query(i)}"}
        for i in range(n)
    ]


def catalog_as_csv(n: int) -> Files:
    text = io.StringIO()
    rows = catalog_rows(n)
    csv.writer(text).writerows([rows[0].keys(), *(row.values() for row in rows)])
    return with_options({"export.csv": text.getvalue()}, **{"from": "catalog"})


def catalog_beside_sql(n: int) -> Files:
    """n readers of a chain of n views that are only in the catalogue."""
    files = one_file(
        "CREATE OR REPLACE TABLE d.t0 AS SELECT 1 AS x;\n",
        repeat(n, "CREATE OR REPLACE TABLE d.r{i} AS SELECT * FROM d.t{i};\n"),
    )
    files["export.json"] = json.dumps(catalog_rows(n)[1:])
    return with_options(files, catalog=["export.json"])


def shown_columns(n: int) -> Files:
    fields = [{"name": f"c{i}", "type": "STRING", "description": "é"} for i in range(n)]
    table = {"tableReference": {"datasetId": "raw", "tableId": "s"}, "schema": {"fields": fields}}
    files = one_file(CREATE, "SELECT * FROM raw.s") | {"export.json": json.dumps(table)}
    return with_options(files, catalog=["export.json"])


# ---- Templates with logic.


def rendered(engine: str, files: Files, **options: object) -> Files:
    options.setdefault("vars", {"env": "raw", "full": True})
    return with_options(files, templates=[engine], **options)


def jinja_loop(n: int) -> Files:
    body = "CREATE OR REPLACE TABLE d.t{{ i }} AS SELECT 'é' AS x FROM {{ env }}.s;\n"
    return rendered("jinja", one_file(f"{{% for i in range({n}) %}}", body, "{% endfor %}"))


def go_loop(n: int) -> Files:
    body = "CREATE OR REPLACE TABLE d.{{.}} AS SELECT 'é' AS x FROM {{$.env}}.s;\n"
    values = {"env": "raw", "names": [f"t{i}" for i in range(n)]}
    return rendered("go", one_file("{{range .names}}", body, "{{end}}"), vars=values)


def conditions_in_one_file(n: int) -> Files:
    """They test one variable: Jinja2's own compiler is quadratic in a file's distinct names."""
    statement = "{{% if full %}}DELETE d.t{i} WHERE x = 'é{{{{ env }}}}';{{% endif %}}\r\n"
    return rendered("jinja", one_file(repeat(n, statement)))


def jinja_files(n: int) -> Files:
    files = spread(n, "CREATE OR REPLACE TABLE d.t{i} AS {{% include 'part.j2' %}}")
    part = "SELECT x FROM {{ env }}.s{% if not full %} LIMIT 1{% endif %}"
    return rendered("jinja", {**files, "part.j2": part})


def go_files(n: int) -> Files:
    """Each has a variable of its own."""
    files = spread(n, 'CREATE OR REPLACE TABLE d.t{i} AS {{{{template "part.tmpl" .v{i}}}}}')
    part = "SELECT x FROM raw.s{{if not .}} LIMIT 1{{end}}"
    return rendered("go", {**files, "part.tmpl": part}, vars={f"v{i}": True for i in range(n)})


# An engine takes about a millisecond for a file, and has limits of its own. So these shapes are
# measured at a tenth of the size.
RENDERED_SHAPES: dict[str, Callable[[int], Files]] = {
    "rounds of a Jinja loop": jinja_loop,
    "rounds of a Go loop": go_loop,
    "Jinja conditions in one file": conditions_in_one_file,
    "files with Jinja logic": jinja_files,
    "files with Go logic": go_files,
}

SHAPES |= {
    "tasks of one file": many_tasks,
    "tasks in a sheet": task_sheet,
    "export of scheduled queries": scheduled_queries,
    "export of Terraform views": terraform_views,
    "export of views as JSON": lambda n: export("catalog", catalog_rows(n)),
    "export of views as CSV": catalog_as_csv,
    "export beside SQL": catalog_beside_sql,
    "export of one table's columns": shown_columns,
    **RENDERED_SHAPES,
}
