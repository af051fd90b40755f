"""The visitor whose page is being drawn."""

import os
import time
from pathlib import Path

import streamlit as st

from neuro.paths import OPEN_RUN_VARIABLE
from neuro.server.addresses import is_local_visit
from neuro.server.experiment_session import Desk
from neuro.server.owner import browser_id, has_owner_link
from neuro.server.session import Workbench
from neuro.server.state import MAX_WORKBENCHES, desk_of, workbench_of
from neuro.storage.database import Visitor
from neuro.storage.run_file import read_run_file
from neuro.ui.widgets import attempt


def my_workbench() -> Workbench:
    """Return this browser's workbench. If the server is full, say so and stop the page."""
    visitor = Visitor(browser_id(), has_owner_link())
    workbench, is_new = workbench_of(visitor, is_local=is_local_visit())
    if not workbench:
        st.warning(f"This server takes {MAX_WORKBENCHES} browsers at once, and all are busy. Reload in a minute.")
        st.stop()
    workbench.shelf.visitor, workbench.current.last_watched = visitor, time.monotonic()
    if is_new and (path := os.environ.get(OPEN_RUN_VARIABLE)) and (visitor.sees_all or is_local_visit()):
        attempt(lambda: workbench.open_file(read_run_file(Path(path), Path(path).name)))
    return workbench


def my_desk() -> Desk:
    """Return this browser's experiments."""
    return desk_of(my_workbench())
