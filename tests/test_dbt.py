"""`--pipeline dbt` gives a project that dbt parses, with Dataform's edges and the same SQL."""

import pytest
import yaml
from harness import REPOSITORY, compile_project, run_program, write_tree
from harness.dbt import DbtProject, run_parse

LOOKS_LIKE_JINJA = (
    "SELECT '{{ x }} {% if %} {# #} {{{' AS a, '''\r\n''' AS b -- {{ it's }}\n, 1 AS c"
)
VALUES = {"env": "stage", "day": "0131", "note": "{{ not a tag }}"}
FILES = {
    "stage/orders.sql": "-- Head\nCREATE OR REPLACE TABLE {{ env }}.orders\n"
    "PARTITION BY DATE(placed) CLUSTER BY shop\n"
    "OPTIONS (description = 'All of them', partition_expiration_days = 30, friendly_name = 'O')\n"
    "AS SELECT orders.id, '{{ note }}' AS note, placed, shop FROM raw.orders; -- Tail",
    "marts/orders.sql": "CREATE OR REPLACE VIEW marts.orders AS SELECT * FROM stage.orders",
    "marts/snap.sql": "CREATE TEMP FUNCTION f(x INT64) AS (x + (SELECT MAX(id) FROM marts.orders));\n"
    "CREATE OR REPLACE TABLE marts.snap_{{ day }} AS SELECT f(1) AS n",
    "marts/daily.sql": "SELECT id, day FROM marts.orders\n"
    "{% if not is_init() %}\nWHERE day > (SELECT MAX(day) FROM marts.daily)\n{% endif %}",
    "checks/ids.sql": "SELECT id FROM marts.orders WHERE id < 0",
    "lib/create_schema.sql": "CREATE OR REPLACE FUNCTION lib.twice(x INT64) AS (2 * x)",
    "marts/doubled.sql": "CREATE OR REPLACE VIEW marts.doubled AS SELECT lib.twice(1) AS n;\n"
    "CREATE OR REPLACE VIEW marts.above AS SELECT n FROM marts.doubled",
    "marts/old.sql": "CREATE OR REPLACE VIEW marts.old AS SELECT * FROM marts.snap_0101",
    "text.sql": "CREATE OR REPLACE VIEW marts.text AS {% raw %}"
    + LOOKS_LIKE_JINJA
    + "{% endraw %}",
}
OPTIONS = {
    "default-project": "p",
    "templates": ["jinja"],
    "vars": VALUES,
    "first-run": "is_init",
    "guard-default-project": False,
    "destinations": [
        {
            "path": "marts/daily.sql",
            "table": "marts.daily",
            "type": "incremental",
            "unique-key": ["id"],
        },
        {"match": "^checks/", "type": "assertion"},
    ],
}


def to_dbt(folder, source, *flags):
    arguments = (source, "-o", "dbt", *flags, "--pipeline", "dbt", "--report", "report.json")
    run_program(*arguments, cwd=folder)
    return yaml.safe_load((folder / "report.json").read_bytes())["warnings"]


def dataform_edges(folder, source, *flags):
    outputs = ("-o", "dataform/definitions", "--init-project")
    run_program(source, *outputs, *flags, "--pipeline", "native", cwd=folder)
    built = ("table", "view", "incremental")
    return {
        (need.target, action.target)
        for action in compile_project(folder / "dataform").actions
        for need in action.needs
        if action.type in built and need.type in built
    }


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {f"sql/{path}": text for path, text in FILES.items()}
    files["pipeline.yaml"] = yaml.safe_dump({"options": OPTIONS})
    return write_tree(tmp_path_factory.mktemp("dbt"), files)


@pytest.fixture(scope="module")
def warnings(folder):
    return to_dbt(folder, "sql", "--pipeline", "pipeline.yaml")


@pytest.fixture(scope="module")
def project(folder, warnings):
    return DbtProject(folder / "dbt")


def test_the_project_is_what_its_sql_was(folder, project):
    """One test, because dbt takes seconds to start."""
    assert project.edges == dataform_edges(folder, "sql", "--pipeline", "pipeline.yaml")
    assert ("p.marts.orders", "p.marts.snap_0131") in project.edges

    orders = project.nodes["env_orders"]
    assert project.table_of(orders) == "p.stage.orders"
    assert orders["description"] == "All of them"
    config = orders["config"]
    assert config["partition_by"] == {"field": "placed", "data_type": "timestamp"}
    assert (config["cluster_by"], config["partition_expiration_days"]) == (["shop"], 30)
    assert config["post-hook"][0]["sql"].endswith("SET OPTIONS (friendly_name = 'O')")
    assert project.render("env_orders", VALUES).endswith(
        "-- Head\nSELECT orders.id, '{{ not a tag }}' AS note, placed, shop "
        "FROM `p.raw.orders` AS orders\n-- Tail"
    )
    assert project.render("text", VALUES).endswith(LOOKS_LIKE_JINJA)
    assert project.render("marts_orders", VALUES).endswith("FROM `p.stage.orders`")
    assert project.render("marts_orders", {"env": "dev"}).endswith("FROM `stage.orders`")
    assert "FROM `marts.orders`));" in project.nodes["snap"]["config"]["sql_header"]

    daily = project.nodes["daily"]["config"]
    assert (daily["materialized"], daily["unique_key"]) == ("incremental", ["id"])
    assert daily["full_refresh"] is False
    assert "WHERE" not in project.render("daily", VALUES)
    assert "FROM `p.marts.daily`)" in project.render("daily", VALUES, incremental=True)

    assert project.nodes["ids"]["resource_type"] == "test"
    assert "CREATE OR REPLACE FUNCTION" in project.macros["manual_twice"]


def test_a_macro_and_all_that_needs_it_are_reported(warnings):
    found = [
        (each["code"], each["message"].split()[0]) for each in warnings if "DBT" in each["code"]
    ]
    assert found == [
        ("DBT_MACRO", "this"),
        ("DBT_WAITS_FOR_MACRO", "doubled"),
        ("DBT_WAITS_FOR_MACRO", "above"),
    ]


def test_a_value_that_would_need_another_graph_stops_dbt(folder, warnings):
    process = run_parse(folder / "dbt", {"day": "0101"})
    assert process.returncode != 0
    assert "sql2sqlx guard: day must keep" in " ".join(process.stdout.split())


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        (
            "ASSERT (SELECT COUNT(*) FROM raw.a) > 0; CREATE OR REPLACE TABLE d.t AS SELECT 1 AS x",
            "DBT_TEST_NOT_AWAITED",
        ),
        ("CREATE OR REPLACE VIEW d.v AS SELECT * FROM orders", "DBT_BARE_NAME"),
        ("CREATE OR REPLACE TABLE d.t PARTITION BY f(x) AS SELECT 1 AS x", "DBT_NO_FORM"),
    ],
)
def test_what_dbt_cannot_do_is_reported(tmp_path, sql, code):
    write_tree(tmp_path, {"sql/a.sql": sql})
    assert code in [each["code"] for each in to_dbt(tmp_path, "sql")]


def test_a_test_of_what_a_model_reads_holds_it_back(tmp_path):
    sql = (
        "ASSERT (SELECT COUNT(*) FROM raw.a) > 0; CREATE OR REPLACE VIEW d.v AS SELECT * FROM raw.a"
    )
    write_tree(tmp_path, {"sql/a.sql": sql})
    assert not [each for each in to_dbt(tmp_path, "sql") if "DBT" in each["code"]]


def test_the_example_has_dataforms_edges(tmp_path):
    example = REPOSITORY / "examples" / "bike-share"
    arguments = (example / "sql", "--pipeline", example / "sql2sqlx.yaml")
    to_dbt(tmp_path, *arguments)
    edges = DbtProject(tmp_path / "dbt").edges
    assert edges
    assert edges == dataform_edges(tmp_path, *arguments)
