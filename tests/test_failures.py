"""A file stopped at its first error, and the graph must stop the same statements."""

import pytest
from harness.statements import table

CHECK = "SELECT IF(COUNT(*) = 0, ERROR('empty'), 1) AS ok FROM raw.e"


def export(uri):
    return f"EXPORT DATA OPTIONS (format = 'CSV', uri = {uri}, overwrite = true) AS SELECT 1 AS x;\n"


def most_needs(graph):
    return max(len(action.needs) for action in graph.actions)


IRREVERSIBLE = [
    "INSERT e.t VALUES (1)",
    "UPDATE e.t SET x = 1 WHERE TRUE",
    "DELETE e.t WHERE TRUE",
    "MERGE e.t USING e.u ON FALSE WHEN NOT MATCHED THEN INSERT ROW",
    "TRUNCATE TABLE e.t",
    "LOAD DATA INTO e.t FROM FILES (uris = ['gs://b/f'])",
    "DROP VIEW e.v",
    "ALTER TABLE e.t DROP COLUMN x",
    export("'gs://b/*'"),
    table("e.read"),
    table("e.own", "FROM e.own"),
]


def test_what_cannot_be_undone_waits_for_all_before_it(convert):
    files = {
        f"{n}.sql": (table("e.a", "FROM e.read") + table("e.b") + last).replace(" e.", f" e{n}.")
        for n, last in enumerate(IRREVERSIBLE)
    }
    graph = convert(files).compile()
    for path, sql in files.items():
        first, second, last = (
            next(each for each in graph.actions if f"source: {path}:{line} " in each.sql)
            for line in (1, 2, 3)
        )
        assert (last.ancestors, second.needs) == ({first, second}, []), sql


def test_a_table_that_was_read_through_a_view_is_rebuilt_last(convert):
    files = {
        "a.sql": table("d.mark") + "CREATE VIEW d.v AS FROM d.mark",
        "b.sql": table("d.stage", "FROM d.v") + table("d.other") + table("d.mark"),
    }
    assert "other" in convert(files).compile().ancestors("mark_create")


def test_an_incremental_waits_like_the_insert_that_it_was(convert):
    sql = table("d.a") + "INSERT d.log (x) SELECT 1 AS x"
    graph = convert(sql, "--insert-strategy", "incremental").compile()
    assert (graph.types["log"], graph.needs("log")) == ("incremental", {"a"})


def test_rebuilds_stay_parallel(convert):
    sql = "INSERT e.t VALUES (1);" + table("d.a") + "DROP TABLE IF EXISTS d.b;" + table("d.b")
    sql += f"CREATE VIEW d.v AS {CHECK}; CREATE PROCEDURE d.p() BEGIN DROP TABLE e.u; END;"
    assert convert(sql + table("d.c"), "--pipeline", "migrate").compile().edges == set()


def test_a_failure_does_not_stop_another_file(convert):
    files = {"a.sql": table("d.a", CHECK), "b.sql": "INSERT e.t VALUES (1)"}
    assert convert(files).compile().edges == set()


@pytest.mark.parametrize("query", [CHECK, "SELECT lib.positive(1) AS x", "FROM lib.checked"])
def test_all_that_follows_a_check_waits_for_it(convert, query):
    library = "CREATE FUNCTION lib.positive(x INT64) AS (IF(x > 0, x, ERROR('no')));"
    library += "CREATE VIEW lib.checked AS SELECT lib.positive(x) AS x FROM raw.e"
    steps = table("d.a") + table("d.guard", query) + table("d.b") + table("d.c", "FROM d.b, d.a")
    graph = convert({"lib.sql": library, "steps.sql": steps}).compile()
    assert (graph.needs("b"), graph.needs("c")) == ({"guard"}, {"a", "b"})
    assert "a" not in graph.ancestors("guard")


def test_a_run_of_changes_is_a_chain(convert):
    graph = convert("".join(f"INSERT d.t{n} VALUES (1);" for n in range(70))).compile()
    assert (len(graph.ancestors("t69_insert")), most_needs(graph)) == (69, 1)


@pytest.mark.parametrize(("count", "read"), [(51, 0), (200, 0), (70, 45)])
@pytest.mark.parametrize("source", ["raw.e", "d.inbox"])
def test_no_action_has_more_than_fifty_dependencies(convert, count, read, source):
    sql = "".join(table(f"d.t{n}", f"FROM {source}") for n in range(count))
    sources = ", ".join(["raw.e", *(f"d.t{n}" for n in range(read))])
    result = convert(f"{sql}INSERT d.inbox FROM {sources}")
    graph = result.compile()
    assert len(graph.ancestors("inbox_insert")) == count
    assert most_needs(graph) <= 50
    assert sum(bool(action.needs) for action in graph.actions) <= 2 + count // 50
    assert result.codes == []


def test_the_limit_can_be_lifted(convert):
    sql = "".join(table(f"d.t{n}") for n in range(60)) + "DROP TABLE e.t"
    assert most_needs(convert(sql, "--dependency-limit", "0").compile()) == 60


def test_two_exports_to_one_uri_are_ordered_and_reported(convert):
    files = {"a.sql": export("'gs://b/*.csv'"), "b.sql": export('"""gs://b/*.csv"""')}
    result = convert(files)
    assert "a.sql:1 writes to gs://b/*.csv" in result.warning("EXPORT_OVERWRITTEN")["message"]
    assert result.compile().edges == {("a", "b")}
    assert "EXPORT_OVERWRITTEN" in convert(files["a.sql"] * 2).codes


@pytest.mark.parametrize(
    "sql",
    [
        export("'gs://b/a*'") + export("'gs://b/b*'"),
        export("'https://bigtable.googleapis.com/projects/p'") * 2,
        "IF TRUE THEN {0} ELSE {0} END IF".format(export("'gs://b/*'")),
        "DECLARE u STRING; {0} SET u = 'gs://b/*'; {0}".format(export("u")),
    ],
)
def test_other_exports_are_not_reported(convert, sql):
    assert "EXPORT_OVERWRITTEN" not in convert(sql).codes
