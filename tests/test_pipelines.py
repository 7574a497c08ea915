"""Pipeline files: layers, stage edits, options, and what is said about a wrong one."""

import pytest
import yaml
from harness import write_tree


@pytest.fixture
def printed(sql2sqlx, tmp_path):
    """printed(files, *flags) is what --print-pipeline makes of p.yaml; scalars stay text."""

    def run(files, *flags):
        write_tree(tmp_path, {"p.yaml": files} if isinstance(files, str | bytes) else files)
        text = sql2sqlx("--pipeline", "p.yaml", *flags, "--print-pipeline").stdout
        return yaml.load(text, yaml.BaseLoader)

    return run


def test_later_layers_beat_earlier_ones_and_flags_beat_files(printed):
    files = {
        "base.yaml": "options: {default-project: a, default-dataset: a, vars: {x: 1, y: 1, z: 1}}",
        "p.yaml": "extends: base.yaml\noptions: {default-dataset: b, vars: {y: 2}, tags: [t]}",
    }
    assert printed(files, "--var", "z=3=4", "--tags", "u, v", "--tags=w")["options"] == {
        "default-project": "a",
        "default-dataset": "b",
        "vars": {"x": "1", "y": "2", "z": "3=4"},
        "tags": ["u", "v", "w"],
    }


def test_a_layer_applies_once(printed):
    pipeline = printed("extends: migrate\noptions: {default-project: a}", "--pipeline", "lineage")
    assert pipeline["options"]["default-project"] == "a"
    assert "lineage.emit" in pipeline["stages"]
    assert "dataform.emit" not in pipeline["stages"]


def test_paths_are_relative_to_the_file_that_gives_them(printed, tmp_path):
    files = {"p.yaml": "extends: team/base.yaml", "team/base.yaml": "extends: convert\n"}
    files["team/base.yaml"] += "options: {output: out}"
    assert printed(files)["options"]["output"] == str(tmp_path / "team" / "out")


@pytest.mark.parametrize("line", ["annotate: false", "annotate: No", "no-annotate: true"])
def test_a_switch_has_every_usual_spelling(printed, line):
    assert printed(f"options: {{{line}}}")["options"] == {"annotate": "false"}
    assert printed(f"options: {{{line}}}", "--annotate")["options"] == {"annotate": "true"}


def test_scalars_stay_as_typed(printed):
    values = {"a": "010", "b": "1.10", "c": "no", "d": "2024-01-01", "e": "null"}
    text = "".join(f"    {name}: {value}\n" for name, value in values.items())
    assert printed(f"options:\n  vars:\n{text}")["options"]["vars"] == values


def test_anchors_and_merges_work(printed):
    pipeline = printed("options:\n  vars: &both {a: 1, b: 2}\n  parameters: {<<: *both, b: 3}")
    assert pipeline["options"]["parameters"] == {"a": "1", "b": "3"}


def test_a_file_as_editors_save_it_is_the_same_file(printed):
    clean = "extends: migrate\noptions:\n  tags: [a]\n"
    saved = b"\xef\xbb\xbf---\r\n" + clean.replace("\n", " \r\n").encode() + b"  vars:\r\n---\r\n"
    assert printed(saved) == printed(clean)


def test_stages_are_moved_and_removed(printed):
    stages = printed(
        "stages:\n"
        "  - {remove: bigquery.merge}\n"
        "  - {use: bigquery.insert, before: rules.destinations}\n"
        "  - {use: bigquery.plain-create, after: bigquery.insert}\n"
    )["stages"]
    assert "bigquery.merge" not in stages
    start = stages.index("bigquery.insert")
    assert stages[start + 1 : start + 3] == ["bigquery.plain-create", "rules.destinations"]


def test_the_printed_pipeline_loads_to_the_same_effect(printed, sql2sqlx):
    first = printed(
        "extends: migrate\nstages: [{use: bigquery.merge, replace: bigquery.insert}]\n"
        "options: {vars: {a: '{x}: #'}, destinations: [{path: a.sql, table: d.a, type: view}]}"
    )
    assert printed(sql2sqlx("--pipeline", "p.yaml", "--print-pipeline").stdout) == first


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(50))
WRONG = [
    ("extend: convert", "p.yaml:1:1: unknown key 'extend'; did you mean 'extends'?"),
    ("extends: migrat", "p.yaml:1:1: there is no built-in pipeline 'migrat'; did you mean"),
    ("extends: gone.yaml", "p.yaml:1:1: cannot read the pipeline gone.yaml: No such file"),
    ("extends: ./p.yaml", "p.yaml:1:1: 'extends' forms a loop"),
    ("tags: [a]", "p.yaml:1:1: unknown key 'tags'; an option goes under 'options'"),
    ("- convert", "p.yaml:1:1: a pipeline file is a map"),
    ("options:\n  default_project: a", "2:3: unknown option 'default_project'; did you mean"),
    ("options:\n  layout: flta", "2:3: 'layout' takes one of mirror|flat, not 'flta'; did you"),
    ("options:\n  jobs: -1", "2:3: 'jobs' takes a whole number"),
    ("options:\n  dry-run: maybe", "2:3: 'dry-run' takes true or false, not 'maybe'"),
    ("options:\n  vars: [a]", "2:3: 'vars' takes a map"),
    ("options:\n  vars:\n    a: {{ b }}", "3:9: a key must be text; put quotes"),
    ("options:\n  include: *.sql", "2:13: invalid YAML"),
    ("options:\n  jobs: 1\n  jobs: 2", "3:3: 'jobs' is already given on line 2"),
    ("options:\n\tjobs: 1", "indent with spaces, not tabs"),
    ("extends:\u00a0migrate\noptions: {}", "the no-break space at 1:9 is not a space"),
    ("```yaml\nextends: migrate", "remove a Markdown fence"),
    ("options: {}\n---\noptions: {}", "3:1: a second YAML document"),
    ("stages: [link.egdes]", "1:10: no loaded plugin has the stage 'link.egdes'; did you mean"),
    ("stages: [{use: link.edges, befor: x}]", "unknown key 'befor'; did you mean 'before'?"),
    ("stages: [{before: link.edges}]", "a stage is a name, {remove: NAME}, or"),
    ("stages: [{use: link.edges, replace: bigquery.lexer}]", "cannot replace the lexer"),
    ("stages: [{remove: bigquery.lexer}]", "the pipeline has no lexer"),
    ("stages: [link.identity]", "no earlier pass provides; put 'link.identity' before it"),
    ("options: {}".encode("utf-16"), "not UTF-8 text at line 1, column 1"),
    ("a: " + "[" * 1_000_000, "nest deeper than the limit of 64"),
    (BOMB, "with its aliases expanded, the file is larger than the limit"),
    ("#" * (5 << 20), "larger than the limit of 4 MiB"),
]


@pytest.mark.parametrize(("text", "message"), WRONG, ids=[message for _, message in WRONG])
def test_a_wrong_file_gets_its_place_and_cause(sql2sqlx, tmp_path, text, message):
    write_tree(tmp_path, {"p.yaml": text})
    assert message in sql2sqlx("--pipeline", "p.yaml", "--list-plugins", expect=2).stderr


def test_a_chain_of_extends_has_a_limit(sql2sqlx, tmp_path):
    write_tree(tmp_path, {f"{n}.yaml": f"extends: {n + 1}.yaml" for n in range(100)})
    assert "limit of 32" in sql2sqlx("--pipeline", "0.yaml", "--help", expect=2).stderr


def test_no_pipeline_is_picked_up_unasked(sql2sqlx, tmp_path):
    names = ["convert", "convert.yaml", "sql2sqlx.yaml"]
    write_tree(tmp_path, {"a.sql": "SELECT 1", **dict.fromkeys(names, "wrong: [")})
    assert "SELECT 1" in sql2sqlx("a.sql").stdout


def test_an_option_of_another_built_in_pipeline_does_nothing(convert):
    assert list(convert("SELECT 1", options={"format": "dot"}).files) == ["input.sqlx"]
