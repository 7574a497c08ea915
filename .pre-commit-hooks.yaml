# Hooks for pre-commit. docs/ci.md shows how to use them. Each looks at the whole input, since one
# file's output depends on the others.
- id: sql2sqlx-check
  name: the Dataform project is what the SQL converts to
  description: Fails if a generated file is missing, out of date or left over. It writes nothing.
  entry: sql2sqlx --check
  language: python
  pass_filenames: false
  always_run: true

- id: sql2sqlx-update
  name: update the Dataform project from the SQL
  description: Converts again, and keeps or merges hand edits.
  entry: sql2sqlx --update
  language: python
  pass_filenames: false
  always_run: true
