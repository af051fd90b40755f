"""The answers to an arena's requests: a clip of a lineup's episode, or a picture of one moment."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field
from pydantic_core import to_json

from neuro.network.graph import Network
from neuro.server.frame_cache import FrameCache
from neuro.server.lineups import Lineup
from neuro.tasks.worlds.replay import HeldKeys, Replay, Touch, replay
from neuro.tasks.worlds.task import WorldTask
from neuro.views.arena.clip import clip
from neuro.views.arena.drawing import Look, drawing_module
from neuro.views.arena.still import still
from neuro.views.arena.visits import visit_shapes
from neuro.views.palette import PERSON
from neuro.views.text.file_names import figure_name

MOST_STEPS = 100_000
MOST_TOUCHES = 50
MOST_KEY_CHANGES = 600
CLIP_STEPS = 750
"""A longer episode is sent in several clips."""
_START_STRIDE = 37
"""Test starts that follow each other are alike, such as the same track in both directions."""


def _split_events(text: Any) -> Any:
    """A query has spaces between events, and underscores between an event's numbers."""
    return [event.split("_") for event in text.split()] if isinstance(text, str) else text


_Step = Annotated[int, Field(ge=0, le=MOST_STEPS)]
_Coordinate = Annotated[float, Field(ge=-1e5, le=1e5, allow_inf_nan=False)]
_Touches = Annotated[
    tuple[tuple[_Step, _Coordinate, _Coordinate], ...], Field(max_length=MOST_TOUCHES), BeforeValidator(_split_events)
]
_KeyChanges = Annotated[
    tuple[tuple[_Step, Annotated[int, Field(ge=0, le=255)]], ...],
    Field(max_length=MOST_KEY_CHANGES),
    BeforeValidator(_split_events),
]


class ReplayQuery(BaseModel, frozen=True):
    """Which episode an arena wants, and from which step on."""

    lineup: str = Field(max_length=20)
    start: int = Field(default=0, ge=0, le=1_000_000)
    step: _Step = 0
    touches: _Touches = ()
    keys: _KeyChanges | None = None
    """If a person plays: each step at which the held keys changed, with a bit for each of the world's keys."""
    picture: bool = False
    visits: int = Field(default=0, ge=0)
    """How many of the run's visited places a picture shows."""

    def replay(self, task: WorldTask, networks: Sequence[Network], until: int | None = None) -> Replay:
        """Return these networks' episode, up to a step."""
        held = None
        if self.keys is not None:
            held = [
                HeldKeys(step, frozenset(key for bit, key in enumerate(task.world.keys) if bits >> bit & 1))
                for step, bits in self.keys
            ]
        touches = [Touch(*touch) for touch in self.touches]
        return replay(task, networks, self.start * _START_STRIDE, touches, held, until)


def replay_answer(lineup: Lineup, query: ReplayQuery, cache: FrameCache) -> bytes:
    """Return the JSON that answers a query. A clip that nobody has touched is made once for all who watch it."""
    if query.picture:
        return to_json(replay_picture(lineup, query))
    if query.touches or query.keys is not None:
        return to_json(replay_clip(lineup, query, cache))
    return cache.recent(query, lambda: to_json(replay_clip(lineup, query, cache)))


def replay_clip(lineup: Lineup, query: ReplayQuery, cache: FrameCache) -> dict[str, Any]:
    """Return a clip from the query's step on. If a person's episode ends in it, it says how they did."""
    task = lineup.world_task
    recorded, looks = _record(lineup, query, query.step + CLIP_STEPS)
    content = clip(task.world, recorded, looks, lineup.networks[0], query.step)
    content |= {"most_touches": MOST_TOUCHES, "most_key_changes": MOST_KEY_CHANGES}
    if query.keys is not None and content["agents"][-1]["has_ended"]:
        alone = query.model_copy(update={"keys": None, "step": 0})
        to_beat = cache.recent(("whole", alone), lambda: alone.replay(task, lineup.networks[:1]).returns[-1, 0])
        content["verdict"] = _verdict(float(recorded.returns[-1, -1]), float(to_beat))
    return content


def replay_picture(lineup: Lineup, query: ReplayQuery) -> dict[str, str]:
    """Return the `name` of a download, and as its `picture` the query's step."""
    world = lineup.world_task.world
    recorded, looks = _record(lineup, query, query.step + 1)
    moment = min(query.step, int(recorded.lengths.max()))
    label = f"{world.title}, at step {moment:,}."
    drawing = drawing_module(world).draw(recorded)
    scenery = [*drawing.scenery, *visit_shapes(world, lineup.visits(), query.visits)]
    picture = still(drawing._replace(scenery=scenery), looks, recorded.lengths, moment, label)
    return {"name": figure_name(lineup.subject, f"arena {lineup.caption}"), "picture": picture}


def _record(lineup: Lineup, query: ReplayQuery, until: int) -> tuple[Replay, list[Look]]:
    """A person plays against the first network alone, which keeps the answer to a key small and quick."""
    if query.keys is None:
        return query.replay(lineup.world_task, lineup.networks, until), list(lineup.looks)
    return query.replay(lineup.world_task, lineup.networks[:1], until), [lineup.looks[0], Look(PERSON, "You")]


def _verdict(persons_return: float, networks_return: float) -> str:
    person, network = round(persons_return), round(networks_return)
    if person == network:
        return f"A draw, at {person:,} each."
    winner = "You win" if person > network else "The network wins"
    return f"{winner}: you scored {person:,}, and it scores {network:,}."
