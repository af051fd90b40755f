"""Writing SVG. Attribute values and `text` are escaped, so users' words stay words."""

from html import escape
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from neuro.words import printable

FONT_FAMILY = "'Source Sans', 'Source Sans Pro', system-ui, sans-serif"
FONT_SIZE = 13
CHARACTER_WIDTH = 6.6
PAPER = "var(--neuro-paper, #fff)"

_LETTERS_BY_WIDTH = {0.34: " ijlIJ.,:;'|/", 0.42: "frt()[]-!", 1.0: "mwMW%@…", 0.84: "=+<>~#&"}
_LETTER_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}


def text_width(words: str, font_size: float = FONT_SIZE) -> float:
    """Return about the most room that a line of text takes, which is in a wide font such as DejaVu Sans."""
    return font_size * sum(map(_letter_width, words))


def _letter_width(letter: str) -> float:
    if east_asian_width(letter) in "WF":
        return 1.05
    return _LETTER_WIDTHS.get(letter, 0.78 if letter.isupper() else 0.64 if letter.isascii() else 0.7)


def element(name: str, *children: str, **attributes: Any) -> str:
    """Return an element. Underscores in attribute names become hyphens, and attributes that are None are left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_attribute(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def _attribute(value: Any) -> Any:
    return _plain(value) if isinstance(value, str) else round(value, 2)


def _plain(words: str) -> str:
    return escape(printable(words)).replace("\n", "&#10;")


def text(words: str, x: float, y: float, anchor: str = "middle", **attributes: Any) -> str:
    """Return a line of text whose middle is at the height `y`."""
    attributes.setdefault("fill", "currentColor")
    return element("text", _plain(words), x=x, y=y, dy="0.35em", text_anchor=anchor, **attributes)


def document(width: float, height: float, *children: str, label: str) -> str:
    """Return a whole SVG document. `label` describes it to screen readers."""
    return element(
        "svg",
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:.0f} {height:.0f}",
        font_family=FONT_FAMILY,
        font_size=FONT_SIZE,
        role="img",
        aria_label=label,
    )


def notice(words: str, size: tuple[float, float]) -> str:
    """Return a whole document that only says something."""
    return document(*size, text(words, size[0] / 2, size[1] / 2, opacity=0.75, data_key="notice"), label=words)


def widened(size: tuple[float, float], width: float) -> tuple[float, float]:
    """Return a size of the same shape that is at least this wide, for a picture whose text needs the room."""
    growth = max(1, width / size[0])
    return size[0] * growth, size[1] * growth


def placed(inner: str, x: float, y: float, width: float, height: float) -> str:
    """Return a whole document as a part of another, fitted into this box."""
    return inner.replace("<svg", f'<svg x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}"', 1)


def _repeat_for_points(pattern: str, x: np.ndarray, y: np.ndarray) -> str:
    return (pattern * len(x)) % tuple(np.column_stack([x, y]).ravel().tolist())


def line_path(x: np.ndarray, y: np.ndarray) -> str:
    """Return the path of a line through these points."""
    return "M" + _repeat_for_points("%.1f %.1f ", x, y)


def unbroken_stretches(is_visible: np.ndarray) -> list[np.ndarray]:
    """Return the indices of each stretch of visible points, so that a curve is not joined across a pole."""
    visible = np.flatnonzero(is_visible)
    if not len(visible):
        return []
    return np.split(visible, np.flatnonzero(np.diff(visible) > 1) + 1)


def dots_path(x: np.ndarray, y: np.ndarray) -> str:
    """Return a path of lines of no length, which round caps turn into dots. It is far cheaper than many circles."""
    return _repeat_for_points("M%.1f %.1fh0", x, y)


def stroke(path: str, colour: str, width: float, **attributes: Any) -> str:
    """Return an element that draws a path as a line with round ends."""
    return element("path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_linecap="round", **attributes)
