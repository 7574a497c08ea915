"""Reads, owners and order: the graph must compute what the files computed."""

import re

import pytest
from harness.statements import insert, table, view

PROCEDURE = "CREATE PROCEDURE d.p() BEGIN CALL d.q(); END; "
PROCEDURE += "CREATE PROCEDURE d.q() BEGIN INSERT d.log FROM d.src; CALL d.p(); END"

# The files in sorted order, and actions that must run in this order.
ORDERS = {
    "writer after a reader in another file": (
        [table("d.t"), table("d.r", "FROM d.t"), "DROP TABLE d.t"], "t r t_drop"),
    "model after a function in its TRANSFORM": (
        ["CREATE MODEL d.m TRANSFORM(d.f(x) AS y, * EXCEPT (x)) OPTIONS () AS SELECT 1 x",
         "CREATE FUNCTION d.f(x INT64) AS (x)"], "f m"),
    "catalogue between the changes to its dataset": (
        [table("d.t"), table("e.r", "FROM d.INFORMATION_SCHEMA.COLUMNS"), insert("d.u"),
         table("e.s", "FROM d.__TABLES__")], "t r u_insert s"),
    "reader after a creator in syntax that is not understood": (
        [table("d.r", "FROM d.t"), "FROBNICATE CREATE OR REPLACE TABLE d.t AS SELECT 1"], "f1 r"),
    "a cleanup stays after a reader that is on a cycle of guesses": (
        [table("d.own"), table("d.r", "FROM d.own, d.u"), "DROP TABLE d.own; DELETE d.log WHERE TRUE",
         table("d.u", "FROM d.t"), table("d.t"), insert("d.t", "FROM d.log")], "own r own_drop"),
    "a catalogue moves no file": (
        [table("d.r", "FROM d.t"), "DROP TABLE d.r", "FROM d.__TABLES__;" + table("d.t")], "t r r_drop"),
    "reader between two writers": (
        [table("d.t"), table("d.r", "FROM d.t"), insert("d.t")], "t r t_insert"),
    "early writer right after the creator": (
        [insert("d.t"), table("d.t"), "DELETE d.t WHERE TRUE"], "t t_insert t_delete"),
    "early reader after all writers, before a drop": (
        [table("d.r", "FROM d.t"), table("d.t"), insert("d.t"), "DROP TABLE d.t"], "t t_insert r t_drop"),
    "early reader before a rename": (
        [table("d.r", "FROM d.t"), table("d.t"), "ALTER TABLE d.t RENAME TO u", table("d.s", "FROM d.u")],
        "t r t_alter s"),
    "an early drop stays": (["DROP TABLE d.t", table("d.t")], "t_drop t"),
    "an early guarded change stays": (["ALTER TABLE IF EXISTS d.t DROP COLUMN x", table("d.t")], "t_alter t"),
    "a moved writer takes its readers along": (
        [table("d.t"), insert("d.t", "FROM d.u"), table("d.r", "FROM d.t"), table("d.u")], "u t_insert r"),
    "other writers give way on a cycle": (
        [table("d.r", "FROM d.t"), table("d.t"), insert("d.t", "FROM d.r")], "t r t_insert"),
    "a rewrite of a table is not its creator": (
        [table("d.t", "SELECT DISTINCT * FROM d.t"), table("d.t")], "t t_create"),
    "files that need each other are sorted by statement": (
        [table("d.c", "FROM d.b") + table("d.a"), table("d.b", "FROM d.a")], "a b c"),
    "read through views": (
        [table("d.t") + view("d.v", "FROM d.t") + view("d.w", "FROM d.v"), insert("d.t"),
         table("d.r", "FROM d.w"), "TRUNCATE TABLE d.t"], "w t_insert r t_truncate"),
    "early read through a view": (
        [table("d.r", "FROM d.v"), table("d.t"), view("d.v", "FROM d.t"), insert("d.t")], "v t_insert r"),
    "reader of a view that is then replaced": (
        [view("d.v", "FROM d.t"), table("d.r", "FROM d.v"), view("d.v", "FROM d.u"), insert("d.t")],
        "v r t_insert"),
    "read through a function": (
        ["CREATE FUNCTION d.f() AS ((FROM d.t))", insert("d.t"), table("d.r", "SELECT d.f()")],
        "f t_insert r"),
    "a call does what nested procedures do": (
        [PROCEDURE, table("d.src"), "CALL d.p()", table("d.r", "FROM d.log"), "DROP TABLE d.src"], "src f2 r"),
    "a call creates what its procedure creates": (
        [table("d.r", "FROM d.t"), f"CREATE PROCEDURE d.p() BEGIN {table('d.t')} END", "CALL d.p()"], "p f2 r"),
    "a script is a producer": ([table("d.r", "FROM d.t"), f"x: BEGIN {table('d.t')} END"], "f1 r"),
    "wildcard": (
        [table("d.r", "FROM `d.e_*`"), table("d.e_1"), "DROP TABLE d.e_1"], "e_1 r e_1_drop"),
    "partition decorator": ([table("d.r", "FROM `d.t$20240101`"), table("d.t")], "t r"),
    "dataset": ([table("d.t"), "CREATE SCHEMA d", "SELECT * FROM d.t", "DROP SCHEMA d CASCADE"], "f1 t f2 f3"),
    "dataset with a project": ([table("p.d.t"), "CREATE SCHEMA d"], "f1 t"),
    "foreign key": (["ALTER TABLE d.a ADD FOREIGN KEY (x) REFERENCES d.t (x) NOT ENFORCED", table("d.t")], "t a_alter"),
    "name that may lack its project": ([table("d.r", "FROM d.t"), table("p.d.t")], "t r"),
    "name that may lack its dataset": ([table("d.r", "FROM t"), table("d.t")], "t r"),
    "exported model": (["EXPORT MODEL d.m OPTIONS (uri = 'gs://b')", "CREATE MODEL d.m AS SELECT 1"], "m f0"),
}  # fmt: skip


@pytest.mark.parametrize(("files", "order"), ORDERS.values(), ids=ORDERS.keys())
def test_order(convert, files, order):
    result = convert({f"f{number}.sql": sql for number, sql in enumerate(files)})
    graph, names = result.compile(), order.split()
    for earlier, later in zip(names, names[1:], strict=False):
        assert earlier in graph.ancestors(later), f"{later} does not wait for {earlier}"
    assert "DEPENDENCY_CYCLE" not in result.codes


def test_actions_that_do_not_conflict_are_not_ordered(convert):
    schema = "CREATE SCHEMA IF NOT EXISTS d;"
    files = {
        "a.sql": table("e.t") + table("e.tt") + table("e.u", "FROM e.t") + table("e.v", "FROM e.t"),
        "b.sql": table("e.w", "FROM `e.tt*`"),
        "c.sql": schema + table("d.x"),
        "d.sql": schema + table("d.y"),
    }
    edges = {("t", "u"), ("t", "v"), ("tt", "w"), ("c", "x"), ("c", "d"), ("c", "y")}
    assert convert(files).compile().edges == edges


def test_a_change_under_a_chain_of_views_waits_for_the_last_of_them_only(convert):
    chain = "".join(view(f"d.v{n + 1}", f"FROM d.v{n}") for n in range(60))
    assert convert(chain + insert("d.v0")).compile().needs("v0_insert") == {"v60"}


def test_dependencies_list_readers_then_the_writer_then_what_is_read(convert):
    sql = table("d.t") + table("d.s") + insert("d.s") + table("d.r", "FROM d.t")
    result = convert(sql + insert("d.t", "FROM d.s JOIN d.s ON TRUE"))
    assert 'dependencies: ["d.r", "d.t", "s_insert"]' in result.files["t_insert.sqlx"]


def test_a_cycle_keeps_path_order(convert):
    result = convert({"a.sql": table("d.a", "\nFROM d.b"), "b.sql": table("d.b", "FROM d.a")})
    assert result.codes == ["DEPENDENCY_CYCLE"]
    warning = result.warning("DEPENDENCY_CYCLE")
    assert (warning["path"], warning["line"]) == ("a.sql", 2)
    assert result.files["a.sqlx"].endswith("FROM d.b\n")
    assert result.compile().edges == {("a", "b")}


def test_the_first_typed_creator_owns_even_after_plain_ddl(convert):
    result = convert("CREATE OR REPLACE TABLE d.t (x INT64);" + table("d.t") + table("d.t"))
    graph = result.compile()
    assert graph.types == {"t_create": "operations", "t": "table", "t_create_2": "operations"}
    assert graph.edges == {("t_create", "t"), ("t", "t_create_2")}


# A code, files that raise it, and the nearest that must not.
WARNINGS = [
    ("DUPLICATE_TARGET", [table("d.t"), table("d.t")], [table("d.t"), table("d.T")]),
    ("DUPLICATE_TARGET", [table("d.t"), table("p.d.t")], [table("q.d.t"), table("p.d.t")]),
    ("ORDER_ASSUMED", [insert("d.t"), table("d.t")], [table("d.r", "FROM d.t"), table("d.t") + insert("d.t")]),
    ("ORDER_ASSUMED", [insert("d.t"), table("d.t")], [table("d.t"), "CREATE SCHEMA d", "CREATE SCHEMA IF NOT EXISTS d"]),
    ("DYNAMIC_SIDE_EFFECTS", [PROCEDURE, "CALL d.other(d.p())"], [PROCEDURE, "CALL d.p(d.f(1))"]),
    ("DYNAMIC_SIDE_EFFECTS", ["CREATE PROCEDURE d.p() BEGIN EXECUTE IMMEDIATE 'x'; END", "CALL d.p()"], [PROCEDURE, "CALL acme.d.p()"]),
    ("RUNS_DESPITE_FAILURE", [table("d.c", "FROM d.b") + "ALTER TABLE d.next RENAME TO a", table("d.b", "FROM d.a")], [table("d.c", "FROM d.b") + table("d.a"), table("d.b", "FROM d.a")]),
    ("ORDER_ASSUMED", [insert("d.t"), insert("d.t")], [insert("d.t") + insert("d.t")]),
    ("ORDER_ASSUMED", [table("d.r", "FROM d.t"), insert("d.t")], [insert("d.t"), table("d.r", "FROM d.t")]),
    ("SELF_REFERENCE", [table("d.t", "FROM d.t, d.t")], [insert("d.t", "FROM d.t")]),
    ("FUTURE_CREATOR", [table("d.r", "FROM d.t") + table("d.t")], [table("d.r", "FROM d.t"), table("d.t")]),
    ("AMBIGUOUS_NAME", [table("p.d.t"), "FROM d.t"], ["FROM p.d.t", "FROM d.t"]),
]  # fmt: skip


@pytest.mark.parametrize(("code", "raises", "does_not"), WARNINGS)
def test_warning(convert, code, raises, does_not):
    def run(files):
        return convert({f"{number}.sql": sql for number, sql in enumerate(files)})

    assert run(raises).warning(code)["line"] >= 1
    assert code not in run(does_not).codes


@pytest.mark.parametrize(
    ("names", "first", "second"),
    [
        (["1_stage", "2_archive", "10_clear"], "10_clear", "2_archive"),
        (["a/step1", "a/step9", "a/step10"], "a/step10", "a/step9"),
        (["1/x", "2/x", "11/x"], "11/x", "2/x"),
    ],
)
def test_numbers_that_sort_as_text_are_pointed_out(convert, names, first, second):
    steps = [table("d.stage"), insert("d.archive", "FROM d.stage"), "TRUNCATE TABLE d.stage"]
    files = {f"{name}.sql": sql for name, sql in zip(names, steps, strict=True)}
    message = convert(files).warnings("ORDER_ASSUMED")[-1]["message"]
    assert f"{first}.sql runs before {second}.sql" in message
    assert convert(files, "--order", "o", beside={"o": "\n".join(files)}).codes == []


def test_numbers_do_not_matter_to_files_that_need_no_order(convert):
    files = {"10_a.sql": table("d.a"), "2_b.sql": table("d.b", "FROM d.a"), "3_c.sql": table("d.c")}
    assert convert(files).codes == []


def test_a_guess_is_reported_although_the_file_moves_further_for_a_certain_reason(convert):
    files = {"a.sql": insert("d.t", "FROM d.u"), "b.sql": table("d.t"), "c.sql": table("d.u")}
    message = convert(files).warning("ORDER_ASSUMED")["message"]
    assert message.startswith("d.t is created at b.sql:1")
    assert message.endswith("it also needs d.u from c.sql")


def test_the_summary_puts_a_guess_ahead_of_what_would_fail_loudly(convert):
    files = {f"{name}.sql": f"CREATE TABLE d.{name} (x INT64)" for name in "abc"}
    files |= {"d.sql": insert("d.t"), "e.sql": insert("d.t"), "f.sql": "SELECT 1"}
    causes = re.findall(r"^ +\d+  ([A-Z_]+):", convert(files).stderr, re.M)
    assert causes == ["ORPHAN_SELECT", "ORDER_ASSUMED", "RERUN_RISK"]


def test_defaults_make_one_table_of_three_spellings(convert):
    sql = table("t") + view("a", "FROM d.t") + view("b", "FROM p.d.t")
    result = convert(sql, "--default-project", "p", "--default-dataset", "d")
    assert (result.codes, result.report["refs_rewritten"]) == ([], 2)


ESTATE = {"a/one.sql": insert("d.t"), "b.sql": insert("d.t"), "c.sql": insert("d.t")}


@pytest.mark.parametrize(
    "listing",
    [
        "c.sql\na/one.sql\n",
        "\ufeff./c.sql \r\n\r\n# the loader\r\n.\\a\\one.sql",
        "c.sql\ra/one.sql",
    ],
)
def test_listed_files_run_first_in_their_order(convert, listing):
    result = convert(ESTATE, "--order", "order.txt", beside={"order.txt": listing})
    assert result.codes == ["ORDER_ASSUMED"]  # for b.sql, which is not listed
    assert result.compile().edges == {("t_insert_3", "t_insert"), ("t_insert", "t_insert_2")}


def test_a_listed_reader_does_not_move(convert):
    files = {"a.sql": table("d.t"), "b.sql": table("d.r", "FROM d.t")}
    result = convert(files, options={"order": "order.txt"}, beside={"order.txt": "b.sql\na.sql"})
    assert result.codes == ["FUTURE_CREATOR"]
    assert result.compile().edges == {("r", "t")}


def test_faults_in_the_order_file_are_named_with_their_lines(convert):
    listing = "a/one.sql\ngone.sql\nb.sql\nc.sql\nb.sql\n"
    result = convert(ESTATE, "--order", "order.txt", beside={"order.txt": listing})
    assert "order.txt:2 lists gone.sql" in result.warning("ORDER_FILE_MISSING")["message"]
    assert "order.txt:5" in result.warning("ORDER_FILE_REPEATED")["message"]


def test_an_order_file_that_cannot_be_read_ends_the_run(convert):
    assert "absent.txt" in convert(ESTATE, "--order", "absent.txt", expect=2).stderr
