"""The exceptions that sql2sqlx raises on purpose.

SQL that is valid and can't be converted raises none: it stays an operation, with a warning. A file
that can't be read is listed in the report's `failures`, and the other files go on.
"""


class Sql2SqlxError(Exception):
    """The base of all the others."""


class _PlacedError(Sql2SqlxError):
    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message, line, column)
        self.message = message
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = f"line {self.line}, column {self.column}: " if self.line else ""
        return place + self.message


class LexError(_PlacedError):
    """The text is not made of SQL's tokens, as when a string is never closed."""


class SplitError(_PlacedError):
    """The tokens can't be cut into statements, as when a bracket is never closed."""


class ConversionError(Sql2SqlxError):
    """A run could not be made or written. The command would exit with 2."""

    def __init__(self, message: str, path: str | None = None) -> None:
        super().__init__(message, path)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return self.message


class OptionError(Sql2SqlxError, ValueError):
    """An option or a pipeline is not valid."""
