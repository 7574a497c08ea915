"""Each fixtures/NAME.sql, with the flags in NAME.flags, must give NAME.expected and compile.

After a deliberate change, SQL2SQLX_ACCEPT=1 rewrites the expected files; read their diff.
"""

import os
import re
from pathlib import Path

import pytest

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("*.sql"))


@pytest.mark.parametrize("source", FIXTURES, ids=lambda path: path.stem)
def test_fixture(convert, source):
    flags = source.with_suffix(".flags")
    result = convert(
        {source.name: source.read_bytes()}, *(flags.read_text().split() if flags.exists() else [])
    )
    parts = [f"==== {path}\n{text}" for path, text in result.files.items() if path[0] != "."]
    parts.append("==== warnings\n")
    parts += [f"{w['line']}: {w['code']}: {w['message']}\n" for w in result.report["warnings"]]
    actual = re.sub(r"sql2sqlx v[\d.]+", "sql2sqlx", "".join(parts))
    expected = source.with_suffix(".expected")
    if os.environ.get("SQL2SQLX_ACCEPT"):
        expected.write_text(actual)
    assert actual == expected.read_text()
    assert result.compile().actions
