"""Drawing a data set with the mouse."""

from contextlib import suppress
from functools import cache
from typing import Annotated

import streamlit as st
from pydantic import Field, TypeAdapter, ValidationError

from neuro.data.choice import Upload
from neuro.paths import ASSETS
from neuro.server.session import Session
from neuro.views.palette import GREY, SERIES

Points = list[tuple[float, float, int]]
"""Each has its shares of the pad's width and height, from the top left, and its pen."""

_MAX_POINTS = 2000
_LEAST_POINTS = 5
_CLASSES = ("A", "B", "C")
_Share = Annotated[float, Field(ge=0, le=1)]
_POINTS = TypeAdapter(
    Annotated[list[tuple[_Share, _Share, Annotated[int, Field(ge=0, le=2)]]], Field(max_length=_MAX_POINTS)]
)


def drawing_pad(session: Session) -> bool:
    """Show the pad, make what is on it the Data page's table, and return whether that is enough to learn from."""
    shape = st.segmented_control("What to draw", ("A curve", "Classes"), default="Classes", required=True, key="shape")
    key = f"pad-{shape}"
    is_curve = shape == "A curve"
    pens = [("Points", GREY)] if is_curve else list(zip(_CLASSES, SERIES, strict=False))
    points = pad(key, session.tables.drawings, pens=pens, spray=not is_curve)
    names = ["x", "y"] if is_curve else ["x", "y", "class"]
    upload = _as_file(points, names) if len(points) >= _LEAST_POINTS else None
    session.tables.show_drawing(upload, names[-1])
    return upload is not None


def pad(key: str, drawings: dict[str, Points], **options: object) -> Points:
    """Show a pad whose points are kept in `drawings` under its key, and return them. pad.js lists the options."""
    component = st.components.v2.component("neuro_pad", html=_source("html"), css=_source("css"), js=_source("js"))
    points = drawings.get(key, [])
    data = {"most": _MAX_POINTS, "points": points, **options}
    component(key=key, data=data, on_points_change=lambda: _take_points(drawings, key))
    return points


@cache
def _source(suffix: str) -> str:
    return (ASSETS / "drawing" / f"pad.{suffix}").read_text(encoding="utf-8")


def _take_points(drawings: dict[str, Points], key: str) -> None:
    with suppress(ValidationError):
        drawings[key] = _POINTS.validate_python(st.session_state[key]["points"])


def _as_file(points: Points, names: list[str]) -> Upload:
    lines = [",".join(names)]
    for x, y, pen in points:
        cells = [f"{2 * x - 1:.4f}", f"{1 - 2 * y:.4f}", _CLASSES[pen]]
        lines.append(",".join(cells[: len(names)]))
    return Upload.of("\n".join(lines).encode())
