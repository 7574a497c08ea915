"""What --verify shows beyond one compile: other values, a trial, edited statements, the verdict."""

import json

import pytest
from harness import built_plugin, dataform_cli, run_program, write_tree

VALUES = {"start": "2025-01-01", "end": "2025-01-01", "ds": "d", "same": "d", "empty": ""}
OPTIONS = {"templates": ["jinja"], "vars": VALUES, "resolve-targets": True}
FILES = {
    "a.sql": """CREATE OR REPLACE TABLE {{ ds }}.a
OPTIONS (description = 'from {{ start }}') AS
-- up to {{ end }}
SELECT '{{ start }}/{{ end }}' AS span
FROM raw.{{ empty }}s
WHERE day BETWEEN '{{ start }}' AND '{{ end }}';
""",
    "b.sql": """CREATE OR REPLACE VIEW d.b AS
SELECT a.span FROM {{ ds }}.a, {{ same }}.a AS other, d.a AS third;
DELETE FROM {{ ds }}.a WHERE TRUE;
""",
}


def verified(convert, files, *flags, **settings):
    return convert(files, "--verify", "--dataform", dataform_cli(), *flags, **settings)


def differences_after(result, name, old, new, expect=3):
    """Edits a generated file and verifies again: the messages, each after its line in the source."""
    text = (result.definitions / name).read_text()
    assert old in text, text
    (result.definitions / name).write_text(text.replace(old, new, 1))
    flags = ("--pipeline", "pipeline.yaml", "--verify-only", "--dataform", dataform_cli())
    run = run_program(
        "sql", "-o", result.definitions, *flags, "--report", "-", cwd=result.folder, expect=expect
    )
    return [
        f"{warning['line']} {warning['message']}"
        for warning in json.loads(run.stdout)["warnings"]
        if warning["severity"] == "error"
    ]


@pytest.mark.parametrize("way", ["core", "cli"])
def test_a_fresh_project_follows_each_variable_and_the_suffix(convert, way):
    result = verified(convert, FILES, "--verify-with", way, options=OPTIONS)
    assert result.report["figures"]["varied_variables"] == 5
    assert result.report["figures"]["verified_statements"] == 3
    assert result.report["verdict"] == {"ready": True, "verified": True, "reasons": []}
    assert result.stderr.splitlines()[-1].startswith("Ready to run")


START, END = (f"${{dataform.projectConfig.vars.{key}}}" for key in ("start", "end"))


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "words"),
    [
        ("a", f"AND '{END}", f"AND '{START}", 6, "variable start where the source has end"),
        ("a", f"{START}/{END}", f"{END}/{START}", 4, "variable end where the source has start"),
        ("a", f"BETWEEN '{START}", "BETWEEN '2025-01-01", 6, "does not follow the variable start"),
        ("a", "AS span", "AS span${dataform.projectConfig.vars.empty}", 4, "the source does not"),
        ("a", f"AND '{END}", f"AND '{END[:-1]}.slice(0, 10)}}", 6, "not follow the variable end"),
        ("a", "vars.start", "vars.end", 1, "description follows the variable end"),
        ("a_delete", "TRUE", "${dataform.projectConfig.vars.ds === 'd' ? 'TRUE' : 0}", 3, '"0"'),
    ],
)
def test_an_edit_that_shows_only_with_other_values_fails(convert, name, old, new, line, words):
    (found,) = differences_after(convert(FILES, options=OPTIONS), f"{name}.sqlx", old, new)
    assert found.startswith(f"{line} definitions/{name}.sqlx:")
    assert "with other values of the variables, " in found
    assert words in found


def test_a_name_must_keep_its_variable(convert):
    result = convert("CREATE OR REPLACE TABLE {{ ds }}.t AS SELECT 1 AS x", options=OPTIONS)
    (found,) = differences_after(result, "t.sqlx", "dataform.projectConfig.vars.ds", '"d"')
    assert "name does not follow the variable ds" in found


LOGIC = """CREATE OR REPLACE TABLE d.t AS
SELECT '{{ start }}' AS a{% if ds == 'd' %}, '{{ end }}' AS b{% endif %}"""


def test_a_guards_error_is_a_pass_and_hides_no_other_variable(convert):
    result = verified(convert, LOGIC, options=OPTIONS)
    figures = result.report["figures"]
    assert (figures["guarded_variables"], figures["varied_variables"]) == (1, 2)
    (found,) = differences_after(result, "t.sqlx", "vars.end", "vars.start")
    assert "where the source has end" in found


def test_a_guard_that_was_taken_out_is_a_difference(convert):
    (found,) = differences_after(convert(LOGIC, options=OPTIONS), "t.sqlx", "if (", "if (false && ")
    assert "nothing refuses another value of ds" in found


def test_your_own_files_need_not_cope_with_the_other_values(convert):
    result = convert(FILES, options=OPTIONS)
    write_tree(result.definitions, {"mine.sqlx": 'SELECT * FROM ${ref("d", "a")}'})
    assert differences_after(result, "mine.sqlx", "*", "1", expect=0) == []


def test_a_name_that_a_trial_leaves_behind_fails_unless_it_was_reported(convert):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS k;
        CREATE OR REPLACE VIEW d.v AS SELECT k FROM `d.a*`
        UNION ALL SELECT k FROM d.a;"""
    result = verified(convert, sql, options=OPTIONS)
    assert result.warning("SUFFIX_UNSAFE")["line"] == 2
    (found,) = differences_after(result, "v.sqlx", '${ref("d", "a")}', '${ref("d", "a") && "d.a"}')
    assert found.startswith("3 ")
    assert 'with a dataset suffix, "d.a" still means production\'s' in found


def test_the_older_settings_file_is_varied_too(convert):
    result = convert(FILES, options=OPTIONS)
    (result.project / "workflow_settings.yaml").unlink()
    settings = {"defaultDatabase": "p", "defaultSchema": "dataform", "vars": VALUES}
    write_tree(result.project, {"dataform.json": json.dumps(settings)})
    (found,) = differences_after(result, "a.sqlx", f"AND '{END}", f"AND '{START}")
    assert "where the source has end" in found


@pytest.mark.parametrize(
    ("deed", "words"),
    [
        ("limit", '"LIMIT 0" was added'),
        ("narrow", "a part of its query was left out"),
        ("redirect", '"d.a" now means d.b'),
    ],
)
def test_what_a_stage_edited_is_not_proved_equal(convert, deed, words):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x;
        CREATE OR REPLACE TABLE d.b AS SELECT 2 AS x;
        CREATE OR REPLACE TABLE d.c AS SELECT x FROM d.a WHERE x > 0;"""
    pipeline = {"plugins": [str(built_plugin("meddler"))], "stages": ["meddler.pass"]}
    result = verified(convert, sql, pipeline=pipeline, options={"meddler-do": deed})
    figures = result.report["figures"]
    assert (figures["verified_statements"], figures["edited_statements"]) == (2, 1)
    note = result.warning("VERIFY_EDITED")
    assert (note["line"], words in note["message"]) == (3, True)


@pytest.mark.parametrize(
    ("sql", "options", "reason"),
    [
        ("CREATE OR REPLACE TABLE d.t AS SELECT '{{ nobody }}' AS x", {}, "VARIABLE_UNSET"),
        ("CREATE OR REPLACE TABLE d.t AS SELECT @day AS x", {}, "PARAMETER_UNSET"),
        ("SELECT 1 AS x", {}, "ORPHAN_SELECT"),
        (
            "DELETE FROM d.t WHERE TRUE",
            {"rules": [{"match-path": ".", "disable": True}]},
            "disabled",
        ),
    ],
)
def test_the_verdict_says_what_is_not_ready_and_leaves_the_exit_code(convert, sql, options, reason):
    options = {**OPTIONS, **options}
    result = verified(convert, sql, options=options)
    last = result.stderr.splitlines()[-1]
    assert last.startswith("Not ready to run: ") and reason in last
    assert result.warning("NOT_READY")["message"] == last
    assert result.report["verdict"]["ready"] is False
    assert "NOT_READY" not in convert(sql, options=options).codes
    convert(sql, "--fail-on", "NOT_READY", options=options, expect=3)


def test_a_ready_project_passes_the_gate_and_lineage_has_no_verdict(convert, sql2sqlx):
    result = convert(FILES, "--fail-on", "NOT_READY", options=OPTIONS)
    assert result.report["verdict"] == {"ready": True, "verified": False, "reasons": []}
    run = sql2sqlx(result.source, "--pipeline", "lineage", "--dry-run", "--report", "-")
    assert json.loads(run.stdout)["verdict"] is None


def test_the_assertions_of_compare_are_no_difference(convert):
    result = verified(convert, FILES, "--compare", options=OPTIONS)
    assert result.report["figures"]["differences"] == 0


BRANCHES = {
    "query": "SELECT k FROM {% if is_init() %}d.history{% else %}d.today WHERE k > '{{ end }}'{% endif %}",
    "setups": "DECLARE n DEFAULT {{ 1 if is_init() else 2 }}; -- n\nDECLARE m DEFAULT 3;\nSELECT n + m AS k",
    "first_only": "{% if is_init() %}DECLARE n DEFAULT 1;{% endif %}\nSELECT 1 AS k",
    "later_only": "{% if not is_init() %}DECLARE n DEFAULT 1;{% endif %}\nSELECT {{ 0 if is_init() else 'n' }} AS k",
    "twins": "SELECT '{% if is_init() %}{{ start }}{% else %}{{ end }}{% endif %}' AS k",
    "loop": "{% from 'macros.jinja' import day %}SELECT {% for n in [1, 2] %}{{ day(end) }} AS d{{ n }}, {% endfor %}0 AS k",
}  # fmt: skip


def test_rendered_templates_are_compared_run_by_run(convert):
    files = {f"q_{name}.sql": text for name, text in BRANCHES.items()}
    files["macros.jinja"] = "{% macro day(text) %}DATE('{{ text }}'){% endmacro %}"
    files["d.sql"] = "CREATE OR REPLACE TABLE d.history AS SELECT 1 AS k"
    rule = {"match": r"^q_(\w+)", "table": "m.$1", "type": "incremental"}
    options = {**OPTIONS, "first-run": "is_init", "destinations": [rule]}
    result = verified(convert, files, options=options)
    assert result.report["verdict"]["ready"]
    assert result.report["figures"]["edited_statements"] == 0
    (found,) = differences_after(result, "query.sqlx", "d.today", "d.yesterday")
    assert '"yesterday" where the source has "today"' in found
    found = differences_after(result, "later_only.sqlx", "DEFAULT 1", "DEFAULT 5")
    assert any('"5" where the source has "1"' in message for message in found)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("vars.end", "vars.start", "follows the variable start where the source has end"),
        ("${self()}", "`p.${dataform.projectConfig.vars.ds}.t`".replace("`", "\\`"), "production's"),
    ],
)
def test_the_delete_that_clears_a_partition_is_probed_too(convert, old, new, words):
    sql = "{% if not is_init() %}DECLARE z DEFAULT 1;{% endif %} SELECT DATE('{{ start }}') AS day"
    task = {"path": "input.sql", "table": "{{ ds }}.t${{ end }}", "partition-by": "day"}
    values = {"ds": "d", "start": "20250101", "end": "20250101"}
    options = {**OPTIONS, "vars": values, "first-run": "is_init", "tasks": [task]}
    result = verified(convert, sql, options={**options, "default-project": "p"})
    (found,) = differences_after(result, "t.sqlx", old, new)
    assert words in found
