"""Drawing a data set with the mouse."""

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
_SOURCES = {kind: (ASSETS / "drawing" / f"pad.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")}


def drawing_pad(session: Session) -> None:
    shape = st.segmented_control("What to draw", ("A curve", "Classes"), default="Classes", required=True, key="shape")
    key, is_curve = f"pad-{shape}", shape == "A curve"
    pens = [("Points", GREY)] if is_curve else list(zip(_CLASSES, SERIES, strict=False))
    pad = st.components.v2.component("neuro_pad", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"])
    data = {"pens": pens, "most": _MAX_POINTS, "spray": not is_curve, "points": session.drawings.get(key, [])}
    pad(key=key, data=data, on_points_change=lambda: _take_drawing(session, key, is_curve))


def _take_drawing(session: Session, key: str, is_curve: bool) -> None:
    try:
        points = session.drawings[key] = _POINTS.validate_python(st.session_state[key]["points"])
    except ValidationError:
        return
    lines = [f"{2 * x - 1:.4f},{1 - 2 * y:.4f}" + f",{_CLASSES[pen]}" * (not is_curve) for x, y, pen in points]
    content = "\n".join(["x,y" if is_curve else "x,y,class", *lines]).encode()
    session.prepare_drawing(Upload.of(content) if len(points) >= _LEAST_POINTS else None, "y" if is_curve else "class")
