"""ref(), self(), resolve(), dependencies, declarations, and what Dataform will refuse."""

import pytest
from harness import dataform_cli
from harness.statements import table


def reader(source):
    return table("m.reader", f"SELECT * FROM {source}")


DEFAULTS = ("--default-project", "p", "--default-dataset", "d")
IN_DEFAULT_DATASET = "dataform.projectConfig.defaultSchema"
IN_DEFAULT_PROJECT = "dataform.projectConfig.defaultDatabase"


@pytest.mark.parametrize(
    ("owner", "namesake", "arguments", "dependency"),
    [
        ("t", "other", '"t"', '"t"'),
        ("d.t", "e.t", '"d", "t"', '"d.t"'),
        ("p.d.t", "q.d.t", '{database: "p", schema: "d", name: "t"}', '"p.d.t"'),
        ("t", "e.t", f'{IN_DEFAULT_DATASET}, "t"', f'{{dataset: {IN_DEFAULT_DATASET}, name: "t"}}'),
        (
            "d.t",
            "q.d.t",
            f'{{database: {IN_DEFAULT_PROJECT}, schema: "d", name: "t"}}',
            f'{{project: {IN_DEFAULT_PROJECT}, dataset: "d", name: "t"}}',
        ),
    ],
)
def test_an_owner_is_named_as_spelled_unless_that_is_ambiguous(
    convert, owner, namesake, arguments, dependency
):
    sql = table(owner) + "DELETE p.d.t WHERE TRUE;" + table(namesake) + reader("p.d.t")
    result = convert(sql, *DEFAULTS)
    assert f"FROM ${{ref({arguments})}}" in result.files["reader.sqlx"]
    assert dependency in result.files["t_delete.sqlx"]
    graph = result.compile()
    assert graph["reader"].sql.endswith("FROM `p.d.t`")
    assert [need.target for need in graph["t_delete"].needs] == ["p.d.t"]


def test_dependencies_leave_out_what_a_ref_gives(convert):
    result = convert(table("d.t") + "DELETE d.t WHERE TRUE;" + reader("d.t, d.t AS again"))
    assert '  dependencies: ["t_delete"]\n' in result.files["reader.sqlx"]
    assert result.compile().needs("reader") == {"t", "t_delete"}


@pytest.mark.parametrize(
    ("source", "compiled"),
    [
        ("SELECT t.x FROM d.t", "SELECT t.x FROM `p.d.t` AS t"),
        ("SELECT t.x FROM`d`.`t`WHERE TRUE", "SELECT t.x FROM`p.d.t` AS `t` WHERE TRUE"),
        ("SELECT u.x FROM d.t`u`", "SELECT u.x FROM `p.d.t` `u`"),
    ],
)
def test_a_rewritten_path_keeps_its_alias_and_its_neighbours(convert, source, compiled):
    assert (
        convert(table("d.t") + table("d.u", source), *DEFAULTS)
        .compile()["u"]
        .sql.endswith(compiled)
    )


@pytest.mark.parametrize("dataset", ["d", "{{ d }}"])
def test_an_alias_that_is_the_whole_name_appears_only_with_a_suffix(convert, dataset):
    query = f"SELECT `p.{dataset}.t`.x FROM `p.{dataset}.t`"
    sql = table("d.t") + table("d.u", query) + query
    flags = ("--templates", "jinja", "--var", "d=d", "--verify", "--dataform", dataform_cli())
    result = convert(sql, *DEFAULTS, *flags)
    plain, moved = result.compile(), result.compile(suffix="dev")
    for name in ("u", "input"):
        assert plain[name].sql.endswith("SELECT `p.d.t`.x FROM `p.d.t`")
        assert moved[name].sql.endswith("SELECT `p.d.t`.x FROM `p.d_dev.t` AS `p.d.t`")


def test_an_operation_that_creates_a_routine_owns_it(convert):
    result = convert(
        "CREATE OR REPLACE FUNCTION d.f(x INT64) AS (x);" + table("d.t", "SELECT d.f(1)")
    )
    assert "  hasOutput: true\n" in result.files["f.sqlx"]
    graph = result.compile(suffix="dev")
    assert "FUNCTION `your-gcp-project.d_dev.f`(x INT64)" in graph["f"].sql
    assert graph["t"].sql.endswith("SELECT `your-gcp-project.d_dev.f`(1)")
    assert "NAME_UNSUPPORTED" not in result.codes


@pytest.mark.parametrize(
    ("sql", "flags", "hint"),
    [
        ("CREATE FUNCTION d.t() AS (1);" + table("p.d.t"), (), "another kind"),
        (table("t") + table("dataform.t"), (), "--default-dataset"),
        ("CREATE FUNCTION d.t() AS (1);" + table("d.t"), DEFAULTS, "another kind"),
        (table("`example.com:q`.d.t"), DEFAULTS, "with a dot"),
        (table("d.`a\\`b`"), DEFAULTS, "backtick"),
    ],
)
def test_a_name_that_dataform_cannot_hold_stays_an_operation(convert, sql, flags, hint):
    result = convert(sql, *flags)
    assert hint in result.warning("NAME_UNSUPPORTED")["message"]
    last = sql.strip().split(";")[-2].strip()
    assert any(action.sql.endswith(last) for action in result.compile().actions)


def test_a_project_with_a_domain_can_be_the_default(convert):
    name = "`example.com:p.d.t`"
    sql = table(name) + f"DELETE {name} WHERE TRUE;" + reader(name)
    graph = convert(sql, "--default-project", "example.com:p").compile()
    assert graph["reader"].sql.endswith(f"FROM {name}")
    assert graph.needs("t_delete") == {"t"}


def test_resolve_moves_every_mention_of_an_owned_table(convert):
    sql = table("d.t", "SELECT * FROM d.t") + "UPDATE d.t SET x = (SELECT 1 FROM d.t) WHERE t.x = 1"
    result = convert(sql, "--resolve-targets", *DEFAULTS)
    graph = result.compile(suffix="dev")
    assert graph["t"].sql.endswith("FROM `p.d_dev.t`")
    assert "UPDATE `p.d_dev.t` AS t SET x = (SELECT 1 FROM `p.d_dev.t`" in graph["t_update"].sql
    assert graph.edges == {("t", "t_update")}
    assert "SUFFIX_UNSAFE" not in result.codes
    assert "resolve(" not in "".join(convert(sql).files.values())


def test_a_write_to_a_table_that_no_action_builds_is_unsafe_with_a_suffix(convert):
    sql = "BEGIN\nDELETE raw.t WHERE TRUE;\nINSERT raw.t SELECT 1;\nEND"
    result = convert(sql, "--resolve-targets")
    assert result.warning("SUFFIX_UNSAFE")["line"] == 2
    assert "DELETE raw.t" in result.text
    assert "SUFFIX_UNSAFE" not in convert(sql).codes


def test_only_plain_external_tables_are_declared(convert):
    sources = ["raw.a", "`example.com:q.raw.b`", "raw.events_*", "raw.INFORMATION_SCHEMA.TABLES"]
    sources += ["`raw.a$20240101`", "d.scripted", "d.filled"]
    files = {
        "a.sql": "BEGIN CREATE TABLE d.scripted AS SELECT 1; INSERT d.filled SELECT 1; END",
        "b.sql": reader(" CROSS JOIN ".join(sources)),
    }
    result = convert(files, "--declare-external", "--tags", "x", *DEFAULTS)
    assert result.files["sources/a.sqlx"] == (
        'config {\n  type: "declaration",\n  database: "p",\n  schema: "raw",\n  name: "a"\n}\n'
    )
    graph = result.compile()
    declared = {action.target for action in graph.actions if action.type == "declaration"}
    assert declared == {"p.raw.a", "example.com:q.raw.b"}
    assert declared < {need.target for need in graph["reader"].needs}
    assert "DECLARATION_SKIPPED" not in result.codes


def test_a_path_that_may_be_a_column_is_declared_only_in_a_known_dataset(convert):
    sql = table("d.t", "SELECT (SELECT COUNT(*) FROM payload.items) FROM raw.events")
    result = convert(sql, "--declare-external")
    assert "payload.items" in result.warning("DECLARATION_SKIPPED")["message"]
    assert "FROM payload.items" in result.files["t.sqlx"]
    assert "sources/items.sqlx" in convert(sql + reader("payload.x"), "--declare-external").files


def test_a_declaration_never_takes_an_owners_name(convert):
    result = convert(table("p.d.t") + reader("d.t"), "--declare-external")
    assert "--default-project" in result.warning("DECLARATION_SKIPPED")["message"]
    assert set(result.files) == {"t.sqlx", "reader.sqlx"}


@pytest.mark.parametrize(("count", "warned"), [(5000, False), (5001, True)])
def test_too_many_actions(sql2sqlx, estate, count, warned):
    run = sql2sqlx(estate("DELETE d.t WHERE TRUE;" * count), "--dry-run", "--verbose")
    assert ("TOO_MANY_ACTIONS" in run.stderr) == warned


@pytest.mark.parametrize(("count", "warned"), [(49, False), (50, True)])
def test_too_many_dependencies_counts_refs_and_entries_once(convert, count, warned):
    names = [f"d.t{number}" for number in range(count)]
    sql = "".join(map(table, names)) + "DELETE d.t0 WHERE TRUE;" + reader(", ".join(names * 2))
    assert ("TOO_MANY_DEPENDENCIES" in convert(sql).codes) == warned


@pytest.mark.parametrize(
    ("code", "raises", "does_not"),
    [
        ("CREATE_SCHEMA", "CREATE SCHEMA d", "DROP SCHEMA d"),
        ("BARE_TABLE_NAME", "DELETE t WHERE TRUE", "DELETE d.t WHERE TRUE"),
        ("BARE_TABLE_NAME", reader("t"), table("t") + reader("t")),
        ("BARE_TABLE_NAME", "SELECT * FROM t", "CREATE TEMP TABLE t AS SELECT 1; SELECT * FROM t"),
    ],
)
def test_what_dataform_does_differently(convert, code, raises, does_not):
    assert convert(raises).warning(code)["line"] == 1
    assert code not in convert(does_not).codes


def test_a_default_project_with_a_dot_compiles_with_every_type(convert):
    sql = """CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x;
             CREATE OR REPLACE VIEW d.v AS SELECT * FROM d.t;
             CREATE OR REPLACE FUNCTION d.f() AS (1);"""
    result = convert(sql, "--default-project", "example.com:p")
    assert result.codes == ["NAME_UNSUPPORTED"] * 2
    assert result.compile().edges == {("t", "v_create")}
