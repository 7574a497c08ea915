"""The lexer, the splitter, the classifier and the scanner can each be replaced from YAML."""

from harness import built_plugin


def replacing(stage):
    return {
        "extends": "convert",
        "plugins": [{"library": str(built_plugin("understudy")), "abi": 1}],
        "stages": [{"use": f"understudy.{stage}", "replace": f"bigquery.{stage}"}],
    }


def test_the_lexer(convert):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS us$;
             CREATE OR REPLACE VIEW d.b AS WITH c AS (SELECT us$ FROM `d.a`) SELECT * FROM c;"""
    assert "input.sql" in convert(sql, expect=1).report["failures"]

    graph = convert(sql, pipeline=replacing("lexer")).compile()
    assert graph.types == {"a": "table", "b": "view"}
    assert graph.edges == {("a", "b")}
    assert graph["a"].body == "SELECT 1 AS us$"


def test_the_splitter(convert):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x
             GO
             CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.a"""
    assert len(convert(sql).files) == 1

    graph = convert(sql, pipeline=replacing("splitter")).compile()
    assert graph.types == {"a": "table", "b": "view"}
    assert graph.edges == {("a", "b")}
    assert graph["a"].body == "SELECT 1 AS x"


def test_the_classifier(convert):
    sql = "CREATE OR REPLACE TABLE d.a AS SELECT x FROM raw.events"
    assert convert(sql).compile().types == {"a": "table"}

    result = convert(sql, "--declare-external", pipeline=replacing("classifier"))
    graph = result.compile()
    assert graph.types == {"input": "operations", "events": "declaration"}
    assert graph.edges == {("events", "input")}
    assert "ANYTHING" in result.files["input.sqlx"]


def test_the_scanner(convert):
    sql = """CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x;
             CREATE OR REPLACE TABLE d.rates AS SELECT 2 AS rate;
             CREATE OR REPLACE TABLE d.b AS SELECT x * RATE_OF('d.rates') AS y FROM d.a;"""
    assert convert(sql).compile().needs("b") == {"a"}

    graph = convert(sql, pipeline=replacing("scanner")).compile()
    assert graph.needs("b") == {"a", "rates"}
    assert "RATE_OF('d.rates')" in graph["b"].body
