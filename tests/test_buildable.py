"""Whether Dataform can build a table or an incremental, on its first run and on later ones."""

import pytest

INCREMENTALS = ("--insert-strategy", "incremental", "--merge-strategy", "incremental-when-safe")
DDL = "CREATE TABLE IF NOT EXISTS d.t (day DATE, n NUMERIC)"
LOAD = "INSERT INTO d.t (day, n) SELECT day, n FROM raw.s"
QUERY = "SELECT day, n FROM raw.s"


@pytest.fixture
def scheduled(convert):
    def run(query, ddl=None, **destination):
        files = {"q.sql": query, **({"ddl.sql": ddl} if ddl else {})}
        named = {} if destination.get("type") == "assertion" else {"table": "d.t"}
        return convert(files, options={"destinations": [{"path": "q.sql", **named, **destination}]})

    return run


def test_an_incremental_carries_its_ddl_over(convert):
    sql = (
        f"{DDL} PARTITION BY day OPTIONS (partition_expiration_days = 30, description = 'x');{LOAD}"
    )
    raw = convert(sql, *INCREMENTALS).compile()["d.t"].raw
    assert raw["type"] == "incremental"
    assert (raw["bigquery"]["partitionBy"], raw["bigquery"]["partitionExpirationDays"]) == (
        "day",
        30,
    )
    assert raw["actionDescriptor"]["description"] == "x"
    assert "SELECT day, CAST(n AS NUMERIC) AS n FROM" in raw["query"]


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        (f"{DDL}; INSERT d.t VALUES (NULL, 0)", "lose what the INSERT at input.sql:1"),
        ("CREATE TABLE IF NOT EXISTS d.t AS SELECT CURRENT_DATE() AS day, 1 AS n", "lose what"),
        (f"{DDL}; CREATE ROW ACCESS POLICY mine ON d.t FILTER USING (n > 0)", "lose what"),
        (f"{DDL}; ALTER TABLE d.t SET OPTIONS (description = 'x')", "lose what"),
        (f"{DDL}; CREATE PROCEDURE d.p() BEGIN INSERT d.t VALUES (NULL, 0); END", "lose what"),
        (DDL.replace("NUMERIC", "NUMERIC NOT NULL"), "NOT NULL"),
        (DDL.replace("NUMERIC", "NUMERIC DEFAULT 0"), "default"),
        (DDL.replace("NUMERIC", "NUMERIC(5, 2)"), "precision"),
        (f"{DDL} PARTITION BY _PARTITIONDATE", "ingestion time"),
    ],
)
def test_an_insert_stays_if_a_first_run_would_lose_something(convert, before, reason):
    result = convert(f"{before};\n{LOAD}", *INCREMENTALS)
    assert reason in result.warning("INSERT_FALLBACK")["message"]
    assert "INSERT_INCREMENTAL" not in result.codes
    assert not any('"incremental"' in text for text in result.files.values())


def test_a_delete_before_it_finds_no_row_on_a_first_run(convert):
    result = convert(f"{DDL}; DELETE d.t WHERE n < 0; {LOAD}", *INCREMENTALS)
    assert "INSERT_INCREMENTAL" in result.codes


def test_a_replacing_job_keeps_the_partitioning_and_takes_the_types_of_its_query(scheduled):
    result = scheduled(QUERY, f"{DDL} PARTITION BY day CLUSTER BY n")
    action = result.compile()["d.t"]
    assert action.raw["bigquery"] == {"partitionBy": "day", "clusterBy": ["n"]}
    assert action.body == QUERY
    assert "DESTINATION_DIFFERS" not in result.codes


def test_the_partitioning_of_the_ddl_wins(scheduled):
    result = scheduled(QUERY, f"{DDL} PARTITION BY day", **{"partition-by": "DATE(at)"})
    assert "partitioning" in result.warning("DESTINATION_DIFFERS")["message"]
    assert result.compile()["d.t"].raw["bigquery"] == {"partitionBy": "day"}


@pytest.mark.parametrize(
    ("query", "body"),
    [
        ("SELECT day FROM raw.s", "SELECT day, CAST(NULL AS NUMERIC) AS n FROM raw.s"),
        ("SELECT n, day FROM raw.s", "SELECT day, CAST(n AS NUMERIC) AS n\nFROM (\n{}\n)"),
        ("SELECT * FROM raw.s", "SELECT day, CAST(n AS NUMERIC) AS n\nFROM (\n{}\n)"),
    ],
)
def test_an_appending_job_fills_the_columns_by_name(scheduled, query, body):
    assert scheduled(query, DDL, type="incremental").compile()["d.t"].body == body.format(query)


def test_an_appending_job_says_what_its_first_run_would_lose(scheduled):
    result = scheduled(QUERY, DDL.replace("DATE", "DATE NOT NULL"), type="incremental")
    assert "NOT NULL" in result.warning("DESTINATION_DIFFERS")["message"]


KEY = {"unique-key": ["day"]}


@pytest.mark.parametrize(
    ("query", "ddl", "keys", "reason"),
    [
        ("WITH RECURSIVE r AS (SELECT 1 AS n) SELECT n FROM r", None, {}, "RECURSIVE"),
        (QUERY, None, {"partition-by": "DATE(_PARTITIONTIME)"}, "ingestion time"),
        (QUERY, f"{DDL} PARTITION BY day OPTIONS (require_partition_filter = TRUE)", KEY, "filter"),
        ("SELECT day, n AS `a b` FROM raw.s", None, KEY, "without quotes"),
        ("SELECT day FROM raw.s", DDL, KEY, "lacks the column n"),
        ("SELECT day, n, 1 AS more FROM raw.s", DDL, {}, "more, which is no column"),
        (QUERY, f"{DDL}; INSERT d.t VALUES (NULL, 0)", {}, "lose what the INSERT"),
    ],
)
def test_an_incremental_destination_is_refused(scheduled, query, ddl, keys, reason):
    result = scheduled(query, ddl, type="incremental", **keys)
    assert reason in result.warning("DESTINATION_REFUSED")["message"]


def test_a_destination_that_reads_itself_is_built_with_a_warning(scheduled):
    result = scheduled("SELECT MAX(n) + 1 AS n FROM d.t", type="incremental")
    assert "must exist" in result.warning("SELF_REFERENCE")["message"]
    assert 'type: "incremental"' in result.text


def test_columns_without_a_name_get_those_of_a_query_job(scheduled):
    text = scheduled("SELECT day, COUNT(*), *, s.n, 1 + 1 FROM raw.s AS s").text
    assert "SELECT day, COUNT(*) AS f0_, *, s.n, 1 + 1 AS f1_ FROM" in text


@pytest.mark.parametrize(
    ("query", "always"),
    [
        ("SELECT COUNT(*) > 0 AS ok FROM d.t WHERE n > 0", True),
        ("SELECT EXISTS (SELECT 1 FROM d.t) AS ok", True),
        ("SELECT STDDEV(n) < 3 AS ok FROM d.t", True),
        ("SELECT lib.sum(n) AS total FROM d.t", False),
        ("SELECT COUNT(*) AS n FROM d.t HAVING n = 0", False),
        ("SELECT day, COUNT(*) AS n FROM d.t GROUP BY day", False),
        ("SELECT COUNT(*) OVER () AS n, (SELECT MAX(n) FROM d.t) AS most FROM d.t", False),
    ],
)
def test_an_assertion_that_always_has_a_row_is_reported(scheduled, query, always):
    assert ("ASSERTION_ALWAYS_FAILS" in scheduled(query, type="assertion").codes) == always
