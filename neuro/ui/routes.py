"""The HTTP routes beside Streamlit's own: frames, controls, icons and scripts."""

import math
import time
from collections.abc import Callable
from importlib.resources import files

import streamlit as st
from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from neuro.data.builtin import BUILT_INS
from neuro.network.activations import CODES
from neuro.paths import ASSETS
from neuro.ui.frames import View, frame
from neuro.ui.server import server
from neuro.ui.workbench import Workbench
from neuro.views.icons import activation_icon, thumbnail

PREFIX = "neuro"
"""Pages use it as a relative address, which also works under a base path or behind a proxy."""

_CACHED = {"Cache-Control": "max-age=3600"}


class Pace(BaseModel):
    pace: float = Field(math.inf, ge=1)


_COMMANDS: dict[str, Callable[[Workbench, Pace], None]] = {
    "play": lambda workbench, _: workbench.play(),
    "pause": lambda workbench, _: workbench.current.pause(),
    "step": lambda workbench, _: workbench.current.step(),
    "reset": lambda workbench, _: workbench.reset(),
    "pace": lambda workbench, given: workbench.current.set_pace(given.pace),
}


def _workbench(request: Request) -> Workbench:
    workbench = server().find(request.path_params["token"])
    if workbench is None:
        raise HTTPException(404)
    workbench.current.last_watched = time.monotonic()
    return workbench


def _frame(request: Request) -> Response:
    try:
        view = View.model_validate(dict(request.query_params))
    except ValidationError:
        raise HTTPException(400) from None
    return JSONResponse(frame(_workbench(request), view), headers={"Cache-Control": "no-store"})


def _command(request: Request) -> Response:
    try:
        command, pace = _COMMANDS[request.path_params["command"]], Pace.model_validate(dict(request.query_params))
    except (KeyError, ValidationError):
        raise HTTPException(400) from None
    command(_workbench(request), pace)
    return Response(status_code=204)


def _picture(request: Request) -> Response:
    kind, name = request.path_params["kind"], request.path_params["name"]
    if kind == "activations" and name in CODES:
        return Response(activation_icon(CODES[name]), media_type="image/svg+xml", headers=_CACHED)
    if kind == "data" and name in BUILT_INS:
        return Response(thumbnail(name), media_type="image/svg+xml", headers=_CACHED)
    raise HTTPException(404)


def _plotly(request: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"), headers=_CACHED)


def routes() -> list[BaseRoute]:
    base = "/".join(filter(None, (st.get_option("server.baseUrlPath").strip("/"), PREFIX)))
    ours = [
        Route("/live/{token}/frame", _frame),
        Route("/live/{token}/{command}", _command, methods=["POST"]),
        Route("/pictures/{kind}/{name}.svg", _picture),
        Route("/plotly.min.js", _plotly),
        Mount("/scripts", StaticFiles(directory=ASSETS / "live")),
    ]
    return [Mount(f"/{base}", routes=ours)]
