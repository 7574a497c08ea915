# A dbt project in place of a Dataform one, from the same strategies as `native`.
extends: [graph, native]
instead-of: convert
plugins:
  - {library: emit-dbt, abi: 1}
  # For its options only, so that one command line serves both targets.
  - {library: emit-sqlx, abi: 1}

stages:
  - {use: dbt.forms, after: bigquery.tables}
  - dbt.names
  - dbt.gaps
  - dbt.emit
