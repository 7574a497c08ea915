"""Renders each file once with Jinja2 alone: the yardstick for converting templates with logic."""

import contextlib
import sys
from pathlib import Path

import jinja2


class Nothing(jinja2.ChainableUndefined):
    """Lets a template run to its end without its values and functions."""

    def __call__(self, *_: object, **__: object) -> "Nothing":  # type: ignore[override]
        return self


environment = jinja2.Environment(undefined=Nothing)
for path in sys.argv[1:]:
    with contextlib.suppress(jinja2.TemplateError):
        environment.from_string(Path(path).read_text(encoding="utf-8")).render()
