#!/usr/bin/env python3
"""Measures sql2sqlx against a yardstick in the same run, and prints the ratios as Markdown.

Each time is the least of several runs. It exits with 1 when a ratio misses its bar.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from corpus import FILES, STATEMENT, write_corpus
from measure import Command, CommandFailed, best_times, instructions, peak_bytes
from shapes import (
    PIPELINE,
    RENDERED_SHAPES,
    SHAPES,
    Files,
    added_columns,
    pattern_rules,
    wide_views,
)

HERE = Path(__file__).resolve().parent
CONVERT = ("--dry-run", "-q", "-j", "1")
LINEAGE = ("--pipeline", str(HERE / "lineage.yaml"), "--format", "json", "-q", "-j", "1")
LOGIC = re.compile(rb"\{%|\{\{[^}]*[(|]")
MEGABYTE = 1e6
# Ten times the input takes a quadratic program 100 times as long. A linear one takes a little
# over 10, since the larger input fits no cache.
GROWTH_BAR = 25
PATIENCE = ("timeout", "60")


@dataclass
class Row:
    measure: str
    figure: float
    yardstick: float
    unit: str = "s"
    at_most: float | None = None
    at_least: float | None = None

    @property
    def ratio(self) -> float:
        return self.figure / self.yardstick

    @property
    def holds(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or float("inf"))

    def __str__(self) -> str:
        bar = f"≤ {self.at_most}" if self.at_most else f"≥ {self.at_least}" if self.at_least else ""
        figures = [f"{value:.4g} {self.unit}" for value in (self.figure, self.yardstick)]
        cells = [
            self.measure,
            *figures,
            f"{self.ratio:.2f}",
            bar + ("" if self.holds else " missed"),
        ]
        return f"| {' | '.join(cells)} |"


@dataclass
class Bench:
    options: argparse.Namespace
    scratch: Path

    def __post_init__(self) -> None:
        self.corpus = self.scratch / "corpus"
        self.paths = write_corpus(self.corpus, self.options.files)

    def command(self, *arguments: str | Path) -> Command:
        return [self.options.binary, *arguments]

    def speed(self) -> Iterator[Row]:
        one_thread = self.command(self.corpus, *CONVERT)
        two_threads = self.command(self.corpus, "--dry-run", "-q", "-j", "2")
        md5, one, two = best_times(
            ["md5sum", *self.paths], one_thread, two_threads, rounds=self.options.rounds
        )
        yield Row("`--dry-run -j 1` against `md5sum`", one, md5, at_most=6)
        yield Row("`-j 1` against `-j 2`", one, two, at_least=1.6)
        size = sum(path.stat().st_size for path in self.paths) / MEGABYTE
        peak = peak_bytes(one_thread) / MEGABYTE
        yield Row("Peak memory against the input", peak, size, "MB", at_most=4)

    def writing(self) -> Iterator[Row]:
        with tempfile.TemporaryDirectory(dir=self.options.tmpfs) as folder:
            written, copied = Path(folder, "written"), Path(folder, "copied")
            ours, copy = best_times(
                self.command(self.corpus, "-q", "-o", written),
                ["cp", "-r", written, copied],
                rounds=self.options.rounds,
                tidy=lambda: list(map(shutil.rmtree, (written, copied))),
            )
        yield Row("Converting and writing against `cp -r` of the result", ours, copy, at_most=1.5)

    def start(self) -> Iterator[Row]:
        small = self.scratch / "small.sql"
        small.write_text(STATEMENT.format(chain=0, step=0, source="raw.orders"))
        ours, true = best_times(self.command(small), ["/bin/true"], rounds=50 * self.options.rounds)
        yield Row("One small file against `/bin/true`", ours * 1e3, true * 1e3, "ms", at_most=10)

    def scale(self) -> Iterator[Row]:
        write_corpus(self.scratch / "tenfold", 10 * self.options.files)
        commands = [self.command(self.scratch / name, *CONVERT) for name in ("tenfold", "corpus")]
        large, small = best_times(*commands, rounds=self.options.rounds)
        yield Row("Ten times the corpus against the corpus: time", large, small, at_most=11)
        large, small = (peak_bytes(command) / MEGABYTE for command in commands)
        yield Row("Ten times the corpus against the corpus: memory", large, small, "MB", at_most=11)

    def write_input(self, files: Files) -> Command:
        """The arguments that read the files."""
        (self.scratch / "shape").mkdir(exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=self.scratch / "shape"))
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text, encoding="utf-8")
        return [folder, "--pipeline", folder / PIPELINE] if PIPELINE in files else [folder]

    def count(self) -> Iterator[Row]:
        paths = write_corpus(self.scratch / "counted", min(self.options.files, 6))
        counted = instructions(self.command(self.scratch / "counted", *CONVERT))
        size = sum(path.stat().st_size for path in paths)
        yield Row("Instructions of `--dry-run -j 1` against bytes", counted, size, "", at_most=72)

    def columns(self) -> Iterator[Row]:
        size = self.options.size // 10
        for measure, files, form in (
            (f"{size:,} ADD COLUMN statements", added_columns(size), "json"),
            (f"{size // 2:,} views of {size // 10:,} columns", wide_views(size // 2), "tree"),
        ):
            command = self.command(*self.write_input(files), *LINEAGE, "--format", form)
            peak = peak_bytes(command) / MEGABYTE
            yield Row(f"Memory for the lineage of {measure}", peak, 200, "MB", at_most=1)

    def rules(self) -> Iterator[Row]:
        size = self.options.size * 6 // 100
        inputs = [self.write_input(pattern_rules(count)) for count in (size, size // 10)]
        commands = [self.command(*each, *CONVERT) for each in inputs]
        large, small = best_times(*commands, rounds=self.options.rounds)
        yield Row(f"{size:,} files and patterns against {size // 10:,}", large, small, at_most=20)

    def growth(self) -> Iterator[Row]:
        page = (*CONVERT, "--report-format", "html", "--report", f"{self.scratch}/review.html")
        jobs = {"conversion": CONVERT, "lineage": LINEAGE, "review page": page}
        for name in (name for name in SHAPES if self.options.shape in name):
            size = self.options.size // (10 if name in RENDERED_SHAPES else 1)
            inputs = [self.write_input(SHAPES[name](count)) for count in (size, size // 10)]
            for job, flags in jobs.items():
                measure = f"{size:,} against {size // 10:,}: {name}, {job}"
                commands = [[*PATIENCE, *self.command(*each, *flags)] for each in inputs]
                try:
                    large, small = best_times(*commands, rounds=min(self.options.rounds, 3))
                except CommandFailed as failure:
                    measure, large, small = f"{measure} ({failure})", float("nan"), float("nan")
                yield Row(measure, large, small, at_most=GROWTH_BAR)
            shutil.rmtree(self.scratch / "shape")

    def real(self) -> Iterator[Row]:
        for folder in self.options.real:
            md5, conversion, lineage = best_times(
                ["md5sum", *sorted(folder.rglob("*.sql"))],
                self.command(folder, *CONVERT),
                self.command(folder, *LINEAGE),
                rounds=self.options.rounds,
                accepted=(0, 1),  # a real estate may hold a file that is refused
            )
            yield Row(f"{folder}: `--dry-run -j 1` against `md5sum`", conversion, md5)
            if "count" in self.options.only:
                size = sum(path.stat().st_size for path in folder.rglob("*.sql"))
                counted = instructions(self.command(folder, *LINEAGE))
                yield Row(f"{folder}: instructions of lineage against bytes", counted, size, "")
            if self.options.sqlglot:
                script = [self.options.sqlglot, HERE / "time_sqlglot.py", folder]
                peer = json.loads(subprocess.check_output(script))
                for job, ours in (("parse", conversion), ("lineage", lineage)):
                    yield Row(
                        f"{folder}: sqlglot {peer['version']}'s {job}, which refused "
                        f"{peer[job]['refused']} files, against our "
                        + ("conversion" if job == "parse" else "lineage"),
                        peer[job]["seconds"],
                        ours,
                        at_least=100 if job == "lineage" else None,
                    )

    def logic(self) -> Iterator[Row]:
        """Rendering may cost half again as much as the engine and the rest of the work do apart."""
        if not self.options.logic:
            return
        folder, pipeline = self.options.logic
        command = self.command(folder, "--pipeline", pipeline, *CONVERT)
        paths = [path for path in sorted(folder.rglob("*.sql")) if LOGIC.search(path.read_bytes())]
        ours, unrendered, engine = best_times(
            ["env", f"SQL2SQLX_PYTHON={sys.executable}", *command],
            ["env", "SQL2SQLX_PYTHON=/bin/false", *command],
            [sys.executable, HERE / "time_jinja.py", *paths],
            rounds=self.options.rounds,
            accepted=(0, 1),
        )
        yield Row(
            f"{folder} with its logic, against Jinja2 alone on those {len(paths)} files "
            f"({engine:.3f} s) plus converting without it ({unrendered:.3f} s)",
            ours,
            engine + unrendered,
            at_most=1.5,
        )

    def verify(self) -> Iterator[Row]:
        """`dataform compile` takes minutes on a large project, so there is one round."""
        if not self.options.verify:
            return
        folder, pipeline = self.options.verify
        project, modules = self.scratch / "project", HERE.parents[1] / "node_modules"
        command = self.command(folder, "--pipeline", pipeline, "-o", project / "definitions", "-q")
        subprocess.run([*command, "--init-project"], check=False)
        # With a core of its own and no version in its settings, the project needs no network.
        shutil.copytree(modules / "@dataform/core", project / "node_modules/@dataform/core")
        (project / "package.json").write_text("{}")
        settings = project / "workflow_settings.yaml"
        settings.write_text(re.sub(r"dataformCoreVersion.*\n", "", settings.read_text()))
        ours, theirs = best_times(
            [*command, "--overwrite", "--verify"],
            [modules / ".bin/dataform", "compile", project, "--json", "--timeout", "1h"],
            rounds=1,
        )
        yield Row(f"{folder}: all of `--verify` against one compile", ours, theirs, at_most=0.33)


PARTS = (
    "speed",
    "count",
    "writing",
    "start",
    "scale",
    "columns",
    "rules",
    "growth",
    "real",
    "logic",
    "verify",
)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--binary", type=Path, default=HERE.parents[1] / "build/bin/sql2sqlx")
    add("--only", nargs="+", choices=PARTS, default=PARTS, help="the parts to run")
    add("--rounds", type=int, default=5, help="runs of each command")
    add("--files", type=int, default=FILES, help="files in the corpus")
    add("--size", type=int, default=100_000, help="the larger size of each growth shape")
    add(
        "--shape", default="", metavar="WORD", help="only the growth shapes with this in their name"
    )
    add("--tmpfs", type=Path, default="/dev/shm", help="where to write; it takes 800 MB")
    add("--real", type=Path, nargs="+", default=[], metavar="FOLDER", help="folders of real SQL")
    add("--logic", type=Path, nargs=2, metavar=("FOLDER", "PIPELINE"), help="Jinja with logic")
    add("--verify", type=Path, nargs=2, metavar=("FOLDER", "PIPELINE"), help="SQL to verify")
    add("--sqlglot", metavar="PYTHON", help="a Python with sqlglot 28 or later, for --real")
    return parser.parse_args()


def main() -> int:
    options = parse_arguments()
    print("| Measure | First | Second | Ratio | Bar |\n|---|--:|--:|--:|---|")
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(options, Path(scratch))
        for part in options.only:
            for row in getattr(bench, part)():
                print(row, flush=True)
                missed = missed or not row.holds
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
