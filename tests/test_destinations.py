"""`destinations` gives a file that ends in a bare query its table; `exclude` leaves files out."""

import pytest

QUERY = "SELECT day, id FROM raw.events"
BY_FILE = {"match": r"(?<name>\w+)\.sql$", "table": "d.${name}"}


@pytest.fixture
def send(convert):
    """send(files, rule, ...) converts with those destinations."""

    def run(files, *rules, flags=(), expect=0, **options):
        options = {"default-project": "p", "destinations": list(rules), **options}
        return convert(files, *flags, options=options, expect=expect)

    return run


@pytest.mark.parametrize("kind", ["table", "view", "incremental", "assertion"])
def test_a_bare_query_takes_the_type_of_its_rule(send, kind):
    result = send({"a.sql": f"{QUERY};\n"}, {**BY_FILE, "type": kind})
    action = result.compile()["p.d.a"]
    assert (action.type, action.body) == (kind, QUERY)
    assert result.codes == []


def test_readers_refer_to_a_destination(send):
    graph = send({"a.sql": "SELECT id FROM d.z", "z.sql": QUERY}, BY_FILE).compile(suffix="dev")
    assert graph.edges == {("z", "a")}
    assert graph["a"].body == "SELECT id FROM `p.d_dev.z`"


def test_the_table_is_a_substitution(send):
    rule = {"match": r"^([^/]+)/(\w+)/(?<table>\w+)/query\.sql$", "table": r"$1.$2.\L${table}"}
    graph = send({"my-project/sales/Orders_V1/query.sql": QUERY}, rule).compile()
    assert [action.target for action in graph.actions] == ["my-project.sales.orders_v1"]


@pytest.mark.parametrize(
    "rule",
    [
        {"path": "a1.sql", "table": "{{ params.env }}_d.a1{{.n}}"},
        {"match": r"(\w+)\.sql", "table": "{{params.env}}_d.$1{{ n }}"},
    ],
)
def test_the_table_takes_the_values_of_variables(send, rule):
    result = send({"a1.sql": QUERY}, rule, vars={"params.env": "prod", ".n": "2"})
    assert [action.target for action in result.compile().actions] == ["p.prod_d.a12"]
    assert result.codes == []


@pytest.mark.parametrize(
    ("table", "variables"), [("{{ a.b }}.t", {}), ("UNSET_a_b.t", {"a.b": "sales"})]
)
def test_a_stand_in_for_a_value_is_reported(send, table, variables):
    result = send({"a.sql": QUERY}, {"path": "a.sql", "table": table}, vars=variables)
    assert "goes to UNSET_a_b.t" in result.warning("DESTINATION_UNSET")["message"]


def test_an_incremental_appends_after_the_ddl_of_its_table(convert):
    files = {
        "a.sql": "CREATE OR REPLACE TABLE d.report AS FROM d.t",
        "queries/t.sql": "SELECT 1 AS x",
        "schema/t.sql": "CREATE OR REPLACE TABLE d.t (x INT64)",
    }
    rule = {"path": "queries/t.sql", "table": "d.t", "type": "incremental"}
    graph = convert(files, options={"destinations": [rule]}).compile()
    assert graph.edges == {("t_create", "t"), ("t", "report")}


def test_an_incremental_gets_its_settings(send):
    rule = {
        "path": "./a.sql",
        "table": "d.a",
        "type": "incremental",
        "partition-by": "DATE_TRUNC(day, MONTH)",
        "cluster-by": ["id", "day"],
        "incremental-strategy": "insert_overwrite",
        "tags": "daily",
    }
    action = send({"a.sql": QUERY}, rule).compile(cli=True)["a"]
    assert action.raw["bigquery"]["partitionBy"] == "DATE_TRUNC(day, MONTH)"
    assert action.raw["bigquery"]["clusterBy"] == ["id", "day"]
    assert action.raw["incrementalStrategy"] == "INSERT_OVERWRITE"
    assert action.raw["protected"]
    assert action.tags == ["daily"]


def test_protection_can_be_turned_off(send):
    rule = {**BY_FILE, "type": "incremental", "unique-key": ["id"]}
    action = send({"a.sql": QUERY}, rule, flags=["--no-protected"]).compile()["a"]
    assert action.raw["uniqueKey"] == ["id"]
    assert not action.raw.get("protected")


def test_an_assertion_needs_no_table(send):
    files = {"orders.sql": QUERY, "checks/no_gaps.sql": "SELECT 1 FROM d.orders WHERE id IS NULL"}
    graph = send(files, {"match": "^checks/", "type": "assertion"}, BY_FILE).compile()
    assert graph["dataform_assertions.no_gaps"].type == "assertion"
    assert graph.needs("no_gaps") == {"orders"}


def test_the_first_rule_that_fits_wins(send):
    result = send(
        dict.fromkeys(["a.sql", "b.sql", "c.sql", "d.sql"], QUERY),
        {"path": "a.sql", "table": "d.exact"},
        {"match": "^d", "type": "operations"},
        {**BY_FILE, "type": "view"},
        {"path": "b.sql", "table": "d.too_late"},
    )
    assert result.compile().types == {"exact": "table", "b": "view", "c": "view", "d": "operations"}
    assert "'b.sql'" in result.warning("RULE_UNUSED")["message"]
    assert result.warning("ORPHAN_SELECT")["path"] == "d.sql"


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE OR REPLACE VIEW other.v AS SELECT 1 AS x",
        "SELECT 1; DELETE FROM other.t WHERE TRUE",
        "BEGIN SELECT 1; END",
    ],
)
def test_a_rule_leaves_other_files_alone(send, convert, sql):
    result = send(sql, BY_FILE)
    assert result.files == convert(sql, "--default-project", "p").files
    assert "RULE_UNUSED" in result.codes
    assert "DESTINATION_REFUSED" not in result.codes


def test_setup_goes_to_pre_operations(send):
    setup = "DECLARE n INT64 DEFAULT 1;\nCREATE TEMP FUNCTION f(x INT64) AS (x + n)"
    result = send({"a.sql": f"{setup};\nSELECT f(1) AS y"}, BY_FILE)
    action = result.compile()["d.a"]
    assert action.pre_operations.rstrip(";\n") == setup
    assert action.body == "SELECT f(1) AS y"
    assert result.codes == []


@pytest.mark.parametrize(
    ("before", "kind", "reason"),
    [
        ("DELETE FROM d.queue WHERE TRUE", "table", "DELETE"),
        ("DECLARE n INT64; UPDATE d.queue SET x = n WHERE TRUE", "incremental", "UPDATE"),
        ("SELECT 0", "table", "SELECT"),
        ("DECLARE n INT64", "view", "stored as a view"),
        ("CREATE TEMP FUNCTION f() AS (1)", "assertion", "stored as a view"),
    ],
)
def test_statements_that_cannot_run_first_keep_the_file_an_operation(send, before, kind, reason):
    result = send({"a.sql": f"{before};\n{QUERY}"}, {**BY_FILE, "type": kind})
    assert set(result.compile().types.values()) == {"operations"}
    warning = result.warning("DESTINATION_REFUSED")
    assert (warning["path"], warning["line"]) == ("a.sql", 2)
    assert reason in warning["message"]


@pytest.mark.parametrize("stem", ["a`b", "a.b.c", "a.", "${x}", "a*"])
def test_a_path_that_gives_no_valid_name_is_refused(send, stem):
    result = send({f"{stem}.sql": QUERY}, {"match": r"^(.*)\.sql$", "table": "d.$1"})
    assert "not a name" in result.warning("DESTINATION_REFUSED")["message"]
    assert list(result.compile().types.values()) == ["operations"]


def test_two_files_with_one_destination_are_both_named(send):
    result = send({"one/t.sql": QUERY, "two/t.sql": QUERY}, BY_FILE)
    warning = result.warning("DUPLICATE_TARGET")
    assert warning["path"] == "two/t.sql"
    assert "one/t.sql" in warning["message"]
    assert sorted(action.type for action in result.compile().actions) == ["operations", "table"]


def test_a_file_with_template_logic_is_disabled_and_still_a_node(send):
    logic = "SELECT id {% if daily %}, day {% endif %} FROM raw.events;"
    result = send({"a.sql": logic, "b.sql": "SELECT id FROM d.a"}, BY_FILE, templates=["jinja"])
    graph = result.compile()
    assert graph["d.a"].disabled
    assert logic in graph["d.a"].body
    assert graph.edges == {("a", "b")}


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{match: a, tabel: d.a}", "did you mean 'table'?"),
        ("{match: a, table: d.a, type: veiw}", "did you mean 'view'?"),
        ("{table: d.a}", "either 'match' or 'path'"),
        ("{match: a, path: a.sql, table: d.a}", "either 'match' or 'path'"),
        ("{match: a}", "needs 'table'"),
        ("{match: '(', table: d.a}", "missing closing parenthesis"),
        ("{match: '*.sql', table: d.a}", "where a glob has *"),
        ("{match: a, table: 'd.${nope}'}", "a group that the pattern does not have"),
        ("{path: a.sql, table: 'd.$1'}", "no groups"),
        ("{match: a, table: '{{ ds | lower }}.a'}", "a name in braces"),
        ("{match: a, table: '{{ ds.a'}", "a name in braces"),
        ("{match: a, table: '@ds.a'}", "write a variable as {{ name }}"),
        ("{match: a, table: [d.a]}", "takes one text"),
        ("{match: a, table: d.a, type: view, partition-by: day}", "does not go with type 'view'"),
        ("{match: a, table: d.a, unique-key: id}", "does not go with type 'table'"),
        ("{match: a, table: d.a, cluster-by: 'x, y'}", "a list of names"),
        (
            "{match: a, table: d.a, type: incremental, incremental-strategy: insert_overwrite}",
            "needs 'partition-by'",
        ),
        ("a.sql", "is a map"),
    ],
)
def test_a_bad_rule_is_refused_at_its_line(convert, rule, message):
    pipeline = f"extends: convert\noptions:\n  destinations:\n    - {rule}\n"
    result = convert({"a.sql": QUERY}, pipeline=pipeline, expect=2)
    assert "pipeline.yaml:4:" in result.stderr
    assert message in result.stderr
    assert result.files == {}


def test_a_runaway_pattern_meets_the_match_limit(send):
    result = send({"a" * 60 + ".sql": QUERY}, {"match": "^(a+)+$", "table": "d.a"}, expect=2)
    assert "match limit" in result.stderr


@pytest.mark.threads
def test_threads_share_the_rules(send):
    files = {f"t{n}.sql": f"SELECT id FROM d.t{n // 2 - 1 if n > 1 else 'op'}" for n in range(60)}
    one, many = (send(files, BY_FILE, exclude=["^t59"], flags=["-j", n]) for n in (1, 8))
    assert len(one.files) == 59
    assert one.files == many.files


def test_excluded_files_are_not_read(convert):
    files = {"keep.sql": QUERY, "old/a.sql": b"\xff", "x/teardown.sql": "'", "not_old/b.sql": QUERY}
    result = convert(files, "--exclude", "^old/", "--exclude", "teardown")
    assert list(result.files) == ["keep.sqlx", "not_old/b.sqlx"]
    assert result.report["files_read"] == 2


def test_a_bad_exclusion_is_refused(convert):
    assert "'[a' is not a PCRE2 pattern" in convert(QUERY, "--exclude", "[a", expect=2).stderr
