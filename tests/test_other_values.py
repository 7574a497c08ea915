"""With other values of its variables, a project does what its SQL would, or does not compile."""

import pytest

GUARD = "sql2sqlx guard: "


@pytest.fixture
def templated(convert):
    def run(sql, *flags, **values):
        options = {"templates": ["jinja"], "vars": values, "default-project": "p"}
        return convert(sql, *flags, "--resolve-targets", options=options)

    return run


def refusal(result, **values):
    """The one error of a compile with these values, without its file and its prefix."""
    (error,) = set(result.compile(variables=values, check=False).errors)
    assert GUARD in error
    return error.split(GUARD)[1]


@pytest.mark.parametrize(
    ("statement", "moved", "other"),
    [
        ("DELETE FROM {{ v }}.orders WHERE TRUE", "`p.prod_x.orders` WHERE", "FROM dev.orders "),
        ("SELECT * FROM `p.{{ v }}.orders`", "FROM `p.prod_x.orders`", "FROM `p.dev.orders`"),
        (
            "SELECT orders.id FROM {{ v }}.orders",
            "FROM `p.prod_x.orders` AS orders",
            "FROM dev.orders AS orders",
        ),
        ("SELECT {{ v }}.f(1)", "`p.prod_x.f`(1)", "SELECT dev.f(1)"),
        ("CALL {{ v }}.load()", "CALL `p.prod_x.load`()", "CALL dev.load()"),
    ],
)
def test_a_name_keeps_the_variable_that_its_owner_lacks(templated, statement, moved, other):
    files = {
        "a.sql": "CREATE TABLE IF NOT EXISTS prod.orders (id INT64);\n"
        "CREATE OR REPLACE FUNCTION prod.f(x INT64) AS (x);",
        "b.sql": "CREATE OR REPLACE PROCEDURE prod.load() BEGIN SELECT 1; END",
        "c.sql": statement,
    }
    result = templated(files, v="prod")

    def last(**settings):
        graph = result.compile(**settings)
        (action,) = [action for action in graph.actions if "source: c.sql" in action.sql]
        assert action.needs
        return action.sql

    assert moved in last(suffix="x")
    assert other in last(variables={"v": "dev"})


def test_a_fixed_name_gains_no_variable(templated):
    result = templated(
        "CREATE OR REPLACE TABLE s.snap_{{ day }} AS SELECT 1 AS x;\n"
        "CREATE OR REPLACE VIEW s.v AS SELECT * FROM s.snap_{{ day }}, s.snap_1;",
        day="1",
    )
    assert result.compile(variables={"day": "2"})["v"].sql.endswith("`p.s.snap_2`, s.snap_1")


def test_two_variables_with_one_value_stay_two(templated):
    result = templated(
        "CREATE OR REPLACE TABLE {{ a }}.t AS SELECT 1 AS x;\n"
        "CREATE OR REPLACE VIEW m.v AS SELECT * FROM {{ b }}.t;",
        a="d",
        b="d",
    )
    graph = result.compile(variables={"a": "e"})
    assert (graph["t"].target, graph["v"].sql.split()[-1]) == ("p.e.t", "d.t")
    assert result.compile(variables={"a": "e", "b": "e"})["v"].sql.endswith("`p.e.t`")


def test_a_name_without_a_project_stays_in_the_default_one(templated):
    result = templated(
        "CREATE OR REPLACE TABLE `{{ home }}.d.t` AS SELECT 1 AS x;\n"
        "CREATE OR REPLACE VIEW m.v AS SELECT * FROM d.t;",
        home="p",
    )
    assert result.compile()["v"].sql.endswith("FROM `p.d.t`")
    assert result.compile(variables={"home": "q"})["v"].sql.endswith("FROM d.t")


def test_a_declaration_lends_no_variable(templated):
    sql = "SELECT * FROM {{ a }}.t; SELECT 2 FROM raw.t"
    graph = templated(sql, "--declare-external", a="raw").compile(variables={"a": "new"})
    assert graph["input"].sql.endswith("FROM `p.new.t`")
    assert graph["input_2"].sql.endswith("FROM raw.t")


def test_a_project_with_a_dot_keeps_its_variable(templated):
    sql = "SELECT * FROM `example.com:{{ a }}.raw.t`"
    graph = templated(sql, "--declare-external", a="x").compile(variables={"a": "y"})
    assert graph["input"].sql.endswith("FROM `example.com:y.raw.t`")


BUILT = "CREATE OR REPLACE TABLE fx.rates_2 AS SELECT 1 AS r;\n"


@pytest.mark.parametrize(
    ("sql", "today", "fine", "refused"),
    [
        (BUILT + "SELECT * FROM fx.rates_{{ v }}", "1", "3", "2"),
        (BUILT + "SELECT * FROM {{ v }}.rates_2", "old", "new", "fx"),
        (BUILT + "SELECT * FROM `{{ v }}.fx.rates_2`", "q", "r", "p"),
        (BUILT + "SELECT * FROM {{ v }}", "raw.t", "raw.u", "fx.rates_2"),
        (BUILT + "SELECT * FROM `{{ v }}.rates_*`", "old", "new", "fx"),
        (BUILT + "DROP SCHEMA {{ v }} CASCADE", "old", "new", "fx"),
        ("DELETE d.{{ v }} WHERE TRUE; SELECT * FROM `d.events_*`", "t", "u", "events_1"),
        ("DELETE d.{{ v }} WHERE TRUE; SELECT * FROM d.source", "t", "u", "source"),
        (BUILT + "SELECT 1 FROM raw.t WHERE {{ v }}", "a", "b", "a IN (SELECT r FROM fx.rates_2)"),
        (BUILT + "SELECT * FROM {{ v }}", "raw.t AS a", "raw.u AS a", "`fx.rates_2` AS a"),
        ("CREATE OR REPLACE TABLE {{ v }}.t AS SELECT 1 AS x", "p.d", "q.e", "e"),
    ],
)
def test_a_value_that_would_need_another_graph_is_refused(templated, sql, today, fine, refused):
    result = templated(sql, v=today)
    result.compile(variables={"v": fine})
    assert refusal(result, v=refused).startswith("v must ")


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE OR REPLACE TABLE {{ v }}.a AS SELECT 1 AS x; SELECT * FROM {{ v }}.ab",
        "CREATE OR REPLACE TABLE d.a_{{ v }} AS SELECT 1 AS x; SELECT * FROM d.a_{{ v }}_old",
        "CREATE OR REPLACE TABLE d.{{ v }}_a AS SELECT 1 AS x; SELECT * FROM d.{{ v }}_b, e.c",
        "CREATE OR REPLACE TABLE d.a AS SELECT '{{ v }}' AS x; SELECT x_{{ v }} FROM d.a",
        "SELECT * FROM {{ v }}.t; SELECT * FROM raw.t",
    ],
)
def test_names_that_cannot_conflict_need_no_guard(templated, sql):
    assert not any("js {" in text for text in templated(sql, v="x").files.values())


def test_an_absorbed_drop_must_stay_the_same_table(templated):
    sql = "DROP TABLE IF EXISTS {{ v }}.t; CREATE TABLE d.t AS SELECT 1 AS x; SELECT * FROM d.t"
    result = templated(sql, "--drop-create", v="d")
    assert result.compile().types["t"] == "table"
    assert refusal(result, v="e").startswith("v must keep d.t equal to <v>.t, because")


def test_a_value_that_is_written_out_cannot_change(templated):
    result = templated("CREATE {{ v }} d.t AS SELECT 1 AS x", v="OR REPLACE TABLE")
    assert refusal(result, v="OR REPLACE VIEW").startswith("v must be 'OR REPLACE TABLE'")


def test_a_guard_holds_any_text_and_works_in_the_real_compiler(templated):
    value = 'OR REPLACE /* } ` ${x} \\ " */\nTABLE'
    result = templated("CREATE {{ v }} d.t AS SELECT 1 AS x; SELECT * FROM d.t", v=value)
    graph = result.compile(cli=True, check=False, variables={"v": "VIEW"})
    assert [error.split(GUARD)[1][:9] for error in graph.errors] == ["v must be"]


def test_too_many_names_to_compare_pin_their_variables(templated):
    sql = "".join(f"DELETE d.{{{{ v{number} }}}} WHERE TRUE;\n" for number in range(460))
    result = templated(sql, **{f"v{number}": f"t{number}" for number in range(460)})
    assert refusal(result, v459="u").startswith("v459 must be 't459', because there are too many")
