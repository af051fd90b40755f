"""The HTTP routes beside Streamlit's own: frames, controls, icons and scripts."""

import sys
from collections.abc import Awaitable, Callable
from importlib.resources import files

import streamlit as st
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from neuro.paths import ASSETS
from neuro.server import start_up

PREFIX = "neuro"
"""Pages use it as a relative address, which also works under a base path or behind a proxy."""

CACHED = {"Cache-Control": "max-age=3600"}


def _once_ready(endpoint: str) -> Callable[[Request], Awaitable[Response]]:
    """The endpoints import the engine, which the server should not wait for before it listens."""

    async def answer(request: Request) -> Response:
        if not start_up.ready.is_set():
            return Response(status_code=503)
        return await getattr(sys.modules["neuro.server.endpoints"], endpoint)(request)

    return answer


def _plotly(request: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), headers=CACHED)


def _base() -> str:
    return "/" + "/".join(filter(None, (st.get_option("server.baseUrlPath").strip("/"), PREFIX)))


def routes() -> list[BaseRoute]:
    ours = [
        Route("/pictures/{kind}/{name}.svg", _once_ready("send_picture")),
        Route("/plotly.min.js", _plotly),
        Mount("/scripts", StaticFiles(directory=ASSETS / "live")),
    ]
    return [Mount(_base(), routes=ours)]


class LiveRoutes:
    """Middleware that answers the live view itself. Streamlit's own layers would cost more than a frame does."""

    def __init__(self, app: ASGIApp) -> None:
        self.app, self._prefix = app, f"{_base()}/live/"
        frames = Route(f"{self._prefix}{{token}}/frame", _once_ready("send_frame"))
        commands = Route(f"{self._prefix}{{token}}/{{command}}", _once_ready("handle_command"), methods=["POST"])
        self._live = ExceptionMiddleware(Router([frames, commands]))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_live = scope["type"] == "http" and scope["path"].startswith(self._prefix)
        await (self._live if is_live else self.app)(scope, receive, send)
