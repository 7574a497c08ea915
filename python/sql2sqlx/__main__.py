"""python -m sql2sqlx is the command."""

from .cli import run

run()
