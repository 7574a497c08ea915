"""Rules about the code itself that no compiler checks."""

import re
from collections import defaultdict

from harness import REPOSITORY

DEFINITIONS = re.compile(r"^(?:\} (\w+);|struct (\w+) \{|typedef (?!struct \w+ \w+;).*[ *)](\w+);)", re.M)


def test_one_name_means_one_type():
    homes = defaultdict(set)
    for folder in ("core", "plugins", "sdk/include", "sdk/kit"):
        for path in (REPOSITORY / folder).rglob("*.[ch]"):
            for names in DEFINITIONS.findall(path.read_text()):
                homes["".join(names)].add(str(path.relative_to(REPOSITORY)))
    assert "s2x_text" in homes
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
