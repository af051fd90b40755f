"""The visitor whose page is being drawn."""

import os
import secrets
import time
from pathlib import Path

import streamlit as st

from neuro.paths import OPEN_RUN_VARIABLE
from neuro.server.cookies import browser_id, has_owner_link
from neuro.server.experiment_session import ExperimentSession
from neuro.server.services import MAX_SESSIONS
from neuro.server.session import Session
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.ui.shell import my_server
from neuro.ui.widgets import attempt, complain


def my_session() -> Session:
    """Return this browser's session. If the server is full, say so and stop the page."""
    server = my_server()
    # A browser that refuses cookies is a new visitor on every reload.
    fallback = st.session_state.setdefault("browser", secrets.token_hex(16))
    visitor = Visitor(browser_id(st.context.cookies, fallback), has_owner_link(st.context.cookies, server))
    is_local = server.address.is_local_visit(st.context.headers)
    session, is_new = server.services.session_of(visitor, is_local=is_local)
    if not session:
        st.warning(f"This server takes {MAX_SESSIONS} browsers at once, and all are busy. Reload in a minute.")
        st.stop()
    session.user_store.visitor = visitor
    session.current.last_watched = time.monotonic()
    is_trusted = visitor.sees_all or is_local
    if is_new and is_trusted and server.services.why_no_task:
        complain(server.services.why_no_task)
    if is_new and is_trusted and (path := os.environ.get(OPEN_RUN_VARIABLE)):
        attempt(lambda: session.open_file(read_run_file(Path(path), Path(path).name)))
        if session.pictures.is_open:
            st.switch_page("pages/breed.py")
    return session


def my_experiment_session() -> ExperimentSession:
    """Return this browser's experiments."""
    return my_server().services.experiment_session_of(my_session())
