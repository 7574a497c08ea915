"""Estates and readers that the lineage tests share."""

from collections import defaultdict
from typing import Any

SHOP = {
    "clean.sql": "CREATE TABLE stage.orders AS SELECT id, amount FROM raw.orders WHERE valid",
    "sales.sql": """-- Totals.
CREATE VIEW mart.sales AS
SELECT u.region, SUM(o.amount) AS total
FROM stage.orders o JOIN raw.users u ON u.id = o.id GROUP BY 1""",
    "top.sql": "CREATE TABLE mart.top AS SELECT total AS best FROM mart.sales",
    "other.sql": "CREATE TABLE lone.copy AS SELECT x FROM lone.origin",
}

# Each would end a string, a label, an element or a line in some format.
HOSTILE_NAMES = [
    'a"];x->y;"',
    "b'}) DETACH DELETE (n) //",
    "c</script><img src=x onerror=alert(1)><!--",
    "d\nline\x1b[31m",
    "e\\N\\",
    "f&amp; #35; `tick` é",
    "__proto__",
]


def quoted(name: str) -> str:
    """A GoogleSQL identifier for any text."""
    escapes = {"\\": "\\\\", "`": "\\`", "\n": "\\n", "\x1b": "\\x1b"}
    return "`" + "".join(escapes.get(character, character) for character in name) + "`"


HOSTILE = {
    "it's\n<b>.sql": "".join(
        f"CREATE TABLE d.{quoted(name)} AS SELECT {quoted(name)}, '</script>' AS s FROM d.origin;\n"
        for name in HOSTILE_NAMES
    )
}

MARKS = {"direct": "", "indirect": "~", "filter": "!"}


def column_sources(document: Any, table: str = "d.t") -> dict[str, str]:
    """The sources of each column of `table`, sorted and without their dataset `d`.

    `~` marks an indirect source, `!` a filter and `?` an unknown one.
    """
    sources = defaultdict(set)
    for edge in document["columns"] + document["unknown_columns"]:
        if edge["table"] == table:
            name = ".".join(filter(None, (edge["source_table"], edge["source_column"])))
            sources[edge["column"]].add(MARKS.get(edge.get("kind"), "?") + name.removeprefix("d."))
    return {column: " ".join(sorted(names)) for column, names in sources.items()}
