# The base of every target: actions, each waiting for what it must. It writes nothing.
extends: analyse

stages:
  # Strategies. Each does nothing until an option turns it on.
  - bigquery.if-not-exists
  - bigquery.plain-create
  - bigquery.insert
  - bigquery.merge
  - bigquery.pre-operations
  - bigquery.drop-create
  # The graph.
  - link.owners
  - link.edges
  - link.declarations
  - templates.run-dates
  - link.bindings
  - link.guards
  - link.tags
  - bigquery.exports
  - bigquery.check-columns
