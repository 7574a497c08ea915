# The base of every target: actions, each waiting for what it must. It writes nothing.
extends: analyse

stages:
  # Strategies. Each does nothing until an option turns it on.
  - bigquery.procedures
  - bigquery.scripts
  - bigquery.checks
  - bigquery.if-not-exists
  - bigquery.plain-create
  - bigquery.insert
  - bigquery.merge
  - bigquery.pre-operations
  - bigquery.drop-create
  - bigquery.typed-create
  - bigquery.loads
  - bigquery.upserts
  # What they propose, seen against all files.
  - link.followers
  - bigquery.partitions
  - bigquery.tables
  # The graph.
  - link.owners
  - bigquery.absorb
  - bigquery.progress
  - link.edges
  - link.declarations
  - templates.run-dates
  - link.bindings
  - link.guards
  - link.tags
  - link.timetables
  - bigquery.exports
  - bigquery.check-columns
