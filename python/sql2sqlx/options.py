"""Options as Python values, and how they reach the library: as the last layer of a pipeline."""

import codecs
import datetime
import enum
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from ._library import Layer
from .errors import OptionError

# A pipeline's name, the path of its file, or that file's content as a dict.
Pipeline = str | os.PathLike[str] | Mapping[str, Any]
Pipelines = Pipeline | Sequence[Pipeline]


class InsertStrategy(str, enum.Enum):
    """What INSERT ... SELECT becomes."""

    INCREMENTAL = "incremental"
    OPERATIONS = "operations"


class MergeStrategy(str, enum.Enum):
    """What MERGE becomes."""

    OPERATIONS = "operations"
    INCREMENTAL_WHEN_SAFE = "incremental-when-safe"


class PlainCreateStrategy(str, enum.Enum):
    """What CREATE TABLE with no query becomes."""

    OPERATIONS = "operations"
    DECLARATION = "declaration"


class IfNotExistsStrategy(str, enum.Enum):
    """What CREATE ... IF NOT EXISTS ... AS becomes."""

    TABLE = "table"
    OPERATIONS = "operations"


class Layout(str, enum.Enum):
    """Whether the output keeps the input's folders."""

    MIRROR = "mirror"
    FLAT = "flat"


_CHOICES: dict[str, type[enum.Enum]] = {
    "insert_strategy": InsertStrategy,
    "merge_strategy": MergeStrategy,
    "plain_create_strategy": PlainCreateStrategy,
    "if_not_exists_strategy": IfNotExistsStrategy,
    "layout": Layout,
}

# The fields whose options have another name in the library.
_RENAMED = {
    "plain_create_strategy": "plain-create",
    "if_not_exists_strategy": "if-not-exists",
    "protect_incrementals": "protected",
    "include_glob": "include",
}


@dataclass
class ConversionOptions:
    """The commonest options. `convert` takes any option as a keyword.

    A field that has its default leaves the choice to the pipeline.
    """

    default_project: str | None = None
    default_dataset: str | None = None
    insert_strategy: InsertStrategy | str = InsertStrategy.OPERATIONS
    merge_strategy: MergeStrategy | str = MergeStrategy.OPERATIONS
    plain_create_strategy: PlainCreateStrategy | str = PlainCreateStrategy.OPERATIONS
    if_not_exists_strategy: IfNotExistsStrategy | str = IfNotExistsStrategy.OPERATIONS
    declare_external: bool = False
    protect_incrementals: bool = True
    annotate: bool = True
    tags: list[str] = field(default_factory=list)
    layout: Layout | str = Layout.MIRROR
    encoding: str = "utf-8"
    include_glob: str = "*.sql"
    jobs: int = 0
    default_location: str = "US"

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            try:
                setattr(self, name, choices(getattr(self, name)))
            except ValueError:
                allowed = ", ".join(choice.value for choice in choices)
                raise OptionError(
                    f"{name} is {getattr(self, name)!r}, and must be one of {allowed}"
                ) from None
        if isinstance(self.jobs, bool) or not isinstance(self.jobs, int) or self.jobs < 0:
            raise OptionError(f"jobs is {self.jobs!r}, and must be a whole number from 0 up")
        if isinstance(self.tags, str) or not all(isinstance(tag, str) for tag in self.tags):
            raise OptionError(f"tags is {self.tags!r}, and must be a list of texts")
        self.tags = list(self.tags)
        try:
            codecs.lookup(self.encoding)
        except LookupError:
            raise OptionError(f"there is no encoding {self.encoding!r}") from None


def settings_of(options: ConversionOptions | None) -> dict[str, Any]:
    """The fields that don't have their defaults, under the library's names."""
    defaults = ConversionOptions()
    return {
        _RENAMED.get(each.name, each.name): getattr(options, each.name)
        for each in fields(ConversionOptions)
        if options is not None and getattr(options, each.name) != getattr(defaults, each.name)
    }


def _plain_value(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"an option can't hold a {type(value).__name__}")


def _as_yaml(document: Mapping[str, Any]) -> str:
    """JSON is YAML, once the characters that YAML won't take as they are have been escaped."""
    text = json.dumps(document, ensure_ascii=False, default=_plain_value, allow_nan=False)
    unprintable = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
    return re.sub(unprintable, lambda found: f"\\u{ord(found[0]):04x}", text)


def layers_of(pipelines: Pipelines, settings: Mapping[str, Any]) -> list[Layer]:
    """A keyword is an option's name with `_` for `-`. `from_` is `from`; None is no value."""
    listed = [pipelines] if isinstance(pipelines, str | os.PathLike | Mapping) else pipelines
    layers: list[Layer] = []
    for number, pipeline in enumerate(listed):
        if isinstance(pipeline, Mapping):
            layers.append((f"<pipeline{number}>", _as_yaml(pipeline)))
        else:
            layers.append(
                (pipeline if isinstance(pipeline, str) else os.path.abspath(pipeline), None)
            )
    options = {
        name.rstrip("_").replace("_", "-"): value
        for name, value in settings.items()
        if value is not None
    }
    return [*layers, ("<options>", _as_yaml({"options": options}))]
