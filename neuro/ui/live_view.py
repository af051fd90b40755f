"""The live views: components that poll the frame route and draw what they are sent."""

from collections.abc import Callable

import streamlit as st

from neuro.paths import ASSETS
from neuro.server.race import Race
from neuro.server.session import Session
from neuro.ui.mount import mount_view
from neuro.ui.sharing import PageOptions
from neuro.ui.shell import my_server
from neuro.ui.widgets import complain


def live_view(session: Session, page_options: PageOptions) -> bool:
    """Show the session's current run, and return whether Share was just pressed."""
    if page_options.is_presenting:
        st.html(ASSETS / "presenting.css")
    data = {"token": session.token, "revision": session.revision}
    options = {"hidden": page_options.hidden, "presenting": page_options.is_presenting, "tab": page_options.tab}
    events = mount_view("view", data | options, page_options.toggle_presenting, page_options.open_tab)
    if choice := events.get("inspect"):
        _inspect(session, str(choice))
    return bool(events.get("share"))


def _inspect(session: Session, choice: str) -> None:
    live = session.current
    if found := my_server().services.frame_cache.generations(live).find(choice):
        generation, rank = found
        session.inspector.inspect_member(live.id, generation.pick(rank))
        st.switch_page("pages/inspect_network.py")
    complain("That generation is no longer kept. Pause the run, and pick again.")


def watched_view(page_options: PageOptions, revision: int) -> None:
    """Show someone else's run, without its controls."""
    data = {"token": page_options.watch_token, "revision": revision, "tab": page_options.tab}
    mount_view("view", data | {"hidden": ["controls", "speed"], "presenting": False}, on_tab=page_options.open_tab)


def race_view(session: Session, race: Race, *, is_presenting: bool) -> None:
    """Show a lesson's runs side by side."""
    entrants = [{"label": entrant.label, "prune": entrant.is_pruned} for entrant in race.entrants]
    mount_view("race", {"token": session.token, "race": race.id, "entrants": entrants, "presenting": is_presenting})


def present_button(toggle_presenting: Callable[[], None], *, is_presenting: bool) -> None:
    """Show the button that enters and leaves the presentation, on a page without the Evolve page's view."""
    if is_presenting:
        st.html(ASSETS / "presenting.css")
    with st.container(width=100):
        mount_view("present", {"presenting": is_presenting}, toggle_presenting)
