"""What a conversion gives back. All are plain dataclasses that can be pickled."""

import enum
import html
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ._library import Run, decode, encode
from .errors import ConversionError
from .options import (
    ConversionOptions,
    IfNotExistsStrategy,
    InsertStrategy,
    Layout,
    MergeStrategy,
    PlainCreateStrategy,
)

__all__ = [
    "ActionType",
    "ConversionOptions",
    "ConversionReport",
    "ConversionResult",
    "IfNotExistsStrategy",
    "InsertStrategy",
    "Layout",
    "MergeStrategy",
    "PlainCreateStrategy",
    "ReportWarning",
    "SqlxFile",
    "TableName",
    "Verdict",
]


class ActionType(str, enum.Enum):
    """The types of action, in the order of their numbers in the library."""

    OPERATIONS = "operations"
    TABLE = "table"
    VIEW = "view"
    INCREMENTAL = "incremental"
    ASSERTION = "assertion"
    DECLARATION = "declaration"


@dataclass(frozen=True)
class TableName:
    """A name as it was spelled. A part that it left out is None."""

    project: str | None
    dataset: str | None
    table: str

    @staticmethod
    def from_parts(parts: Sequence[str]) -> "TableName":
        """From [table], [dataset, table] or [project, dataset, table]."""
        if not 1 <= len(parts) <= 3:
            raise ValueError(f"a table's name has one to three parts, not {len(parts)}")
        project, dataset = [None, None, *parts[:-1]][-2:]
        return TableName(project, dataset, parts[-1])

    def resolve(self, default_project: str | None, default_dataset: str | None) -> "TableName":
        """The name with these defaults for the parts that it lacks."""
        return TableName(
            self.project or default_project, self.dataset or default_dataset, self.table
        )

    def key(self) -> tuple[str | None, str | None, str]:
        return (self.project, self.dataset, self.table)

    def display(self) -> str:
        """The parts that it has, joined by dots."""
        return ".".join(part for part in self.key() if part)


@dataclass
class SqlxFile:
    """The file of one action. A declaration that no statement gave has no source."""

    relpath: str
    content: str
    action_type: ActionType
    action_name: str
    source_path: str = ""
    source_line: int = 0


@dataclass
class ReportWarning:
    """`sql2sqlx --explain CODE` says what to do. One about the whole run has no path."""

    code: str
    message: str
    path: str = ""
    line: int = 0
    column: int = field(default=0, compare=False)
    severity: str = field(default="warning", compare=False)


@dataclass
class ConversionReport:
    """The first nine keys of the JSON report."""

    files_read: int = 0
    statements: int = 0
    actions_by_type: dict[str, int] = field(default_factory=dict)
    refs_rewritten: int = 0
    refs_unresolved: list[str] = field(default_factory=list)
    warnings: list[ReportWarning] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    elapsed_seconds: float = 0.0
    input_bytes: int = 0

    def to_dict(self) -> dict[str, Any]:
        """The report as json.dumps takes it."""
        return asdict(self)


@dataclass
class Verdict:
    """Whether the project is ready to run. `verified` says whether it was compiled."""

    ready: bool
    verified: bool
    reasons: list[str]
    sentence: str


def as_frame(page: str) -> str:
    """A whole page for a notebook's cell. Its scripts can't reach the notebook."""
    return (
        '<iframe sandbox="allow-scripts" style="width: 100%; height: 720px; border: 0" '
        f'srcdoc="{html.escape(page)}"></iframe>'
    )


@dataclass
class ConversionResult:
    """A converted project. In a notebook it shows its review page."""

    files: list[SqlxFile]
    report: ConversionReport
    # What is no action's file, by its path from the output folder: "../workflow_settings.yaml".
    other_files: dict[str, str] = field(default_factory=dict)
    verdict: Verdict | None = None
    # Why the command would exit with 3, as after `verify` or `fail_on`.
    failed_gates: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._run: Run | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_run": None}

    def check(self) -> "ConversionResult":
        """Raises ConversionError if a file or a gate failed, and otherwise returns the result."""
        for path, message in self.report.failures.items():
            raise ConversionError(f"{path}: {message}", path)
        if self.failed_gates:
            raise ConversionError("; ".join(self.failed_gates))
        return self

    def render_report(self, form: str = "html") -> str:
        """The whole report as "json", "sarif", "markdown" or "html"."""
        if self._run is None:
            raise ConversionError("a result that was copied or pickled has only its fields")
        text = self._run.ask("report", encode(form))
        if text is None:
            raise ValueError(f"there is no report format {form!r}")
        return decode(text)

    def _repr_html_(self) -> str | None:
        return None if self._run is None else as_frame(self.render_report("html"))
