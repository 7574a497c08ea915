"""--suggest prints a pipeline file that loads as it is, and that links the bare queries."""

import pytest
import yaml

LEAF = "SELECT 1 AS x"


def reading(*tables):
    return "SELECT x FROM " + ", ".join(f"`{table}`" for table in tables)


@pytest.fixture
def suggest(sql2sqlx, estate):
    return lambda files: sql2sqlx(estate(files), "--suggest").stdout


@pytest.fixture
def built(suggest, convert):
    """What the unedited suggestion makes of each file that does not stay an operation."""

    def run(files):
        result = convert(files, pipeline=suggest(files))
        assert "RULE_UNUSED" not in result.codes
        actions = result.compile().actions
        return {action.target: action.type for action in actions if action.type != "operations"}

    return run


@pytest.mark.parametrize(
    "layout",
    [
        "{dataset}/{table}.sql",
        "sql/{dataset}/tables/{table}.sql",
        "{dataset}.{table}.sql",
        "{dataset}/010_{table}.sql",
        "{dataset}/{table}/query.sql",
        "jobs/{dataset}/{table}/main.sql",
        "{dataset}/build_{table}.sql",
        "it's (old)/{dataset}/{table}.SQL",
    ],
)
def test_it_finds_how_paths_name_tables(built, layout):
    queries = {
        ("stage", "orders"): reading("p.raw.orders"),
        ("stage", "users"): LEAF,
        ("marts", "sales"): reading("p.stage.orders", "p.stage.users"),
        ("marts", "unread"): reading("p.marts.sales"),
    }
    files = {layout.format(dataset=d, table=t): sql for (d, t), sql in queries.items()}
    assert built(files) == {f"p.{dataset}.{table}": "table" for dataset, table in queries}


def test_a_folder_can_be_the_project(built):
    files = {
        "one/d/a/query.sql": LEAF,
        "two/d/b/query.sql": reading("one.d.a"),
    }
    assert built(files) == {"one.d.a": "table", "two.d.b": "table"}


def test_each_folder_gets_the_dataset_that_its_readers_name(built):
    files = {}
    for version in ("v1", "v2"):
        files |= {f"{version}/base/{name}.sql": LEAF for name in "abc"}
        files[f"{version}/scores/total.sql"] = reading(*(f"p.{version}_out.{t}" for t in "abc"))
    names = ("a", "b", "c", "total")
    assert set(built(files)) == {f"p.{v}_out.{name}" for v in ("v1", "v2") for name in names}


@pytest.mark.parametrize("dataset", ["acme_{}", "{}_derived"])
def test_a_folder_can_be_part_of_the_dataset(built, dataset):
    files = {"one/a.sql": LEAF, "two/b.sql": reading(f"p.{dataset.format('one')}.a")}
    assert set(built(files)) == {f"p.{dataset.format('one')}.a", f"p.{dataset.format('two')}.b"}


def test_files_that_no_rule_could_convert_get_none(suggest):
    files = {
        "d/a.sql": f"DELETE FROM d.queue WHERE TRUE; {LEAF}",
        "b.sql": "DELETE d.b WHERE x IN (FROM d.a)",
    }
    assert "destinations" not in suggest(files)


def test_a_folder_of_views_holds_views(built):
    files = {"views/d/a.sql": LEAF, "views/d/b.sql": reading("p.d.a")}
    assert built(files) == {"p.d.a": "view", "p.d.b": "view"}


def test_checks_do_not_take_the_table_beside_them(built, suggest):
    files = {f"d/{name}/query.sql": LEAF for name in "abc"}
    files |= {f"d/{name}/checks.sql": reading("p.d.a", "p.d.b") for name in "ab"}
    assert set(built(files)) == {"p.d.a", "p.d.b", "p.d.c"}
    assert "make the type assertion" in suggest(files)


@pytest.mark.parametrize(
    "files",
    [
        {"adhoc/a.sql": reading("raw.events")},
        {"d/a.sql": reading("d.a")},
        {"d/a.sql": LEAF, "x.sql": "CREATE TABLE d.a (x INT64)", "d/b.sql": reading("d.a")},
    ],
    ids=["unread", "read by itself", "created elsewhere"],
)
def test_without_evidence_the_rule_is_only_a_comment(built, suggest, files):
    assert built(files) == {}
    assert "TODO: no file reads" in suggest(files)
    assert "# - match: " in suggest(files)


def test_a_query_is_no_evidence_that_it_builds_its_own_source(built):
    files = {f"views/{name}.sql": reading(f"core.{name}") for name in ("orders", "users")}
    assert built({**files, "views/both.sql": reading("core.orders", "core.users")}) == {}


@pytest.mark.parametrize("source", ["p.d.own", "own", "p.e.above"])
@pytest.mark.parametrize("layout", ["d/{}.sql", "sql/{}.sql", "p/d/{}/query.sql"])
def test_the_rule_for_its_neighbours_leaves_a_query_that_reads_its_table(built, layout, source):
    queries = {"a": LEAF, "b": reading("p.d.a"), "own": reading(source)}
    files = {layout.format(name): sql for name, sql in queries.items()}
    files["ddl.sql"] = "CREATE TABLE p.d.own (x INT64); CREATE VIEW p.e.above AS FROM p.d.own"
    assert set(built(files)) == {"p.d.a", "p.d.b", "p.e.above"}


def test_a_rule_does_not_take_the_files_of_one_that_is_commented_out(built):
    files = {"d/a.sql": LEAF, "d/b.sql": reading("p.d.a"), "unread/query.sql": LEAF}
    assert set(built(files)) == {"p.d.a", "p.d.b"}


def test_it_counts_templates_variables_and_parameters(suggest):
    text = suggest(
        {
            "a.sql": "SELECT @day, @day FROM `{{ params.project }}.d.t`, {{ params.project }}.d.u",
            "b.sql": "SELECT x FROM `{{ params.project }}.${dataset}.t` WHERE day = @day",
            "c.sql": "SELECT {% for c in columns %}{{ c }}, {% endfor %} 1",
        }
    )
    assert yaml.safe_load(text)["options"]["templates"] == ["jinja", "shell"]
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "# params.project: VALUE # 3 uses in 2 files" in lines
    assert "# dataset: VALUE # 1 use in 1 file" in lines
    assert "# day: SQL # 3 uses in 2 files" in lines
    assert "template logic in 1 file" in text
    assert "c: VALUE" not in text


@pytest.mark.parametrize(
    ("sql", "templates"),
    [
        (r"SELECT r'\p{{L}}+', '{{x}}', '{{ f(x) }}' FROM {ds}.t", ["format"]),
        ('CREATE FUNCTION {ds}.f() LANGUAGE js AS """if (x) {{ return }}"""', ["format"]),
        ("SELECT '{{x}}', '{start}'", None),
        (r"SELECT r'\p{{L}}'", None),
        ("SELECT '{{x}}'", ["jinja"]),
        ("SELECT '{{ ds }}', '/{locale}/'", ["jinja"]),
        ("SELECT '{{x}}', {{y}} FROM {ds}.t", ["jinja", "format"]),
    ],
)
def test_doubled_braces_beside_format_fields_are_escapes(suggest, sql, templates):
    text = suggest(sql)
    assert (yaml.safe_load(text)["options"] or {}).get("templates") == templates
    assert "template logic" not in text


def test_a_format_estate_keeps_its_patterns(suggest, convert):
    sql = r"CREATE VIEW {ds}.v AS SELECT r'\p{{L}}\d{{4}}' AS x"
    result = convert(sql, "--var", "ds=d", pipeline=suggest(sql))
    assert result.compile()["v"].body == r"SELECT r'\p{L}\d{4}' AS x"


def test_placeholders_that_are_only_in_strings_get_a_hint(suggest, convert):
    files = {"a.sql": "SELECT '{start}', '{start:%Y}'", "b.sql": "SELECT 'day=${RUN_DATE}'"}
    text = suggest(files)
    lines = [" ".join(line.split()) for line in text.splitlines()]
    assert "# {start} # 2 uses in 1 file" in lines
    assert "# ${RUN_DATE} # 1 use in 1 file" in lines
    assert "templates:" not in text
    convert(files, pipeline=text)


@pytest.mark.parametrize(
    "files",
    [
        r"""SELECT r'\p{Greek}\x{FEFF}a{2,3}', '{"a": 1}', '{a: 1}', '{}' -- '{note}'""",
        "CREATE FUNCTION d.f(x STRING) RETURNS STRING LANGUAGE js AS 'return `${x}`'",
        {"a.sql": "SELECT '{day}' FROM {ds}.t", "b.sql": "SELECT '{ds}'"},
    ],
    ids=["patterns and JSON", "JavaScript", "listed already"],
)
def test_other_braces_get_no_hint(suggest, files):
    assert "may be placeholders" not in suggest(files)


def test_names_with_variables_are_evidence_too(suggest):
    files = {"d/a.sql": LEAF, "d/b.sql": reading("{{.Project}}.d.a")}
    options = yaml.safe_load(suggest(files))["options"]
    assert options["templates"] == ["go"]
    (rule,) = options["destinations"]
    assert rule["table"] == "{{ Project }}.${dataset}.${table}"


@pytest.mark.parametrize(("dataset", "value"), [("{data_raw}", "b"), ("{data}_raw", "a_raw")])
@pytest.mark.parametrize("folder", ["raw", "load"])
def test_destinations_follow_their_variables(suggest, convert, folder, dataset, value):
    files = {
        f"{folder}/orders.sql": LEAF,
        "v.sql": "CREATE VIEW r.v AS " + reading(f"{{project}}.{dataset}.orders", "{data}.other"),
    }
    pipeline = suggest(files)
    unset = convert(files, pipeline=pipeline)
    assert unset.compile().edges == {("orders", "v")}
    assert "DESTINATION_UNSET" in unset.codes

    values = ("--var=project=p", "--var=data=a", "--var=data_raw=b")
    graph = convert(files, *values, pipeline=pipeline).compile()
    assert graph.edges == {("orders", "v")}
    assert graph["orders"].target == f"p.{value}.orders"


def test_it_loads_for_plain_sql_and_odd_paths(built):
    files = {"a.sql": "CREATE OR REPLACE TABLE p.d.a AS SELECT 1 AS x", "x\ny: [.sql": LEAF}
    assert built(files) == {"p.d.a": "table"}


def test_it_writes_nothing(sql2sqlx, estate, tmp_path):
    source = estate({"a.sql": LEAF})
    before = set(tmp_path.rglob("*"))
    assert sql2sqlx(source, "--suggest").stdout.startswith("# A pipeline file")
    assert set(tmp_path.rglob("*")) == before
