"""The benchmark measures what it says. No time is asserted here."""

import subprocess
import sys

import pytest
from bench.corpus import FILES, STATEMENTS_PER_FILE, chain_of_tables
from bench.shapes import PIPELINE, SHAPES
from harness import BINARY, REPOSITORY


def test_the_corpus_has_its_stated_size_and_converts_in_full(convert):
    assert round(sum(len(chain_of_tables(chain)) for chain in range(FILES)) / 1e6, 1) == 31.7
    result = convert(chain_of_tables(0), "--dry-run")
    assert result.report["actions_by_type"] == {"table": STATEMENTS_PER_FILE}
    assert result.report["refs_rewritten"] == STATEMENTS_PER_FILE - 1
    assert result.codes == []


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_is_understood(convert, shape):
    files = SHAPES[shape](5)
    flags = ("--pipeline", f"sql/{PIPELINE}") if PIPELINE in files else ()
    result = convert(files, *flags)
    assert result.files
    assert {"FALLBACK_OPERATIONS", "TEMPLATE_LOGIC", "RULE_UNUSED"}.isdisjoint(result.codes)


@pytest.mark.unsanitized
def test_every_part_gives_its_rows(tmp_path):
    small = ["--files", "1", "--rounds", "1", "--size", "200", "--shape", "ring"]
    places = ["--binary", BINARY, "--tmpfs", tmp_path, "--real", REPOSITORY / "examples/warehouse"]
    command = [sys.executable, REPOSITORY / "tests/bench/run.py", *small, *places]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.stderr == ""
    ratios = [float(row.split("|")[4]) for row in process.stdout.splitlines()[2:]]
    assert len(ratios) == 16
    assert all(ratio > 0 for ratio in ratios)
    assert process.returncode == ("missed" in process.stdout)
