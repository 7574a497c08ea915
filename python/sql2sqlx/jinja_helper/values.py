"""The user's values as templates see them, and what stands for a value that is missing."""

from __future__ import annotations

from collections.abc import Callable, ItemsView, ValuesView
from typing import Any, NoReturn

from jinja2 import Undefined

from .traced import Piece, Symbol, Traced

# Records that the variable with this name decided the text.
Decide = Callable[[str], None]

METHODS = {*dir(str), *dir(list), *dir(dict)}


class Lacking(Exception):
    """Logic needs a value, or a function, that nobody gave."""

    def __init__(self, name: str, is_function: bool = False) -> None:
        self.name, self.is_function = name, is_function


def lacking_for_call(name: str) -> Lacking:
    """`days.split(',')` lacks a value, and `checks.unique('id')` a function."""
    owner, _, method = name.rpartition(".")
    return Lacking(owner) if owner and method in METHODS else Lacking(name, is_function=True)


class Variable(Symbol):
    def __init__(self, name: str, text: str, decide: Decide) -> None:
        self.name, self.text, self.decide = name, text, decide

    def fix(self) -> str:
        self.decide(self.name)
        return self.text

    def describe(self) -> dict[str, Any]:
        return {"variable": self.name}


class UnsetVariable(Symbol):
    def __init__(self, name: str) -> None:
        self.name = name

    def fix(self) -> NoReturn:
        raise Lacking(self.name)

    def describe(self) -> dict[str, Any]:
        return {"variable": self.name}


class Missing(Undefined):
    """It may be printed, tested with `is defined`, and given a default. Any other use fails."""

    __slots__ = ()

    def _fail(self, *_: object) -> NoReturn:
        raise Lacking(name_of(self))

    __str__ = __bool__ = __len__ = __iter__ = __eq__ = __ne__ = __hash__ = __contains__ = _fail
    __getitem__ = _fail


def name_of(missing: Missing) -> str:
    return str(missing._undefined_name)


def path_to(owner: str, key: object) -> str:
    return f"{owner}.{key}" if isinstance(key, str) else f"{owner}[{key}]"


class Spelled:
    """A number that prints as it was written: 010 stays 010."""

    _spelling = ""

    def __str__(self) -> str:
        return self._spelling


class SpelledInteger(Spelled, int):
    pass


class SpelledFloat(Spelled, float):
    pass


def typed(kind: str, text: str) -> Any:
    """What logic sees of a scalar of YAML 1.2."""
    number: Spelled
    if kind == "integer":
        number = SpelledInteger(text, 0 if text[:2] in ("0x", "0o") else 10)
    elif kind == "float":
        number = SpelledFloat(text.lower().replace(".inf", "inf").replace(".nan", "nan"))
    else:
        return {"text": text, "null": None, "boolean": text.lower() == "true"}[kind]
    number._spelling = text
    return number


class Scalar(Traced):
    def __init__(self, path: str, value: Any, piece: Piece) -> None:
        super().__init__([piece])
        self.path, self.value = path, value

    def is_text(self) -> bool:
        return isinstance(self.value, str)

    def plain(self) -> Any:
        super().plain()
        return self.value


# The attributes of these two start with _, so that none hides a key from a template.


class GivenMap(dict[str, Any]):
    _path = ""


class GivenList(list[Any]):
    _path = ""
    _decide: Decide | None = None


def build(given: Any, path: str, decide: Decide | None) -> Any:
    """A value from its description by the plugin. All inside a list is constant."""
    if isinstance(given, list):
        items = GivenList(build(item, path_to(path, at), None) for at, item in enumerate(given))
        items._path, items._decide = path, decide
        return items
    if "map" in given:
        entries = GivenMap(
            (key, build(item, path_to(path, key), decide)) for key, item in given["map"].items()
        )
        entries._path = path
        return entries
    text = given["text"]
    variable = Variable(path, text, decide) if decide and not given.get("constant") else None
    return Scalar(path, typed(given["type"], text), Piece(text, symbol=variable))


def reveal(value: Any) -> Any:
    """The value, for logic. What a list or a map holds stays traced."""
    if isinstance(value, Traced):
        return value.plain()
    if isinstance(value, Missing):
        raise Lacking(name_of(value))
    if isinstance(value, GivenList) and value._decide:
        value._decide(value._path)
    return value


def settle(value: Any) -> Any:
    """The same, to any depth. Lists and maps change in place, since the template may share them."""
    value = reveal(value)
    if isinstance(value, list):
        value[:] = map(settle, value)
    elif isinstance(value, dict):
        value.update({key: settle(item) for key, item in value.items()})
    elif type(value) is tuple:
        return tuple(map(settle, value))
    elif isinstance(value, ItemsView | ValuesView):
        return list(map(settle, value))
    return value


def as_text(value: Any) -> Traced:
    """What printing it gives."""
    if isinstance(value, Traced):
        return Traced(value.pieces, value.size)
    if isinstance(value, Missing) and all(map(is_name, name_of(value).split("."))):
        return Traced([Piece("unset", symbol=UnsetVariable(name_of(value)))])
    value = settle(value)
    if not isinstance(value, Undefined) and (callable(value) or hasattr(value, "__next__")):
        # Its text would be an address in memory.
        raise TypeError("a function or an iterator is printed; call it, or add `| list`")
    return Traced([Piece(str(value))])


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier()
