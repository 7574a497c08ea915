"""Converting SQL, and writing the result."""

import json
import os
import warnings
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from . import _structs
from ._library import OUTPUT_BESIDE, OUTPUT_NESTED, Run, decode, encode_path, lend, library
from .errors import ConversionError
from .model import ActionType, ConversionReport, ConversionResult, ReportWarning, SqlxFile, Verdict
from .options import ConversionOptions, Pipelines, layers_of, settings_of

AnyPath = str | os.PathLike[str]

# The path of a file or a folder, or texts by the paths that they would have in a folder.
Input = AnyPath | Mapping[str, str]


def start_run(
    source: Input, output_dir: AnyPath | None, pipelines: Pipelines, settings: Mapping[str, Any]
) -> Run:
    if isinstance(source, Mapping):
        texts = [_structs.Source(encode_path(name), lend(sql)) for name, sql in source.items()]
        given = (_structs.Source * len(texts))(*texts)
        run = Run(layers_of(pipelines, settings), "convert_sources", given, len(texts))
        if output_dir is not None:
            run.write(output_dir)
        return run
    if output_dir is not None:
        layers = layers_of(pipelines, {**settings, "output": output_dir})
        return Run(layers, "convert", encode_path(source))
    if os.path.isdir(source):
        return Run(layers_of(pipelines, settings), "convert_directory", encode_path(source), None)
    return Run(layers_of(pipelines, settings), "convert_file", encode_path(source))


def warnings_of(run: Run) -> list[ReportWarning]:
    return [
        ReportWarning(
            decode(found.code.contents.name),
            decode(found.message),
            decode(found.path),
            found.position.line,
            found.position.column,
            decode(library().s2x_severity_name(found.code.contents.severity)),
        )
        for found in (pointer.contents for pointer in run.each("warning"))
    ]


def _result_of(run: Run) -> ConversionResult:
    whole = json.loads(run.ask("report", b"json"))
    report = ConversionReport(**{each.name: whole[each.name] for each in fields(ConversionReport)})
    report.warnings = warnings_of(run)
    result = ConversionResult([], report, failed_gates=[decode(why) for why in run.each("gate")])
    for output in (pointer.contents for pointer in run.each("output")):
        path = ("../" if output.flags & OUTPUT_BESIDE else "") + os.fsdecode(output.path)
        if output.action_type:
            kind, name = ActionType(decode(output.action_type)), decode(output.action_name)
            source = decode(output.source_path), output.source_line
            result.files.append(SqlxFile(path, str(output.content), kind, name, *source))
        else:
            result.other_files[path] = str(output.content)
    if verdict := run.ask("verdict"):
        result.verdict = Verdict(**whole["verdict"], sentence=decode(verdict.contents.sentence))
    result._run = run
    return result


def convert(
    source: Input,
    output_dir: AnyPath | None = None,
    options: ConversionOptions | None = None,
    *,
    pipeline: Pipelines = "convert",
    **settings: Any,
) -> ConversionResult:
    """Converts a file, a folder or several texts, as the command does.

    Each other keyword is an option of a pipeline file, with `_` for `-`:

    >>> sql = {"orders.sql": "SELECT * FROM {{ env }}.orders"}
    >>> result = convert(sql, pipeline="migrate", templates=["jinja"], vars={"env": "raw"},
    ...                  tasks=[{"path": "orders.sql", "table": "shop.orders"}])
    >>> [file.relpath for file in result.files]
    ['orders.sqlx']
    """
    # Some of what the review page shows is gathered only when that is the format. A run that
    # writes a folder may write a report too, so its format is left alone.
    for_page = {"report_format": "html"} if output_dir is None else {}
    chosen = for_page | settings_of(options) | settings
    return _result_of(start_run(source, output_dir, pipeline, chosen))


def convert_string(
    sql: str, options: ConversionOptions | None = None, name: str = "input.sql"
) -> ConversionResult:
    """Converts one text, as if it were a file with this name.

    >>> convert_string("CREATE VIEW shop.one AS SELECT 1 AS id").files[0].action_type.value
    'view'
    """
    return convert({name: sql}, None, options)


def convert_file(path: AnyPath, options: ConversionOptions | None = None) -> ConversionResult:
    """Converts one file, and writes nothing."""
    if not os.path.isfile(path):
        raise ConversionError(f"{os.fspath(path)} is not a file", os.fspath(path))
    return convert(path, None, options)


def convert_directory(
    input_dir: AnyPath, output_dir: AnyPath | None = None, options: ConversionOptions | None = None
) -> ConversionResult:
    """Converts a folder. With `output_dir` it writes there, as --overwrite does."""
    if not os.path.isdir(input_dir):
        raise NotADirectoryError(f"{os.fspath(input_dir)} is not a folder")
    return convert(input_dir, output_dir, options, overwrite=True)


def write_result(result: ConversionResult, output_dir: AnyPath) -> None:
    """Writes a result's files, as they are now, as --overwrite does.

    A path that leaves the folder raises ConversionError, and nothing is written. If an edited file
    is replaced, a copy of it is kept, and a UserWarning says so.
    """
    run = start_run({}, None, "convert", {"overwrite": True})
    held = [(file.relpath, file.content, 0) for file in result.files]
    for path, text in result.other_files.items():
        flags = OUTPUT_BESIDE | OUTPUT_NESTED if path.startswith("../") else 0
        held.append((path.removeprefix("../"), text, flags))
    for path, text, flags in held:
        if error := run.ask("hold", encode_path(path), lend(text), flags):
            raise ConversionError(decode(error), path)
    run.write(output_dir)
    for warning in warnings_of(run):
        if warning.code == "OUTPUT_BACKED_UP":
            warnings.warn(warning.message, stacklevel=2)
