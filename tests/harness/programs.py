"""Random SQL files for the property tests. Every table has the columns (id INT64, v INT64).

Each statement mixes a number of its own into what it writes, so two orders of running them all but
never give the same rows. The files can run day after day.
"""

import random
from collections.abc import Callable

EVENTS = "raw.events"


def arrive(day: int) -> str:
    """The SQL that brings the day's events."""
    rows = ", ".join(f"({day + offset}, {7 * day + offset})" for offset in range(3))
    return f"CREATE OR REPLACE TABLE {EVENTS} (id INT64, v INT64); INSERT {EVENTS} VALUES {rows}"


class Program:
    """Makes statements that are valid in the order in which they are made."""

    def __init__(self, rng: random.Random, dataset: str) -> None:
        self.rng, self.dataset = rng, dataset
        self.readable = [EVENTS]
        self.writable: list[str] = []

    def new_name(self, stem: str = "t") -> str:
        return f"{self.dataset}.{stem}{len(self.readable)}"

    def query(self, *sources: str) -> str:
        """One row for each id in the sources, or in two random tables."""
        sources = sources or tuple(self.rng.choices(self.readable, k=2))
        rows = " UNION ALL ".join(f"SELECT id, v FROM {source}" for source in sources)
        value = f"CAST(MOD(SUM(v) * 31 + {self.rng.randrange(10**5, 10**6)}, 9973) AS INT64)"
        return f"SELECT id, {value} AS v FROM ({rows}) GROUP BY id"

    def define(self, name: str, *statements: str, writable: bool = True) -> list[str]:
        self.readable.append(name)
        self.writable += [name] * writable
        return list(statements)

    def rebuild(self, *sources: str) -> list[str]:
        name = self.new_name()
        return self.define(name, f"CREATE OR REPLACE TABLE {name} AS {self.query(*sources)}")

    def drop_and_create(self) -> list[str]:
        name = self.new_name()
        create = f"CREATE TABLE {name} AS {self.query()}"
        return self.define(name, f"DROP TABLE IF EXISTS {name}", create)

    def view(self) -> list[str]:
        name = self.new_name("v")
        return self.define(name, f"CREATE OR REPLACE VIEW {name} AS {self.query()}", writable=False)

    def insert(self, name: str) -> str:
        return f"INSERT INTO {name} (id, v) {self.query()}"

    def merge(self, name: str) -> str:
        return (
            f"MERGE {name} t USING ({self.query()}) s ON t.id = s.id "
            "WHEN MATCHED THEN UPDATE SET id = s.id, v = s.v "
            "WHEN NOT MATCHED THEN INSERT (id, v) VALUES (s.id, s.v)"
        )

    def update(self, name: str) -> str:
        return f"UPDATE {name} SET v = MOD(v * 7 + {self.rng.randrange(10**6)}, 9973) WHERE TRUE"

    def delete(self, name: str) -> str:
        return f"DELETE FROM {name} WHERE MOD(v + {self.rng.randrange(10**6)}, 3) = 0"

    def load(self) -> list[str]:
        """A table that keeps its rows from day to day."""
        name = self.new_name("log")
        seed = f"INSERT INTO {name} (id, v) VALUES (0, {self.rng.randrange(10**6)})"
        first = self.rng.choice(["", "", seed, self.delete(name), f"TRUNCATE TABLE {name}"])
        write = self.rng.choice([self.insert, self.merge])(name)
        create = f"CREATE TABLE IF NOT EXISTS {name} (id INT64, v INT64)"
        return self.define(name, *filter(None, [create, first, write]))

    def change(self) -> list[str]:
        if not self.writable:
            return self.load()
        how = self.rng.choice([self.insert, self.update, self.delete])
        return [how(self.rng.choice(self.writable))]

    def statements(self, count: int, *extra: Callable[[], list[str]]) -> list[str]:
        """Those of `count` random steps."""
        steps: list[Callable[[], list[str]]] = [self.rebuild, self.drop_and_create, self.view]
        steps += [self.load, self.change, self.change, *extra]
        return [statement for _ in range(count) for statement in self.rng.choice(steps)()]


def as_file(statements: list[str]) -> str:
    return "".join(f"{statement};\n" for statement in statements)
