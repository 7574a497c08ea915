# The default pipeline: BigQuery SQL to a Dataform project, changing as little as it can.
extends: graph
plugins:
  - {library: emit-sqlx, abi: 1}

stages:
  - {use: dataform.tables, after: bigquery.tables}
  - {use: dataform.outputs, after: link.owners}
  - dataform.names
  - dataform.limits
  - dataform.regions
  - dataform.emit
  - dataform.schedules
  # These three run only with --compare. The second reads DDL that bigquery.absorb takes away.
  - {use: rules.compare, after: dataform.outputs}
  - {use: bigquery.unrepeatable, after: rules.compare}
  - dataform.compare
  - dataform.verify
