"""The block hierarchy. A row is written here as its seven fields with `;` between them."""

import pytest

CASES = {
    "SELECT 1 FROM d.a x JOIN d.b y ON TRUE, d.c, UNNEST(x.items), x.parts": [
        "ROOT;d.a;x;;d.b|y,d.c|;SELECT;1"
    ],
    "SELECT 1 FROM `my-project.d.a` JOIN my-project.d.`b c` AS `the b` USING (k)": [
        "ROOT;my-project.d.a;my-project.d.a;;my-project.d.b c|the b;SELECT;1"
    ],
    "SELECT 1 FROM (d.a JOIN d.b b USING (k))": ["ROOT;d.a;d.a;;d.b|b;SELECT;1"],
    "SELECT 1 FROM (SELECT 1 FROM d.a) p, (SELECT 1 FROM d.b) q": [
        "ROOT;;;;;SELECT;1",
        ";d.a;d.a;p;;SELECT;2",
        ";d.b;d.b;q;;SELECT;2",
    ],
    "SELECT (SELECT 1 FROM d.b) FROM d.a x WHERE k IN (SELECT k FROM d.c)": [
        "ROOT;d.a;x;;;SELECT;1",
        "x;d.b;d.b;;;SELECT;2",
        "x;d.c;d.c;;;SELECT;2",
    ],
    "(SELECT 1 FROM d.a) UNION ALL (SELECT 2)": ["ROOT;d.a;d.a;;;SELECT;1", "ROOT;;;;;SELECT;1"],
    "INSERT d.t WITH c AS (SELECT 1 FROM d.a) SELECT * FROM c": [
        "ROOT;d.t;d.t;;;INSERT;1",
        "ROOT;;c;;;WITH;1",
        "c;d.a;d.a;;;SELECT;2",
        "ROOT;c;c;;;SELECT;1",
    ],
    "CREATE VIEW d.t AS SELECT 1 FROM d.a": ["ROOT;d.t;d.t;;;CREATE;1", "ROOT;d.a;d.a;;;SELECT;1"],
    "CREATE TABLE d.t CLONE d.a": ["ROOT;d.t;d.t;;;CREATE;1", "ROOT;d.a;d.a;;;SELECT;1"],
    "MERGE d.t t USING (SELECT 1 FROM d.a) s ON FALSE WHEN MATCHED THEN DELETE": [
        "ROOT;d.t;t;;;MERGE;1",
        "ROOT;;;;;SELECT;1",
        ";d.a;d.a;s;;SELECT;2",
    ],
    "DELETE d.t WHERE k IN (SELECT k FROM d.a)": [
        "ROOT;d.t;d.t;;;DELETE;1",
        "d.t;d.a;d.a;;;SELECT;2",
    ],
    "FROM d.a |> JOIN d.b b USING (k) |> UNION ALL (FROM d.c)": [
        "ROOT;d.a;d.a;;d.b|b;SELECT;1",
        "ROOT;d.c;d.c;;;SELECT;1",
    ],
    "BEGIN INSERT d.t VALUES (1); SELECT 1 FROM d.f(TABLE d.a) f; END": [
        "ROOT;d.t;d.t;;;INSERT;1",
        "ROOT;d.f;f;;;SELECT;1",
        "f;d.a;d.a;;;SELECT;2",
    ],
}


@pytest.mark.parametrize("sql", CASES)
def test_rows(lineage, sql):
    [statement] = lineage(sql)["statements"]
    rows = [";".join(map(str, block.values())) for block in statement["blocks"]]
    assert rows == ["ROOT;ROOT;ROOT;;;NONE;0", *CASES[sql]]


def test_the_blocks_format_on_t_sql_with_table_hints(lineage):
    sql = """INSERT INTO ids( a )
    SELECT u.a FROM (SELECT DISTINCT w.a FROM crm.dbo.web w WITH (nolock)
                     UNION SELECT s.a FROM crm.dbo.store s WITH (nolock)
                     WHERE DATEPART (weekday, GETDATE ()) = 1) u;"""
    assert lineage(sql, form="blocks").splitlines() == [
        "-- input.sql:1",
        "'ROOT', 'ROOT', 'ROOT', '', '', 'NONE', 0",
        "    'ROOT', 'ids', 'ids', '', '', 'INSERT', 1",
        "    'ROOT', '', '', '', '', 'SELECT', 1",
        "        '', 'crm.dbo.web', 'w', 'u', '', 'SELECT', 2",
        "        '', 'crm.dbo.store', 's', 'u', '', 'SELECT', 2",
    ]
