"""Putting a view from assets/live on a page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from neuro.server.routes import PREFIX
from neuro.ui.assets import live_asset


def mount_view(
    name: str,
    data: dict[str, Any],
    on_present: Callable[[], None] = lambda: None,
    on_tab: Callable[[str], None] = lambda tab: None,
) -> Any:
    """Show the view whose HTML and script have this name, and return the events that it has sent."""
    # Plotly puts its styles in the document's head, which a shadow root would not see.
    component = st.components.v2.component(
        f"neuro_{name}",
        html=live_asset(f"{name}.html"),
        css="".join(live_asset(f"{sheet}.css") for sheet in ("view", "arena", "population", "breed")),
        js=live_asset("mount.js"),
        isolate_styles=False,
    )
    events = {f"on_{event}_change": lambda: None for event in ("outdated", "share", "inspect")}
    events["on_present_change"] = on_present
    events["on_tab_change"] = lambda: on_tab(str(st.session_state[name].get("tab")))
    return component(key=name, data={"prefix": PREFIX, "module": name, **data}, **events)  # type: ignore[arg-type]
