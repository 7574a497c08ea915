"""Changes a template's tree, so that its text is traced and its logic is noticed.

Each expression stands in one of three positions. Where it `flows`, as in `{{ x }}` or
`{% set y = x %}`, it stays traced. Where it is `revealed`, as in `{% if x %}`, logic sees it, but
not what it holds. Anywhere else it is `settled` whole. The filters that are added here have a
space in their names, and are defined in sandbox.py.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from .documents import Document, Site
from .values import Lacking, lacking_for_call

# The fields in which a value flows or is revealed. All other expressions are settled.
FLOWING: dict[type[nodes.Node], tuple[str, ...]] = {
    nodes.Add: ("left", "right"),
    nodes.And: ("right",),
    nodes.Assign: ("node",),
    nodes.Call: ("node", "args"),
    nodes.CallBlock: ("call", "defaults"),
    nodes.Concat: ("nodes",),
    nodes.CondExpr: ("expr1", "expr2"),
    nodes.ExprStmt: ("node",),
    nodes.Getattr: ("node",),
    nodes.Getitem: ("node",),
    nodes.Keyword: ("value",),
    nodes.List: ("items",),
    nodes.Macro: ("defaults",),
    nodes.Or: ("right",),
    nodes.Output: ("nodes",),
    nodes.Pair: ("value",),
    nodes.Sub: ("left", "right"),
    nodes.Tuple: ("items",),
    nodes.With: ("values",),
}
REVEALED: dict[type[nodes.Node], tuple[str, ...]] = {
    nodes.And: ("left",),
    nodes.CondExpr: ("test",),
    nodes.For: ("iter", "test"),
    nodes.If: ("test",),
    nodes.Not: ("node",),
    nodes.Operand: ("expr",),
    nodes.Or: ("left",),
}
# Filters that sandbox.py can apply to traced text.
TRACING_FILTERS = {"d", "default", "indent", "join", "replace", "safe", "string", "trim"}
TRACING_FILTERS |= {"ds", "ds_nodash", "ts", "ts_nodash", "ts_nodash_with_tz"}


@dataclass
class Survey:
    """What a template says in all its branches, whichever of them run."""

    uses: list[tuple[Lacking, Site]] = field(default_factory=list)  # if nobody gives these
    bound: set[str] = field(default_factory=set)  # the names that it sets itself
    optional: set[str] = field(default_factory=set)  # it has defaults for these
    links: list[str] = field(default_factory=list)  # the files that it names


def path_of(node: nodes.Node | None) -> str | None:
    """ "a.b.c" for `a.b['c']`."""
    if isinstance(node, nodes.Name):
        return node.name
    if isinstance(node, nodes.Getattr):
        key = node.attr
    elif isinstance(node, nodes.Getitem) and isinstance(node.arg, nodes.Const):
        key = node.arg.value
    else:
        return None
    owner = path_of(node.node)
    return f"{owner}.{key}" if owner and isinstance(key, str) else None


def has_default(node: nodes.Node) -> bool:
    """`x | default(1)`, `x is defined` and `x or 1`."""
    if isinstance(node, nodes.Filter | nodes.Test):
        return node.name in ("d", "default", "defined", "undefined")
    return isinstance(node, nodes.Or) and isinstance(node.right, nodes.Literal)


def survey(document: Document, node: nodes.Node, found: Survey) -> None:
    called = path_of(node.node) if isinstance(node, nodes.Call) else None
    children = list(node.iter_child_nodes())
    if isinstance(node, nodes.Name) and node.ctx != "load":
        found.bound.add(node.name)
    elif path := path_of(node):
        found.uses.append((Lacking(path), document.site_at(first_number(node))))
        children = []
    elif called:
        if not called.endswith(".get"):
            found.uses.append((lacking_for_call(called), document.site_at(first_number(node))))
        children = children[1:]
    elif has_default(node) and children:
        found.optional.add(path_of(children[0]) or "")
    elif isinstance(node, nodes.Macro):
        found.bound.add(node.name)
    elif isinstance(node, nodes.Import):
        found.bound.add(node.target)
    elif isinstance(node, nodes.FromImport):
        found.bound.update(name if isinstance(name, str) else name[1] for name in node.names)
    if isinstance(node, nodes.Include | nodes.Import | nodes.FromImport | nodes.Extends):
        names = getattr(node.template, "items", [node.template])
        found.links += [str(name.value) for name in names if isinstance(name, nodes.Const)]
    for child in children:
        survey(document, child, found)


def first_number(node: nodes.Node) -> int:
    """Where a path or its call starts."""
    while isinstance(node, nodes.Call | nodes.Getattr | nodes.Getitem):
        node = node.node
    return node.lineno


def through(name: str, node: Any, *arguments: object) -> nodes.Filter:
    constants = [nodes.Const(argument) for argument in arguments]
    return nodes.Filter(node, name, constants, [], None, None, lineno=getattr(node, "lineno", None))


class Instrumenter:
    """`key` is how the filters find the document again."""

    def __init__(self, document: Document, key: int) -> None:
        self.document, self.key = document, key

    def located(self, node: nodes.Const) -> nodes.Expr:
        """A string that stands in the document is text of the template. One with escapes is not."""
        if not self.document.text.startswith(node.value, node.lineno):
            return node
        return nodes.TemplateData(node.value, lineno=node.lineno + 1)  # past the quote

    def settled(self, node: Any, how: str = "settle value") -> Any:
        if isinstance(node, nodes.Const):
            return node
        if isinstance(node, nodes.Slice):
            return self.flowing(node)
        return through(how, node and self.flowing(node))  # in a filter block, None is its text

    def filtered(self, node: nodes.Filter | nodes.Test) -> nodes.Expr:
        traces = isinstance(node, nodes.Filter) and node.name in TRACING_FILTERS
        keeps_arguments = has_default(node)
        operand: Any = node.node
        if keeps_arguments:
            node.node = self.settled(operand, "note absence")
        elif traces:
            node.node = operand and self.flowing(operand)
        else:
            node.node = self.settled(operand)

        def argument(value: Any) -> Any:
            return self.flowing(value) if keeps_arguments else self.settled(value)

        node.args = [argument(value) for value in node.args]
        for keyword in node.kwargs:
            keyword.value = argument(keyword.value)
        node.dyn_args = node.dyn_args and self.settled(node.dyn_args)
        node.dyn_kwargs = node.dyn_kwargs and self.settled(node.dyn_kwargs)
        node.name = f"traced {node.name}" if traces else node.name
        return node

    def child(self, parent: nodes.Node, name: str, node: Any) -> Any:
        if not isinstance(node, nodes.Node) or getattr(node, "ctx", "load") != "load":
            return node
        if isinstance(node, nodes.NSRef):
            return node
        flows = name in FLOWING.get(type(parent), ()) or name == "filter"
        if flows or not isinstance(node, nodes.Expr):
            return self.flowing(node)
        if isinstance(parent, nodes.Or) and has_default(parent):
            return through("reveal if given", self.settled(node, "note absence"))
        if name in REVEALED.get(type(parent), ()):
            return self.settled(node, "reveal value")
        return self.settled(node)

    def flowing(self, node: Any) -> Any:
        """A statement, or an expression whose value may stay traced."""
        if isinstance(node, nodes.Const) and isinstance(node.value, str):
            return self.located(node)
        if isinstance(node, nodes.Filter | nodes.Test):
            return self.filtered(node)
        if isinstance(node, nodes.EvalContextModifier):
            if node.options[0].value != nodes.Const(False):
                raise TemplateSyntaxError("autoescape is for HTML, and must be off", node.lineno)
            node.body = [self.flowing(part) for part in node.body]  # type: ignore[attr-defined]
            return node
        for name, value in node.iter_fields():
            if isinstance(value, list):
                setattr(node, name, [self.child(node, name, item) for item in value])
            else:
                setattr(node, name, self.child(node, name, value))
        if isinstance(node, nodes.FilterBlock):
            node.filter = through("print value", node.filter, self.key, node.lineno)
        if isinstance(node, nodes.Concat):
            return through("join parts", nodes.List(node.nodes, lineno=node.lineno))
        return node
