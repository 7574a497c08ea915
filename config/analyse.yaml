# The base of every pipeline: read the SQL, find what it names, and put it in order.
plugins:
  - {library: sources, abi: 1}
  - {library: templates, abi: 1}
  - {library: bigquery, abi: 1}
  - {library: link, abi: 1}
  - {library: rules, abi: 1}

stages:
  # What to read.
  - sources.files
  - sources.scheduled-queries
  - sources.terraform
  - sources.catalog
  - sources.airflow
  - sources.warehouse
  - rules.tasks
  - rules.exclude
  - link.order
  # Each file, in parallel.
  - bigquery.legacy-sql
  - sources.airflow-values
  - templates.render
  - bigquery.lexer
  - bigquery.splitter
  - bigquery.classifier
  - bigquery.scanner
  - rules.destinations
  # All files together.
  - bigquery.shared-tables
  - bigquery.bare-calls
  - link.identity
  - sources.facts
  - rules.apply
  - link.schedule
  # Runs only with --suggest.
  - rules.suggest
