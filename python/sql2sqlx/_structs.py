"""The structs of the C headers, for ctypes.

A struct that grows in later releases is only ever held by pointer, so its class here may stop after
the last field that this package reads.
"""

from ctypes import POINTER, Structure, c_char_p, c_size_t, c_uint8, c_uint16, c_uint32, c_void_p
from ctypes import string_at as _string_at


class Text(Structure):
    _fields_ = (("data", c_void_p), ("size", c_size_t))

    def __str__(self) -> str:
        return _string_at(self.data, self.size).decode(errors="replace") if self.size else ""


class GivenText(Structure):
    """s2x_text again, for bytes that Python owns."""

    _fields_ = (("data", c_char_p), ("size", c_size_t))


class Span(Structure):
    _fields_ = (("start", c_uint32), ("end", c_uint32))


class Position(Structure):
    _fields_ = (("line", c_uint32), ("column", c_uint32))


class Name(Structure):
    _fields_ = (("project", Text), ("dataset", Text), ("leaf", Text))


class Layer(Structure):
    _fields_ = (("name", c_char_p), ("text", c_char_p))


class Source(Structure):
    _fields_ = (("name", c_char_p), ("sql", GivenText))


class Output(Structure):
    _fields_ = (
        ("path", c_char_p),
        ("content", Text),
        ("action_type", c_char_p),
        ("action_name", c_char_p),
        ("source_path", c_char_p),
        ("source_line", c_uint32),
        ("flags", c_uint32),
    )


class Code(Structure):
    _fields_ = (("name", c_char_p), ("severity", c_uint32))


class Finding(Structure):
    """s2x_warning."""

    _fields_ = (
        ("code", POINTER(Code)),
        ("message", c_char_p),
        ("path", c_char_p),
        ("position", Position),
    )


class Failure(Structure):
    _fields_ = (("path", c_char_p), ("message", c_char_p), ("position", Position))


class Verdict(Structure):
    _fields_ = (("ready", c_uint32), ("verified", c_uint32), ("sentence", c_char_p))


class Token(Structure):
    _fields_ = (("start", c_uint32), ("end", c_uint32), ("kind", c_uint16), ("code", c_uint16))


class Tokens(Structure):
    _fields_ = (("items", POINTER(Token)), ("count", c_uint32))


class Block(Structure):
    _fields_ = (
        ("next", c_void_p),
        ("parent", c_char_p),
        ("table", c_char_p),
        ("alias", c_char_p),
        ("query_alias", c_char_p),
        ("joins", c_char_p),
        ("operation", c_char_p),
        ("level", c_uint32),
    )


class Mention(Structure):
    pass


Mention._fields_ = (
    ("next", POINTER(Mention)),
    ("statement", c_void_p),
    ("name", Name),
    ("span", Span),
    ("alias", c_char_p),
    ("role", c_uint8),
    ("kind", c_uint8),
    ("flags", c_uint16),
)


class Statement(Structure):
    pass


Statement._fields_ = (
    ("next", POINTER(Statement)),
    ("outer", POINTER(Statement)),
    ("action", c_void_p),
    ("mentions", POINTER(Mention)),
    ("line", c_uint32),
    ("first_token", c_uint32),
    ("token_count", c_uint32),
    ("span", Span),
)


class Action(Structure):
    pass


Action._fields_ = (
    ("next", POINTER(Action)),
    ("file", c_void_p),
    ("first", POINTER(Statement)),
    ("last", POINTER(Statement)),
    ("strategy", c_char_p),
    ("settings", c_void_p),
    ("edits", c_void_p),
    ("index", c_uint32),
    ("type", c_uint16),
    ("flags", c_uint16),
    ("label", c_char_p),
    ("target", POINTER(Mention)),
    ("setup", Span),
    ("body", Span),
)


class File(Structure):
    _fields_ = (
        ("path", c_char_p),
        ("original", Text),
        ("index", c_uint32),
        ("flags", c_uint32),
        ("text", Text),
        ("substitutions", c_void_p),
        ("substitution_count", c_uint32),
        ("comment_count", c_uint32),
        ("comments", c_void_p),
        ("statements", POINTER(Statement)),
        ("actions", POINTER(Action)),
    )


class Run(Structure):
    _fields_ = (
        ("version", c_char_p),
        ("input_path", c_char_p),
        ("output_folder", c_char_p),
        ("files", POINTER(POINTER(File))),
        ("actions", c_void_p),
        ("objects", c_void_p),
        ("file_count", c_uint32),
    )
