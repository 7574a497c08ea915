"""Inputs and source stages: several folders in one run, and what is passed over."""

import json

from harness import write_tree

TABLE = "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x"
VIEW = "CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.a"


def test_sources_join_the_input_under_their_own_names(convert):
    options = {"sources": [{"path": "more"}, {"path": "other/a.sql", "name": "single"}]}
    beside = {"more/a.sql": TABLE, "other/a.sql": "SELECT 1"}
    result = convert({"a.sql": VIEW}, options=options, beside=beside)
    assert ("a", "b") in result.compile().edges
    assert result.warning("ORPHAN_SELECT")["path"] == "single/a.sql"
    assert "-- source: more/a.sql:1" in result.files["more/a.sqlx"]


def test_sources_need_no_other_input(sql2sqlx, tmp_path):
    write_tree(tmp_path, {"p.yaml": "options: {sources: [{path: sql}]}", "sql/a.sql": TABLE})
    run = sql2sqlx("--pipeline", "p.yaml", "--dry-run", "--report", "-")
    assert json.loads(run.stdout)["files_read"] == 1
    assert "add -o DIR" in sql2sqlx("--pipeline", "p.yaml", expect=2).stderr


def test_a_bad_source_is_refused_at_its_line(convert):
    def refusal(*sources):
        beside = {"x/sql/a.sql": TABLE, "y/sql/a.sql": TABLE}
        return convert(VIEW, options={"sources": [*sources]}, beside=beside, expect=2).stderr

    assert "pipeline.yaml:5:5: the tasks of this source cannot go under 'sql'" in refusal(
        {"path": "x/sql"}, {"path": "y/sql"}
    )
    assert "pipeline.yaml:4:5: cannot read" in refusal({"path": "gone"})
    assert "reads 'cron'; the formats are files" in refusal({"path": "x", "from": "cron"})


def test_files_that_look_like_sql_and_were_not_read_are_counted(convert):
    files = {"a.sql": TABLE, "b.sql.j2": VIEW, "c.bq": "SELECT 1", "a.sql.bak": "", "README.md": ""}
    message = convert(files).warning("FILES_PASSED_OVER")["message"]
    assert message.startswith("2 files look like SQL and were not read, such as b.sql.j2")
    assert message.endswith("--include '*.sql' --include '*.sql.j2'")
    assert convert(files, "--include", "*.sql", "--include", "*.j2", "--exclude", "bq$").codes == []


def test_lineage_stands_in_for_convert_on_either_side(sql2sqlx, estate, tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: migrate\noptions: {default-project: acme}")
    folder = estate({"a.sql": TABLE, "b.sql": VIEW})
    runs = [
        sql2sqlx(folder, "--pipeline", first, "--pipeline", second, "--format", "json").stdout
        for first, second in [("mine.yaml", "lineage"), ("lineage", "mine.yaml")]
    ]
    assert runs[0] == runs[1]
    assert "acme.d.b" in runs[0]


# What `--print-pipeline` gave for ABI 1.0, without the plugins' paths.
FIRST_PIPELINE = """
plugins: [{library: bigquery, abi: 1.0}, {library: link, abi: 1.0}, {library: rules, abi: 1.0},
          {library: emit-sqlx, abi: 1.0}]
stages: [rules.exclude, bigquery.templates, bigquery.lexer, bigquery.splitter, bigquery.classifier,
  bigquery.scanner, rules.destinations, bigquery.if-not-exists, bigquery.plain-create,
  bigquery.insert, bigquery.merge, bigquery.pre-operations, bigquery.drop-create,
  bigquery.bare-calls, link.identity, rules.apply, link.schedule, link.owners, dataform.outputs,
  link.edges, dataform.declarations, dataform.bindings, dataform.names, dataform.limits,
  dataform.emit, rules.suggest, dataform.verify]
"""


def test_a_pipeline_file_that_lists_the_first_stages_gives_todays_project(convert):
    files = {
        "a.sql": "CREATE TABLE IF NOT EXISTS d.log (day DATE, n INT64) PARTITION BY day",
        "b.sql": "INSERT INTO d.log (day, n) SELECT day, n FROM raw.{{ name }}",
        "c.sql": "SELECT n, COUNT(*) FROM d.log GROUP BY n",
        "d.sql": "#legacySQL\nSELECT 1 FROM [d.log]",
    }
    options = """
options: {templates: [jinja], vars: {name: hits}, order: order.txt, tags: [all],
  declare-external: true, insert-strategy: incremental, destinations: [{path: c.sql, table: d.c}]}
"""
    beside = {"order.txt": "a.sql\nc.sql\nb.sql\nd.sql"}
    old, new = (
        convert(files, pipeline=head + options, beside=beside)
        for head in (FIRST_PIPELINE, "extends: convert")
    )
    assert old.files == new.files
    assert old.report["warnings"] == new.report["warnings"]
