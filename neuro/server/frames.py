"""One frame of the live view. A picture that the viewer already has is not sent again."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from neuro.network.activations import ACTIVATIONS
from neuro.network.editing import shared_nodes
from neuro.network.graph import Network
from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.server.earlier import EarlierRun
from neuro.server.frame_cache import FrameCache
from neuro.server.frame_texts import frame_texts
from neuro.server.lineups import Lineup
from neuro.server.live import LiveRun
from neuro.server.session import Session
from neuro.tasks.task import Baseline
from neuro.views.charts.curves import at_generation
from neuro.views.charts.figures import Figure
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.palette import DARK, LIGHT
from neuro.views.pictures.node_output import node_picture
from neuro.views.pictures.prediction import prediction
from neuro.views.pictures.progress import episode_picture, progress_picture
from neuro.views.pictures.scene import Scene
from neuro.views.text.scores import headline, parts, score_texts
from neuro.views.text.summary import pruning_text

Chart = Literal["score", "activations", "size", "search"]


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
    lineup: str = Field("", max_length=20)
    """The id of the lineup that the viewer's arena goes on replaying. The diagram stays with it."""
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
        """Return a session's current run, as its own browser sees it."""
        return cls(session.current, session.revision, session.earlier)


def frame(viewed: ViewedRun, view: View, cache: FrameCache | None = None, *, may_draw: bool = True) -> dict[str, Any]:
    """Return the next frame for a viewer. One that may not draw has only the texts."""
    return _Frame(viewed, view, cache or FrameCache(), may_draw).content()


class _Frame:
    """A frame while it is being made."""

    def __init__(self, viewed: ViewedRun, view: View, cache: FrameCache, may_draw: bool) -> None:
        self.viewed = viewed
        self.view = view
        self.cache = cache
        self.may_draw = may_draw
        self.live = live = viewed.live
        self.snapshot = live.snapshot
        self.scene = cache.scene(live)
        needs_front = view.size is not None or (may_draw and view.chart == "search")
        self.front = live.measured_front(self.snapshot) if needs_front else []
        self.champion = champion = _shown(self.snapshot, self.front, view)
        self.shown = (champion.generation, champion.train_score, len(champion.network.weights), view.prune)
        """What tells this network from the run's others."""
        self.generation = self.snapshot.generation if view.at is None else champion.generation
        self.drawn = champion
        """The champion as it is drawn, which may be pruned. Every figure on the page is of this network."""
        self.pruned_note = ""
        if view.prune:
            self.drawn, self.pruned_note = self._pruned(champion)
        self.lineup = self._lineup() if live.run.task.can_replay else None
        if self.lineup:
            self.pruned_note = self.lineup.note
        self.network = self.drawn.network
        self.hovered = _index_of(view.node, self.network) if self.scene else None
        self.episode = live.episodes.episode_of(champion) if live.episodes else None
        self.parts: dict[str, Any] = {}

    def content(self) -> dict[str, Any]:
        snapshot = self.snapshot
        if self.may_draw:
            self._offer_pictures()
        is_picked = self.view.at is None and self.champion.network is not snapshot.champions[-1].network
        texts = frame_texts(self.live, snapshot, self.drawn, self.generation, is_picked=is_picked)
        texts |= {"pruned": self.pruned_note, "prediction-title": self._prediction_title()}
        if self.viewed.is_watched:
            texts |= {"unsaved": "", "trouble": "", "message": f"Watching. The run is {snapshot.status}."}
        return {
            "run": self.live.id,
            "revision": self.viewed.revision,
            "status": snapshot.status,
            "can_go_on": self.live.can_go_on,
            "has_axes": bool(self.scene and self.scene.axes),
            "has_arena": self.live.run.task.can_replay,
            "stops_when_solved": None if self.live.run.task.goal is None else self.live.stops_when_solved,
            "generation": self.generation,
            "is_scored": not math.isnan(self.champion.train_score),
            "evolve_seconds": snapshot.totals.evolve_seconds,
            "pace": None if math.isinf(snapshot.pace) else snapshot.pace,
            "texts": texts,
            "behind": False,
            "parts": self.parts,
        }

    def _pruned(self, champion: Champion) -> tuple[Champion, str]:
        return self.cache.recent(champion, lambda: _pruned(self.live, champion))

    def _lineup(self) -> Lineup | None:
        lineups = self.cache.lineups
        held = lineups.held(self.live, self.view.lineup)
        if held or not self.may_draw:
            return held
        prepare = self._pruned if self.view.prune else None
        if self.view.at is None:
            return lineups.latest(self.live, prepare)
        return lineups.of_champion(self.live, self.champion, prepare)

    def _offer(self, name: str, depends_on: tuple[Any, ...], make: Callable[[], Any]) -> None:
        """Add a part to the frame, unless the viewer already has this version of it."""
        version = f"{hash((name, id(self.live), self.live.id, *map(str, depends_on))):x}"
        if version not in self.view.have.split():
            self.parts[name] = {"version": version, "content": self.cache.recent(version, make)}

    def _offer_pictures(self) -> None:
        view = self.view
        lineup = self.lineup
        network = lineup.networks[0] if lineup else self.network
        shown = network.digest if lineup else self.shown
        self._offer("network", (shown, view.network_aspect, view.height), lambda: self._diagram(network))
        if lineup:
            self._offer("arena", (lineup.id,), lambda: lineup.announcement)
        elif self.scene:
            self._offer_prediction(self.scene)
        else:
            self._offer_episode_or_progress()
        if view.entrant is None:
            champions = self.snapshot.champions
            self._offer("timeline", (champions[-1].generation,), lambda: [kept.generation for kept in champions])
        if view.chart:
            self._offer_chart(view.chart)

    def _diagram(self, network: Network) -> str:
        marks = None
        if self.view.entrant is not None and network.n_outputs > 1:
            marks = Marks(shared=frozenset(shared_nodes(network)))
        rows = self.scene.drawn[0].rows if self.scene else None
        size = _size(self.view.network_aspect, self.view)
        return diagram(network, self.live.run.task.encoder, size, rows, marks)

    def _offer_prediction(self, scene: Scene) -> None:
        view = self.view
        size = _size(view.prediction_aspect, view)

        def picture() -> str:
            if self.hovered is None:
                return prediction(self.network, scene, size, against_truth=view.against_truth)
            return node_picture(self.network, self.hovered, scene, size)

        self._offer("prediction", (*self.shown, size, self.hovered, view.against_truth), picture)
        if view.entrant is None:
            self._offer("caption", self.shown, lambda: _scores_caption(self.live, self.network))

    def _offer_episode_or_progress(self) -> None:
        snapshot = self.snapshot
        size = _size(self.view.prediction_aspect, self.view)
        if episode := self.episode:
            generation = episode.champion.generation
            depends_on = (generation, episode.champion.train_score, size)
            self._offer("prediction", depends_on, lambda: episode_picture(episode.animation, size))
            caption = f"The champion of {snapshot.recipe.algorithm_info.generation_noun} {generation:,}"
            if math.isnan(episode.champion.train_score):
                caption = "One of the first networks"
            if episode.champion.network is not self.champion.network:
                caption += ", until the network shown is rendered"
        else:
            # The totals change with every generation, and once a second is calm enough to read.
            totals = int(time.monotonic()) if snapshot.status == "playing" else snapshot.totals.evaluations
            is_past = self.generation < snapshot.generation
            draw = partial(progress_picture, snapshot, self.champion, size, is_past=is_past)
            self._offer("prediction", (*self.shown, size, totals, is_past), draw)
            caption = "Rendering an episode…" if self.live.episodes else ""
        if self.live.episodes and self.live.episodes.failure:
            caption = f"It could not be rendered. {self.live.episodes.failure}"
        self._offer("caption", (caption,), lambda: caption)

    def _prediction_title(self) -> str:
        if not self.scene:
            return "What it does" if self.episode or self.live.run.task.can_replay else "Progress"
        if self.hovered is None:
            return "What it predicts"
        return f"This {ACTIVATIONS[self.network.functions[self.hovered]].label} node's output"

    def _offer_chart(self, name: Chart) -> None:
        view = self.view
        snapshot = self.snapshot
        baseline = self.cache.baseline(self.live)
        progress: Any = (snapshot.generation, snapshot.champions[-1].train_score, baseline)
        if (name, view.activations) == ("activations", "champion"):
            progress = self.shown
        elif name == "search" and snapshot.front:
            progress = (self.shown, snapshot.champions[-1].generation, [kept.train_score for kept in self.front])
        depends_on = (progress, self.viewed.revision, self.viewed.is_watched, view.at, view.dark, view.activations)
        self._offer(name, depends_on, lambda: self._chart(name, baseline))

    def _chart(self, name: Chart, baseline: Baseline | None) -> Figure:
        view = self.view
        snapshot = self.snapshot
        charts = Charts(snapshot, DARK if view.dark else LIGHT, None if view.at is None else self.generation)
        if name == "score":
            earlier = [old.snapshot for old in self.viewed.earlier if old.has_task_of(self.live.run)]
            return charts.score(baseline, earlier)
        if name == "activations":
            of_population = view.activations.startswith("population")
            if view.activations.endswith("history"):
                return charts.activations_over_time(of_population=of_population)
            return charts.histogram(None if of_population else self.network)
        if name == "size":
            return charts.size()
        if self.front:
            return front_chart(self.front, snapshot.champions[-1], self.champion, snapshot.metric, charts.theme)
        return charts.search()


def _shown(snapshot: Snapshot, front: list[Champion], view: View) -> Champion:
    """The latest champion, one from the timeline, or the point of the front that is closest to the size asked for."""
    if view.at is not None:
        return at_generation(snapshot.champions, view.at)
    if (size := view.size) is not None and front:
        return min(front, key=lambda kept: abs(len(kept.network.weights) - size))
    return snapshot.champions[-1]


def _index_of(node: int | None, network: Network) -> int | None:
    ids = network.node_ids.tolist()
    return ids.index(node) if node in ids else None


def _size(aspect: float, view: View) -> tuple[float, float]:
    """A narrow panel gets a taller picture, so that the labels still fit across it."""
    height = view.height * max(1, 1 / aspect)
    return round(height * aspect), round(height)


def _pruned(live: LiveRun, champion: Champion) -> tuple[Champion, str]:
    """The pruned champion and a note on it. A frame may not call the user's code, so then the scores carry over."""
    run = live.run
    pruning = prune(champion.network)
    if run.task.runs_users_code:
        return replace(champion, network=pruning.network), pruning_text(pruning, None)
    pruned = run.measure(pruning.network, champion.generation)
    part = parts(run)[-1]
    return pruned, pruning_text(pruning, (headline(run, champion, part), headline(run, pruned, part)))


def _scores_caption(live: LiveRun, network: Network) -> str:
    rows = "Test" if live.run.task.has_test else "Training"
    return f"{rows} rows: {'; '.join(score_texts(live.run, network))}"
