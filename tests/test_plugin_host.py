"""What the host does with plugins: loading, refusing, claims, tasks and stages that go wrong."""

import shutil

import pytest
from harness import BUILD, built_plugin, read_tree

QUERIES = {"a.sql": "SELECT 1 AS x;\nSELECT 2 AS y;\n"}
PASS = {"use": "probe.pass", "after": "link.identity"}


def probe(*stages, **options):
    return {
        "extends": "convert",
        "plugins": [{"library": str(built_plugin("probe")), "abi": 1}],
        "stages": list(stages),
        "options": {f"probe-{name}": value for name, value in options.items()},
    }


def strategies(result):
    return [action["strategy"] for action in result.report["actions"]]


def seen(result):
    return [warning["message"] for warning in result.warnings("PROBE_SEEN")]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("major", "was built for ABI 2.1, but sql2sqlx"),
        ("minor", "was built for ABI 1.2, but sql2sqlx"),
        ("nothing", "is not a sql2sqlx plugin"),
        ("twin", "are both the plugin 'link'"),
        ("option", "its option 'speed' must start with 'misfit-'"),
        ("code", "its code 'SLOW' must start with 'MISFIT_'"),
        ("stage", "its stage 'link.pass' must start with 'misfit.'"),
        ("kind", "is of no known kind"),
        ("callback", "has no `run`"),
    ],
)
def test_a_wrong_description_is_refused(convert, fault, message):
    pipeline = f"extends: convert\nplugins:\n  - {built_plugin('misfit')}\n"
    assert convert(QUERIES, pipeline=pipeline).files
    result = convert(QUERIES, pipeline=pipeline, env={"MISFIT": fault}, expect=2)
    assert "pipeline.yaml:3:5: " in result.stderr
    assert "misfit.so" in result.stderr
    assert message in result.stderr
    assert not result.project.exists()


@pytest.mark.parametrize(
    ("library", "message"),
    [
        ("./notes.so", "cannot load the plugin ./notes.so"),
        ("./missing.so", "there is no plugin file ./missing.so"),
        ("bigqeury", "did you mean 'bigquery'?"),
        (BUILD / "lib" / "libsql2sqlx.so", "s2x_plugin_describe is not exported"),
        ("{library: link, abi: 2}", "asks for ABI 2, but the plugin"),
        ("{library: link, abi: 1.7}", "asks for ABI 1.7, but the plugin"),
        ("{library: link, abi: one}", "'abi' takes a version"),
    ],
)
def test_what_is_no_plugin_is_refused(convert, library, message):
    pipeline = f"extends: convert\nplugins: [{library}]"
    result = convert(QUERIES, pipeline=pipeline, beside={"notes.so": "text"}, expect=2)
    assert message in result.stderr


def test_a_plugin_is_found_by_flag_variable_or_option_but_never_unasked(sql2sqlx, tmp_path):
    (tmp_path / "own").mkdir()
    shutil.copy(built_plugin("probe"), tmp_path / "own")
    shutil.copy(built_plugin("probe"), tmp_path)
    pipeline = tmp_path / "p.yaml"
    pipeline.write_text("extends: convert\nplugins: [probe]\n")
    listing = ("--pipeline", pipeline, "--list-plugins")
    found = f"probe 1.2.3 (ABI 1.1) {tmp_path}/own/probe.so"
    assert "there is no plugin 'probe'" in sql2sqlx(*listing, expect=2).stderr
    assert found in sql2sqlx(*listing, "--plugin-path", "own").stdout
    assert found in sql2sqlx(*listing, env={"SQL2SQLX_PLUGIN_PATH": "none::own"}).stdout
    pipeline.write_text(pipeline.read_text() + "options: {plugin-path: own}\n")
    assert found in sql2sqlx(*listing, cwd="/").stdout


@pytest.mark.parametrize(
    ("stage", "deed", "message"),
    [
        ("probe.first", "overlap", "edits that overlap at a.sql:1:3"),
        ("probe.first", "stray-edit", "an edit that leaves its statement's body at a.sql:1:1"),
        ("probe.first", "stray-body", "a body or a setup that leaves the statements"),
        ("probe.first", "claim-without-trial", "without calling begin_trial"),
        ("probe.first", "no-such-type", "a type that does not exist at a.sql:1:1"),
        ("probe.first", "no-target", "no target to an action that needs one at a.sql:1:1"),
        ("probe.pass", "empty-declaration", "no target to an action that needs one"),
        ("probe.pass", "need-later", "not earlier in the schedule, at a.sql:1:1"),
        ("probe.pass", "pass-edit", "an edit that leaves its statement's body"),
        ("probe.pass", "silent-failure", "returned 2 and gave no reason"),
        ("probe.pass", "unknown-code", "PROBE_UNHEARD_OF, which no plugin declares"),
        ("probe.emit", "emitter-failure", "no ink"),
    ],
)
def test_a_stage_that_goes_wrong_is_named_and_nothing_is_written(convert, stage, deed, message):
    result = convert(QUERIES, pipeline=probe(stage, do=deed), expect=2)
    assert f"the stage {stage} of the plugin 'probe' failed" in result.stderr
    assert message in result.stderr
    assert read_tree(result.project) == {}


def test_a_pass_can_add_an_edge(convert):
    result = convert(QUERIES, pipeline=probe("probe.pass", do="need"))
    assert result.compile().edges == {("a", "a_2")}


def test_an_edit_brings_its_edge_with_an_implied_mention_and_may_be_scratch(convert):
    files = {"a.sql": "SELECT 1 AS x", "b.sql": "CREATE TABLE d.joined AS SELECT 1 AS y"}
    result = convert(files, "-j", "1", pipeline=probe("probe.first", do="join"))
    assert "SELECT 1 AS x FROM d.joined" in result.files["a.sqlx"]
    assert 'tags: ["line1"]' in result.files["a.sqlx"]
    assert result.compile().edges == {("joined", "a")}


@pytest.mark.parametrize("path", ["../out.txt", "/out.txt", "a/../../out.txt", "a//b", "a/"])
def test_an_emitter_cannot_leave_the_output_folder(convert, path):
    result = convert(QUERIES, pipeline=probe("probe.emit", path=path), expect=2)
    assert "leaves the output folder" in result.stderr
    assert read_tree(result.project) == {}


def test_two_emitters_share_a_folder_but_not_a_path(convert):
    assert convert(QUERIES, pipeline=probe("probe.emit", path="x/y")).files["x/y"] == "probe\n"
    result = convert(QUERIES, pipeline=probe("probe.emit", path="a.sqlx"), expect=2)
    assert "wrote a.sqlx twice" in result.stderr
    assert read_tree(result.project) == {}


def test_running_out_of_memory_in_a_stage_is_an_error(convert):
    assert "out of memory" in convert(QUERIES, pipeline=probe(PASS, do="exhaust"), expect=2).stderr


def test_a_rejected_value_is_shown_where_it_was_given(convert):
    from_file = convert(QUERIES, pipeline=probe(PASS, do="reject"), expect=2)
    assert "pipeline.yaml:9:3: not that" in from_file.stderr
    from_flag = convert(QUERIES, "--probe-do", "reject", pipeline=probe(PASS), expect=2)
    assert "--probe-do: not that" in from_flag.stderr


@pytest.mark.parametrize(
    ("deed", "standing", "warnings"),
    [
        ("claim", ["probe.second"], ["second claim"]),
        ("unconfirm-second", ["probe.first"] * 2, ["first claim"] * 2),
        ("unconfirm-first", ["bigquery.classifier"] * 2, []),
        ("demote", ["probe.pass"], []),
    ],
)
def test_claims_fall_in_a_chain_and_take_their_warnings(convert, deed, standing, warnings):
    result = convert(QUERIES, pipeline=probe("probe.first", "probe.second", PASS, do=deed))
    assert strategies(result) == standing
    assert seen(result) == warnings
    assert ("SETUP_UNSUPPORTED" in result.codes) == (deed == "claim")
    text = "".join(result.files.values())
    assert text.count("SELECT 1 AS x") == text.count("SELECT 2 AS y") == 1


def test_a_declined_trial_leaves_no_trace(convert):
    result = convert(QUERIES, pipeline=probe("probe.first", do="decline"))
    plain = convert(QUERIES)
    assert (result.files, result.codes) == (plain.files, plain.codes)


def test_a_stage_may_refuse_one_file(convert):
    files = {"a.sql": "\n  SELECT 1", "b.sql": "SELECT 2"}
    result = convert(files, pipeline=probe("probe.first", do="refuse-file"), expect=1)
    assert result.report["failures"] == {"a.sql": "line 2, column 3: not this one"}
    assert list(result.files) == ["b.sqlx"]


@pytest.mark.threads
@pytest.mark.parametrize("jobs", [1, 2, 16])
def test_tasks_give_the_same_on_any_number_of_threads(convert, jobs):
    failed = convert(QUERIES, "-j", jobs, pipeline=probe(PASS, do="tasks-fail"), expect=2)
    assert failed.stderr.endswith("task 700\n")
    warned = convert(QUERIES, "-j", jobs, pipeline=probe(PASS, do="tasks-warn"))
    assert seen(warned) == [str(index) for index in range(1000)]


def test_a_failed_check_is_a_gate_and_is_shown_even_when_quiet(convert):
    result = convert(QUERIES, "-q", pipeline=probe("probe.check"), expect=3)
    assert "a.sql:1:1: warning: not good enough [PROBE_SEEN]" in result.stderr
    assert "Gate failed: the check probe.check did not pass" in result.stderr
    assert result.report["figures"]["probed"] == 7
    assert result.files
