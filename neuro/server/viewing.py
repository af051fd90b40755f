"""What a viewer is looking at, and the frame that is being made for it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, Field

from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.server.earlier import EarlierRun
from neuro.server.frame_cache import FrameCache
from neuro.server.lineups import Lineup
from neuro.server.live import LiveRun
from neuro.server.session import Session
from neuro.views.charts.curves import at_generation
from neuro.views.palette import DARK, LIGHT
from neuro.views.text.scores import headline, parts
from neuro.views.text.summary import pruning_text

Chart = Literal["score", "activations", "size", "search"]
Aspect = Annotated[float, Field(ge=0.3, le=8)]
_SLIDE_ASPECT = 16 / 9


def _split(value: Any) -> Any:
    return value.split() if isinstance(value, str) else value


class View(BaseModel):
    """What a viewer is looking at."""

    tab: str = Field("champion", max_length=40)
    choice: str = Field("", max_length=60)
    """What is picked within the tab, in the tab's own terms."""
    aspects: Annotated[tuple[Aspect, ...], BeforeValidator(_split)] = Field((), max_length=8)
    """Those of the tab's panels, in order."""
    at: int | None = None
    size: int | None = None
    prune: bool = False
    node: int | None = None
    dark: bool = False
    against_truth: bool = False
    by_place: bool = False
    """Whether a population is drawn by where its members end up."""
    network_aspect: Aspect = 1.7
    prediction_aspect: Aspect = 1.1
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
    panel: str = Field("", max_length=40)
    """The panel that is being drawn for a download, if one is."""

    def picture_size(self, aspect: float) -> tuple[float, float]:
        """Return the size of a picture. A narrow panel gets a taller one, so that the labels still fit across it."""
        height = self.height * max(1, 1 / aspect)
        return round(height * aspect), round(height)

    def panel_size(self, index: int) -> tuple[float, float]:
        """Return the size of the picture in one of the tab's panels. A download has the shape of a slide."""
        return self.picture_size(self.aspects[index] if index < len(self.aspects) else _SLIDE_ASPECT)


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


class Frame:
    """A frame while it is being made: the run at one moment, the network that is shown, and the parts so far."""

    def __init__(self, viewed: ViewedRun, view: View, cache: FrameCache, may_draw: bool) -> None:
        self.viewed = viewed
        self.view = view
        self.cache = cache
        self.may_draw = may_draw
        self.live = live = viewed.live
        self.snapshot = live.snapshot
        self.scene = cache.scene(live)
        self.theme = DARK if view.dark else LIGHT
        self.champion = champion = _shown(self.snapshot, [] if view.size is None else self.front, view)
        self.shown = (champion.generation, champion.train_score, len(champion.network.weights), view.prune)
        """What tells this network from the run's others."""
        self.generation = self.snapshot.generation if view.at is None else champion.generation
        self.drawn = champion
        """The champion as it is drawn, which may be pruned. Every figure on the page is of this network."""
        self.pruned_note = ""
        if view.prune:
            self.drawn, self.pruned_note = self._pruned(champion)
        self.network = self.drawn.network
        self.parts: dict[str, Any] = {}

    @cached_property
    def front(self) -> list[Champion]:
        """The networks of the front that have been measured."""
        return self.live.measured_front(self.snapshot)

    @cached_property
    def lineup(self) -> Lineup | None:
        """The networks that the arena replays, if the task has one."""
        if not self.live.run.task.can_replay:
            return None
        lineups = self.cache.lineups
        held = lineups.held(self.live, self.view.lineup)
        if held or not self.may_draw:
            return held
        prepare = self._pruned if self.view.prune else None
        if self.view.at is None:
            return lineups.latest(self.live, prepare)
        return lineups.of_champion(self.live, self.champion, prepare)

    def offer(self, name: str, depends_on: tuple[Any, ...], make: Callable[[], Any]) -> None:
        """Add a part, unless the viewer already has this version of it. A download gets only its own part."""
        if self.view.panel and name not in (self.view.panel, "arena"):
            return
        version = f"{hash((name, id(self.live), self.live.id, self.view.panel, *map(str, depends_on))):x}"
        if version not in self.view.have.split():
            self.parts[name] = {"version": version, "content": self.cache.recent(version, make)}

    def _pruned(self, champion: Champion) -> tuple[Champion, str]:
        return self.cache.recent(champion, lambda: _pruned(self.live, champion))


def _shown(snapshot: Snapshot, front: list[Champion], view: View) -> Champion:
    """The latest champion, one from the timeline, or the point of the front that is closest to the size asked for."""
    if view.at is not None:
        return at_generation(snapshot.champions, view.at)
    if (size := view.size) is not None and front:
        return min(front, key=lambda kept: abs(len(kept.network.weights) - size))
    return snapshot.champions[-1]


def _pruned(live: LiveRun, champion: Champion) -> tuple[Champion, str]:
    """The pruned champion and a note on it. A frame may not call the user's code, so then the scores carry over."""
    run = live.run
    pruning = prune(champion.network)
    if run.task.runs_users_code:
        return replace(champion, network=pruning.network), pruning_text(pruning, None)
    pruned = run.measure(pruning.network, champion.generation)
    part = parts(run)[-1]
    return pruned, pruning_text(pruning, (headline(run, champion, part), headline(run, pruned, part)))
