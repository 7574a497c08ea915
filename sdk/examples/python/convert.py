"""Converts SQL from Python, with nothing but ctypes.

Usage: python3 convert.py /path/to/libsql2sqlx.so.1 < orders.sql
"""

import ctypes
import json
import sys
from ctypes import POINTER, c_char_p, c_size_t, c_void_p
from itertools import count
from typing import Any


class Output(ctypes.Structure):
    """The first fields of s2x_output. It is held by pointer, so the rest may be left out."""

    _fields_ = (("path", c_char_p), ("content", c_char_p))


def load(path: str) -> ctypes.CDLL:
    library = ctypes.CDLL(path)
    signatures: dict[str, tuple[Any, ...]] = {
        "s2x_session_open": (c_void_p, c_void_p, c_void_p),
        "s2x_session_set": (ctypes.c_int32, c_void_p, c_char_p, c_char_p),
        "s2x_session_free": (None, c_void_p),
        "s2x_convert_string": (c_void_p, c_void_p, c_char_p, c_char_p, c_size_t),
        "s2x_result_error": (c_char_p, c_void_p),
        "s2x_result_output": (POINTER(Output), c_void_p, c_size_t),
        "s2x_result_report": (c_char_p, c_void_p, c_char_p),
        "s2x_result_free": (None, c_void_p),
    }
    for name, (returned, *arguments) in signatures.items():
        function = getattr(library, name)
        function.restype, function.argtypes = returned, arguments
    return library


def convert(library: ctypes.CDLL, sql: str, **options: str) -> tuple[dict[str, str], Any]:
    """The generated files by path, and the report."""
    session = library.s2x_session_open(None, None)
    for name, value in options.items():
        library.s2x_session_set(session, name.replace("_", "-").encode(), value.encode())
    data = sql.encode()
    result = library.s2x_convert_string(session, b"input.sql", data, len(data))
    try:
        # An error in any call above shows here.
        if error := library.s2x_result_error(result):
            raise ValueError(error.decode())
        files = {}
        for index in count():
            if not (output := library.s2x_result_output(result, index)):
                break
            files[output.contents.path.decode()] = output.contents.content.decode()
        return files, json.loads(library.s2x_result_report(result, b"json"))
    finally:
        library.s2x_result_free(result)
        library.s2x_session_free(session)


def main() -> None:
    files, report = convert(load(sys.argv[1]), sys.stdin.read(), tags="from_python")
    for path, content in files.items():
        print(f"== {path}\n{content}")
    for warning in report["warnings"]:
        print(f"line {warning['line']}: {warning['code']}: {warning['message']}")
    for path, message in report["failures"].items():
        sys.exit(f"{path}: {message}")


if __name__ == "__main__":
    main()
