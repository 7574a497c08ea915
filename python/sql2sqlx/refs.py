"""Finding the names of tables among tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

from ._library import follow
from .errors import SplitError
from .lexer import BACKTICK, EOF, IDENT, Token
from .model import TableName
from .parser import table_name_of
from .splitter import ParsedTokens

_ROLE_READ, _KIND_TABLE, _FLAG_TEMPORARY = 1, 0, 1


@dataclass
class PathMatch:
    """A dotted name: its decoded parts, its offsets, and the index of the token after it."""

    parts: list[str]
    start: int
    end: int
    next_index: int


@dataclass
class RefSite:
    """A place where a table is read."""

    name: TableName
    start: int
    end: int


def _find_tables(tokens: Sequence[Token], is_read_only: bool) -> list[RefSite]:
    parsed = ParsedTokens(tokens)
    sites = [
        RefSite(table_name_of(found), *map(parsed.offset_of, (found.span.start, found.span.end)))
        for statement in parsed.statements()
        for found in follow(statement.mentions)
        if found.kind == _KIND_TABLE
        and not (is_read_only and (found.role != _ROLE_READ or found.flags & _FLAG_TEMPORARY))
    ]
    return sorted(sites, key=lambda site: site.start)


def parse_table_path(tokens: Sequence[Token], i: int) -> PathMatch | None:
    """The name that starts at token `i`, or None if none can start there.

    >>> from sql2sqlx.lexer import tokenize
    >>> parse_table_path(tokenize("acme-1.`shop.orders` AS o"), 0).parts
    ['acme-1', 'shop', 'orders']
    """
    if i >= len(tokens) or tokens[i].kind not in (IDENT, BACKTICK):
        return None
    # The library reads names only in statements, so the tokens go where nothing but a name can.
    end = i + 1
    while end < len(tokens) and tokens[end].kind != EOF and _may_join(tokens[end - 1], tokens[end]):
        end += 1
    shift = len("DROP TABLE ") - tokens[i].start
    name = [each._replace(start=each.start + shift, end=each.end + shift) for each in tokens[i:end]]
    try:
        sites = _find_tables(
            [Token(IDENT, "DROP", 0, 4), Token(IDENT, "TABLE", 5, 10), *name], False
        )
    except SplitError:
        return None
    if not sites:
        return None
    last = sites[0].end - shift
    after = i + sum(token.start < last for token in tokens[i:end])
    return PathMatch([part for part in sites[0].name.key() if part], tokens[i].start, last, after)


def _may_join(before: Token, token: Token) -> bool:
    is_dotted = before.text.endswith(".") or token.text.startswith(".")
    return is_dotted or (before.end == token.start and token.text not in ("(", ")", ",", ";"))


def scan_ref_sites(
    tokens: Sequence[Token],
    stmt_kind: str,
    skip_spans: Sequence[tuple[int, int]] = (),
    statement_start_offsets: set[int] | None = None,
) -> list[RefSite]:
    """The tables that a statement reads, in order, without those in `skip_spans`.

    The library finds the statement's kind and its inner statements by itself, so `stmt_kind` and
    `statement_start_offsets` are not needed.
    """
    return [
        site
        for site in _find_tables(tokens, True)
        if not any(start <= site.start and site.end <= end for start, end in skip_spans)
    ]
