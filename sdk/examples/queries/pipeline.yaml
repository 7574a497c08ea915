extends: convert
plugins:
  - {library: queries, abi: 1.1}
stages:
  - queries.read
options:
  from: queries
