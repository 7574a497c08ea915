"""How far a selection reaches: through filters, wildcards, fields and storage paths."""

import json

import pytest
from harness.lineage import SHOP, column_sources

COUNT = {"count.sql": "CREATE TABLE mart.n AS SELECT COUNT(*) AS n FROM mart.top"}


def names(document):
    return " ".join(sorted(entry["name"] for entry in document["objects"]))


def test_a_trace_ends_at_a_filter_unless_it_is_told_to_go_through(lineage):
    selection = ("--select", "raw.orders.valid+")
    assert names(lineage(SHOP | COUNT, *selection)) == "raw.orders stage.orders"
    document = lineage(SHOP | COUNT, *selection, "--through-filters")
    assert names(document) == "mart.n mart.sales mart.top raw.orders stage.orders"
    assert column_sources(document, "stage.orders") == {"*": "!raw.orders.valid"}
    assert column_sources(document, "mart.top") == {"best": "mart.sales.total"}


def test_upstream_through_filters_finds_what_decides_a_value(lineage):
    sql = """CREATE TABLE d.a AS SELECT x, ok FROM d.s WHERE live;
        CREATE TABLE d.b AS SELECT x FROM d.a WHERE ok;
        CREATE TABLE d.t AS SELECT COUNT(*) AS n FROM d.b"""
    assert lineage(sql, "--select", "+d.t.n", "--through-filters", form="tree") == (
        "d.t.n\n"
        "└── d.t.* (filter)\n"
        "    └── d.b.* (filter)\n"
        "        ├── d.a.ok (filter)\n"
        "        │   ├── d.s.ok\n"
        "        │   └── d.a.* (filter)\n"
        "        │       └── d.s.live (filter)\n"
        "        └── d.a.* (filter) [see above]\n"
    )


def test_a_value_is_no_filter(lineage):
    sql = """CREATE TABLE d.v AS SELECT * FROM d.s; CREATE TABLE d.a AS SELECT a FROM d.v;
        CREATE TABLE d.b AS SELECT b FROM d.v"""
    assert names(lineage(sql, "--select", "d.s.a+", "--through-filters")) == "d.a d.s d.v"


@pytest.mark.parametrize("form", ["dot", "mermaid", "cypher", "openlineage", "html"])
def test_every_format_goes_through_filters(lineage, form):
    assert "best" in lineage(SHOP, "--select", "raw.orders.valid+", "--through-filters", form=form)


SHARDS = """CREATE TABLE d.hits_2024 AS SELECT page, 1 AS old FROM raw.a;
    CREATE TABLE d.hits_2025 AS SELECT * FROM raw.b;
    CREATE TABLE d.hits_none AS SELECT 1 AS other FROM raw.c;
    CREATE TABLE d.hit AS SELECT page FROM raw.d;
    CREATE TABLE other.hits_2025 AS SELECT page FROM raw.e;
    CREATE TABLE d.t AS SELECT page FROM `d.hits_*`"""


def test_a_wildcard_is_fed_by_the_tables_that_it_covers(lineage):
    assert names(lineage(SHARDS, "--select", "+d.t")) == (
        "d.hits_* d.hits_2024 d.hits_2025 d.hits_none d.t raw.a raw.b raw.c"
    )
    assert column_sources(lineage(SHARDS), "d.hits_*") == {"page": "?hits_2025.page hits_2024.page"}


@pytest.mark.parametrize("source", ["raw.a", "raw.b"])
def test_a_column_is_followed_from_a_shard_to_the_readers_of_its_wildcard(lineage, source):
    assert column_sources(lineage(SHARDS, "--select", f"{source}.page+")) == {"page": "hits_*.page"}
    assert source in names(lineage(SHARDS, "--select", "+d.t.page"))


PACKED = """CREATE TABLE d.packed AS SELECT STRUCT(city, STRUCT(clerk, shop) AS desk) AS info FROM d.s;
    CREATE TABLE d.copy AS SELECT info FROM d.packed;
    CREATE TABLE d.t AS SELECT info.city, info.desk.clerk, TO_JSON_STRING(info.desk) AS js FROM d.copy"""


@pytest.mark.parametrize(
    ("selection", "sources", "results"),
    [
        ("+d.t.city", {"city"}, {"city"}),
        ("+d.t.js", {"clerk", "shop"}, {"js"}),
        ("d.s.clerk+", {"clerk"}, {"clerk", "js"}),
        ("+d.packed.info.desk.shop+", {"shop"}, {"js"}),
        ("+d.copy.info+", {"city", "clerk", "shop"}, {"city", "clerk", "js"}),
    ],
)
def test_a_field_is_followed_without_its_siblings(lineage, selection, sources, results):
    edges = lineage(PACKED, "--select", selection)["columns"]
    assert {edge["source_column"] for edge in edges if edge["source_table"] == "d.s"} == sources
    assert {edge["column"] for edge in edges if edge["table"] == "d.t"} == results


def test_a_field_is_a_key_beside_its_column(lineage):
    first, *_, last = lineage(PACKED, "--select", "+d.t.clerk")["columns"]
    assert (first["column"], first["field"], "source_field" in first) == ("info", "desk.clerk", False)
    assert (last["source_column"], last["source_field"], "field" in last) == ("info", "desk.clerk", False)


def test_a_tree_steps_from_a_field_to_the_whole_that_was_written(lineage):
    sql = """CREATE TABLE d.a AS SELECT d.pack(x) AS info FROM d.s;
        CREATE TABLE d.t AS SELECT info.city FROM d.a"""
    lines = lineage(sql, "--select", "+d.t.city", form="tree").splitlines()
    assert (lines[0], lines[-1].lstrip(" └─")) == ("d.t.city", "d.s.x")
    assert all(line.lstrip().startswith("└── ") for line in lines[1:])


FILES = """EXPORT DATA OPTIONS (uri = 'gs://b/day/part-*.csv') AS SELECT x FROM d.s;
    LOAD DATA INTO d.t FROM FILES (uris = ['gs://b/day/*']);
    CREATE EXTERNAL TABLE d.one OPTIONS (uris = ['gs://b/day/part-1.csv']);
    CREATE EXTERNAL TABLE d.other OPTIONS (uris = ['gs://b/day/*.json', 'gs://b/night/*'])"""


def test_a_trace_passes_through_storage(lineage):
    document = lineage(FILES, "--select", "d.s+")
    assert names(document) == "d.one d.s d.t gs://b/day/* gs://b/day/part-*.csv gs://b/day/part-1.csv"
    export = document["statements"][0]
    assert (export["writes"], export["storage"]["writes"]) == ([], ["gs://b/day/part-*.csv"])
    assert "MERGE (a:Storage {name: 'gs://b/day/*'})" in lineage(FILES, form="cypher")
    [output] = json.loads(lineage(FILES, form="openlineage").splitlines()[0])["outputs"]
    assert (output["namespace"], output["name"]) == ("gs://b", "day/part-*.csv")


def test_a_position_is_in_the_file_where_the_text_stands(lineage):
    files = {
        "main.sql": "{% include 'parts/view.sql' %};\n\nCREATE VIEW d.t AS SELECT x FROM d.v",
        "parts/view.sql": "{# A remark\nof two lines. #}\nCREATE VIEW d.v AS SELECT x FROM d.s",
    }
    document = lineage(files, "--templates", "jinja")
    for key in ("statements", "columns"):
        assert [(each["path"], each["line"]) for each in document[key]] == [("parts/view.sql", 3), ("main.sql", 3)]
