"""What the routes answer. They have no Streamlit state, so they check the token themselves.

A session's token may watch and command. A watch link's token may only watch.
"""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError
from pydantic_core import to_json
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from neuro.data.builtin import BUILT_INS
from neuro.network.activations import CODES
from neuro.server.addresses import CACHED
from neuro.server.downloads import panel_download
from neuro.server.frames import View, ViewedRun, frame
from neuro.server.picture_frames import PICTURE_COMMANDS, PictureQuery, picture_frame
from neuro.server.race import Race
from neuro.server.replays import ReplayQuery, replay_answer
from neuro.server.services import Services
from neuro.server.session import Session
from neuro.tasks.worlds import WORLDS
from neuro.views.arena.still import world_thumbnail
from neuro.views.diagram.icons import activation_icon, thumbnail

Query = TypeVar("Query", bound=BaseModel)


class Pace(BaseModel):
    """The query of the speed control, in steps a second."""

    pace: float = Field(math.inf, ge=1)


class Switch(BaseModel):
    """The query of a control that is on or off."""

    on: bool


_COMMANDS: dict[str, Callable[[Session, Request], None]] = {
    "play": lambda session, _: session.play(),
    "pause": lambda session, _: session.current.pause(),
    "step": lambda session, _: session.current.step(),
    "reset": lambda session, _: session.reset(),
    "recover": lambda session, request: session.recover(request.query_params.get("run", "")),
    "pace": lambda session, request: session.current.set_pace(_query(request, Pace).pace),
    "stop-when-solved": lambda session, request: session.current.set_stop_when_solved(_query(request, Switch).on),
    "play-race": lambda session, request: _race(session, request).play(),
    "pause-race": lambda session, request: _race(session, request).pause(),
    "step-race": lambda session, request: _race(session, request).step(),
    "reset-race": lambda session, request: _race(session, request).reset(),
}


class Endpoints:
    """The answers to the live view's requests."""

    def __init__(self, services: Services) -> None:
        self._services = services

    async def send_frame(self, request: Request) -> Response:
        """Answer with the viewer's next frame."""
        view = _query(request, View)
        token = request.path_params["token"]
        viewed, outcome = self._viewed_run(token, view, request)
        viewed.live.last_watched = time.monotonic()
        viewer = f"{token} {view.viewer} {view.entrant}"
        pacer = self._services.pacer
        draw = partial(frame, viewed, view, self._services.frame_cache)
        pacer.notice(viewer)
        if not pacer.is_crowded or view.urgent or view.prune or view.size is not None:
            pacer.cancel(viewer)
            content = await run_in_threadpool(draw)
        else:
            subject = (viewed.live, view.tab, view.choice, view.by_place, view.at, view.node, view.lineup)
            parts = pacer.collect(viewer, subject, lambda: draw()["parts"])
            # A frame without pictures is so cheap that handing it to a thread would cost more.
            content = draw(may_draw=False) | {"parts": parts or {}, "behind": parts is None}
        body = to_json(content | {"period": pacer.frame_ms, "outcome": outcome}, inf_nan_mode="null")
        return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})

    async def send_figure(self, request: Request) -> Response:
        """Answer with one panel, drawn for a download."""
        view = _query(request, View)
        viewed, _ = self._viewed_run(request.path_params["token"], view, request)
        content = await run_in_threadpool(panel_download, viewed, view, self._services.frame_cache)
        if content is None:
            raise HTTPException(400)
        body = to_json(content, inf_nan_mode="null")
        return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})

    async def send_replay(self, request: Request) -> Response:
        """Answer with a clip or a picture of a lineup. It changes nothing, so a watcher may ask too."""
        query = _query(request, ReplayQuery)
        services, token = self._services, request.path_params["token"]
        if not (services.find_session(token) or services.find_watched(token)):
            raise HTTPException(404)
        if not (lineup := services.frame_cache.lineups.find(query.lineup)):
            raise HTTPException(410)
        body = await run_in_threadpool(replay_answer, lineup, query, services.frame_cache)
        return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})

    async def send_grid(self, request: Request) -> Response:
        """Answer with the Breed page's pictures, after any command."""
        token, command = request.path_params["token"], request.path_params.get("command", "")
        session = self._services.find_session(token)
        pictures = session.pictures if session else self._services.find_watched_pictures(token)
        if not (pictures and pictures.is_open) or (command and command not in PICTURE_COMMANDS):
            raise HTTPException(404)
        if session:
            session.current.last_watched = time.monotonic()
        elif command:
            raise HTTPException(403)
        draw = partial(picture_frame, pictures, _query(request, PictureQuery), command, is_watched=not session)
        body = to_json(await run_in_threadpool(draw))
        return Response(body, media_type="application/json", headers={"Cache-Control": "no-store"})

    async def handle_command(self, request: Request) -> Response:
        """Carry out a command from the toolbar."""
        token = request.path_params["token"]
        command = _COMMANDS.get(request.path_params["command"])
        if not (session := self._services.find_session(token)) or not command:
            raise HTTPException(403 if self._services.find_watched(token) else 404)
        await run_in_threadpool(command, session, request)
        return Response(status_code=204)

    async def send_picture(self, request: Request) -> Response:
        """Answer with an activation's icon or the thumbnail of a data set or a world."""
        kind, name = request.path_params["kind"], request.path_params["name"]
        if kind == "activations" and name in CODES:
            return Response(activation_icon(CODES[name]), media_type="image/svg+xml", headers=CACHED)
        if kind == "data" and (name in BUILT_INS or name in WORLDS):
            draw = world_thumbnail if name in WORLDS else thumbnail
            return Response(await run_in_threadpool(draw, name), media_type="image/svg+xml", headers=CACHED)
        raise HTTPException(404)

    def _viewed_run(self, token: str, view: View, request: Request) -> tuple[ViewedRun, str]:
        """The run that a frame shows and, for an entrant of a finished race, the race's outcome."""
        if session := self._services.find_session(token):
            if view.entrant is None:
                return ViewedRun.of(session), ""
            race = _race(session, request)
            if view.entrant < len(race.runs):
                session.current.last_watched = race.last_watched = time.monotonic()
                return ViewedRun(race.runs[view.entrant]), race.outcome
        elif (watched := self._services.find_watched(token)) and (live := watched.shared_run):
            return ViewedRun(live, watched.revision, is_watched=True), ""
        raise HTTPException(404)


def _race(session: Session, request: Request) -> Race:
    """The race that a request names. One that has made room for others is gone, though the token is still good."""
    race = session.races.find(request.query_params.get("race", ""))
    if race is None:
        raise HTTPException(410)
    return race


def _query(request: Request, model: type[Query]) -> Query:
    try:
        return model.model_validate(dict(request.query_params))
    except ValidationError:
        raise HTTPException(400) from None
