"""Pictures and charts from `views`, outside the live view. They change in place, as they do there."""

from collections.abc import Callable

import streamlit as st
from pydantic_core import to_json

from neuro.server.routes import PREFIX
from neuro.ui.assets import live_asset
from neuro.views.charts.figures import Figure
from neuro.views.charts.slide import slide_figure
from neuro.views.palette import DARK, LIGHT, Theme
from neuro.views.text.file_names import figure_name

# After every change, a Streamlit tab measures each element in it up to the first that can take the focus.
_HTML = """<div class="neuro-still" tabindex="0">
<button type="button" class="small" data-control="fit" hidden>Fit</button><div class="tip" role="tooltip" hidden></div>
</div>"""
_CHART_HTML = '<div><div class="neuro-chart" role="img" tabindex="0"></div></div>'


def name_figures(subject: str) -> None:
    """Say what the page's figures are of. The names of their downloads start with it."""
    st.session_state.figure_subject = subject


def _file_name(figure: str) -> str:
    return figure_name(st.session_state.get("figure_subject", "neuro"), figure)


def still_view(key: str, *pictures: str, on_pick: Callable[[str | None], None] | None = None) -> None:
    """Show SVG pictures, whose downloads are named after `key`.

    `on_pick` gets the key of a clicked node or connection, or None for the background.
    """

    def picked() -> None:
        clicked = st.session_state[f"still-{key}"].get("picked")
        if on_pick and isinstance(clicked, str):
            on_pick(clicked or None)

    component = st.components.v2.component(
        "neuro_still", html=_HTML, js=live_asset("mount-still.js"), isolate_styles=False
    )
    figures = [
        {"name": _file_name(f"{key} {place}" if len(pictures) > 1 else key), "picture": picture}
        for place, picture in enumerate(pictures, 1)
    ]
    data = {"prefix": PREFIX, "figures": figures, "picks": bool(on_pick)}
    component(key=f"still-{key}", data=data, on_picked_change=picked)


def page_theme() -> Theme:
    """Return the theme that the browser shows."""
    return DARK if st.context.theme.type == "dark" else LIGHT


def chart(figure: Figure, description: str, height: int) -> None:
    """Show a Plotly figure. The description is its text alternative, and the title and name of its download."""
    component = st.components.v2.component(
        "neuro_chart", html=_CHART_HTML, js=live_asset("mount-chart.js"), isolate_styles=False
    )
    download = {"name": _file_name(description), "chart": slide_figure(figure, description, "", page_theme())}
    data = {
        "prefix": PREFIX,
        "download": to_json(download, inf_nan_mode="null").decode(),
        "figure": to_json(figure, inf_nan_mode="null").decode(),
        "description": description,
        "height": height,
    }
    component(key=f"chart-{description}", data=data, height=height)
