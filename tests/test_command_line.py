"""Flags, standard output, the summary, and the help that is made from option and code rows."""

import os
import pty
import re
import subprocess

import pytest
from harness import BINARY, REPOSITORY, write_tree

TABLE = "CREATE OR REPLACE TABLE d.{} AS SELECT 1 AS x;\n"


def test_one_action_is_printed_bare_and_several_get_headings(sql2sqlx, tmp_path):
    write_tree(tmp_path, {"one.sql": TABLE.format("a"), "two.sql": (TABLE * 2).format("b", "a")})
    one = sql2sqlx("one.sql", "--init-project")
    assert one.stdout.startswith("config {")
    assert one.stderr.startswith("Read 1 file with 1 statement")
    headings = re.findall(r"^-- =====.*", sql2sqlx("two.sql").stdout, re.MULTILINE)
    assert headings == ["-- ===== a.sqlx =====", "-- ===== b.sqlx ====="]
    assert sorted(os.listdir(tmp_path)) == ["one.sql", "two.sql"]


def test_a_dash_reads_standard_input(sql2sqlx):
    long_comment = "-- " + "x" * 300_000 + "\n"
    run = sql2sqlx("-", "-qj2", stdin=long_comment + TABLE.format("a"))
    assert long_comment in run.stdout
    assert "stdin.sql" in run.stdout
    assert run.stderr == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a SQL file or a folder"),
        (["gone.sql"], "cannot read gone.sql: No such file"),
        (["."], ". is a folder: add -o DIR"),
        (["a.sql", "b.sql"], "both 'a.sql' and 'b.sql' were given"),
        (["a.sql", "--overwite"], "unknown option --overwite; did you mean --overwrite?"),
        (["a.sql", "--no-anotate"], "did you mean 'no-annotate'?"),
        (["a.sql", "--no-jobs"], "unknown option --no-jobs"),
        (["a.sql", "-x"], "unknown option -x"),
        (["a.sql", "-o", "--overwrite"], "--output needs a value"),
        (["a.sql", "-j", "many"], "--jobs takes a whole number"),
        (["a.sql", "--var", "x"], "--var takes NAME=VALUE, not 'x'"),
        (["a.sql", "--format", "dot"], "--format is an option of another pipeline"),
        (["a.sql", "--encoding", "klingon"], "--encoding: unknown encoding 'klingon'"),
        (["a.sql", "--encoding", "latin1//IGNORE"], "unknown encoding"),
        (["a.sql", "--report", "./a.sql"], "it is an input file"),
        (["a.sql", "--pipeline", "lineage", "--verify"], "needs the stage dataform.verify"),
        (["a.sql", "--check"], "--check needs the folder"),
        (["--explain", "ORPHAN_SELEC"], "did you mean ORPHAN_SELECT?"),
    ],
)
def test_a_usage_error_says_what_to_do(sql2sqlx, tmp_path, arguments, message):
    write_tree(tmp_path, {"a.sql": "SELECT 1"})
    run = sql2sqlx(*arguments, expect=2)
    assert message in run.stderr
    assert run.stdout == ""


def test_a_dry_run_writes_only_the_report(sql2sqlx, estate, tmp_path):
    flags = ("-o", "out", "--init-project", "--dry-run", "--report", "new/r.json", "-v")
    run = sql2sqlx(estate(TABLE.format("a")), *flags)
    assert "generated a.sqlx (table)" in run.stderr
    assert sorted(os.listdir(tmp_path)) == ["estate1", "new"]


def test_the_summary_ends_with_what_needs_attention(convert):
    files = {
        "good.sql": TABLE.format("a"),
        "broken.sql": "SELECT 'x",
        "one.sql": "SELECT * FROM {{ d }}.a",
        "two.sql": "SELECT * FROM {{ d }}.b JOIN {{ d }}.c USING (x)",
    }
    ending = convert(files, expect=1).stderr.split("3 of 4 files need attention")[1]
    assert re.search(r"^ +1  failed", ending, re.MULTILINE)
    assert re.search(r"^ +2  TEMPLATE_DETECTED: .*; try --", ending, re.MULTILINE)
    assert convert(TABLE.format("a")).stderr.endswith("No file needs attention.\n")


def test_a_failure_shows_its_line_and_a_caret_even_when_quiet(convert):
    result = convert({"a.sql": "SELECT 1;\r\n\tSELECT 'é', 'x\r\n"}, "-q", expect=1)
    assert result.stderr == (
        "a.sql:2:14: error: this string is never closed\n"
        "    \tSELECT 'é', 'x\n"
        "    \t            ^\n"
    )


def test_control_characters_do_not_reach_the_terminal(convert):
    result = convert({"\x1b[2J\n.sql": "SELECT '\x1b[2J"}, expect=1)
    assert "?[2J\\n.sql:1:8" in result.stderr
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_is_for_a_terminal_without_no_color(estate, no_color, coloured):
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": no_color}
    subprocess.run([BINARY, estate("SELECT 1"), "--dry-run"], stderr=terminal, env=env, check=True)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[1m" in shown) == coloured


@pytest.mark.parametrize(("flags", "shown"), [((), True), (("-q",), False)])
def test_a_terminal_is_told_each_phase_as_it_starts(estate, flags, shown):
    screen, terminal = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    subprocess.run([BINARY, estate("SELECT 1"), "--dry-run", *flags], stderr=terminal, env=env, check=True)
    os.write(terminal, b".")
    phases = re.findall(rb"\r\x1b\[K(Reading|Linking|Writing)", os.read(screen, 1 << 16))
    os.close(screen)
    os.close(terminal)
    assert list(dict.fromkeys(phases)) == ([b"Reading", b"Linking", b"Writing"] if shown else [])


def test_the_help_is_that_of_the_pipeline(sql2sqlx):
    convert, lineage = sql2sqlx("-h").stdout, sql2sqlx("--pipeline", "lineage", "--help").stdout
    assert "  --init-project" in convert
    assert "  --init-project" not in lineage
    assert "  --format" in lineage
    assert "  --format" not in convert
    assert max(map(len, (convert + lineage).splitlines())) <= 100


def test_the_version_is_printed(sql2sqlx):
    assert re.fullmatch(r"sql2sqlx \d+\.\d+\.\d+\n", sql2sqlx("--version").stdout)


def test_every_code_is_explained_in_full(sql2sqlx):
    codes = re.findall(r"^## (\w+)$", sql2sqlx("--generate", "warnings").stdout, re.MULTILINE)
    assert "ORPHAN_SELECT" in codes
    for code in codes:
        shape = rf"{code} \(\w+\): .+\n\n(.+\n)+\nExample:\n(.+\n)+\nWhat to do:\n.+"
        assert re.match(shape, sql2sqlx("--explain", code.lower()).stdout), code


def test_the_warning_reference_is_in_step(sql2sqlx):
    saved = (REPOSITORY / "docs" / "warnings.md").read_text()
    remedy = "run: build/bin/sql2sqlx --generate warnings > docs/warnings.md"
    assert saved == sql2sqlx("--generate", "warnings").stdout, remedy


def test_the_help_names_every_flag(sql2sqlx):
    flags = re.search(r"&& words='(.*)'", sql2sqlx("--generate", "bash").stdout)[1].split()
    assert "--select" in flags
    pipelines = [path.stem for path in (REPOSITORY / "config").glob("*.yaml")]
    helps = "".join(sql2sqlx("--pipeline", name, "--help").stdout for name in pipelines)
    names = {re.sub(r"^--(no-)?", "", flag) for flag in flags}
    assert [name for name in names if not re.search(rf"[-\]]{name}(?![\w-])", helps)] == []


@pytest.mark.parametrize(
    ("before", "word", "offered"),
    [
        ("sql", "--overw", "--overwrite"),
        ("--layout", "f", "flat"),
        ("sql", "--no-an", "--no-annotate"),
        ("--pipeline", "", "convert migrate native dbt lineage"),
    ],
)
def test_bash_completes_flags_and_values(sql2sqlx, before, word, offered):
    script = sql2sqlx("--generate", "bash").stdout + '_sql2sqlx "$@"; echo "${COMPREPLY[@]}"'
    command = ["bash", "-c", script, "bash", "sql2sqlx", word, before]
    assert subprocess.check_output(command, text=True) == offered + "\n"
