"""What each statement of one text would become, before the texts are linked."""

from dataclasses import dataclass, field
from typing import Any

from ._library import Run, decode, encode, encode_path, follow
from .converter import warnings_of
from .errors import ConversionError
from .model import ActionType, ReportWarning, TableName
from .options import ConversionOptions, layers_of, settings_of
from .splitter import RawStatement


@dataclass
class ActionDraft:
    """An action before it has a name or edges. `body` is its SQL as the source has it."""

    action_type: ActionType
    target: TableName | None
    original_kind: str
    body: str
    source_line: int
    warnings: list[ReportWarning] = field(default_factory=list)


@dataclass
class ParsedFile:
    """`error` says why the text could not be read; it then has no drafts."""

    path: str
    relpath: str
    text: str
    drafts: list[ActionDraft] = field(default_factory=list)
    statements: int = 0
    error: str | None = None


def table_name_of(mention: Any) -> TableName:
    name = mention.name
    return TableName(str(name.project) or None, str(name.dataset) or None, str(name.leaf))


def _give_warnings(drafts: list[ActionDraft], warnings: list[ReportWarning]) -> None:
    """Each goes to the last draft that starts at or before its line."""
    index = 0
    for warning in warnings if drafts else ():
        while index + 1 < len(drafts) and drafts[index + 1].source_line <= warning.line:
            index += 1
        drafts[index].warnings.append(warning)


def parse_source(path: str, relpath: str, text: str, opts: ConversionOptions) -> ParsedFile:
    """Reads one text. Bad SQL raises nothing, and sets `error`."""
    data = encode(text)
    run = Run(
        layers_of("convert", settings_of(opts)), "parse", encode_path(relpath), data, len(data)
    )
    parsed = ParsedFile(path, relpath, text)
    for failure in (pointer.contents for pointer in run.each("failure")):
        place = f"line {failure.position.line}, column {failure.position.column}"
        parsed.error = f"{place}: {decode(failure.message)}"
        return parsed
    file = run.ask("run").contents.files[0].contents
    sql = encode(str(file.text))
    parsed.statements = sum(not statement.outer for statement in follow(file.statements))
    parsed.drafts = [
        ActionDraft(
            list(ActionType)[action.type],
            table_name_of(action.target.contents) if action.target else None,
            decode(action.label),
            decode(sql[action.body.start : action.body.end]),
            action.first.contents.line,
        )
        for action in follow(file.actions)
    ]
    _give_warnings(parsed.drafts, warnings_of(run))
    return parsed


def classify_statement(stmt: RawStatement, text: str, opts: ConversionOptions) -> ActionDraft:
    """The draft of one statement of `text`, taken by itself."""
    lines_before = "\n" * text.count("\n", 0, stmt.start)
    parsed = parse_source("", "input.sql", lines_before + text[stmt.start : stmt.end], opts)
    if not parsed.drafts:
        raise ConversionError(parsed.error or "the statement is empty")
    return parsed.drafts[0]
