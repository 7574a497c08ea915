"""A report of release 1.0 stays a baseline, however its messages are worded today.

baselines/1.0.json is what release 1.0 wrote for baselines/sql. Neither ever changes.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from harness import write_tree

STORED = Path(__file__).with_name("baselines")


def reverse_words(message):
    return "in short " + " ".join(reversed(message.split()))


def keep_one_name(message):
    return " ".join(["look at", *re.findall(r"\w+\.\w+", message)[:1]])


REWORDINGS = [str, reverse_words, keep_one_name, lambda _: "something is wrong"]


@pytest.fixture
def gate(sql2sqlx, tmp_path):
    """gate(reword, edits, **keys) is the places of the warnings that the baseline lacks."""

    def run(reword, edits=None, **keys):
        report = json.loads((STORED / "1.0.json").read_text()) | keys
        for warning in report["warnings"]:
            warning["message"] = reword(warning["message"])
        shutil.copytree(STORED / "sql", tmp_path / "sql")
        write_tree(tmp_path, {"base.json": json.dumps(report), **(edits or {})})
        codes = ",".join(sorted({warning["code"] for warning in report["warnings"]}))
        flags = ("--dry-run", "-q", "--baseline", "base.json", "--fail-on", codes)
        finished = sql2sqlx("sql", *flags, expect=None)
        places = re.findall(r"^(\S+:\d+):\d+: ", finished.stderr, re.M)
        assert finished.exit_code == (3 if places else 0), finished.stderr
        return places

    return run


@pytest.mark.parametrize("reword", REWORDINGS)
def test_a_released_baseline_matches_in_any_words(gate, reword):
    assert gate(reword) == []


@pytest.mark.parametrize("reword", REWORDINGS)
def test_one_more_warning_is_still_new(gate, reword):
    creates = (STORED / "sql" / "creates.sql").read_text() + "CREATE TABLE shop.gifts (id INT64);"
    assert set(gate(reword, {"sql/creates.sql": creates})) == {"creates.sql:3"}


@pytest.mark.parametrize("reword", REWORDINGS[:3])
def test_the_same_warning_about_another_table_is_new(gate, reword):
    creates = (STORED / "sql" / "creates.sql").read_text().replace("carts", "gifts")
    assert set(gate(reword, {"sql/creates.sql": creates})) == {"creates.sql:1"}


def test_a_baseline_of_this_release_must_have_the_same_words(gate, convert):
    assert "creates.sql:1" in gate(reverse_words, version=convert("SELECT 1").report["version"])
