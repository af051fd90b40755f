"""One frame of the live view. A picture that the viewer already has is not sent again."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import BaseModel, Field

from neuro.network.activations import ACTIVATIONS
from neuro.network.editing import shared_nodes
from neuro.network.graph import Network
from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.server.earlier import EarlierRun
from neuro.server.frame_texts import frame_texts
from neuro.server.live import LiveRun
from neuro.server.session import Session
from neuro.views.charts.curves import at_generation
from neuro.views.charts.figures import Figure
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.palette import DARK, LIGHT
from neuro.views.pictures.node_output import node_picture
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.scene import Scene
from neuro.views.text.scores import score_texts
from neuro.views.text.summary import pruning_text

Chart = Literal["error", "activations", "size", "search"]
_MOST_RECENT = 64
_recent: dict[str, Any] = {}
_scenes: WeakKeyDictionary[LiveRun, Scene] = WeakKeyDictionary()


class View(BaseModel):
    """What a viewer is looking at."""

    at: int | None = None
    size: int | None = None
    prune: bool = False
    node: int | None = None
    dark: bool = False
    against_truth: bool = False
    network_aspect: float = Field(1.7, ge=0.3, le=8)
    prediction_aspect: float = Field(1.1, ge=0.3, le=8)
    height: int = Field(360, ge=60, le=2000)
    """Pictures are drawn this high and scaled to their panel, so their text grows with the screen."""
    chart: Chart | None = None
    activations: Literal["champion", "population", "champion-history", "population-history"] = "champion"
    have: str = ""
    """The versions of the parts that the viewer has, with spaces between them."""
    entrant: int | None = Field(None, ge=0)
    viewer: str = Field("", max_length=20)
    urgent: bool = False
    """Whether the viewer's own action caused this frame."""


class ViewedRun(NamedTuple):
    """A run, and what its viewer may see around it."""

    live: LiveRun
    revision: int = 0
    earlier: tuple[EarlierRun, ...] = ()
    is_watched: bool = False

    @classmethod
    def of(cls, session: Session) -> "ViewedRun":
        return cls(session.current, session.revision, session.earlier)


def frame(viewed: ViewedRun, view: View, *, may_draw: bool = True) -> dict[str, Any]:
    """The next frame for a viewer. One that may not draw has only the texts."""
    live, snapshot = viewed.live, viewed.live.snapshot
    front = live.measured_front(snapshot) if view.size is not None or (may_draw and view.chart == "search") else []
    champion = _shown(snapshot, front, view)
    generation = snapshot.generation if view.at is None else champion.generation
    network, pruned_note = _pruned(live, champion) if view.prune else (champion.network, "")
    if live not in _scenes:
        _scenes[live] = Scene(live.run.problem)
    scene, parts, have = _scenes[live], {}, view.have.split()

    def offer(name: str, depends_on: tuple[Any, ...], make: Callable[[], Any]) -> None:
        version = f"{hash((name, id(live), live.id, *map(str, depends_on))):x}"
        if version not in have:
            parts[name] = {"version": version, "content": _drawn(version, make)}

    shown = (champion.generation, champion.train_score, len(champion.network.weights), view.prune)
    hovered = None if view.node is None else next(iter(np.flatnonzero(network.node_ids == view.node).tolist()), None)
    if may_draw:
        offer("network", (*shown, view.network_aspect, view.height), lambda: _diagram(network, scene, view))
        picture = (*shown, view.prediction_aspect, view.height, hovered, view.against_truth)
        offer("prediction", picture, lambda: _prediction(network, hovered, scene, view))
    if may_draw and view.entrant is None:
        offer("scores", shown, lambda: _scores(live, network))
        offer(
            "timeline", (snapshot.champions[-1].generation,), lambda: [kept.generation for kept in snapshot.champions]
        )
    if may_draw and (chart := view.chart):
        progress: Any = (snapshot.generation, live.baseline_if_ready())
        if (chart, view.activations) == ("activations", "champion"):
            progress = shown
        elif chart == "search" and snapshot.front:
            progress = (shown, snapshot.champions[-1].generation, [kept.train_score for kept in front])
        state = (progress, viewed.revision, viewed.is_watched, view.at, view.dark, view.activations)
        offer(chart, state, lambda: _chart(chart, viewed, snapshot, front, champion, view))
    texts = frame_texts(live, snapshot, champion, network, generation)
    texts |= {"pruned": pruned_note, "prediction-title": _prediction_title(network, hovered)}
    if viewed.is_watched:
        texts |= {"unsaved": "", "message": f"Watching. The run is {snapshot.status}."}
    return {
        "run": live.id,
        "revision": viewed.revision,
        "status": snapshot.status,
        "can_go_on": not snapshot.stalled and snapshot.status != "failed",
        "has_axes": bool(scene.axes),
        "generation": generation,
        "evolve_seconds": snapshot.evolve_seconds,
        "pace": None if math.isinf(snapshot.pace) else snapshot.pace,
        "texts": texts,
        "behind": False,
        "parts": parts,
    }


def _drawn(version: str, make: Callable[[], Any]) -> Any:
    """A class that watches one run asks for the same pictures."""
    if (content := _recent.get(version)) is None:
        if len(_recent) > _MOST_RECENT:
            _recent.clear()
        content = _recent[version] = make()
    return content


def _shown(snapshot: Snapshot, front: list[Champion], view: View) -> Champion:
    """The latest champion, one from the timeline, or the point of the front that is closest to the size asked for."""
    if view.at is not None:
        return at_generation(snapshot.champions, view.at)
    if (size := view.size) is not None and front:
        return min(front, key=lambda kept: abs(len(kept.network.weights) - size))
    return snapshot.champions[-1]


def _diagram(network: Network, scene: Scene, view: View) -> str:
    marks = (
        Marks(shared=frozenset(shared_nodes(network))) if view.entrant is not None and network.n_outputs > 1 else None
    )
    return diagram(network, scene.problem.encoder, _size(view.network_aspect, view), scene.drawn[0].rows, marks)


def _size(aspect: float, view: View) -> tuple[float, float]:
    """A narrow panel gets a taller picture, so that the labels still fit across it."""
    height = view.height * max(1, 1 / aspect)
    return round(height * aspect), round(height)


@lru_cache(maxsize=8)
def _pruned(live: LiveRun, champion: Champion) -> tuple[Network, str]:
    pruning = prune(champion.network)
    errors = (champion.train_score, pruning.network.error(live.run.table_task.training_rows))
    return pruning.network, pruning_text(pruning, errors, live.run.task.metric)


def _prediction(network: Network, hovered: int | None, scene: Scene, view: View) -> str:
    size = _size(view.prediction_aspect, view)
    if hovered is None:
        return prediction(network, scene, size, against_truth=view.against_truth)
    return node_picture(network, hovered, scene, size)


def _scores(live: LiveRun, network: Network) -> str:
    rows = "Test" if live.run.problem.test else "Training"
    return f"{rows} rows: {'; '.join(score_texts(live.run, network))}"


def _prediction_title(network: Network, hovered: int | None) -> str:
    return (
        "What it predicts" if hovered is None else f"This {ACTIVATIONS[network.functions[hovered]].label} node's output"
    )


def _chart(
    name: Chart, viewed: ViewedRun, snapshot: Snapshot, front: list[Champion], shown: Champion, view: View
) -> Figure:
    live = viewed.live
    charts = Charts(snapshot, DARK if view.dark else LIGHT, view.at)
    if name == "error":
        earlier = [old.snapshot for old in viewed.earlier if old.snapshot.metric == snapshot.metric]
        return charts.error(live.baseline_if_ready(), earlier)
    if name == "activations":
        of_population = view.activations.startswith("population")
        if view.activations.endswith("history"):
            return charts.activations_over_time(of_population=of_population)
        return charts.histogram(None if of_population else shown.network)
    if name == "size":
        return charts.size()
    if snapshot.front:
        return front_chart(front, snapshot.champions[-1], shown, snapshot.metric, charts.theme)
    return charts.search()
