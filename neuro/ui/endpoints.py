"""What the routes answer. They have no Streamlit state, so they check the workbench's token themselves."""

import math
import time
from collections.abc import Callable
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from neuro.data.builtin import BUILT_INS
from neuro.network.activations import CODES
from neuro.ui.frames import View, frame
from neuro.ui.routes import CACHED
from neuro.ui.server import find_workbench
from neuro.ui.workbench import Workbench
from neuro.views.icons import activation_icon, thumbnail

Query = TypeVar("Query", bound=BaseModel)


class Pace(BaseModel):
    pace: float = Field(math.inf, ge=1)


_COMMANDS: dict[str, Callable[[Workbench, Request], None]] = {
    "play": lambda workbench, _: workbench.play(),
    "pause": lambda workbench, _: workbench.current.pause(),
    "step": lambda workbench, _: workbench.current.step(),
    "reset": lambda workbench, _: workbench.reset(),
    "pace": lambda workbench, request: workbench.current.set_pace(_query(request, Pace).pace),
}


def send_frame(request: Request) -> Response:
    return JSONResponse(frame(_workbench(request), _query(request, View)), headers={"Cache-Control": "no-store"})


def obey(request: Request) -> Response:
    if request.path_params["command"] not in _COMMANDS:
        raise HTTPException(404)
    _COMMANDS[request.path_params["command"]](_workbench(request), request)
    return Response(status_code=204)


def send_picture(request: Request) -> Response:
    kind, name = request.path_params["kind"], request.path_params["name"]
    if kind == "activations" and name in CODES:
        return Response(activation_icon(CODES[name]), media_type="image/svg+xml", headers=CACHED)
    if kind == "data" and name in BUILT_INS:
        return Response(thumbnail(name), media_type="image/svg+xml", headers=CACHED)
    raise HTTPException(404)


def _workbench(request: Request) -> Workbench:
    workbench = find_workbench(request.path_params["token"])
    if workbench is None:
        raise HTTPException(404)
    workbench.current.last_watched = time.monotonic()
    return workbench


def _query(request: Request, model: type[Query]) -> Query:
    try:
        return model.model_validate(dict(request.query_params))
    except ValidationError:
        raise HTTPException(400) from None
