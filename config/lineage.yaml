# The lineage of tables and columns, in place of a Dataform project.
extends: convert
plugins:
  - {library: emit-lineage, abi: 1}

stages:
  - {remove: bigquery.if-not-exists}
  - {remove: bigquery.plain-create}
  - {remove: bigquery.insert}
  - {remove: bigquery.merge}
  - {remove: bigquery.pre-operations}
  - {remove: bigquery.drop-create}
  - {remove: link.owners}
  - {remove: link.edges}
  - {remove: dataform.outputs}
  - {remove: dataform.declarations}
  - {remove: dataform.bindings}
  - {remove: dataform.names}
  - {remove: dataform.limits}
  - {remove: dataform.emit}
  - {remove: dataform.verify}
  - bigquery.blocks
  - bigquery.columns
  - lineage.emit
