"""Installs and packages: each works from anywhere, with nothing else of the project at hand."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from harness import REPOSITORY, read_tree, run_program, write_tree

# A program built without a sanitizer cannot load a library built with one.
pytestmark = pytest.mark.unsanitized

PROGRAM = """
#include <sql2sqlx/sql2sqlx.h>
#include <stdio.h>

int main(void) {
    s2x_session *session = s2x_session_open(NULL, NULL);
    s2x_result *result = s2x_convert_string(session, "q.sql", "SELECT 1", 8);
    puts(s2x_result_error(result) ? s2x_result_error(result) : s2x_result_output(result, 0)->path);
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.20)
project(outside C)
find_package(sql2sqlx 0.1 REQUIRED)
sql2sqlx_add_plugin(probe probe.c)
add_executable(program program.c)
target_link_libraries(program sql2sqlx::sql2sqlx)
"""


def shell(*command, **settings):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **settings)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def outside(tmp_path):
    shutil.copy(REPOSITORY / "tests" / "plugins" / "probe.c", tmp_path)
    pipeline = "extends: convert\nplugins: [./probe.so]\nstages: [probe.first]"
    return write_tree(
        tmp_path, {"CMakeLists.txt": PROJECT, "program.c": PROGRAM, "p.yaml": pipeline}
    )


def assert_probe_works(prefix, folder):
    binary = prefix / "bin" / "sql2sqlx"
    run = run_program("-", "--pipeline", folder / "p.yaml", stdin="SELECT 1", binary=binary)
    assert 'type: "assertion"' in run.stdout


def test_cmake_builds_a_plugin_and_a_program(prefix, outside):
    shell("cmake", ".", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=outside)
    shell("cmake", "--build", outside)
    assert shell(outside / "program") == "q.sqlx\n"
    assert_probe_works(prefix, outside)


def test_pkg_config_builds_a_plugin_and_a_program_in_cxx(prefix, outside):
    def flags(module):
        env = {**os.environ, "PKG_CONFIG_PATH": prefix / "lib" / "pkgconfig"}
        return shell("pkg-config", "--cflags", "--libs", module, env=env).split()

    shell("cc", "-shared", "probe.c", "-o", "probe.so", *flags("sql2sqlx-plugin"), cwd=outside)
    assert_probe_works(prefix, outside)
    shell("c++", "-x", "c++", "program.c", "-o", "program", *flags("sql2sqlx"), cwd=outside)
    assert shell(outside / "program", env={"LD_LIBRARY_PATH": prefix / "lib"}) == "q.sqlx\n"


def test_python_converts_through_ctypes(prefix):
    example = prefix / "share/doc/sql2sqlx/sdk/examples/python/convert.py"
    sql = "CREATE OR REPLACE TABLE d.a AS SELECT 'é' AS x;\nSELECT * FROM d.a"
    printed = shell(sys.executable, example, prefix / "lib" / "libsql2sqlx.so.1", input=sql)
    for part in ("== a.sqlx", '"from_python"', "'é'", '${ref("d", "a")}', "line 2: ORPHAN_SELECT"):
        assert part in printed


def test_the_library_exports_its_header_and_nothing_else(prefix):
    library = prefix / "lib" / "libsql2sqlx.so"
    header = (prefix / "include" / "sql2sqlx" / "sql2sqlx.h").read_text()
    symbols = shell("nm", "--dynamic", library)
    exported = set(re.findall(r" [B-TV-Z] (\w+)", symbols))
    assert exported == set(re.findall(r"S2X_EXPORT [^(]*\b(s2x_\w+)\(", header))
    assert not re.search(r" U (_?exit|abort|stdout|stderr|printf|puts|signal)\b", symbols)
    assert re.search(r"SONAME +libsql2sqlx.so.1\n", shell("objdump", "-p", library))


def test_the_man_page_and_completion_cover_every_pipeline(prefix):
    manual = (prefix / "share/man/man1/sql2sqlx.1").read_text().replace("\\-", "-")
    bash = (prefix / "share/bash-completion/completions/sql2sqlx").read_text()
    zsh = (prefix / "share/zsh/vendor-completions/_sql2sqlx").read_text()
    for text in (manual, bash, zsh):
        assert "--init-project" in text
        assert "--select" in text


@pytest.mark.skipif(not (REPOSITORY / ".git").exists(), reason="needs a git checkout")
@pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs Debian's packaging tools")
def test_a_clone_and_its_packages_work_with_the_checkout_gone(tmp_path):
    clone, build, example = tmp_path / "clone", tmp_path / "build", "share/doc/sql2sqlx/examples"
    shell("git", "clone", "--quiet", REPOSITORY.as_uri(), clone)
    shell("cmake", "-S", clone, "-B", build, "-G", "Ninja", "-DCMAKE_BUILD_TYPE=None")
    shell("cmake", "--build", build, "--target", "package")
    shutil.rmtree(clone)
    build = build.rename(tmp_path / "moved build")
    deb, tarball = next(build.glob("*.deb")), next(build.glob("*.tar.gz"))
    shell("dpkg-deb", "--extract", deb, tmp_path / "deb")
    shell("tar", "-xf", tarball, "-C", tmp_path)
    unpacked = tmp_path / tarball.name.removesuffix(".tar.gz")
    depends = shell("dpkg-deb", "--field", deb, "Depends")
    for package in ("libyaml", "libjansson", "libpcre2", "libffi"):
        assert package in depends

    def converted(root):
        (tmp_path / "link").unlink(missing_ok=True)
        (tmp_path / "link").symlink_to(root / "bin" / "sql2sqlx")
        assert f" {root}/lib/" in run_program("--list-plugins", binary=tmp_path / "link").stdout
        out = tmp_path / "out" / root.name
        run_program(unpacked / example / "warehouse", "-o", out, binary=tmp_path / "link", cwd="/")
        return read_tree(out)

    from_build = converted(build)
    assert any("${ref(" in text for text in from_build.values())
    shutil.rmtree(build)
    assert converted(tmp_path / "deb" / "usr") == converted(unpacked) == from_build


def test_the_program_in_the_manual_runs(prefix, tmp_path):
    page = (REPOSITORY / "docs" / "embedding.md").read_text()
    write_tree(tmp_path, {"main.c": re.search(r"```c\n(.*?)```", page, re.DOTALL)[1]})
    library = (f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lsql2sqlx")
    shell("cc", "main.c", f"-I{prefix}/include", *library, cwd=tmp_path)
    assert shell(tmp_path / "a.out").startswith('orders.sqlx\nconfig {\n  type: "table"')
