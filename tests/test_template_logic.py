"""Template logic: the compiled SQL is what Jinja2 or Go renders, for any values that compile."""

import json
import os
import sys

import jinja2
import pytest

VALUES = {
    "env": "prod",
    "days": 7,
    "full": False,
    "kinds": ["Buy", "Sell"],
    "pairs": [{"name": "a", "size": 1}, {"name": "b", "size": 2}],
    "params": {"shop": "north", "rows": 5},
}
LIBRARY = {
    "lib/macros.j2": "{% macro quote(text) %}'{{ text }}'{% endmacro %}",
    "lib/part.j2": "x_{{ env }}\n",
    "lib/base.j2": "{% block list %}{{ env }}{% endblock %}, z",
    "lib/child.j2": "{% extends 'lib/base.j2' %}{% block list %}a, {{ super() }}{% endblock %}",
}


@pytest.fixture(autouse=True)
def python(monkeypatch):
    """The engine is the Jinja2 that these tests compare with."""
    monkeypatch.setenv("SQL2SQLX_PYTHON", sys.executable)


def views(expressions):
    return {
        f"v{number}.sql": f"CREATE OR REPLACE VIEW d.v{number} AS SELECT {expression} FROM raw.e"
        for number, expression in enumerate(expressions)
    }


def selected(action):
    return action.sql.split("SELECT ", 1)[1].rsplit(" FROM raw.e", 1)[0]


def jinja(template, **changes):
    environment = jinja2.Environment(
        loader=jinja2.DictLoader(LIBRARY), extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"]
    )
    return environment.from_string(template).render({**VALUES, **changes})


def guarded(result, **variables):
    """The names of the files whose logic refuses these values."""
    errors = " ".join(result.compile(variables=variables, check=False).errors)
    return {path.name for path in result.source.iterdir() if f"logic of {path.name} " in errors}


PRINTING = [
    "{% for kind in kinds %}{{ env }}_{{ kind | lower }}{{ ', ' if not loop.last }}{% endfor %}",
    "{% from 'lib/macros.j2' import quote %}{{ quote(env) }}, {{ quote('é' ~ env) }}",
    "{% import 'lib/macros.j2' as m %}{{ m.quote(text=env + '.t') }}",
    "{% include 'lib/part.j2' %}, {% include ['none.j2', 'lib/part.j2'] %}{% include 'none.j2' ignore missing %}",
    "{% include 'lib/child.j2' %}",
    "{% set name = env ~ '_' ~ days %}{% set both %}{{ name }}, {{ env }}{% endset %}{{ both }}",
    "{% macro wrap() %}f({{ caller() }}){% endmacro %}{% call wrap() %}{{ env }}{% endcall %}",
    "{% filter indent(4) %}a,\n{{ env }}.b,\n\n  c{% endfilter %}",
    "{% filter trim %} a{{ env }}b {% endfilter %}",
    "{{ [env, 'b'] | join(', ') }}, {{ env | default('x') }}, {{ env if not full else 1 }}",
    "{% set found = [] %}{% do found.append(env) %}{% for item in found %}{{ item }}{% endfor %}",
    "{% set ns = namespace(a=env) %}{% set ns.b = ns.a %}{{ ns.b }}{% with c = env %}, {{ c }}{% endwith %}",
    "{% for key, value in {'k': env}.items() %}{{ value }} AS {{ key }}{% endfor %}",
    "{% if env is defined %}{{ env }}{% endif %}, {{ params.get('shop', 1) }}, {{ params['rows'] }}",
    "{% for pair in pairs if pair.size > 1 %}{{ pair.name }}{% endfor %}, '{% raw %}{{ env }}{% endraw %}'",
    "{% for n in range(9) %}{% if n > 1 %}{% break %}{% endif %}{{ n }}, {% endfor %}{{ kinds }}",
    "1  {%- if true -%}  2  {%- endif %} {#- no #}, {{ pairs | map(attribute='name') | join('+') }}",
]
DECIDING = [
    "{% if env == 'prod' %}1{% endif %}",
    "'{{ env | upper }}'",
    "'{{ env.title() }}'",
    "'{{ env[:2] }}'",
    "'{{ '%s' % env }}'",
    "'{{ '{}'.format(env) }}'",
    "'{{ '-'.join([env]) }}'",
    "{{ 'prod' in [env] }}",
    "{{ 'ro' in env }}",
    "{{ [env, 'a'].index('a') }}",
    "{{ [env] }}",
    "{{ {'prod': 1}[env] }}",
    "'{{ env or 'x' }}'",
    "'{{ env | trim }}'",
    "'{% filter lower %}{{ env }}{% endfilter %}'",
    "{% set text %}{{ env }}{% endset %}{{ text | length }}",
    "{% macro m() %}{{ env }}{% endmacro %}{% if m() %}1{% endif %}",
    "{% for letter in env %}{{ letter }}{% endfor %}",
    "{% set a, b, c, d = env %}{{ b }}",
    "{{ [namespace(a=env)] | map(attribute='a') | map('upper') | join }}",
    "{{ {'k': env} | tojson | length }}",
    "{{ env is string }}",
]


def test_a_variable_that_is_only_printed_stays_a_variable(convert):
    result = convert(
        {**views(PRINTING), **LIBRARY}, options={"templates": ["jinja"], "vars": VALUES}
    )
    assert result.codes == []
    for env in ("prod", "dev"):
        graph = result.compile(variables={"env": env})
        for number, template in enumerate(PRINTING):
            assert selected(graph[f"v{number}"]) == jinja(template, env=env)


def test_a_variable_that_logic_saw_is_guarded(convert):
    files = views(DECIDING)
    result = convert(files, options={"templates": ["jinja"], "vars": VALUES})
    graph = result.compile()
    for number, template in enumerate(DECIDING):
        assert selected(graph[f"v{number}"]) == jinja(template)
    assert guarded(result, env="dev") == set(files)


def test_a_list_and_a_default_are_guarded_too(convert):
    files = views(["{{ kinds | length }}", "{{ rows | default(9) }}", "{{ params.get('n', 8) }}"])
    result = convert(files, options={"templates": ["jinja"], "vars": VALUES})
    assert [selected(action) for action in result.compile().actions] == ["2", "9", "8"]
    assert guarded(result, kinds="a", rows="1", params_n="1") == set(files)


def test_a_file_that_renders_to_nothing_keeps_its_guard(convert):
    files = {"a.sql": "{% if env == 'dev' %}DELETE FROM d.t WHERE TRUE{% endif %}", **views(["1"])}
    result = convert(files, options={"templates": ["jinja"], "vars": VALUES})
    assert guarded(result, env="dev") == {"a.sql"}


def test_a_default_in_one_file_does_not_refuse_the_stand_in_of_another(convert):
    result = convert(views(["{{ n | default(1) }}", "{{ n }}"]), "--templates", "jinja")
    assert [selected(action) for action in result.compile().actions] == ["1", "UNSET_n"]
    assert guarded(result, n="2") == {"v0.sql"}


def test_lineage_points_into_the_fragment(lineage):
    files = {"a.sql": "{% include 'b.inc' %}", "b.inc": "\n\nCREATE VIEW d.v AS SELECT x FROM d.t"}
    (edge,) = lineage(files, "--templates", "jinja")["columns"]
    assert (edge["path"], edge["line"]) == ("b.inc", 3)


def test_logic_sees_types_and_printing_keeps_spellings(convert):
    pipeline = "extends: convert\noptions:\n  vars: {n: 010, off: false, text: 'false', word: no, ids: [01, 1.50]}"
    sql = "{{ n }}, {{ n + 1 }}, {{ off }}, {{ ids | join(', ') }}{% for x in [off, text, word, flag] %}, {{ 1 if x else 0 }}{% endfor %}"
    result = convert(views([sql]), "--templates", "jinja", "--var", "flag=false", pipeline=pipeline)
    assert selected(result.compile()["v0"]) == "010, 11, false, 01, 1.50, 0, 1, 1, 0"


def test_a_flag_that_looks_like_a_list_is_reported_where_logic_uses_it(convert):
    loop = views(["{% for kind in kinds %}'{{ kind }}', {% endfor %}1"])
    flags = ("--templates", "jinja", "--var", "kinds=[1, 2]")
    assert convert(loop, *flags).codes == ["VALUE_IS_TEXT"]
    assert convert(views(["{% if true %}{{ kinds }}{% endif %}"]), *flags).codes == []
    assert convert(loop, options={"templates": ["jinja"], "vars": {"kinds": "[1, 2]"}}).codes == []


def test_a_value_of_only_a_space_is_text(convert):
    result = convert(views(["{{ 1 if gap == ' ' else 0 }}"]), "--templates", "jinja", "--var", "gap= ")
    assert selected(result.compile()["v0"]) == "1"


def test_a_missing_value_is_never_false(convert):
    templates = [
        "{% if lacking %}1{% endif %}",
        "{% for x in lacking %}1{% endfor %}",
        "{{ 1 if lacking == 2 else 3 }}",
        "{{ lacking | upper }}",
        "{{ lacking.split(',') }}",
        "{% if lacking or full %}1{% endif %}",
        "{% set x %}{{ lacking }}{% endset %}{{ x | length }}",
        "{% if params.get('lacking') %}1{% endif %}",
        "{% if pairs[0].lacking %}1{% endif %}",
    ]
    result = convert(views(templates), options={"templates": ["jinja"], "vars": VALUES})
    assert result.codes == ["TEMPLATE_LOGIC"] * len(templates)
    assert all("lacking. The" in found["message"] for found in result.warnings("TEMPLATE_LOGIC"))
    assert all(action.disabled for action in result.compile().actions)


def test_a_missing_value_that_is_only_printed_is_an_unset_variable(convert):
    result = convert(
        views(["{% if true %}{{ a.b }}{% endif %} /* {{ c }} */"]), "--templates", "jinja"
    )
    assert result.codes == ["VARIABLE_UNSET"]
    assert selected(result.compile(variables={"a_b": "x"})["v0"]) == "x /* {{ c }} */"


def test_suggest_lists_what_every_branch_lacks(estate, sql2sqlx):
    files = {
        "a.sql": "SELECT {% if first %}{% for x in second %}{{ x.name }}{% endfor %}{% include 'b.inc' %}{% endif %}",
        "b.inc": "{{ params.third }} {{ given | default(1) }} {{ check('x') }}",
        "c.sql": "SELECT {{if .fourth}}{{range .fifth}}{{.name}}{{end}}{{end}}",
    }
    printed = sql2sqlx(estate(files), "--suggest").stdout
    listed = {line.split()[1] for line in printed.splitlines() if ": VALUE" in line}
    assert listed == {"first:", "second:", "params.third:", "fourth:", "fifth:"}
    assert "- jinja" in printed and "- go" in printed


def test_other_syntaxes_and_parameters_are_filled_in_after_the_logic(convert):
    options = {"templates": ["jinja", "shell"], "vars": VALUES, "parameters": {"day": "1"}}
    result = convert(views(["{% for _ in kinds %}@day, ${env}, {% endfor %}0"]), options=options)
    graph = result.compile(variables={"day": "2", "env": "dev"})
    assert selected(graph["v0"]) == "2, dev, 2, dev, 0"


def test_a_fragment_gives_no_action_and_its_reads_give_edges(convert):
    files = {
        "base.sql": "CREATE OR REPLACE TABLE d.base AS SELECT 1 AS k",
        "marts/top.sql": "-- top\n\n{% include 'create.sql' %}{% if false %}{% include 'lib/unused.sql' %}{% endif %}",
        "marts/create.sql": "CREATE OR REPLACE TABLE d.top AS {% include '../lib/read.sql' %}",
        "lib/read.sql": "SELECT * FROM d.base",
        "lib/unused.sql": "WHERE 'never closed",
    }
    result = convert(files, "--templates", "jinja")
    assert set(result.codes) == {"FRAGMENT"}
    graph = result.compile()
    assert graph.edges == {("base", "top")} and len(graph.actions) == 2
    assert "-- source: marts/top.sql:3 " in graph["top"].sql


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_positions_point_into_the_file_where_the_text_stands(convert, line_end):
    files = {
        "a.sql": "\ufeffSELECT 'é'\n{% for n in [1, 2] %}, {{ n }}\n{% endfor %}, 'é', @own\n{% include 'b.inc' %}",
        "b.inc": "\ufeff, 'é'\n, {{ unset }}, @included",
        "c.sql": "SELECT\n{% include 'd.inc' %}",
        "d.inc": "1,\n{% if %}",
    }
    result = convert(
        {n: t.replace("\n", line_end) for n, t in files.items()}, "--templates", "jinja"
    )
    places = {(w["code"], w["path"], w["line"], w["column"]) for w in result.report["warnings"]}
    assert places >= {
        ("PARAMETER_UNSET", "a.sql", 3, 20),
        ("VARIABLE_UNSET", "b.inc", 2, 3),
        ("PARAMETER_UNSET", "b.inc", 2, 16),
        ("TEMPLATE_LOGIC", "d.inc", 2, 7),
    }


ENGINES = {"jinja": "{% include 'part.sql' %}", "go": '{{template "part.sql" .}}'}


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("own", "included", "options"),
    [
        ("utf-16", "utf-16", {"encoding": "utf-16"}),
        ("latin-1", "latin-1", {"encoding": "latin-1"}),
        ("utf-8", "cp1252", {"tasks": [{"match": "^part", "encoding": "cp1252"}]}),
        ("latin-1", "utf-8", {"tasks": [{"match": "^v0", "encoding": "latin-1"}]}),
    ],
)
def test_an_included_file_is_decoded_like_a_sql_file(convert, engine, own, included, options):
    files = {"v0.sql": views([f"'ü', {ENGINES[engine]}"])["v0.sql"].encode(own), "part.sql": "'é'".encode(included)}
    result = convert(files, options={"templates": [engine], **options})
    assert "SELECT 'ü', 'é' FROM" in result.text


@pytest.mark.parametrize(
    ("encoding", "saved", "message"),
    [
        ("utf-8", b"1,\n'\xe9'", "part.j2 cannot be read: it is not UTF-8 text at line 2, column 2"),
        ("cp1252", b"1,\n'\x81'", "part.j2 cannot be read: it is not cp1252 text at line 2"),
        ("latin-1", "1".encode("utf-16"), "part.j2 cannot be read: it is not latin1 text at line 1"),
    ],
)
@pytest.mark.parametrize("imports", [[], ["part.j2"]])
def test_an_included_file_in_another_encoding_is_named(convert, encoding, saved, message, imports):
    options = {"templates": ["jinja"], "encoding": encoding, "template-imports": imports}
    result = convert(views(["{% include 'part.j2' %}"]) | {"part.j2": saved}, options=options)
    assert message in result.warning("TEMPLATE_LOGIC")["message"]


def test_macros_and_values_from_other_files(convert):
    options = {
        "templates": ["jinja"],
        "vars": VALUES,
        "template-path": ["macros"],
        "template-imports": ["checks.j2", "own.j2"],
        "rendered-vars": {"piece": "piece.sql"},
        "jinja-settings": ["trim_blocks"],
    }
    beside = {
        "macros/checks.j2": "{% macro count() %}COUNT({{ env }}){% endmacro %}",
        "own.j2": "{% set home = 'acme' %}",
    }
    files = views(["{{ count() }}", "{{ home }}, {{ piece }}", "{% if true %}\n1{% endif %}"])
    result = convert({**files, "piece.sql": "{{ env }}.x"}, options=options, beside=beside)
    graph = result.compile(variables={"env": "dev"})
    assert [selected(action) for action in graph.actions] == ["COUNT(dev)", "acme, dev.x", "1"]


def test_a_template_fails_alone_and_reads_nothing_outside(estate, sql2sqlx):
    reasons = {
        "{% include '../outside.txt' %}": "is not in the input",
        "{% include 'link.txt' %}": "is not in the input",
        "{{ ''.__class__ }}": "the sandbox does not allow",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}": "nests too deeply",
        "{% for a in range(99999) %}{{ 'x' * 9999 }}{% endfor %}": "over 16 MiB",
        "{{ 'x' * 10**12 }}": "memory",
        "{{ 1 // 0 }}": "by zero",
        "{{ [1, 2] | random }}": "random",
        "{{ [1] | map('abs') }}": "an iterator is printed",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}": "in 2 s",
        "{{if .a}}": "unexpected EOF",
        '{{define "a"}}{{template "a"}}{{end}}{{template "a"}}': "maximum template depth",
    }
    folder = estate({**views(reasons), "z.sql": "SELECT {{ 6 * 7 }}"})
    (folder.parent / "outside.txt").write_text("1")
    os.symlink("../outside.txt", folder / "link.txt")
    flags = ("--templates", "jinja,go", "--template-timeout", "2", "-j", "1", "--report", "r.json")
    sql2sqlx(folder, *flags, "-o", "out", cwd=folder.parent)
    report = json.loads((folder.parent / "r.json").read_text())
    said = {w["path"]: w["message"] for w in report["warnings"] if w["code"] == "TEMPLATE_LOGIC"}
    for number, reason in enumerate(reasons.values()):
        assert reason in said[f"v{number}.sql"]
    assert "SELECT 42" in (folder.parent / "out" / "z.sqlx").read_text()


@pytest.mark.threads
def test_one_helper_serves_the_run_and_only_when_it_is_needed(convert, tmp_path):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\necho >>"$0.starts"\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    settings = {
        "options": {"templates": ["jinja"], "vars": VALUES},
        "env": {"SQL2SQLX_PYTHON": str(python)},
    }
    convert(views(["{{ env }}, {{ params['shop'] }} {# plain #}"]), **settings)
    assert not (tmp_path / "python.starts").exists()
    result = convert(views(f"{{{{ {n} + 1 }}}}" for n in range(40)), "-j", "4", **settings)
    assert (tmp_path / "python.starts").read_text() == "\n"
    assert all(f"SELECT {n + 1} FROM" in result.files[f"v{n}.sqlx"] for n in range(40))


def test_without_the_engine_the_warning_says_what_to_install(convert):
    environment = {"SQL2SQLX_PYTHON": "", "PATH": "/nowhere"}
    result = convert("SELECT {{ 1 + 1 }}", "--templates", "jinja", env=environment)
    assert "install python3-jinja2" in result.warning("TEMPLATE_LOGIC")["message"]
    assert "disabled: true" in result.text


def test_go_templates(convert):
    printing = {
        "{{range $i, $k := .kinds}}{{if $i}}, {{end}}{{$.env}}_{{$k}}{{end}}": "dev_Buy, dev_Sell",
        '{{define "q"}}\'{{.}}\'{{end}}{{template "q" .env}}, {{template "part.tmpl" .}}': "'dev', x_dev",
        '{{$e := .env}}1  {{- if not .full -}}  2  {{- end}}, {{$e}}, {{index .params "shop"}}': "12, dev, north",
        "{{with .params}}{{.shop}}{{end}}, {{or .absent 3}}, {{len .kinds}}, '{{.kinds}}'": "north, 3, 2, '[Buy Sell]'",
        '{{range .pairs}}{{printf "%s%02d" .name .size}}{{end}}': "a01b02",
    }
    options = {"templates": ["go"], "vars": VALUES}
    result = convert({**views(printing), "part.tmpl": "x_{{.env}}"}, options=options)
    assert result.codes == []
    graph = result.compile(variables={"env": "dev"})
    assert [selected(action) for action in graph.actions] == list(printing.values())

    files = views(
        ['{{if eq .env "prod"}}1{{end}}', '{{.env | printf "%q"}}', "{{with .env}}1{{end}}"]
    )
    assert guarded(convert(files, options=options), env="dev") == set(files)

    result = convert("SELECT 1\n{{if .lacking}}, 2{{end}}", options=options)
    assert "no value for lacking" in result.warning("TEMPLATE_LOGIC")["message"]
    assert result.warning("TEMPLATE_LOGIC")["line"] == 2


def test_an_install_that_has_moved_finds_both_engines(prefix, convert):
    files = views(["{{ 1 + 1 }}", "{{if true}}3{{end}}"])
    result = convert(files, "--templates", "jinja,go", binary=prefix / "bin" / "sql2sqlx")
    assert "SELECT 2 " in result.files["v0.sqlx"] and "SELECT 3 " in result.files["v1.sqlx"]
