"""Turns BigQuery's SQL into DuckDB's. sqlglot does the work, and this mends what it leaves."""

import importlib
import sys
from dataclasses import dataclass
from functools import cache
from typing import Any

from .engine import install_engine

sys.path.insert(0, str(install_engine()))
duckdb: Any = importlib.import_module("duckdb")
sqlglot: Any = importlib.import_module("sqlglot")
exp = sqlglot.exp

PROJECT = "p"  # of names that give none

COLUMNS = """(SELECT table_name, column_name, ordinal_position, 'NO' AS is_hidden,
    CASE data_type WHEN 'INTEGER' THEN 'INT64' WHEN 'BIGINT' THEN 'INT64'
        WHEN 'VARCHAR' THEN 'STRING' WHEN 'DOUBLE' THEN 'FLOAT64' ELSE data_type END AS data_type
    FROM information_schema.columns WHERE table_catalog = '{}' AND table_schema = '{}')"""


@dataclass(frozen=True)
class Statement:
    source: str
    sql: str
    datasets: frozenset[tuple[str, str]]  # (project, dataset) of each table that it names
    wildcards: tuple[tuple[str, str, str], ...]  # each is the table `wildcard_N` in `sql`


def split(script: str) -> list[str]:
    statements, start, filled = [], 0, False
    for token in sqlglot.tokenize(script, "bigquery"):
        if token.token_type != sqlglot.TokenType.SEMICOLON:
            filled = True
            continue
        statements += [script[start : token.start]] * filled
        start, filled = token.end + 1, False
    return statements + [script[start:]] * filled


def in_duckdb(sql: str, **parts: Any) -> Any:
    return exp.replace_placeholders(sqlglot.parse_one(sql, "duckdb"), **parts)


def mend(node: Any) -> Any:
    """A node that DuckDB would refuse or read differently, in a form that means the same."""
    if isinstance(node, exp.Delete) and not node.this:
        node.set("this", node.args.pop("tables")[0])
    elif isinstance(node, exp.Update) and isinstance(node.parent, exp.When):
        for assignment in node.expressions:
            assignment.this.set("table", None)
    elif isinstance(node, exp.Insert) and isinstance(node.parent, exp.When):
        if node.this and node.this.sql().upper() == "ROW":
            node.set("this", None)
    elif isinstance(node, exp.Create) and node.args.get("clone"):
        node.set("expression", exp.select("*").from_(node.args.pop("clone").this))
    elif isinstance(node, exp.DataType) and node.is_type("decimal") and not node.expressions:
        return exp.DataType.build("DECIMAL(38, 9)")
    elif isinstance(node, exp.DataType) and node.is_type("geography"):
        return exp.DataType.build("GEOMETRY")
    elif isinstance(node, exp.Anonymous) and node.name.upper() == "ST_GEOGFROMTEXT":
        return exp.cast(node.expressions[0], "GEOMETRY")
    elif isinstance(node, exp.JSONRemove):
        paths, value = node.expressions, node.this
        for path in paths:
            value = exp.Anonymous(this="json_remove", expressions=[value, path])
        return value
    elif isinstance(node, exp.JSONFormat) and node.args.get("to_json"):
        return exp.Anonymous(this="to_json", expressions=[node.this])
    elif isinstance(node, exp.JSONExtractScalar) and isinstance(node.this, exp.Bracket):
        return exp.Anonymous(this="json_extract_string", expressions=[node.this, exp.convert("$")])
    return node


@cache
def translate_statement(source: str) -> Statement:
    tree = sqlglot.parse_one(source, "bigquery")
    if isinstance(tree, exp.Create | exp.Drop) and tree.kind == "SCHEMA":
        for table in tree.find_all(exp.Table):
            parts = ".".join(part.name for part in table.parts).split(".")
            table.replace(exp.table_(parts[-1], db=([PROJECT, *parts])[-2], quoted=True))
        return Statement(source, tree.sql("duckdb"), frozenset(), ())
    datasets: set[tuple[str, str]] = set()
    wildcards: list[tuple[str, str, str]] = []
    for table in list(tree.find_all(exp.Table)):
        project = table.catalog or PROJECT
        if table.name == "INFORMATION_SCHEMA.COLUMNS":
            table.replace(in_duckdb(COLUMNS.format(project, table.db)))
        elif table.name.endswith("*"):
            alias = table.args.get("alias")
            name = exp.to_identifier(f"wildcard_{len(wildcards)}")
            wildcards.append((project, table.db, table.name[:-1]))
            table.replace(exp.Table(this=name, alias=alias))
        elif table.db:
            table.set("catalog", exp.to_identifier(project, quoted=True))
            datasets.add((project, table.db))
    for node in reversed(list(tree.walk())):
        mended = mend(node)
        if mended is not node:
            node.replace(mended)
    sql = tree.sql("duckdb", comments=False, unsupported_level=sqlglot.ErrorLevel.IGNORE)
    return Statement(source, sql, frozenset(datasets), tuple(wildcards))


@cache
def translate(script: str) -> list[Statement]:
    """It covers queries, DDL, DML, temporary tables and transactions, but not scripting."""
    return [translate_statement(source.strip()) for source in split(script)]
