"""What a run with a dataset suffix would still change in production, or read from it, is told."""

import pytest

BUILT = "CREATE OR REPLACE TABLE d.events_1 AS SELECT 1 AS k;\n"


@pytest.fixture
def unsafe(convert):
    def run(sql, more=None, **options):
        files = {"a.sql": BUILT, "b.sql": sql, **(more or {})}
        result = convert(files, options={"resolve-targets": True, **options})
        return [(found["path"], found["message"]) for found in result.warnings("SUFFIX_UNSAFE")]

    return run


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("DROP SCHEMA IF EXISTS d CASCADE", "still changes d itself"),
        ("ALTER SCHEMA d SET OPTIONS (description = 'x')", "still changes d itself"),
        ("CREATE SCHEMA IF NOT EXISTS e", "still changes e itself"),
        ("GRANT `roles/bigquery.dataViewer` ON SCHEMA d TO 'user:a@example.com'", "changes d "),
        ("DELETE raw.t WHERE TRUE", "no action builds it"),
        ("EXPORT DATA OPTIONS (uri = 'gs://b/*', format = 'CSV') AS SELECT 1", "same place"),
        ("EXECUTE IMMEDIATE 'DELETE d.events_1 WHERE TRUE'", "names are not moved"),
        ("CALL lib.tidy()", "does not define"),
        ("DROP RESERVATION `p.region-us.r`", "belongs to no dataset"),
        ("SELECT * FROM `d.events_*`", "its own d.events_1, and still reads d.events_*"),
        ("SELECT * FROM d.INFORMATION_SCHEMA.TABLES", "a metadata view"),
        ("SELECT * FROM d.__TABLES__", "a metadata view"),
        ("SELECT * FROM `d.events_1$20250101`", "can't be rewritten"),
        ("SELECT * FROM p.d.events_1", "not known to be one"),
    ],
)
def test_what_the_suffix_does_not_move_is_reported(unsafe, statement, words):
    ((path, message),) = unsafe(statement)
    assert path == "b.sql"
    assert words in message


def test_a_name_inside_a_value_is_reported(unsafe):
    values = {"filter": "k IN (SELECT k FROM d.events_1)"}
    sql = "SELECT * FROM raw.t WHERE {{ filter }}"
    ((_, message),) = unsafe(sql, templates=["jinja"], vars=values)
    assert message.endswith("its name stands inside a variable's value")


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE d.events_1 WHERE k IN (SELECT k FROM d.events_1)",
        "SELECT * FROM `raw.events_*`, `d.other_*`, raw.INFORMATION_SCHEMA.TABLES, raw.t",
        "CREATE TEMP TABLE t AS SELECT 1 AS k; DELETE t WHERE TRUE",
    ],
)
def test_what_moves_or_is_only_a_source_is_not(unsafe, statement):
    assert unsafe(statement) == []


def test_a_procedure_of_the_input_moves_with_its_tables(unsafe):
    sql = "CREATE OR REPLACE PROCEDURE d.p() BEGIN DELETE d.events_1 WHERE TRUE; END"
    assert unsafe(sql, {"c.sql": "CALL d.p()"}) == []


def test_without_resolve_targets_no_trial_is_promised(convert):
    assert "SUFFIX_UNSAFE" not in convert("DROP SCHEMA d CASCADE").codes
