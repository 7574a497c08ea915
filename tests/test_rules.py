"""The `rules` option, and its hooks into a team's own library."""

import pytest
from harness import built_plugin

ESTATE = {
    "staging/orders.sql": "CREATE OR REPLACE VIEW stage.orders AS SELECT * FROM raw.orders",
    "marts/revenue.sql": """
        CREATE OR REPLACE TABLE sales.revenue OPTIONS (description = 'From the SQL') AS
        SELECT * FROM stage.orders JOIN finance.rates USING (currency);
        DELETE FROM sales.revenue WHERE void""",
}


@pytest.fixture
def apply(convert):
    def run(*rules, flags=(), expect=0):
        library = {"team/libteam.so": built_plugin("team_library").read_bytes()}
        options = {"default-project": "p", "rules": list(rules)}
        return convert(ESTATE, *flags, options=options, beside=library, expect=expect)

    return run


def hook(symbol, returns, *arguments, **more):
    library = "team/libteam.so"
    return dict(library=library, symbol=symbol, returns=returns, arguments=list(arguments), **more)


def tags(result):
    return {action.name: action.tags for action in result.compile().actions}


def descriptions(result):
    return {
        action.name: action.raw.get("actionDescriptor", {}).get("description")
        for action in result.compile().actions
    }


def disabled(result):
    return {action.name for action in result.compile().actions if action.disabled}


def declared(result):
    return {action.target for action in result.compile().actions if action.type == "declaration"}


def test_tags_add_up_and_take_groups(apply):
    result = apply(
        {"match-path": r"^(?<layer>\w+)/", "tags": ["${layer}", "all"]},
        {"match-table": r"^p\.(sales)\.", "tags": ["all", "owned-by-$1"]},
    )
    marts = ["marts", "all", "owned-by-sales"]
    assert tags(result) == {"orders": ["staging", "all"], "revenue": marts, "revenue_delete": marts}
    assert "RULE_UNUSED" not in result.codes


def test_both_patterns_must_fit(apply):
    result = apply({"match-path": "^marts/", "match-table": "orders", "disable": True})
    assert disabled(result) == set()
    assert (
        "match-path '^marts/' and match-table 'orders'" in result.warning("RULE_UNUSED")["message"]
    )


def test_the_last_rule_decides(apply):
    result = apply({"disable": True}, {"match-path": "^staging/", "disable": False})
    assert disabled(result) == {"revenue", "revenue_delete"}


def test_a_description_in_the_sql_stays(apply):
    found = descriptions(apply({"description": "Costs in $, not ${euros}"}))
    assert found["orders"] == "Costs in $, not ${euros}"
    assert found["revenue"] == "From the SQL"


def test_a_kept_operation_is_still_referred_to(apply):
    graph = apply({"match-table": r"stage\.", "keep-operation": True, "tags": "kept"}).compile()
    action = graph["p.stage.orders"]
    assert (action.type, action.tags) == ("operations", ["kept"])
    assert action.body.startswith("CREATE OR REPLACE VIEW `p.stage.orders` AS SELECT * FROM raw.")
    assert graph.needs("revenue") == {"orders"}


def test_keeping_an_operation_withdraws_its_destination(convert):
    options = {
        "destinations": [{"path": "a.sql", "table": "d.a"}],
        "rules": [{"match-path": "^a", "keep-operation": True}],
    }
    files = {"a.sql": "SELECT 1 AS x", "b.sql": "CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.a"}
    result = convert(files, options=options)
    assert result.compile().edges == set()
    assert result.report["refs_unresolved"] == ["d.a"]


@pytest.mark.parametrize(
    ("rule", "flags"),
    [
        ({"match-table": r"\.raw\.", "declare": True}, []),
        ({"match-path": "^staging/", "declare": True}, []),
        ({"match-table": r"\.finance\.", "declare": False}, ["--declare-external"]),
        ({"declare": hook("holds", "bool", "table", {"string": ".raw."})}, []),
    ],
)
def test_rules_choose_what_to_declare(apply, rule, flags):
    assert declared(apply(rule, flags=flags)) == {"p.raw.orders"}


def test_a_hook_gives_a_tag_or_none(apply):
    result = apply({"tags": [hook("owner_of", "string", "dataset", free="none")]})
    assert tags(result) == {
        "orders": [],
        "revenue": ["team-sales"],
        "revenue_delete": ["team-sales"],
    }


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("path", "staging/orders.sql"),
        ("type", "view"),
        ("sql", ESTATE["staging/orders.sql"]),
        ("table", "p.stage.orders"),
        ("project", "p"),
        ("dataset", "stage"),
        ("name", "orders"),
    ],
)
def test_a_hook_is_given_fields_and_constants(apply, field, value):
    arguments = [field, "line", {"int64": -(2**40)}, {"double": 0.25}, {"bool": True}]
    result = apply({"description": hook("describe", "string", *arguments, free="free")})
    assert descriptions(result)["orders"] == f"{value}|1|{-(2**40)}|0.25|1"


def test_the_library_frees_its_string_once(apply):
    arguments = ["name", {"int": 0}, {"int64": 0}, {"double": 0}, {"bool": False}]
    call = hook("describe", "string", *arguments, free="release_loudly")
    result = apply({"match-path": "^staging/", "description": call}, flags=["-q"])
    assert result.stderr == "released orders|0|0|0.00|0\n"


def test_numbers_become_text(apply):
    calls = [
        hook("negate", "int", {"int": 7}),
        hook("double_up", "int64", {"int64": 2**40}),
        hook("halve", "double", {"double": 5}),
    ]
    assert tags(apply({"tags": calls}))["orders"] == ["-7", str(2**41), "2.5"]


def test_a_hook_says_yes_or_no(apply):
    deletes = hook("holds", "bool", "sql", {"string": "DELETE"})
    assert disabled(apply({"disable": deletes})) == {"revenue_delete"}
    assert disabled(apply({"when": deletes, "disable": True})) == {"revenue_delete"}
    assert disabled(apply({"disable": hook("negate", "int", {"int": 0})})) == set()


def test_a_library_is_found_from_its_pipeline_file(sql2sqlx, estate):
    source = estate(ESTATE)
    (source.parent / "libteam.so").write_bytes(built_plugin("team_library").read_bytes())
    (source.parent / "p.yaml").write_text(
        "extends: convert\noptions:\n  rules:\n    - tags:\n"
        "        - {library: ./libteam.so, symbol: negate, returns: int, arguments: [line]}\n"
    )
    run = sql2sqlx(source / "staging/orders.sql", "--pipeline", source.parent / "p.yaml")
    assert 'tags: ["-1"]' in run.stdout


def test_text_from_a_hook_must_be_utf8(apply):
    result = apply({"tags": [hook("latin_1", "string", free="none")]}, expect=2)
    assert "'latin_1' returned text that is not UTF-8" in result.stderr


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("{match_path: a, disable: true}", "did you mean 'match-path'?"),
        ("{match-path: a}", "does nothing"),
        ("{disable: perhaps}", "expected true or false"),
        ("{declare: true, tags: x}", "a rule of its own"),
        ("{match-table: '+', tags: x}", "not a PCRE2 pattern"),
        ("{disable: {library: ./gone.so, symbol: f, returns: int}}", "cannot load the library"),
        ("{disable: {library: LIB, symbol: gone, returns: int}}", "no symbol 'gone'"),
        ("{disable: {library: LIB, symbol: negate}}", "needs 'returns'"),
        ("{disable: {library: LIB, symbol: negate, returns: boolean}}", "did you mean 'bool'?"),
        ("{disable: {library: LIB, symbol: halve, returns: double}}", "says yes or no"),
        ("{tags: {library: LIB, symbol: owner_of, returns: string}}", "needs 'free'"),
        ("{tags: {library: LIB, symbol: owner_of, returns: string, free: x}}", "no symbol 'x'"),
        ("{tags: {library: LIB, symbol: negate, returns: int, arguments: [lien]}}", "'line'?"),
        ("{tags: {library: LIB, symbol: negate, returns: int, arguments: [{i: 1}]}}", "type 'i'"),
        (
            "{tags: {library: LIB, symbol: negate, returns: int, arguments: [{int: 3000000000}]}}",
            "not a value of type int",
        ),
    ],
)
def test_a_bad_rule_is_refused_at_its_line(convert, rule, message):
    rule = rule.replace("LIB", str(built_plugin("team_library")))
    pipeline = f"extends: convert\noptions:\n  rules:\n    - {rule}\n"
    result = convert(ESTATE, pipeline=pipeline, expect=2)
    assert "pipeline.yaml:4:" in result.stderr
    assert message in result.stderr
    assert result.files == {}
