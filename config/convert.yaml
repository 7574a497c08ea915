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
  # These three run only with --compare.
  - rules.compare
  - bigquery.unrepeatable
  - dataform.compare
  - dataform.verify
