"""The plugins of sdk/examples and docs/plugins.md, built against the installed package alone."""

import os
import shutil
import subprocess
import sys
from unittest import mock

import pytest
from harness import REPOSITORY, Conversion, build_setting, dataform_cli
from harness.guide import follow_guide

# One worker builds for all.
pytestmark = pytest.mark.xdist_group("example_plugins")


@pytest.fixture(scope="module")
def environment(prefix):
    """That of a user who has the install on PATH."""
    return {
        "PATH": os.pathsep.join([str(prefix / "bin"), os.environ["PATH"]]),
        "PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"),
        "CFLAGS": f"{build_setting('CMAKE_C_FLAGS')} -Wall -Wextra -Werror",
    }


@pytest.fixture(scope="module")
def built_examples(tmp_path_factory, environment):
    copies = shutil.copytree(REPOSITORY / "sdk/examples", tmp_path_factory.mktemp("sdk") / "copy")
    for example in copies.glob("*/CMakeLists.txt"):
        for arguments in (["-S", ".", "-B", "build"], ["--build", "build"]):
            subprocess.run(
                ["cmake", *arguments], cwd=example.parent, env=os.environ | environment, check=True
            )
    return copies


@pytest.fixture
def example(built_examples, prefix):
    """example(name) is the flags that load it, and example.binary the installed program."""

    def flags(name):
        folder = built_examples / name
        return "--plugin-path", folder / "build", "--pipeline", folder / "pipeline.yaml"

    flags.binary = prefix / "bin/sql2sqlx"
    return flags


@pytest.mark.unsanitized
def test_the_guide_builds_and_runs_a_first_strategy(tmp_path, environment):
    follow_guide("plugins.md", tmp_path, environment)
    assert (tmp_path / "build/exports.so").exists()


def test_asserts_become_an_assertion(convert, example):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE p.d.a AS SELECT 1 AS x",
        "checks.sql": "ASSERT EXISTS (SELECT 1 FROM p.d.a) AS 'no rows'; -- why\nASSERT 1 < 2;",
        "script.sql": "DELETE FROM p.d.other WHERE TRUE; ASSERT TRUE;",
    }
    verify = ("--verify", "--dataform", dataform_cli())
    graph = convert(files, *example("assertions"), *verify, binary=example.binary).compile()
    assert graph.types == {"a": "table", "checks": "assertion", "script": "operations"}
    assert graph.needs("checks") == {"a"}
    assert graph["checks"].body.splitlines()[:2] == [
        "SELECT failure FROM (SELECT ( EXISTS (SELECT 1 FROM `p.d.a`) ) AS holds, 'no rows'"
        " AS failure) WHERE holds IS NOT TRUE UNION ALL -- why",
        "SELECT failure FROM (SELECT ( 1 < 2) AS holds, 'line 2'"
        " AS failure) WHERE holds IS NOT TRUE",
    ]


LAYERED = """CREATE OR REPLACE VIEW stage.orders AS SELECT * FROM raw.orders;
             CREATE OR REPLACE TABLE marts.sales AS SELECT * FROM stage.orders
             JOIN raw.rates USING (currency);"""


def test_a_mart_that_reads_raw_data_fails_the_gate(convert, example):
    flags = (*example("layers"), "--fail-on", "LAYERS_VIOLATION")
    warning = convert(LAYERED, *flags, binary=example.binary, expect=3).warning("LAYERS_VIOLATION")
    assert (warning["line"], warning["message"]) == (3, "marts.sales may not read raw.rates")

    clean = LAYERED.replace("raw.rates", "stage.rates")
    assert convert(clean, *flags, binary=example.binary).codes == []


def test_a_bad_layer_is_refused(convert, example):
    flags = (*example("layers"), "--layers-forbid", "marts")
    assert "such as marts:raw" in convert(LAYERED, *flags, binary=example.binary, expect=2).stderr


QUERIES = r"""[
  {"name": "broken", "sql": "SELECT 1,\n  'never closed"},
  {"name": "orders", "table": "marts.orders", "after": "tidy",
   "sql": "SELECT '\u00e9\ud83d\ude00' AS id FROM raw.orders"},
  {"name": "tidy",
   "sql": "DELETE FROM raw.log WHERE note = \"\u00e9\ud83d\ude00\";\nSELECT 1"},
  {"sql": "SELECT 2"}
]"""


def test_named_queries_are_read_from_json_and_a_bad_one_fails_alone(sql2sqlx, tmp_path, example):
    (tmp_path / "jobs.json").write_text(QUERIES)
    outputs = ("-o", "project/definitions", "--init-project", "--report", "report.json")
    run = sql2sqlx("jobs.json", *example("queries"), *outputs, binary=example.binary, expect=1)
    result = Conversion(**vars(run), folder=tmp_path)
    lines = QUERIES.splitlines()
    assert f"jobs.json:2:{lines[1].index(chr(39)) + 1}" in run.stderr
    assert "never closed (in broken)" in run.stderr
    assert 'jobs.json:7:3: error: this query has no "name"' in run.stderr
    orphan = result.warning("ORPHAN_SELECT")
    assert (orphan["path"], orphan["line"]) == ("jobs.json", 6)
    assert orphan["column"] == lines[5].index("SELECT 1") + 1
    orders = result.compile()["marts.orders"]
    assert orders.body == "SELECT 'é😀' AS id FROM raw.orders"
    assert any("DELETE" in need.sql for need in orders.ancestors)


def test_truncated_json_is_refused_at_its_end(sql2sqlx, tmp_path, example):
    (tmp_path / "jobs.json").write_text('[\n  {"name": "a", "sql": "SEL')
    run = sql2sqlx("jobs.json", *example("queries"), binary=example.binary, expect=2)
    assert "jobs.json:2:27: invalid JSON: it ends too soon" in run.stderr


def load_dag(source):
    """Runs a DAG file on a stand-in for Airflow, and gives the SQL of each task and the edges."""
    tasks, edges = {}, set()

    class Operator:
        def __init__(self, task_id, configuration):
            self.name = task_id
            tasks[task_id] = configuration["query"]["query"]

        def __rshift__(self, later):
            edges.add((self.name, later.name))

    airflow = mock.MagicMock(BigQueryInsertJobOperator=Operator, literal=str)
    modules = [line.split()[1] for line in source.splitlines() if line.startswith("from airflow")]
    with mock.patch.dict(sys.modules, dict.fromkeys(modules, airflow)):
        exec(source, {})
    return tasks, edges


def test_the_dag_runs_each_statement_as_written_and_in_order(sql2sqlx, estate, example):
    create = 'CREATE OR REPLACE TABLE d.t AS\r\nSELECT r"\\d" AS x, """é""" AS y, ""'
    view = "CREATE OR REPLACE VIEW d.`my view` AS SELECT x FROM d.t"
    source = estate({"a.sql": view, "b.sql": create})
    tasks, edges = load_dag(sql2sqlx(source, *example("airflow"), binary=example.binary).stdout)
    assert tasks == {"step_1_t": create, "step_2_my_view": view}
    assert edges == {("step_1_t", "step_2_my_view")}


def test_joins_without_a_condition_are_found_and_array_joins_left_alone(convert, example):
    sql = """CREATE TABLE IF NOT EXISTS d.s (payload STRUCT<items ARRAY<INT64>>);
    SELECT 1 FROM d.a, d.b;
    SELECT 1 FROM d.a CROSS JOIN (SELECT 1 FROM d.b JOIN d.c);
    WITH x AS (SELECT 1), y AS (SELECT 2) SELECT 1 FROM x, y;
    SELECT 1 FROM d.a, UNNEST(items), a.tags CROSS JOIN a.rows[0].cells LEFT JOIN a.more;
    SELECT 1 FROM d.s, payload.items;
    SELECT 1 FROM d.a JOIN d.b JOIN d.c ON b.x = c.x USING (y) NATURAL JOIN d.e;
    FROM d.a |> CROSS JOIN d.b"""
    result = convert(sql, *example("joins"), binary=example.binary)
    assert [warning["line"] for warning in result.warnings("JOINS_NO_CONDITION")] == [2, 3, 3, 4, 8]
