"""--verify and --verify-only, with the real Dataform compiler."""

import json
import os
import shutil

import pytest
from harness import dataform_cli, read_tree, run_program, write_tree

ESTATE = {
    "orders.sql": """CREATE OR REPLACE TABLE shop.orders
PARTITION BY day CLUSTER BY id
OPTIONS (partition_expiration_days = 30, description = 'Orders', labels = [('team', 'a')]) AS
SELECT id, day
FROM raw.orders
WHERE total > 100;
CREATE OR REPLACE TABLE shop.other AS SELECT 1 AS id;
DELETE FROM shop.orders WHERE id IS NULL;
CREATE OR REPLACE VIEW shop.recent AS
SELECT orders.id
FROM shop.orders;
""",
    "script.sql": """DECLARE n INT64;
SET n = 1;
DELETE FROM raw.log WHERE level = n;
INSERT INTO raw.log (level) VALUES (n);
""",
    "setup.sql": """DECLARE days DEFAULT 7;
CREATE OR REPLACE TABLE shop.window AS SELECT days;
""",
}
FLAGS = ("--pre-operations", "--tags", "old", "--default-project", "p")


def verify_only(folder, *flags, expect, output="project/definitions", **settings):
    """The run, and its findings as (code, source place, message)."""
    run = run_program(
        *("sql", "-o", output, "--verify-only", "--report", "verified.json", *FLAGS),
        *(flags or ("--dataform", dataform_cli())),
        cwd=folder,
        expect=expect,
        **settings,
    )
    return run, findings(json.loads((folder / "verified.json").read_text()))


def findings(report):
    return [
        (warning["code"], f"{warning['path']}:{warning['line']}", warning["message"])
        for warning in report["warnings"]
        if warning["code"].startswith("VERIFY")
    ]


def edit(result, name, old, new):
    """Changes a generated file, and returns the line of the change."""
    text = (result.definitions / name).read_text()
    assert text.count(old) == 1, text
    (result.definitions / name).write_text(text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


def fake_compiler(folder, script):
    write_tree(folder, {"fake/dataform": f"#!/bin/sh\n{script}\n"})
    (folder / "fake/dataform").chmod(0o755)
    return folder / "fake/dataform"


def test_a_fresh_project_is_proved_and_nothing_is_left_behind(convert, tmp_path):
    (tmp_path / "scratch").mkdir()
    env = {
        "PATH": f"{dataform_cli().parent}{os.pathsep}{os.environ['PATH']}",
        "TMPDIR": str(tmp_path / "scratch"),
    }
    result = convert(ESTATE, "--verify", *FLAGS, env=env)
    assert findings(result.report) == []
    assert result.report["figures"]["verified_statements"] == 10
    assert result.report["figures"]["verified_edges"] >= 2
    assert "statements proved equal" in result.stderr
    assert read_tree(result.project) == read_tree(convert(ESTATE, *FLAGS).project)
    assert list((tmp_path / "scratch").iterdir()) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "code", "source", "words"),
    [
        (
            "orders",
            "100",
            "1000",
            "SQL_DIFFERS",
            "orders.sql:6",
            '"1000" where the source has "100"',
        ),
        ("script", "SET n = 1;\n", "", "SQL_DIFFERS", "script.sql:2", "is missing"),
        (
            "script",
            "SET n = 1;",
            "SELECT 2; SET n = 1;",
            "SQL_DIFFERS",
            "script.sql:2",
            "not in the",
        ),
        ("other", "SELECT", "; SELECT", "SQL_DIFFERS", "orders.sql:7", "`;` is not in"),
        ("other", "AS id", "AS id; -- done", "SQL_DIFFERS", "orders.sql:7", "`;` is not in"),
        ("script", "n = 1;", "n = 1;;", "SQL_DIFFERS", "script.sql:2", "`;` is not in"),
        ("recent", '"orders")', '"other")', "SQL_DIFFERS", "orders.sql:11", "`p.shop.other`"),
        ("recent", " AS orders", "", "SQL_DIFFERS", "orders.sql:11", "lacks the alias"),
        ("window", "DEFAULT 7", "DEFAULT 8", "SQL_DIFFERS", "setup.sql:1", '"8"'),
        ("recent", '["orders_delete"]', "[]", "EDGE_MISSING", "orders.sql:9", "orders.sql:8"),
        ("orders", '"day"', '"DATE(day)"', "CONFIG_DIFFERS", "orders.sql:1", "partitionBy"),
        ("orders", '["id"]', '["id", "day"]', "CONFIG_DIFFERS", "orders.sql:1", "clusterBy"),
        ("orders", ": 30", ": 3", "CONFIG_DIFFERS", "orders.sql:1", "partitionExpirationDays"),
        ("other", '["old"]', "[]", "CONFIG_DIFFERS", "orders.sql:7", 'without "old"'),
        ("other", '"table"', '"view"', "CONFIG_DIFFERS", "orders.sql:7", "type is view"),
        ("other", '"other"', '"another"', "CONFIG_DIFFERS", "orders.sql:7", "p.shop.another"),
    ],
)
def test_an_edit_fails_with_both_places(convert, name, old, new, code, source, words):
    result = convert(ESTATE, *FLAGS)
    line = edit(result, f"{name}.sqlx", old, new)
    before = read_tree(result.project)
    run, found = verify_only(result.folder, expect=3)
    (message,) = [finding[2] for finding in found if finding[:2] == (f"VERIFY_{code}", source)]
    assert message.startswith(f"definitions/{name}.sqlx:{line}: ")
    assert words in message
    assert message in run.stderr
    assert read_tree(result.project) == before


def test_each_of_many_differences_is_reported(convert):
    result = convert(ESTATE, *FLAGS)
    edit(result, "orders.sqlx", '    partitionBy: "day",\n', "")
    edit(result, "orders.sqlx", "    partitionExpirationDays: 30\n", "")
    edit(result, "orders.sqlx", 'team: "a"', 'team: "b"')
    edit(result, "script.sqlx", "n = 1", "n = 2")
    edit(result, "script.sqlx", "VALUES (n)", "VALUES (n), (n)")
    edit(result, "window.sqlx", 'name: "window"', 'name: "window", disabled: true')
    edit(result, "orders_delete.sqlx", "type:", "kind:")
    (result.definitions / "other.sqlx").unlink()
    _, found = verify_only(result.folder, expect=3)
    assert sorted(finding[:2] for finding in found) == [
        ("VERIFY_ACTION_MISSING", "orders.sql:7"),
        ("VERIFY_ACTION_MISSING", "orders.sql:8"),
        ("VERIFY_COMPILE_ERROR", "orders.sql:8"),
        ("VERIFY_COMPILE_ERROR", "orders.sql:9"),
        *[("VERIFY_CONFIG_DIFFERS", "orders.sql:1")] * 3,
        ("VERIFY_CONFIG_DIFFERS", "setup.sql:1"),
        ("VERIFY_SQL_DIFFERS", "script.sql:2"),
        ("VERIFY_SQL_DIFFERS", "script.sql:4"),
    ]


def test_edits_that_change_nothing_pass(convert):
    result = convert(ESTATE, *FLAGS, "--resolve-targets")
    edit(
        result, "orders.sqlx", "WHERE total > 100", "-- large ones\nWHERE\n  total>${limits.large}"
    )
    edit(result, "orders.sqlx", "FROM raw.orders", 'FROM ${ref("raw", "orders")}')
    edit(result, "other.sqlx", '["old"]', '["new", "old"], description: "New"')
    settings = (result.project / "workflow_settings.yaml").read_text()
    write_tree(
        result.project,
        {
            "includes/limits.js": "module.exports = {large: 100};",
            "definitions/raw.sqlx": 'config {type: "declaration", schema: "raw", name: "orders"}',
            "workflow_settings.yaml": f"# é\n{settings}datasetSuffix: dev\n",
        },
    )
    (result.definitions / "recent.sqlx").rename(result.definitions / "moved.sqlx")
    assert verify_only(result.folder, expect=0)[1] == []


def test_added_config_passes_only_if_it_leaves_the_data_alone(convert):
    harmful = {
        "partitionExpirationDays": ('"day"', "partitionExpirationDays: 1"),
        "requirePartitionFilter": ('"day"', "requirePartitionFilter: true"),
        "expiration_timestamp": ('"day"', 'additionalOptions: {expiration_timestamp: "NULL"}'),
        "updatePartitionFilter": ('"day"', 'updatePartitionFilter: "id > 5"'),
        "incrementalPredicates": ('"day"', 'incrementalPredicates: ["id > 5"]'),
        "storageUri": (
            '"day"',
            'iceberg: {bucketName: "b", tableFolderRoot: "r", tableFolderSubpath: "s"}',
        ),
        "onSchemaChange": ('"incremental"', 'onSchemaChange: "SYNCHRONIZE"'),
    }
    harmless = {
        "labels": ('"day"', 'labels: {a: "b"}, additionalOptions: {friendly_name: "\'A\'"}'),
        "docs": ('"incremental"', 'description: "A", columns: {id: "B"}, tags: ["c"]'),
        "checks": ('"incremental"', 'assertions: {nonNull: ["id"]}, dependencies: ["docs"]'),
        "defaults": ('"incremental"', 'onSchemaChange: "IGNORE", hermetic: false'),
    }
    rule = {"match": r"(\w+)\.sql", "table": "d.$1", "type": "incremental"}
    options = {"destinations": [{**rule, "partition-by": "day", "unique-key": ["id"]}]}
    edits = harmful | harmless
    query = "SELECT 1 AS id, CURRENT_DATE() AS day"
    result = convert({f"{name}.sql": query for name in edits}, *FLAGS, options=options)
    for name, (anchor, added) in edits.items():
        edit(result, f"{name}.sqlx", anchor, f"{anchor}, {added}")
    flags = ("--pipeline", "pipeline.yaml", "--dataform", dataform_cli())
    _, found = verify_only(result.folder, *flags, expect=3)
    assert {finding[:2] for finding in found} == {
        ("VERIFY_CONFIG_DIFFERS", f"{key}.sql:1") for key in harmful
    }
    for key in harmful:
        assert any(f": {key} is " in finding[2] for finding in found)


@pytest.mark.parametrize("mark", ["signature", "manifest"])
def test_a_generated_action_that_the_source_no_longer_yields_fails(convert, mark):
    flags = ("--no-annotate",) if mark == "manifest" else ()
    result = convert(ESTATE, *FLAGS, *flags)
    if mark == "signature":
        (result.definitions / ".sql2sqlx-manifest").unlink()
    write_tree(result.definitions, {"mine.sqlx": "SELECT 1"})
    (result.folder / "sql/script.sql").unlink()
    ((code, _, message),) = verify_only(result.folder, expect=3)[1]
    assert code == "VERIFY_ACTION_STALE"
    assert message.startswith("definitions/script.sqlx: ")


def test_converting_again_passes_only_once_leftovers_are_pruned(convert, sql2sqlx):
    result = convert(ESTATE, *FLAGS)
    (result.folder / "sql/script.sql").unlink()
    again = ("sql", "-o", "project/definitions", "--overwrite", "--verify", *FLAGS)
    again += ("--dataform", dataform_cli())
    assert "VERIFY_ACTION_STALE" in sql2sqlx(*again, cwd=result.folder, expect=3).stderr
    sql2sqlx(*again, "--prune", cwd=result.folder)


def test_a_leftover_with_no_source_comment_is_known_by_the_manifest(convert, sql2sqlx):
    views = {"100%/a.sql": "CREATE VIEW d.a AS SELECT 1", "b.sql": "CREATE VIEW d.b AS SELECT 1"}
    result = convert(views, "--no-annotate")
    (result.folder / "sql/100%/a.sql").unlink()
    again = ("sql", "-o", "project/definitions", "--verify-only", "--dataform", dataform_cli())
    assert "VERIFY_ACTION_STALE" in sql2sqlx(*again, cwd=result.folder, expect=3).stderr
    (result.definitions / ".sql2sqlx-manifest").unlink()
    sql2sqlx(*again, cwd=result.folder)


def test_another_inputs_actions_are_no_leftovers(convert, estate, sql2sqlx):
    result = convert(ESTATE, *FLAGS)
    other = (estate("CREATE VIEW e.v AS SELECT 1"), "-o", result.definitions / "second")
    sql2sqlx(*other, "--verify", "--dataform", dataform_cli())


@pytest.mark.parametrize("files", [{"notes.txt": ""}, {"a.sql": "-- nothing"}])
def test_verifying_nothing_is_never_a_pass(convert, files):
    result = convert(files, "--verify", "--dataform", dataform_cli(), expect=3)
    ((code, _, message),) = findings(result.report)
    assert code == "VERIFY_NOT_RUN"
    assert "nothing to verify" in message


@pytest.mark.parametrize(
    ("setting", "moved"),
    [("datasetSuffix", "p.d_dev.a"), ("namePrefix", "p.d.dev_a"), ("projectSuffix", "p_dev.d.a")],
)
@pytest.mark.parametrize(
    ("flag", "lines"), [("--no-resolve-targets", [2, 3, 4, 5]), ("--resolve-targets", [4, 5])]
)
def test_a_name_must_follow_its_table_when_that_moves(convert, setting, moved, flag, lines):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS k;
        DELETE FROM d.a WHERE k = 1;
        UPDATE `p.d.a` SET k = 2 WHERE TRUE;
        CREATE VIEW d.v AS SELECT k FROM `d.a*`;
        CREATE VIEW d.w AS SELECT k FROM `d.a$20240101`;
        CREATE VIEW d.x AS SELECT 1 FROM d.a, d.external, `d.external_*`;"""
    result = convert(sql, *FLAGS, flag)
    edit(result, "../workflow_settings.yaml", "defaultProject", f"{setting}: dev\ndefaultProject")
    _, found = verify_only(result.folder, expect=3)
    assert [finding[:2] for finding in found] == [
        ("VERIFY_SQL_DIFFERS", f"input.sql:{line}") for line in lines
    ]
    assert all(finding[2].endswith(f"prefix to {moved}") for finding in found)


def test_an_output_folder_below_definitions_is_compiled_with_its_project(convert):
    result = convert(ESTATE, *FLAGS)
    result.definitions.rename(result.project / "legacy")
    result.definitions.mkdir()
    (result.project / "legacy").rename(result.definitions / "legacy")
    line = edit(result, "legacy/orders.sqlx", "100", "1")
    _, found = verify_only(result.folder, output="project/definitions/legacy", expect=3)
    assert [finding[2].split(" ")[0] for finding in found] == [
        f"definitions/legacy/orders.sqlx:{line}:"
    ]


def test_a_folder_without_settings_is_verified_with_this_runs(sql2sqlx, estate):
    source = estate("CREATE OR REPLACE TABLE {{ ds }}.t AS SELECT '{{ ds }}'")
    flags = ("--templates", "jinja", "--var", "ds=a", "--dataform", dataform_cli())
    assert "proved equal" in sql2sqlx(source, "-o", "out", "--verify", *flags).stderr


def test_rebuilt_statements_and_templates_are_counted_apart(convert):
    files = {
        "a.sql": "INSERT d.log (id) SELECT x FROM raw.t;\nCREATE VIEW d.v (y) AS SELECT 1 AS x;",
        "b.sql": "{% if a %}SELECT 'open\r\n{% endif %}",
    }
    flags = ("--insert-strategy", "incremental", "--templates", "jinja")
    result = convert(files, *flags, "--verify", "--dataform", dataform_cli())
    assert [finding[:2] for finding in findings(result.report)] == [
        ("VERIFY_REBUILT", "a.sql:1"),
        ("VERIFY_EDITED", "a.sql:2"),
    ]
    figures = result.report["figures"]
    keys = ("verified_statements", "edited_statements", "rebuilt_statements", "unrendered_files")
    assert [figures[key] for key in keys] == [0, 1, 1, 1]


def test_another_core_than_the_projects_is_noted(convert):
    result = convert(ESTATE, *FLAGS)
    edit(result, "../workflow_settings.yaml", "3.0.62", "3.0.0")
    _, found = verify_only(result.folder, expect=0)
    assert [finding[0] for finding in found] == ["VERIFY_OTHER_CORE"]


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo broken >&2; exit 1", "status 1 and printed no graph: broken"),
        ("exit 0", "printed no graph"),
        ("echo '{\"tables\": ['", "printed no graph"),
        ("echo '{\"projectConfig\": {}}'; exit 7", "status 7"),
        ("kill -KILL $$", "signal 9"),
        ("sleep 100", "did not finish in 2 s"),
    ],
)
def test_a_compiler_that_fails_is_never_a_pass(convert, script, words):
    result = convert(ESTATE, *FLAGS)
    flags = ("--dataform", fake_compiler(result.folder, script), "--verify-timeout", "2")
    ((code, _, message),) = verify_only(result.folder, *flags, expect=3)[1]
    assert code == "VERIFY_NOT_RUN"
    assert words in message


def test_a_project_that_is_not_there_is_never_a_pass(convert):
    result = convert(ESTATE, *FLAGS)
    shutil.rmtree(result.project)
    assert [finding[0] for finding in verify_only(result.folder, expect=3)[1]] == ["VERIFY_NOT_RUN"]
    assert not result.project.exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("-o", "out"), "npm install -g @dataform/cli"),
        (("-o", "out", "--dataform", "./nowhere"), "npm install -g @dataform/cli"),
        (("-o", "out", "--dry-run"), "--verify-only"),
        ((), "--output"),
    ],
)
def test_what_verifying_lacks_is_said_before_writing(sql2sqlx, estate, tmp_path, flags, words):
    source = estate("SELECT 1") / "input.sql"
    run = sql2sqlx(source, "--verify", *flags, env={"PATH": str(tmp_path)}, expect=2)
    assert words in run.stderr
    assert not (tmp_path / "out").exists()
