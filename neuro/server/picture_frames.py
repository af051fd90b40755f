"""What the Breed page's grid asks for, and what it is sent."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from pydantic import BaseModel

from neuro.algorithms.neat.settings import MOST_PICKS
from neuro.errors import UserError
from neuro.runs.pictures import mutation_settings
from neuro.server.picture_session import PictureSession


class PictureQuery(BaseModel):
    """The query of a frame or a command."""

    have: str = ""
    """The version of the grid on screen."""
    picks: str = ""
    run: str = ""


PICTURE_COMMANDS: dict[str, Callable[[PictureSession, PictureQuery], object]] = {
    "breed": lambda pictures, query: pictures.breed(query.picks, query.have),
    "undo": lambda pictures, _: pictures.undo(),
    "redo": lambda pictures, _: pictures.redo(),
    "recover": lambda pictures, query: pictures.recover(query.run),
}


def revision(pictures: PictureSession) -> str:
    """Return a text that changes whenever the sidebar would show something else."""
    return f"{pictures.live.id} {mutation_settings(pictures.recipe)}"


def picture_frame(pictures: PictureSession, query: PictureQuery, command: str, *, is_watched: bool) -> dict[str, Any]:
    """Carry out any command, and return the frame after it. The pictures are left out if the viewer has them."""
    refusal = ""
    try:
        if command:
            PICTURE_COMMANDS[command](pictures, query)
    except UserError as error:
        refusal = str(error)
    grid = pictures.grid
    frame = {"version": grid.version, "generation": grid.generation, "parents": grid.parents}
    if query.have != grid.version:
        frame["pictures"] = grid.addresses
    if is_watched:
        return frame
    return frame | {
        "run": pictures.live.id,
        "revision": revision(pictures),
        "address": urlencode(pictures.address, doseq=True, safe=",:="),
        "can_redo": pictures.can_redo,
        "most_picks": MOST_PICKS,
        "refusal": refusal,
        "unsaved": pictures.live.why_unsaved,
    }
