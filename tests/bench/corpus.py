"""The benchmark's corpus: files that are each a chain of 800 CREATE TABLE AS statements.

Usage: python3 corpus.py FOLDER [FILES]. The default, 120 files, is 31.7 MB.
"""

import sys
from pathlib import Path

FILES = 120
STATEMENTS_PER_FILE = 800

STATEMENT = """\
-- Step {step} of chain {chain}; it's rebuilt daily.
CREATE OR REPLACE TABLE analytics.t_{chain}_{step}
PARTITION BY DATE(created_at)
CLUSTER BY customer_id
OPTIONS(description = "Step {step}")
AS
SELECT s.customer_id, s.created_at, SUM(s.amount) AS amount /* net of returns */
FROM {source} AS s
WHERE s.status != 'void;'
GROUP BY 1, 2;

"""


def chain_of_tables(chain: int) -> str:
    return "".join(
        STATEMENT.format(
            chain=chain,
            step=step,
            source=f"analytics.t_{chain}_{step - 1}" if step else "raw.orders",
        )
        for step in range(STATEMENTS_PER_FILE)
    )


def write_corpus(folder: Path, files: int = FILES) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"chain_{chain:04}.sql" for chain in range(files)]
    for chain, path in enumerate(paths):
        path.write_text(chain_of_tables(chain))
    return paths


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    written = write_corpus(Path(sys.argv[1]), *map(int, sys.argv[2:]))
    print(f"{len(written)} files, {sum(path.stat().st_size for path in written):,} bytes")
