"""Text that remembers its pieces, and so which variables it holds.

A Traced value can be printed, assigned, joined and passed to a macro, and its variables stay
variables. Any other use must `settle` it into a plain value, which records that its variables
decided the text. Traced is no `str`, so nothing can read it without that being recorded.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .documents import Site

MOST_CHARACTERS = 16 << 20
MOST_PIECES = 250_000


class TooLong(Exception):
    def __str__(self) -> str:
        return f"it gives over {MOST_CHARACTERS >> 20} MiB of text or {MOST_PIECES:,} pieces"


class Symbol:
    """What may differ from run to run: a variable, a missing value or a run date."""

    def fix(self) -> str:
        """Its text, for logic that cannot do without."""
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        """What the plugin is told of a piece that prints it."""
        raise NotImplementedError


class Piece(NamedTuple):
    text: str  # for a symbol with no value, any word
    site: Site | None = None  # None until it is printed
    symbol: Symbol | None = None
    copied: bool = False  # `text` is what stands at `site`


def fixed_text(piece: Piece) -> str:
    return piece.text if piece.symbol is None else piece.symbol.fix()


class Traced:
    def __init__(self, pieces: list[Piece], size: int | None = None) -> None:
        self.pieces = pieces
        self.size = sum(len(piece.text) for piece in pieces) if size is None else size

    def is_text(self) -> bool:
        return True

    def plain(self) -> Any:
        return "".join(map(fixed_text, self.pieces))

    # Python itself uses these, as when it searches or sorts a list.

    def __str__(self) -> str:
        return str(self.plain())

    def __repr__(self) -> str:
        return repr(self.plain())

    def __format__(self, specification: str) -> str:
        return format(self.plain(), specification)

    def __bool__(self) -> bool:
        return bool(self.plain())

    def __hash__(self) -> int:
        return hash(self.plain())

    def __eq__(self, other: object) -> bool:
        return bool(self.plain() == other)

    def __lt__(self, other: object) -> bool:
        return bool(self.plain() < other)

    def __gt__(self, other: object) -> bool:
        return bool(self.plain() > other)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.plain())

    def __getitem__(self, index: Any) -> Any:
        return self.plain()[index]


def concatenate(parts: Iterable[Traced | str]) -> Traced:
    pieces: list[Piece] = []
    size = 0
    for part in parts:
        added = part if isinstance(part, Traced) else Traced([Piece(str(part))])
        pieces += added.pieces
        size += added.size
        if size > MOST_CHARACTERS or len(pieces) > MOST_PIECES:
            raise TooLong
    return Traced(pieces, size)


def lines_of(piece: Piece) -> Iterator[Piece]:
    """Its lines that are not blank, without the white space around them."""
    if piece.symbol is not None and piece.text.strip().splitlines() == [piece.text]:
        yield piece
        return
    offset = 0
    for line in fixed_text(piece).splitlines(keepends=True):
        text, site = line.strip(), piece.site
        if site and piece.copied:
            start = site.start + offset + len(line) - len(line.lstrip())
            site = Site(site.document, start, start + len(text))
        if text:
            yield Piece(text, site, copied=piece.copied)
        offset += len(line)


def respace(before: Traced, after: str) -> Traced | None:
    """`after` with the pieces of `before`, if they differ only in the space around lines."""
    pieces = []
    position = 0
    for line in (line for piece in before.pieces for line in lines_of(piece)):
        start = after.find(line.text, position)
        if start < 0 or after[position:start].strip():
            return None
        pieces += [Piece(after[position:start], line.site), line] if start > position else [line]
        position = start + len(line.text)
    return None if after[position:].strip() else Traced([*pieces, Piece(after[position:])])
