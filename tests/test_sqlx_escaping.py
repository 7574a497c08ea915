"""Whatever valid tokens go in come back from the real Dataform compiler unchanged."""

import os
import random
import re
from itertools import pairwise

import pytest
from harness import dataform_cli

# Pieces that mean something to Dataform's lexer or to JavaScript.
FRAGMENTS = [
    *("${", "${1+1}", "$", "{", "}", "js {", "config {", "pre_operations {", 'input "a" {'),
    *("--", "---", "-", "/*", "//", "#", ";", " ", " ", "a", "n", "u", "x6", "1"),
    *("'", '"', "`", "\\", "\\\\", "\t", "\u2028", "\u2029", "\u00a0", "é", "😀"),
]
BLOCK_WORDS = ["js", "objs", "config", "pre_operations", "post_operations", "incremental_where"]
SYMBOLS = ["{", "}", "js { 2 }", 'input "a" { 2', "-", "/", "*", "1.5", "@@project_id", "''"]
PATTERN = (
    "(SELECT m FROM raw.t MATCH_RECOGNIZE (ORDER BY x MEASURES COUNT(*) AS m"
    " PATTERN (WORD {2}) DEFINE WORD AS TRUE))"
)
SEED = os.environ.get("SQL2SQLX_SEED", "1")
LINE_ENDS = ["\n", "\n", "\r\n", "\r"]


def with_line_feeds(text):
    return re.sub(r"\r\n?", "\n", text)


def noise(rng, without=(), extra=()):
    allowed = [piece for piece in [*FRAGMENTS, *extra] if piece not in without]
    pieces = [rng.choice(allowed) for _ in range(rng.randrange(6))]
    # Two braces in a row would start a template's own construct.
    return [piece for last, piece in pairwise([" ", *pieces]) if last[-1] + piece[0] != "{{"]


def random_string(rng, variables):
    quote = rng.choice(["'", '"', "'''", '"""'])
    prefix = rng.choice(["", "", "r", "b", "R", "rb"])
    pieces = noise(rng, extra=[*variables, *(LINE_ENDS if len(quote) == 3 else [])])
    escaped = {"\\": "\\n", quote[0]: "\\" + quote[0], 'input "a" {': "input"}
    return prefix + quote + "".join(escaped.get(piece, piece) for piece in pieces) + quote


def random_name(rng, variables):
    escaped = {"\\": "\\\\", "`": "\\`"}
    return "`q" + "".join(escaped.get(piece, piece) for piece in noise(rng, extra=variables)) + "`"


def random_comment(rng):
    if rng.random() < 0.3:
        return "/*" + "".join(noise(rng, ["/*"], [*LINE_ENDS, "*\\/"])) + "*/"
    return rng.choice(["--", "--", "---", "#"]) + "".join(noise(rng)) + rng.choice(LINE_ENDS)


def random_sql(rng, parses, variables):
    """Tokens as the source has them, and as they must come back."""
    tokens = []
    for number in range(rng.randrange(1, 5)):
        word = "x" + rng.choice(["", *variables[:2]])
        pattern = PATTERN.replace("WORD", rng.choice(BLOCK_WORDS))
        string, name = random_string(rng, variables), random_name(rng, variables)
        operand = rng.choice([string, string, string, name, name, word, pattern])
        joint = rng.choice("+-*/" if parses else [*BLOCK_WORDS, *SYMBOLS]) if number else ""
        for token in (joint, operand):
            comment = random_comment(rng) if rng.random() < 0.5 else ""
            tokens += [(token, token), (comment, with_line_feeds(comment))]
    return tuple(" ".join(texts) for texts in zip(*tokens, strict=True))


# Only SQL that parses becomes a table or gets a ref(); any other tokens run as written.
FRAMES = {
    "operations": "UPDATE d.log SET x = {} WHERE TRUE;",
    "table": "CREATE OR REPLACE TABLE d.NAME AS SELECT {};",
    "pre_operations": "DECLARE v DEFAULT {};\nCREATE OR REPLACE TABLE d.NAME AS SELECT v;",
    "unparsed": "SELECT , {};",
}
READ = "+ (SELECT 1 FROM d.src) +"
COMPILED_READ = "+ (SELECT 1 FROM `your-gcp-project.d.src`) +"


def random_estate(seed, frame, count, variables=()):
    """Files, and for each the two runs of tokens that stand around a live ref()."""
    rng = random.Random(f"{seed} {frame}")
    files, wanted = {"0.sql": "CREATE OR REPLACE TABLE d.src AS SELECT 1 AS x"}, {}
    for number in range(count):
        before, after = (random_sql(rng, frame != "unparsed", variables) for _ in range(2))
        sql = FRAMES[frame].replace("NAME", f"{frame}{number}")
        files[f"f{number}/a.sql"] = sql.replace("{}", f"{before[0]} {READ} {after[0]} + 2")
        wanted[f"f{number}"] = (before[1], after[1])
    return files, wanted


def assert_all_came_back(graph, frame, wanted, values=None):
    """A file that looks like a template is disabled, and must come back too; most are not."""
    by_folder = {action.raw["fileName"].split("/")[1]: action for action in graph.actions}
    as_intended = 0
    for folder, (before, after) in wanted.items():
        action = by_folder[folder]
        sql = action.pre_operations or action.sql
        source = f"{before} {READ} {after} + 2"
        if action.disabled:
            assert with_line_feeds(source) in with_line_feeds(sql), folder
            continue
        for name, value in (values or {}).items():
            source = source.replace("{{." + name + "}}", value)
        assert source in sql.replace(COMPILED_READ, READ), folder
        place = "pre_operations" if action.pre_operations else action.type
        as_intended += frame == "unparsed" or (place == frame and COMPILED_READ in sql)
    assert as_intended > 0.8 * len(wanted)


@pytest.mark.parametrize("frame", FRAMES)
def test_random_tokens_come_back_unchanged(convert, frame):
    files, wanted = random_estate(SEED, frame, 800)
    assert_all_came_back(convert(files, "--pre-operations").compile(), frame, wanted)


@pytest.mark.parametrize("frame", FRAMES)
def test_random_tokens_with_variables_follow_their_values(convert, frame):
    values = {"word": "w", "empty": "", "dashes": "a--b", "brace": "${", "slashes": "\\\\"}
    files, wanted = random_estate(SEED, frame, 500, ["{{." + name + "}}" for name in values])
    result = convert(files, "--pre-operations", options={"templates": ["go"], "vars": values})
    for changed in ({}, {"word": "other", "empty": "filled", "dashes": ""}):
        assert_all_came_back(result.compile(variables=changed), frame, wanted, values | changed)


def test_random_tokens_pass_the_command_line_compiler_and_verification(convert):
    files = {}
    for frame in FRAMES:
        estate, _ = random_estate(SEED, frame, 40)
        files |= {f"{frame}/{path}": sql for path, sql in estate.items()}
    result = convert(files, "--pre-operations", "--verify", "--dataform", dataform_cli())
    assert not [code for code in result.codes if code.startswith("VERIFY")]


@pytest.mark.parametrize(
    "token",
    [
        r"'\n\\\''",
        r"r'\d+'",
        '"`"',
        "'config { a }'",
        "'''it's\n---\n'''",
        "`a b`",
        "-- ${x} `a` it's js {\n1",
        "----\n1",
        "--- heading\n1",
        "# C:\\users\n1",
        "/* ${y}\n---\n*/1",
    ],
)
def test_a_safe_token_is_not_wrapped(convert, token):
    text = convert(f"CREATE OR REPLACE VIEW d.v AS SELECT {token} AS x\nFROM raw.t").text
    assert text.endswith(f"\nSELECT {token} AS x\nFROM raw.t\n")


@pytest.mark.parametrize(
    ("token", "written"),
    [
        ("'${a}'", r"${`'$\x7ba}'`}"),
        ("-- C:\\users\n1", "${`-- C:\\\\users`}\n1"),
        ("# it's\n1", "${`# it's`}\n1"),
        ("---\n1", "${`---`}\n1"),
        ("`it's`", r"${`\x60it's\x60`}"),
        ("'''a\r\nb'''", "${`'''a\\r\nb'''`}"),
    ],
)
def test_a_hazardous_token_is_wrapped_whole(convert, token, written):
    text = convert(f"CREATE OR REPLACE VIEW d.v AS SELECT {token} AS x\r\nFROM raw.t").text
    assert text.endswith(f"\nSELECT {written} AS x\nFROM raw.t\n")


@pytest.mark.parametrize(
    ("ending", "written"),
    [
        (";", "\n"),
        (" ;;\n\n", "\n"),
        ("; /* done */", " /* done */\n"),
        ("; -- done", " -- done\n/**/\n"),
        ("\n# WHERE x;\u00a0", "\n# WHERE x;\u00a0\n/**/\n"),
        (" WHERE s = 'a--b';", " WHERE s = 'a--b'\n/**/\n"),
        (" # one\n; /* two\n*/", " # one\n /* two\n*/\n"),
    ],
)
def test_a_query_ends_in_a_way_that_dataform_takes(convert, ending, written):
    result = convert(f"CREATE OR REPLACE TABLE d.t AS SELECT * FROM raw.t{ending}")
    assert result.text.endswith(f"FROM raw.t{written}")
    assert result.compile().types == {"t": "table"}


def test_random_descriptions_arrive(convert):
    rng = random.Random(5)
    extra = ["\n", "\r", "\x01"]
    texts = ["d" + "".join(noise(rng, extra=extra) + noise(rng, extra=extra)) for _ in range(300)]
    escapes = {ord(character): f"\\x{ord(character):02x}" for character in "\\'\n\r\x01{"}
    sql = "".join(
        f"CREATE OR REPLACE VIEW d.v{number} OPTIONS (description = '{text.translate(escapes)}')"
        " AS SELECT 1;\n"
        for number, text in enumerate(texts)
    )
    found = {action.name: action.raw for action in convert(sql).compile().actions}
    for number, text in enumerate(texts):
        assert found[f"v{number}"]["actionDescriptor"]["description"] == text


@pytest.mark.parametrize(
    "sql",
    [
        "{% if a %}SELECT 'it{% else %}SELECT \"${x}\\{% endif %}\n---\nFROM `a\n/* open ${",
        "{% for t in ts %}SELECT '''\\u{{ t }} $ \\ ! é;{% endfor %};",
        "{% include 'other.sql' %}",
    ],
)
@pytest.mark.parametrize("destination", [[], [{"path": "input.sql", "table": "d.t"}]])
def test_a_template_that_is_not_sql_comes_back_too(convert, sql, destination):
    rules = [{**rule, "type": "table"} for rule in destination]
    result = convert(sql, "--no-annotate", options={"templates": ["jinja"], "destinations": rules})
    (action,) = result.compile().actions
    assert action.disabled
    assert action.sql.removesuffix("\n/**/") == sql


def test_a_disabled_template_is_kept_as_it_was_written(convert):
    template = "{% if a == 'b' %}SELECT {{ x }}, '{{ y }}'{% endif %}"
    result = convert(template)
    assert result.text.endswith(f"\n{template}\n")
    assert [action.disabled for action in result.compile().actions] == [True]


def test_a_path_stays_text_in_the_provenance_line(convert):
    result = convert({"${boom}\\u\nDROP TABLE x --.sql": "DELETE FROM d.t WHERE TRUE"})
    comment, statement = result.compile()["t_delete"].sql.split("\n")
    assert comment.startswith("-- source: ${boom}\\u?DROP TABLE x --.sql:1 (DELETE converted by")
    assert statement == "DELETE FROM d.t WHERE TRUE"
