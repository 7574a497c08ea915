"""Table lineage, the text formats and --select."""

import ast
import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from harness import REPOSITORY, read_tree
from harness.lineage import HOSTILE, HOSTILE_NAMES, SHOP, column_sources

FORMATS = ["json", "blocks", "dot", "mermaid", "openlineage", "cypher", "tree", "html"]
SCHEMAS = os.environ.get("OPENLINEAGE_SCHEMAS")
VISIBLE = {"d." + name.replace("\n", "\\n").replace("\x1b", "\\u001b") for name in HOSTILE_NAMES}


def uses(document):
    return [(entry["reads"], entry["writes"]) for entry in document["statements"]]


def sources(document):
    return {entry["name"]: entry["sources"] for entry in document["objects"] if entry["sources"]}


def events(text):
    return [json.loads(line) for line in text.splitlines()]


def test_json_has_statements_and_columns(lineage):
    document = lineage({"a.sql": "\nCREATE TABLE d.t AS SELECT a AS x FROM d.s"})
    [statement] = document["statements"]
    assert (document["format_version"], statement["path"], statement["line"]) == (1, "a.sql", 2)
    assert uses(document) == [(["d.s"], ["d.t"])]
    edge = {"table": "d.t", "column": "x", "source_table": "d.s", "source_column": "a"}
    assert document["columns"] == [{**edge, "kind": "direct", "path": "a.sql", "line": 2}]


def test_a_block_is_one_statement_but_its_parts_do_not_mix(lineage):
    document = lineage("BEGIN INSERT d.b SELECT 1 FROM d.a; INSERT d.y SELECT 1 FROM d.x; END")
    assert uses(document) == [(["d.a", "d.x"], ["d.b", "d.y"])]
    assert sources(document) == {"d.b": ["d.a"], "d.y": ["d.x"]}


def test_temporary_tables_and_variables_are_followed(lineage):
    document = lineage("""DECLARE cut DEFAULT (SELECT MAX(x) FROM d.limits);
        CREATE TEMP TABLE one AS SELECT 1 AS x FROM d.a;
        CREATE TEMP TABLE two AS SELECT x FROM one;
        CREATE TABLE d.t AS SELECT x FROM two WHERE x > cut""")
    assert uses(document)[-1] == ([], ["d.t"])
    assert sources(document) == {"d.t": ["d.a", "d.limits"]}


def test_dynamic_sql_is_marked_as_incomplete(lineage):
    document = lineage("SELECT 1; EXECUTE IMMEDIATE 'DROP TABLE d.' || 't'")
    assert [entry["complete"] for entry in document["statements"]] == [True, False]


@pytest.mark.parametrize(
    "source", ["(SELECT TOP 1 a FROM d.s)", "d.s CONNECT BY PRIOR a = b"]
)
def test_syntax_that_is_not_understood_is_marked_as_incomplete(lineage, source):
    document = lineage(f"SELECT 1; SELECT * FROM {source}; CREATE VIEW d.v AS FROM {source}")
    assert [entry["complete"] for entry in document["statements"]] == [True, False, False]


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("CREATE PROCEDURE d.p() BEGIN CREATE TEMP TABLE w AS FROM d.u; END", ["d.s"]),
        ("CREATE TEMP TABLE IF NOT EXISTS w AS FROM d.u", ["d.s"]),
        ("DROP TABLE w; CREATE TEMP TABLE IF NOT EXISTS w AS FROM d.u", ["d.u"]),
        ("TRUNCATE TABLE w; INSERT w FROM d.u", ["d.u"]),
    ],
)
def test_a_temporary_table_passes_on_the_tables_that_it_may_hold(lineage, between, expected):
    document = lineage(f"""CREATE TEMP TABLE w AS FROM d.s; {between};
        CREATE TABLE d.t AS SELECT COUNT(*) AS n FROM w""")
    assert sources(document)["d.t"] == expected


def test_routines_and_models_have_their_own_keys(lineage):
    document = lineage("""CREATE SCHEMA d;
        CREATE FUNCTION d.f(x INT64) AS ((SELECT MAX(y) FROM d.a));
        CREATE MODEL d.m AS SELECT d.f(1) AS label;
        GRANT `roles/viewer` ON TABLE d.a TO 'user:a@example.com'""")
    assert uses(document) == [([], []), (["d.a"], []), ([], []), ([], [])]
    assert document["statements"][2]["routines"] == {"reads": ["d.f"], "writes": []}
    assert document["statements"][2]["models"] == {"reads": [], "writes": ["d.m"]}
    assert sources(document) == {"d.f": ["d.a"], "d.m": ["d.f"]}


def test_a_project_file_stacks_with_lineage(estate, sql2sqlx, tmp_path):
    (tmp_path / "project.yaml").write_text("""extends: migrate
options:
  default-project: p
  templates: [jinja]
  vars: {raw: landing}
  destinations: [{path: q.sql, table: d.t, type: view}]
""")
    folder = estate({"q.sql": "SELECT a FROM {{ raw }}.s"})
    run = sql2sqlx(folder, "--pipeline", "project.yaml", "--pipeline", "lineage")
    document = json.loads(run.stdout)
    assert uses(document) == [(["p.landing.s"], ["p.d.t"])]
    assert column_sources(document, "p.d.t") == {"a": "p.landing.s.a"}
    assert [entry["type"] for entry in document["objects"]] == ["table", "view"]


def test_one_run_writes_sqlx_and_lineage(convert, lineage):
    manual = (REPOSITORY / "docs" / "lineage.md").read_text(encoding="utf-8")
    pipeline = re.search(r"```yaml\n(extends: migrate.*?)```", manual, re.S)[1]
    both = convert(SHOP, pipeline=pipeline).files
    assert both.pop("lineage.html") == lineage(SHOP, form="html")
    assert both == convert(SHOP, "--pipeline", "migrate").files


def test_a_file_that_fails_is_named_and_the_rest_goes_on(estate, sql2sqlx):
    run = sql2sqlx(estate({**SHOP, "bad.sql": "SELECT 'open"}), "--pipeline", "lineage", expect=1)
    document = json.loads(run.stdout)
    assert (document["failed_files"], len(document["statements"])) == (["bad.sql"], 4)


def test_warnings_about_conversion_stay_out(estate, sql2sqlx):
    folder = estate({"a.sql": "SELECT 1", "b.sql": "DECLARE x INT64; SELECT x"})
    summary = sql2sqlx(folder, "--dry-run", "-v").stderr
    assert "SCRIPT_FILE" in summary and "ORPHAN_SELECT" in summary
    summary = sql2sqlx(folder, "--pipeline", "lineage", "-v").stderr
    assert "SCRIPT_FILE" not in summary and "ORPHAN_SELECT" not in summary
    assert "queries with no destination: 2" in summary and "actions" not in summary


@pytest.mark.parametrize("form", FORMATS)
def test_a_format_is_the_same_printed_or_written_on_any_threads(estate, sql2sqlx, tmp_path, form):
    command = (estate(SHOP), "--pipeline", "lineage", "--format", form)
    sql2sqlx(*command, "-o", "out", "-j", 4)
    [(name, text)] = read_tree(tmp_path / "out").items()
    assert name.startswith("lineage.")
    assert text == sql2sqlx(*command, "-j", 1).stdout


@pytest.mark.parametrize("form", FORMATS)
def test_select_narrows_every_format(lineage, form):
    assert "lone.origin" in lineage(SHOP, form=form)
    narrowed = lineage(SHOP, "--select", "+mart.sales", form=form)
    assert "raw.orders" in narrowed
    assert "lone.origin" not in narrowed and "mart.top" not in narrowed


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("mart.sales", "mart.sales"),
        ("sales+", "mart.sales mart.top"),
        ("1+mart.sales", "mart.sales raw.users stage.orders"),
        ("2+top", "mart.sales mart.top raw.users stage.orders"),
        ("raw.orders+1", "raw.orders stage.orders"),
        ("1+stage.orders+1", "mart.sales raw.orders stage.orders"),
        ("raw.*", "raw.orders raw.users"),
        ("orders", "raw.orders stage.orders"),
        ("top `lone.copy`", "lone.copy mart.top"),
        ("raw.orders+,mart.*", "mart.sales mart.top"),
        ("@raw.users", "mart.sales mart.top raw.orders raw.users stage.orders"),
        ("+mart.sales.REGION", "mart.sales raw.users"),
    ],
)
def test_selectors(lineage, selection, expected):
    chosen = lineage(SHOP, "--select", selection)["objects"]
    assert " ".join(sorted(entry["name"] for entry in chosen)) == expected


def test_a_selected_column_draws_columns(lineage):
    assert lineage(SHOP, "--select", "raw.orders.amount+ raw.orders.valid+", form="tree") == (
        "raw.orders.amount\n"
        "└── stage.orders.amount\n"
        "    └── mart.sales.total\n"
        "        └── mart.top.best\n"
        "raw.orders.valid\n"
        "└── stage.orders.* (filter)\n"
    )


def test_a_column_is_followed_through_a_star_that_is_not_known(lineage):
    sql = "CREATE VIEW d.v AS SELECT * FROM d.s; CREATE VIEW d.t AS SELECT a, b FROM d.v"
    assert column_sources(lineage(sql, "--select", "d.s.a+")) == {"a": "v.a"}


def test_a_column_is_followed_wherever_its_unknown_row_goes(lineage):
    sql = """CREATE TABLE d.j AS SELECT TO_JSON_STRING(s) AS js FROM d.s;
        INSERT d.g (p, q) SELECT * FROM d.s;
        CREATE TABLE d.t AS SELECT js FROM d.j;
        CREATE TABLE d.other AS SELECT y FROM d.s"""
    document = lineage(sql, "--select", "s.x+")
    assert column_sources(document, "d.j") == {"js": "?s.*"}
    assert column_sources(document, "d.g") == {"p": "?s.*", "q": "?s.*"}
    assert column_sources(document) == {"js": "j.js"}
    assert column_sources(document, "d.other") == {}


def test_a_selector_that_matches_nothing_is_an_error(estate, sql2sqlx):
    run = sql2sqlx(estate(SHOP), "--pipeline", "lineage", "--select", "+mart.sale", expect=2)
    assert "did you mean 'mart.sales'" in run.stderr
    assert run.stdout == ""


def test_tree(lineage):
    assert lineage(SHOP, "--select", "+top", form="tree") == (
        "mart.top\n"
        "└── mart.sales (view)\n"
        "    ├── stage.orders\n"
        "    │   └── raw.orders\n"
        "    └── raw.users\n"
    )


def test_a_long_ring_makes_a_tree_of_short_lines(lineage):
    sql = "".join(f"INSERT d.t{n} (x) SELECT x FROM d.t{(n + 1) % 500};" for n in range(500))
    lines = lineage(sql, form="tree").splitlines()
    assert len({re.search(r"d\.t\d+", line)[0] for line in lines}) == 500
    assert max(map(len, lines)) < 120


def render(dot):
    drawn = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    assert drawn.stderr == b""
    picture = ElementTree.fromstring(drawn.stdout)
    labels = {text.text for text in picture.findall(".//*[@class='node']/{*}text")}
    return labels, len(picture.findall(".//*[@class='edge']"))


def test_graphviz_renders_dot(lineage):
    labels, edges = render(lineage(SHOP, "--select", "raw.users+", form="dot"))
    assert (labels, edges) == ({"raw.users", "mart.sales", "mart.top"}, 2)


def test_hostile_names_in_dot(lineage):
    assert render(lineage(HOSTILE, form="dot")) == (VISIBLE | {"d.origin"}, len(VISIBLE))


def test_hostile_names_in_mermaid(lineage):
    header, *lines = lineage(HOSTILE, form="mermaid").splitlines()
    labels = [re.fullmatch(r'  n\d+\["((?:[\w. -]|#\d+;)*)"\]', line) for line in lines]
    names = {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), m[1]) for m in labels if m}
    assert (header, names) == ("flowchart LR", VISIBLE | {"d.origin"})
    assert lines[len(names) :] == [f"  n0 --> n{n + 1}" for n in range(len(VISIBLE))]


def test_hostile_names_in_cypher(lineage):
    string = r"'(?:[^'\\\n]|\\[\\'nu])*'"
    script = lineage(HOSTILE, form="cypher")
    assert {ast.literal_eval(text) for text in re.findall(string, script)} >= {
        name for table in HOSTILE_NAMES for name in (f"d.{table}", f"d.{table}.{table}")
    }
    assert set(re.sub(string, "S", script).splitlines()) == {
        "MERGE (a:Table {name: S}) SET a.type = S, a.external = true;",
        "MERGE (a:Table {name: S}) SET a.type = S, a.external = false;",
        "MATCH (a:Table {name: S}), (b:Table {name: S}) MERGE (a)-[:FEEDS]->(b);",
        "MATCH (a:Table {name: S}) MERGE (b:Column {name: S}) MERGE (a)-[:HAS_COLUMN]->(b);",
        "MATCH (a:Column {name: S}), (b:Column {name: S}) MERGE (a)-[:FLOWS_TO {kind: S}]->(b);",
    }


def test_hostile_names_in_the_other_formats(lineage):
    names = [f"d.{name}" for name in HOSTILE_NAMES]
    assert [entry["writes"][0] for entry in lineage(HOSTILE)["statements"]] == names
    assert [e["outputs"][0]["name"] for e in events(lineage(HOSTILE, form="openlineage"))] == names
    assert set(lineage(HOSTILE, form="tree").splitlines()) == VISIBLE | {"└── d.origin"}
    lines = lineage(HOSTILE, form="blocks").splitlines()
    rows = [ast.literal_eval(line.strip()) for line in lines if not line.startswith("-- ")]
    assert [row[1] for row in rows if row[5] == "CREATE"] == names


def test_openlineage_events(lineage):
    flags = ("--select", "stage.orders", "--event-time", "2025-01-31T09:00:00+01:00")
    [event] = events(lineage(SHOP, *flags, "--job-namespace", "shop", form="openlineage"))
    job, [output] = event["job"], event["outputs"]
    assert (event["eventTime"], job["namespace"], job["name"]) == (flags[3], "shop", "clean.sql#1")
    assert "run" not in event and event["schemaURL"].endswith("/JobEvent")
    assert event["inputs"] == [{"namespace": "bigquery", "name": "raw.orders"}]
    assert job["facets"]["sql"]["query"] == SHOP["clean.sql"]
    assert job["facets"]["jobType"]["processingType"] == "BATCH"
    assert output["facets"]["schema"]["fields"] == [{"name": "id"}, {"name": "amount"}]
    columns = output["facets"]["columnLineage"]
    [source], [row_filter] = columns["fields"]["amount"]["inputFields"], columns["dataset"]
    assert (source["field"], source["transformations"]) == ("amount", [{"type": "DIRECT"}])
    assert (row_filter["field"], row_filter["transformations"][0]["subtype"]) == ("valid", "FILTER")


def test_openlineage_says_how_a_column_was_used(lineage):
    sql = """CREATE TABLE d.t AS SELECT IF(a.flag, 1, 0) AS f, SUM(SUM(a.x)) OVER (PARTITION BY a.g) AS s
        FROM d.a JOIN d.b ON a.id = b.id WHERE a.id > 0 GROUP BY a.g, a.flag ORDER BY MAX(b.rank)"""
    [event] = events(lineage(sql, form="openlineage"))
    facet = event["outputs"][0]["facets"]["columnLineage"]

    def subtypes(inputs):
        return {f"{each['name']}.{each['field']}": [t.get("subtype") for t in each["transformations"]] for each in inputs}

    assert subtypes(facet["dataset"]) == {
        **{"d.a.id": ["FILTER", "JOIN"], "d.b.id": ["JOIN"], "d.b.rank": ["SORT"]},
        **{"d.a.g": ["GROUP_BY"], "d.a.flag": ["GROUP_BY"]},
    }
    assert subtypes(facet["fields"]["f"]["inputFields"]) == {"d.a.flag": ["CONDITIONAL"]}
    assert subtypes(facet["fields"]["s"]["inputFields"]) == {"d.a.x": [None], "d.a.g": ["WINDOW"]}


def test_openlineage_has_an_event_for_each_inner_statement(lineage):
    sql = """CREATE PROCEDURE d.p() BEGIN
          INSERT d.b (x) SELECT x FROM d.a; SELECT 1; IF TRUE THEN INSERT d.y (x) SELECT x FROM d.x; END IF;
        END;
        CREATE TABLE d.t AS SELECT x FROM d.y"""
    jobs = {
        event["job"]["name"]: [entry["name"] for entry in event["inputs"] + event["outputs"]]
        for event in events(lineage(sql, form="openlineage"))
    }
    assert jobs == {"input.sql#1.1": ["d.a", "d.b"], "input.sql#1.2": ["d.x", "d.y"], "input.sql#2": ["d.y", "d.t"]}
    [event] = events(lineage(sql, "--select", "d.y", form="openlineage"))
    assert event["job"]["name"] == "input.sql#1.2"
    assert event["job"]["facets"]["sql"]["query"] == "INSERT d.y (x) SELECT x FROM d.x"


@pytest.mark.parametrize(
    ("sql", "change"),
    [
        ("CREATE TABLE d.t (x INT64)", "CREATE"),
        ("CREATE OR REPLACE VIEW d.t AS SELECT 1 AS x", "OVERWRITE"),
        ("LOAD DATA OVERWRITE d.t FROM FILES (uris = ['gs://b/x'])", "OVERWRITE"),
        ("LOAD DATA INTO d.t FROM FILES (uris = ['gs://b/x'])", None),
        ("ALTER TABLE d.t ADD COLUMN y INT64", "ALTER"),
        ("ALTER TABLE d.old RENAME TO t", "RENAME"),
        ("TRUNCATE TABLE d.t", "TRUNCATE"),
        ("DROP TABLE d.t", "DROP"),
        ("INSERT d.t (x) VALUES (1)", None),
    ],
)
def test_openlineage_tells_what_became_of_a_table(lineage, sql, change):
    [event] = events(lineage(sql, form="openlineage"))
    [facets] = [output["facets"] for output in event["outputs"] if output["name"] == "d.t"]
    facet = facets.get("lifecycleStateChange", {})
    assert facet.get("lifecycleStateChange") == change
    previous = {"namespace": "bigquery", "name": "d.old"} if change == "RENAME" else None
    assert facet.get("previousIdentifier") == previous


def test_openlineage_has_no_dataset_for_a_table_function(lineage):
    sql = "CREATE TABLE FUNCTION d.f() AS SELECT a FROM d.s"
    [event] = events(lineage(sql, form="openlineage"))
    assert ([entry["name"] for entry in event["inputs"]], event["outputs"]) == (["d.s"], [])


@pytest.mark.parametrize("time", ["today", "2025-02-30T00:00:00Z", "2025-01-31T09:00:00"])
def test_a_bad_event_time_is_refused(estate, sql2sqlx, time):
    run = sql2sqlx(estate(SHOP), "--pipeline", "lineage", "--event-time", time, expect=2)
    assert "is not a time" in run.stderr


@pytest.mark.skipif(not SCHEMAS, reason="OPENLINEAGE_SCHEMAS names no folder of schemas")
def test_openlineage_is_valid_against_its_schemas(lineage):
    import jsonschema

    schemas = [json.loads(path.read_bytes()) for path in Path(SCHEMAS).rglob("*.json")]
    store = {schema["$id"]: schema for schema in schemas}

    def validate(value, url):
        assert url.partition("#")[0] in store
        resolver = jsonschema.RefResolver("", {}, store=store)
        jsonschema.Draft202012Validator({"$ref": url}, resolver=resolver).validate(value)

    facets = set()
    for event in events(lineage({**SHOP, **HOSTILE}, form="openlineage")):
        validate(event, event["schemaURL"].partition("#")[0])
        for holder in (event["job"], *event["outputs"]):
            for name, facet in holder["facets"].items():
                if facet["_schemaURL"].partition("#")[0] in store:
                    validate(facet, facet["_schemaURL"])
                    facets.add(name)
    assert facets >= {"sql", "jobType", "schema", "columnLineage"}


@pytest.mark.parametrize(("edges", "length", "warned"), [(500, 1, False), (501, 1, True), (50, 1000, True)])
def test_a_diagram_past_the_limits_of_mermaid_is_reported(estate, sql2sqlx, edges, length, warned):
    sql = "".join(f"CREATE VIEW d.{'v' * length}{n} AS SELECT 1 FROM d.s;" for n in range(edges))
    run = sql2sqlx(estate(sql), "--pipeline", "lineage", "--format", "mermaid", "-v")
    assert run.stdout.count("-->") == edges
    assert ("DIAGRAM_TOO_LARGE" in run.stderr, "--select" in run.stderr) == (warned, warned)
