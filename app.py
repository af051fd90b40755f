"""The entry point: navigation and routes."""

import streamlit as st
from starlette.middleware import Middleware

from neuro.server.origins import KnownOrigins
from neuro.server.owner import VisitorCookies
from neuro.server.routes import LiveRoutes, routes
from neuro.server.start_up import start_engine
from neuro.ui.shell import open_page


def main() -> None:
    open_page()
    pages = [
        st.Page("pages/evolve.py", title="Evolve"),
        st.Page("pages/data.py", title="Data"),
        st.Page("pages/inspect_network.py", title="Inspect", url_path="inspect"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/learn.py", title="Learn"),
        st.Page("pages/runs.py", title="Runs"),
        st.Page("pages/reference.py", title="Reference"),
    ]
    st.navigation(pages, position="top").run()


app = st.App(
    main,
    routes=routes(),
    middleware=[Middleware(LiveRoutes), Middleware(KnownOrigins), Middleware(VisitorCookies)],
    lifespan=start_engine,
)
