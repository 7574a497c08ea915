"""A destination such as hits$20250131 replaces that one partition."""

import random

import pytest
from harness import dataform_cli
from harness.warehouse import Warehouse

QUERY = "SELECT page, day FROM raw.hits WHERE day = DATE '{{ ds }}'"
JINJA = {"templates": ["jinja"], "default-project": "p"}
VERIFY = ("--verify", "--dataform", dataform_cli())


def task(table, **more):
    return {**JINJA, "tasks": [{"path": "input.sql", "table": table, **more}]}


def deletion(result, **settings):
    return " ".join(result.compile(**settings)["m.hits"].raw["incrementalPreOps"])


def test_a_partition_is_replaced_even_by_no_rows_and_the_others_stay(convert):
    options = task("m.hits${{ ds_nodash }}", **{"partition-by": "day"})
    result = convert(QUERY, *VERIFY, options=options | {"run-date": "DATE '2025-01-01'"})
    assert "PARTITION_DESTINATION" not in result.codes
    assert result.warnings("PARTITION_IN_TWO_STEPS")
    warehouse = Warehouse()
    warehouse.execute("CREATE TABLE raw.hits (page STRING, day DATE)")

    def rows_after(day, change):
        warehouse.execute(change)
        graph = result.compile(variables={"run_date": f"DATE '{day}'"})
        warehouse.run_project(graph, random.Random(1))
        return sorted(page for (page,) in warehouse.execute("SELECT page FROM m.hits"))

    both = "INSERT INTO raw.hits VALUES ('a', DATE '2025-01-01'), ('b', DATE '2025-01-02')"
    assert rows_after("2025-01-01", both) == ["a"]
    assert rows_after("2025-01-02", "SELECT 1") == ["a", "b"]
    assert rows_after("2025-01-02", "SELECT 1") == ["a", "b"]
    assert rows_after("2025-01-02", "DELETE FROM raw.hits WHERE TRUE") == ["a"]


@pytest.mark.parametrize(
    ("decorator", "partition_by", "rows"),
    [
        ("20250131", "day", "day = PARSE_DATE('%Y%m%d', '20250131')"),
        ("202501", "DATE_TRUNC(day, MONTH)", "MONTH) = PARSE_DATE('%Y%m', '202501')"),
        ("2025013109", "TIMESTAMP_TRUNC(at, HOUR)", "PARSE_TIMESTAMP('%Y%m%d%H', '2025013109')"),
    ],
)
def test_a_fixed_partition_follows_the_tables_unit(convert, decorator, partition_by, rows):
    options = task(f"m.hits${decorator}", **{"partition-by": partition_by})
    assert rows in deletion(convert("SELECT page, day, `at` FROM raw.hits", options=options))


def test_the_partitioning_may_come_from_ddl_and_the_partition_from_a_variable(convert):
    ddl = "CREATE TABLE IF NOT EXISTS m.hits (page STRING, day DATE) PARTITION BY day"
    files = {"ddl.sql": ddl, "input.sql": "SELECT page, day FROM raw.hits"}
    result = convert(files, options=task("m.hits${{ part }}") | {"vars": {"part": "20250101"}})
    assert "'20250202')" in deletion(result, variables={"part": "20250202"})


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        ({}, "give the table's partition-by"),
        ({"partition-by": "RANGE_BUCKET(n, GENERATE_ARRAY(0, 9))"}, "not partitioned by the time"),
        ({"partition-by": "DATE_TRUNC(day, MONTH)"}, "are named as %Y%m"),
    ],
)
def test_a_partition_that_cannot_be_told_is_refused(convert, more, reason):
    result = convert("SELECT n, day FROM raw.hits", options=task("m.hits$20250131", **more))
    assert reason in result.warning("DESTINATION_REFUSED")["message"]
    assert list(result.compile().types.values()) == ["operations"]


def test_a_fixed_run_date_and_a_read_of_the_table_itself_are_reported(convert):
    options = task("m.hits${{ ds_nodash }}", **{"partition-by": "day"})
    result = convert("SELECT page, day FROM m.hits", options=options)
    messages = [each["message"] for each in result.warnings("PARTITION_DESTINATION")]
    assert ["give run-date" in messages[0], "reads its own table" in messages[1]] == [True, True]


def test_an_append_to_a_partition_deletes_nothing(convert):
    options = task("m.hits$20250131", type="incremental", **{"partition-by": "day"})
    assert "DELETE" not in convert("SELECT page, day FROM raw.hits", options=options).text


def test_the_catalogue_gives_the_partitioning(convert):
    ddl = "ddl\nCREATE TABLE p.m.hits (seen TIMESTAMP) PARTITION BY DATE(seen)"
    options = task("m.hits$20250131") | {"catalog": ["tables.csv"]}
    result = convert("SELECT seen FROM raw.hits", options=options, beside={"tables.csv": ddl})
    assert "DATE(seen) = PARSE_DATE('%Y%m%d', '20250131')" in deletion(result)
