"""Running sql2sqlx as a user does, and reading what it left behind."""

import json
import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from .dataform import Graph, compile_project
from .places import BINARY

# A sanitizer exits with 1 by default, which is also the program's code for a failed file.
SANITIZER_EXIT = 66
SANITIZERS = {
    name: f"exitcode={SANITIZER_EXIT}:halt_on_error=1:{os.environ.get(name, '')}"
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS")
}


def write_tree(folder: Path, files: Mapping[str, str | bytes]) -> Path:
    """Writes each file byte for byte, with the folders that it needs."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def read_tree(folder: Path) -> dict[str, str]:
    """Every file under a folder but the manifest, by relative path, with line ends as they are."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes().decode()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != ".sql2sqlx-manifest"
    }


@dataclass
class Run:
    exit_code: int
    stdout: str
    stderr: str


def run_program(
    *arguments: object,
    expect: int | None = 0,
    stdin: str | bytes = b"",
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    binary: Path = BINARY,
) -> Run:
    """Fails the test on a crash, and on any exit code but `expect`; None allows any."""
    process = subprocess.run(
        [binary, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **SANITIZERS, **(env or {})},
        timeout=300,
        check=False,
    )
    run = Run(process.returncode, process.stdout.decode(), process.stderr.decode(errors="replace"))
    allowed = range(4) if expect is None else [expect]
    assert run.exit_code in allowed, f"exit code {run.exit_code}\n{run.stderr}"
    return run


@dataclass
class Conversion(Run):
    """A run in `folder`, from sql/ to project/definitions/, with report.json."""

    folder: Path

    @property
    def source(self) -> Path:
        return self.folder / "sql"

    @property
    def project(self) -> Path:
        return self.folder / "project"

    @property
    def definitions(self) -> Path:
        return self.project / "definitions"

    @cached_property
    def files(self) -> dict[str, str]:
        """The generated files, by their paths under definitions/, without the manifest."""
        return read_tree(self.definitions)

    @property
    def text(self) -> str:
        """The only generated file."""
        assert len(self.files) == 1, list(self.files)
        return next(iter(self.files.values()))

    @cached_property
    def report(self) -> Any:
        return json.loads((self.folder / "report.json").read_bytes())

    @property
    def codes(self) -> list[str]:
        """The code of each warning, in the report's order."""
        return [warning["code"] for warning in self.report["warnings"]]

    def warnings(self, code: str) -> list[dict[str, Any]]:
        return [warning for warning in self.report["warnings"] if warning["code"] == code]

    def warning(self, code: str) -> dict[str, Any]:
        """The only warning with this code."""
        found = self.warnings(code)
        assert len(found) == 1, self.report["warnings"]
        return found[0]

    def compile(self, **settings: Any) -> Graph:
        """What Dataform makes of the project; see compile_project."""
        return compile_project(self.project, **settings)
