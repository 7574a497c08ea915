"""Tests of the Python package. test_python.py runs them on the build, and scripts/test-package on
what pip has installed. They use nothing of the checkout but this file."""

import copy
import dataclasses
import datetime
import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

import pytest
import sql2sqlx
from sql2sqlx import ConversionOptions, TableName, cli, emitter, lexer, parser, refs, splitter

TABLE = "CREATE OR REPLACE TABLE d.a AS SELECT 1 AS x"
VIEW = "CREATE OR REPLACE VIEW d.b AS SELECT x FROM d.a, raw.s"


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    (tmp_path / "sql/marts").mkdir(parents=True)
    (tmp_path / "sql/a.sql").write_text(TABLE)
    (tmp_path / "sql/marts/b.sql").write_text(VIEW)
    return tmp_path / "sql"


def written(folder: Path) -> dict[str, str]:
    return {str(path.relative_to(folder)): path.read_text() for path in folder.rglob("*.sqlx")}


def test_each_way_in_gives_what_the_command_writes(folder: Path, tmp_path: Path) -> None:
    assert cli.main([str(folder), "-o", str(tmp_path / "command"), "-q"]) == 0
    wanted = written(tmp_path / "command")
    for result in (
        sql2sqlx.convert_directory(str(folder)),
        sql2sqlx.convert_directory(folder, tmp_path / "out"),
        sql2sqlx.convert_directory(folder, tmp_path / "out"),
        sql2sqlx.convert({"a.sql": TABLE, "marts/b.sql": VIEW}, tmp_path / "memory"),
    ):
        assert {file.relpath: file.content for file in result.files} == wanted
        assert result.report.actions_by_type == {"table": 1, "view": 1}
    assert written(tmp_path / "out") == written(tmp_path / "memory") == wanted
    (file,) = sql2sqlx.convert_file(folder / "a.sql").files
    assert file == sql2sqlx.SqlxFile(
        "a.sqlx", wanted["a.sqlx"], sql2sqlx.ActionType.TABLE, "a", "a.sql", 1
    )


def test_a_result_is_plain_data() -> None:
    result = sql2sqlx.convert_string("SELECT 1;\nSELECT 'é'", name="q.sql")
    assert pickle.loads(pickle.dumps(result)) == copy.deepcopy(result) == result
    assert dataclasses.asdict(result)["files"][1]["source_line"] == 2
    report = json.loads(json.dumps(result.report.to_dict()))
    assert (report["files_read"], report["statements"], report["failures"]) == (1, 2, {})
    assert [(each["code"], each["path"], each["line"]) for each in report["warnings"]] == [
        ("ORPHAN_SELECT", "q.sql", 1),
        ("ORPHAN_SELECT", "q.sql", 2),
    ]
    assert result.verdict and not result.verdict.ready
    assert "ORPHAN_SELECT" in result.render_report("markdown")


def test_every_field_of_the_options_arrives(tmp_path: Path) -> None:
    sql = """CREATE TABLE d.plain (x INT64);
        CREATE TABLE IF NOT EXISTS d.guarded AS SELECT 'é' AS x FROM outside;
        INSERT INTO d.log (x) SELECT x FROM d.plain;
        MERGE d.m t USING (SELECT k FROM raw.s) s ON t.k = s.k
        WHEN MATCHED THEN UPDATE SET k = s.k WHEN NOT MATCHED THEN INSERT (k) VALUES (s.k);"""
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/a.bq").write_text(sql, encoding="latin-1")
    values: list[Any] = ["p", "ds", "incremental", "incremental-when-safe", "declaration", "table"]
    values += [True, False, False, ["a,b"], "flat", "latin-1", "*.bq", 2, "EU"]
    options = ConversionOptions(*values)
    assert options.layout is sql2sqlx.Layout.FLAT
    result = sql2sqlx.convert(tmp_path, None, options, init_project=True)
    types = {file.relpath: file.action_type.value for file in result.files}
    assert types == {
        **{"plain.sqlx": "declaration", "guarded.sqlx": "table"},
        **{"log.sqlx": "incremental", "m.sqlx": "incremental"},
        **{"sources/outside.sqlx": "declaration", "sources/s.sqlx": "declaration"},
    }
    text = "".join(file.content for file in result.files)
    assert all(words in text for words in ("'é'", '["a,b"]', 'database: "p"', 'schema: "ds"'))
    assert not any(words in text for words in ("protected: true", "-- source:"))
    assert '"EU"' in result.other_files["workflow_settings.yaml"]


def test_options_keep_their_python_types_and_jinja_is_at_hand() -> None:
    sql = "CREATE VIEW d.v AS SELECT '{{ text }}{{ day }}'{% if no %}, 1{% endif %}{% if word %}, 2{% endif %}"  # noqa: E501
    values = {"text": "😀\u2028", "day": datetime.date(2025, 1, 2), "no": False, "word": "false"}
    pipeline: list[Any] = ["migrate", {"options": {"templates": ["jinja"]}}]
    result = sql2sqlx.convert({"v.sql": sql}, pipeline=pipeline, vars=values, init_project=True)
    assert result.files[0].content.endswith("', 2\n")
    assert '"2025-01-02"' in result.other_files["workflow_settings.yaml"]


def test_faults_are_exceptions(tmp_path: Path) -> None:
    wrong: dict[str, Any] = {"layout": "deep", "jobs": -1, "tags": "one", "encoding": "none"}
    for name, value in wrong.items():
        with pytest.raises(ValueError, match=name):
            ConversionOptions(**{name: value})
    with pytest.raises(sql2sqlx.OptionError, match=r"^unknown option 'tag'"):
        sql2sqlx.convert({}, tag=["a"])
    with pytest.raises(sql2sqlx.OptionError, match="no built-in pipeline"):
        sql2sqlx.convert({}, pipeline="nothing")
    with pytest.raises(NotADirectoryError):
        sql2sqlx.convert_directory(tmp_path / "none")
    with pytest.raises(sql2sqlx.ConversionError, match="not a file"):
        sql2sqlx.convert_file(tmp_path / "none.sql")
    result = sql2sqlx.convert({"bad.sql": "SELECT '\ud800'", "a.sql": TABLE})
    assert (list(result.report.failures), len(result.files)) == (["bad.sql"], 1)
    with pytest.raises(sql2sqlx.ConversionError, match="--fail-on") as caught:
        sql2sqlx.convert({"q.sql": "SELECT 1"}, fail_on=["NOT_READY"]).check()
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_changed_result_is_written_and_nothing_is_lost(folder: Path, tmp_path: Path) -> None:
    result, out = sql2sqlx.convert_directory(folder), tmp_path / "out"
    result.files[0].content += "-- changed\n"
    sql2sqlx.write_result(result, out)
    assert written(out) == {file.relpath: file.content for file in result.files}
    (out / "a.sqlx").write_text("mine")
    with pytest.warns(UserWarning, match="a.sqlx.bak"):
        sql2sqlx.write_result(result, str(out))
    assert (out / "a.sqlx.bak").read_text() == "mine"
    (out / "link").symlink_to(tmp_path)
    for path in ("../escaped.sqlx", "link/escaped.sqlx", str(tmp_path / "escaped.sqlx")):
        result.files[0].relpath = path
        with pytest.raises(sql2sqlx.ConversionError, match="output folder"):
            sql2sqlx.write_result(result, out)
    assert not (tmp_path / "escaped.sqlx").exists()


def test_an_update_merges(folder: Path, tmp_path: Path) -> None:
    sql2sqlx.convert(folder, tmp_path / "out")
    file = tmp_path / "out/a.sqlx"
    file.write_text("-- mine\n" + file.read_text())
    (folder / "a.sql").write_text(TABLE.replace("1", "2"))
    sql2sqlx.convert(folder, tmp_path / "out", update=True).check()
    assert "-- mine" in file.read_text() and "SELECT 2" in file.read_text()


def test_lineage_is_objects(folder: Path) -> None:
    (folder / "c.sql").write_text("CREATE VIEW d.c AS SELECT x AS y FROM d.b")
    found = sql2sqlx.lineage(folder, pipeline="migrate")
    assert (found.upstream("d.c"), found.downstream("d.a")) == (
        {"d.a", "d.b", "raw.s"},
        {"d.b", "d.c"},
    )
    assert sql2sqlx.ColumnEdge("d.c", "y", "d.b", "x", "c.sql", 1, "direct") in found.columns
    assert [each.writes for each in found.statements] == [["d.a"], ["d.c"], ["d.b"]]
    assert pickle.loads(pickle.dumps(found)).render("dot").startswith("digraph")


def test_a_notebook_gets_a_page_that_holds_text_as_text() -> None:
    sql = {"a.sql": """CREATE VIEW d.marker AS SELECT '"></iframe><b>' AS x"""}
    for frame in (sql2sqlx.convert(sql)._repr_html_() or "", sql2sqlx.lineage(sql)._repr_html_()):
        assert frame.startswith("<iframe sandbox") and "marker" in frame
        assert frame.count("<") == 2


def test_scan_calls_back_and_lets_the_callback_raise() -> None:
    rows = []
    sql2sqlx.scan("INSERT d.t SELECT * FROM d.s AS s", lambda *row: rows.append(row))
    assert [(row[1], row[5], row[6]) for row in rows[1:]] == [
        ("d.t", "INSERT", 1),
        ("d.s", "SELECT", 1),
    ]
    with pytest.raises(ZeroDivisionError):
        sql2sqlx.scan("SELECT 1", lambda *_: 1 / 0)
    with pytest.raises(sql2sqlx.LexError, match="column 8"):
        sql2sqlx.scan("SELECT 'open", print)


def test_tokens_and_statements_have_offsets_in_characters() -> None:
    sql = "SELECT 'é😀;' -- ü\n; BEGIN SELECT @p >= 1; END"
    tokens = lexer.tokenize(sql)
    assert all(sql[token.start : token.end] == token.text for token in tokens)
    assert [token.kind for token in tokens[:3]] == ["IDENT", "STRING", "OP"]
    assert [sql[start:end] for start, end in lexer.comment_spans(sql)] == ["-- ü"]
    starts: set[int] = set()
    first, second = splitter.split_statements(tokens, starts)
    assert (sql[first.start : first.end], first.terminator_end) == (
        "SELECT 'é😀;'",
        sql.index("; B") + 1,
    )
    assert (first.terminated, second.terminated) == (True, False)
    assert starts == {0, sql.index("BEGIN"), sql.index("SELECT @")}
    with pytest.raises(sql2sqlx.LexError) as caught:
        lexer.tokenize("é".join(["'", "'\n  `open"]))
    assert (caught.value.line, caught.value.column) == (2, 3)
    with pytest.raises(sql2sqlx.SplitError):
        splitter.split_statements(lexer.tokenize("SELECT (1"))
    assert lexer.unquote_identifier(r"`a\`\x41\n`") == "a`A\n"


def test_drafts_and_names() -> None:
    sql = f"{TABLE};\nWITH c AS (SELECT 'é') SELECT * FROM c, `p.d`.t JOIN d.u USING (x)"
    parsed = sql2sqlx.parse_source("/x/a.sql", "a.sql", sql, ConversionOptions())
    table, query = parsed.drafts
    assert (table.target, table.body) == (TableName(None, "d", "a"), "SELECT 1 AS x")
    assert [warning.code for warning in query.warnings] == ["ORPHAN_SELECT"]
    statement = splitter.split_statements(lexer.tokenize(sql))[1]
    assert parser.classify_statement(statement, sql, ConversionOptions()).source_line == 2
    sites = refs.scan_ref_sites(statement.tokens, "WITH")
    assert [sql[site.start : site.end] for site in sites] == ["`p.d`.t", "d.u"]
    assert "never closed" in str(sql2sqlx.parse_source("", "b", "'", ConversionOptions()).error)
    tokens = lexer.tokenize("FROM my-p-1.d . t AS x")
    assert refs.parse_table_path(tokens, 1) == refs.PathMatch(
        ["my-p-1", "d", "t"], 5, 17, len(tokens) - 3
    )
    assert refs.parse_table_path(tokens, 0) is refs.parse_table_path(tokens, 99) is None
    assert TableName.from_parts(["t"]).resolve("p", None).display() == "p.t"
    with pytest.raises(ValueError, match="one to three"):
        TableName.from_parts([])


def test_sqlx_can_be_put_together_by_hand() -> None:
    sql = "SELECT '${x}' FROM t;"
    edits = [
        *emitter.sqlx_escape_edits(lexer.tokenize(sql)),
        (19, 20, emitter.ref_expr(TableName(None, "d", "t"))),
    ]
    body = emitter.apply_edits_escaped(sql, 0, len(sql), edits)
    assert emitter.build_sqlx({"name": 'a"', "type": "view"}, body, r"-- C:\x") == (
        'config {\n  type: "view",\n  name: "a\\""\n}\n\n'
        '${`-- C:\\\\x`}\nSELECT ${`\'$\\x7bx}\'`} FROM ${ref("d", "t")}\n'
    )


def test_the_command(folder: Path, capsys: pytest.CaptureFixture[str]) -> None:
    assert cli.main([str(folder / "a.sql")]) == 0
    assert 'type: "table"' in capsys.readouterr().out
    assert cli.main(["--nonsense"]) == 2
    flags = cli.build_arg_parser().parse_args(["sql", "-o", "out", "--no-annotate", "--dry-run"])
    assert (flags.input, flags.output, flags.annotate, flags.dry_run) == ("sql", "out", False, True)
    printed = subprocess.check_output([sys.executable, "-m", "sql2sqlx", "--version"], text=True)
    assert printed == f"sql2sqlx {sql2sqlx.__version__}\n"


def test_other_threads_run_during_a_call_and_ctrl_c_ends_it(tmp_path: Path) -> None:
    """The input is a pipe, so the call waits in C until another thread of this program writes."""
    os.mkfifo(tmp_path / "in.sql")

    def feed() -> None:
        with open(tmp_path / "in.sql", "w") as pipe:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
            interrupted.wait(60)
            pipe.write(TABLE)

    def note_interrupt(*_: object) -> None:
        threading.Timer(0.2, interrupted.set).start()
        raise KeyboardInterrupt

    interrupted, feeder = threading.Event(), threading.Thread(target=feed)
    before = signal.signal(signal.SIGINT, note_interrupt)
    try:
        feeder.start()
        with pytest.raises(KeyboardInterrupt):
            sql2sqlx.convert(tmp_path / "in.sql", tmp_path / "out")
    finally:
        signal.signal(signal.SIGINT, before)
        feeder.join()
    assert os.listdir(tmp_path) == ["in.sql"]
