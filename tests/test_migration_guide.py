"""docs/migration.md works as it is written, and the example estates convert."""

import os

import pytest
from harness import BINARY, REPOSITORY, compile_project, dataform_cli, read_tree
from harness.guide import follow_guide

EXAMPLES = REPOSITORY / "examples"


def test_the_guide_ends_in_a_project_that_compiles(tmp_path):
    (tmp_path / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([str(BINARY.parent), str(dataform_cli().parent), os.environ["PATH"]])
    # `dataform compile` installs the core that the project names, which is in npm's cache.
    follow_guide("migration.md", tmp_path, {"PATH": path, "npm_config_prefer_offline": "true"})

    pipeline = (EXAMPLES / "bike-share/sql2sqlx.yaml").read_text()
    assert (tmp_path / "sql2sqlx.yaml").read_text() == pipeline
    graph = compile_project(tmp_path / "dataform")
    assert graph.types == {
        "trips": "table",
        "stations": "table",
        "station_days": "incremental",
        "district_demand": "table",
        "worn_bikes": "table",
        "unknown_stations": "assertion",
    }
    assert graph.ancestors("district_demand") == {"station_days", "stations", "trips"}


@pytest.mark.threads
def test_the_warehouse_converts_alike_on_any_number_of_threads(convert):
    files = read_tree(EXAMPLES / "warehouse")
    one, many = (convert(files, "--declare-external", "-j", jobs) for jobs in (1, 16))
    assert one.files == many.files
    before_daily_sales = one.compile(cli=True).ancestors("daily_sales")
    assert {"net_amount", "sales", "sales_delete", "books_merge", "refunds"} <= before_daily_sales
