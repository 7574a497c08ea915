"""Placeholders and parameters: the compiled SQL must be the SQL that ran."""

import random

import pytest

VALUES = {"mart": "sales", "p.name": "acme", "suffix": "_v2", "empty": "", "path": "acme.sales", "_hidden": "h"}


def compiled(convert, syntax, sql, **options):
    result = convert(sql, options={"templates": syntax.split(), "vars": VALUES, **options})
    (action,) = result.compile().actions
    return action.sql.split("\n", 1)[1], result.codes


@pytest.mark.parametrize(
    ("syntax", "template", "rendered"),
    [
        ("jinja", "`{{p.name}}.{{ mart }}.t{{ suffix }}{{empty}}`", "`acme.sales.t_v2`"),
        ("jinja", "'a  {{- mart -}}  b', r'\\d{{ mart }}'", "'asalesb', r'\\dsales'"),
        ("jinja", "1 {# it's */ gone #}, 'a{# b #}c', a{# #}b", "1 /* it's * / gone */, 'ac', ab"),
        ("jinja", "'{% raw %}{{ mart }}{% endraw %}', '{{ \"{{\" }}'", "'{{ mart }}', '{{'"),
        ("jinja", "1 -- {{ mart }} {{ x | y }}\n, 2 /* {{ mart }} */", "1 -- {{ mart }} {{ x | y }}\n, 2 /* {{ mart }} */"),
        ("jinja", "'{{ p['name'] }}', '{{ p[\"name\"] }}'", "'acme', 'acme'"),
        ("jinja", "'1 {#- c -#} 2', 'x {%- raw -%} {{b}} {%- endraw -%} y', '{%+ raw %} a {% endraw +%} '", "'12', 'x{{b}}y', ' a  '"),
        ("go", "'1 {{- /* c */ -}} 2'", "'12'"),
        ("shell", "$_hidden.x, `t$__NULL__`", "h.x, `t$__NULL__`"),
        ("format", "{p[name]}.x", "acme.x"),
        ("jinja", "x LIKE '{%' OR x LIKE '%}'", "x LIKE '{%' OR x LIKE '%}'"),
        ("go", "{{.mart}}.users{{ .suffix }} {{/* why */}}", "sales.users_v2 /* why */"),
        ("shell", "${mart}.x, '$${mart}', '${1 + 1}', '$.a'", "sales.x, '${mart}', '${1 + 1}', '$.a'"),
        ("format", "{mart}.x, '{{\"a\": {mart}}}', r'\\d{{2}}', '${mart}'", "sales.x, '{\"a\": sales}', r'\\d{2}', '$sales'"),
        ("format", "'{\"a\": {\"b\": {mart}}}', r'{{\\d{2}}}', '{mart: 1}'", "'{\"a\": {\"b\": sales}}', r'{\\d{2}}', '{mart: 1}'"),
        ("shell", "1 AS `$time`, s.`$time`", "1 AS `$time`, s.`$time`"),
        ("shell", "$mart.x, `$mart.t$20240101`, `t$__NULL__`, '$other'", "sales.x, `sales.t$20240101`, `t$__NULL__`, '$other'"),
        ("at", "@mart.x@suffix, '@mart', @@error.message", "sales.x_v2, 'sales', @@error.message"),
        ("go shell", "{{.mart}}.${mart}", "sales.sales"),
    ],
)  # fmt: skip
def test_rendering(convert, syntax, template, rendered):
    sql, codes = compiled(convert, syntax, f"CREATE OR REPLACE VIEW d.v AS SELECT {template}")
    assert (sql.removesuffix("\n/**/"), codes) == (f"SELECT {rendered}", [])


def test_two_spellings_with_one_value_are_one_table_while_the_values_agree(convert):
    files = {
        "a.sql": "CREATE OR REPLACE VIEW d.a AS FROM `{{ path }}.users_v2`",
        "b.sql": "CREATE OR REPLACE TABLE acme.{{ mart }}.users{{ suffix }} AS SELECT 1",
    }
    result = convert(files, options={"templates": ["jinja"], "vars": VALUES})
    assert result.compile().edges == {("users_v2", "a")}
    graph = result.compile(variables={"mart": "test", "suffix": "_v3"})
    assert graph["a"].sql.endswith("FROM `acme.sales.users_v2`")


def test_positions_are_those_of_the_file_as_saved(convert):
    options = {"templates": ["jinja"], "vars": {"columns": "a,\nb,\nc"}}
    result = convert("SELECT {{ columns }};\nSELECT {{ columns }}, 'x\n", options=options, expect=1)
    assert "input.sql:2:23" in result.stderr


def test_a_variable_with_no_value_is_obviously_unset(convert):
    sql, codes = compiled(
        convert, "jinja", "CREATE OR REPLACE VIEW d.v AS SELECT '{{ a.b }}', {{ a.b }}"
    )
    assert (sql, codes) == ("SELECT 'UNSET_a_b', UNSET_a_b", ["VARIABLE_UNSET"])


@pytest.mark.parametrize(
    ("syntax", "text"), [("at", "me@host"), ("format", "{x}"), ("shell", "${x}")]
)
def test_in_a_string_a_name_with_no_value_stays_text(convert, syntax, text):
    sql, codes = compiled(convert, syntax, f"CREATE OR REPLACE VIEW d.v AS SELECT '{text}'")
    assert (sql, codes) == (f"SELECT '{text}'", ["PLACEHOLDER_IN_STRING"])


@pytest.mark.parametrize(
    ("name", "warned"), [("ds_nodash", True), ("execution_date.year", True), ("dsl", False)]
)
def test_run_dates(convert, name, warned):
    result = convert(f"SELECT '{{{{ {name} }}}}'", "--templates", "jinja", "--var", f"{name}=1")
    assert ("RUN_DATE_VARIABLE" in result.codes) == warned


@pytest.mark.parametrize(
    ("syntax", "logic"),
    [
        ("jinja", "{% if a %} WHERE (x {% else %} WHERE (y {% endif %})"),
        ("jinja", "WHERE x = '{{ macros.ds_add(ds, -1, 'it') }}'"),
        ("jinja", "WHERE {{ x | upper }}"),
        ("jinja", "-- {% if a %}\nWHERE x\n-- {% endif %}"),
        ("go", "{{range .Items}}, {{.}}{{end}}"),
        ("shell", "LIMIT ${n:-10}"),
        ("shell", "%{ if a }WHERE x%{ endif }"),
        ("format", "LIMIT {0}"),
    ],
)
def test_logic_keeps_the_file_whole_and_it_is_still_a_node(convert, syntax, logic):
    template = f"CREATE OR REPLACE TABLE d.t AS SELECT * FROM d.s\n{logic}"
    others = "CREATE OR REPLACE TABLE d.s AS SELECT 1; CREATE OR REPLACE VIEW d.v AS FROM d.t"
    result = convert({"a.sql": template, "b.sql": others}, "--templates", syntax)
    assert result.warning("TEMPLATE_LOGIC")["line"] == 2
    graph = result.compile()
    assert graph["t"].disabled and graph["t"].sql.endswith(template)
    assert graph.edges == {("s", "t"), ("t", "v")}


def test_a_file_that_is_all_logic_is_not_lost(convert):
    result = convert("{% include 'other.sql' %}", "--templates", "jinja")
    assert result.compile()["input"].sql.endswith("{% include 'other.sql' %}")


@pytest.mark.parametrize(
    ("syntax", "sql"),
    [
        ("jinja", "SELECT * FROM {{ ds }}.t"),
        ("jinja", "SELECT 1 {# it's a note #}"),
        ("go", "SELECT * FROM `{{.ds}}.t`"),
        ("shell", "CREATE TABLE ${ds}.t (x INT64)"),
        ("format", "SELECT {column} FROM d.t"),
        ("at", "SELECT * FROM d.a, @ds.t"),
        ("at", "DROP TABLE IF EXISTS d.t_@suffix"),
        ("at", "SELECT @ds.fn(1)"),
        ("at", "SELECT * FROM `@project.d.t`"),
    ],
)
def test_a_syntax_that_is_off_disables_the_file_and_names_the_option(convert, syntax, sql):
    result = convert(sql)
    assert result.codes == ["TEMPLATE_DETECTED"]
    assert result.warning("TEMPLATE_DETECTED")["message"].endswith(f"--templates {syntax}")
    (action,) = result.compile().actions
    assert action.disabled and action.sql.endswith(sql)


@pytest.mark.parametrize(
    ("expression", "codes"),
    [
        ("'{{ ds }}'", ["TEMPLATE_DETECTED"]),
        ("'${a} {b} c@d {{1}}' -- {{ ds }}\n", []),
        ("m.from, @day FROM d.m JOIN d.n ON x = [1, @day][0] |> EXTEND 1, @day", ["PARAMETER_UNSET"]),
        ("EXTRACT(DAY FROM @day), a IS DISTINCT FROM @day, @day.start", ["PARAMETER_UNSET"]),
    ],
)
def test_what_is_no_reason_to_disable_a_file(convert, expression, codes):
    result = convert(f"CREATE OR REPLACE VIEW d.v AS SELECT {expression}")
    assert result.codes == codes
    assert "disabled" not in result.text


def test_parameters_become_variables_that_hold_sql(convert):
    sql = "CREATE OR REPLACE TABLE d.t AS SELECT @day, @DAY, @`day`, '@day', 1-@n LIMIT@n"
    result = convert(sql, "--parameter", "day=DATE('2025-01-01')", "--parameter", "@n=-1")
    assert result.codes == []
    graph = result.compile(variables={"day": "x"})
    assert graph["t"].sql.endswith("SELECT x, x, x, '@day', 1- -1 LIMIT -1")


@pytest.mark.parametrize(
    ("syntax", "query", "code"),
    [
        ("format", "SELECT '{mart:>8}'", "TEMPLATE_LOGIC"),
        ("format", "SELECT '{mart!s}'", "TEMPLATE_LOGIC"),
        ("format", "SELECT '{mart[0]}'", "TEMPLATE_LOGIC"),
        ("shell", "SELECT '${mart:-x}'", "TEMPLATE_LOGIC"),
        ("format", "SELECT '{day:%Y}'", "PLACEHOLDER_IN_STRING"),
        ("format", "SELECT '{0}', '{}'", "PLACEHOLDER_IN_STRING"),
        ("shell", "SELECT '$mart'", "PLACEHOLDER_IN_STRING"),
        ("", "FROM `{}.d.t`", "TEMPLATE_DETECTED"),
        ("", "FROM `{0}.d.t`", "TEMPLATE_DETECTED"),
        ("", "FROM `$PROJECT.d.t`", "TEMPLATE_DETECTED"),
        ("", "FROM $DATASET.t", "TEMPLATE_DETECTED"),
    ],
)
def test_no_form_of_placeholder_passes_in_silence(convert, syntax, query, code):
    options = {"templates": syntax.split(), "vars": VALUES}
    result = convert(f"CREATE OR REPLACE VIEW d.v AS {query}", options=options)
    assert result.codes == [code]
    assert query in result.compile().actions[0].sql
    assert ("disabled: true" in result.text) == (code != "PLACEHOLDER_IN_STRING")


def test_a_parameter_may_not_comment_out_the_rest_of_a_line(convert):
    refused = convert("SELECT @n, 2", "--parameter", "n=1 -- one", expect=2)
    assert "the SQL for n ends in a comment" in refused.stderr
    convert("SELECT @n, 2", "--parameter", "n='--' /* one */")


def test_the_logic_of_a_go_template_is_not_taken_for_jinja(convert):
    result = convert("SELECT {{or .days 3}} FROM {{.d}}.t {{if .a}}WHERE a{{else}}LIMIT 0{{end}}")
    assert result.warning("TEMPLATE_DETECTED")["message"].endswith("--templates go")


OWN_SYNTAXES = [r"\[(?<name>[A-Z_]+)\]", r"<(?<name>\w+)>", r"%\((?<name>\w+)\)s", "%(?<text>%)"]


@pytest.mark.parametrize(
    ("template", "rendered", "codes"),
    [
        ("`[HOME].t`, <mart>.x, '%(mart)s %%Y' -- [HOME]\n", "`dev.t`, sales.x, 'sales %Y' -- [HOME]", []),
        ("'100%%', ARRAY<STRING>[]", "'100%%', ARRAY<STRING>[]", []),
        ("xs[N], '[ABC]'", "xs[N], '[ABC]'", ["PLACEHOLDER_UNSET", "PLACEHOLDER_IN_STRING"]),
        ("1 FROM [OTHER].t", "1 FROM UNSET_OTHER.t", ["VARIABLE_UNSET"]),
    ],
)  # fmt: skip
def test_a_syntax_of_the_users_own(convert, template, rendered, codes):
    options = {"placeholders": OWN_SYNTAXES, "vars": {**VALUES, "HOME": "prod"}}
    result = convert(f"CREATE OR REPLACE VIEW d.v AS SELECT {template}", options=options)
    assert result.codes == codes
    assert f"SELECT {rendered}" in result.compile(variables={"HOME": "dev"})["v"].sql


def test_a_pattern_must_name_its_variable(convert):
    assert "(?<name>" in convert("SELECT 1", "--placeholder", r"\[\w+\]", expect=2).stderr


def test_suggest_proposes_patterns_that_then_work(estate, sql2sqlx, convert):
    sql = "CREATE OR REPLACE VIEW d.v AS SELECT xs[N], ARRAY<DATE>[], %(days)s FROM `[HOME].d.t` JOIN <data_set>.u"
    printed = sql2sqlx(estate(sql), "--suggest").stdout
    names = {line.split()[1] for line in printed.splitlines() if ": VALUE" in line}
    assert names == {"days:", "HOME:", "data_set:"}
    values = ("--var", "days=1", "--var", "HOME=h", "--var", "data_set=s")
    compiled = convert(sql, *values, pipeline=printed).compile()["v"].sql
    assert compiled.endswith("xs[N], ARRAY<DATE>[], 1 FROM `h.d.t` JOIN s.u")
    assert "placeholders:" not in sql2sqlx(estate("SELECT xs[N].a, '<b>'"), "--suggest").stdout


def test_a_template_that_is_kept_whole_reads_as_it_was_written(convert):
    template = "SELECT {{ a | f }}, {# it's #} r'\\d' -- {x}\n{% if b %}FROM `{{ p }}.t`{% endif %}"
    assert convert(template).text.endswith(f"\n{template}\n")
    assert convert("FROM `${p}.t` WHERE '${q}'").text.endswith("FROM `${'$'}{p}.t` WHERE '${'$'}{q}'\n")


def test_any_template_that_is_kept_whole_compiles_to_itself(convert):
    parts = ["{{ a }}", "{% if b %}", "${c}", "'", '"', "'''", '"""', "`", "\\", "\\n", "--", "---", "/*", "*/", "#"]
    parts += ["\n", "\n", " ", "js {", "config {", "pre_operations {", 'input "a" {', "}", "$", "{", "\u2028", "x"]
    chance = random.Random(7)
    texts = ["SELECT {{ a }} " + "".join(chance.choices(parts, k=14)) + " x" for _ in range(300)]
    graph = convert({f"f{number}.sql": text for number, text in enumerate(texts)}).compile()
    for number, text in enumerate(texts):
        assert graph[f"f{number}"].sql.split("\n", 1)[1] == text


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"vars": {"day": "{{ ds }}"}}, "day holds {{ ds }}"),
        ({"vars": {"params": {"days": ["x", "{{ macros.ds_add(ds, -1) }}"]}}}, "params holds {{ macros.ds_add(ds, -1) }}"),
        ({"vars": {"table": "{{.env}}_raw"}}, "table holds {{.env}}"),
        ({"vars": {"table": "${ENV}_raw"}, "templates": ["shell"]}, "table holds ${ENV}"),
        ({"parameters": {"day": "'{{ ds }}'"}}, "day holds {{ ds }}"),
        ({"parameters": {"day": "DATE(@run_time)"}}, "day holds @run_time"),
        ({"run-date": "DATE '{{ ds }}'"}, "run-date holds {{ ds }}"),
    ],
)
def test_a_placeholder_in_a_value_is_reported(convert, options, kept):
    assert kept in convert("DROP TABLE d.t", options=options).warning("VALUE_PLACEHOLDER_KEPT")["message"]


@pytest.mark.parametrize("syntax", ["jinja", "shell"])
def test_other_braces_in_a_value_are_not(convert, syntax):
    values = {"json": '{"a": {"b": 1}}', "pattern": "^a{2}{b}$", "grid": "{{1,2},{3,4}}", "path": "$.a $b"}
    options = {"templates": [syntax], "vars": values, "parameters": {"mail": "'me@here' || @@time_zone"}}
    assert convert("DROP TABLE d.t", options=options).codes == []
