"""The colours that are not an activation's. Orange and blue mean low and high, or negative and positive."""

from typing import NamedTuple

import numpy as np

ORANGE, BLUE = "#F08A1D", "#2283E0"
GREY = "#8A93A6"
SERIES = (ORANGE, BLUE, "#78859E", "#A34A1F", "#8CC8F5", "#F7C98B", "#1B4A94", "#B9C0CE")
"""Classes and targets, in order."""
CHAMPION, PERSON = "#FFD23F", "#FFFFFF"
"""The solid agents in an arena."""
SPECIES = (
    *("#3D9BF0", ORANGE, "#3F5FE0", "#93B82E", "#E06AD8", "#8CC4F7"),
    *("#C9501C", "#8490FA", "#F5B078", "#2F74B5", "#FF7A66"),
)
"""Hues that no activation has. Neighbours differ in lightness too, and all show on a road and on either theme."""


class Theme(NamedTuple):
    """The colours of text, grid lines and a panel's background on a light or a dark page."""

    strong: str
    grid: str
    paper: str


LIGHT = Theme("#1F2937", "rgba(31,41,55,0.08)", "#FFFFFF")
DARK = Theme("#EEF1F6", "rgba(238,241,246,0.1)", "#1A202C")


def series_colour(index: int) -> str:
    """Return the colour of the class, target or run at this index."""
    return SERIES[index % len(SERIES)]


def species_colour(species: int) -> str:
    """Return the colour of the species with this id."""
    return SPECIES[species % len(SPECIES)]


def channels(colour: str) -> np.ndarray:
    """Return the red, green and blue of a `#RRGGBB` colour, from 0 to 255."""
    return np.array(list(bytes.fromhex(colour[1:])), float)


def blend(first: str, second: str, share: float) -> str:
    """Return a mix of two colours, with this share of the second."""
    return "#" + bytes(np.rint(channels(first) * (1 - share) + channels(second) * share).astype(np.uint8)).hex()


def diverging(level: float) -> str:
    """Return a colour that is orange at -1, pale at 0 and blue at 1."""
    return blend("#E4E7EE", BLUE if level > 0 else ORANGE, abs(level))


def text_colour_on(colour: str) -> str:
    """Return dark or white, whichever is easier to read on this colour."""
    return "#1F2937" if channels(colour) @ (0.299, 0.587, 0.114) > 150 else "#FFFFFF"


def sign_colour(value: float) -> str:
    """Return the colour of a weight's or a bias's sign."""
    return BLUE if value >= 0 else ORANGE
