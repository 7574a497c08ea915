extends: convert
plugins:
  - {library: joins, abi: 1}
stages:
  - {use: joins.check, after: link.identity}
