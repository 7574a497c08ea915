"""Short statements, for tests that care only about what reads and writes what."""


def table(name: str, query: str = "SELECT 1 AS x") -> str:
    return f"CREATE OR REPLACE TABLE {name} AS {query};\n"


def view(name: str, query: str) -> str:
    return f"CREATE OR REPLACE VIEW {name} AS {query};\n"


def insert(name: str, query: str = "SELECT 1") -> str:
    return f"INSERT {name} {query};\n"
