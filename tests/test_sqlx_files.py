"""The anatomy of a .sqlx file: its config, its comments, its name and its place."""

import hashlib
import re

import pytest
import yaml
from harness import built_plugin, dataform_cli
from harness.statements import table


def without_version(text):
    return re.sub(r"sql2sqlx v[\d.]+", "sql2sqlx vN", text)


def test_a_whole_file(convert):
    result = convert(
        {
            "stock/levels.sql": "-- Refreshed hourly.\n\n  # Owner: logistics\n"
            "CREATE OR REPLACE TABLE shop.levels -- wide\n"
            "PARTITION BY DATE(counted_at) CLUSTER BY site, sku\n"
            "OPTIONS (require_partition_filter = TRUE, friendly_name = 'Levels',\n"
            "  partition_expiration_days = 30, labels = [('cost-centre', 'a'), ('team', 'b')],\n"
            "  description = 'What is \"in\" stock') AS\n"
            "SELECT *  -- all of it\nFROM shop.counts; /* end */\n",
            "counts.sql": table("shop.counts") + "DELETE FROM shop.counts WHERE x IS NULL;",
        },
        *("--tags", "nightly,stock,nightly"),
    )
    assert without_version(result.files["stock/levels.sqlx"]) == (
        """config {
  type: "table",
  schema: "shop",
  name: "levels",
  description: "What is \\"in\\" stock",
  dependencies: ["counts_delete"],
  tags: ["nightly", "stock"],
  bigquery: {
    partitionBy: "DATE(counted_at)",
    clusterBy: ["site", "sku"],
    labels: {
      "cost-centre": "a",
      team: "b"
    },
    partitionExpirationDays: 30,
    requirePartitionFilter: true,
    additionalOptions: {
      friendly_name: "'Levels'"
    }
  }
}

-- source: stock/levels.sql:4 (CREATE TABLE converted by sql2sqlx vN)
-- Refreshed hourly.
# Owner: logistics
-- wide
SELECT *  -- all of it
FROM ${ref("shop", "counts")} /* end */
"""
    )
    assert "SETTING_DROPPED" not in result.codes


def test_setup_goes_to_pre_operations_with_its_comments(convert):
    sql = "-- one\nDECLARE n DEFAULT 1; -- two\n-- three\n" + table("d.t", "SELECT n")
    result = convert(sql, "--pre-operations", "--no-annotate")
    assert result.text.endswith(
        "}\n\n-- one\npre_operations {\nDECLARE n DEFAULT 1 -- two\n;\n}\n\n-- three\nSELECT n\n"
    )


def test_a_comment_inside_a_rewritten_path_is_kept(convert):
    result = convert(table("d.a") + table("d.b", "SELECT a.x FROM d -- why\n . /* so */ a"))
    assert result.compile()["b"].sql.endswith("`your-gcp-project.d.a` -- why\n /* so */ AS a")


def test_a_declaration_keeps_its_comments(convert):
    sql = "-- loaded by hand\nCREATE TABLE d.t (x INT64 /* key */);"
    result = convert(sql, "--plain-create", "declaration")
    assert result.text.endswith('name: "t"\n}\n\n-- loaded by hand\n/* key */\n')
    assert result.compile().types == {"t": "declaration"}


@pytest.mark.parametrize(
    ("head", "option", "value"),
    [
        ("TABLE d.t PARTITION BY day", "require_partition_filter", "FALSE"),
        ("TABLE d.t PARTITION BY day", "partition_expiration_days", "0.5"),
        ("TABLE d.t PARTITION BY day", "partition_expiration_days", "0"),
        ("TABLE d.t PARTITION BY day", "partition_expiration_days", "7 * 4"),
        ("TABLE d.t", "partition_expiration_days", "7"),
        ("TABLE d.t", "require_partition_filter", "TRUE"),
        ("MATERIALIZED VIEW d.t PARTITION BY day", "partition_expiration_days", "7"),
    ],
)
def test_what_dataforms_own_keys_cannot_hold_is_an_additional_option(convert, head, option, value):
    result = convert(f"CREATE OR REPLACE {head} OPTIONS ({option} = {value}) AS SELECT day")
    assert result.compile()["t"].raw["bigquery"]["additionalOptions"] == {option: value}


def test_a_plugins_settings_arrive_or_are_reported(convert):
    plugins = [str(built_plugin("settler"))]
    pipeline = {"extends": "convert", "plugins": plugins, "stages": ["settler.assert"]}
    sql = "SELECT * FROM d.t; DELETE d.t WHERE TRUE"
    result = convert(sql, "--verify", "--dataform", dataform_cli(), pipeline=pipeline)
    assert "labels" in result.warning("SETTING_DROPPED")["message"]
    assert result.files["input.sqlx"].startswith(
        'config {\n  type: "assertion",\n  name: "input",\n  reservation: "none"\n}\n'
    )
    assert result.compile().edges == {("input", "t_delete")}


def test_sql_in_config_is_one_line_without_comments(convert):
    action = convert(
        "CREATE OR REPLACE TABLE d.t PARTITION BY DATE_TRUNC(d, -- monthly }\n  MONTH)"
        " OPTIONS (friendly_name = 'a--b' /* shown */ || 'c') AS SELECT d"
    ).compile()["t"]
    assert action.raw["bigquery"] == {
        "partitionBy": "DATE_TRUNC(d, MONTH)",
        "additionalOptions": {"friendly_name": "'a--b' || 'c'"},
    }
    assert action.sql.endswith("-- monthly }\n/* shown */\nSELECT d")


@pytest.mark.parametrize(("size", "one_line"), [(63, True), (64, False)])
def test_a_list_of_more_than_72_characters_has_an_entry_a_line(convert, size, one_line):
    tag = "t" * size
    wanted = f'["a", "{tag}"]' if one_line else f'[\n    "a",\n    "{tag}"\n  ]'
    assert f"  tags: {wanted}\n}}" in convert(table("d.t"), "--tags", f"a,{tag}").text


def test_names_of_actions_and_files(convert):
    result = convert(
        {
            "a/one.sql": "INSERT d.t SELECT 1; INSERT d.t SELECT 2; SELECT 3;",
            "a/two.sql": table("d.t_insert") + table("d.`my table!`") + table("d.CON"),
            "a/cases.sql": table("d.Same") + table("d.same") + table("e.same"),
            "b/--.sql": "SELECT 1",
            "b/one.sql": "DECLARE x INT64; DELETE d.u WHERE TRUE",
        }
    )
    names = {path: re.search(r'name: "(.*)"', text)[1] for path, text in result.files.items()}
    assert names == {
        "a/Same.sqlx": "Same",
        "a/same_2.sqlx": "same",
        "a/same_3.sqlx": "same",
        "a/t_insert_2.sqlx": "t_insert_2",
        "a/t_insert_3.sqlx": "t_insert_3",
        "a/one.sqlx": "one",
        "a/t_insert.sqlx": "t_insert",
        "a/my_table.sqlx": "my table!",
        "a/_CON.sqlx": "CON",
        "b/action.sqlx": "action",
        "b/one_2.sqlx": "one_2",
    }
    assert len(result.compile().actions) == len(names)


def test_a_long_name_is_cut_and_hashed(convert):
    name = "n" * 121
    files = convert(table(f"d.{name}") + table(f"d.{name[1:]}")).files
    digest = hashlib.sha256(name.encode()).hexdigest()
    assert set(files) == {f"{name[:107]}_{digest[:12]}.sqlx", f"{name[1:]}.sqlx"}


def test_no_name_leaves_the_output_folder_or_hides_from_dataform(convert):
    result = convert(
        {
            ".old/a.sql": table("d.a"),
            "b.sql": table("d.b") + table("d.`/tmp/x`"),
            "b.sqlx/c.sql": table("d.c"),
        }
    )
    assert set(result.files) == {"_old/a.sqlx", "b.sqlx", "b_sqlx/c.sqlx", "tmp_x.sqlx"}
    assert len(result.compile(cli=True).actions) == 4


def test_the_flat_layout_keeps_only_sources_apart(convert):
    files = {"x/a.sql": table("d.t", "SELECT * FROM raw.r"), "y/a.sql": table("e.t")}
    result = convert(files, "--layout", "flat", "--declare-external")
    assert set(result.files) == {"t.sqlx", "t_2.sqlx", "sources/r.sqlx"}


def test_the_settings_of_a_new_project(convert):
    flags = ("--default-project", "acme", "--default-dataset", "2024", "--default-location", "EU")
    result = convert(table("t"), *flags)
    assert yaml.safe_load((result.project / "workflow_settings.yaml").read_text()) == {
        "defaultProject": "acme",
        "defaultLocation": "EU",
        "defaultDataset": "2024",
        "defaultAssertionDataset": "dataform_assertions",
        "dataformCoreVersion": "3.0.62",
    }


@pytest.mark.parametrize(
    ("output", "folder"), [("p/definitions/", "p"), ("p/out", "p/out"), ("definitions", ".")]
)
def test_the_settings_go_beside_definitions_only(sql2sqlx, estate, tmp_path, output, folder):
    sql2sqlx(estate(table("d.t")), "-o", output, "--init-project")
    assert list(tmp_path.rglob("*.yaml")) == [tmp_path / folder / "workflow_settings.yaml"]
