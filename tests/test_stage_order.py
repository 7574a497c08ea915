"""A stage cannot quietly undo an earlier one: passes are placed, and preprocessors chain."""

import pytest
from harness import built_plugin

TEMPLATES = "bigquery.templates"
READS_T = {
    "a.sql": "CREATE OR REPLACE VIEW d.top AS SELECT x FROM d.t",
    "b.sql": "CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x",
    "c.sql": "CREATE OR REPLACE TABLE archive.t AS SELECT 2 AS x",
}


def pipeline(*stages):
    return {"extends": "convert", "plugins": [str(built_plugin("latecomer"))], "stages": [*stages]}


def needs_of(graph, name):
    return {need.target.split(".", 1)[1] for need in graph[name].needs}


@pytest.mark.parametrize(
    "stage", ["latecomer.declared", {"use": "latecomer.undeclared", "before": "link.identity"}]
)
def test_a_pass_that_edits_a_name_runs_before_names_are_linked(convert, stage):
    graph = convert(READS_T, pipeline=pipeline(stage)).compile()
    assert graph["top"].body == "SELECT x FROM archive.t"
    assert needs_of(graph, "top") == {"archive.t"}


@pytest.mark.parametrize(
    ("place", "change"),
    [({}, "edited the name d.t"), ({"after": "link.identity"}, "added a use of archive.t")],
)
def test_a_late_change_fails_the_run_and_says_where_the_pass_belongs(convert, place, change):
    result = convert(READS_T, pipeline=pipeline({"use": "latecomer.undeclared", **place}), expect=2)
    assert f"it {change} at a.sql:1:47" in result.stderr
    assert "{use: latecomer.undeclared, before: link.identity}" in result.stderr
    assert not result.definitions.exists()


def test_a_late_pass_whose_change_loses_nothing_still_runs(convert):
    external = {"a.sql": READS_T["a.sql"]}
    result = convert(external, pipeline=pipeline("latecomer.undeclared", "latecomer.limit"))
    assert result.compile()["top"].body == "SELECT x FROM archive.t LIMIT 5"
    graph = convert(READS_T, pipeline=pipeline("latecomer.limit")).compile()
    assert needs_of(graph, "top") == {"d.t"}


def test_a_destination_cannot_be_taken_away_once_it_has_readers(convert):
    files = {"a.sql": READS_T["a.sql"], "b.sql": "SELECT 1 AS x"}
    options = {"destinations": [{"path": "b.sql", "table": "d.t"}]}
    result = convert(files, pipeline=pipeline("latecomer.demote"), options=options, expect=2)
    assert "changed what an action builds at b.sql:1:1" in result.stderr


def test_a_pass_with_no_right_place_is_refused(convert):
    result = convert(READS_T, pipeline=pipeline("latecomer.impossible"), expect=2)
    assert "must run before 'link.identity', but needs \"edges\"" in result.stderr


def test_bare_calls_keep_their_edge_wherever_the_pipeline_puts_them(convert):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE d.top AS SELECT twice(1) AS x",
        "b.sql": "CREATE OR REPLACE FUNCTION d.twice(x INT64) AS (2 * x)",
    }
    moved = {"stages": [{"use": "bigquery.bare-calls", "after": "link.identity"}]}
    result = convert(files, pipeline=moved, options={"default-dataset": "d"})
    assert result.compile().edges == {("twice", "top")}


VALUES = {"templates": ["jinja"], "vars": {"env": "prod"}, "parameters": {"p": "7"}}


@pytest.mark.parametrize("side", ["before", "after"])
def test_a_preprocessor_of_the_first_abi_chains_with_templates(convert, side):
    sql = "CREATE OR REPLACE TABLE {{ env }}.t AS\nSELECT @p AS OLD\nFROM OLD.a;\nSELECT 1"
    stages = pipeline({"use": "latecomer.rename", side: TEMPLATES})
    result = convert(sql, pipeline=stages, options=VALUES)
    table = result.compile(variables={"env": "dev"})["dev.t"]
    assert table.body == "SELECT 7 AS renamed\nFROM renamed.a"
    assert result.warning("ORPHAN_SELECT")["line"] == 4


@pytest.mark.parametrize("side", ["before", "after"])
def test_variables_and_positions_survive_a_loop(convert, side):
    sql = "SELECT 0;\n!twice INSERT d.t (x) VALUES ('{{ env }}'), ('{{ other }}');\nSELECT 1"
    stages = pipeline({"use": "latecomer.expand", side: TEMPLATES})
    result = convert(sql, pipeline=stages, options=VALUES)
    graph = result.compile(variables={"env": "dev"})
    inserts = [action.sql for action in graph.actions if "('dev')" in action.sql]
    assert len(inserts) == 2
    assert all(sql.startswith("-- source: input.sql:2 ") for sql in inserts)
    unset = result.warning("VARIABLE_UNSET")
    assert (unset["line"], unset["column"]) == (2, 47)
    assert [warning["line"] for warning in result.warnings("ORPHAN_SELECT")] == [1, 3]


def test_a_variable_that_a_later_preprocessor_rewrites_is_reported(convert):
    stages = pipeline({"use": "latecomer.rename", "after": TEMPLATES})
    sql = "CREATE OR REPLACE TABLE d.t AS\nSELECT '{{ env }}' AS x"
    result = convert(sql, "--var", "env=OLD", pipeline=stages, options=VALUES)
    assert result.warning("VARIABLE_REWRITTEN")["line"] == 2


def test_included_text_is_reported_where_it_stands_and_gives_no_action(convert):
    files = {
        "main.sql": "-- top\n\n!include part.sql\nCREATE OR REPLACE VIEW d.v AS SELECT 1 AS x",
        "part.sql": "\nDELETE FROM d.t WHERE TRUE;\n\n\nSELECT 2;\n",
    }
    result = convert(files, pipeline=pipeline("latecomer.expand"))
    orphan = result.warning("ORPHAN_SELECT")
    assert (orphan["path"], orphan["line"]) == ("part.sql", 5)
    sources = sorted(action.sql.split()[2] for action in result.compile().actions)
    assert sources == ["main.sql:3", "main.sql:3", "main.sql:4"]
    assert "part.sql" in result.warning("FRAGMENT")["message"]

    alone = convert(files, pipeline=pipeline("latecomer.expand"), options={"tasks": [{"path": "part.sql"}]})
    assert len(alone.files) == 5
    assert alone.codes.count("ORPHAN_SELECT") == 1
    assert "1 of 1 file needs attention" in result.stderr
    assert "2 of 2 files need attention" in alone.stderr


def test_an_error_in_included_text_names_both_files(convert):
    files = {"main.sql": "SELECT\n!include part.inc\n", "part.inc": "1,\n  'open"}
    result = convert(files, pipeline=pipeline("latecomer.expand"), expect=1)
    assert "part.inc:2:3" in result.stderr
    assert "never closed (in main.sql)" in result.stderr


def test_files_that_only_include_each_other_are_both_kept(convert):
    files = {"a.sql": "SELECT 1;\n!include b.sql\n", "b.sql": "SELECT 2;\n!include a.sql\n"}
    result = convert(files, pipeline=pipeline("latecomer.expand"), expect=None)
    assert result.report["files_read"] == 2
