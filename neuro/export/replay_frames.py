"""The frames of a replay: a sample of a run's champions, each drawn as the live view draws it, and compressed."""

import base64
import gzip
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from pydantic_core import to_json

from neuro.data.encoder import Encoder
from neuro.errors import UserError
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.tasks.task import Task
from neuro.tasks.worlds.replay import replay
from neuro.tasks.worlds.task import WorldTask
from neuro.views.arena.clip import clip
from neuro.views.arena.drawing import crowd_looks
from neuro.views.arena.visits import count_visits, visits_content
from neuro.views.charts.svg_curves import score_history, size_history
from neuro.views.diagram.drawing import diagram
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.progress import progress_picture
from neuro.views.pictures.scene import Scene
from neuro.views.text.summary import scores_text, size_text

MOST_FRAMES = 100
_NETWORK_SIZE, _PREDICTION_SIZE, _CURVES_SIZE = (520, 340), (420, 340), (460, 180)
_CLIP_BYTES, _LAST_CLIP_BYTES = 200_000, 800_000
"""An episode that takes more is cut short."""
_PLAY_SECONDS = 16
_FRAME_SECONDS, _CLIP_SECONDS = (0.16, 0.7), (1.5, 5)
"""The shortest and the longest time for which Play stays with a frame, without a clip and with one."""


class Moment(NamedTuple):
    """A generation, and its champion."""

    generation: int
    champion: Champion


@dataclass(frozen=True, eq=False)
class ReplayFrames:
    """The frames of one run. Its task is None if that is not here, and is never asked to score a network."""

    snapshot: Snapshot
    encoder: Encoder
    task: Task | None
    with_rows: bool

    @cached_property
    def scene(self) -> Scene | None:
        """What the pictures may show of the run's table, if it has one. Built-in tables are public."""
        if self.task and self.task.problem:
            return Scene(self.task.problem, hides_rows=not (self.with_rows or self.snapshot.recipe.data.built_in))
        return Scene.without_rows(self.encoder) if self.encoder.actions is None else None

    @cached_property
    def moments(self) -> list[Moment]:
        """Each champion when it was found, but the last at the run's last generation."""
        champions = self.snapshot.champions
        present = Moment(self.snapshot.generation, champions[-1])
        earlier = champions[:-1] or (champions if present.generation > champions[0].generation else ())
        return [*(Moment(champion.generation, champion) for champion in earlier), present]

    def packed(self, most_bytes: int) -> list[str]:
        """Return as many frames as fit, in order, each as gzipped JSON in base 64. The first and last are there."""
        frames: dict[int, str] = {}
        for index in _ends_first(len(self.moments)):
            frame = _packed(self._frame(index))
            most_bytes -= len(frame)
            if most_bytes < 0 and len(frames) < min(2, len(self.moments)):
                raise UserError("This run's networks are too large for a replay. The svg format draws the last one.")
            if most_bytes < 0 or len(frames) == MOST_FRAMES:
                break
            frames[index] = frame
        return [frames[index] for index in sorted(frames)]

    def _frame(self, index: int) -> dict[str, Any]:
        snapshot, scene = self.snapshot, self.scene
        generation, champion = moment = self.moments[index]
        network = champion.network
        rows = scene.drawn[0].rows if scene and scene.drawn else None
        pictures = {
            "network": diagram(network, self.encoder, _NETWORK_SIZE, rows),
            "score": score_history(snapshot, champion, generation, _CURVES_SIZE),
            "size": size_history(snapshot, champion, generation, _CURVES_SIZE),
        }
        texts = {
            "generation": f"{snapshot.recipe.algorithm_info.generation_noun.capitalize()} {generation:,}",
            "scores": scores_text(champion, snapshot.metric),
            "size": size_text(network),
            "score-title": snapshot.metric.title,
        }
        frame: dict[str, Any] = {"generation": generation, "pictures": pictures, "texts": texts}
        if isinstance(self.task, WorldTask):
            texts["prediction-title"] = "What it does"
            most_bytes = _LAST_CLIP_BYTES if moment is self.moments[-1] else _CLIP_BYTES
            return frame | self._arena(self.task, index, most_bytes)
        predicted = prediction(network, scene, _PREDICTION_SIZE) if scene else ""
        texts["prediction-title"] = "What it predicts" if predicted else "Progress"
        pictures["prediction"] = predicted or progress_picture(snapshot, champion, _PREDICTION_SIZE, is_past=True)
        return frame | {"seconds": _within(_PLAY_SECONDS / len(self.moments), _FRAME_SECONDS)}

    def _arena(self, task: WorldTask, index: int, most_bytes: int) -> dict[str, Any]:
        generation, champion = self.moments[index]
        content, is_whole = _fitted_clip(task, champion, most_bytes)
        n_steps = content["agents"][0]["length"]
        visits = self.snapshot.visits
        announcement = {
            "lineup": f"moment-{index}",
            "caption": "" if is_whole else f"The first {n_steps:,} steps",
            "visits": visits_content(task.world, visits, count_visits(task.world, visits, generation)),
        }
        seconds = _within(n_steps / content["steps_per_second"] + 0.8, _CLIP_SECONDS)
        return {"arena": announcement, "clip": content, "seconds": seconds}


def _fitted_clip(task: WorldTask, champion: Champion, most_bytes: int) -> tuple[dict[str, Any], bool]:
    """A champion's clip, and whether it is all of its episode. To save room, the crowd has no sensors."""
    crowd = champion.crowd
    networks = [champion.network, *(member.network for member in crowd)]
    looks = [look._replace(has_sensors=not look.is_ghost) for look in crowd_looks(crowd)]
    # The arena starts again once the champion has ended, so the crowd's later steps would hardly be seen.
    whole_length = int(replay(task, networks[:1]).lengths[0])
    n_steps = whole_length + 2 * task.world.steps_per_second
    while True:
        content = clip(task.world, replay(task, networks, until=n_steps), looks, champion.network)
        share = most_bytes / len(_packed(content))
        if share >= 1 or n_steps == 1:
            break
        n_steps = max(int(0.95 * share * content["last"]), 1)
    for agent in content["agents"]:
        agent["has_ended"] = True
    return content | {"is_final": True}, n_steps >= whole_length


def _ends_first(count: int) -> Iterator[int]:
    """Every index: the two ends, then the middle, then the quarters and so on. Any beginning of that is spread out."""
    yield from {0, count - 1}
    gaps = deque([(0, count - 1)])
    while gaps:
        low, high = gaps.popleft()
        if high - low > 1:
            yield (middle := (low + high) // 2)
            gaps += [(low, middle), (middle, high)]


def _packed(content: dict[str, Any]) -> str:
    return base64.b64encode(gzip.compress(to_json(content), 6, mtime=0)).decode()


def _within(seconds: float, limits: tuple[float, float]) -> float:
    return min(max(seconds, limits[0]), limits[1])
