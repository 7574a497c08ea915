"""The two ways in which --verify compiles, and what a signal does to them."""

import json
import os
import pty
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from harness import BINARY, REPOSITORY, dataform_cli, write_tree

SQL = """CREATE OR REPLACE TABLE shop.orders PARTITION BY day AS SELECT 'é${1}' AS a, 100 AS day;
CREATE OR REPLACE VIEW shop.recent AS SELECT a FROM shop.orders;
DELETE FROM shop.orders WHERE a IS NULL;
"""

# What people add to a project by hand, and some of what they get wrong.
HAND_WRITTEN = {
    "includes/limits.js": 'module.exports = {large: require("./data/limits.json").large};',
    "includes/data/limits.json": '{"large": 7}',
    "definitions/mine.js": 'publish("mine").query(c => `SELECT ${limits.large}`); console.log("{");',
    "definitions/by_path.sqlx": 'js { const l = require("includes/limits"); }\nSELECT ${l.large}',
    "definitions/expiry.sqlx": 'config {type: "table", assertions: {nonNull: ["d"]},\n'
    'bigquery: {partitionBy: "d", partitionExpirationDays: 1.5}}\nSELECT 1 AS d',
    "definitions/actions.yaml": "actions:\n- view: {filename: plain.sql}",
    "definitions/plain.sql": "SELECT 1",
    "definitions/reads_disk.js": 'require("fs");',
    "definitions/lost.sqlx": 'SELECT * FROM ${ref("nowhere")}',
}


def program(folder, name, script):
    write_tree(folder, {name: f"#!/bin/sh\n{script}\n"})
    (folder / name).chmod(0o755)
    return folder / name


def on_path(folder):
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def without_stacks(graph):
    for error in graph["graphErrors"]["compilationErrors"]:
        del error["stack"]
        # In its sandbox the tool loses track of the file that a bad ref() stands in.
        error["fileName"] = error["fileName"].replace("definitions/lost.sqlx", "index.js")
    return graph


def test_the_core_and_the_command_line_tool_give_one_graph(convert, sql2sqlx, tmp_path):
    result = convert(SQL)
    write_tree(result.project, HAND_WRITTEN)
    # Each wrapper keeps the graph that its program leaves in the temporary copy.
    keep = f'ln "$TMPDIR/graph.json" {tmp_path}/cli.json'
    cli = program(tmp_path, "tools/dataform", f'{keep}; exec {dataform_cli()} "$@"')
    node = shutil.which("node")
    program(tmp_path, "bin/node", f'ln -s {tmp_path}/core.json "$4"; exec {node} "$@"')
    (tmp_path / "node_modules").symlink_to(REPOSITORY / "node_modules")
    for way, env in (("core", on_path(tmp_path / "bin")), ("cli", {})):
        flags = ("--verify-only", "--verify-with", way, "--dataform", cli)
        sql2sqlx(result.source, "-o", result.definitions, *flags, env=env, expect=3)
    core, cli = ((tmp_path / f"{way}.json").read_text() for way in ("core", "cli"))
    graph = without_stacks(json.loads(core))
    assert graph == without_stacks(json.loads(cli.removeprefix("{\n")))
    assert len(graph["targets"]) == 9
    assert len(graph["graphErrors"]["compilationErrors"]) == 3


def test_the_command_line_tool_is_the_fallback(convert, tmp_path):
    node = shutil.which("node")
    script = f'case "$2" in *.cjs) echo too old >&2; exit 9;; esac; exec {node} "$@"'
    env = on_path(program(tmp_path, "bin/node", script).parent)
    flags = ("--verify", "--dataform", dataform_cli())
    result = convert(SQL, *flags, env=env)
    assert "status 9 and printed no graph: too old" in result.warning("VERIFY_FELL_BACK")["message"]
    assert result.report["figures"]["verified_statements"] == 3
    refused = convert(SQL, *flags, "--verify-with", "core", env=env, expect=3)
    assert "too old" in refused.warning("VERIFY_NOT_RUN")["message"]


def test_the_projects_own_core_is_enough(convert, tmp_path):
    (tmp_path / "node_modules").symlink_to(REPOSITORY / "node_modules")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/node").symlink_to(shutil.which("node"))
    result = convert(SQL, "--verify", env={"PATH": str(tmp_path / "bin")})
    assert result.report["figures"]["verified_statements"] == 3
    assert not result.warnings("VERIFY_FELL_BACK")


def test_endless_javascript_runs_out_of_time(convert, sql2sqlx):
    result = convert(SQL)
    write_tree(result.project, {"includes/spin.js": "for (;;) {}"})
    flags = ("--verify-only", "--verify-timeout", "1", "--dataform", dataform_cli())
    run = sql2sqlx(result.source, "-o", result.definitions, *flags, expect=3)
    assert "did not finish in 1 s" in run.stderr


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_compiler_and_what_it_started(estate, tmp_path, number):
    ids = tmp_path / "ids"
    cli = program(
        tmp_path, "dataform", f"sleep 100 & echo $$ $! >{ids}.new; mv {ids}.new {ids}; wait"
    )
    (tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [BINARY, estate(SQL), "-o", tmp_path / "out", "--verify", "--dataform", cli],
        env={**os.environ, "TMPDIR": str(tmp_path / "scratch")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(ids.exists)
        process.send_signal(number)
    assert process.returncode == -number
    wait_until(lambda: not any(map(is_running, ids.read_text().split())))
    assert number == signal.SIGKILL or list((tmp_path / "scratch").iterdir()) == []


def test_a_terminal_shows_how_far_the_compiler_is(estate, tmp_path):
    ours, theirs = pty.openpty()
    cli = program(tmp_path, "dataform", "sleep 0.5")
    command = [BINARY, estate(SQL), "-o", tmp_path / "out", "--verify", "--dataform", cli]
    subprocess.run(command, stderr=theirs, env={**os.environ, "TERM": "xterm"}, check=False)
    shown = os.read(ours, 10000).decode()
    os.close(ours)
    os.close(theirs)
    assert "Checking 0 of 3" in shown
