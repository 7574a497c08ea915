"""Jinja's sandbox, taught to pass traced values on and to notice when logic looks at one."""

from __future__ import annotations

import datetime
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

import jinja2.runtime
from jinja2 import Undefined, filters, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import SandboxedEnvironment
from jinja2.utils import Namespace

from . import dates
from .documents import Document, Site
from .traced import Piece, Traced, concatenate, respace
from .values import (
    Decide,
    GivenMap,
    Missing,
    Scalar,
    as_text,
    lacking_for_call,
    name_of,
    path_to,
    reveal,
    settle,
)

# Where a context keeps the function that looks up the user's values. Jinja hands it on to included
# files, and to macros that are imported `with context`, just as it would hand on the values.
LOOKUP = "look up"


class TracingGenerator(CodeGenerator):
    """Makes code in which all text is traced, where Jinja's would make a `str` of it."""

    def visit_TemplateData(self, node: nodes.TemplateData, frame: Frame) -> None:
        self.write(f"environment.copy_text({self.name}, {node.lineno - 1}, {len(node.data)})")

    def _output_child_to_const(self, node: nodes.Expr, frame: Frame, finalize: Any) -> str:
        raise nodes.Impossible

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        self.write("(" if isinstance(node, nodes.TemplateData) else "environment.print_value(")

    def _output_child_post(self, node: nodes.Expr, frame: Frame, finalize: Any) -> None:
        is_data = isinstance(node, nodes.TemplateData)
        self.write(")" if is_data else f", {self.name}, {node.lineno})")


class LookingContext(Context):
    def resolve_or_missing(self, key: str) -> Any:
        value = super().resolve_or_missing(key)
        if LOOKUP in self.parent and value is self.environment.globals.get(key, ABSENT):
            return self.parent[LOOKUP](key, value)
        return value


ABSENT: Any = jinja2.utils.missing


def undefined(hint: str | None = None, obj: Any = ABSENT, name: Any = None, **_: Any) -> Undefined:
    """Missing for what the user could give, and Jinja's own lenient value for the rest."""
    if hint is None and obj is ABSENT:
        return Missing(name=name)
    if isinstance(obj, GivenMap):
        return Missing(name=path_to(obj._path, name))
    if hint and "does not export" in hint:
        hint = f"the imported file has no {name!r}"
    return Undefined(hint, obj, name)


def is_text(value: Any) -> bool:
    return value.is_text() if isinstance(value, Traced) else isinstance(value, str | Missing)


def default(value: Any, default_value: Any = "", boolean: Any = False) -> Any:
    is_absent = isinstance(value, Undefined) or (boolean and not reveal(value))
    return default_value if is_absent else value


def respacing(change: Callable[..., str], value: Any, *arguments: Any, **keywords: Any) -> Any:
    """Applies a filter that changes only white space, and keeps the pieces."""
    traced = as_text(value)
    text = "".join(piece.text for piece in traced.pieces)
    kept = respace(traced, change(text, *arguments, **keywords))
    return change(traced.plain(), *arguments, **keywords) if kept is None else kept


def trim(value: Any, chars: str | None = None) -> Any:
    traced = as_text(value)
    filled = [piece for piece in traced.pieces if piece.text.strip()]
    for piece in filled[:1] + filled[-1:]:
        # Another value might have white space at its ends. A date has none.
        if piece.symbol is not None and not isinstance(piece.symbol, dates.RunDate):
            piece.symbol.fix()
    return respacing(str.strip, traced) if chars is None else traced.plain().strip(chars)


class Sandbox(SandboxedEnvironment):
    code_generator_class = TracingGenerator
    context_class = LookingContext
    concat = staticmethod(concatenate)  # type: ignore[assignment]
    intercepted_binops = frozenset("+-")

    def __init__(
        self, document_of: Callable[[int], Document], decide: Decide, **settings: Any
    ) -> None:
        extensions = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
        super().__init__(extensions=extensions, optimized=False, cache_size=0, **settings)
        # Before Jinja 3.1.5, super() in a block joins its text with this.
        jinja2.runtime.concat = concatenate  # type: ignore[attr-defined]
        self.undefined = undefined  # type: ignore[assignment]
        self.document_of, self.decide = document_of, decide
        # The output must be the same on every run.
        del self.globals["lipsum"], self.filters["random"]
        self.add_filters()

    def add_filters(self) -> None:
        added: dict[str, Callable[..., Any]] = {
            "print value": self.print_value,
            "settle value": settle,
            "reveal value": reveal,
            "reveal if given": lambda value: None if isinstance(value, Missing) else reveal(value),
            "note absence": self.note_absence,
            "join parts": lambda parts: concatenate(map(as_text, parts)),
            "traced d": default,
            "traced default": default,
            "traced indent": partial(respacing, filters.do_indent),
            "traced join": self.join,
            "traced replace": self.replace,
            "traced safe": as_text,
            "traced string": as_text,
            "traced trim": trim,
        }
        for name, form in dates.FILTER_FORMATS.items():
            added[f"traced {name}"] = partial(dates.strftime, form=form)
        self.filters.update(added)

    def copy_text(self, key: int, start: int, size: int) -> Traced:
        document, end = self.document_of(key), start + size
        return Traced([Piece(document.text[start:end], Site(document, start, end), copied=True)])

    def print_value(self, value: Any, key: int, number: int) -> Traced:
        site = self.document_of(key).print_around(number)
        pieces = as_text(value).pieces
        return Traced([piece if piece.site else piece._replace(site=site) for piece in pieces])

    def note_absence(self, value: Any) -> Any:
        """That a variable has no value decides the text, just as a value would."""
        if isinstance(value, Missing) and "[" not in name_of(value):
            self.decide(name_of(value))
        return value

    def get(self, entries: GivenMap | Missing, key: Any, *fallback: Any) -> Any:
        """params.get('days', 7) has a default. Without one, the value is needed."""
        key = reveal(key)
        if isinstance(entries, GivenMap) and key in entries:
            return entries[key]
        owner = entries._path if isinstance(entries, GivenMap) else name_of(entries)
        missing = Missing(name=path_to(owner, key))
        if not fallback:
            return missing
        self.note_absence(missing)
        return fallback[0]

    def join(self, value: Any, d: Any = "", attribute: Any = None) -> Any:
        if attribute is not None:
            return self.call_filter("join", settle(value), [d, attribute])
        parts = [as_text(part) for item in reveal(value) for part in (d, item)]
        return concatenate(parts[1:])

    def replace(self, value: Any, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(value, dates.RunDate) and value.is_text() and not keywords:
            return dates.replace_text(value, *arguments)
        return self.call_filter("replace", settle(value), arguments, keywords)

    def join_path(self, template: str, parent: str) -> str:
        return f"{parent} {template}"

    def unsafe_undefined(self, obj: Any, attribute: str) -> NoReturn:
        raise SecurityError(f"the sandbox does not allow the attribute {attribute!r}")

    def look_into(self, owner: Any, key: Any, look: Callable[[Any, Any], Any]) -> Any:
        if isinstance(owner, Missing):
            return Missing(name=path_to(name_of(owner), key))
        if isinstance(owner, dates.RunDate) and (found := dates.attribute(owner, key)) is not None:
            return found
        if isinstance(owner, Scalar) and isinstance(key, str) and not hasattr(owner.value, key):
            return Missing(name=path_to(owner.path, key))
        return look(reveal(owner), key)

    def getattr(self, obj: Any, attribute: str) -> Any:
        return self.look_into(obj, attribute, super().getattr)

    def getitem(self, obj: Any, argument: Any) -> Any:
        return self.look_into(obj, argument, super().getitem)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "+" and is_text(left) and is_text(right):
            if not isinstance(left, Missing) or not isinstance(right, Missing):
                return concatenate(map(as_text, (left, right)))
        elif dates.is_calendar(left) and isinstance(
            right, datetime.timedelta | dates.RelativeDelta
        ):
            return dates.shift(left, right if operator == "+" else -right)
        return super().call_binop(context, operator, reveal(left), reveal(right))

    def call(self, context: Context, callee: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if isinstance(callee, Missing):
            owner, _, method = name_of(callee).rpartition(".")
            if owner and method == "get":
                return self.get(Missing(name=owner), *arguments)
            raise lacking_for_call(name_of(callee))
        holder = None if isinstance(callee, Undefined) else getattr(callee, "__self__", None)
        if isinstance(holder, GivenMap) and callee.__name__ == "get":
            return self.get(holder, *arguments)
        if not takes_traced_values(callee, holder):
            arguments = tuple(map(settle, arguments))
            keywords = {
                name: value if name in ("_loop_vars", "_block_vars") else settle(value)
                for name, value in keywords.items()
            }
        return super().call(context, reveal(callee), *arguments, **keywords)


def takes_traced_values(callee: Any, holder: Any) -> bool:
    if isinstance(holder, list):
        return bool(callee.__name__ == "append")
    functions = (Namespace, *dates.TRACING_FUNCTIONS)
    return isinstance(callee, Macro | LoopContext) or any(callee is other for other in functions)
