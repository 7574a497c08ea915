"""Any schedule of the graph keeps every conflicting pair of statements in program order.

Random programs are run on a model that expands every view and call in the plainest way. The graph
is the real compiler's, and a pair is safe on every schedule only if one is the other's ancestor.
"""

import itertools
import random
import re
from dataclasses import dataclass, field

import pytest

ESTATES, STATEMENTS = 25, 22
TABLES, VIEWS = ["t1", "t2", "t3", "u1"], ["v1", "v2", "v3"]


@dataclass
class Step:
    sql: str
    reads: set[str]
    writes: set[str]
    creates: str = ""
    needs: set[str] = field(default_factory=set)  # what must exist by then


class Program:
    """Makes statements that are valid in the order in which they are made."""

    def __init__(self, rng, dataset):
        self.rng, self.dataset = rng, dataset
        self.existing = {"raw"}
        self.bodies = {}  # a view or a function, to what it reads

    def under(self, names):
        found, pending = set(), list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.bodies.get(name, ())
        return found

    def query(self):
        """A query, and the names that it mentions."""
        names = self.rng.choices(sorted(self.existing), k=2)
        items = [f"{self.dataset}.{name}{'()' * (name == 'f')}" for name in names]
        if self.rng.random() < 0.1 and self.existing & {"t1", "t2", "t3"}:
            items.append(f"{self.dataset}.t*")
            names += sorted(self.existing & {"t1", "t2", "t3"})
        return " UNION ALL ".join(f"SELECT * FROM {item}" for item in items), set(names)

    def step(self):
        query, named = self.query()
        reads = self.under(named)
        kind = self.rng.choice(
            ["TABLE", "TABLE", "VIEW", "VIEW", "TABLE FUNCTION", "INSERT", "INSERT", "DROP"]
        )
        if kind in ("INSERT", "DROP"):
            name = self.rng.choice(sorted(self.existing - self.bodies.keys()))
            if kind == "INSERT" or name == "raw":
                return Step(
                    f"INSERT {self.dataset}.{name} {query}", reads, {name}, "", named | {name}
                )
            self.existing.remove(name)
            return Step(f"DROP TABLE {self.dataset}.{name}", set(), {name})
        name = self.rng.choice({"TABLE": TABLES, "VIEW": VIEWS, "TABLE FUNCTION": ["f"]}[kind])
        if kind != "TABLE":
            if name in reads:
                return self.step()
            self.bodies[name] = named
        self.existing.add(name)
        head = f"CREATE OR REPLACE {kind} {self.dataset}.{name}{'()' * (name == 'f')}"
        return Step(f"{head} AS {query}", reads, {name}, name, named)


def make_files(rng, dataset):
    """Lists of steps. Some files are scripts, and some call a procedure that holds their steps."""
    program = Program(rng, dataset)
    steps = [program.step() for _ in range(STATEMENTS)]
    cuts = [0, *sorted(rng.sample(range(1, STATEMENTS), 7)), STATEMENTS]
    return [steps[start:end] for start, end in itertools.pairwise(cuts)]


def write(rng, dataset, number, steps):
    """The files for some steps. Each step is on the line after its index."""
    text = "".join(f"{step.sql};\n" for step in steps)
    stem = f"{dataset}/{number}"
    form = rng.choice(["plain", "plain", "plain", "script", "call"])
    if form == "call":
        procedure = f"{dataset}.p{number}()"
        return {
            f"{stem}.procedure.sql": f"CREATE PROCEDURE {procedure} BEGIN {text} END",
            f"{stem}.sql": f"CALL {procedure}",
        }
    return {f"{stem}.sql": f"BEGIN {text} END" if form == "script" else text}


def actions_by_place(graph):
    places = {}
    for action in graph.actions:
        path, line = re.search(r"-- source: (\S+):(\d+)", action.sql).groups()
        places[path, int(line)] = action
    return places


@pytest.mark.parametrize("seed", range(4))
def test_every_conflict_is_ordered(convert, seed):
    rng = random.Random(seed)
    estates = {f"e{number}": make_files(rng, f"e{number}") for number in range(ESTATES)}
    files = {}
    for dataset, parts in estates.items():
        for number, steps in enumerate(parts):
            files |= write(rng, dataset, number, steps)
    order = {"order.txt": "\n".join(files)}
    places = actions_by_place(convert(files, "--order", "order.txt", beside=order).compile())

    conflicts = 0
    for dataset, parts in estates.items():
        run = [
            (
                step,
                places.get((f"{dataset}/{number}.sql", line))
                or places[f"{dataset}/{number}.sql", 1],
            )
            for number, steps in enumerate(parts)
            for line, step in enumerate(steps, 1)
        ]
        for (early, first), (late, second) in itertools.combinations(run, 2):
            if early.writes & (late.reads | late.writes) or early.reads & late.writes:
                conflicts += 1
                assert first is second or first in second.ancestors, (early.sql, late.sql)
    assert conflicts > 1000


@pytest.mark.parametrize("seed", range(2))
def test_files_in_any_order_run_after_the_creators_of_what_they_use(convert, seed):
    rng = random.Random(seed)
    files, uses = {}, []
    for number in range(200):
        sources = rng.sample(range(number), min(number, 2))
        kind = rng.choice(["TABLE", "VIEW"])
        query = " UNION ALL ".join(["SELECT 1", *(f"SELECT * FROM d.t{n}" for n in sources)])
        # Statements of one file keep the order in which they can run, but files need each other.
        path = f"{rng.randrange(60):02}.sql"
        files[path] = files.get(path, "") + f"CREATE OR REPLACE {kind} d.t{number} AS {query};\n"
        uses += [(f"t{source}", f"t{number}") for source in sources]
    result = convert(files)
    assert set(result.codes) == {"ORDER_ASSUMED"}
    assert result.compile().edges == set(uses)
