"""Finding, reading and decoding files, as repositories really hold them."""

import os

import pytest
from harness import read_tree

SQL = "-- café\nCREATE OR REPLACE TABLE d.a AS\nSELECT 'é' AS x;\n"
GOOD = {"good.sql": "CREATE OR REPLACE TABLE d.good AS SELECT 1 AS x"}


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (SQL.encode("utf-8-sig"), "utf-8"),
        (SQL.encode("utf-8-sig"), "utf-8-sig"),
        (SQL.replace("\n", "\r\n").encode(), "UTF8"),
        (SQL.replace("\n", "\r").encode(), "utf-8"),
        (SQL.encode("latin-1"), "latin-1"),
        (SQL.encode("cp1252"), "windows-1252"),
        (SQL.encode("utf-16"), "utf-16"),
        (SQL.encode("utf-16"), "utf-16-le"),
        (SQL.encode("utf-16-be"), "utf_16_be"),
    ],
)
def test_a_file_converts_the_same_however_it_was_saved(convert, content, encoding):
    result = convert(content, "--encoding", encoding)
    assert result.files == convert(SQL).files
    assert result.report["input_bytes"] == len(content)


@pytest.mark.parametrize(
    ("content", "place", "cause"),
    [
        (SQL.encode("latin-1"), "line 1, column 7", "0xE9 is not UTF-8; give its encoding in a pipeline file"),
        (SQL.encode("utf-16"), "line 1, column 1", "--encoding utf-16"),
        (SQL.encode("utf-16-le"), "line 1, column 2", "--encoding utf-16"),
        (b" " * 500 + b"\n'\xed\xa0\x80'", "line 2, column 2", "--encoding"),
        (b"'\xc0\x80'" + b" " * 500, "line 1, column 2", "--encoding"),
        (b"-- \xe2\x82", "line 1, column 4", "--encoding"),
        (b"SELECT 1\0" + b" " * 500, "line 1, column 9", "a NUL byte"),
        ("\r\r\n\n" + "/*é*/" * 200 + "/* x", "line 4, column 1001", "comment is never closed"),
        ("SELECT `a", "line 1, column 8", "quoted name is never closed"),
        ("SELECT “a”", "line 1, column 8", "unexpected character U+201C '“'"),
    ],
    ids=range(10),
)
def test_a_bad_file_gets_a_position_and_the_rest_converts(convert, content, place, cause):
    result = convert({"bad.sql": content, **GOOD}, expect=1)
    assert result.report["failures"]["bad.sql"].startswith(place + ": ")
    assert cause in result.report["failures"]["bad.sql"]
    assert list(result.files) == ["good.sqlx"]
    assert result.report["files_read"] == 2


def test_bytes_that_the_given_encoding_lacks_are_placed(convert):
    result = convert(SQL, "--encoding", "ascii", expect=1)
    assert "input.sql:1:7: error: the bytes here are not ascii" in result.stderr


def test_a_position_is_that_of_the_file_and_not_of_its_rendering(convert):
    options = {"templates": ["jinja"], "vars": {"v": "1,\n2,\n3"}}
    result = convert("SELECT {{ v }},\n{{ v }}, 'x", options=options, expect=1)
    assert "input.sql:2:10: " in result.stderr


@pytest.mark.parametrize(
    ("glob", "paths"),
    [
        ("*.sql", [".h.sql", "Z.SQL", "a-b/x.sql", "a/b/y.sql", "a/x.sql"]),
        ("**/*.bq", ["a/z.bq"]),
        ("a/*.sql", ["a/x.sql"]),
        ("a/**/*.sql", ["a/b/y.sql", "a/x.sql"]),
    ],
)
def test_files_are_matched_in_any_case_and_read_in_byte_order(convert, glob, paths):
    names = ["a/x.sql", "a/b/y.sql", "a-b/x.sql", "Z.SQL", ".h.sql", "a/z.bq"]
    result = convert(dict.fromkeys(names, "SELECT 1"), "--include", glob)
    assert [action["path"] for action in result.report["actions"]] == paths
    assert "NO_INPUT_FILES" not in result.codes


def test_finding_nothing_is_reported_and_makes_no_folder(sql2sqlx, estate, tmp_path):
    run = sql2sqlx(estate({"a.bq": "SELECT 1"}), "-o", "out")
    assert "no file matches '*.sql' [NO_INPUT_FILES]" in run.stderr
    assert os.listdir(tmp_path) == ["estate1"]


def test_what_cannot_be_read_fails_alone(sql2sqlx, estate, tmp_path):
    folder = estate(GOOD)
    os.mkfifo(folder / "pipe.sql")
    (folder / "loop.sql").symlink_to("loop.sql")
    (folder / "dangling.sql").symlink_to("gone")
    (folder / "folder.sql").mkdir()
    with open(folder / "huge.sql", "wb") as sparse:
        sparse.truncate(5 << 30)
    assert sql2sqlx(folder, "-o", "out", "-q", expect=1).stderr.splitlines() == [
        "dangling.sql: error: cannot read it: No such file or directory",
        "huge.sql: error: cannot read it: it is larger than the limit of 256 MiB",
        "loop.sql: error: cannot read it: Too many levels of symbolic links",
        "pipe.sql: error: cannot read it: it is not a regular file",
    ]
    assert list(read_tree(tmp_path / "out")) == ["good.sqlx"]


def test_links_to_files_are_read_and_links_to_folders_are_not(sql2sqlx, estate, tmp_path):
    folder, elsewhere = estate({"a/x.sql": "SELECT 1"}), estate(GOOD)
    (folder / "a" / "loop").symlink_to("..")
    (folder / "again").symlink_to("a")
    (folder / "linked.sql").symlink_to(elsewhere / "good.sql")
    assert "LINK_NOT_FOLLOWED" not in sql2sqlx(folder, "-o", "out").stderr
    assert list(read_tree(tmp_path / "out")) == ["a/x.sqlx", "good.sqlx"]
    (folder / "shared").symlink_to(elsewhere)
    assert "shared links to a folder outside" in sql2sqlx(folder, "--dry-run").stderr
    assert "LINK_NOT" not in sql2sqlx(folder, "--dry-run", "--exclude", "^shared/").stderr


def test_any_name_converts(convert):
    names = [
        "a b/c d.sql",
        'it\'s "q".sql',
        "new\nline/x.sql",
        "日本/é.sql",
        "-x.sql",
        "\udce9.sql",
    ]
    result = convert(dict.fromkeys(names, "SELECT 1 AS x"))
    paths = {action["path"] for action in result.report["actions"]}
    assert paths == {*names[:-1], "\ufffd.sql"}
    assert len(result.files) == len(names)


def test_an_output_folder_inside_the_input_is_not_read(sql2sqlx, estate):
    folder = estate(GOOD)
    flags = ("-o", folder / "out", "--include", "*", "--overwrite")
    sql2sqlx(folder, *flags)
    assert sql2sqlx(folder, *flags).stderr.startswith("Read 1 file ")


def test_a_hidden_file_is_read_with_a_warning(convert):
    insert = "INSERT INTO d.t SELECT 1"
    files = {"a.b/load.sql": insert, "a.b/.ipynb_checkpoints/load.sql": insert, ".x.sql": insert}
    hidden = [warning["path"] for warning in convert(files).warnings("HIDDEN_INPUT")]
    assert hidden == [".x.sql", "a.b/.ipynb_checkpoints/load.sql"]
    assert convert(files, "--exclude", r"(^|/)\.").report["files_read"] == 1


def test_includes_add_up(convert):
    files = dict.fromkeys(["a.sql", "b.bq", "c.ddl"], "SELECT 1")
    assert list(convert(files, "--include", "*.bq", "--include", "*.ddl").files) == [
        "b.sqlx",
        "c.sqlx",
    ]
