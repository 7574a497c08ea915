extends: migrate
plugins:
  - {library: census, abi: 1.1}
  - {library: emit-lineage, abi: 1.1}
stages:
  - census.total
  - census.names
  - census.limits
  - bigquery.blocks
  - bigquery.columns
  - census.listing
  - lineage.emit
options:
  default-project: acme
  templates: [jinja]
  run-date: CURRENT_DATE()
  tasks:
    - {path: estate.sql, vars: {mart: sales}, tags: [nightly], schedule: 0 3 * * *}
  format: json
  init-project: true
