{path: a.sql, for-each: [{name: x}, {name: y}], table: '{{ env }}.{{ name }}${{ ds_nodash }}',
 partition-by: day, parameters: {p: '1'}, after: [d/b.sql], schedule: 0 3 * * *},
{match: '^(?<d>\w+)/c', type: function, table: '\L${d}.f', arguments: [x INT64], returns: INT64},
{match: b, vars: {v: [1, {k: $0}]}, default-dataset: '{{ env }}', tags: [t], labels: {a: b},
 columns: {n: text}, assertions: {non-null: n}, description: '{{ v }}', encoding: latin-1}
