"""Placeholders become project variables: a new value in Dataform has the effect that it had."""

import pytest
import yaml


@pytest.fixture
def templated(convert):
    def run(sql, *flags, **values):
        options = {"templates": ["jinja"], "vars": values, "default-project": "p"}
        return convert(sql, *flags, options=options)

    return run


def project_variables(result):
    return yaml.safe_load((result.project / "workflow_settings.yaml").read_text())["vars"]


def test_targets_refs_and_dependencies_follow_their_variables(templated):
    result = templated(
        "CREATE OR REPLACE TABLE {{ ds }}.users{{ suffix }} AS SELECT 1 AS x;\n"
        "DELETE `{{ ds }}.users{{ suffix }}` WHERE TRUE;\n"
        "CREATE OR REPLACE VIEW m.v AS SELECT * FROM sales.users;\n"
        "CREATE OR REPLACE VIEW m.w AS SELECT * FROM {{ ds }}.users{{ suffix }};",
        ds="sales",
        suffix="",
    )
    assert (
        "  schema: dataform.projectConfig.vars.ds,\n"
        "  name: `users${dataform.projectConfig.vars.suffix}`\n"
    ) in result.files["users.sqlx"]
    graph = result.compile(variables={"ds": "test", "suffix": "_2"})
    assert graph["v"].sql.endswith("FROM sales.users")
    assert graph["w"].sql.endswith("FROM `p.test.users_2`")
    assert graph["users_delete"].sql.endswith("DELETE `test.users_2` WHERE TRUE")
    assert graph.needs("users_delete") == {"users_2"}
    assert not {"VARIABLE_INLINED", "VARIABLES_UNDEFINED"} & set(result.codes)


@pytest.mark.parametrize(
    ("sql", "value", "other"),
    [
        ("'day {{ v }}'", "1", "2"),
        ('"{{ v }}`\\n"', "1", "2"),
        ("'''{{ v }} ${x}'''", "1", "2"),
        ("r'\\{{ v }}'", "d", "w"),
        ("x_{{ v }}_y", "a", "b"),
        ("x IN ({{ v }})", "'a', '${b}' -- it's\n", "3"),
        ("x IN ('{{ v }}')", "a', 'b", "c"),
        ("'a{{ v }}, '\\\\'", "'", "b'"),
        ("1 {{ v }} it's\n, '\\\\'", "--", "#"),
        ("x {{ v }}", "", "+ 1"),
    ],
)
def test_a_variable_in_a_body(templated, sql, value, other):
    result = templated(f"CREATE OR REPLACE VIEW d.v AS SELECT {sql};", v=value)
    for now in (value, other):
        wanted = "SELECT " + sql.replace("{{ v }}", now)
        assert result.compile(variables={"v": now})["v"].sql.endswith(wanted.strip())
    assert "VARIABLE_INLINED" not in result.codes


def test_a_variable_in_a_plain_string_needs_no_wrapper(templated):
    result = templated("SELECT '{{ v }}', `{{ v }}.t`", v="a")
    variable = "${dataform.projectConfig.vars.v}"
    assert result.text.endswith(f"SELECT '{variable}', `{variable}.t`\n")


def test_variables_in_options(templated):
    result = templated(
        "CREATE OR REPLACE TABLE d.t PARTITION BY {{ column }} OPTIONS (description = 'As of"
        " {{ days }}', partition_expiration_days = {{ days }}, labels = [('by_{{ column }}',"
        " '{{ days }}')]) AS SELECT 1",
        column="day",
        days="7",
    )
    action = result.compile(variables={"column": "week", "days": "9"})["t"].raw
    assert action["actionDescriptor"]["description"] == "As of 9"
    assert action["bigquery"] == {
        "partitionBy": "week",
        "labels": {"by_week": "9"},
        "additionalOptions": {"partition_expiration_days": "9"},
    }


def test_a_variable_may_hold_several_parts_of_a_name(templated):
    sql = "CREATE OR REPLACE TABLE `{{ home }}.t` AS SELECT 1; SELECT * FROM {{ home }}.t"
    graph = templated(sql, home="q.d").compile(variables={"home": "r.e"})
    assert graph["t"].target == "r.e.t"
    assert graph["input"].sql.endswith("FROM `r.e.t`")


def test_a_variable_may_hold_a_quoted_name(templated):
    result = templated("SELECT * FROM {{ source }}", "--declare-external", source="`q.d.t`")
    graph = result.compile(variables={"source": "`r`.e.`u`"})
    assert graph["input"].sql.endswith("FROM `r.e.u`")
    assert "VARIABLE_INLINED" not in result.codes


def test_an_alias_and_a_declaration_follow_their_variable(templated):
    result = templated("SELECT {{ t }}.x FROM raw.{{ t }}", "--declare-external", t="a")
    graph = result.compile(variables={"t": "b"})
    assert graph["input"].sql.endswith("SELECT b.x FROM `p.raw.b` AS b")


def test_a_path_that_a_variable_reaches_past_stays_literal(templated):
    sql = "CREATE OR REPLACE TABLE d.t AS SELECT 1; SELECT * FROM {{ source }}"
    graph = templated(sql, source="d.t AS a").compile(variables={"source": "e.u"})
    assert graph["input"].sql.endswith("FROM e.u")
    assert graph.needs("input") == {"t"}


@pytest.mark.parametrize(
    ("sql", "value"),
    [
        ("CREATE {{ v }} d.t AS SELECT 1", "OR REPLACE TABLE"),
        ("{{ v }}\nCREATE OR REPLACE TABLE d.t AS SELECT 1", ""),
        ("CREATE TABLE {{ v }} (x INT64) AS\nSELECT 1", "d . t"),
        ("CREATE OR REPLACE TABLE d.{{ v }} 1", "t AS SELECT"),
    ],
)
def test_a_variable_that_cannot_be_kept_is_reported(templated, sql, value):
    result = templated(sql, v=value)
    assert result.warning("VARIABLE_INLINED")["message"].startswith("v ")
    assert result.compile()["d.t"].sql.endswith("\nSELECT 1")


def test_keys_are_distinct_identifiers_and_values_are_text(templated):
    values = {"a.b": "1", "a_b": "2024-01-01", "on": 'say "no"\n\\', "__proto__": "x"}
    sql = "SELECT {{ a.b }}, '{{ a_b }}', r'''{{ on }} ''', {{ __proto__ }}, {{ lost }}"
    result = templated(sql, **values)
    assert project_variables(result) == {
        "a_b": "2024-01-01",
        "a_b_2": "1",
        "lost": "UNSET_lost",
        "on": values["on"],
        "proto": "x",
    }
    wanted = f"SELECT 1, '2024-01-01', r'''{values['on']} ''', x, UNSET_lost"
    assert result.compile(cli=True)["input"].sql.endswith(wanted)


def test_a_parameter_is_a_variable_that_holds_sql(convert):
    result = convert("SELECT @day, '@day'", "--parameter", "day=CURRENT_DATE()")
    assert project_variables(result) == {"day": "CURRENT_DATE()"}
    assert result.text.endswith("SELECT ${dataform.projectConfig.vars.day}, '@day'\n")


def test_variables_that_the_projects_settings_lack_are_reported(convert):
    settings = {"project/workflow_settings.yaml": "vars: {a: '1'}"}
    options = {"templates": ["jinja"], "vars": {"a": "1", "b": "2"}}
    result = convert("SELECT {{ a }}, {{ b }}", options=options, beside=settings)
    assert result.warning("VARIABLES_UNDEFINED")["message"].endswith(": b")
    assert (
        "VARIABLES_UNDEFINED"
        not in convert("SELECT {{ a }}", options=options, beside=settings).codes
    )


def test_a_value_that_the_kept_settings_do_not_have_is_reported(convert, sql2sqlx):
    flags = ("--templates", "jinja")
    first = convert("CREATE VIEW d.v AS SELECT '{{ city }}' AS c", *flags, "--var", "city=Leipzig")

    def again(*more):
        arguments = ("sql", "-o", "project/definitions", "--overwrite", *flags, *more)
        return sql2sqlx(*arguments, cwd=first.folder).stderr

    assert "keeps city at 'Leipzig', but this run was given 'Halle'" in again("--var", "city=Halle")
    assert "VARIABLE_DIFFERS" not in again("--var", "city=Leipzig") + again()
