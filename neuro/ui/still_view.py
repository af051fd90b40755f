"""Pictures from `views`, outside the live view. They glide, show tips and zoom as they do there."""

from collections.abc import Callable

import streamlit as st

from neuro.paths import ASSETS
from neuro.ui.routes import PREFIX

_HTML = """<div class="neuro-still">
<button type="button" class="small" data-control="fit" hidden>Fit</button><div class="tip" role="tooltip" hidden></div>
</div>"""
_JS = (ASSETS / "live" / "mount-still.js").read_text(encoding="utf-8")


def still_view(key: str, *pictures: str, on_pick: Callable[[str | None], None] | None = None) -> None:
    """`on_pick` gets the key of the node or the connection that was clicked, or None for the background."""

    def picked() -> None:
        clicked = st.session_state[f"still-{key}"].get("picked")
        if on_pick and isinstance(clicked, str):
            on_pick(clicked or None)

    component = st.components.v2.component("neuro_still", html=_HTML, js=_JS, isolate_styles=False)
    data = {"prefix": PREFIX, "pictures": pictures, "picks": bool(on_pick)}
    component(key=f"still-{key}", data=data, on_picked_change=picked)
