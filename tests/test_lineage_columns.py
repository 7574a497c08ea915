"""Column lineage.

A case is SQL, then `=>`, then each column of d.t with its sources, in the notation of
`column_sources`. A query stands for CREATE TABLE d.t AS that query. The tables d.k and d.j are
defined, in another file; nothing is known about any other.
"""

import json
import random
import re

import pytest
from harness.lineage import column_sources

DEFINITIONS = """
CREATE TABLE d.k (id INT64, a NUMERIC(9, 2), home STRUCT<city STRING, zip STRING>);
CREATE TABLE d.j (id INT64 NOT NULL, items ARRAY<STRUCT<sku STRING, tags ARRAY<STRING>>>,
                  PRIMARY KEY (id) NOT ENFORCED);
"""

EXPRESSIONS = """
SELECT a + b AS x, s.c, 1 AS one, COUNT(*) AS n FROM d.s => x: s.a s.b; c: s.c
SELECT IF(f, a, b) x, CASE k WHEN v THEN c END y FROM d.s => x: s.a s.b ~s.f; y: s.c ~s.k ~s.v
SELECT DATE_TRUNC(day, WEEK(MONDAY)) x, SAFE.DATE_DIFF(a, b, DAY) y FROM d.s
    => x: s.day; y: s.a s.b
SELECT LAST_DAY(a, MONTH) x, NORMALIZE(b, NFKC) y, CURRENT_DATE z FROM d.s => x: s.a; y: s.b
SELECT EXTRACT(HOUR FROM a AT TIME ZONE z) x, b + INTERVAL n DAY y FROM d.s
    => x: s.a s.z; y: s.b s.n
SELECT CAST(a AS STRING FORMAT f) x, DATE '2020-01-01' y, @p z FROM d.s => x: s.a s.f
SELECT ST_DISTANCE(a, b, use_spheroid => TRUE) x, c[OFFSET(i)] y FROM d.s
    => x: s.a s.b; y: s.c ~s.i
SELECT ANY_VALUE(a HAVING MAX b) x, STRING_AGG(c ORDER BY e) y FROM d.s
    => x: s.a ~s.b; y: s.c ~s.e
SELECT SUM(a) OVER v x FROM d.s WINDOW w AS (PARTITION BY k), v AS (w ORDER BY o)
    => x: s.a ~s.k ~s.o
SELECT WITH(u AS a + 1, v AS u * b, v) x FROM d.s => x: s.a s.b
SELECT ARRAY_TRANSFORM(a, e -> e + b) x FROM d.s => x: s.a s.b
SELECT a, a + 1 FROM d.s => a: s.a; f0_: s.a
SELECT k, MAX(a) m FROM d.s WHERE b GROUP BY 1 HAVING m > 0 ORDER BY c
    => k: s.k; m: s.a; *: !s.a !s.b !s.c !s.k
SELECT A AS x, a AS y FROM d.k => x: k.a; y: k.a
SELECT _TABLE_SUFFIX AS day FROM `d.events_*` => day: events_*._TABLE_SUFFIX
SELECT s FROM `d.s` => s: s.s
SELECT s FROM d.s => s: ?s.*
SELECT `d.s`.a, s.b FROM `d.s` => a: s.a; b: s.b
"""

SUBQUERIES = """
WITH unused AS (SELECT a FROM d.u WHERE b) SELECT a FROM d.s => a: s.a
WITH s AS (SELECT b AS a FROM d.u) SELECT a FROM (WITH s AS (SELECT a FROM s) SELECT a FROM s)
    => a: u.b
SELECT (SELECT MAX(y) FROM d.u WHERE u.k = s.k) x FROM d.s => x: !s.k !u.k u.y
SELECT EXISTS(SELECT * FROM d.u WHERE u.k = s.k) x FROM d.s => x: !s.k !u.k
SELECT a IN (SELECT b FROM d.u) x FROM d.s => x: s.a u.b
SELECT ARRAY(SELECT e * rate FROM UNNEST(xs) e) x FROM d.s => x: s.rate s.xs
SELECT (SELECT value FROM UNNEST(params) WHERE key = 'a') x FROM d.s => x: !s.params s.params
SELECT p FROM (SELECT AS STRUCT a p, b q FROM d.s) => p: s.a
SELECT AS VALUE STRUCT(a AS p, b AS q) FROM d.s => p: s.a; q: s.b
WITH RECURSIVE r AS (SELECT a, b FROM d.s UNION ALL SELECT b, a FROM r) SELECT a FROM r
    => a: s.a s.b
WITH RECURSIVE p AS (SELECT x FROM q), q AS (SELECT a x FROM d.s) SELECT x FROM p => x: s.a
SELECT x FROM d.k, LATERAL (SELECT a + 1 AS x) => x: k.a
SELECT (SELECT MAX(z) + a FROM d.u) x FROM d.k => x: ?k.a ?u.a u.z
SELECT (SELECT MAX(z) + a FROM d.u WHERE u.a > 0) x FROM d.k => x: !u.a u.a u.z
SELECT (SELECT MAX(ABS(a)) + 1 FROM d.u) x FROM d.k WHERE id IN (SELECT id FROM d.v)
    => x: u.a; *: !k.id !v.id
SELECT (SELECT SUM(n * rate) FROM UNNEST(xs)) x, s.rate FROM d.s
    => x: ?s.rate ?s.xs s.xs; rate: s.rate
SELECT a, (SELECT MAX(a) FROM d.u) x, (SELECT MAX(b + c) FROM d.u) y FROM d.s
    => a: s.a; x: u.a; y: u.b u.c
SELECT (SELECT v FROM UNNEST(s.xs) WHERE key = 1) x, e.key FROM d.s, UNNEST(s.ys) e
    => x: !s.xs s.xs; key: s.ys
"""

JOINS = """
SELECT a, b FROM d.k, d.s => a: k.a; b: s.b
SELECT x FROM d.s, d.u => x: ?s.x ?u.x
SELECT x FROM d.s JOIN d.u ON u.x = 1 => x: u.x; *: !u.x
SELECT nothing FROM d.k, d.j => nothing: ?nothing
SELECT added FROM d.k => added: ?added
SELECT * EXCEPT (home, items) FROM d.k RIGHT JOIN d.j USING (id) => id: j.id; a: k.a; *: !j.id !k.id
SELECT id FROM d.s FULL JOIN d.u USING (id) LEFT JOIN d.v USING (id)
    => id: s.id u.id; *: !s.id !u.id !v.id
SELECT v.x FROM d.s JOIN (d.u CROSS JOIN d.v) ON TRUE => x: v.x
SELECT id, tag, n FROM d.s, UNNEST(tags) tag WITH OFFSET n => id: s.id; tag: s.tags; n: ~s.tags
SELECT sku FROM d.j, UNNEST(items) => sku: j.items
SELECT sku FROM d.s, UNNEST(items) => sku: ?s.items ?s.sku
SELECT i.* FROM d.j, j.items i => sku: j.items; tags: j.items
SELECT v FROM d.s, UNNEST([STRUCT('a' AS k, a AS v), ('b', b)]) => v: s.a s.b
SELECT v FROM d.s, UNNEST(ARRAY<STRUCT<k STRING, v INT64>>[('a', a), ('b', b)]) => v: s.a s.b
SELECT tag FROM (SELECT * FROM d.s, UNNEST(tags) tag) => tag: s.tags
SELECT p FROM (SELECT *, e FROM d.s, UNNEST(xs) e) => p: ?s.p ?s.xs
SELECT p FROM (SELECT xs FROM d.s), UNNEST(COALESCE(xs, [])) => p: s.xs
SELECT key, e.value FROM d.s, UNNEST(pairs) e => key: ?s.key ?s.pairs; value: s.pairs
SELECT a, n FROM d.s, UNNEST(GENERATE_ARRAY(1, 3)) n => a: s.a
SELECT x FROM ML.PREDICT(MODEL d.m, (SELECT a FROM d.s)) => x: ?ML.PREDICT ?s.a
SELECT id FROM d.k RIGHT JOIN d.j JOIN d.u ON u.x = 1 USING (id) => id: j.id; *: !j.id !k.id !u.x
SELECT id FROM d.k RIGHT JOIN (SELECT 1) CROSS JOIN d.j USING (id) => id: j.id; *: !j.id !k.id
SELECT k.a FROM d.k JOIN d.s JOIN d.u USING (id) ON TRUE => a: k.a; *: !s.id !u.id
SELECT id FROM d.j LEFT JOIN j.items JOIN d.k USING (id) => id: j.id; *: !j.id !k.id
SELECT TO_JSON_STRING(i) x, sku FROM d.s, UNNEST(items) i => x: s.items; sku: ?s.items ?s.sku
SELECT d.f(1, i) x, sku FROM d.s, UNNEST(items) i => x: s.items; sku: ?s.items ?s.sku
SELECT UPPER(tag) x, id FROM d.s, UNNEST(tags) tag => x: s.tags; id: s.id
"""

STARS_AND_STRUCTS = """
SELECT * FROM d.s => *: ?s.*
SELECT *, a + 1 AS x FROM d.s => x: s.a; *: ?s.*
SELECT a, b FROM (SELECT * REPLACE (c AS a) FROM d.s) => a: s.c; b: s.b
SELECT id FROM (SELECT s.* EXCEPT (id), u.* FROM d.s, d.u) => id: u.id
SELECT k.home.* EXCEPT (zip) FROM d.k => city: k.home
SELECT r.p FROM (SELECT STRUCT(a AS p, b AS q) r FROM d.s) => p: s.a
SELECT STRUCT<p INT64, q INT64>(a, b).q FROM d.s => q: s.b
SELECT ARRAY_AGG(r ORDER BY id)[OFFSET(0)].* EXCEPT (home) FROM d.k r
    => id: k.id ~k.id; a: k.a ~k.id
SELECT r.b FROM (SELECT ANY_VALUE(s) r FROM d.s) => b: s.b
SELECT IF(f, STRUCT(a AS p, b AS q), STRUCT(c, e)).q FROM d.s => q: s.b s.e ~s.f
SELECT TO_JSON_STRING(k) x, TO_JSON_STRING(s) y FROM d.k, d.s => x: k.a k.home k.id; y: ?s.*
"""

SETS_AND_RESHAPES = """
SELECT a FROM d.s INTERSECT DISTINCT SELECT b FROM d.u => a: s.a u.b
SELECT a FROM d.s EXCEPT DISTINCT SELECT b FROM d.u => a: s.a; *: !u.b
(SELECT a FROM d.s) UNION ALL (SELECT b FROM d.u) ORDER BY a => a: s.a u.b; *: !s.a !u.b
SELECT a, b FROM d.s FULL UNION ALL BY NAME SELECT c, b FROM d.u => a: s.a; b: s.b u.b; c: u.c
SELECT a, b FROM d.s LEFT UNION ALL BY NAME SELECT c, b FROM d.u => a: s.a; b: s.b u.b
SELECT a, b FROM d.s UNION ALL CORRESPONDING SELECT c, b FROM d.u => b: s.b u.b
SELECT a, b FROM d.s UNION ALL CORRESPONDING BY (a) SELECT b, a FROM d.u => a: s.a u.a
SELECT a FROM (SELECT * FROM d.s UNION ALL SELECT * FROM d.u) => a: ?u.* s.a
SELECT a FROM (SELECT * FROM d.s UNION ALL BY NAME SELECT * FROM d.u) => a: s.a u.a
SELECT a FROM (SELECT * FROM d.s UNION ALL SELECT * FROM d.s) => a: s.a
SELECT z FROM (SELECT *, a z FROM d.s UNION ALL SELECT *, b FROM d.u) => z: s.a u.b
SELECT * FROM (SELECT k, q, v FROM d.s) PIVOT (SUM(v) FOR q IN ('Q1', 2, -1.5, NULL AS other))
    => k: s.k; Q1: s.v ~s.q; _2: s.v ~s.q; minus_1_point_5: s.v ~s.q; other: s.v ~s.q
SELECT k, n_a, m_1 FROM d.s PIVOT (COUNT(*) n, MAX(v) m FOR q IN ('a', 1))
    => k: s.k; n_a: ~s.q; m_1: s.v ~s.q
SELECT k, x, y, half FROM d.s UNPIVOT ((x, y) FOR half IN ((a, b) AS 'H1', (c, e) AS 'H2'))
    => k: s.k; x: s.a s.c; y: s.b s.e
SELECT * FROM d.s MATCH_RECOGNIZE (PARTITION BY k ORDER BY o MEASURES MAX(up.a) AS top
    PATTERN (up+) DEFINE up AS b > 0) => k: s.k; top: s.a; *: !s.b !s.k !s.o
SELECT * FROM d.k EXCEPT DISTINCT CORRESPONDING BY (a) SELECT b a, c FROM d.u => a: k.a; *: !u.b
SELECT a, id FROM d.k INNER EXCEPT DISTINCT BY NAME SELECT id FROM d.j => id: k.id; *: !j.id
SELECT * FROM d.s INNER EXCEPT DISTINCT BY NAME SELECT id FROM d.j => id: s.id; *: !j.id
SELECT a, id FROM d.k LEFT EXCEPT DISTINCT BY NAME SELECT * FROM d.j => a: k.a; id: k.id; *: !j.id
"""

PIPES = """
FROM d.k |> DROP home |> SET a = a + id |> RENAME id AS n |> EXTEND n * 2 AS m
    => n: k.id; a: k.a k.id; m: k.id
FROM d.s |> RENAME a AS b |> SET c = e |> SELECT b, c, f => b: s.a; c: s.e; f: s.f
FROM d.s |> AS p |> JOIN d.u q ON p.k = q.k |> WHERE p.a |> SELECT q.b => b: u.b; *: !s.a !s.k !u.k
FROM d.s |> AGGREGATE SUM(a) x GROUP BY k + 1 AS y => y: s.k; x: s.a; *: !s.k
FROM d.s |> AGGREGATE SUM(a) x GROUP BY ROLLUP (k, m) => k: s.k; m: s.m; x: s.a; *: !s.k !s.m
SELECT a FROM d.s |> UNION ALL (SELECT b FROM d.u), (FROM d.v |> SELECT c) |> DISTINCT |> LIMIT 1
    => a: s.a u.b v.c
FROM d.s |> SELECT q, v |> PIVOT (SUM(v) FOR q IN ('a')) => a: s.v ~s.q
FROM d.s |> WITH w AS (SELECT b FROM d.u) |> CROSS JOIN w |> SELECT b => b: u.b
FROM d.k |> WINDOW RANK() OVER (ORDER BY a) AS r |> SELECT r => r: ~k.a
"""

STATEMENTS = """
CREATE VIEW d.t (p OPTIONS (description = 'x'), q) AS SELECT b, a FROM d.s => p: s.b; q: s.a
CREATE TABLE d.t CLONE d.j => id: j.id; items: j.items
CREATE TABLE d.t LIKE d.j; INSERT d.t SELECT a, b FROM d.s => id: s.a; items: s.b
INSERT d.t SELECT a FROM d.s => *: ?s.a
INSERT d.t (p, q) SELECT * FROM d.s => p: ?s.*; q: ?s.*
INSERT d.t (p, q, r) SELECT a, * FROM d.s => p: s.a; q: ?s.*; r: ?s.*
INSERT d.t (p, q) VALUES (1, (SELECT MAX(a) FROM d.s)), ((SELECT b FROM d.u), DEFAULT)
    => p: u.b; q: s.a
UPDATE d.t SET a = b + 1, home.city = c WHERE k => a: t.b; home: t.c; *: !t.k
UPDATE d.t x SET x.a = y.b FROM d.s y WHERE x.k = y.k => a: s.b; *: !s.k !t.k
UPDATE `d.t` SET t.a = `d.t`.b + t.c WHERE TRUE => a: t.b t.c
DELETE d.t WHERE k IN (SELECT id FROM d.k) => *: !k.id !t.k
CREATE TABLE d.t (p INT64, q INT64); MERGE d.t USING (SELECT a, b FROM d.s) ON FALSE
    WHEN NOT MATCHED THEN INSERT ROW => p: s.a; q: s.b
MERGE d.t USING d.s ON t.k = s.k WHEN NOT MATCHED THEN INSERT (a) VALUES (b)
    WHEN NOT MATCHED BY SOURCE AND c THEN UPDATE SET e = f => a: s.b; e: t.f; *: !s.k !t.c !t.k
CREATE TEMP TABLE w (x INT64); INSERT w SELECT a FROM d.s; CREATE TABLE d.t AS SELECT * FROM w;
    INSERT w SELECT b FROM d.s => x: s.a
CREATE TEMP TABLE w AS SELECT * FROM d.s; UPDATE w SET a = b WHERE TRUE;
    CREATE TABLE d.t AS SELECT a, c FROM _SESSION.w => a: s.a s.b; c: s.c
CREATE TEMP FUNCTION f(v INT64) AS (v + (SELECT MAX(id) FROM d.k));
    CREATE TABLE d.t AS SELECT f(a) x FROM d.s => x: k.id s.a
CREATE TEMP FUNCTION f(v ANY TYPE) AS ((SELECT MAX(key) FROM UNNEST(v)));
    CREATE TABLE d.t AS SELECT f(a) x FROM d.s => x: s.a
DECLARE p, q INT64; SET (p, q) = (SELECT AS STRUCT id, a FROM d.k);
    CREATE TABLE d.t AS SELECT q + b AS x FROM d.s => x: k.a s.b
DECLARE p DEFAULT (SELECT id FROM d.k); IF TRUE THEN SET p = (SELECT a FROM d.k); END IF;
    CREATE TABLE d.t AS SELECT p => p: k.a k.id
FOR r IN (SELECT a, b FROM d.s) DO INSERT d.t (x) VALUES (r.b); END FOR => x: s.b
CREATE PROCEDURE d.p(IN n INT64) BEGIN INSERT d.t (x) SELECT a + n FROM d.s; END => x: s.a
CREATE TABLE FUNCTION d.f(n INT64) AS (SELECT a + n AS x FROM d.s);
    CREATE VIEW d.t AS SELECT * FROM d.f(1) => x: f.x
CREATE TABLE d.m (a INT64, b INT64); ALTER TABLE d.m ADD COLUMN c INT64, DROP COLUMN a;
    ALTER TABLE d.m RENAME COLUMN b TO e; CREATE VIEW d.t AS SELECT * FROM d.m => e: m.e; c: m.c
CREATE TABLE d.m (a INT64); ALTER TABLE d.m RENAME TO t => a: m.a
CREATE TABLE d.m (a INT64); CREATE TABLE d.t AS SELECT * FROM d.m;
    CREATE OR REPLACE TABLE d.m (b INT64) => a: m.a
CREATE TABLE d.m (a INT64); CREATE TABLE IF NOT EXISTS d.m (b INT64);
    CREATE TABLE d.t AS SELECT * FROM d.m => a: m.a
CREATE VIEW d.m AS SELECT STRUCT(a AS p) r FROM d.s; CREATE VIEW d.t AS SELECT r.* FROM d.m
    => p: m.r
LOAD DATA INTO d.m (a INT64) FROM FILES (uris = ['x']); CREATE VIEW d.t AS SELECT * FROM d.m
    => a: m.a
CREATE VIEW d.m AS SELECT * FROM d.t; CREATE VIEW d.t AS SELECT * FROM d.m => *: ?m.*
CREATE EXTERNAL TABLE d.m (a INT64) WITH PARTITION COLUMNS (day DATE) OPTIONS (uris = ['x']);
    CREATE VIEW d.t AS SELECT * FROM d.m => a: m.a; day: m.day
CREATE EXTERNAL TABLE d.m (a INT64) WITH PARTITION COLUMNS OPTIONS (uris = ['x']);
    CREATE VIEW d.t AS SELECT * FROM d.m => a: m.a; *: ?m.*
LOAD DATA INTO d.m FROM FILES (uris = ['x']) WITH PARTITION COLUMNS (day DATE);
    CREATE VIEW d.t AS SELECT * FROM d.m => day: m.day; *: ?m.*
DECLARE day DATE; CREATE TABLE d.t AS SELECT day, s.day e FROM d.s, d.u => day: s.day; e: s.day
CREATE PROCEDURE d.p(id INT64) BEGIN INSERT d.t (a) SELECT id FROM d.s WHERE s.id = id; END
    => a: s.id; *: !s.id
UPDATE d.t SET xs[OFFSET(i)] = v WHERE TRUE => xs: t.v ~t.i
DECLARE a INT64; UPDATE d.t SET a = a + 1 WHERE TRUE => a: t.a
INSERT d.t (a) SELECT x FROM d.s; INSERT d.t (A) SELECT X FROM d.s => a: s.x
CREATE TEMP TABLE w AS SELECT STRUCT(a AS f, b AS g) r FROM d.s;
    UPDATE w SET r.f = STRUCT(u.y AS p, u.z AS q) FROM d.u WHERE TRUE;
    CREATE TABLE d.t AS SELECT r.f, r.g FROM w => f: s.a u.y u.z; g: s.b
CREATE TABLE d.t (d ARRAY<INT64>, a INT64); MERGE d.t USING d.s ON TRUE
    WHEN MATCHED THEN UPDATE SET a = s.b => a: s.b
"""

# `$a` stands for (SELECT MAX(a) FROM d.s), and `PUT v` for INSERT d.t (x) VALUES (v).
SCRIPTS = """
BEGIN DECLARE x INT64; END; CREATE TABLE d.t AS SELECT x FROM d.s => x: s.x
FOR x IN (SELECT 1) DO SELECT 1; END FOR; CREATE TABLE d.t AS SELECT x FROM d.s => x: s.x
CREATE TEMP FUNCTION f(x INT64) AS (x); CREATE TABLE d.t AS SELECT x FROM d.s => x: s.x
DECLARE v DEFAULT $a; BEGIN BEGIN SET v = $b; END; END; PUT v => x: s.b
DECLARE v DEFAULT $a; IF c THEN SET v = $b; ELSE SET v = $c; END IF; PUT v => x: s.b s.c
DECLARE v DEFAULT $a; IF c THEN SET v = $b; ELSEIF e THEN PUT v; END IF => x: s.a
DECLARE v DEFAULT $a; IF c THEN SET v = $b; PUT v; END IF => x: s.b
DECLARE v DEFAULT $a; CASE WHEN c THEN SET v = $b; ELSE SET v = 1; END CASE; PUT v => x: s.b
DECLARE v DEFAULT $a; BEGIN SET v = $b; SET v = $c; EXCEPTION WHEN ERROR THEN SELECT 1; END; PUT v
    => x: s.a s.b s.c
DECLARE v DEFAULT $a; out: BEGIN SET v = $b; IF c THEN LEAVE out; END IF; SET v = 1; END out; PUT v
    => x: s.a s.b
DECLARE v INT64; WHILE TRUE DO PUT v; SET v = $a; END WHILE => x: s.a
DECLARE u, v, w INT64; LOOP PUT u; SET u = v; SET v = w; SET w = $a; END LOOP => x: s.a
DECLARE v INT64; LOOP SET v = $a; PUT v; SET v = $b; END LOOP => x: s.a
DECLARE v INT64; LOOP SET v = 0; REPEAT PUT v; SET v = $a; UNTIL c END REPEAT; END LOOP => x: s.a
DECLARE v INT64; LOOP SET v = $a; IF c THEN BREAK; END IF; SET v = $b; END LOOP; PUT v => x: s.a s.b
DECLARE v INT64; SET v = (SELECT TOP 1 a FROM d.s); PUT v => x: ?s.*
DECLARE v INT64; EXECUTE IMMEDIATE 'SELECT 1' INTO v; PUT v => x: ?EXECUTE IMMEDIATE
IF c THEN CREATE TABLE d.m (k INT64, a INT64); ELSE CREATE TABLE d.m (k INT64, b INT64); END IF;
    CREATE TABLE d.t AS SELECT * FROM d.m => k: m.k; *: ?m.*
CREATE TABLE d.m (a INT64); IF c THEN CREATE OR REPLACE TABLE d.m (a INT64); END IF;
    CREATE TABLE d.t AS SELECT * FROM d.m => a: m.a
CREATE TABLE d.m (a INT64); IF c THEN ALTER TABLE d.m DROP COLUMN a, ADD COLUMN b INT64; END IF;
    CREATE TABLE d.t AS SELECT * FROM d.m => *: ?m.*
CREATE TABLE d.m (a INT64); IF c THEN CREATE OR REPLACE TABLE d.m (b INT64);
    CREATE TABLE d.t AS SELECT * FROM d.m; END IF => b: m.b
"""

ROUTINES = """
CREATE PROCEDURE d.p() BEGIN DECLARE n INT64; END;
    CREATE PROCEDURE d.q() BEGIN INSERT d.t (x) SELECT n FROM d.s; END => x: s.n
DECLARE n INT64; CREATE PROCEDURE d.q() BEGIN INSERT d.t (x) SELECT n FROM d.s; END => x: s.n
CREATE PROCEDURE d.p(OUT v INT64) BEGIN SET v = $a; PUT v; END => x: s.a
CREATE PROCEDURE d.p(u INT64, v INT64) BEGIN PUT v; END; CALL d.p($a, $b); CALL d.p(1, 2) => x: ?s.b
CREATE PROCEDURE d.p(v INT64) BEGIN PUT v; END; CREATE PROCEDURE d.q(w INT64) BEGIN CALL d.p(w); END
    => x: ?w
DECLARE u, v DEFAULT $a; CREATE PROCEDURE d.p(i INT64, OUT o INT64) BEGIN SET o = 1; END;
    CALL d.p(u, v); INSERT d.t (x, y) VALUES (u, v) => x: s.a; y: ?s.a ?v
DECLARE v INT64; CALL d.elsewhere(v); PUT v => x: ?v
CREATE FUNCTION d.f(n INT64) AS ((SELECT MAX(r) FROM d.u WHERE id = n));
    CREATE FUNCTION d.g(n INT64) AS (d.f(n) + d.f(1));
    CREATE TABLE d.t AS SELECT d.f(a) x, SAFE.d.g(b) y FROM d.s
    => x: !u.id s.a u.r; y: !u.id s.b u.r
CREATE FUNCTION d.f() AS ((SELECT TOP 1 r FROM d.u)); CREATE TABLE d.t AS SELECT d.f() x => x: ?u.*
"""

# Each follows CREATE TEMP TABLE w AS SELECT a, b FROM d.s, and then d.t is made of all of w.
TEMPORARY_TABLES = """
ALTER TABLE w DROP COLUMN a, ADD COLUMN c INT64; INSERT w SELECT p, q FROM d.u => b: s.b u.p; c: u.q
ALTER TABLE w RENAME COLUMN a TO z => z: s.a; b: s.b
ALTER TABLE _SESSION.w RENAME TO v; CREATE TEMP TABLE w AS SELECT b FROM _SESSION.v => b: s.b
CREATE TEMP TABLE IF NOT EXISTS w AS SELECT p FROM d.u => a: s.a; b: s.b
DROP TABLE w; CREATE TEMP TABLE IF NOT EXISTS w AS SELECT p FROM d.u => p: u.p
TRUNCATE TABLE w; INSERT w SELECT p, q FROM d.u => a: u.p; b: u.q
DELETE w WHERE TRUE; INSERT w (b) SELECT q FROM d.u => b: u.q
IF c THEN TRUNCATE TABLE w; END IF => a: s.a; b: s.b
IF c THEN CREATE OR REPLACE TEMP TABLE w AS SELECT p AS b, q FROM d.u; END IF
    => a: s.a; b: s.b u.p; q: u.q
LOOP UPDATE w SET a = b WHERE TRUE; INSERT w (b) SELECT q FROM d.u; END LOOP
    => a: s.a s.b u.q; b: s.b u.q
CREATE PROCEDURE d.p() BEGIN CREATE TEMP TABLE w AS SELECT p FROM d.u; END => a: s.a; b: s.b
CREATE PROCEDURE d.p() BEGIN DELETE d.log WHERE TRUE; END; CALL d.p() => a: s.a; b: s.b
CREATE PROCEDURE d.p() BEGIN INSERT w SELECT p, q FROM d.u; END; CALL d.p()
    => a: ?* s.a u.p; b: ?* s.b u.q
EXECUTE IMMEDIATE 'INSERT w SELECT p, q FROM d.u' => a: ?* s.a; b: ?* s.b
INSERT w SELECT TOP 1 p, q FROM d.u => a: ?u.* s.a; b: ?u.* s.b
"""

GROUPS = (EXPRESSIONS, SUBQUERIES, JOINS, STARS_AND_STRUCTS, SETS_AND_RESHAPES, PIPES, STATEMENTS)


def cases_in(group):
    group = re.sub(r"\$(\w)", r"(SELECT MAX(\1) FROM d.s)", group)
    group = re.sub(r"PUT (\w)", r"INSERT d.t (x) VALUES (\1)", group)
    return [line.rsplit(" => ", 1) for line in group.replace("\n    ", " ").strip().splitlines()]


CASES = [case for group in (*GROUPS, SCRIPTS, ROUTINES) for case in cases_in(group)] + [
    [f"CREATE TEMP TABLE w AS SELECT a, b FROM d.s; {sql}; CREATE TABLE d.t AS FROM w", expected]
    for sql, expected in cases_in(TEMPORARY_TABLES)
]


def statement_of(sql):
    is_query = sql.startswith(("SELECT", "WITH", "FROM", "("))
    return f"CREATE TABLE d.t AS {sql}" if is_query else sql


@pytest.mark.parametrize(("sql", "expected"), CASES)
def test_sources(lineage, sql, expected):
    document = lineage({"a.sql": statement_of(sql), "z.sql": DEFINITIONS})
    assert column_sources(document) == dict(part.split(": ") for part in expected.split("; "))


def test_objects_list_their_columns_with_declared_types(lineage):
    assert lineage(DEFINITIONS)["objects"][0]["columns"] == [
        {"name": "id", "type": "INT64"},
        {"name": "a", "type": "NUMERIC(9, 2)"},
        {"name": "home", "type": "STRUCT<city STRING, zip STRING>"},
    ]


def test_a_star_expands_along_a_long_chain_of_views_in_any_order(lineage):
    views = [f"CREATE VIEW d.v{n} AS SELECT * FROM d.v{n + 1};" for n in range(20_000)]
    document = lineage("".join(views) + "CREATE TABLE d.v20000 (a INT64)")
    assert column_sources(document, "d.v0") == {"a": "v1.a"}


def test_long_chains_in_one_query(lineage):
    ctes = ", ".join(f"c{n + 1} AS (SELECT a + 1 AS a FROM c{n})" for n in range(20_000))
    branches = " UNION ALL ".join(["SELECT a FROM c20000"] * 20_000)
    sql = f"CREATE TABLE d.t AS WITH c0 AS (SELECT a FROM d.s), {ctes} {branches}"
    assert column_sources(lineage(sql)) == {"a": "s.a"}


def test_deep_forward_references_end_as_unknown(lineage):
    calls = "ABS(" * 900 + "(SELECT a FROM c{})" + ")" * 900
    ctes = ", ".join(f"c{n} AS (SELECT {calls.format(n + 1)} AS a)" for n in range(100))
    document = lineage(f"CREATE TABLE d.t AS WITH RECURSIVE {ctes} SELECT a FROM c0")
    assert "too deeply" in document["unknown_columns"][0]["reason"]


def test_joins_that_nest_too_deeply_end_as_unknown(lineage):
    joins = " JOIN d.s" * 5000 + " USING (a)" * 5000
    assert column_sources(lineage(f"CREATE TABLE d.t AS SELECT a FROM d.s{joins}")) == {"*": "?s.*"}


def test_a_routine_is_followed_from_a_file_before_its_own(lineage):
    document = lineage({
        "a.sql": "CALL d.p(d.f())",
        "b.sql": "CREATE FUNCTION d.f() AS ((SELECT MAX(a) FROM d.s))",
        "c.sql": "CREATE PROCEDURE d.p(v INT64) BEGIN INSERT d.t (x) VALUES (v); END",
    })
    assert column_sources(document) == {"x": "?s.a"}


def test_a_loop_gives_each_edge_once(lineage):
    document = lineage("""DECLARE v INT64; LOOP LOOP
        INSERT d.t (x) SELECT v + a FROM d.s; EXECUTE IMMEDIATE 'SELECT 1' INTO v;
        END LOOP; END LOOP""")
    assert (len(document["columns"]), len(document["unknown_columns"])) == (1, 1)


@pytest.mark.parametrize(("opener", "depth"), [("BEGIN ", 5000), ("LOOP ", 40)])
def test_blocks_past_a_limit_end_as_unknown(lineage, opener, depth):
    body = "SET v = (SELECT a FROM d.s);"
    sql = f"DECLARE v INT64; {opener * depth}{body}{' END;' * depth} INSERT d.t (x) VALUES (v)"
    assert "?s.*" in column_sources(lineage(sql))["x"]


DOUBLING = ", ".join(f"c{n + 1} AS (SELECT *, * FROM c{n})" for n in range(40))


@pytest.mark.parametrize(
    "query",
    ["SELECT TOP 5 a FROM d.s", f"WITH c0 AS (SELECT a FROM d.s), {DOUBLING} SELECT * FROM c40"],
    ids=["syntax", "size"],
)
def test_a_statement_that_cannot_be_traced_is_reported(estate, sql2sqlx, lineage, query):
    sql = f"CREATE TABLE d.t AS {query}; CREATE TABLE d.u AS SELECT b FROM d.t"
    assert "COLUMNS_NOT_TRACED" in sql2sqlx(estate(sql), "--pipeline", "lineage").stderr
    document = lineage(sql)
    assert column_sources(document) == {"*": "?s.*"}
    assert column_sources(document, "d.u") == {"b": "t.b"}


@pytest.mark.parametrize(
    "step",
    [
        "ALTER TABLE w ADD COLUMN c{0} INT64;",
        "IF TRUE THEN UPDATE w SET a{0} = a0 WHERE TRUE; END IF;",
        "INSERT w SELECT TOP 5 a FROM d.u;",
    ],
)
def test_a_script_cannot_copy_a_wide_table_without_end(estate, sql2sqlx, step):
    columns = ", ".join(f"a{number}" for number in range(3000))
    steps = "\n".join(map(step.format, range(3000)))
    sql = f"""CREATE TEMP TABLE w AS SELECT {columns} FROM d.s; {steps}
        CREATE TABLE d.t AS SELECT a7 FROM w; CREATE TABLE d.v AS SELECT b FROM d.s"""
    run = sql2sqlx(estate(sql), "--pipeline", "lineage")
    assert "COLUMNS_NOT_TRACED" in run.stderr
    document = json.loads(run.stdout)
    assert column_sources(document)["a7"].startswith("?")
    assert column_sources(document, "d.v") == {"b": "s.b"}
    assert "d.s" in next(each for each in document["objects"] if each["name"] == "d.t")["sources"]


def test_a_statement_that_is_traced_is_not_reported(estate, sql2sqlx):
    sql = "IF TRUE THEN CREATE TABLE d.t AS SELECT * FROM d.s; END IF"
    run = sql2sqlx(estate(sql), "--pipeline", "lineage")
    assert "COLUMNS_NOT_TRACED" not in run.stderr


def test_damaged_statements_never_crash_the_run(estate, sql2sqlx):
    chance = random.Random(1)
    words = [statement_of(sql).replace("(", " ( ").replace(")", " ) ").split() for sql, _ in CASES]
    files = {"definitions.sql": DEFINITIONS}
    for number in range(3000):
        damaged, donor = list(chance.choice(words)), chance.choice(words)
        place, start = chance.randrange(len(damaged)), chance.randrange(len(donor))
        damaged[place : place + chance.randrange(3)] = donor[start : start + chance.randrange(4)]
        files[f"{number}.sql"] = " ".join(damaged)
    command = (estate(files), "--pipeline", "lineage")
    one, four = (sql2sqlx(*command, "-j", threads, expect=None).stdout for threads in (1, 4))
    assert one.count('"kind": "direct"') > 500
    assert one == four
