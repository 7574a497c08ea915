extends: migrate
plugins:
  - {library: census, abi: 1}
  - {library: emit-lineage, abi: 1.0}
stages:
  - {use: census.views, before: bigquery.drop-create}
  - {remove: dataform.limits}
  - bigquery.blocks
  - bigquery.columns
  - census.listing
  - lineage.emit
options:
  census-tag: counted
  default-project: acme
  exclude: ['teardown/']
  templates: [jinja]
  vars: {mart: sales}
  parameters: {day: CURRENT_DATE()}
  format: json
  init-project: true
