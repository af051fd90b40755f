"""The Evolve page's address, and the links that a teacher hands out."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode, urlsplit

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.paths import ASSETS
from neuro.server.links import HIDEABLE, PAGE_OPTIONS, Query, link_of
from neuro.server.session import Session
from neuro.server.tabs.catalogue import CHAMPION_TAB, TABS
from neuro.ui.inspect.address import INSPECT_PARAMETERS
from neuro.ui.replay_download import replay_download
from neuro.ui.shell import my_server
from neuro.ui.widgets import attempt, complain, once_compiled, plain
from neuro.views.text.summary import run_label

_THIS_COMPUTER = ("localhost", "127.0.0.1")


@dataclass
class PageOptions:
    """How this tab shows the page. It outlives page switches, which clear the address."""

    hidden: tuple[str, ...] = ()
    is_presenting: bool = False
    address: Query | None = None
    """As it was last written. Anything else in the address bar is a link that someone followed, or Back."""
    run_id: str = ""
    """The browser's own run when this tab last looked."""
    watch_token: str = ""
    tab: str = CHAMPION_TAB.name
    """The view in the large panels. An algorithm that cannot fill it shows the champion."""

    def options(self) -> Query:
        """Return the part of a link that hides controls and opens a view."""
        hide = {"hide": [",".join(self.hidden)]} if self.hidden else {}
        return hide | self.tab_option()

    def tab_option(self) -> Query:
        """Return the part of a link that opens the view."""
        return {} if self.tab == CHAMPION_TAB.name else {"view": [self.tab]}

    def open_tab(self, name: str) -> None:
        """Switch to a view. The address says so at once, or it would be taken for a link to the last one."""
        self.tab = st.query_params["view"] = name

    def follow_tab(self) -> list[str]:
        """Take the view that the address names, and return what was wrong with it."""
        name = st.query_params.get("view", CHAMPION_TAB.name)
        is_known = any(tab.name == name for tab in TABS)
        self.tab = name if is_known else CHAMPION_TAB.name
        return [] if is_known else [f"There is no view {name[:40]!r}."]

    def toggle_presenting(self) -> None:
        """Start or stop presenting."""
        self.is_presenting = not self.is_presenting


def tab_options() -> PageOptions:
    """Return this tab's options."""
    page_options: PageOptions = st.session_state.setdefault("page-options", PageOptions())
    return page_options


def watched_session(session: Session, page_options: PageOptions) -> Session | None:
    """Return the session that this tab watches. It goes on watching after other pages, unless they started a run."""
    token = st.query_params.get("watch", "")
    if not st.query_params and session.current.id == page_options.run_id:
        token = page_options.watch_token
    watched = my_server().services.find_watched(token) if token else None
    page_options.watch_token = token if watched else ""
    if watched:
        page_options.run_id = session.current.id
        if st.query_params:
            page_options.follow_tab()
        page_options.address = {"watch": [token]} | page_options.tab_option()
        _show_address(page_options.address)
    elif token:
        complain("That watch link is not being shared now, so this is a run of your own.")
    return watched


def follow_address(session: Session, page_options: PageOptions) -> None:
    """Show the run that the address asks for. A reload leaves the open run alone."""
    query = _query()
    is_page_load = not page_options.run_id
    # A second click can arrive before the browser has the first one's address. That old address is no link.
    is_new_run = not is_page_load and session.current.id != page_options.run_id
    if query and query != page_options.address and not is_new_run:
        asked = [name for names in query.get("hide", ()) for name in names.split(",") if name]
        page_options.hidden = tuple(name for name in HIDEABLE if name in asked)
        page_options.is_presenting = query.get("present") == ["1"]
        complaints = [f"There is no control {name[:40]!r} to hide." for name in asked if name not in HIDEABLE]
        complaints += page_options.follow_tab()
        try:
            if wanted := _run_address():
                follow = partial(session.follow, is_page_load=is_page_load)
                complaints += once_compiled(follow, wanted, session.tables.by_label())
        except UserError as error:
            complain(str(error))
        if complaints:
            complain(f"Part of this link was not understood, so defaults stand in. {' '.join(complaints[:3])}")
        page_options.address = query
    page_options.run_id = session.current.id


def write_address(session: Session, page_options: PageOptions) -> None:
    """Make the address that of the current run."""
    page_options.address = session.address(_run_address()) | page_options.options()
    if page_options.is_presenting:
        page_options.address["present"] = ["1"]
    _show_address(page_options.address)


def _query() -> Query:
    # On the way to Inspect, Streamlit may put that page's parameters into this page's entry in the browser's history.
    return {name: st.query_params.get_all(name) for name in st.query_params if name not in INSPECT_PARAMETERS}


def _run_address() -> Query:
    return {name: values for name, values in _query().items() if name not in PAGE_OPTIONS}


def _show_address(address: Query) -> None:
    if address != _query():
        st.query_params.from_dict(address)


def page_link(query: Query, page: str = "") -> str:
    """Return a link for others to the page that is being drawn, whose path is `page`."""
    here = (st.context.url or "").rstrip("/").removesuffix(page).rstrip("/") + "/"
    # A teacher at the server's own keyboard sees it as localhost, which nobody else can reach.
    if urlsplit(here).hostname in _THIS_COMPUTER:
        here = next(iter(my_server().address.class_urls()), here)
    return f"{here}{page}?{urlencode(query, doseq=True, safe=',:')}"


@st.dialog("Share", width="medium")
def share_dialog(session: Session) -> None:
    """Show the link to this demo, the watch link and the replay."""
    data = session.recipe.data
    is_private = isinstance(data, DataChoice) and (data.upload or data.stored)
    st.markdown("**A link to this demo** gives everyone their own run, with the same data, settings and seed.")
    if is_private or session.recipe.start:
        st.caption("This run has a table or an edited network of your own, which only a watch link can share.")
    else:
        hidden = st.pills("Controls to hide", HIDEABLE, selection_mode="multi")
        st.code(
            page_link(link_of(session.recipe) | PageOptions(tuple(hidden), tab=tab_options().tab).options()),
            language=None,
            wrap_lines=True,
        )
    st.markdown(
        "**A watch link** lets others follow your run live and take a copy, with its table. They cannot change it."
    )
    watch = session.watch_link
    if watch and session.shared_run:
        st.code(page_link({"watch": [watch.token]}), language=None, wrap_lines=True)
        st.caption("It follows you to built-in data and worlds, but to no other table of your own.")
    else:
        if watch:
            st.caption(
                "Your watch link shows nothing now, because you did not make it for this table as it is set up here. "
                "A new link shares this run and its table, and ends the old link."
            )
        st.button("Make a watch link", on_click=session.share)
    if watch:
        st.button("Stop sharing", on_click=session.stop_sharing)
    say_if_links_are_local()
    st.markdown("**A replay** is for a course page, or for anyone who cannot reach this server.")
    live = session.current
    replay_download(lambda: live.snapshot, live.run.task.encoder, live.run.task, live.id, width="content")


def say_if_links_are_local() -> None:
    """Say so if nobody else can reach this server."""
    if urlsplit(page_link({})).hostname in _THIS_COMPUTER:
        st.caption("These links work only on this computer. For a class, start with `neuro app --host 0.0.0.0`.")


def watcher_bar(session: Session, watched: Session, page_options: PageOptions) -> None:
    """Show whose run is being watched, and offer a copy of it."""
    st.html(ASSETS / "watching.css")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="watching"):
        st.markdown(f"**You are watching** {plain(run_label(watched.current.snapshot))}.", width="stretch")
        wants_copy = st.button(
            "Take my own copy", type="primary", help="Someone else controls this run. A copy is yours to go on with."
        )
        wants_to_stop = st.button("Stop watching")
    if wants_to_stop or (wants_copy and attempt(session.copy_from, watched)):
        page_options.watch_token = ""
        write_address(session, page_options)
        st.rerun()
