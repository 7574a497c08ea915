"""With `native`, the project reads as if a person had written it, and compiles to the same."""

from harness.statements import table


def test_a_reference_has_only_what_tells_it_apart(native):
    result = native(
        table("p.a.one")
        + table("p.a.two")
        + table("p.b.two")
        + table("p.a.three")
        + table("q.a.three")
        + table("m.all_of", "SELECT * FROM p.a.one, p.b.two, p.a.three, q.a.three")
    )
    assert result.files["all_of.sqlx"].endswith(
        'FROM ${ref("one")}, ${ref("b", "two")}, ${ref({database: '
        'dataform.projectConfig.defaultDatabase, schema: "a", name: "three"})}, '
        '${ref({database: "q", schema: "a", name: "three"})}\n'
    )
    sql = result.compile()["all_of"].sql
    assert sql.endswith("`p.a.one`, `p.b.two`, `p.a.three`, `q.a.three`")


def test_config_repeats_no_default(native):
    result = native(table("p.main.t") + table("q.other.`a b`"), **{"default-dataset": "main"})
    assert result.files["t.sqlx"].startswith('config {\n  type: "table"\n}\n')
    assert {action.target for action in result.compile().actions} == {"p.main.t", "q.other.a b"}


def test_a_default_that_the_kept_settings_do_not_have_is_spelled(native):
    settings = {"project/workflow_settings.yaml": "defaultProject: elsewhere\n"}
    assert 'database: "p"' in native(table("p.d.t"), beside=settings).text


def test_printed_output_keeps_its_name(sql2sqlx):
    assert 'name: "t"' in sql2sqlx("-", "--pipeline", "native", stdin=table("d.t")).stdout


def test_file_names_hold_no_values_and_folders_tell_namesakes_apart(native):
    files = {
        "x/a.sql": table("s.snap_{{ day }}_eu") + table("s.{{ whole }}") + table("a.t"),
        "x/b.sql": table("{{ mart }}.t") + "DELETE s.snap_{{ day }}_eu WHERE TRUE",
        "x/c.sql": "DELETE s.snap_{{ day }}_eu WHERE FALSE",
        "y/d.sql": "DELETE s.snap_{{ day }}_eu WHERE x = 1; DELETE s.snap_{{ day }}_eu WHERE x = 2",
    }
    result = native(files, templates=["jinja"], vars={"day": "0131", "whole": "w", "mart": "m"})
    assert set(result.files) == {
        "x/snap_eu.sqlx",
        "x/whole.sqlx",
        "x/a/t.sqlx",
        "x/mart/t.sqlx",
        "x/b/snap_eu_delete.sqlx",
        "x/c/snap_eu_delete.sqlx",
        "y/snap_eu_delete.sqlx",
        "y/snap_eu_delete_2.sqlx",
    }
    graph = result.compile(variables={"day": "0201"})
    assert len(graph.actions) == 8
    assert graph["snap_0201_eu"].tags == ["x"]


def test_a_variable_for_the_default_project_gets_one_guard(native):
    sql = table("d.t") + table("d.u", "SELECT * FROM `{{ home }}.d.t`, `{{ home }}.d.t`")
    result = native(sql, templates=["jinja"], vars={"home": "p"})
    assert result.files["u.sqlx"].endswith('FROM ${ref("t")}, ${ref("t")}\n')
    result.compile()
    (error,) = result.compile(variables={"home": "q"}, check=False).errors
    assert "sql2sqlx guard: home must keep <home>.d.t equal to d.t" in error


def test_a_short_reference_to_a_source_loses_no_variable(native):
    result = native(table("d.t", "SELECT * FROM {{ a }}.s"), templates=["jinja"], vars={"a": "x"})
    assert result.codes == []
    assert result.compile(variables={"a": "y"})["t"].sql.endswith("FROM `p.y.s`")


def test_a_hash_comment_becomes_dashes_only_where_that_spares_the_wrapper(native):
    result = native("# it's\n" + table("d.t", 'SELECT 1 # plain\n# it\'s C:\\x\n AS x # "end"'))
    assert (
        "\n-- it's\nSELECT 1 # plain\n${`# it's C:\\\\x`}\n AS x -- \"end\";\n/**/" in result.text
    )
    assert result.compile()["t"].body.startswith("-- it's\nSELECT 1 # plain\n# it's C:\\x\n")


def test_sources_are_declared_with_what_is_known_of_them(native):
    ddl = "CREATE TABLE raw.{} (id INT64 OPTIONS (description = 'Key')) OPTIONS (description = 'T')"
    result = native(
        {"ddl.sql": ddl.format("b"), "t.sql": table("d.t", "SELECT * FROM raw.a, raw.b")},
        "--plain-create=declaration",
    )
    graph = result.compile()
    assert graph["a"].type == graph["b"].type == "declaration"
    assert graph["b"].raw["actionDescriptor"] == {
        "description": "T",
        "columns": [{"description": "Key", "path": ["id"]}],
    }


def test_init_project_gives_a_repository_and_keeps_its_readme(native):
    result = native(table("d.t"), "--overwrite", beside={"project/README.md": "Ours\n"})
    assert ".df-credentials.json\n" in (result.project / ".gitignore").read_text()
    assert (result.project / "README.md").read_text() == "Ours\n"
    assert "dataform compile" in (native(table("d.t")).project / "README.md").read_text()
    assert "PROJECT_INCOMPLETE" not in result.codes


def test_what_a_repository_still_lacks_is_noted(convert):
    result = convert(table("d.t"), "--pipeline", "native")
    assert "--default-project" in result.warning("PROJECT_INCOMPLETE")["message"]
