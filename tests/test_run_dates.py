"""`run-date`: Airflow's dates become SQL of the type that their place needs, or stay variables."""

import re
import sys

import pytest

DDL = "CREATE TABLE IF NOT EXISTS raw.e (day DATE, shard STRING, seen TIMESTAMP, local DATETIME)"
OPTIONS = {"templates": ["jinja"], "run-date": "CURRENT_DATE()", "run-time": "CURRENT_TIME()"}
TEXT = "FORMAT_DATE('%Y-%m-%d', D)"


@pytest.fixture(autouse=True)
def python(monkeypatch):
    monkeypatch.setenv("SQL2SQLX_PYTHON", sys.executable)


def compile_all(convert, statements, **options):
    """Each statement as a backfill compiles it, with D for the date and T for the time."""
    files = {f"s{number}.sql": statement for number, statement in enumerate(statements)}
    result = convert({"0.sql": DDL, **files}, options={**OPTIONS, **options})
    compiled = {}
    for action in result.compile(variables={"run_date": "D", "run_time": "T"}).actions:
        if found := re.search(r"-- source: s(\d+)\.sql.*\n", action.sql):
            sql = action.sql[found.end() :].removesuffix("\n/**/")
            compiled[int(found[1])] = re.sub(r"`your-gcp-project\.(.*?)`", r"\1", sql)
    return result, [compiled[number] for number in range(len(files))]


def test_each_use_gets_the_type_that_its_place_shows(convert):
    conditions = {
        "day = '{{ ds }}'": "day = D",
        "'{{ ds }}' <= e.day": "D <= e.day",
        "shard = '{{ ds }}'": f"shard = {TEXT}",
        "seen >= '{{ ds }}' AND local < '{{ ds }}'": "seen >= TIMESTAMP(D) AND local < DATETIME(D)",
        "seen < '{{ ts }}'": "seen < TIMESTAMP(DATETIME(D, T))",
        "seen > '{{ ds }} 05:00:00'": f"seen > CAST(CONCAT({TEXT}, ' 05:00:00') AS TIMESTAMP)",
        "day NOT BETWEEN '{{ yesterday_ds }}' AND '{{ ds }}'": "day NOT BETWEEN DATE_SUB(D, INTERVAL 1 DAY) AND D",
        "day IN ('2020-01-01', '{{ tomorrow_ds }}')": "day IN ('2020-01-01', DATE_ADD(D, INTERVAL 1 DAY))",
        "other = DATE'{{ ds }}' OR other = TIMESTAMP \"{{ ds }}\"": "other = D OR other = TIMESTAMP(D)",
        "DATE(other) = '{{ ds }}'": "DATE(other) = D",
        "CAST(other AS STRING) = '{{ ds }}'": f"CAST(other AS STRING) = {TEXT}",
        "DATE_TRUNC(seen, DAY) = '{{ ds }}'": "DATE_TRUNC(seen, DAY) = TIMESTAMP(D)",
        "_PARTITIONTIME = '{{ ds }}'": "_PARTITIONTIME = TIMESTAMP(D)",
        "other = DATE_SUB('{{ ds }}', INTERVAL 2 DAY)": "other = DATE_SUB(D, INTERVAL 2 DAY)",
        "other = PARSE_DATE('%F', '{{ ds }}')": f"other = PARSE_DATE('%F', {TEXT})",
        "other = TIMESTAMP('{{ ds }}', 'Europe/Berlin')": "other = TIMESTAMP(D, 'Europe/Berlin')",
        "other = COALESCE(day, '{{ ds }}')": "other = COALESCE(day, D)",
        "other LIKE '{{ ds }}%'": f"other LIKE CONCAT({TEXT}, '%')",
        "other = r'a\\d{{ env }}{{ ds_nodash }}'": "other = CONCAT(r'a\\dprod', FORMAT_DATE('%Y%m%d', D))",
        "other = {{ ds_nodash }}": "other = CAST(FORMAT_DATE('%Y%m%d', D) AS INT64)",
        "day = @run_date AND seen < @RUN_TIME": "day = D AND seen < TIMESTAMP(DATETIME(D, T))",
        "day = '{{ macros.ds_add(ds, -7) }}'": "day = DATE_SUB(D, INTERVAL 7 DAY)",
        "day = '{{ (execution_date - macros.timedelta(days=2)) | ds }}'": "day = DATE_SUB(D, INTERVAL 2 DAY)",
        "day = '{{ logical_date.subtract(hours=1).date() }}'": "day = DATE(DATETIME_SUB(DATETIME(D, T), INTERVAL 3600 SECOND))",
        "day = '{{ logical_date.start_of('month').strftime('%Y-%m-%d') }}'": "day = DATE_TRUNC(D, MONTH)",
        "other = '{{ macros.ds_format(ds, '%Y-%m-%d', '%d/%m') }}'": "other = FORMAT_DATE('%d/%m', D)",
        "other IN ('{{ ds[:7] }}', '{{ ds.replace('-', '') }}')": "other IN (FORMAT_DATE('%Y-%m', D), FORMAT_DATE('%Y%m%d', D))",
        "day = '{{ (logical_date - macros.dateutil.relativedelta.relativedelta(months=1)).replace(day=1) | ds }}'": "day = DATE_TRUNC(DATE_SUB(D, INTERVAL 1 MONTH), MONTH)",
        "other = '{{ macros.datetime.strptime(ds, '%Y-%m-%d').strftime('%y') }}'": "other = FORMAT_DATE('%y', D)",
        "other = {{ execution_date.month }}": "other = EXTRACT(MONTH FROM D)",
        "{% set d = ds %}{% for _ in [1] %}day = '{{ d }}'{% endfor %}": "day = D",
    }  # fmt: skip
    statement = "DELETE FROM raw.e AS e WHERE "
    result, compiled = compile_all(
        convert, [statement + c for c in conditions], vars={"env": "prod"}
    )
    assert compiled == [statement + expected for expected in conditions.values()]
    assert not {"RUN_DATE_VARIABLE", "VARIABLE_UNSET", "SCHEDULE_ASSUMED"} & set(result.codes)
    assert "UNSET" not in (result.project / "workflow_settings.yaml").read_text()


def test_a_column_or_a_variable_gives_its_type(convert):
    statements = {
        "INSERT raw.e (shard, day) SELECT '{{ ds }}', '{{ ds }}' AS d": f"INSERT raw.e (shard, day) SELECT {TEXT}, D AS d",
        "INSERT raw.e VALUES ('{{ ds }}', '{{ ds }}', NULL, NULL)": f"INSERT raw.e VALUES (D, {TEXT}, NULL, NULL)",
        "UPDATE raw.e SET day = '{{ ds }}' WHERE TRUE": "UPDATE raw.e SET day = D WHERE TRUE",
        "DECLARE a DATE; SET a = '{{ ds }}'": "DECLARE a DATE; SET a = D",
        "CREATE OR REPLACE TABLE d.t AS SELECT '{{ ds }}' AS d": f"SELECT {TEXT} AS d",
        "DECLARE a DATE DEFAULT '{{ ds }}'; DECLARE b DEFAULT '{{ ds }}'": f"DECLARE a DATE DEFAULT D; DECLARE b DEFAULT {TEXT}",
    }  # fmt: skip
    assert compile_all(convert, statements)[1] == list(statements.values())


def test_where_sql_will_not_do_the_variable_stays(convert):
    statements = {
        "DELETE FROM raw.other WHERE day = '{{ ds }}'": "nothing shows whether",
        "INSERT raw.other SELECT '{{ ds }}'": "nothing shows whether",
        "CREATE OR REPLACE TABLE d.a AS SELECT day FROM raw.e UNION ALL SELECT '{{ ds }}'": "nothing shows whether",
        "CREATE OR REPLACE TABLE d.b AS SELECT d.fn('{{ ds }}') AS x": "nothing shows whether",
        "CREATE OR REPLACE VIEW d.c AS SELECT DATE '{{ ds }}' AS x": "is stored",
        "ALTER TABLE raw.e SET OPTIONS (description = 'of {{ ds }}')": "only a constant",
        "CREATE OR REPLACE TABLE d.d AS SELECT JSON '\"{{ ds }}\"' AS x": "only a constant",
        "DELETE FROM `raw.e_{{ ds }}` WHERE TRUE": "must now pass it",
        "SELECT {% if ds > '2020' %}1{% endif %}": "needs it as a constant",
    }
    result, compiled = compile_all(convert, statements, vars={"ds": "2025-01-31"})
    said = {found["path"]: found["message"] for found in result.warnings("RUN_DATE_VARIABLE")}
    for number, reason in enumerate(statements.values()):
        assert reason in said[f"s{number}.sql"]
    assert not any(re.search(r"\bD\b", sql) for sql in compiled)


def test_a_date_that_stays_needs_a_value(convert):
    sql = "SELECT * FROM raw.t_{{ macros.ds_add(ds, -1) | replace('-', '') }} WHERE x = '{{ ds }}'"
    result = convert(sql, options=OPTIONS)
    names = [found["message"].split()[1] for found in result.warnings("VARIABLE_UNSET")]
    assert names == ["ds_minus_1_day_as_%Y%m%d", "ds"]
    assert "FROM raw.t_UNSET_ds_minus_1_day_as__Y_m_d WHERE" in result.compile().actions[0].sql


@pytest.mark.parametrize(
    ("schedule", "expected", "assumed"),
    [
        (None, "DATE_ADD(CURRENT_DATE(), INTERVAL 1 DAY), TIMESTAMP(DATETIME(CURRENT_DATE(), TIME '00:00:00'))", 2),
        ("30 3 * * 1", "DATE_ADD(CURRENT_DATE(), INTERVAL 7 DAY), TIMESTAMP(DATETIME(CURRENT_DATE(), TIME '03:30:00'))", 0),
        ("0 0 * * 1-5", "DATE 'UNSET_next_ds', TIMESTAMP(DATETIME(CURRENT_DATE(), TIME '00:00:00'))", 0),
    ],
)  # fmt: skip
def test_the_schedule_gives_the_period_and_the_time(convert, schedule, expected, assumed):
    tasks = [{"path": "input.sql", "schedule": schedule}] if schedule else []
    options = {"templates": ["jinja"], "run-date": "CURRENT_DATE()", "tasks": tasks}
    result = convert("SELECT DATE '{{ next_ds }}', TIMESTAMP '{{ ts }}'", options=options)
    assert result.compile().actions[0].sql.endswith(expected)
    assert len(result.warnings("SCHEDULE_ASSUMED")) == assumed


def test_a_date_that_is_not_sql_is_refused(convert):
    assert "DATE '2025-01-31'" in convert("SELECT 1", "--run-date", "2025-01-31", expect=2).stderr


def test_a_date_in_the_name_of_a_destination_stays_a_variable(convert):
    tasks = [{"path": "input.sql", "table": "m.hits_{{ ds_nodash }}"}]
    options = {**OPTIONS, "tasks": tasks, "vars": {"ds_nodash": "20250131"}}
    result = convert("SELECT DATE '{{ ds }}' AS day", options=options)
    assert "names the destination" in result.warning("RUN_DATE_VARIABLE")["message"]
