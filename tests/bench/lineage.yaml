# A bare query writes nothing, so without a destination its columns would not be traced at all.
extends: lineage
options:
  destinations:
    - {match: '(?<name>\w+)\.sql$', table: 'bench.${name}', type: table}
