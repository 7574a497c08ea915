# The lineage of tables and columns, in place of a Dataform project.
extends: analyse
instead-of: [graph, convert]
plugins:
  - {library: emit-lineage, abi: 1}
  # For its options only, so that one command line serves `convert` and `lineage`.
  - {library: emit-sqlx, abi: 1}

stages:
  - bigquery.blocks
  - bigquery.columns
  - lineage.emit
