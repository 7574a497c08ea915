# The default pipeline: BigQuery SQL to a Dataform project, changing as little as it can.
plugins:
  - {library: bigquery, abi: 1}
  - {library: link, abi: 1}
  - {library: rules, abi: 1}
  - {library: emit-sqlx, abi: 1}

stages:
  # Each file, in parallel.
  - rules.exclude
  - bigquery.templates
  - bigquery.lexer
  - bigquery.splitter
  - bigquery.classifier
  - bigquery.scanner
  # Strategies. Each does nothing until an option turns it on.
  - rules.destinations
  - bigquery.if-not-exists
  - bigquery.plain-create
  - bigquery.insert
  - bigquery.merge
  - bigquery.pre-operations
  - bigquery.drop-create
  # The graph.
  - bigquery.bare-calls
  - link.identity
  - rules.apply
  - link.schedule
  - link.owners
  - dataform.outputs
  - link.edges
  - dataform.declarations
  - dataform.bindings
  - dataform.names
  - dataform.limits
  # Outputs.
  - dataform.emit
  - rules.suggest
  - dataform.verify
