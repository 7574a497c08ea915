"""How far a selection reaches: through filters, wildcards, fields and storage paths."""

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
