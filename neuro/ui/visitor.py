"""The visitor whose page is being drawn."""

import os
import time
from pathlib import Path

import streamlit as st

from neuro.paths import OPEN_RUN_VARIABLE
from neuro.server.addresses import is_local_visit
from neuro.server.experiment_session import ExperimentSession
from neuro.server.owner import browser_id, has_owner_link
from neuro.server.session import Session
from neuro.server.state import MAX_SESSIONS, experiment_session_of, session_of
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.ui.widgets import attempt


def my_session() -> Session:
    """Return this browser's session. If the server is full, say so and stop the page."""
    visitor = Visitor(browser_id(), has_owner_link())
    session, is_new = session_of(visitor, is_local=is_local_visit())
    if not session:
        st.warning(f"This server takes {MAX_SESSIONS} browsers at once, and all are busy. Reload in a minute.")
        st.stop()
    session.user_store.visitor, session.current.last_watched = visitor, time.monotonic()
    if is_new and (path := os.environ.get(OPEN_RUN_VARIABLE)) and (visitor.sees_all or is_local_visit()):
        attempt(lambda: session.open_file(read_run_file(Path(path), Path(path).name)))
    return session


def my_experiment_session() -> ExperimentSession:
    """Return this browser's experiments."""
    return experiment_session_of(my_session())
