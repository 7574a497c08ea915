"""What users built or stored with a released version still works. See releases/README.md."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, REPOSITORY, run_program

RELEASES = sorted(path for path in Path(__file__).with_name("releases").iterdir() if path.is_dir())
TODAY = REPOSITORY / "sdk" / "include"
# Plugins hold these by value or in arrays, so they cannot even grow.
FROZEN = {"text", "span", "position", "token", "tokens", "name", "substitution", "place"}
FROZEN |= {"phrase", "origin", "location", "rewriting", "reason", "passage", "trial_risk", "layer"}
FROZEN |= {"source", "guard", "node", "tree", "token_range", "property", "field_list", "field", "table"}

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def output_of(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def declarations(include):
    return "".join(
        re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
        for header in sorted(include.rglob("*.h"))
    )


def measure_layout(release, include, folder):
    """Compiles, against `include`, a program that measures all that the release declared."""
    source, lines = declarations(release / "include"), []
    for name, body in re.findall(r"struct (s2x_\w+) \{(.*?)\n\}", source, re.S):
        lines.append(f'printf("{name} %zu\\n", sizeof({name}));')
        for member in body.split(";")[:-1]:
            field = (re.search(r"\(\*(\w+)\)", member) or re.search(r"(\w+)(\[\d+\])?$", member))[1]
            measures = f"offsetof({name}, {field}), sizeof((({name} *)0)->{field})"
            lines.append(f'printf("{name}.{field} %zu+%zu\\n", {measures});')
    for constant in re.findall(r"\b(S2X_\w+) =", source):
        lines.append(f'printf("{constant} %d\\n", {constant});')
    program = folder / "layout.c"
    program.write_text(
        f"#include <sql2sqlx/sql2sqlx.h>\n#include <stdio.h>\nint main(void) {{{''.join(lines)}}}"
    )
    output_of("cc", "-I", include, program, "-o", folder / "layout")
    return output_of(folder / "layout")


def surface():
    """All that a program can name."""
    library = output_of("nm", "--dynamic", "--defined-only", BUILD / "lib" / "libsql2sqlx.so")
    pipelines = [("--pipeline", name) for name in ("convert", "lineage", "dbt")]
    plugins = "".join(run_program(*flags, "--list-plugins").stdout for flags in pipelines)
    return {
        *re.findall(r" T (s2x_\w+)", library),
        *re.findall(r"^ +([a-z]+\.[a-z-]+) ", plugins, re.M),
        *re.findall(r"--[a-z][a-z-]+", run_program("--generate", "bash").stdout),
        *re.findall(r"^## ([A-Z_]+)$", run_program("--generate", "warnings").stdout, re.M),
    }


def holds(today, stored):
    """Whether today's JSON has all that the stored one has. It may have more keys, and other words."""
    if isinstance(stored, dict):
        kept = stored.keys() - {"message", "elapsed_seconds"}
        return all(key in today and holds(today[key], stored[key]) for key in kept)
    if isinstance(stored, list):
        return len(today) == len(stored) and all(map(holds, today, stored))
    return today == stored


def run_stored_pipeline(release, include, folder, *flags):
    plugin = ("-shared", "-fPIC", "-I", include, release / "census.c", "-o", folder / "census.so")
    output_of("cc", *plugin)
    pipeline = ("--plugin-path", folder, "--pipeline", release / "pipeline.yaml")
    outputs = ("-o", folder / "definitions", "--report", folder / "report.json")
    run_program(release / "estate.sql", *pipeline, *outputs, *flags)
    return folder / "definitions"


def test_no_field_has_moved_and_no_constant_has_changed(release, tmp_path):
    stored = (release / "layout.txt").read_text()
    assert measure_layout(release, release / "include", tmp_path) == stored
    today = dict(map(str.split, measure_layout(release, TODAY, tmp_path).splitlines()))
    for name, measure in map(str.split, stored.splitlines()):
        may_grow = name.startswith("s2x_") and "." not in name and name[4:] not in FROZEN
        assert int(today[name]) >= int(measure) if may_grow else today[name] == measure, name


def test_no_function_has_changed_its_type(release):
    def functions(include):
        text = " ".join(declarations(include).split())
        return set(re.findall(r"[\w *]+(?:\(\*\w+\)| \*?s2x_\w+)\([^;{]*\);", text))

    released = functions(release / "include")
    assert len(released) > 50
    assert released <= functions(TODAY)


def test_no_symbol_stage_flag_or_code_is_gone(release):
    assert set((release / "surface.txt").read_text().split()) <= surface()


def test_a_built_in_plugin_exports_one_symbol_and_imports_none_of_ours(release):
    plugins = sorted((BUILD / "lib" / "sql2sqlx" / "plugins").glob("*.so"))
    assert len(plugins) >= 5
    for plugin in plugins:
        symbols = re.findall(r"(\w) (s2x_\w+)", output_of("nm", "--dynamic", plugin))
        assert symbols == [("T", "s2x_plugin_describe")], plugin.name


@pytest.mark.parametrize("headers", ["released", "today's"])
def test_its_plugin_and_pipeline_file_give_the_same_output(release, headers, tmp_path):
    include = release / "include" if headers == "released" else TODAY
    output = run_stored_pipeline(release, include, tmp_path)
    assert (output / "census.txt").read_text() == (release / "census.txt").read_text()
    assert (output / "large.sqlx").read_text().endswith("WHERE amount > 9 LIMIT 5\n")
    stored_report = json.loads((release / "report.json").read_text())
    assert holds(json.loads((tmp_path / "report.json").read_text()), stored_report)
    stored_lineage = json.loads((release / "lineage.json").read_text())
    assert holds(json.loads((output / "lineage.json").read_text()), stored_lineage)


def test_its_report_is_a_baseline_and_its_manifest_prunes(release, tmp_path):
    output = tmp_path / "definitions"
    output.mkdir()
    shutil.copy(release / "manifest", output / ".sql2sqlx-manifest")
    shutil.copy(release / "retired.sqlx", output)
    flags = ("--baseline", release / "report.json", "--fail-on", "note", "--overwrite", "--prune")
    run_stored_pipeline(release, release / "include", tmp_path, *flags)
    assert not (output / "retired.sqlx").exists()
