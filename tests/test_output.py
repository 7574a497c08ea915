"""Writing the output folder: running again, pruning, --check, and writes that fail."""

import os
import resource
import shutil
import signal
import subprocess

import pytest
from harness import BINARY, built_plugin, read_tree, write_tree

MANIFEST = ".sql2sqlx-manifest"


def table(name, value=1):
    return f"CREATE OR REPLACE TABLE d.{name} AS SELECT {value} AS x;\n"


@pytest.fixture
def again(sql2sqlx, tmp_path):
    """Converts sql/ to out/. again(*flags) does it once more, with --overwrite."""
    write_tree(tmp_path / "sql", {"a.sql": table("a"), "old 100%\n/b.sql": table("b")})
    sql2sqlx("sql", "-o", "out")
    return lambda *flags, **settings: sql2sqlx(
        "sql", "-o", "out", "--overwrite", *flags, **settings
    )


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def path_of_b(out):
    return next(out.rglob("b.sqlx"))


def drop_b(tmp_path):
    next((tmp_path / "sql").rglob("b.sql")).unlink()


def snapshot(folder):
    return {
        path: (path.stat().st_ino, path.read_bytes())
        for path in folder.rglob("*")
        if path.is_file()
    }


def test_a_folder_that_holds_such_files_needs_overwrite(sql2sqlx, estate, out):
    write_tree(out, {"notes.txt": "mine"})
    sql2sqlx(estate(table("a")), "-o", "out/")
    run = sql2sqlx(estate(table("b")), "-o", "out", expect=2)
    assert "such as a.sqlx; add --overwrite" in run.stderr
    assert list(read_tree(out)) == ["a.sqlx", "notes.txt"]


def test_only_files_that_differ_are_touched(again, tmp_path, out):
    before = snapshot(out)
    assert "0 written, 2 unchanged" in again().stderr
    assert snapshot(out) == before
    (out / "a.sqlx").chmod(0o640)
    write_tree(tmp_path / "sql", {"a.sql": table("a", 2)})
    assert "1 written, 1 unchanged" in again().stderr
    assert "SELECT 2" in (out / "a.sqlx").read_text()
    assert (out / "a.sqlx").stat().st_mode & 0o777 == 0o640
    assert snapshot(out)[path_of_b(out)] == before[path_of_b(out)]


def test_a_stale_file_is_reported_until_it_is_pruned(again, tmp_path, out):
    write_tree(out, {"mine.sqlx": "SELECT 1"})
    assert "STALE" not in again().stderr
    drop_b(tmp_path)
    for _ in range(2):
        assert "b.sqlx is no longer generated [STALE_OUTPUT]" in again().stderr
    pruned = again("--prune").stderr
    assert "1 pruned" in pruned
    assert "STALE" not in pruned
    assert sorted(os.listdir(out)) == [MANIFEST, "a.sqlx", "mine.sqlx"]


def test_pruning_leaves_edited_files_and_copies(again, tmp_path, out):
    shutil.copy(out / "a.sqlx", out / "copy.sqlx")
    path_of_b(out).write_text(path_of_b(out).read_text().replace("AS x", "AS X"))
    drop_b(tmp_path)
    run = again("--prune")
    assert "b.sqlx is no longer generated, and it was edited [STALE_OUTPUT_KEPT]" in run.stderr
    assert "copy.sqlx is no longer generated, and the manifest does not list it" in run.stderr
    assert len(read_tree(out)) == 3


def test_a_file_whose_mark_is_removed_becomes_the_users(again, tmp_path, out):
    path_of_b(out).write_text("SELECT 'mine now'")
    drop_b(tmp_path)
    assert "STALE" not in again("--prune").stderr
    assert path_of_b(out).read_text() == "SELECT 'mine now'"


def test_nothing_is_pruned_while_a_file_fails_or_none_is_found(again, tmp_path, out):
    again("--prune", "--include", "*.typo")
    write_tree(tmp_path / "sql", {"a.sql": "SELECT 'unclosed"})
    again("--prune", expect=1)
    assert len(read_tree(out)) == 2


def test_a_manifest_cannot_name_a_file_elsewhere(again, tmp_path, out):
    shutil.copy(out / "a.sqlx", tmp_path / "a.sqlx")
    (out / "link").symlink_to(tmp_path)
    heading, entry, *_ = (out / MANIFEST).read_text().splitlines()
    entries = [entry.replace("a.sqlx", path) for path in ("../a.sqlx", "link/a.sqlx")]
    (out / MANIFEST).write_text("\n".join([heading, *entries]))
    again("--prune")
    assert (tmp_path / "a.sqlx").exists()


def test_a_manifest_of_version_1_is_read_and_a_later_one_is_refused(again, out):
    stored = "sql2sqlx manifest 1\r\n<<<<<<< ours\r\n85944171f73967e8 50%25.sqlx\r\n"
    write_tree(out, {"50%.sqlx": "foobar", MANIFEST: stored})
    assert "1 pruned" in again("--prune").stderr
    write_tree(out, {MANIFEST: "sql2sqlx manifest 2\n"})
    assert "from a later release" in again(expect=2).stderr


def test_check_lists_what_differs_and_writes_nothing(again, sql2sqlx, tmp_path, out):
    sql2sqlx("sql", "-o", "out", "--check")
    drop_b(tmp_path)
    write_tree(tmp_path / "sql", {"a.sql": table("a", 2), "c.sql": table("c")})
    before = snapshot(tmp_path)
    run = again("--check", "--prune", "-q", expect=3)
    assert run.stderr.startswith("differs   a.sqlx (table)\nmissing   c.sqlx (table)\n")
    assert "b.sqlx is no longer generated" in run.stderr
    assert "3 files in out differ" in run.stderr
    assert "missing   a.sqlx" in sql2sqlx("sql", "-o", "none", "--check", expect=3).stderr
    assert snapshot(tmp_path) == before


def test_check_wants_the_settings_to_exist_and_lets_them_differ(again, out):
    run = again("--check", "--init-project", expect=3)
    assert run.stderr.startswith("missing   workflow_settings.yaml\n")
    write_tree(out, {"workflow_settings.yaml": "mine"})
    again("--check", "--init-project")


def test_settings_are_replaced_only_with_overwrite(sql2sqlx, estate, tmp_path):
    settings = write_tree(tmp_path / "p", {"workflow_settings.yaml": "mine"})
    arguments = (estate(table("a")), "-o", "p/definitions/", "--init-project")
    sql2sqlx(*arguments)
    assert read_tree(settings)["workflow_settings.yaml"] == "mine"
    sql2sqlx(*arguments, "--overwrite")
    assert "defaultProject" in read_tree(settings)["workflow_settings.yaml"]


@pytest.mark.parametrize(("link", "target"), [("sub", "."), ("sub/c.sqlx", "c.sqlx")])
def test_a_link_out_of_the_folder_is_refused(again, tmp_path, out, link, target):
    outside = write_tree(tmp_path / "outside", {"c.sqlx": "mine"})
    (out / link).parent.mkdir(exist_ok=True)
    (out / link).symlink_to(outside / target)
    write_tree(tmp_path / "sql", {"a.sql": table("a", 2), "sub/c.sql": table("c")})
    before = snapshot(tmp_path)
    assert "symbolic link" in again(expect=2).stderr
    assert snapshot(tmp_path) == before


def test_something_in_the_way_is_an_error(again, sql2sqlx, tmp_path, out):
    assert "Not a directory" in sql2sqlx("sql", "-o", "sql/a.sql", expect=2).stderr
    assert "cannot write the report" in again("--report", "sql", expect=2).stderr
    (out / "a.sqlx").unlink()
    (out / "a.sqlx").mkdir()
    assert "out/a.sqlx: it is not a regular file" in again(expect=2).stderr


def run_with(tmp_path, *arguments, prefix=(), limits=(), **settings):
    def limit():
        # A shell that runs the tests in the background hands them SIGINT ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        for kind, size in limits:
            resource.setrlimit(kind, (size, size))

    command = [*prefix, BINARY, "sql", *map(str, arguments)]
    return subprocess.run(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        timeout=120,
        preexec_fn=limit,
        **settings,
    )


@pytest.mark.parametrize("folder", ["out", "new"])
def test_a_write_that_runs_out_of_room_changes_nothing(again, tmp_path, folder):
    write_tree(tmp_path / "sql", {"a.sql": table("a", 2), "z.sql": table("z", "1 + " * 5000 + "1")})
    before = snapshot(tmp_path)
    run = run_with(tmp_path, "-o", folder, "--overwrite", limits=[(resource.RLIMIT_FSIZE, 4096)])
    assert (run.returncode, f"cannot write {folder}/z.sqlx" in run.stderr) == (2, True)
    assert snapshot(tmp_path) == before
    assert sorted(os.listdir(tmp_path)) == ["out", "sql"]


# Permissions bind root only once it has given up its capabilities.
AS_A_USER = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []


def test_permissions_are_reported_and_nothing_changes(again, tmp_path, out):
    if subprocess.run([*AS_A_USER, "true"], check=False).returncode:
        pytest.skip("root cannot give up its capabilities here")
    write_tree(tmp_path / "sql", {"a.sql": table("a", 2), "shut/c.sql": table("c"), "d.sql": ""})
    (out / "shut").mkdir(0o555)
    before = snapshot(out)
    run = run_with(tmp_path, "-o", "out", "--overwrite", prefix=AS_A_USER)
    assert (run.returncode, "out/shut/c.sqlx: Permission denied" in run.stderr) == (2, True)
    assert snapshot(out) == before
    for name in ("shut", "d.sql"):
        (tmp_path / "sql" / name).chmod(0)
    run = run_with(tmp_path, "--dry-run", prefix=AS_A_USER)
    (tmp_path / "sql" / "shut").chmod(0o755)
    assert (run.returncode, run.stderr.count("cannot read it: Permission denied")) == (1, 2)


def test_a_closed_pipe_and_a_full_device_are_errors(again, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as closed, open("/dev/full", "w") as full:
        for stdout, cause in ((closed, "Broken pipe"), (full, "No space left on device")):
            run = run_with(tmp_path, "--pipeline", "lineage", stdout=stdout)
            assert run.returncode == 2
            assert run.stderr == f"sql2sqlx: error: cannot write to standard output: {cause}\n"


@pytest.mark.parametrize("folder", ["out", "new"])
@pytest.mark.parametrize(
    ("deed", "number"), [("interrupt", signal.SIGINT), ("kill", signal.SIGKILL)]
)
def test_a_signal_in_mid_write_damages_nothing(again, sql2sqlx, tmp_path, folder, deed, number):
    pipeline = f"extends: convert\nplugins: [{built_plugin('probe')}]\nstages: [probe.emit]"
    write_tree(tmp_path, {"p.yaml": pipeline, "sql/a.sql": table("a", 2)})
    before = snapshot(tmp_path)
    run = run_with(
        tmp_path, "-o", folder, "--overwrite", "--pipeline", "p.yaml", "--probe-do", deed
    )
    assert run.returncode == -number
    assert before.items() <= snapshot(tmp_path).items()
    assert not (tmp_path / "new").exists()
    assert bool(list(tmp_path.rglob(".sql2sqlx-stage*"))) == (deed == "kill")
    sql2sqlx("sql", "-o", folder, "--overwrite")
    assert "SELECT 2" in (tmp_path / folder / "a.sqlx").read_text()
    assert list(tmp_path.rglob(".sql2sqlx-stage*")) == []


@pytest.mark.unsanitized
def test_any_limit_on_memory_gives_the_output_or_a_clear_error(sql2sqlx, tmp_path):
    files = {
        f"{n}.sql": "".join(table(f"t{n}_{m}", "1 + " * 400 + "1") for m in range(300))
        for n in range(8)
    }
    write_tree(tmp_path / "sql", files)
    sql2sqlx("sql", "-o", "whole")
    whole, outcomes = read_tree(tmp_path / "whole"), set()
    for megabytes in (8, 10, 12, 16, 20, 28, 40, 400):
        folder = tmp_path / str(megabytes)
        run = run_with(
            tmp_path, "-o", folder, "-j4", limits=[(resource.RLIMIT_AS, megabytes << 20)]
        )
        outcomes.add(run.returncode)
        assert run.returncode == 0 or "memory" in run.stderr, run.stderr
        assert read_tree(folder).items() <= whole.items()
        assert run.returncode != 0 or read_tree(folder) == whole
    assert {0, 2} <= outcomes <= {0, 1, 2}


@pytest.mark.unsanitized
def test_input_past_a_limit_is_refused_with_little_memory_time_and_stack(tmp_path):
    files = {"deep.sql": "SELECT " + "(" * 1_000_000, "good.sql": table("a")}
    with open(write_tree(tmp_path / "sql", files) / "huge.sql", "wb") as sparse:
        sparse.truncate(1 << 30)
    write_tree(tmp_path, {"p.yaml": "a: " + "[" * 1_000_000})
    limits = [
        (resource.RLIMIT_AS, 150 << 20),
        (resource.RLIMIT_CPU, 10),
        (resource.RLIMIT_STACK, 1 << 20),
    ]
    run = run_with(tmp_path, "-o", "out", "-j1", limits=limits)
    assert (run.returncode, list(read_tree(tmp_path / "out"))) == (1, ["a.sqlx"])
    assert "more than 1000 deep" in run.stderr and "limit of 256 MiB" in run.stderr
    run = run_with(tmp_path, "--dry-run", "--pipeline", "p.yaml", limits=limits)
    assert (run.returncode, "limit of 64" in run.stderr) == (2, True)


@pytest.mark.threads
def test_output_and_report_are_the_same_on_any_number_of_threads(convert):
    files = {
        f"{n % 7}/{n}.sql": f"CREATE TABLE d.t{n} AS SELECT * FROM d.t{n // 2}; SELECT {n}"
        for n in range(300)
    }
    results = [convert(files, "-j", jobs) for jobs in (1, 2, 16)]
    for result in results:
        assert result.files == results[0].files
        assert {**result.report, "elapsed_seconds": 0} == {
            **results[0].report,
            "elapsed_seconds": 0,
        }
    assert len({(result.definitions / MANIFEST).read_bytes() for result in results}) == 1
