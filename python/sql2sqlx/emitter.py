"""Helpers for programs that put SQLX files together themselves. A conversion uses none of them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from .lexer import BACKTICK, COMMENT, OP, STRING, Token, tokenize
from .model import TableName

Edit = tuple[int, int, str]

_FIRST_KEYS = ("type", "database", "schema", "name")

# What Dataform would take for its own syntax, in each kind of token. Escaping too much is harmless.
_HAZARDS = {
    COMMENT: re.compile(r"""\\|[\u2028\u2029]|^---\s*$|^#.*(['"{}]|--|/\*)"""),
    BACKTICK: re.compile(r"""['"{}]|--|/\*"""),
    STRING: re.compile(r"""\$\{|(?s:^\w*('''|\"\"\").*\\['"])"""),
    OP: re.compile("[{}]"),
}


def _template_literal(value: str) -> str:
    for plain, escaped in (("\\", "\\\\"), ("`", "\\x60"), ("${", "$\\x7b"), ("\r", "\\r")):
        value = value.replace(plain, escaped)
    return f"`{value}`"


def sqlx_constant(value: str) -> str:
    """A placeholder that Dataform turns into exactly `value`."""
    return "${" + _template_literal(value) + "}"


def normalize_sqlx_comment(comment: str) -> str:
    """A spelling of one comment that Dataform leaves as it is."""
    return sqlx_constant(comment) if _HAZARDS[COMMENT].search(comment) else comment


def sqlx_escape_edits(tokens: Sequence[Token]) -> list[Edit]:
    """The edits that keep Dataform from changing these tokens."""
    return [
        (token.start, token.end, sqlx_constant(token.text))
        for token in tokens
        if token.kind in _HAZARDS and _HAZARDS[token.kind].search(token.text)
    ]


def apply_edits_escaped(text: str, start: int, end: int, edits: Iterable[Edit]) -> str:
    """text[start:end] with the edits, but for any that overlaps another or leaves the slice."""
    pieces = []
    for first, last, replacement in sorted(edits):
        if start <= first and last <= end:
            pieces += [text[start:first], replacement]
            start = last
    return "".join(pieces) + text[start:end]


def _javascript(value: Any, indent: str = "") -> str:
    if isinstance(value, str):
        if re.search("[\n\r\u2028\u2029]", value):
            return _template_literal(value)
        return '"' + re.sub(r'["\\]', r"\\\g<0>", value) + '"'
    if isinstance(value, Mapping):
        inner = indent + "  "
        keys = {key: key if key.isidentifier() else _javascript(key) for key in value}
        pairs = (f"\n{inner}{keys[key]}: {_javascript(item, inner)}" for key, item in value.items())
        return "{" + ",".join(pairs) + f"\n{indent}}}"
    if isinstance(value, Sequence):
        return "[" + ", ".join(_javascript(item, indent) for item in value) + "]"
    return "null" if value is None else str(value).lower()


def render_config(config: Mapping[str, Any]) -> str:
    """A `config { }` block, with the type and the name first."""
    first = {key: config[key] for key in _FIRST_KEYS if key in config}
    return "config " + _javascript({**first, **config})


def ref_expr(name: TableName) -> str:
    """A ref() with the parts that the name has."""
    if name.project:
        keys = zip(_FIRST_KEYS[1:], name.key(), strict=True)
        parts = "{" + ", ".join(f"{key}: {_javascript(part)}" for key, part in keys if part) + "}"
    else:
        parts = ", ".join(_javascript(part) for part in name.key() if part)
    return f"${{ref({parts})}}"


def _escape_comments(text: str) -> str:
    return apply_edits_escaped(text, 0, len(text), sqlx_escape_edits(tokenize(text, True)))


def build_sqlx(
    config: Mapping[str, Any],
    body: str | None = None,
    annotation: str | None = None,
    leading_comments: str | None = None,
    trailing_comments: str | None = None,
) -> str:
    """A whole file. `body` is SQLX already, and loses its last `;`. The comments are plain SQL."""
    if body is None:
        return render_config(config) + "\n"
    before = [_escape_comments(text) for text in (annotation, leading_comments) if text]
    after = [_escape_comments(trailing_comments)] if trailing_comments else []
    sql = body.rstrip().removesuffix(";").rstrip()
    return "\n".join([render_config(config), "", *before, sql, *after]) + "\n"
