"""Installs DuckDB, sqlglot and dbt for the tests, outside the system's Python."""

import fcntl
import os
import subprocess
import sys
from pathlib import Path

# DuckDB needs pytz to return a timestamp.
ENGINE = ["duckdb==2.0.0", "pytz==2025.2", "sqlglot==30.30.0"]
# Later releases of dbt-core download a parser from outside the package index while they install.
DBT = ["dbt-core==1.10.23", "dbt-bigquery==1.10.3"]


def install(requirements: list[str]) -> Path:
    """The folder that holds them. It is filled on first use."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "sql2sqlx"
    folder = cache / "-".join([sys.implementation.cache_tag, *requirements]).replace("==", "-")
    cache.mkdir(parents=True, exist_ok=True)
    with (cache / "engine.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            print(f"Installing {' and '.join(requirements)} in {folder}", file=sys.stderr)
            unfinished = cache / "engine.unfinished"
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--upgrade"]
            subprocess.run([*pip, "--target", str(unfinished), *requirements], check=True)
            unfinished.rename(folder)
    return folder


def install_engine() -> Path:
    return install(ENGINE)


def install_dbt() -> Path:
    return install(DBT)


if __name__ == "__main__":  # scripts/setup runs it
    install_engine()
    install_dbt()
