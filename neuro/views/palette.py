"""The colours that are not an activation's. Orange and blue mean low and high, or negative and positive."""

from typing import NamedTuple

import numpy as np

ORANGE, BLUE = "#F08A1D", "#2283E0"
GREY = "#8A93A6"
SERIES = (ORANGE, BLUE, "#5F6B82", "#A34A1F", "#8CC8F5", "#F7C98B", "#1B4A94", "#B9C0CE")
"""Classes and targets, in order."""


class Theme(NamedTuple):
    strong: str
    faint: str
    grid: str


LIGHT = Theme("#1F2937", "rgba(31,41,55,0.22)", "rgba(31,41,55,0.08)")
DARK = Theme("#EEF1F6", "rgba(238,241,246,0.25)", "rgba(238,241,246,0.1)")


def series_colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def channels(colour: str) -> np.ndarray:
    return np.array(list(bytes.fromhex(colour[1:])), float)


def blend(first: str, second: str, share: float) -> str:
    return "#" + bytes(np.rint(channels(first) * (1 - share) + channels(second) * share).astype(np.uint8)).hex()


def diverging(level: float) -> str:
    """Orange at -1, pale at 0 and blue at 1."""
    return blend("#E4E7EE", BLUE if level > 0 else ORANGE, abs(level))


def text_colour_on(colour: str) -> str:
    return "#1F2937" if channels(colour) @ (0.299, 0.587, 0.114) > 150 else "#FFFFFF"
