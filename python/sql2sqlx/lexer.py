"""The tokens of GoogleSQL, from the library's lexer. Offsets count characters, as Python's do."""

import bisect
import re
from collections.abc import Callable
from typing import NamedTuple

from ._library import Run, encode
from .errors import LexError
from .options import layers_of

IDENT, BACKTICK, STRING, NUMBER = "IDENT", "BACKTICK", "STRING", "NUMBER"
PARAM, OP, COMMENT, EOF = "PARAM", "OP", "COMMENT", "EOF"

# By the library's numbers for the kinds of token, and for what makes one invalid.
_KINDS = (EOF, IDENT, BACKTICK, STRING, NUMBER, PARAM, PARAM, OP, COMMENT)
_FAULTS = (
    "unexpected character",
    "this string is never closed",
    "this quoted name is never closed",
    "this comment is never closed",
    "this escape is not valid",
    "a quoted name is empty",
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int

    @property
    def upper(self) -> str:
        return self.text.upper()


class LineIndex:
    """Finds the line and the column of an offset. Both count from 1."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", text))]

    def locate(self, pos: int) -> tuple[int, int]:
        line = bisect.bisect_right(self._starts, pos)
        return line, pos - self._starts[line - 1] + 1


def character_offsets(data: bytes) -> Callable[[int], int]:
    """Turns an offset in UTF-8 bytes into one in their characters."""
    continuing = [found.start() for found in re.finditer(b"[\x80-\xbf]", data)]
    return lambda offset: offset - bisect.bisect_left(continuing, offset)


def tokenize(
    text: str, keep_comments: bool = False, comment_spans_out: list[tuple[int, int]] | None = None
) -> list[Token]:
    """The tokens of a text, and then an EOF token.

    >>> [token.text for token in tokenize("SELECT ';' # why")]
    ['SELECT', "';'", '']
    """
    data = encode(text)
    run = Run(layers_of("analyse", {}), "tokenize", data, len(data), True)
    found, offset_of = run.ask("tokens"), character_offsets(data)
    tokens = []
    for token in found.items[: found.count]:
        start, end = offset_of(token.start), offset_of(token.end)
        if token.kind >= len(_KINDS):
            raise LexError(_FAULTS[token.code], *LineIndex(text).locate(start))
        kind = _KINDS[token.kind]
        if kind == COMMENT and comment_spans_out is not None:
            comment_spans_out.append((start, end))
        if kind != COMMENT or keep_comments:
            tokens.append(Token(kind, text[start:end], start, end))
    return [*tokens, Token(EOF, "", len(text), len(text))]


def comment_spans(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    tokenize(text, comment_spans_out=spans)
    return spans


def _unescape(found: re.Match[str]) -> str:
    escape = found[1]
    if len(escape) > 1:
        return chr(int(escape, 8) if escape.isdigit() else int(escape[1:], 16))
    return dict(zip("abfnrtv", "\a\b\f\n\r\t\v", strict=True)).get(escape, escape)


def unquote_identifier(text: str) -> str:
    """What a name in backticks stands for. Any other text is given back as it is."""
    if len(text) < 2 or text[0] != "`" or text[-1] != "`":
        return text
    escapes = r"\\([0-7]{3}|[xX][0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)"
    return re.sub(escapes, _unescape, text[1:-1])
