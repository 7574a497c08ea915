"""Cutting tokens into statements, with the library's splitter."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ._library import Run, decode, encode, follow
from .errors import SplitError
from .lexer import COMMENT, EOF, Token, character_offsets
from .options import layers_of

# Placeholders stay as they are, so that each offset is one in the caller's text.
WITHOUT_TEMPLATES = {"stages": [{"remove": "templates.render"}]}


@dataclass
class RawStatement:
    """One top-level statement, without its `;`."""

    tokens: list[Token]
    terminated: bool
    end: int | None = None
    terminator_end: int | None = None

    def __post_init__(self) -> None:
        if self.end is None:
            self.end = self.tokens[-1].end
        if self.terminator_end is None:
            self.terminator_end = self.end

    @property
    def start(self) -> int:
        return self.tokens[0].start


class ParsedTokens:
    """What the library makes of a text that has these tokens at their offsets."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = [token for token in tokens if token.kind not in (COMMENT, EOF)]
        pieces, end = [], 0
        for token in self.tokens:
            pieces.append(" " * (token.start - end) + token.text)
            end = token.end
        data = encode("".join(pieces))
        self.offset_of = character_offsets(data)
        self._run = Run(
            layers_of(["analyse", WITHOUT_TEMPLATES], {}), "parse", None, data, len(data)
        )
        for failure in (pointer.contents for pointer in self._run.each("failure")):
            # Tokens don't say where the lines end, so the place counts from the start of the text.
            raise SplitError(
                decode(failure.message), failure.position.line, failure.position.column
            )

    def statements(self) -> Iterator[Any]:
        """At any depth, in order."""
        return follow(self._run.ask("run").contents.files[0].contents.statements)


def split_statements(
    tokens: Sequence[Token], statement_starts_out: set[int] | None = None
) -> list[RawStatement]:
    """The top-level statements. The set gets the offset of each statement, at any depth.

    >>> from sql2sqlx.lexer import tokenize
    >>> [len(each.tokens) for each in split_statements(tokenize("SELECT 1; BEGIN SELECT 2; END"))]
    [2, 5]
    """
    parsed = ParsedTokens(tokens)
    texts = [token.text for token in parsed.tokens]
    if texts.count("(") > texts.count(")"):
        raise SplitError("a bracket is never closed")
    starts = [token.start for token in parsed.tokens]
    statements = []
    for statement in parsed.statements():
        start, end = parsed.offset_of(statement.span.start), parsed.offset_of(statement.span.end)
        if statement_starts_out is not None:
            statement_starts_out.add(start)
        if not statement.outer:
            first, after = bisect.bisect_left(starts, start), bisect.bisect_left(starts, end)
            terminated = after < len(starts) and parsed.tokens[after].text == ";"
            last = parsed.tokens[after].end if terminated else end
            statements.append(RawStatement(parsed.tokens[first:after], terminated, end, last))
    return statements
