"""Reading a generated project with the real dbt, offline and without its usage statistics."""

import json
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import jinja2

from .engine import install_dbt


def run_parse(project: Path, variables: Mapping[str, str]) -> subprocess.CompletedProcess[str]:
    """`dbt parse`, which unlike dbt's other commands does not contact BigQuery."""
    # The folder has namespace packages that only `site` puts together.
    program = (
        f"import site; site.addsitedir({str(install_dbt())!r}); import dbt.cli.main as m; m.cli()"
    )
    flags = ["--no-partial-parse", "--no-send-anonymous-usage-stats", "--warn-error"]
    return subprocess.run(
        [sys.executable, "-S", "-c", program, "parse", *flags, "--vars", json.dumps(variables)],
        cwd=project,
        env={**os.environ, "DO_NOT_TRACK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )


class DbtProject:
    """The manifest of a project that parses. Models and tests go by their names."""

    def __init__(self, project: Path, variables: Mapping[str, str] | None = None) -> None:
        process = run_parse(project, variables or {})
        assert process.returncode == 0, process.stdout + process.stderr
        manifest = json.loads((project / "target" / "manifest.json").read_bytes())
        self.by_id: dict[str, Any] = {**manifest["nodes"], **manifest["sources"]}
        self.nodes = {node["name"]: node for node in manifest["nodes"].values()}
        self.sources = {
            (source["source_name"], source["name"]): source
            for source in manifest["sources"].values()
        }
        self.macros = {
            macro["name"]: macro["macro_sql"]
            for macro in manifest["macros"].values()
            if macro["package_name"] == "warehouse"
        }

    @staticmethod
    def table_of(node: Mapping[str, str]) -> str:
        return ".".join([node["database"], node["schema"], node.get("alias") or node["identifier"]])

    @property
    def edges(self) -> set[tuple[str, str]]:
        """(earlier, later) for each edge between two models, by project.dataset.table."""
        return {
            (self.table_of(self.by_id[need]), self.table_of(node))
            for name, node in self.by_id.items()
            if name.startswith("model.")
            for need in node["depends_on"]["nodes"]
            if need.startswith("model.")
        }

    def render(self, name: str, variables: Mapping[str, str], *, incremental: bool = False) -> str:
        """A model's header and SQL, as Jinja gives them with dbt's names for tables."""
        node = self.nodes[name]
        environment = jinja2.Environment(undefined=jinja2.StrictUndefined)
        return environment.from_string(node["raw_code"]).render(
            config=lambda **_: "",
            set_sql_header=lambda _, caller: caller(),
            ref=lambda model: f"`{self.table_of(self.nodes[model])}`",
            source=lambda *source: f"`{self.table_of(self.sources[source])}`",
            this=f"`{self.table_of(node)}`",
            var=lambda key, *default: (
                variables[key] if not default else variables.get(key, *default)
            ),
            is_incremental=lambda: incremental,
            target=SimpleNamespace(project=node["database"], schema="dbt"),
        )
