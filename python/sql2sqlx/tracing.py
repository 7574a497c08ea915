"""Lineage: which tables and columns feed which."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from ._library import OK, BlockCallback, Run, decode, encode
from .converter import Input, start_run, warnings_of
from .errors import LexError
from .model import ReportWarning, as_frame
from .options import Pipelines, layers_of

_Record = TypeVar("_Record", "LineageObject", "LineageStatement", "ColumnEdge")


@dataclass
class LineageObject:
    """A table, view, function, procedure or model. It is external if nothing here writes it."""

    name: str
    type: str
    external: bool
    sources: list[str]
    columns: list[str]


@dataclass
class LineageStatement:
    """A top-level statement. It is not complete if tables may be missing, as with dynamic SQL."""

    path: str
    line: int
    kind: str
    reads: list[str]
    writes: list[str]
    complete: bool


@dataclass
class ColumnEdge:
    """One source of one column. An unknown source has a `reason`, and may have no table."""

    table: str
    column: str
    source_table: str | None
    source_column: str
    path: str
    line: int
    kind: str = "unknown"
    reason: str | None = None


def _reach(start: str, arcs: Iterable[tuple[str, str]]) -> set[str]:
    following = defaultdict(list)
    for one, other in arcs:
        following[one].append(other)
    reached, pending = set[str](), [start]
    while pending:
        fresh = set(following[pending.pop()]) - reached
        reached |= fresh
        pending += fresh
    return reached - {start}


@dataclass
class Lineage:
    """The lineage of some SQL. In a notebook it shows the viewer."""

    objects: dict[str, LineageObject]
    statements: list[LineageStatement]
    columns: list[ColumnEdge]
    unknown_columns: list[ColumnEdge]
    failed_files: list[str]
    warnings: list[ReportWarning]
    _request: tuple[Input, Pipelines, Mapping[str, Any]] = field(repr=False, compare=False)

    def _arcs(self) -> list[tuple[str, str]]:
        return [(source, each.name) for each in self.objects.values() for source in each.sources]

    def upstream(self, name: str) -> set[str]:
        """All that feeds an object, at any distance. An unknown name raises KeyError."""
        return _reach(self.objects[name].name, ((fed, source) for source, fed in self._arcs()))

    def downstream(self, name: str) -> set[str]:
        """All that an object feeds, at any distance. An unknown name raises KeyError."""
        return _reach(self.objects[name].name, self._arcs())

    def render(self, form: str = "html") -> str:
        """The lineage in a format of `--format`, such as "mermaid". It reads the input again."""
        return _trace(*self._request, form)[1]

    def _repr_html_(self) -> str:
        return as_frame(self.render("html"))


def _trace(
    source: Input, pipelines: Pipelines, settings: Mapping[str, Any], form: str
) -> tuple[Run, str]:
    run = start_run(source, None, pipelines, {**settings, "format": form})
    return run, "".join(str(output.contents.content) for output in run.each("output"))


def _read(record: type[_Record], entries: list[dict[str, Any]]) -> list[_Record]:
    names = {each.name for each in fields(record)}
    return [record(**{key: entry[key] for key in names & entry.keys()}) for entry in entries]


def lineage(source: Input, *, pipeline: Pipelines = (), **settings: Any) -> Lineage:
    """Traces a file, a folder or several texts. The arguments are those of `convert`.

    >>> found = lineage({"a.sql": "CREATE VIEW shop.ids AS SELECT id FROM raw.orders"})
    >>> found.upstream("shop.ids"), found.columns[0].source_column
    ({'raw.orders'}, 'id')
    """
    given = list(pipeline) if isinstance(pipeline, list | tuple) else [pipeline]
    request = (source, [*given, "lineage"], settings)
    run, text = _trace(*request, "json")
    whole = json.loads(text)
    return Lineage(
        {each.name: each for each in _read(LineageObject, whole["objects"])},
        _read(LineageStatement, whole["statements"]),
        _read(ColumnEdge, whole["columns"]),
        _read(ColumnEdge, whole["unknown_columns"]),
        whole["failed_files"],
        warnings_of(run),
        request,
    )


def scan(sql: str, callback: Callable[[str, str, str, str, str, str, int], object]) -> None:
    """Calls callback(parent, table, alias, query_alias, joins, operation, level) for each block.

    >>> scan("SELECT id FROM shop.orders AS o", lambda *block: print(block))
    ('ROOT', 'ROOT', 'ROOT', '', '', 'NONE', 0)
    ('ROOT', 'shop.orders', 'o', '', '', 'SELECT', 1)
    """
    rows: list[tuple[Any, ...]] = []

    # The caller's function runs afterwards, on its own thread, where it can raise.
    def collect(_statement: int, pointer: Any, _data: int) -> int:
        block = pointer.contents
        names = (block.parent, block.table, block.alias, block.query_alias, block.joins)
        rows.append((*map(decode, names), decode(block.operation), block.level))
        return OK

    text = encode(sql)
    run = Run(layers_of("lineage", {}), "scan", text, len(text), BlockCallback(collect), None)
    for failure in (pointer.contents for pointer in run.each("failure")):
        raise LexError(decode(failure.message), failure.position.line, failure.position.column)
    for row in rows:
        callback(*row)
