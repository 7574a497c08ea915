"""The Python package on this build, its manual, and the recipes for CI."""

import os
import re
import subprocess
import sys

import pytest
import yaml
from harness import BINARY, BUILD, REPOSITORY, dataform_cli, write_tree

ENVIRONMENT = {
    **os.environ,
    "PYTHONPATH": str(REPOSITORY / "python"),
    "PYTHONDONTWRITEBYTECODE": "1",
    "SQL2SQLX_PREFIX": str(BUILD),
}


def python(*arguments, cwd):
    run = subprocess.run(
        [sys.executable, *arguments], cwd=cwd, env=ENVIRONMENT, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.unsanitized
def test_the_package(tmp_path):
    write_tree(tmp_path, {"test_it.py": (REPOSITORY / "tests/python_package.py").read_text()})
    python("-m", "pytest", "-q", "--tb=short", f"--basetemp={tmp_path}/run", cwd=tmp_path)


@pytest.mark.unsanitized
def test_the_examples_of_the_manual_and_of_the_docstrings(tmp_path):
    script = """
import doctest, sys
from sql2sqlx import converter, lexer, refs, splitter, tracing
results = [doctest.testmod(module) for module in (converter, lexer, refs, splitter, tracing)]
results.append(doctest.testfile(sys.argv[1], module_relative=False))
sys.exit(any(each.failed or not each.attempted for each in results))
"""
    python("-c", script, REPOSITORY / "docs/python.md", cwd=tmp_path)


def test_the_workflow_of_the_manual_passes_and_then_fails_on_a_change(sql2sqlx, tmp_path):
    """scripts/test-package also runs the steps that install."""
    blocks = re.findall(r"(?s)```yaml\n(.*?)```", (REPOSITORY / "docs/ci.md").read_text())
    (workflow,) = [yaml.safe_load(block) for block in blocks if "runs-on" in block]
    steps = [step["run"] for step in workflow["jobs"]["sql2sqlx"]["steps"] if "run" in step]
    script = "\n".join(step for step in steps if step.startswith("sql2sqlx"))
    write_tree(tmp_path, {"sql/a.sql": "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x"})
    sql2sqlx("sql", "-o", "dataform/definitions", "--init-project", "--report", "baseline.json")
    path = os.pathsep.join([str(BINARY.parent), str(dataform_cli().parent), os.environ["PATH"]])
    for sql, code in (("1 AS x", 0), ("2 AS x", 3)):
        write_tree(tmp_path, {"sql/a.sql": f"CREATE OR REPLACE TABLE d.a AS SELECT {sql}"})
        run = subprocess.run(
            ["bash", "-ec", script], cwd=tmp_path, env={**os.environ, "PATH": path}
        )
        assert run.returncode == code
        assert (tmp_path / "sql2sqlx.sarif").exists()
