"""The Evolve page's address, and the links that a teacher hands out."""

from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.server.links import HIDEABLE, PAGE_OPTIONS, Query, link_of, recipe_of
from neuro.server.session import Session
from neuro.ui.shell import my_server
from neuro.ui.table.sources import own_tables
from neuro.ui.widgets import attempt, complain, plain
from neuro.views.text.summary import run_label


@dataclass
class PageOptions:
    """How this tab shows the page. It outlives page switches, which clear the address."""

    hidden: tuple[str, ...] = ()
    is_presenting: bool = False
    address: Query | None = None
    """As it was last written. Anything else in the address bar is a link that someone followed."""

    def options(self) -> Query:
        """Return the part of a link that hides controls."""
        return {"hide": [",".join(self.hidden)]} if self.hidden else {}

    def toggle_presenting(self) -> None:
        """Start or stop presenting."""
        self.is_presenting = not self.is_presenting


def follow_address(session: Session) -> PageOptions:
    """Start the run that the address asks for, and return the tab's options. A reload leaves the open run alone."""
    page_options: PageOptions = st.session_state.setdefault("page-options", PageOptions())
    query = {name: st.query_params.get_all(name) for name in st.query_params}
    if not query or query == page_options.address:
        return page_options
    asked = [name for names in query.get("hide", ()) for name in names.split(",") if name]
    page_options.hidden = tuple(name for name in HIDEABLE if name in asked)
    page_options.is_presenting = query.get("present") == ["1"]
    complaints = [f"There is no control {name[:40]!r} to hide." for name in asked if name not in HIDEABLE]
    wanted = {name: values for name, values in query.items() if name not in PAGE_OPTIONS}
    if wanted and wanted != link_of(session.recipe):
        recipe, more = recipe_of(wanted, session.first_recipe, own_tables(session))
        complaints += more
        attempt(session.start, recipe)
    if complaints:
        complain(f"Part of this link was not understood, so defaults stand in. {' '.join(complaints[:3])}")
    return page_options


def write_address(session: Session, page_options: PageOptions) -> None:
    """Make the address that of the current run."""
    page_options.address = link_of(session.recipe) | page_options.options()
    if page_options.is_presenting:
        page_options.address["present"] = ["1"]
    if page_options.address != {name: st.query_params.get_all(name) for name in st.query_params}:
        st.query_params.from_dict(page_options.address)


def _link(query: Query) -> str:
    """A teacher at the server's own keyboard sees it as localhost, which nobody else can reach."""
    here = (st.context.url or "").rstrip("/") + "/"
    if urlsplit(here).hostname in ("localhost", "127.0.0.1"):
        here = next(iter(my_server().address.class_urls()), here)
    return f"{here}?{urlencode(query, doseq=True, safe=',:')}"


@st.dialog("Share", width="medium")
def share_dialog(session: Session) -> None:
    """Show the link to this demo, and the watch link."""
    data = session.recipe.data
    is_private = isinstance(data, DataChoice) and (data.upload or data.stored)
    st.markdown("**A link to this demo** gives everyone their own run, with the same data, settings and seed.")
    if is_private or session.recipe.start:
        st.caption("This run has a table or an edited network of your own, which only a watch link can share.")
    else:
        hidden = st.pills("Controls to hide", HIDEABLE, selection_mode="multi")
        st.code(_link(link_of(session.recipe) | PageOptions(tuple(hidden)).options()), language=None, wrap_lines=True)
    st.markdown(
        "**A watch link** lets others follow your run live and take a copy, with its table. They cannot change it."
    )
    if watch := session.watch_link:
        st.code(_link({"watch": [watch.token]}), language=None, wrap_lines=True)
        st.caption("It follows you to built-in data, but to no other table of your own.")
    label = "Stop sharing" if watch else "Make a watch link"
    st.button(label, on_click=session.stop_sharing if watch else session.share)


def watcher_panel(session: Session, watched: Session) -> None:
    """Show whose run is being watched, and offer a copy of it."""
    st.subheader("You are watching", anchor=False)
    st.markdown(plain(run_label(watched.current.snapshot)))
    st.caption("Someone else controls this run. You can look around it, or go on with a copy of your own.")
    if st.button("Take my own copy", type="primary", width="stretch") and attempt(session.copy_from, watched):
        st.query_params.clear()
        st.rerun()
