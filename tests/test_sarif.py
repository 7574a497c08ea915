"""What GitHub's code scanning needs of SARIF: regions, fingerprints, and at most 25,000 results."""

import pytest


def results(convert, files, *flags, **settings):
    (run,) = convert(files, "--report-format", "sarif", *flags, **settings).report["runs"]
    return run["results"]


def region(result):
    return result["locations"][0]["physicalLocation"]["region"]


@pytest.mark.parametrize(
    ("line", "code", "marked"),
    [
        ("/* é😀 */ DELETE FROM `raw`.events WHERE TRUE", "SUFFIX_UNSAFE", "`raw`.events"),
        ("DELETE FROM raw.{{ name }} WHERE TRUE", "SUFFIX_UNSAFE", "raw.{{ name }}"),
        ("CREATE VIEW d.v AS SELECT {{ unset }} + 1 AS x", "VARIABLE_UNSET", "{{ unset }}"),
        ("  SELECT 1,  \r\n 2", "ORPHAN_SELECT", "SELECT 1,"),
    ],
)
def test_a_region_is_the_name_or_else_the_rest_of_the_line(convert, line, code, marked):
    options = {"templates": ["jinja"], "vars": {"name": "t"}, "resolve-targets": True}
    found = results(convert, f"-- First.\n{line}", options=options)
    [place] = [region(result) for result in found if result["ruleId"] == code]
    assert (place["startLine"], place["endLine"]) == (2, 2)
    assert line[place["startColumn"] - 1 : place["endColumn"] - 1] == marked


def test_fingerprints_differ_and_outlive_edits_above(convert):
    def prints(sql):
        found = results(convert, {"a.sql": sql, "b.sql": "SELECT 1;"})
        return [result["partialFingerprints"] for result in found]

    before = prints("SELECT 1;\nSELECT 1;\nSELECT 2;")
    assert len({each["sql2sqlx/v1"] for each in before}) == len(before) == 4
    assert prints("-- New.\r\n\r\n  SELECT 1;\r\nSELECT  1;\r\nSELECT 2;") == before


def github_line_hash(text):
    """Of the first line: the first 100 UTF-16 units but blanks, then an end mark, in base 37."""
    encoded = text.replace(" ", "").encode("utf-16-le")
    units = [int.from_bytes(encoded[i : i + 2], "little") for i in range(0, len(encoded), 2)]
    padded = [*units, 0xFFFF, *[0] * 100][:100]
    return f"{sum(unit * 37 ** (99 - place) for place, unit in enumerate(padded)) % 2**64:x}:1"


@pytest.mark.parametrize("sql", ["SELECT 'é€😀'\n", "SELECT " + "1 +\n" * 60 + "1"])
def test_the_line_hash_is_the_one_that_github_works_out(convert, sql):
    [result] = results(convert, sql)
    assert result["partialFingerprints"]["primaryLocationLineHash"] == github_line_hash(sql)


@pytest.mark.unsanitized
def test_the_worst_results_are_kept_and_the_cut_is_told(convert):
    files = {"a.sql": "SELECT 1;\n" * 25_000, "z.sql": "SELECT 'open"}
    (run,) = convert(files, "--dry-run", "--report-format", "sarif", expect=1).report["runs"]
    assert len(run["results"]) == 25_000
    assert run["results"][0]["ruleId"] == "FILE_FAILED"
    [notice] = run["invocations"][0]["toolExecutionNotifications"]
    assert "the worst 25000 of 250" in notice["message"]["text"]


def test_notes_come_last(convert):
    files = {"a.sql": "DECLARE x INT64; SET x = 1", "b.sql": "SELECT 1", "c.sql": "SELECT 'open"}
    levels = [result["level"] for result in results(convert, files, expect=1)]
    assert list(dict.fromkeys(levels)) == ["error", "warning", "note"]
