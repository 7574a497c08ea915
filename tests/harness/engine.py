"""Installs DuckDB and sqlglot for the tests, outside the system's Python. scripts/setup runs it."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

REQUIREMENTS = ["duckdb==2.0.0", "sqlglot==30.30.0"]


def install_engine() -> Path:
    """The folder that holds them. It is filled on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sql2sqlx"
    folder = cache / "-".join([sys.implementation.cache_tag, *REQUIREMENTS]).replace("==", "-")
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "engine.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Installing {' and '.join(REQUIREMENTS)} in {folder}", file=sys.stderr)
            unfinished = cache / "engine.unfinished"
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
            subprocess.run([*pip, "--target", str(unfinished), *REQUIREMENTS], check=True)
            unfinished.rename(folder)
    return folder


if __name__ == "__main__":
    install_engine()
