"""The sql2sqlx command. It is a native program, which lies in this package."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from typing import NoReturn

from ._library import install_prefix, offer_this_python


def _command(arguments: Sequence[str]) -> list[str]:
    offer_this_python()
    return [str(install_prefix() / "bin" / "sql2sqlx"), *arguments]


def run() -> NoReturn:
    """Becomes the program, so that signals and the terminal reach it directly."""
    command = _command(sys.argv[1:])
    os.execv(command[0], command)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs the program, prints what it prints, and returns its exit code."""
    finished = subprocess.run(
        _command(sys.argv[1:] if argv is None else argv), capture_output=True, check=False
    )
    sys.stdout.write(finished.stdout.decode(errors="replace"))
    sys.stderr.write(finished.stderr.decode(errors="replace"))
    return finished.returncode


def build_arg_parser() -> argparse.ArgumentParser:
    """A parser for the flags that the program's help lists. It gives each value as a text."""
    parser = argparse.ArgumentParser(prog="sql2sqlx", allow_abbrev=False)
    parser.add_argument("input", nargs="?")
    usage = subprocess.run(_command(["--help"]), capture_output=True, text=True, check=True).stdout
    for short, negatable, name, value in re.findall(
        r"(?m)^  (?:(-\w), )?--(\[no-\])?([\w-]+)(?: (\S+))?", usage
    ):
        flags = [flag for flag in (short, f"--{name}") if flag]
        if negatable:
            parser.add_argument(*flags, action=argparse.BooleanOptionalAction, default=True)
        elif value:
            parser.add_argument(
                *flags, choices=value.split("|") if "|" in value and value.islower() else None
            )
        elif name != "help":
            parser.add_argument(*flags, action="store_true")
    return parser
