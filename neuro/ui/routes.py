"""The HTTP routes beside Streamlit's own: frames, controls, icons and scripts."""

import sys
from collections.abc import Awaitable, Callable
from importlib.resources import files

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from neuro.paths import ASSETS
from neuro.ui import start_up

PREFIX = "neuro"
"""Pages use it as a relative address, which also works under a base path or behind a proxy."""

CACHED = {"Cache-Control": "max-age=3600"}


def _once_ready(endpoint: str) -> Callable[[Request], Awaitable[Response]]:
    """The endpoints import the engine, which the server should not wait for before it listens."""

    async def answer(request: Request) -> Response:
        if not start_up.ready.is_set():
            return Response(status_code=503)
        return await getattr(sys.modules["neuro.ui.endpoints"], endpoint)(request)

    return answer


def _plotly(request: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), headers=CACHED)


def routes() -> list[BaseRoute]:
    base = "/".join(filter(None, (st.get_option("server.baseUrlPath").strip("/"), PREFIX)))
    ours = [
        Route("/live/{token}/frame", _once_ready("send_frame")),
        Route("/live/{token}/{command}", _once_ready("obey"), methods=["POST"]),
        Route("/pictures/{kind}/{name}.svg", _once_ready("send_picture")),
        Route("/plotly.min.js", _plotly),
        Mount("/scripts", StaticFiles(directory=ASSETS / "live")),
    ]
    return [Mount(f"/{base}", routes=ours)]
