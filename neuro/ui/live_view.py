"""The live views: components that poll the frame route and draw what they are sent."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from neuro.paths import ASSETS
from neuro.server.lineups import Lineup
from neuro.server.race import Race
from neuro.server.routes import PREFIX
from neuro.server.session import Session
from neuro.ui.assets import live_asset
from neuro.ui.sharing import PageOptions


def _mount(name: str, data: dict[str, Any], on_present: Callable[[], None] = lambda: None) -> Any:
    # Plotly puts its styles in the document's head, which a shadow root would not see.
    component = st.components.v2.component(
        f"neuro_{name}",
        html=live_asset(f"{name}.html"),
        css=live_asset("view.css") + live_asset("arena.css"),
        js=live_asset("mount.js"),
        isolate_styles=False,
    )
    events = {"on_outdated_change": lambda: None, "on_share_change": lambda: None, "on_present_change": on_present}
    return component(key=name, data={"prefix": PREFIX, "module": name, **data}, **events)  # type: ignore[arg-type]


def live_view(session: Session, page_options: PageOptions) -> bool:
    """Show the session's current run, and return whether Share was just pressed."""
    if page_options.is_presenting:
        st.html(ASSETS / "presenting.css")
    data = {"token": session.token, "revision": session.revision}
    options = {"hidden": page_options.hidden, "presenting": page_options.is_presenting}
    return bool(_mount("view", data | options, page_options.toggle_presenting).get("share"))


def watched_view(token: str, revision: int) -> None:
    """Show someone else's run, without its controls."""
    _mount("view", {"token": token, "revision": revision, "hidden": ["controls", "speed"], "presenting": False})


def race_view(session: Session, race: Race, *, is_presenting: bool) -> None:
    """Show a lesson's runs side by side."""
    entrants = [{"label": entrant.label, "prune": entrant.is_pruned} for entrant in race.entrants]
    _mount("race", {"token": session.token, "race": race.id, "entrants": entrants, "presenting": is_presenting})


def replay_view(session: Session, run_id: str, lineup: Lineup, diagram_key: str, room_above: int) -> None:
    """Show a lineup's arena, in the window's height less some pixels. It lights up the still view with this key."""
    data = {"token": session.token, "run": run_id, "announcement": lineup.announcement}
    _mount("replay", data | {"diagram": f".st-key-still-{diagram_key}", "height": f"calc(100dvh - {room_above}px)"})


def present_button(toggle_presenting: Callable[[], None], *, is_presenting: bool) -> None:
    """Show the button that enters and leaves the presentation, on a page without the Evolve page's view."""
    if is_presenting:
        st.html(ASSETS / "presenting.css")
    with st.container(width=100):
        _mount("present", {"presenting": is_presenting}, toggle_presenting)
