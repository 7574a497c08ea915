"""Answers one request: renders a file, and describes the result or says why there is none."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Iterator, MutableMapping
from dataclasses import dataclass, field
from itertools import count
from traceback import walk_stack, walk_tb
from types import CodeType, FrameType
from typing import Any

from jinja2 import BaseLoader, Environment, Template, TemplateNotFound, TemplateSyntaxError

from . import dates
from .documents import Document, Site
from .instrument import Instrumenter, Survey, survey
from .sandbox import ABSENT, LOOKUP, Sandbox
from .traced import Piece, Traced, concatenate
from .values import GivenMap, Lacking, Missing, build, reveal

Json = dict[str, Any]

MOST_CACHED = 500
SPECIAL_NAMES = {"loop", "caller", "varargs", "kwargs", "self", "super"}


@dataclass
class Compiled:
    key: int  # its name for Jinja
    document: Document
    code: CodeType | None = None
    error: Exception | None = None  # if there is no code
    survey: Survey = field(default_factory=Survey)
    places: list[tuple[int, int]] = field(default_factory=list)  # see site_of_line

    def site_of_line(self, template: Template, line: int) -> Site:
        """Where a line of the code came from. Jinja's own method parses its table on each call."""
        self.places = self.places or template.debug_info
        count = bisect_right(self.places, line, key=lambda place: place[1])
        return self.document.site_at(self.places[count - 1][0] if count else None)


class Renderer(BaseLoader):
    """What lasts from one request to the next."""

    def __init__(self, setup: Json) -> None:
        self.setup = setup
        settings = dict.fromkeys(setup["settings"], True)
        self.sandbox = Sandbox(self.document_of, self.decide, loader=self, **settings)
        self.cache: dict[tuple[int, str], Compiled] = {}
        self.keys = count()
        self.job: Job

    def document_of(self, key: int) -> Document:
        return self.job.by_key[key].document

    def decide(self, name: str) -> None:
        self.job.decide(name)

    def compile(self, number: int, text: str) -> Compiled:
        if known := self.cache.get((number, text)):
            return known
        if len(self.cache) >= MOST_CACHED:
            self.cache.clear()
        made = self.cache[number, text] = Compiled(next(self.keys), Document(text))
        try:
            tree = made.document.parse(self.sandbox)
            survey(made.document, tree, made.survey)
            tree = Instrumenter(made.document, made.key).flowing(tree)
            made.code = self.sandbox.compile(tree, str(made.key))
        except Exception as error:  # Python refuses twenty nested loops, for one
            made.error = error
        return made

    def load(
        self, environment: Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> Template:
        parent, _, linked = name.partition(" ")
        return self.job.open_link(self.job.by_key[int(parent)], linked)

    def answer(self, request: Json) -> Json:
        self.job = Job(self, request)
        return self.job.answer()


class Unparsable(Exception):
    def __init__(self, compiled: Compiled) -> None:
        self.compiled = compiled


class FirstRun:
    """The function that the option `first-run` names."""

    def __init__(self, job: Job, value: bool) -> None:
        self._job, self._value = job, value

    def __call__(self) -> bool:
        self._job.first_run = self._job.first_run or self._job.current_site()
        return self._value

    __bool__ = __call__


class Job:
    """One request."""

    def __init__(self, renderer: Renderer, request: Json) -> None:
        self.sandbox, self.setup, self.request = renderer.sandbox, renderer.setup, request
        documents = enumerate(request["documents"])
        self.files = [renderer.compile(number, file["text"]) for number, file in documents]
        self.by_key = {file.key: file for file in self.files}
        self.numbers = {file.document: number for number, file in enumerate(self.files)}
        self.links = {(parent, name): found for parent, name, found in request["links"]}
        self.wants: dict[tuple[int, str], None] = {}
        self.decided: dict[str, Site] = {}
        self.first_run: Site | None = None
        self.values: Json = {}  # built as they are looked up, for one rendering

    # ---- Files

    def follow(self, parent: Compiled, name: str) -> Compiled | None:
        """None if there is no such file, or if the plugin has yet to be asked for it."""
        link = (self.numbers[parent.document], name)
        if link not in self.links:
            self.wants[link] = None
        found = self.links.get(link)
        return None if found is None else self.files[found]

    def open(self, file: Compiled) -> Template:
        if not file.code:
            raise Unparsable(file)
        return Template.from_code(self.sandbox, file.code, self.sandbox.globals)

    def open_link(self, parent: Compiled, name: str) -> Template:
        if found := self.follow(parent, name):
            return self.open(found)
        if (self.numbers[parent.document], name) in self.wants:
            return self.sandbox.from_string("")  # go on, to learn of other files too
        raise TemplateNotFound(name, f"'{name}' is not in the input or under `template-path`")

    # ---- Values

    def decide(self, name: str) -> None:
        if name not in self.decided:
            self.decided[name] = self.current_site()

    def given(self, name: str) -> Any:
        described = self.request["values"].get(name, self.setup["vars"].get(name))
        return Missing(name=name) if described is None else build(described, name, self.decide)

    def find_value(self, name: str) -> Any:
        if date := self.request["dates"].get(name):
            return dates.run_date(name, date["kind"], date["format"], lambda: self.constant(name))
        value = self.given(name)
        if name == "macros" and isinstance(value, Missing | GivenMap):
            macros = dates.airflow_macros()
            macros.update({} if isinstance(value, Missing) else value)
            return macros
        if not isinstance(value, Missing):
            return value
        if path := self.setup["rendered"].get(name):
            return self.text_of(self.open_link(self.files[0], path))
        return self.exports().get(name, ABSENT)

    def constant(self, name: str) -> Any:
        return reveal(self.given(name))

    def exports(self) -> Json:
        """What the files of `template-imports` define. Each sees those before it."""
        if LOOKUP not in self.values:
            self.values[LOOKUP] = {}
            for number in self.request["imports"]:
                module = self.open(self.files[number]).make_module({LOOKUP: self.look_up})
                self.values[LOOKUP].update(vars(module))
        exported: Json = self.values[LOOKUP]
        return exported

    def look_up(self, name: str, otherwise: Any) -> Any:
        value = self.values.get(name, ABSENT)
        if value is ABSENT:
            value = self.values[name] = self.find_value(name)
        return otherwise if value is ABSENT else value

    # ---- Rendering

    def text_of(self, template: Template) -> Traced:
        return concatenate(template.root_render_func(template.new_context({LOOKUP: self.look_up})))

    def render(self, is_first_run: bool) -> list[Json]:
        self.values = {}
        if self.setup["first_run"]:
            self.sandbox.globals[self.setup["first_run"]] = FirstRun(self, is_first_run)
        pieces = self.text_of(self.open(self.files[0])).pieces
        return [described for piece in pieces for described in self.describe(piece)]

    def answer(self) -> Json:
        for file in self.files:
            for name in file.survey.links:
                self.follow(file, name)
        answer: Json = {}
        try:
            if not self.wants:
                answer = {"pieces": self.render(False)}
            if self.first_run and self.request["both_runs"]:
                answer["first_pieces"] = self.render(True)
        except Exception as error:
            answer = {} if self.wants else self.describe_failure(error)
        if self.wants:
            return {"wants": list(self.wants)}
        answer["decided"] = [{"name": name, **self.at(site)} for name, site in self.decided.items()]
        return {**answer, "first_run": self.at(self.first_run)} if self.first_run else answer

    # ---- Describing

    def innermost_site(self, frames: Iterator[tuple[FrameType, int]]) -> Site:
        for frame, line in frames:
            template = frame.f_globals.get("__jinja_template__")
            if template and template.name:
                return self.by_key[int(template.name)].site_of_line(template, line)
        return self.files[0].document.site_at(None)

    def current_site(self) -> Site:
        return self.innermost_site(walk_stack(sys._getframe()))

    def at(self, site: Site) -> Json:
        offset = site.document.byte_offset
        return {"at": [self.numbers[site.document], offset(site.start), offset(site.end)]}

    def describe(self, piece: Piece) -> Iterator[Json]:
        site = piece.site or self.files[0].document.site_at(None)
        if piece.symbol is not None:
            yield {**self.at(site), **piece.symbol.describe()}
        elif not piece.copied:
            yield {**self.at(site), "text": piece.text}
        elif "\r" not in site.document.saved:
            yield self.at(site)
        else:  # Jinja ends every line with \n, so only the lines themselves are copies
            start = site.start
            for index, line in enumerate(piece.text.split("\n")):
                if index:
                    yield {**self.at(Site(site.document, start - 1, start)), "text": "\n"}
                yield self.at(Site(site.document, start, start + len(line)))
                start += len(line) + 1

    def is_given(self, path: str) -> bool:
        root, *keys = path.split(".")
        if root in self.setup["rendered"]:
            return True
        try:
            value = self.look_up(root, self.sandbox.globals.get(root, Missing(name=root)))
            for key in keys:
                value = self.sandbox.getattr(value, key)
        except Exception:  # that is the fault of something else
            return True
        return not isinstance(value, Missing)

    def all_lacking(self) -> Iterator[tuple[Lacking, Site]]:
        """What any branch of any of the files would lack."""
        bound = SPECIAL_NAMES.union(*(file.survey.bound for file in self.files))
        optional = set().union(*(file.survey.optional for file in self.files))
        for file in self.files:
            for use, site in file.survey.uses:
                root = use.name.partition(".")[0]
                if root not in bound and {root, use.name}.isdisjoint(optional):
                    yield from [] if self.is_given(use.name) else [(use, site)]

    def describe_failure(self, error: Exception) -> Json:
        site = self.innermost_site(reversed(list(walk_tb(error.__traceback__))))
        if isinstance(error, Unparsable) and error.compiled.error:
            document, error = error.compiled.document, error.compiled.error
            site = document.site_at(error.lineno if isinstance(error, TemplateSyntaxError) else 1)
        lacking = [(error, site)] if isinstance(error, Lacking) else []
        missing: dict[str, Json] = {}
        for use, where in [*lacking, *self.all_lacking()]:
            entry = {"name": use.name, "function": use.is_function, **self.at(where)}
            missing.setdefault(use.name, entry)
        reason = None if lacking else explain(error)
        if lacking and self.is_given(lacking[0][0].name) and not self.is_date(lacking[0][0].name):
            reason = f"{lacking[0][0].name} is not visible here; import the macros `with context`"
        return {"failure": {"reason": reason, **self.at(site)}, "missing": list(missing.values())}

    def is_date(self, name: str) -> bool:
        return name in self.request["dates"]


def explain(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it nests too deeply, or includes itself"
    if isinstance(error, MemoryError):
        return "it needs over 2 GiB of memory"
    message = error.message if isinstance(error, TemplateSyntaxError) else str(error)
    return (message or type(error).__name__).rstrip(".")[:300]
