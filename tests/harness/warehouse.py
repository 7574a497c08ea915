"""A real engine, DuckDB, that runs source files as a scheduler does and projects as Dataform does.

    source, project = Warehouse(), Warehouse()
    source.run_files(files.values())
    project.run_project(convert(files, "--default-project", "p").compile(), random.Random(1))
    assert project.tables() == source.tables()
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from .dataform import Action, Graph
from .translation import PROJECT, Statement, duckdb, translate

Contents = tuple[list[str], Counter[str]]  # the columns, and each row as text


class InjectedFailure(Exception):
    pass


class Warehouse:
    """Projects and datasets come into being when a statement names them."""

    def __init__(self) -> None:
        settings = {"threads": 1, "autoinstall_known_extensions": False}
        self.database = self.connection = duckdb.connect(config=settings)
        self.datasets: set[tuple[str, str]] = set()
        self.fails: Callable[[str], bool] = lambda _: False  # says which statements are to fail
        self.errors: dict[object, str] = {}  # of the last run, by file or by action
        self.make_dataset(PROJECT, "main")

    def make_dataset(self, project: str, dataset: str) -> None:
        self.connection.execute(f"ATTACH IF NOT EXISTS ':memory:' AS \"{project}\"")
        self.connection.execute(f'CREATE SCHEMA IF NOT EXISTS "{project}"."{dataset}"')
        self.datasets.add((project, dataset))

    def expand_wildcards(self, statement: Statement) -> str:
        sql = statement.sql
        for number, (project, dataset, prefix) in enumerate(statement.wildcards):
            start = f"{project}.{dataset}.{prefix}"
            shards = [f"FROM {quote(name)}" for name in self.columns() if name.startswith(start)]
            if shards:
                sql = sql.replace(f"wildcard_{number}", f"({' UNION ALL '.join(shards)})")
        return sql

    def execute(self, script: str) -> list[tuple[Any, ...]]:
        """Runs BigQuery statements until one raises. Returns the rows of the last."""
        rows = []
        for statement in translate(script):
            if self.fails(statement.source):
                raise InjectedFailure(statement.source)
            for project, dataset in statement.datasets - self.datasets:
                self.make_dataset(project, dataset)
            rows = self.connection.execute(self.expand_wildcards(statement)).fetchall()
            if statement.sql.startswith("DROP SCHEMA"):
                self.datasets.clear()
        return rows

    def attempt(self, key: object, script: str) -> list[tuple[Any, ...]] | None:
        """Runs one script in a session of its own. After an error the result is None."""
        self.connection = self.database.cursor()
        try:
            return self.execute(script)
        except (duckdb.Error, InjectedFailure) as error:
            self.errors[key] = str(error)
            return None

    def columns(self) -> dict[str, list[str]]:
        """The columns of each table and view, by project.dataset.name."""
        query = """SELECT concat_ws('.', database_name, schema_name, table_name),
            list(column_name ORDER BY column_index) FROM duckdb_columns()
            WHERE NOT internal AND database_name != 'temp' GROUP BY ALL ORDER BY ALL"""
        return dict(self.connection.execute(query).fetchall())

    def tables(self) -> dict[str, Contents]:
        """What each table and view holds, by project.dataset.name."""
        contents = {}
        for name, columns in self.columns().items():
            rows = self.connection.execute(f"FROM {quote(name)}").fetchall()
            contents[name] = (columns, Counter(map(str, rows)))
        return contents

    def run_files(self, files: Iterable[str], check: bool = True) -> None:
        """Runs each file, in turn, up to its first error. With `check`, there must be none."""
        self.errors = {}
        for text in files:
            self.attempt(text, text)
        assert not (check and self.errors), self.errors

    def run_project(
        self, graph: Graph, rng: random.Random, check: bool = True, tag: str = ""
    ) -> None:
        """Runs the actions, or those with `tag`, in a random order that the graph allows.

        As in Dataform, all that waits for a failed action is skipped, and which tables exist is
        read once, before the first action.
        """
        self.errors = {}
        existing = self.columns()
        stopped: set[Action] = set()
        for action in random_schedule(graph, rng):
            if not stopped.isdisjoint(action.needs):
                stopped.add(action)
            elif not action.disabled and (not tag or tag in action.tags):
                rows = self.attempt(action, script_of(action, existing.get(action.target)))
                if rows and action.type == "assertion":
                    self.errors[action] = f"the assertion gives {rows}"
                if action in self.errors:
                    stopped.add(action)
        assert not (check and self.errors), self.errors


def quote(name: str) -> str:
    return ".".join(f'"{part}"' for part in name.split("."))


def random_schedule(graph: Graph, rng: random.Random) -> list[Action]:
    """Takes the actions in random order, each after what it needs, so any may run very early."""
    order: dict[Action, None] = {}

    def add(action: Action) -> None:
        if action not in order:
            for need in rng.sample(action.needs, len(action.needs)):
                add(need)
            order[action] = None

    for action in rng.sample(graph.actions, len(graph.actions)):
        add(action)
    return list(order)


def increment_of(action: Action, columns: list[str]) -> str:
    """Dataform writes every column that the table has, by name."""
    target, listed = f"`{action.target}`", ", ".join(f"`{column}`" for column in columns)
    query = f"({action.raw.get('incrementalQuery') or action.raw['query']}\n)"
    options = action.raw.get("bigquery", {})
    only = options.get("updatePartitionFilter")
    limits = [f"DATAFORM_DEST.{only}"] * bool(only)
    limits += [f"({predicate})" for predicate in options.get("incrementalPredicates", [])]
    if action.raw.get("incrementalStrategy") == "INSERT_OVERWRITE":
        partition = options["partitionBy"]
        replaced = " AND ".join([f"{partition} IN (SELECT {partition} FROM staged)", *limits])
        return f"""CREATE TEMP TABLE staged AS {query};
            DELETE FROM {target} AS DATAFORM_DEST WHERE {replaced};
            INSERT INTO {target} ({listed}) SELECT {listed} FROM staged"""
    unique = action.raw.get("uniqueKey", [])
    keys = [f"DATAFORM_DEST.{key} = DATAFORM_SOURCE.{key}" for key in unique]
    if not keys:
        return f"INSERT INTO {target} ({listed}) SELECT {listed} FROM {query} AS insertions"
    updates = ", ".join(f"`{column}` = DATAFORM_SOURCE.{column}" for column in columns)
    values = ", ".join(f"DATAFORM_SOURCE.`{column}`" for column in columns)
    return f"""MERGE {target} DATAFORM_DEST USING {query} DATAFORM_SOURCE
        ON {" AND ".join(keys + limits)}
        WHEN MATCHED THEN UPDATE SET {updates}
        WHEN NOT MATCHED THEN INSERT ({listed}) VALUES ({values})"""


def script_of(action: Action, columns: list[str] | None) -> str:
    """What Dataform sends for an action whose table has `columns`, or does not exist."""
    raw = action.raw
    if action.type == "incremental" and columns:
        before, after = raw.get("incrementalPreOps", []), raw.get("incrementalPostOps", [])
        return "\n;\n".join([*before, increment_of(action, columns), *after])
    if action.type in ("table", "view", "incremental"):
        kind = "VIEW" if action.type == "view" else "TABLE"
        main = f"CREATE OR REPLACE {kind} `{action.target}` AS {raw['query']}"
        return "\n;\n".join([*raw.get("preOps", []), main, *raw.get("postOps", [])])
    return "\n;\n".join(raw.get("queries", [raw.get("query", "")]))
