"""Compiling a generated project with the real Dataform, at the versions in package.json."""

import fcntl
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from .places import REPOSITORY

MODULES = REPOSITORY / "node_modules"
SECTIONS = {
    "tables": "table",
    "operations": "operations",
    "assertions": "assertion",
    "declarations": "declaration",
}


def dataform_cli() -> Path:
    """The pinned `dataform` command, which is installed on first use."""
    command = MODULES / ".bin" / "dataform"
    with (REPOSITORY / "package.json").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not command.exists():
            subprocess.run(["npm", "ci", "--silent"], cwd=REPOSITORY, check=True)
    return command


def full_name(target: Mapping[str, str]) -> str:
    return ".".join(target.get(part, "") for part in ("database", "schema", "name"))


@dataclass(eq=False)
class Action:
    """One compiled action. `needs` are its edges; `raw` is all that the compiler said of it."""

    target: str  # project.dataset.name
    type: str
    raw: dict[str, Any] = field(repr=False)
    needs: list["Action"] = field(repr=False, default_factory=list)

    @property
    def name(self) -> str:
        return str(self.raw["target"]["name"])

    @property
    def sql(self) -> str:
        return "\n---\n".join(self.raw.get("queries", [self.raw.get("query", "")])).strip()

    @property
    def body(self) -> str:
        """`sql` without the comment that says where it came from."""
        return re.sub(r"\A-- source: .*\n", "", self.sql).strip()

    @property
    def pre_operations(self) -> str:
        return "\n---\n".join(self.raw.get("preOps", [])).strip()

    @property
    def tags(self) -> list[str]:
        return list(self.raw.get("tags", []))

    @property
    def disabled(self) -> bool:
        return bool(self.raw.get("disabled"))

    @property
    def ancestors(self) -> set["Action"]:
        """All that must finish before it starts."""
        found: set[Action] = set()
        pending = list(self.needs)
        while pending:
            action = pending.pop()
            if action not in found:
                found.add(action)
                pending += action.needs
        return found


class Graph:
    """A compiled project. An action goes by "name", "dataset.name" or "project.dataset.name"."""

    def __init__(self, raw: dict[str, Any]) -> None:
        self.raw = raw
        self.errors = [
            f"{error.get('fileName')}: {error.get('message')}"
            for error in raw.get("graphErrors", {}).get("compilationErrors", [])
        ]
        self.actions = [
            Action(full_name(item["target"]), item.get("type", kind), item)
            for section, kind in SECTIONS.items()
            for item in raw.get(section, [])
        ]
        by_target = {action.target: action for action in self.actions}
        for action in self.actions:
            targets = map(full_name, action.raw.get("dependencyTargets", []))
            action.needs = [by_target[target] for target in targets if target in by_target]

    def __getitem__(self, name: str) -> Action:
        found = [action for action in self.actions if f".{action.target}".endswith(f".{name}")]
        assert len(found) == 1, f"{name} fits {len(found)} of {self.actions}"
        return found[0]

    @property
    def types(self) -> dict[str, str]:
        """The type of each action, by its bare name."""
        return {action.name: action.type for action in self.actions}

    @property
    def edges(self) -> set[tuple[str, str]]:
        """(earlier, later) for each edge, by bare names."""
        return {(need.name, action.name) for action in self.actions for need in action.needs}

    def needs(self, name: str) -> set[str]:
        return {action.name for action in self[name].needs}

    def ancestors(self, name: str) -> set[str]:
        return {action.name for action in self[name].ancestors}


def compile_with_core(project: Path, settings: dict[str, Any]) -> str:
    config = {
        "warehouse": "bigquery",
        "defaultDatabase": settings["defaultProject"],
        "defaultSchema": settings["defaultDataset"],
        "defaultLocation": settings["defaultLocation"],
        "assertionSchema": settings["defaultAssertionDataset"],
        "schemaSuffix": settings.get("datasetSuffix", ""),
        "vars": settings["vars"],
    }
    script = Path(__file__).with_name("compile.js")
    return output_of("node", script, project.resolve(), json.dumps(config))


def compile_with_cli(project: Path, settings: dict[str, Any]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        shutil.copytree(project / "definitions", copy / "definitions")
        # The CLI refuses a symbolic link here.
        shutil.copytree(MODULES / "@dataform/core", copy / "node_modules/@dataform/core")
        (copy / "package.json").write_text("{}")
        (copy / "workflow_settings.yaml").write_text(yaml.safe_dump(settings))
        return output_of(dataform_cli(), "compile", copy, "--json", "--timeout", "5m")


def output_of(*command: str | Path) -> str:
    # Through a file, because Node drops what a pipe has not taken when it exits.
    with tempfile.TemporaryFile() as output:
        process = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=False)
        output.seek(0)
        text = output.read().decode()
    assert "{" in text, f"the compiler printed no graph\n{process.stderr.decode()}"
    return text[text.index("{") :]


def compile_project(
    project: Path,
    *,
    cli: bool = False,
    check: bool = True,
    suffix: str = "",
    variables: Mapping[str, str] | None = None,
) -> Graph:
    """Compiles project/definitions with the settings beside it, and fails the test on an error.

    It calls Dataform's core directly, which takes a tenth of the time; `cli` runs
    `dataform compile` instead. `suffix` is a dataset suffix, and `variables` override `vars`.
    """
    dataform_cli()
    settings = yaml.safe_load((project / "workflow_settings.yaml").read_bytes())
    settings.pop("dataformCoreVersion", None)  # the CLI would install it on every compile
    settings["vars"] = {**(settings.get("vars") or {}), **(variables or {})}
    if suffix:
        settings["datasetSuffix"] = suffix
    text = (compile_with_cli if cli else compile_with_core)(project, settings)
    graph = Graph(json.JSONDecoder().raw_decode(text)[0])
    assert not (check and graph.errors), "\n".join(graph.errors)
    return graph
