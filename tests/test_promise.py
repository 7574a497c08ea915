"""The promise: a project that converts with no warning leaves the same tables as its source.

Each test converts several random programs at once, each in a folder and a dataset of its own, and
runs the files and the compiled project side by side on DuckDB. SQL2SQLX_SEED picks other programs.
"""

import os
import random
import re

import pytest
from harness.programs import EVENTS, Program, arrive, as_file
from harness.warehouse import Warehouse

MIGRATE = ("--pipeline", "migrate")
EITHER_PIPELINE = pytest.mark.parametrize("pipeline", ["migrate", "native"])
INCREMENTALS = ("--insert-strategy", "incremental", "--merge-strategy", "incremental-when-safe")


@pytest.fixture
def rng():
    return random.Random(int(os.environ.get("SQL2SQLX_SEED", "1")))


@pytest.fixture
def convert_in_order(convert):
    def run(files, *flags, **settings):
        order = {"order.txt": "\n".join(files)}
        flags = ("--default-project", "p", "--order", "order.txt", *flags)
        return convert(files, *flags, beside=order, **settings)

    return run


def programs(rng, count):
    return [Program(rng, f"e{number}") for number in range(count)]


def warnings_of(result):
    return [each for each in result.report["warnings"] if each["severity"] != "note"]


def folder_of(path):
    return re.search(r"\be\d+\b", path)[0]


def actions_outside(graph, folders):
    """A declaration has no SQL, and belongs to no folder."""
    return [
        each
        for each in graph.actions
        if each.type == "declaration" or folder_of(each.sql) not in folders
    ]


def start_day(day, *warehouses):
    for warehouse in warehouses:
        warehouse.execute(arrive(day))


def run_both(files, graph, rng, days, taken_over_after=0):
    """Yields the tables of the source and of the project after each day."""
    source, project = Warehouse(), Warehouse()
    for number, day in enumerate(days):
        start_day(day, source, project)
        source.run_files(files.values())
        if number < taken_over_after:
            project.run_files(files.values())
        else:
            project.run_project(graph, rng)
            yield source.tables(), project.tables()


def assert_same_tables(files, graph, rng, days, taken_over_after=0):
    for expected, found in run_both(files, graph, rng, days, taken_over_after):
        assert found == expected


def test_any_schedule_in_a_given_order(convert_in_order, rng):
    files = {
        f"{program.dataset}/{number}.sql": as_file(program.statements(2))
        for program in programs(rng, 4)
        for number in rng.sample(range(10), 5)
    }
    result = convert_in_order(files)
    assert warnings_of(result) == []
    graph = result.compile()
    assert_same_tables(files, graph, rng, days=[1, 2])

    for action in graph.actions:  # the engine does notice when edges are missing
        action.needs = [need for need in action.needs if "CREATE" in need.sql]
    with pytest.raises(AssertionError):
        assert_same_tables(files, graph, rng, days=[1, 2])


@EITHER_PIPELINE
def test_any_schedule_in_the_inferred_order(convert, rng, pipeline):
    files = {}
    for program in programs(rng, 4):
        for name in rng.sample("abcdefgh", 5):
            program.writable = []  # so each table has one builder, and no order is a guess
            files[f"{program.dataset}/{name}.sql"] = as_file(program.statements(2))
    result = convert(files, "--default-project", "p", "--pipeline", pipeline)
    assert warnings_of(result) == []
    assert_same_tables(files, result.compile(), rng, days=[1, 2])


@pytest.mark.parametrize("taken_over_after", [0, 1], ids=["from nothing", "taking over"])
def test_any_day(convert_in_order, rng, taken_over_after):
    files = {
        f"{program.dataset}/{number}.sql": as_file(program.statements(1, *[program.load] * 8))
        for program in programs(rng, 4)
        for number in range(4)
    }
    graph = convert_in_order(files, *MIGRATE, *INCREMENTALS).compile()
    assert sum(action.type == "incremental" for action in graph.actions) >= 2
    assert_same_tables(files, graph, rng, [1, 2, 2], taken_over_after)


@pytest.mark.parametrize("taken_over_after", [0, 1], ids=["from nothing", "taking over"])
def test_any_day_with_native(convert_in_order, rng, taken_over_after):
    files = {
        f"{program.dataset}/{number}.sql": as_file(program.statements(1, *[program.load] * 8))
        for program in programs(rng, 4)
        for number in range(4)
    }
    result = convert_in_order(files, "--pipeline", "native")
    assert len(result.warnings("TABLE_FOLDED")) >= 2
    assert_same_tables(files, result.compile(), rng, [1, 2, 2], taken_over_after)


def with_watermark(program, statements_between):
    """The file reads a table that it rebuilds at its end."""
    mark = f"{program.dataset}.mark"
    start = [f"CREATE TABLE IF NOT EXISTS {mark} (id INT64, v INT64)"]
    start += program.rebuild(mark, EVENTS)
    end = f"CREATE OR REPLACE TABLE {mark} AS {program.query(program.readable[1])}"
    return [*start, *statements_between(), end]


@pytest.mark.parametrize("pipeline", ["convert", "native"])
def test_a_failure_and_a_second_attempt(convert_in_order, rng, pipeline):
    files, doomed = {}, set()
    for program in programs(rng, 6):
        statements = with_watermark(program, lambda program=program: program.statements(4))
        files[f"{program.dataset}.sql"] = as_file(statements)
        doomed.add(rng.choice(re.findall(r"\+ \d{6},", as_file(statements[2:]))))
    graph = convert_in_order(files, "--pipeline", pipeline).compile()
    source, project = Warehouse(), Warehouse()
    for day, failing in [(1, set()), (2, doomed), (2, set())]:
        start_day(day, source, project)
        source.fails = project.fails = lambda sql, marks=failing: any(map(sql.count, marks))
        source.run_files(files.values(), check=False)
        project.run_project(graph, rng, check=False)
        assert len(source.errors) == len(project.errors) == len(failing)
    assert project.tables() == source.tables()


@EITHER_PIPELINE
def test_a_check_that_fails(convert_in_order, rng, pipeline):
    files = {}
    for program in programs(rng, 4):
        check = f"SELECT IF(MAX(id) > 3, ERROR('late'), 1) AS ok FROM {EVENTS}"
        check = f"CREATE OR REPLACE TABLE {program.dataset}.checked AS {check}"
        statements = [*program.statements(2), check, *program.statements(3)]
        files[f"{program.dataset}.sql"] = as_file(statements)
    graph = convert_in_order(files, "--pipeline", pipeline).compile()
    source, project = Warehouse(), Warehouse()
    for day, failures in [(1, 0), (2, len(files))]:
        start_day(day, source, project)
        source.run_files(files.values(), check=False)
        project.run_project(graph, rng, check=False)
        assert len(source.errors) == len(project.errors) == failures
        assert project.tables() == source.tables()


@EITHER_PIPELINE
def test_any_values(convert_in_order, rng, pipeline):
    """Some names spell their dataset with a variable, and some with what is its value today."""
    files, today, other = {}, {}, {}
    for program in programs(rng, 12):
        dataset, variable = program.dataset, f"{program.dataset}_home"
        today[variable], other[variable] = dataset, f"{dataset}_other"
        share = rng.choice([1, 0.8, 0.2])

        def respell(found, share=share, variable=variable):
            return f"{{{{ {variable} }}}}." if rng.random() < share else found[0]

        steps = [rng.choice([program.rebuild, program.load, program.change])() for _ in range(3)]
        for number, step in enumerate(steps):
            files[f"{dataset}/{number}.sql"] = re.sub(rf"\b{dataset}\.", respell, as_file(step))

    def rendered(values, names):
        return [re.sub(r"{{ (\w+) }}", lambda found: values[found[1]], files[n]) for n in names]

    flags = [f"--var={name}={value}" for name, value in today.items()]
    result = convert_in_order(files, "--templates", "jinja", *flags, "--pipeline", pipeline)
    result.compile()
    graph = result.compile(variables=other, check=False)
    refused = {re.search(r"\b(e\d+)_home\b", error)[1] for error in graph.errors}
    assert len(refused) <= 8
    graph.actions = actions_outside(graph, refused)
    kept = [name for name in files if folder_of(name) not in refused]

    source, project = Warehouse(), Warehouse()
    start_day(1, source, project)
    for warehouse in (source, project):  # both datasets have all the tables
        for values in (today, other):
            warehouse.run_files(
                re.sub(r"\b(e\d+)\.", lambda found, v=values: v[f"{found[1]}_home"] + ".", text)
                for text in rendered(today, kept)
            )
    start_day(2, source, project)
    source.run_files(rendered(other, kept))
    project.run_project(graph, rng)
    assert project.tables() == source.tables()


@EITHER_PIPELINE
def test_a_trial(convert_in_order, rng, pipeline):
    files = {}
    for program in programs(rng, 10):
        dataset = program.dataset
        hazard = rng.choice(["", "", "", "dataset", "wildcard"])
        start = [f"DROP SCHEMA IF EXISTS {dataset} CASCADE"] * (hazard == "dataset")
        start += program.rebuild() + program.statements(3)
        start += program.rebuild(f"`{dataset}.t1*`") if hazard == "wildcard" else []
        files[f"{dataset}.sql"] = as_file(start)
    result = convert_in_order(files, "--pipeline", pipeline)
    warned = {folder_of(each["path"]) for each in warnings_of(result)}
    assert len(warned) <= 6
    files = {name: text for name, text in files.items() if folder_of(name) not in warned}
    graph = result.compile(suffix="trial")
    graph.actions = actions_outside(graph, warned)

    fresh, shared = Warehouse(), Warehouse()
    start_day(1, shared)
    shared.run_files(files.values())
    start_day(2, fresh, shared)
    production = shared.tables()
    fresh.run_files(files.values())
    shared.run_project(graph, rng)
    trial = {re.sub(r"(e\d+)\.", r"\1_trial.", name): rows for name, rows in fresh.tables().items()}
    assert shared.tables() == production | trial
