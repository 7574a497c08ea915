# `migrate`, and the project is the one that a person would have written.
extends: migrate
options:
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
