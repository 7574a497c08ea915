"""Times sqlglot on the .sql files of a folder, and prints the figures as JSON.

Only its own work is timed: not Python's start, and not the reading of files.
"""

import json
import logging
import sys
import time
from collections.abc import Callable
from pathlib import Path

import sqlglot
from sqlglot import expressions
from sqlglot.lineage import lineage
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import build_scope

DIALECT = "bigquery"


def parse(text: str) -> None:
    sqlglot.parse(text, read=DIALECT)


def trace_columns(text: str) -> None:
    """The quickest way that sqlglot offers: each query is qualified once, and never copied."""
    for statement in sqlglot.parse(text, read=DIALECT):
        query = statement and statement.find(expressions.Query)
        if query:
            query = qualify(query, dialect=DIALECT, validate_qualify_columns=False, identify=False)
            scope = build_scope(query)
            for name in query.named_selects:
                lineage(name, query, scope=scope, dialect=DIALECT, trim_selects=False, copy=False)


def time_on(texts: list[str], work: Callable[[str], None]) -> dict[str, float]:
    refused = 0
    start = time.perf_counter()
    for text in texts:
        try:
            work(text)
        except Exception:  # `GROUP BY 1` over `f(x).*` ends in an AssertionError, for one
            refused += 1
    return {"seconds": time.perf_counter() - start, "refused": refused}


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    paths = sorted(Path(sys.argv[1]).rglob("*.sql"))
    sources = [path.read_text(encoding="utf-8") for path in paths]
    figures = {"parse": time_on(sources, parse), "lineage": time_on(sources, trace_columns)}
    json.dump({"version": sqlglot.__version__, **figures}, sys.stdout)
