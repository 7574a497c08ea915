"""A template's text, and places in it.

Jinja's nodes know only their lines. So the lexer here gives each token its offset, plus one, in
place of its line. The parser and the compiler pass that number on, into nodes and tracebacks.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from jinja2 import Environment, TemplateSyntaxError, nodes
from jinja2.lexer import TokenStream
from jinja2.parser import Parser


class Site(NamedTuple):
    """A span of a document's `text`, in characters."""

    document: Document
    start: int
    end: int


class Document:
    def __init__(self, saved: str) -> None:
        self.saved = saved
        self.text = saved.replace("\r\n", "\n").replace("\r", "\n")  # as Jinja reads it
        self.prints: list[Site] = []  # each {{ ... }}

    def tokens(self, environment: Environment) -> Iterator[tuple[int, str, str]]:
        position = opened = 0
        try:
            for _, kind, value in environment.lexer.tokeniter(self.text, None):
                start = self.text.find(value, position)  # the lexer skips only white space
                position = start + len(value)
                if kind == "variable_begin":
                    opened = position - len(value.lstrip())
                elif kind == "variable_end":
                    self.prints.append(Site(self, opened, start + len(value.rstrip())))
                yield start + 1, kind, value
        except TemplateSyntaxError as error:
            error.lineno = position + 1
            raise

    def parse(self, environment: Environment) -> nodes.Template:
        parser = Parser(environment, "")
        parser.stream = TokenStream(environment.lexer.wrap(self.tokens(environment)), None, None)
        return parser.parse()

    def site_at(self, number: int | None) -> Site:
        """The place of a node or an error whose `lineno` is `number`."""
        offset = min(max((number or 1) - 1, 0), len(self.text))
        return Site(self, offset, offset)

    def print_around(self, number: int) -> Site:
        """The {{ ... }} that holds a node. With {% print %} there is none."""
        site = self.site_at(number)
        index = bisect_right(self.prints, site.start, key=lambda other: other.start) - 1
        return self.prints[index] if index >= 0 and site.start < self.prints[index].end else site

    @cached_property
    def surplus(self) -> tuple[list[int], list[int]]:
        """The offsets of the characters that were saved as several bytes, and running totals."""
        offsets, totals = [], [0]
        line_ends = 0
        if "\r" in self.saved or not self.saved.isascii():
            for found in re.finditer(r"\r\n|[^\x00-\x7f]", self.saved):
                offsets.append(found.start() - line_ends)
                totals.append(totals[-1] + len(found[0].encode()) - 1)
                line_ends += found[0] == "\r\n"
        return offsets, totals

    def byte_offset(self, offset: int) -> int:
        """Where an offset in `text` is in the file as it was saved."""
        offsets, totals = self.surplus
        return offset + totals[bisect_left(offsets, offset)]
