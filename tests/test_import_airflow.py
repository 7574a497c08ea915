"""--from airflow, with the real Airflow 2 and 3 and no network. Each loads all the DAGs once."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from harness import BINARY, Conversion, run_program, write_tree
from harness.warehouse import Warehouse

pytestmark = pytest.mark.unsanitized

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "sql2sqlx"

COMMON = """
import datetime, pendulum
from airflow import DAG
from airflow.models import Variable
from airflow.providers.google.cloud.operators.bigquery import *
try:
    from airflow.providers.standard.operators.bash import BashOperator
    from airflow.providers.standard.operators.python import BranchPythonOperator
    from airflow.providers.standard.sensors.external_task import ExternalTaskSensor
    from airflow.sdk import TaskGroup, Variable
except ImportError:
    from airflow.operators.bash import BashOperator
    from airflow.operators.python import BranchPythonOperator
    from airflow.sensors.external_task import ExternalTaskSensor
    from airflow.utils.task_group import TaskGroup

START = pendulum.datetime(2024, 1, 1, tz="UTC")

def query(name, sql, table=None, mode="WRITE_TRUNCATE", operator={}, **more):
    job = {"query": sql, "useLegacySql": False, **more}
    if table:
        job.update(destinationTable={"projectId": "p", "datasetId": "m", "tableId": table}, writeDisposition=mode)
    return BigQueryInsertJobOperator(task_id=name, configuration={"query": job}, **operator)
"""
HEAD = "# An airflow DAG\nfrom common import *\n"

DAGS = {
    "common.py": COMMON,
    ".airflowignore": "ignored.py\n",
    "ignored.py": HEAD + "raise ValueError('never loaded')",
    "sql/days.sql": "{% import 'sql/macros.sql' as m %}\nSELECT DATE '{{ ds }}' AS day, {{ m.total(params.column) }} AS n\nFROM raw.hits WHERE '{{ '{{' }}x}}' != ''",
    "sql/macros.sql": "{% macro total(column) %}SUM({{ column }}){% endmacro %}",
    "shop.py": HEAD + """
with DAG("shop", schedule="0 6 * * *", start_date=START, params={"column": "n"}, tags=["sales"],
         user_defined_macros={"month_of": lambda day: day.strftime("%Y-%m")}):
    with TaskGroup("build"):
        days = query("days", "sql/days.sql", "days", "WRITE_APPEND", {"location": "EU"},
                     timePartitioning={"type": "DAY", "field": "day"}, clustering={"fields": ["n"]})
    notify = BashOperator(task_id="notify", bash_command="exit 1")
    totals = query("totals", "SELECT @limit AS n, DATE(@since) AS since, TIMESTAMP '{{ data_interval_end }}' AS seen FROM " + Variable.get("source") + ".t", "totals",
                   time_partitioning={"type": "MONTH", "field": "seen"},
                   queryParameters=[
                       {"name": "limit", "parameterType": {"type": "INT64"}, "parameterValue": {"value": "7"}},
                       {"name": "since", "parameterType": {"type": "DATE"}, "parameterValue": {"value": "{{ macros.ds_add(ds, -7) }}"}}])
    check = BigQueryCheckOperator(task_id="has_rows", sql="SELECT * FROM m.checked; -- done", use_legacy_sql=False)
    value = BigQueryValueCheckOperator(task_id="is_ten", sql="SELECT 10", pass_value=10, use_legacy_sql=False)
    months = query("months", "SELECT CAST('{{ month_of(logical_date) }}' AS STRING) AS a, CAST('{{ ds[:7] | replace('-', '') }}' AS STRING) AS b, '{{ var.json.shop.name }}' AS c", "months")
    days >> notify >> totals >> check >> value >> months
    query("partition", "SELECT DATE '{{ ds }}' AS day", "parts${{ ds_nodash }}", timePartitioning={"field": "day"})
    query("bare", "DELETE FROM old WHERE true", defaultDataset={"datasetId": "archive"})
    BigQueryInsertJobOperator(task_id="load", configuration={"load": {"destinationTable": {"projectId": "p", "datasetId": "raw", "tableId": "hits"}}})
""",
    "odd.py": HEAD + """
with DAG("odd", schedule="*/10 * * * *", start_date=START):
    wait = ExternalTaskSensor(task_id="wait", external_dag_id="shop", external_task_id="notify")
    wait >> query("recent", "SELECT TIMESTAMP '{{ ts }}' AS seen", "recent")
    query("logic", "SELECT {% if ds ~ '' > '2020' %}1{% else %}2{% endif %} AS n", "logic")
    query("pulled", "SELECT {{ ti.xcom_pull('wait') }} AS n, '{{ var.value.absent }}' AS m", "pulled")
    query("lost", "sql/lost.sql", "lost")
    query("legacy", "SELECT x FROM [p:d.t]", "legacy", useLegacySql=True)
    query("frozen", f"SELECT '{datetime.datetime.now(datetime.timezone.utc).date()}' AS day", "frozen")
    choose = BranchPythonOperator(task_id="choose", python_callable=lambda: "left")
    sides = [query(side, "SELECT 1 AS n", side) for side in ("left", "right")]
    choose >> sides >> query("joined", "SELECT 1 AS n", "joined", operator={"trigger_rule": "none_failed"})
    sides[0] >> query("undo", "TRUNCATE TABLE m.other", operator={"trigger_rule": "one_failed"})
    BigQueryInsertJobOperator.partial(task_id="each").expand(
        configuration=[{"query": {"query": f"CREATE OR REPLACE TABLE m.{name} AS SELECT 1 AS n", "useLegacySql": False}} for name in ("eu", "us")])
""",
    "others.py": HEAD + """
with DAG("berlin", schedule="30 2 * * 1", start_date=pendulum.datetime(2024, 1, 1, tz="Europe/Berlin")):
    query("weekly", "SELECT DATE '{{ ds }}' AS day FROM " + Variable.get("unset", "fallback") + ".t", "weekly")
with DAG("weekdays", schedule="0 3 * * 1-5", start_date=START):
    query("weekdays", "SELECT DATE '{{ ds }}' AS day", "weekdays")
with DAG("preset", schedule="@daily", start_date=START):
    query("preset", "SELECT 1 AS n", "preset")
with DAG("seldom", schedule=datetime.timedelta(days=3), start_date=START):
    query("seldom", "SELECT 1 AS n", "seldom")
with DAG("manual", schedule=None, start_date=START):
    if "BigQueryExecuteQueryOperator" in globals():
        BigQueryExecuteQueryOperator(task_id="old", sql="SELECT 1 AS n", destination_dataset_table="p:m.old",
                                     write_disposition="WRITE_APPEND", use_legacy_sql=False, cluster_fields=["n"])
""",
    "raises.py": HEAD + "if True:\n    raise ValueError('no such shop')\n",
    "logs_in.py": HEAD + "import google.auth\ngoogle.auth.default()\n",
    "exits.py": HEAD + "import os\nos._exit(3)\n",
    "needs_variable.py": HEAD + "Variable.get('password')\n",
    "connects.py": HEAD + "import socket\nown = socket.create_server(('127.0.0.1', 0))\nsocket.socket().connect(own.getsockname())\n",
}


def python_of(version):
    python = CACHE / f"airflow-{version}" / "bin" / "python"
    assert python.exists(), "scripts/setup installs Airflow"
    return python


def without_network():
    """The start of a command that runs in a network namespace of its own, where that is allowed."""
    command = ["unshare", "--map-root-user", "--net"]
    return command if subprocess.run([*command, "true"], check=False).returncode == 0 else ["env"]


@pytest.fixture(scope="module", params=[2, 3])
def loaded(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("airflow")
    write_tree(folder / "dags", DAGS)
    write_tree(folder, {"variables.json": json.dumps({"source": "raw", "shop": {"name": "Corner"}, "secret": "hunter2"}, indent=1)})
    first, *rest = without_network()
    run = run_program(
        *rest, BINARY, "dags", "--from", "airflow", "--airflow-variables", "variables.json", "--default-project", "p",
        "-o", "project/definitions", "--init-project", "--report", "report.json",
        binary=first, cwd=folder, expect=1,
        env={"PATH": f"{python_of(request.param).parent}:{os.environ['PATH']}", "AIRFLOW_HOME": str(folder / "home")},
    )  # fmt: skip
    result = Conversion(**vars(run), folder=folder)
    result.version = request.param
    result.graph = result.compile()
    return result


def messages(result, code, path=""):
    return [found["message"] for found in result.warnings(code) if path in (found.get("path") or "")]


def rows_on(day, time, result, name):
    """What the action's query gives in a run at that moment."""
    variables = {"run_date": f"DATE '{day}'", "run_time": f"TIME '{time}'"}
    sql = result.compile(variables=variables)[name].sql
    warehouse = Warehouse()
    warehouse.execute("CREATE TABLE raw.t AS SELECT 1 AS n")
    return [tuple(str(value)[:19] for value in row) for row in warehouse.execute(sql)]


def test_a_job_gives_its_destination(loaded):
    days = loaded.graph["days"]
    assert (days.target, days.type) == ("p.m.days", "incremental")
    assert days.raw["bigquery"] == {"partitionBy": "day", "clusterBy": ["n"]}
    assert "SUM(n)" in days.sql and "'{{x}}'" in days.sql
    assert days.tags == ["shop", "shop.build", "sales", "schedule_daily_0600"]
    assert "shop/build/days.sqlx" in loaded.files
    assert loaded.graph["totals"].raw["bigquery"] == {"partitionBy": "TIMESTAMP_TRUNC(seen, MONTH)"}
    assert "archive.old" in loaded.graph["old_delete"].sql.replace("`", "")
    assert 'defaultLocation: "EU"' in (loaded.project / "workflow_settings.yaml").read_text()
    assert "DELETE" in "".join(loaded.graph["parts"].raw["incrementalPreOps"])
    if loaded.version == 2:
        assert loaded.graph["m.old"].raw["bigquery"] == {"clusterBy": ["n"]}


def test_order_passes_through_other_tasks_and_sensors(loaded):
    assert "days" in loaded.graph.ancestors("totals")
    assert {"has_rows", "totals"} <= loaded.graph.ancestors("months")
    assert "days" in loaded.graph.ancestors("recent")
    assert "totals" not in loaded.graph.ancestors("recent")
    assert loaded.graph["hits"].type == "declaration"
    (left,) = [message for message in messages(loaded, "LEFT_BEHIND") if "DAG shop" in message]
    assert re.findall(r"(\w+) \(", left) == ["is_ten", "load", "notify"]


def test_dates_are_those_that_airflow_gives(loaded):
    """In Airflow 2 a run has the date on which its interval starts, and in 3 its own."""
    since, month = ("2025-02-21", "2025-02") if loaded.version == 2 else ("2025-02-22", "2025-03")
    assert rows_on("2025-03-01", "06:03:00", loaded, "totals") == [("7", since, "2025-03-01 06:00:00")]
    assert rows_on("2025-03-01", "06:03:00", loaded, "months") == [(month, month.replace("-", ""), "Corner")]
    recent = loaded.graph["recent"].sql
    assert "DATETIME_BUCKET" in recent and recent.count("INTERVAL 600 SECOND") == 4 - loaded.version
    # How long before a run its interval starts depends on the weekday.
    assert bool(messages(loaded, "VARIABLE_UNSET", "weekdays")) == (loaded.version == 2)
    assert ("INTERVAL 7 DAY" in loaded.graph["weekly"].sql) == (loaded.version == 2)


CHECKED_ROWS = {
    "SELECT 1 AS a, 'x' AS b, true AS c, 0.5 AS d": "passes",
    "SELECT '0' AS a, ':0,\"' AS b, [0] AS c, STRUCT(0 AS x, '' AS y) AS d": "passes",
    "SELECT 1 AS a UNION ALL SELECT 0": "passes",
    "SELECT 1 AS a FROM UNNEST([1]) WHERE false": "fails",
    "SELECT 1 AS a, 0 AS b": "fails",
    "SELECT 0.0 AS a": "fails",
    "SELECT STRUCT(1 AS x) AS a, false AS b": "fails",
    "SELECT '' AS a, 1 AS b": "fails",
    "SELECT CAST(NULL AS INT64) AS a": "fails",
    "SELECT ARRAY<INT64>[] AS a": "fails",
}


def test_a_check_fails_as_in_airflow(loaded):
    check, warehouse = loaded.graph["has_rows"], Warehouse()
    assert check.type == "assertion"
    for rows, outcome in CHECKED_ROWS.items():
        warehouse.execute(f"CREATE OR REPLACE TABLE m.checked AS {rows}")
        assert ("fails" if warehouse.execute(check.sql) else "passes") == outcome, rows


def test_what_does_not_run_every_time_is_disabled(loaded):
    disabled = {action.name for action in loaded.graph.actions if action.disabled}
    assert disabled == {"left", "right", "other_truncate", "logic", "legacy"}
    assert messages(loaded, "AIRFLOW_DIFFERENCE", "left") == ["it is disabled, since the task choose decided whether it ran"]
    assert "only a run has" in messages(loaded, "AIRFLOW_DIFFERENCE", "logic")[0]
    assert "clock" in messages(loaded, "AIRFLOW_DIFFERENCE", "frozen")[0]
    assert messages(loaded, "AIRFLOW_DIFFERENCE", "shop/") == []
    assert {"eu", "us", "joined"} <= set(loaded.graph.types)


def test_values_that_only_airflow_has_are_reported(loaded):
    unset = messages(loaded, "VARIABLE_UNSET", "pulled")
    assert [re.match(r"\{\{ (ti_xcom_pull_wait|var.value.absent)", message)[1] for message in unset] == ["ti_xcom_pull_wait", "var.value.absent"]
    assert messages(loaded, "AIRFLOW_VARIABLE_MISSING") == ["others.py was loaded without a value for these Airflow variables: unset"]
    assert "hunter2" not in json.dumps([loaded.files, loaded.report, loaded.stderr])


def test_schedules_keep_their_time_zones(loaded):
    assert "schedule_weekly_mon_0230_europe_berlin" in loaded.graph["weekly"].tags
    assert "schedule_daily_0000" in loaded.graph["preset"].tags
    assert '"Europe/Berlin"' in loaded.files["schedules.tf"]
    assert [found["path"] for found in loaded.warnings("SCHEDULE_NOT_CRON")] == ["seldom/seldom.sql"]
    assert [found["path"] for found in loaded.warnings("SCHEDULES_CROSSED")] == ["odd/recent.sql"]


def test_a_bad_file_fails_alone(loaded):
    failures = dict(loaded.report["failures"])
    assert failures.pop("raises.py") == "line 4, column 5: Airflow cannot load it: ValueError: no such shop"
    assert "it ended Python" in failures.pop("exits.py")
    assert "password has no value; pass --airflow-variables" in failures.pop("needs_variable.py")
    assert "with the network off" in failures.pop("connects.py")
    assert failures.pop("odd/lost.sql") == "cannot find its file sql/lost.sql"
    assert "with no credentials" in failures.pop("logs_in.py")
    assert failures == {}


def test_loading_is_announced_and_leaves_nothing_behind(loaded):
    assert "ran the Python code" in loaded.warning("DAGS_WERE_RUN")["message"]
    assert not (loaded.folder / "home").exists()
    assert not list((loaded.folder / "dags").rglob("__pycache__"))


def test_without_airflow_the_error_says_what_to_do(sql2sqlx, tmp_path):
    write_tree(tmp_path / "dags", {"shop.py": COMMON})
    assert "--from airflow" in sql2sqlx("dags", "--dry-run").stderr
    error = sql2sqlx("dags", "--from", "airflow", "--airflow-python", "/bin/false", "--dry-run", expect=2).stderr
    assert "no Python 3.9 or later with Airflow" in error


def test_a_file_beside_the_dags_does_not_take_their_encoding(sql2sqlx, tmp_path):
    write_tree(tmp_path, {"dags/shop.py": COMMON, "dags_variables.json": "{}"})
    flags = ("--from", "airflow", "--airflow-python", "/bin/false", "--dry-run", "--encoding", "utf-32")
    error = sql2sqlx("dags", *flags, "--airflow-variables", "dags_variables.json", expect=2).stderr
    assert "no Python 3.9 or later with Airflow" in error
