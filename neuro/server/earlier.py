"""A run that has made way for another. Once it is stored, only what the sidebar and the score chart show stays."""

from dataclasses import replace

from neuro.server.live import LiveRun
from neuro.views.charts.curves import MAX_POINTS


class EarlierRun:
    """An earlier run's thinned history, and the run itself until it is stored."""

    def __init__(self, live: LiveRun) -> None:
        whole = live.snapshot
        champions = (*whole.champions[: -1 : 1 + len(whole.champions) // MAX_POINTS], whole.champions[-1])
        # A fresh copy of each network leaves its cached arrays behind.
        light = tuple(replace(kept, network=replace(kept.network)) for kept in champions)
        self.snapshot = replace(whole, champions=light, population_stats=(), front=())
        self.id = live.id
        self.live: LiveRun | None = live

    def let_go(self) -> None:
        """Drop the run itself."""
        self.live = None
