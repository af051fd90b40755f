"""The live views: components that poll the frame route and draw what they are sent."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from neuro.paths import ASSETS
from neuro.server.routes import PREFIX
from neuro.server.session import Workbench
from neuro.ui.sharing import Staging


@cache
def _source(name: str) -> str:
    return (ASSETS / "live" / name).read_text(encoding="utf-8")


def _mount(name: str, data: dict[str, Any], on_present: Callable[[], None] = lambda: None) -> Any:
    # Plotly puts its styles in the document's head, which a shadow root would not see.
    component = st.components.v2.component(
        f"neuro_{name}",
        html=_source(f"{name}.html"),
        css=_source("view.css"),
        js=_source("mount.js"),
        isolate_styles=False,
    )
    events = {"on_outdated_change": lambda: None, "on_share_change": lambda: None, "on_present_change": on_present}
    return component(key=name, data={"prefix": PREFIX, "module": name, **data}, **events)  # type: ignore[arg-type]


def live_view(workbench: Workbench, staging: Staging) -> bool:
    """It returns whether Share was just pressed."""
    if staging.is_presenting:
        st.html(ASSETS / "presenting.css")
    data = {"token": workbench.token, "revision": workbench.revision}
    staged = {"hidden": staging.hidden, "presenting": staging.is_presenting}
    return bool(_mount("view", data | staged, staging.toggle_presenting).get("share"))


def watched_view(token: str, revision: int) -> None:
    _mount("view", {"token": token, "revision": revision, "hidden": ["controls", "speed"], "presenting": False})


def race_view(workbench: Workbench) -> None:
    lanes = [{"label": lane.label, "prune": lane.is_pruned} for lane, _ in workbench.race.lanes]
    _mount("race", {"token": workbench.token, "lanes": lanes})
