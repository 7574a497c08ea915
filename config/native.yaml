# `migrate`, and the project is the one that a person would have written.
extends: migrate
options:
  # One action for each table.
  typed-create: true
  rebuilds: true
  appends: true
  periods: true
  upserts: true
  absorb-ddl: true
  iceberg: true
  # Scripts and procedures.
  split-scripts: true
  inline-procedures: true
  shared-functions: true
  # Checks.
  check-assertions: true
  not-null-assertions: true
  # Sources.
  declare-external: true
  describe-sources: true
  # How it reads.
  short-references: true
  guard-default-project: true
  omit-defaults: true
  plain-file-names: true
  plain-comments: true
  tag-folders: true
  init-repository: true
