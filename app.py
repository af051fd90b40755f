"""The entry point: navigation and routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.middleware import Middleware

from neuro.server.addresses import Address
from neuro.server.cookies import VisitorCookies
from neuro.server.origins import KnownOrigins
from neuro.server.routes import LiveRoutes, routes
from neuro.server.server import Server
from neuro.ui.shell import open_page

server = Server()
base_path = st.get_option("server.baseUrlPath")


def main() -> None:
    """Draw the page that the browser asks for."""
    pages = [
        st.Page("pages/evolve.py", title="Evolve"),
        st.Page("pages/data.py", title="Data"),
        st.Page("pages/inspect_network.py", title="Inspect", url_path="inspect"),
        st.Page("pages/compare.py", title="Compare"),
        st.Page("pages/breed.py", title="Breed"),
        st.Page("pages/learn.py", title="Learn"),
        st.Page("pages/runs.py", title="Runs"),
        st.Page("pages/reference.py", title="Reference"),
    ]
    # This comes first, or a link that is opened while the engine compiles would lose its page.
    page = st.navigation(pages, position="top")
    open_page(server)
    page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    """Start the server once its port is known, and at the end save what is running."""
    address = Address(
        host=st.get_option("server.address") or "",
        port=st.get_option("server.port"),
        base_path=base_path,
        is_secure=bool(st.get_option("server.sslCertFile")),
    )
    server.start(address, opens_browser=not st.get_option("server.headless"))
    try:
        yield
    finally:  # A second Ctrl-C cancels the lifespan.
        server.stop()


middleware = [
    Middleware(LiveRoutes, server, base_path),
    Middleware(KnownOrigins, st.get_option("server.corsAllowedOrigins")),
    Middleware(VisitorCookies, server),
]
app = st.App(main, routes=routes(server, base_path), middleware=middleware, lifespan=lifespan)
