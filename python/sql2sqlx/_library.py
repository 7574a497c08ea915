"""Calling libsql2sqlx. ctypes lets go of the GIL for each call, so other threads go on."""

import ctypes
import functools
import itertools
import os
import re
import sys
import threading
import weakref
from collections.abc import Callable, Iterator, Sequence
from ctypes import POINTER, c_char_p, c_int32, c_size_t, c_uint32, c_void_p
from pathlib import Path
from typing import Any

from . import _structs
from .errors import ConversionError, OptionError

OK, FAILED = 0, 2
OUTPUT_BESIDE, OUTPUT_NESTED = 1, 4

# A pipeline's name or path and no text, or what messages call a layer and its text.
Layer = tuple[str, str | None]

ProgressCallback = ctypes.CFUNCTYPE(c_int32, c_uint32, c_uint32, c_uint32, c_void_p)
BlockCallback = ctypes.CFUNCTYPE(c_int32, c_void_p, POINTER(_structs.Block), c_void_p)

# What each function returns, and then what it takes.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "severity_name": (c_char_p, c_uint32),
    "session_open_layers": (c_void_p, c_void_p, c_size_t, c_void_p),
    "session_error": (c_char_p, c_void_p),
    "session_watch": (None, c_void_p, ProgressCallback, c_void_p),
    "session_free": (None, c_void_p),
    "convert": (c_void_p, c_void_p, c_char_p),
    "convert_file": (c_void_p, c_void_p, c_char_p),
    "convert_directory": (c_void_p, c_void_p, c_char_p, c_char_p),
    "convert_sources": (c_void_p, c_void_p, c_void_p, c_size_t),
    "parse": (c_void_p, c_void_p, c_char_p, c_char_p, c_size_t),
    "tokenize": (c_void_p, c_void_p, c_char_p, c_size_t, c_uint32),
    "scan": (c_void_p, c_void_p, c_char_p, c_size_t, BlockCallback, c_void_p),
    "result_error": (c_char_p, c_void_p),
    "result_output": (POINTER(_structs.Output), c_void_p, c_size_t),
    "result_warning": (POINTER(_structs.Finding), c_void_p, c_size_t),
    "result_failure": (POINTER(_structs.Failure), c_void_p, c_size_t),
    "result_gate": (c_char_p, c_void_p, c_size_t),
    "result_verdict": (POINTER(_structs.Verdict), c_void_p),
    "result_run": (POINTER(_structs.Run), c_void_p),
    "result_tokens": (_structs.Tokens, c_void_p),
    "result_report": (c_char_p, c_void_p, c_char_p),
    "result_hold": (c_char_p, c_void_p, c_char_p, _structs.GivenText, c_uint32),
    "result_write": (c_char_p, c_void_p, c_char_p),
    "result_free": (None, c_void_p),
}


def install_prefix() -> Path:
    """The folder with bin/ and lib/. SQL2SQLX_PREFIX names another, such as a build folder."""
    return Path(os.environ.get("SQL2SQLX_PREFIX") or Path(__file__).parent / "_native").absolute()


def offer_this_python() -> None:
    """Templates are rendered by a Python process of their own, and this Python has Jinja2."""
    if sys.executable:
        os.environ.setdefault("SQL2SQLX_PYTHON", sys.executable)


@functools.cache
def library() -> ctypes.CDLL:
    offer_this_python()
    loaded = ctypes.CDLL(str(install_prefix() / "lib" / "libsql2sqlx.so.1"))
    for name, (returned, *arguments) in _SIGNATURES.items():
        function = getattr(loaded, f"s2x_{name}")
        function.restype, function.argtypes = returned, arguments
    return loaded


def encode(text: str) -> bytes:
    """Half a surrogate pair reaches the library as bad UTF-8, which it reports with its place."""
    return text.encode(errors="surrogatepass")


def lend(text: str) -> _structs.GivenText:
    data = encode(text)
    return _structs.GivenText(data, len(data))


def encode_path(path: str | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a path holds a NUL")
    return encoded


def decode(text: bytes | None) -> str:
    return text.decode(errors="replace") if text else ""


def follow(first: Any) -> Iterator[Any]:
    """The records of a list that is linked through `next`."""
    while first:
        yield first.contents
        first = first.contents.next


class _Handles:
    """A session and its result. It is apart from Run so that it can be freed when that is gone."""

    def __init__(self, session: int | None) -> None:
        self.session = session
        self.result: int | None = None

    def free(self) -> None:
        library().s2x_result_free(self.result)
        library().s2x_session_free(self.session)


class Run:
    """One call with a session of its own, such as Run(layers, "convert_file", path)."""

    def __init__(self, layers: Sequence[Layer], function: str, *arguments: object) -> None:
        given = (_structs.Layer * len(layers))(
            *(_structs.Layer(encode_path(name), text and encode(text)) for name, text in layers)
        )
        self._handles = _Handles(library().s2x_session_open_layers(given, len(layers), None))
        # At exit, a call that was interrupted may still be using them.
        weakref.finalize(self, self._handles.free).atexit = False
        self._lock = threading.Lock()
        if error := library().s2x_session_error(self._handles.session):
            # The place in a layer that Python made would tell the caller nothing.
            raise OptionError(re.sub(r"^<\w+>:\d+:\d+: ", "", decode(error)))

        def call() -> None:
            start = getattr(library(), f"s2x_{function}")
            self._handles.result = start(self._handles.session, *arguments)

        self._call_interruptibly(call)
        if error := self.ask("error"):
            message, count = re.subn(r"^<\w+>:\d+:\d+: ", "", decode(error))
            raise OptionError(message) if count else ConversionError(message)

    def _call_interruptibly(self, call: Callable[[], None]) -> None:
        """Python handles Ctrl-C only while its main thread is not in C, so another calls."""
        if threading.current_thread() is not threading.main_thread():
            call()
            return
        stopped, done = threading.Event(), threading.Event()
        self._watcher = ProgressCallback(lambda *_: FAILED if stopped.is_set() else OK)
        library().s2x_session_watch(self._handles.session, self._watcher, None)

        def work() -> None:
            try:
                call()
            finally:
                done.set()

        worker = threading.Thread(target=work, name="sql2sqlx", daemon=True)
        try:
            worker.start()
            # A signal that another thread receives does not end a wait, so each is short.
            while not done.wait(0.1):
                pass
        except BaseException:
            stopped.set()
            if worker.ident is not None:
                done.wait()  # so that it removes what it has half written
            raise

    def ask(self, what: str, *arguments: object) -> Any:
        """Calls s2x_result_WHAT. What that points to lives as long as this object."""
        with self._lock:
            return getattr(library(), f"s2x_result_{what}")(self._handles.result, *arguments)

    def each(self, what: str) -> Iterator[Any]:
        """The items of a function that takes an index."""
        return itertools.takewhile(bool, (self.ask(what, index) for index in itertools.count()))

    def write(self, folder: str | os.PathLike[str]) -> None:
        if error := self.ask("write", encode_path(folder)):
            raise ConversionError(decode(error), os.fspath(folder))
