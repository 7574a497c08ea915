"""Fixtures for the behaviour tests. What they return is described in harness/.

def test_a_reader_waits_for_its_table(convert):
    result = convert({"a.sql": "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x",
                      "b.sql": "CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.a"})
    assert result.codes == []
    assert '${ref("d", "a")}' in result.files["b.sqlx"]
    assert result.compile().edges == {("a", "b")}
"""

import itertools
import json
import subprocess

import pytest
import yaml

pytest.register_assert_rewrite("harness")

from harness import BUILD, Conversion, build_setting, run_program, write_tree  # noqa: E402
from harness.browser import Browser  # noqa: E402


def pytest_runtest_setup(item):
    if item.get_closest_marker("unsanitized") and "-fsanitize" in build_setting("CMAKE_C_FLAGS"):
        pytest.skip("cannot run under a sanitizer")


@pytest.fixture
def sql2sqlx(tmp_path):
    """sql2sqlx(*arguments, expect=0, stdin=, env=) runs the program in tmp_path: a Run."""

    def run(*arguments, cwd=tmp_path, **settings):
        return run_program(*arguments, cwd=cwd, **settings)

    return run


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An install of the build, which has since been moved."""
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True)
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def estate(tmp_path):
    """estate({path: text or bytes}) is a new folder, <somewhere>/sql, that holds those files.

    A lone text stands for {"input.sql": text}.
    """
    numbers = itertools.count(1)

    def write(files):
        files = {"input.sql": files} if isinstance(files, str | bytes) else files
        return write_tree(tmp_path / f"estate{next(numbers)}" / "sql", files)

    return write


@pytest.fixture
def convert(estate):
    """convert(files, *flags, expect=0) converts a new estate to a project: a Conversion.

    `pipeline` is the YAML of a pipeline file, or a dict of it. `options` is short for a pipeline
    that extends `convert` with those options. `beside` holds more files to put next to it.
    """

    def run(files, *flags, pipeline=None, options=None, beside=None, **settings):
        folder = write_tree(estate(files).parent, beside or {})
        if options is not None:
            pipeline = {"extends": "convert", **(pipeline or {}), "options": options}
        if isinstance(pipeline, dict):
            pipeline = yaml.safe_dump(pipeline, sort_keys=False)
        if pipeline is not None:
            write_tree(folder, {"pipeline.yaml": pipeline})
            flags = ("--pipeline", "pipeline.yaml", *flags)
        outputs = ("-o", "project/definitions", "--init-project", "--report", "report.json")
        finished = run_program("sql", *outputs, *flags, cwd=folder, **settings)
        return Conversion(**vars(finished), folder=folder)

    return run


@pytest.fixture
def native(convert):
    """native(files, *flags, **options) converts with `native`, in the default project `p`."""

    def run(files, *flags, beside=None, **options):
        pipeline = {"extends": "native", "options": {"default-project": "p", **options}}
        return convert(files, *flags, pipeline=pipeline, beside=beside)

    return run


@pytest.fixture
def lineage(estate, sql2sqlx):
    """lineage(files, *flags) is the lineage of a new estate: parsed JSON, or text with `form`."""

    def run(files, *flags, form=None):
        flags = ("--pipeline", "lineage", "--format", form or "json", *flags)
        printed = sql2sqlx(estate(files), *flags).stdout
        return printed if form else json.loads(printed)

    return run


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """One tab of headless Chromium."""
    tab = Browser(tmp_path_factory.mktemp("browser"))
    yield tab
    tab.close()
