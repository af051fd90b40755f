"""The agents that an arena replays together, held on the server so that a browser can ask for them by id."""

import math
import secrets
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from neuro.algorithms.population import Member
from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.runs.visits import Visits
from neuro.server.live import LiveRun
from neuro.tasks.task import Task
from neuro.tasks.worlds.task import WorldTask
from neuro.views.arena.drawing import Look, crowd_looks
from neuro.views.arena.visits import count_visits, visits_content
from neuro.views.text.file_names import run_name

_MOST_FOR_A_RUN = 32
_FRESH_SECONDS = 1.5
"""While a run plays, viewers who move on within this time get the same lineup, and so share its replays."""

Prepare = Callable[[Champion], tuple[Champion, str]]
"""Gives a champion as it is drawn, which may be pruned, and a note on that."""


@dataclass(frozen=True, eq=False)
class Lineup:
    """Networks with their looks. The first is the one that the diagram shows."""

    task: Task
    networks: Sequence[Network]
    looks: Sequence[Look]
    caption: str
    subject: str
    """What the names of its downloads start with."""
    note: str = ""
    visits: Callable[[], Visits] = Visits
    """Gives its run's visits, which go on piling up while the lineup is replayed."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def world_task(self) -> WorldTask:
        """Its task, which is always a world."""
        assert isinstance(self.task, WorldTask), "Only worlds can replay."
        return self.task

    def count_visits(self, generation: int) -> int:
        """Return how many visited places its arena shows at a generation."""
        return count_visits(self.world_task.world, self.visits(), generation)

    def announcement(self, n_visits: int = 0) -> dict[str, Any]:
        """Return what a browser needs in order to ask for its replays, with this many of the visited places."""
        visits = visits_content(self.world_task.world, self.visits(), n_visits)
        return {"lineup": self.id, "caption": self.caption, "visits": visits}


class Lineups:
    """Every lineup that something still refers to. For each open run, it keeps those that were used last."""

    def __init__(self) -> None:
        self._by_id: WeakValueDictionary[str, Lineup] = WeakValueDictionary()
        self._by_run: WeakKeyDictionary[LiveRun, OrderedDict[Hashable, Lineup]] = WeakKeyDictionary()
        self._lock = threading.Lock()

    def add(self, lineup: Lineup) -> Lineup:
        """Let a lineup be found for as long as the caller keeps it."""
        with self._lock:
            self._by_id[lineup.id] = lineup
        return lineup

    def find(self, lineup_id: str) -> Lineup | None:
        """Return the lineup with this id."""
        return self._by_id.get(lineup_id)

    def held(self, live: LiveRun, lineup_id: str) -> Lineup | None:
        """Return the lineup that a viewer is still watching, if it is one of this run's."""
        with self._lock:
            kept = self._by_run.get(live, OrderedDict())
            for key, lineup in kept.items():
                if lineup.id == lineup_id:
                    kept.move_to_end(key)
                    return lineup
        return None

    def of_champion(self, live: LiveRun, champion: Champion, prepare: Prepare | None) -> Lineup:
        """Return a champion from the timeline, among those that it was born with."""
        key = (champion, prepare is None)
        lineup = self._kept(live, key) or _lineup(live, champion, champion.generation, champion.crowd, prepare)
        return self._keep(live, key, lineup)

    def latest(self, live: LiveRun, prepare: Prepare | None) -> Lineup:
        """Return the champion among the last generation."""
        if lineup := self._kept(live, (_moment(live.snapshot), prepare is None)):
            return lineup
        snapshot, crowd = live.crowd()
        champion = snapshot.champions[-1]
        lineup = _lineup(live, champion, snapshot.generation, crowd or champion.crowd, prepare)
        return self._keep(live, (_moment(snapshot), prepare is None), lineup)

    def _kept(self, live: LiveRun, key: Hashable) -> Lineup | None:
        with self._lock:
            kept = self._by_run.setdefault(live, OrderedDict())
            if key in kept:
                kept.move_to_end(key)
            return kept.get(key)

    def _keep(self, live: LiveRun, key: Hashable, lineup: Lineup) -> Lineup:
        with self._lock:
            kept = self._by_run[live]
            lineup = kept.setdefault(key, lineup)
            if len(kept) > _MOST_FOR_A_RUN:
                kept.popitem(last=False)
        return self.add(lineup)


def _moment(snapshot: Snapshot) -> Hashable:
    if snapshot.status == "playing":
        return int(time.monotonic() / _FRESH_SECONDS)
    return snapshot.generation, snapshot.champions[-1]


def _lineup(
    live: LiveRun, champion: Champion, generation: int, crowd: Sequence[Member], prepare: Prepare | None
) -> Lineup:
    recipe = live.snapshot.recipe
    drawn, note = prepare(champion) if prepare else (champion, "")
    is_scored = not math.isnan(champion.train_score)
    run = live.run  # A lineup that held the live run would keep it open.
    return Lineup(
        task=run.task,
        networks=[drawn.network, *(member.network for member in crowd)],
        looks=crowd_looks(crowd, "Champion" if is_scored else "Its score"),
        caption=f"{recipe.algorithm_info.generation_noun.capitalize()} {generation:,}"
        if is_scored
        else "A first network",
        subject=run_name(recipe),
        note=note,
        visits=lambda: run.visits,
    )
