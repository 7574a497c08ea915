"""Following a page of the manual as a reader would.

A fenced block counts by its language, or by how the sentence before it ends:

    ```sh              is run, and must succeed
    ... as `NAME`:     is saved under that name
    ... in `NAME`:     is an excerpt, and its lines must be in that file, in order
    ... prints:        is an excerpt of what the latest commands printed
"""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from .places import REPOSITORY
from .program import write_tree

BLOCK = re.compile(r"([^\n]*)\n\n```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
COLOUR = re.compile(r"\x1b\[\d*m")


def assert_excerpt(excerpt: str, whole: str) -> None:
    remaining = iter(whole.splitlines())
    for line in filter(None, excerpt.splitlines()):
        assert line in remaining, f"the guide shows\n{line}\nwhich is not in\n{whole}"


def follow_guide(page: str, folder: Path, env: Mapping[str, str]) -> None:
    printed = ""
    for lead, language, block in BLOCK.findall((REPOSITORY / "docs" / page).read_text()):
        if saved := re.search(r"as `([^`]+)`:$", lead):
            write_tree(folder, {saved[1]: block})
        elif shown := re.search(r"in `([^`]+)`:$", lead):
            assert_excerpt(block, (folder / shown[1]).read_text())
        elif lead.endswith("prints:"):
            assert_excerpt(block, printed)
        elif language == "sh":
            process = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", block],
                cwd=folder,
                env={**os.environ, **env},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                check=False,
            )
            printed = COLOUR.sub("", process.stdout)
            assert process.returncode == 0, f"{block}\n{printed}"
