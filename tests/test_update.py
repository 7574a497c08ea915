"""Converting again into a project that people have edited: --update, and --overwrite's copies."""

import json
import os
import resource
import shutil
import subprocess

import pytest
import yaml
from harness import BINARY, built_plugin, read_tree, write_tree

MANIFEST = ".sql2sqlx-manifest"
TAGS = ('type: "table",', 'type: "table",\n  tags: ["mine"],')


def table(name, y=2):
    return f"CREATE OR REPLACE TABLE d.{name} AS\nSELECT\n  1 AS x,\n  0 AS gap,\n  {y} AS y;\n"


class Project:
    """sql/, converted to p/definitions/."""

    def __init__(self, folder, run, files, *flags):
        self.folder, self.run, self.flags = folder, run, flags
        self.sql = write_tree(folder / "sql", files)
        self.out = folder / "p/definitions"
        self.settings = folder / "p/workflow_settings.yaml"
        self.convert("--init-project")

    def convert(self, *flags, **settings):
        """The codes that concern the output, each with its message."""
        arguments = ("sql", "-o", "p/definitions", "--report", "-", *self.flags, *flags)
        self.report = json.loads(self.run(*arguments, **settings).stdout)
        return [(w["code"], w["message"]) for w in self.report["warnings"] if not w["path"]]

    def update(self, *flags, **settings):
        return [code for code, _ in self.convert("--update", *flags, **settings)]

    def edit(self, name, old, new):
        text = (self.out / name).read_text()
        assert old in text, text
        (self.out / name).write_text(text.replace(old, new))

    def forget_texts(self):
        """Leaves the manifest as release 0.1 wrote it."""
        lines = (self.out / MANIFEST).read_text().split("\n\n")[0].splitlines()
        (self.out / MANIFEST).write_text("".join(f"{x}\n" for x in lines if ".." not in x))

    @property
    def files(self):
        return read_tree(self.out)


@pytest.fixture
def make(tmp_path, sql2sqlx):
    return lambda files, *flags: Project(tmp_path, sql2sqlx, files, *flags)


@pytest.fixture
def project(make):
    return make({"a.sql": table("a"), "b.sql": table("b")})


def test_an_edit_stays_and_an_unedited_file_follows_its_source(project):
    project.edit("a.sqlx", *TAGS)
    edited = project.files["a.sqlx"]
    write_tree(project.sql, {"b.sql": table("b", 5), "c.sql": table("c")})
    for _ in range(2):
        assert project.update() == ["UPDATE_KEPT_EDITS"]
        assert project.files["a.sqlx"] == edited
    assert "5 AS y" in project.files["b.sqlx"]
    assert list(project.files) == ["a.sqlx", "b.sqlx", "c.sqlx"]


@pytest.mark.parametrize("saved_on_windows", [False, True])
def test_changes_on_both_sides_are_merged_time_after_time(project, saved_on_windows):
    project.edit("a.sqlx", *TAGS)
    project.edit("a.sqlx", "SELECT", "SELECT -- 100% mine")
    for y in (5, 6):
        for path in project.out.iterdir() if saved_on_windows else ():
            path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        # The comment moves the statement down, which changes the line above the edited one.
        write_tree(project.sql, {"a.sql": "\n" * y + table("a", y), "b.sql": table("b", y)})
        assert project.update() == ["UPDATE_KEPT_EDITS"]
        for words in ('["mine"]', "100% mine", f"{y} AS y", f"a.sql:{y + 1} "):
            assert words in project.files["a.sqlx"]
    assert list(project.files) == ["a.sqlx", "b.sqlx"]


@pytest.fixture
def conflict(project):
    project.edit("a.sqlx", "2 AS y", "22 AS y")
    write_tree(project.sql, {"a.sql": table("a", 33)})
    assert project.update(expect=3) == ["UPDATE_CONFLICT"]
    return project


def test_a_conflict_leaves_the_edit_live_until_it_is_dealt_with(conflict):
    for y in (33, 44):
        write_tree(conflict.sql, {"a.sql": table("a", y)})
        assert conflict.update(expect=3) == ["UPDATE_CONFLICT"]
        assert "22 AS y" in conflict.files["a.sqlx"]
        assert f"{y} AS y" in conflict.files["a.sqlx.new"]
    (conflict.out / "a.sqlx.new").unlink()
    write_tree(conflict.sql, {"a.sql": table("a", 44).replace("1 AS x", "7 AS x")})
    assert conflict.update() == ["UPDATE_KEPT_EDITS"]
    assert "7 AS x,\n  0 AS gap,\n  22 AS y" in conflict.files["a.sqlx"]
    assert list(conflict.files) == ["a.sqlx", "b.sqlx"]


@pytest.mark.parametrize(("edit", "source", "live"), [(33, 33, 33), (2, 33, 33), (22, 2, 22)])
def test_a_conflict_ends_when_one_side_gives_way(conflict, edit, source, live):
    conflict.edit("a.sqlx", "22 AS y", f"{edit} AS y")
    write_tree(conflict.sql, {"a.sql": table("a", source)})
    conflict.update()
    assert f" {live} AS y" in conflict.files["a.sqlx"]
    assert list(conflict.files) == ["a.sqlx", "b.sqlx"]


def test_work_on_the_offered_text_is_not_lost(conflict):
    conflict.edit("a.sqlx.new", "33 AS y", "half done")
    assert "OUTPUT_BACKED_UP" in conflict.update(expect=3)
    assert "half done" in conflict.files["a.sqlx.new.bak"]


def test_a_hand_written_file_in_the_way_is_a_conflict(project):
    write_tree(project.out, {"c.sqlx": "SELECT 4242"})
    write_tree(project.sql, {"c.sql": table("c")})
    for _ in range(2):
        assert project.update(expect=3) == ["UPDATE_CONFLICT"]
        assert project.files["c.sqlx"] == "SELECT 4242"


def test_a_released_manifest_tells_which_side_changed(make):
    project = make({f"{name}.sql": table(name) for name in "abcd"})
    project.forget_texts()
    for name in "acd":
        project.edit(f"{name}.sqlx", *TAGS)
    (project.sql / "d.sql").unlink()
    write_tree(project.sql, {"b.sql": table("b", 5), "c.sql": table("c", 5), "x/d.sql": table("d")})
    project.update(expect=3)
    assert list(project.files) == ["a.sqlx", "b.sqlx", "c.sqlx", "c.sqlx.new", "x/d.sqlx"]
    assert [name for name, text in project.files.items() if "5 AS y" in text] == [
        "b.sqlx",
        "c.sqlx.new",
    ]
    assert all("mine" in project.files[name] for name in ("a.sqlx", "c.sqlx", "x/d.sqlx"))


def test_a_damaged_base_is_no_base(project):
    project.edit(MANIFEST, "|  0 AS gap,", "|  9 AS gap,")
    project.edit("a.sqlx", *TAGS)
    write_tree(project.sql, {"a.sql": table("a", 5)})
    assert project.update(expect=3) == ["UPDATE_CONFLICT"]


SCRIPT = "DECLARE n INT64;\nSET n = 1;\nDELETE FROM raw.log\nWHERE level = n;\n"


@pytest.mark.parametrize(
    ("before", "after", "moved"),
    [
        (table("a"), table("a", 5), "new/a.sqlx"),
        (table("a"), table("renamed"), "new/renamed.sqlx"),
        (SCRIPT, SCRIPT, "new/z.sqlx"),
        (SCRIPT, SCRIPT.replace("level = n", "level > n"), "new/z.sqlx"),
    ],
)
def test_edits_follow_a_renamed_source(make, before, after, moved):
    project = make({"old/a.sql": before, "old/b.sql": table("b", 9)})
    project.edit("old/a.sqlx", "config {", "-- mine\nconfig {")
    shutil.rmtree(project.sql)
    write_tree(project.sql, {"new/z.sql": after, "new/b.sql": table("b", 9)})
    project.update()
    project.run("sql", "-o", "clean")
    clean = read_tree(project.folder / "clean")
    assert project.files == {**clean, moved: "-- mine\n" + clean[moved]}
    assert sorted(os.listdir(project.out)) == [MANIFEST, "new"]


def inserts(*numbers):
    return {"log.sql": "".join(f"INSERT INTO d.log (n) VALUES ({n});\n" for n in numbers)}


def mark_each_insert(project):
    for name, text in project.files.items():
        number = text.split("VALUES (")[1].split(")")[0]
        (project.out / name).write_text(f"-- about {number}\n{text}")


def notes_on_inserts(project):
    return {
        text.split("VALUES (")[1].split(")")[0]: text.split("config")[0]
        for text in project.files.values()
    }


def test_edits_stay_with_their_statement_when_names_shift(make):
    project = make(inserts(1, 2))
    mark_each_insert(project)
    write_tree(project.sql, inserts(0, 1, 2))
    project.update()
    assert notes_on_inserts(project) == {"0": "", "1": "-- about 1\n", "2": "-- about 2\n"}
    assert len(project.files) == 3


def test_an_unrelated_file_gets_no_edits_of_a_removed_one(project):
    project.edit("a.sqlx", *TAGS)
    (project.sql / "a.sql").unlink()
    write_tree(project.sql, {"c.sql": table("c", 7)})
    assert project.update("--prune") == ["STALE_OUTPUT_KEPT"]
    assert ["mine" in text for text in project.files.values()] == [True, False, False]


def test_a_file_that_people_moved_is_updated_where_it_is(project):
    (project.out / "a.sqlx").rename(project.out / "mine.sqlx")
    for y in (5, 6):
        write_tree(project.sql, {"a.sql": "\n" * y + table("a", y)})
        assert project.update() == []
        assert list(project.files) == ["b.sqlx", "mine.sqlx"]
        assert f"{y} AS y" in project.files["mine.sqlx"]


def test_a_deleted_file_stays_deleted_until_its_source_changes(project):
    (project.out / "a.sqlx").unlink()
    assert project.update() == ["UPDATE_LEFT_DELETED"]
    write_tree(project.sql, {"a.sql": table("a", 5)})
    assert project.update(expect=3) == ["UPDATE_CONFLICT"]
    assert list(project.files) == ["a.sqlx.new", "b.sqlx"]


def test_check_shows_what_an_update_would_change(project):
    project.edit("a.sqlx", *TAGS)
    project.update("--check")
    write_tree(project.sql, {"a.sql": table("a", 5)})
    before = project.files
    project.update("--check", expect=3)
    assert project.files == before


def test_update_wins_over_overwrite(project):
    project.edit("a.sqlx", *TAGS)
    assert project.update("--overwrite") == ["UPDATE_KEPT_EDITS"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('  env: "prod"', "  env: dev # é, for now"),
        ('vars:\n  day: "1"\n  env: "prod"', "vars: {day: '1', env: dev} # é, for now"),
        ('  day: "1"\n  env: "prod"', "    # é, for now\n    day: '1'\n    env: >-\n      dev"),
    ],
)
def test_edited_settings_stay_and_new_variables_are_added(make, old, new):
    flags = ("--templates", "jinja", "--var", "env=prod", "--var", "day=1")
    project = make({"a.sql": table("a", "'{{ env }}{{ day }}'")}, *flags)
    project.edit(project.settings, old, new)
    project.edit(project.settings, "dataformCoreVersion", "# dataformCoreVersion")
    write_tree(project.sql, {"b.sql": table("b", "'{{ zone }}'")})
    assert project.update("--var", "zone=eu", "--var", "day=2") == []
    settings = yaml.safe_load(project.settings.read_text())
    assert settings["vars"] == {"day": "2", "env": "dev", "zone": "eu"}
    assert "dataformCoreVersion" not in settings
    assert "# é, for now" in project.settings.read_text()
    assert project.update("--var", "zone=eu", "--var", "env=test") == ["UPDATE_SETTING_KEPT"]
    assert yaml.safe_load(project.settings.read_text())["vars"]["env"] == "dev"


@pytest.mark.parametrize("mine", ["defaultProject: x", "vars:\ndefaultProject: x\n", "{a: b}"])
def test_settings_of_your_own_gain_only_variables(project, mine):
    project.forget_texts()
    project.settings.write_text(mine)
    write_tree(project.sql, {"c.sql": table("c", "'{{ zone }}'")})
    assert project.update("--templates", "jinja", "--var", "zone=eu") == []
    wanted = {**yaml.safe_load(mine), "vars": {"zone": "eu"}}
    assert yaml.safe_load(project.settings.read_text()) == wanted


def test_a_generated_include_keeps_its_edits_too(make):
    def files(number):
        function = f"CREATE TEMP FUNCTION f(x INT64) AS (x + {number});\n"
        return {f"{name}.sql": function + table(name, "f(1)") for name in "ab"}

    project = make(files(1), "--pipeline", "native", "--default-project", "p")
    (include,) = (project.folder / "p/includes").iterdir()
    project.edit(include, "// Temporary", "// Mine. Temporary")
    write_tree(project.sql, files(2))
    assert project.update() == []
    assert "Mine" in include.read_text() and "x + 2" in include.read_text()
    project.edit(include, "x + 2", "x + 22")
    write_tree(project.sql, files(3))
    for _ in range(2):
        assert project.update(expect=3) == ["UPDATE_CONFLICT"]
    include.with_suffix(".js.new").unlink()
    assert project.update() == []
    assert [code for code, _ in project.convert("--overwrite")] == ["OUTPUT_BACKED_UP"]
    assert "x + 22" in include.with_suffix(".js.bak").read_text()


def test_overwrite_keeps_a_copy_of_what_it_cannot_generate(project):
    project.edit("a.sqlx", *TAGS)
    write_tree(project.out, {"c.sqlx": "SELECT 4242", "c.sqlx.bak": "an older copy"})
    project.edit(project.settings, "US", "EU")
    write_tree(project.sql, {"b.sql": table("b", 5), "c.sql": table("c")})
    said = project.convert("--overwrite", "--init-project")
    assert [(code, message.split()[-1]) for code, message in said] == [
        ("OUTPUT_BACKED_UP", copy)
        for copy in ("a.sqlx.bak", "c.sqlx.bak2", "p/workflow_settings.yaml.bak")
    ]
    files = project.files
    assert ("mine" in files["a.sqlx"], "mine" in files["a.sqlx.bak"]) == (False, True)
    assert (files["c.sqlx.bak"], files["c.sqlx.bak2"]) == ("an older copy", "SELECT 4242")
    assert "EU" in (project.folder / "p/workflow_settings.yaml.bak").read_text()
    assert project.convert("--overwrite", "--init-project", "--default-location", "EU") == []


def test_a_full_disk_changes_nothing(conflict):
    conflict.edit("b.sqlx", *TAGS)
    write_tree(conflict.sql, {"b.sql": table("b", 5), "a.sql": table("a", 44)})
    before = (conflict.files, (conflict.out / MANIFEST).read_text())
    command = [BINARY, "sql", "-o", "p/definitions", "--update"]
    for size in (10, 400):  # too small for any file, and for the manifest alone
        run = subprocess.run(
            command,
            cwd=conflict.folder,
            capture_output=True,
            preexec_fn=lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )
        assert (run.returncode, b"cannot write" in run.stderr) == (2, True)
        assert (conflict.files, (conflict.out / MANIFEST).read_text()) == before


@pytest.mark.unsanitized
def test_a_kill_at_any_step_loses_nothing(make):
    project = make(inserts(1, 2, 3))
    mark_each_insert(project)
    shutil.rmtree(project.sql)
    write_tree(project.sql, {"new/x.sql": inserts(3)["log.sql"], **inserts(0, 1, 2)})
    shutil.copytree(project.out, project.folder / "start")
    project.update()
    finished = project.files
    assert notes_on_inserts(project) == {n: f"-- about {n}\n" * (n != "0") for n in "0123"}
    for step in range(1, 100):
        shutil.rmtree(project.out)
        shutil.copytree(project.folder / "start", project.out)
        env = {**os.environ, "LD_PRELOAD": str(built_plugin("killer")), "KILL_AT_STEP": str(step)}
        command = [BINARY, "sql", "-o", "p/definitions", "--update", "-q"]
        if subprocess.run(command, cwd=project.folder, env=env).returncode == 0:
            break
        project.update()
        assert project.files == finished, step
    assert 8 < step < 99


def test_the_report_names_what_was_really_written(project):
    project.update()
    assert [action["output"] for action in project.report["actions"]] == ["a.sqlx", "b.sqlx"]
    assert project.report["other_outputs"] == ["../workflow_settings.yaml"]


def test_another_emitter_has_its_own_paths_and_leaves_ours_listed(project):
    pipeline = (
        f"extends: convert\nplugins: [{built_plugin('plain_emitter')}]\n"
        "stages: [{remove: dataform.emit}, plain.emit]"
    )
    write_tree(project.folder, {"plain.yaml": pipeline})
    project.convert("--pipeline", "plain.yaml")
    assert [action["output"] for action in project.report["actions"]] == ["a.txt", None]
    project.edit("a.sqlx", *TAGS)
    write_tree(project.sql, {"a.sql": table("a", 5)})
    (project.sql / "b.sql").unlink()
    assert project.update("--prune") == ["UPDATE_KEPT_EDITS"]
    assert list(project.files) == ["a.sqlx", "a.txt"]
    assert " a.txt\n" in (project.out / MANIFEST).read_text()
