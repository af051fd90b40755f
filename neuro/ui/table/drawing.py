"""Drawing a data set with the mouse."""

from functools import cache
from typing import Annotated

import streamlit as st
from pydantic import Field, TypeAdapter, ValidationError

from neuro.data.choice import Upload
from neuro.paths import ASSETS
from neuro.server.session import Session
from neuro.views.palette import GREY, SERIES

_MAX_POINTS = 2000
_LEAST_POINTS = 5
_CLASSES = ("A", "B", "C")
_Share = Annotated[float, Field(ge=0, le=1)]
_POINTS = TypeAdapter(
    Annotated[list[tuple[_Share, _Share, Annotated[int, Field(ge=0, le=2)]]], Field(max_length=_MAX_POINTS)]
)


def drawing_pad(session: Session) -> None:
    """Show the pad. What is drawn on it becomes the Data page's table."""
    shape = st.segmented_control("What to draw", ("A curve", "Classes"), default="Classes", required=True, key="shape")
    key = f"pad-{shape}"
    is_curve = shape == "A curve"
    pens = [("Points", GREY)] if is_curve else list(zip(_CLASSES, SERIES, strict=False))
    pad = st.components.v2.component("neuro_pad", html=_source("html"), css=_source("css"), js=_source("js"))
    data = {"pens": pens, "most": _MAX_POINTS, "spray": not is_curve, "points": session.tables.drawings.get(key, [])}
    pad(key=key, data=data, on_points_change=lambda: _take_drawing(session, key, is_curve))


@cache
def _source(suffix: str) -> str:
    return (ASSETS / "drawing" / f"pad.{suffix}").read_text(encoding="utf-8")


def _take_drawing(session: Session, key: str, is_curve: bool) -> None:
    try:
        points = _POINTS.validate_python(st.session_state[key]["points"])
    except ValidationError:
        return
    session.tables.drawings[key] = points
    names = ["x", "y"] if is_curve else ["x", "y", "class"]
    lines = [",".join(names)]
    for x, y, pen in points:
        position = f"{2 * x - 1:.4f},{1 - 2 * y:.4f}"
        lines.append(position if is_curve else f"{position},{_CLASSES[pen]}")
    upload = Upload.of("\n".join(lines).encode()) if len(points) >= _LEAST_POINTS else None
    session.tables.prepare_drawing(upload, names[-1])
