# For a move to Dataform for good: `convert`, and common idioms become what Dataform has for them.
extends: convert
options:
  pre-operations: true
  drop-create: true
  resolve-targets: true
