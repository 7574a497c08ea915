"""Turns BigQuery SQL into a Dataform project, and maps its lineage. The work is done in C."""

from ._library import decode as _decode
from ._library import library as _library_functions
from .converter import convert, convert_directory, convert_file, convert_string, write_result
from .errors import ConversionError, LexError, OptionError, SplitError, Sql2SqlxError
from .model import (
    ActionType,
    ConversionReport,
    ConversionResult,
    ReportWarning,
    SqlxFile,
    TableName,
    Verdict,
)
from .options import (
    ConversionOptions,
    IfNotExistsStrategy,
    InsertStrategy,
    Layout,
    MergeStrategy,
    PlainCreateStrategy,
)
from .parser import ActionDraft, ParsedFile, parse_source
from .tracing import ColumnEdge, Lineage, LineageObject, LineageStatement, lineage, scan

__version__ = _decode(_library_functions().s2x_version())

__all__ = [
    "ActionDraft",
    "ActionType",
    "ColumnEdge",
    "ConversionError",
    "ConversionOptions",
    "ConversionReport",
    "ConversionResult",
    "IfNotExistsStrategy",
    "InsertStrategy",
    "Layout",
    "LexError",
    "Lineage",
    "LineageObject",
    "LineageStatement",
    "MergeStrategy",
    "OptionError",
    "ParsedFile",
    "PlainCreateStrategy",
    "ReportWarning",
    "SplitError",
    "Sql2SqlxError",
    "SqlxFile",
    "TableName",
    "Verdict",
    "__version__",
    "convert",
    "convert_directory",
    "convert_file",
    "convert_string",
    "lineage",
    "parse_source",
    "scan",
    "write_result",
]
