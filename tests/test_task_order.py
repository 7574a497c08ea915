"""What tasks say about their order, with `after` and `--order`, and about their own defaults."""

import pytest
from harness.statements import insert, table


@pytest.fixture
def convert_tasks(convert):
    """convert_tasks(files, {path: [its predecessors]})"""

    def run(files, after, *flags, **settings):
        tasks = [{"path": path, "after": earlier} for path, earlier in after.items()]
        return convert(files, *flags, options={"tasks": tasks}, **settings)

    return run


def test_every_action_waits_for_every_action_of_a_predecessor(convert_tasks):
    files = {
        "a.sql": table("d.x") + table("d.y") + table("d.z", "FROM d.y"),
        "empty.sql": "-- nothing to run, but the order passes through",
        "z.sql": table("d.one") + table("d.two", "FROM d.one") + table("d.three"),
    }
    result = convert_tasks(files, {"a.sql": ["./empty.sql"], "empty.sql": ["z.sql"]})
    graph = result.compile()
    assert graph.needs("x") == graph.needs("y") == {"two", "three"}
    assert graph.needs("z") == {"y"}


def test_long_files_stay_within_the_limit(convert_tasks):
    files = {name + ".sql": "".join(table(f"d.{name}{n}") for n in range(60)) for name in "abc"}
    result = convert_tasks(files, {"c.sql": ["a.sql", "b.sql"]})
    graph = result.compile()
    assert max(len(action.needs) for action in graph.actions) <= 50
    assert len(graph.ancestors("c0")) == len(graph.ancestors("c59")) == 120


def test_a_stated_order_is_no_guess(convert_tasks):
    files = {name: insert("d.t") for name in ("a.sql", "b.sql", "c.sql")} | {"m.sql": table("d.m")}
    chain = {"a.sql": ["m.sql"], "m.sql": ["b.sql"], "b.sql": ["c.sql"]}
    result = convert_tasks(files, chain)
    assert result.codes == []
    assert result.compile().ancestors("t_insert") == {"m", "t_insert_2", "t_insert_3"}
    fork = convert_tasks(files, {"c.sql": ["a.sql", "b.sql"]})
    assert fork.warning("ORDER_ASSUMED")["path"] == "b.sql"


def test_a_predecessor_stays_ahead_of_the_table_that_it_reads(convert_tasks):
    files = {"build.sql": table("d.t"), "save.sql": table("d.old", "FROM d.t")}
    result = convert_tasks(files, {"build.sql": ["save.sql"]})
    assert result.compile().edges == {("old", "t")}
    assert "DEPENDENCY_CYCLE" in result.codes


def test_a_file_that_moves_takes_its_successors_along(convert_tasks):
    files = {"a.sql": table("d.a", "FROM d.z"), "b.sql": table("d.b"), "z.sql": table("d.z")}
    assert convert_tasks(files, {"b.sql": ["a.sql"]}).compile().edges == {("z", "a"), ("a", "b")}


def test_one_path_stands_for_all_its_tasks(convert):
    files = {"copy.sql": insert("d.{{ name }}") + insert("d.log"), "a.sql": table("d.done")}
    tasks = [
        {"path": "copy.sql", "for-each": [{"name": "x"}, {"name": "y"}]},
        {"path": "a.sql", "after": ["copy.sql"]},
    ]
    options = {"templates": ["jinja"], "tasks": tasks, "order": "order.txt"}
    result = convert(files, options=options, beside={"order.txt": "copy.sql\na.sql"})
    assert result.codes == []
    assert len(result.compile().ancestors("done")) == 4


@pytest.mark.parametrize(
    ("after", "message"),
    [
        ({"a.sql": ["lod.sql"]}, "a.sql runs after lod.sql, which is not among the input files; did you mean 'load.sql'?"),
        ({"a.sql": ["a.sql"]}, "wait for each other, so none can start: a.sql after a.sql"),
        ({"a.sql": ["b.sql"], "b.sql": ["load.sql"], "load.sql": ["b.sql"]}, "start: b.sql after load.sql after b.sql"),
        ({"a.sql": ["load.sql"], "load.sql": ["b.sql"]}, "a.sql runs after b.sql, but the order lists it before"),
    ],
)  # fmt: skip
def test_an_impossible_order_is_an_error_with_its_place(convert_tasks, after, message):
    files = dict.fromkeys(("a.sql", "b.sql", "load.sql"), "SELECT 1")
    result = convert_tasks(files, after, "--order", "o", beside={"o": "a.sql\nb.sql"}, expect=2)
    assert message in result.stderr
    assert "pipeline.yaml:" in result.stderr


def test_a_task_names_tables_by_its_own_defaults(convert):
    files = {"eu.sql": table("orders"), "us.sql": table("orders"), "a.sql": table("d.r", "FROM eu.orders")}
    tasks = [{"path": f"{name}.sql", "default-dataset": name} for name in ("eu", "us")]
    result = convert(files, "--default-project", "p", "--default-dataset", "d", options={"tasks": tasks})
    graph = result.compile()
    assert result.codes == []
    assert {action.target for action in graph.actions} == {"p.eu.orders", "p.us.orders", "p.d.r"}
    assert graph["r"].needs == [graph["eu.orders"]]
