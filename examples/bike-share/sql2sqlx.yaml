extends: migrate
options:
  default-project: city-bikes
  exclude: ['^scratch/']
  templates: [jinja]
  vars:
    params.project: city-bikes
    params.raw_dataset: raw
    params.city: Leipzig
    params.service_interval: 500
  parameters:
    run_date: DATE_SUB(CURRENT_DATE(), INTERVAL 1 DAY)
  destinations:
    - path: marts/station_days.sql
      table: '{{ params.project }}.marts.station_days'
      type: incremental
      partition-by: day
      incremental-strategy: insert_overwrite
    - match: '^checks/'
      type: assertion
    - match: '^(?<dataset>\w+)/(?<table>\w+)\.sql$'
      table: '{{ params.project }}.${dataset}.${table}'
      type: table
