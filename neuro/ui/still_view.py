"""Pictures and charts from `views`, outside the live view. They change in place, as they do there."""

from collections.abc import Callable

import streamlit as st
from pydantic_core import to_json

from neuro.server.routes import PREFIX
from neuro.ui.assets import live_asset
from neuro.views.charts.figures import Figure
from neuro.views.palette import DARK, LIGHT, Theme

# After every change, a Streamlit tab measures each element in it up to the first that can take the focus.
_HTML = """<div class="neuro-still" tabindex="0">
<button type="button" class="small" data-control="fit" hidden>Fit</button><div class="tip" role="tooltip" hidden></div>
</div>"""
_CHART_HTML = '<div class="neuro-chart" role="img" tabindex="0"></div>'


def still_view(key: str, *pictures: str, on_pick: Callable[[str | None], None] | None = None) -> None:
    """Show SVG pictures. `on_pick` gets the key of a clicked node or connection, or None for the background."""

    def picked() -> None:
        clicked = st.session_state[f"still-{key}"].get("picked")
        if on_pick and isinstance(clicked, str):
            on_pick(clicked or None)

    component = st.components.v2.component(
        "neuro_still", html=_HTML, js=live_asset("mount-still.js"), isolate_styles=False
    )
    data = {"prefix": PREFIX, "pictures": pictures, "picks": bool(on_pick)}
    component(key=f"still-{key}", data=data, on_picked_change=picked)


def page_theme() -> Theme:
    """Return the theme that the browser shows."""
    return DARK if st.context.theme.type == "dark" else LIGHT


def chart(figure: Figure, description: str, height: int) -> None:
    """Show a Plotly figure. The description is its text alternative."""
    component = st.components.v2.component(
        "neuro_chart", html=_CHART_HTML, js=live_asset("mount-chart.js"), isolate_styles=False
    )
    data = {
        "prefix": PREFIX,
        "figure": to_json(figure, inf_nan_mode="null").decode(),
        "description": description,
        "height": height,
    }
    component(key=f"chart-{description}", data=data, height=height)
