"""Answers the plugin's requests, one line of JSON each, until it closes the channel."""

import gc
import json
import resource
from typing import Any

CHANNEL = 3
MOST_MEMORY = 2 << 30


def has_jinja() -> bool:
    try:
        import jinja2
    except ImportError:
        return False
    return hasattr(jinja2.Environment, "concat")  # since 3.1


def limit_memory() -> None:
    """With this, `'x' * 10**12` is a MemoryError of one template."""
    limit, hard_limit = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY or limit > MOST_MEMORY:
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MEMORY, hard_limit))


def main() -> None:
    gc.set_threshold(50_000)  # trees are many small objects, and few are garbage
    with open(CHANNEL, "rb") as requests, open(CHANNEL, "wb", closefd=False) as answers:

        def send(answer: dict[str, Any]) -> None:
            # A template can write half of a surrogate pair, which is not UTF-8.
            answers.write(json.dumps(answer, ensure_ascii=False).encode(errors="replace") + b"\n")
            answers.flush()

        send({"ready": has_jinja()})
        if not has_jinja():
            return
        from .rendering import Renderer

        limit_memory()
        renderer = Renderer(json.loads(requests.readline()))
        for line in requests:
            send(renderer.answer(json.loads(line)))
