"""The live view: one component that polls the frame route and draws what it is sent."""

import streamlit as st

from neuro.paths import ASSETS
from neuro.ui.routes import PREFIX
from neuro.ui.workbench import Workbench

_FILES = {"html": "view.html", "css": "view.css", "js": "mount.js"}
_SOURCES = {kind: (ASSETS / "live" / name).read_text(encoding="utf-8") for kind, name in _FILES.items()}


def live_view(workbench: Workbench) -> None:
    # Plotly puts its styles in the document's head, which a shadow root would not see.
    component = st.components.v2.component(
        "neuro_live", html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"], isolate_styles=False
    )
    data = {"prefix": PREFIX, "token": workbench.token, "revision": workbench.revision}
    component(key="live", data=data, on_outdated_change=lambda: None)
