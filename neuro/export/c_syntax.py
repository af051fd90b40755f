"""Literals, names and blocks in C99. Whatever text they are given, the source is ASCII and the text stays text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

_LONGEST_LITERAL = 4095  # The most bytes that C99 promises in a string literal.
_LONGEST_NAME = 56  # With a number added, it stays within the 63 characters that C99 tells apart.
_LONGEST_COMMENT = 80
_NEEDS_ESCAPE = re.compile(rb'[^ -~]|["\\?*]')  # ? could begin a trigraph, and * could open or close a comment.


def as_double(number: float) -> str:
    """Return the literal of a double."""
    return repr(float(number))


def as_float(number: float) -> str:
    """Return the literal of a float."""
    return f"{np.float32(number)!s}f"


def as_string(text: str) -> str:
    """Return a constant that holds the text in UTF-8."""
    encoded = text.encode(errors="replace")
    if len(encoded) > _LONGEST_LITERAL:
        return "(const char[]){" + "".join(f"'\\{byte:o}', " for byte in encoded) + "0}"
    return '"' + _NEEDS_ESCAPE.sub(lambda match: b"\\%03o" % match[0][0], encoded).decode() + '"'


def quoted(text: str) -> str:
    """Return the start of the text, in a form that is safe inside a comment."""
    return as_string(text[:_LONGEST_COMMENT])


def constant_names(prefix: str, texts: Iterable[str]) -> list[str]:
    """Return a different name for each text. The prefix keeps them apart from C's keywords and macros."""
    names: dict[str, None] = {}
    for text in texts:
        letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().upper()
        name = stem = "_".join([prefix, *(re.findall("[A-Z0-9]+", letters) or ["X"])])[:_LONGEST_NAME]
        number = 1
        while name in names:
            number += 1
            name = f"{stem}_{number}"
        names[name] = None
    return list(names)


def enum(names: Sequence[str], notes: Sequence[str], count: str = "") -> str:
    """Return an enum that numbers the names from 0, each with a comment. `count` names how many there are."""
    lines = [f"{name}, /* {note} */" for name, note in zip(names, notes, strict=True)]
    return block("enum", [*lines, count] if count else lines) + ";"


def block(heading: str, lines: Iterable[str]) -> str:
    """Return the heading, followed by the lines in braces."""
    return "\n".join([f"{heading} {{", *(f"    {line}" for line in lines), "}"])
