"""Where the tests find the repository and what was built from it."""

import os
import re
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("SQL2SQLX_BUILD", REPOSITORY / "build")).resolve()
BINARY = BUILD / "bin" / "sql2sqlx"


def build_setting(name: str) -> str:
    """A variable in the build's CMake cache."""
    found = re.search(rf"^{name}:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    return found[1] if found else ""


def built_plugin(name: str) -> Path:
    """The library made from tests/plugins/<name>.c."""
    path = BUILD / "tests" / "plugins" / f"{name}.so"
    assert path.exists(), f"{path} is missing: configure with -DSQL2SQLX_TESTS=ON and build"
    return path
