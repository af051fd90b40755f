"""The HTTP routes beside Streamlit's own: frames, controls, icons and scripts."""

from collections.abc import Awaitable, Callable
from importlib.resources import files

from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from neuro.paths import ASSETS
from neuro.server.addresses import CACHED
from neuro.server.server import Server

PREFIX = "neuro"
"""Pages use it as a relative address, which also works under a base path or behind a proxy."""

Endpoint = Callable[[Request], Awaitable[Response]]


def routes(server: Server, base_path: str) -> list[BaseRoute]:
    """Return the routes of pictures and scripts."""
    ours = [
        Route(
            "/pictures/{kind}/{name}.svg", _once_ready(server, lambda request: server.endpoints.send_picture(request))
        ),
        Route("/plotly.min.js", _plotly),
        Mount("/scripts", StaticFiles(directory=ASSETS / "live")),
    ]
    return [Mount(_prefix(base_path), routes=ours)]


class LiveRoutes:
    """Middleware that answers the live view itself. Streamlit's own layers would cost more than a frame does."""

    def __init__(self, app: ASGIApp, server: Server, base_path: str) -> None:
        self.app = app
        self._prefix = f"{_prefix(base_path)}/live/"
        send_frame = _once_ready(server, lambda request: server.endpoints.send_frame(request))
        handle_command = _once_ready(server, lambda request: server.endpoints.handle_command(request))
        frames = Route(f"{self._prefix}{{token}}/frame", send_frame)
        send_figure = _once_ready(server, lambda request: server.endpoints.send_figure(request))
        figures = Route(f"{self._prefix}{{token}}/figure", send_figure)
        send_replay = _once_ready(server, lambda request: server.endpoints.send_replay(request))
        replays = Route(f"{self._prefix}{{token}}/replay", send_replay)
        send_grid = _once_ready(server, lambda request: server.endpoints.send_grid(request))
        grids = Route(f"{self._prefix}{{token}}/pictures", send_grid)
        grid_commands = Route(f"{self._prefix}{{token}}/pictures/{{command}}", send_grid, methods=["POST"])
        commands = Route(f"{self._prefix}{{token}}/{{command}}", handle_command, methods=["POST"])
        self._live = ExceptionMiddleware(Router([frames, figures, replays, grids, grid_commands, commands]))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Answer a frame or a command, and pass any other request on."""
        is_live = scope["type"] == "http" and scope["path"].startswith(self._prefix)
        await (self._live if is_live else self.app)(scope, receive, send)


def _once_ready(server: Server, endpoint: Endpoint) -> Endpoint:
    """The server listens before it has imported the engine, and so before it has its endpoints."""

    async def answer(request: Request) -> Response:
        if not server.ready.is_set():
            return Response(status_code=503)
        return await endpoint(request)

    return answer


def _plotly(request: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), headers=CACHED)


def _prefix(base_path: str) -> str:
    return "/" + "/".join(filter(None, (base_path.strip("/"), PREFIX)))
