"""--from terraform, and the DDL that is made from tables and routines."""

import json

import pytest
from harness import dataform_cli

STRING, INTEGER = json.dumps({"typeKind": "STRING"}), json.dumps({"typeKind": "INT64"})


def resource(kind, name, module="", sensitive=None, **values):
    address = f"{module}{'.' * bool(module)}google_bigquery_{kind}.{name}"
    defaults = {"project": "p", "dataset_id": "d", f"{kind}_id": name}
    return {"address": address, "mode": "managed", "type": f"google_bigquery_{kind}", "name": name, "values": {**defaults, **values}, "sensitive_values": sensitive or {}}


def view(name, query, **values):
    return resource("table", name, view=[{"query": query, "use_legacy_sql": False}], materialized_view=[], **values)


def state(*resources, **module):
    return {"format_version": "1.0", "values": {"root_module": {"resources": resources, **module}}}


@pytest.fixture
def imported(convert):
    def run(export, *flags, **settings):
        text = export if isinstance(export, str) else json.dumps(export, ensure_ascii=False)
        return convert({"state.json": text}, "--from", "terraform", "--default-project", "p", *flags, **settings)

    return run


def test_views_and_queries_become_actions_in_any_module(imported):
    description = 'Tidy "events" ${x}\n\\ `y`'
    columns = [{"name": "seen", "type": "TIMESTAMP", "description": "When"}]
    query = {"data_source_id": "scheduled_query", "destination_dataset_id": "d", "schedule": "every day 06:00", "params": {"query": "SELECT * FROM d.clean", "destination_table_name_template": "total", "write_disposition": "WRITE_TRUNCATE"}}
    clean = view("clean", "SELECT * FROM d.events -- all", module='module.marts["it\'s"]', description=description, labels={"team": "a"}, schema=json.dumps(columns))
    inner = {"address": "module.marts.module.daily", "resources": [resource("data_transfer_config", "count", **query)]}
    result = imported(state(
        resource("table", "events", schema=json.dumps(columns), view=[], materialized_view=[]),
        resource("table", "days", materialized_view=[{"query": "SELECT seen FROM d.events", "enable_refresh": True, "refresh_interval_ms": 1800000}],
                 schema=json.dumps(columns), time_partitioning=[{"type": "DAY", "field": "seen", "expiration_ms": 0}], clustering=["seen"]),
        {**view("looked_up", "SELECT 1"), "mode": "data"},
        child_modules=[{"address": "module.marts", "resources": [clean], "child_modules": [inner]}],
    ), "--verify", "--dataform", dataform_cli())  # fmt: skip
    graph = result.compile()
    assert graph.types == {"clean": "view", "days": "view", "total": "table"}
    assert graph.needs("total") == {"clean"}
    assert graph["clean"].raw["actionDescriptor"] == {"description": description, "columns": [{"description": "When", "path": ["seen"]}], "bigqueryLabels": {"team": "a"}}
    assert graph["days"].raw["materialized"]
    assert graph["days"].raw["bigquery"] == {"partitionBy": "DATE(seen)", "clusterBy": ["seen"], "additionalOptions": {"enable_refresh": "true", "refresh_interval_minutes": "30"}}
    assert "marts_daily/total.sqlx" in result.files
    assert [found["message"] for found in result.warnings("TERRAFORM_HANDOVER")] == [
        "run terraform state rm 'google_bigquery_table.days' and delete its block, or both tools will manage it",
        "run terraform state rm 'module.marts[\"it'\\''s\"].google_bigquery_table.clean' and delete its block, or both tools will manage it",
        "delete google_bigquery_data_transfer_config.count from Terraform and apply, or the query will run twice",
    ]


NESTED = {"typeKind": "ARRAY", "arrayElementType": {"typeKind": "STRUCT", "structType": {"fields": [{"name": "end", "type": {"typeKind": "RANGE", "rangeElementType": {"typeKind": "DATE"}}}]}}}
CONNECTION = "projects/p/locations/eu/connections/c"
ROUTINES = [
    ({"definition_body": "x -- same", "arguments": [{"name": "x", "argument_kind": "ANY_TYPE"}, {"name": "y", "data_type": json.dumps(NESTED)}], "description": "It's"},
     'FUNCTION p.d.f(x ANY TYPE, y ARRAY<STRUCT<end RANGE<DATE>>>) AS ( x -- same ) OPTIONS(description="It\'s")'),
    ({"language": "JAVASCRIPT", "definition_body": "return `${a}\\n`;", "return_type": STRING, "imported_libraries": ["gs://b/a.js"], "determinism_level": "DETERMINISTIC"},
     'FUNCTION p.d.f() RETURNS STRING DETERMINISTIC LANGUAGE js OPTIONS(library=["gs://b/a.js"]) AS r"""return ${a}\\n;"""'),
    ({"language": "JAVASCRIPT", "definition_body": 'return "a"', "return_type": STRING}, 'FUNCTION p.d.f() RETURNS STRING LANGUAGE js AS "return \\"a\\""'),
    ({"routine_type": "TABLE_VALUED_FUNCTION", "definition_body": "SELECT 1 AS n", "return_table_type": json.dumps({"columns": [{"name": "n", "type": {"typeKind": "INT64"}}]}),
      "arguments": [{"name": "t", "argument_kind": "FIXED_TABLE", "table_type": [{"columns": [{"name": "a", "type": STRING}]}]}]},
     "TABLE FUNCTION p.d.f(t TABLE<a STRING>) RETURNS TABLE<n INT64> AS SELECT 1 AS n"),
    ({"routine_type": "PROCEDURE", "definition_body": "SET n = 1 -- one", "arguments": [{"name": "n", "mode": "OUT", "data_type": INTEGER}]}, "PROCEDURE p.d.f(OUT n INT64) BEGIN SET n = 1 -- one ; END"),
    ({"routine_type": "PROCEDURE", "definition_body": "BEGIN SELECT 1; END"}, "PROCEDURE p.d.f() BEGIN SELECT 1; END"),
    ({"routine_type": "PROCEDURE", "definition_body": "BEGIN SELECT 1; END; BEGIN SELECT 2; END;"}, "PROCEDURE p.d.f() BEGIN BEGIN SELECT 1; END; BEGIN SELECT 2; END; END"),
    ({"definition_body": "", "return_type": STRING, "remote_function_options": [{"endpoint": "https://example.com", "connection": CONNECTION, "max_batching_rows": "10"}]},
     'FUNCTION p.d.f() RETURNS STRING REMOTE WITH CONNECTION p.eu.c OPTIONS(endpoint="https://example.com", max_batching_rows=10)'),
    ({"routine_type": "PROCEDURE", "language": "PYTHON", "definition_body": "", "spark_options": [{"connection": CONNECTION, "main_file_uri": "gs://b/a.py"}]},
     'PROCEDURE p.d.f() WITH CONNECTION p.eu.c OPTIONS(engine="SPARK", main_file_uri="gs://b/a.py") LANGUAGE PYTHON'),
]  # fmt: skip


def test_a_routine_keeps_its_signature(imported):
    routines = [resource("routine", f"f{number}", **{"routine_type": "SCALAR_FUNCTION", **values}) for number, (values, _) in enumerate(ROUTINES)]
    result = imported(state(*routines))
    graph = result.compile()
    for number, (_, expected) in enumerate(ROUTINES):
        sql = " ".join(graph[f"f{number}"].body.replace("`", "").replace(f".f{number}(", ".f(").split())
        assert sql == f"CREATE OR REPLACE {expected}"
    assert set(result.codes) == {"TERRAFORM_HANDOVER", "PROCEDURE_PRESERVED"}


def test_a_plain_table_goes_to_the_catalogue(sql2sqlx, estate):
    fields = [{"name": "from", "type": "INTEGER", "mode": "REQUIRED"}, {"name": "tags", "type": "RECORD", "mode": "REPEATED", "fields": [{"name": "price", "type": "NUMERIC", "precision": "9", "scale": "2"}]}]
    folder = estate({"state.json": json.dumps(state(resource("table", "t", schema=json.dumps(fields)), view("v", "SELECT * FROM d.t")))})
    lineage = json.loads(sql2sqlx(folder / "state.json", "--from", "terraform", "--pipeline", "lineage", "--format", "json").stdout)
    assert {(edge["column"], edge["source_table"]) for edge in lineage["columns"]} == {("from", "p.d.t"), ("tags", "p.d.t")}


def test_a_view_in_legacy_sql_stays(imported):
    result = imported(state(view("v", "SELECT 1 AS n"), resource("table", "old", view=[{"query": "SELECT a FROM d.x, d.y"}])))
    assert list(result.files) == ["v.sqlx"]
    assert "p.d.old stays as it is: it is in legacy SQL" in result.warning("LEFT_BEHIND")["message"]


def test_what_a_plan_does_not_know_is_reported(imported):
    unknowns = {"known": {"etag": True, "schema": True, "location": True, "view": [{}]}, "late": {"view": [{"query": True}]}, "vague": {"description": True}}
    resources = [view("known", "SELECT 1 AS n"), resource("table", "late", view=[{"use_legacy_sql": False}]), view("vague", "SELECT 2 AS n")]
    changes = [{"address": f"google_bigquery_table.{name}", "change": {"after_unknown": marks}} for name, marks in unknowns.items()]
    plan = {"format_version": "1.2", "planned_values": {"root_module": {"resources": resources}}, "resource_changes": changes, "prior_state": state(view("gone", "SELECT 3"))}
    result = imported(plan, expect=1)
    assert sorted(result.files) == ["known.sqlx", "vague.sqlx"]
    assert "'view.query' is unknown until the plan is applied" in result.report["failures"]["state.json"]
    assert [found["message"].split(" is ")[0] for found in result.warnings("TERRAFORM_VALUE_MISSING")] == ["google_bigquery_table.late: 'view.query'", "google_bigquery_table.vague: 'description'"]


@pytest.mark.parametrize("form", ["json", "markdown", "sarif", "html"])
def test_no_secret_is_copied(imported, form):
    secret = {"address": "random_password.x", "type": "random_password", "values": {"result": "é hunter2"}}
    s3 = {"data_source_id": "amazon_s3", "destination_dataset_id": "d", "params": {"access_key_id": "hunter2"}, "sensitive_params": [{"secret_access_key": "hunter2"}]}
    export = state(
        secret, resource("data_transfer_config", "s3", **s3), view("bad", "SELECT 'open", other="hunter2"), view("bare", "SELECT * FROM t", other="hunter2"),
        view("described", "SELECT 1 AS n", description="hunter2", sensitive={"description": True}),
        view("keyed", "SELECT 'hunter2' AS n", sensitive={"view": [{"query": True}]}),
        resource("routine", "f", other="hunter2", routine_type="SCALAR_FUNCTION", definition_body="1", return_type='{"typeKind": hunter2'),
    )  # fmt: skip
    result = imported(export, "--report-format", form, expect=1)
    written = [path.read_text() for path in result.folder.rglob("*") if path.is_file() and path.name != "state.json"]
    assert "hunter2" not in "".join([*written, result.stderr, result.stdout])
    assert sorted(result.files) == ["bare.sqlx", "described.sqlx"]
    column = json.dumps(export, ensure_ascii=False).index('"{\\"typeKind') + 1
    assert f"state.json:1:{column}: error: google_bigquery_routine.f: cannot read 'return_type'" in result.stderr


def test_an_error_does_not_quote_the_state(imported):
    for text in ('{"format_version": "1.0", "password": "hunter2', '{"password": hunter2}'):
        error = imported(text, expect=2).stderr
        assert "state.json:1:" in error and "hunter" not in error


@pytest.mark.parametrize("known", [{"id": "projects/1/locations/eu/transferConfigs/a"}, {}])
def test_a_resource_in_two_exports_is_converted_once(convert, known):
    def export(number):
        query = {"data_source_id": "scheduled_query", "params": {"query": f"INSERT d.t (n) VALUES ({number})"}}
        return json.dumps(state(resource("data_transfer_config", "add", **query, **known)))

    def run(number, **settings):
        return convert({"plan.json": export(1), "state.json": export(number)}, "--from", "terraform", **settings)

    assert [action.body for action in run(1).compile().actions] == ["INSERT `p`.d.t (n) VALUES (1)"]
    if known:
        assert "plan.json has this resource too, with other values" in run(2, expect=1).stderr
    else:  # two root modules may use one address
        assert len(run(2).compile().actions) == 2


def test_a_query_that_a_plan_creates_and_a_state_has_does_not_run_twice(convert):
    def export(**known):
        query = {"data_source_id": "scheduled_query", "params": {"query": "INSERT d.t (n) VALUES (1)"}}
        return json.dumps(state(resource("data_transfer_config", "add", **query, **known)))

    result = convert({"plan.json": export(), "state.json": export(id="a")}, "--from", "terraform", expect=1)
    assert "plan.json has this resource too" in result.stderr
    assert len(result.compile().actions) == 1
