"""With `native`, an Iceberg table has Dataform's own config for it, or stays as it was."""

import pytest
from harness import dataform_cli

OPTIONS = "OPTIONS (file_format = 'PARQUET', table_format = 'ICEBERG', storage_uri = '{}')"
LAKE = "WITH CONNECTION `{{ home }}.eu.lake` " + OPTIONS.format("gs://{{ home }}/tables/d/t")
PIPELINE = {"extends": "native", "options": {"templates": ["jinja"], "vars": {"home": "p"}}}


@pytest.mark.parametrize(
    "sql",
    [
        f"CREATE OR REPLACE TABLE d.t {LAKE} AS SELECT 1 AS x",
        f"CREATE OR REPLACE TABLE d.t (x INT64) {LAKE}; INSERT INTO d.t SELECT x FROM raw.s",
    ],
)
def test_an_iceberg_table_keeps_its_storage_and_its_variables(convert, sql):
    result = convert(sql, "--verify", "--dataform", dataform_cli(), pipeline=PIPELINE)
    assert {"ICEBERG_NEEDS_HOSTED", "SUFFIX_UNSAFE"} <= set(result.codes)
    assert "VARIABLE_INLINED" not in result.codes
    config = result.compile(variables={"home": "q"})["t"].raw["bigquery"]
    assert (config["connection"], config["storageUri"]) == ("q.eu.lake", "gs://q/tables/d/t")
    assert config["tableFormat"] == "ICEBERG"
    assert not config.get("additionalOptions")


@pytest.mark.parametrize(
    ("clauses", "flag"),
    [
        ("WITH CONNECTION DEFAULT " + OPTIONS.format("gs://bucket/t"), "--iceberg"),
        ("WITH CONNECTION eu.lake " + OPTIONS.format("gs://bucket/d/t"), "--iceberg"),
        (LAKE, "--no-iceberg"),
    ],
)
def test_any_other_stays_an_operation(convert, clauses, flag):
    sql = f"CREATE OR REPLACE TABLE d.t {clauses} AS SELECT 1 AS x"
    result = convert(sql, flag, pipeline=PIPELINE)
    assert {"FALLBACK_OPERATIONS", "SUFFIX_UNSAFE"} <= set(result.codes)
    assert "ICEBERG_NEEDS_HOSTED" not in result.codes
    assert "hasOutput: true" in result.text
    assert "WITH CONNECTION" in result.text
