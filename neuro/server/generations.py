"""The generations that viewers have on screen, held for a moment so that a dot can still be picked as a run plays."""

import math
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neuro.algorithms.population import Population
from neuro.network.graph import Network
from neuro.runs.snapshot import Snapshot
from neuro.server.live import LiveRun
from neuro.views.population.axes import Axes, best_first
from neuro.words import counted

_MOST_HELD = 16
_FRESH_SECONDS = 0.025
"""While a run plays, viewers who ask within this time get the same generation."""
_GALLERY_SECONDS = 1.5


class Pick(NamedTuple):
    """A member of a population, and the words that say which."""

    network: Network
    label: str


@dataclass(frozen=True, eq=False)
class Generation:
    """A population, with the run at that moment and the axes on which it is drawn."""

    population: Population
    snapshot: Snapshot
    axes: Axes

    @cached_property
    def order(self) -> np.ndarray:
        """The members, best first."""
        return best_first(self.population, self.snapshot.metric)

    def choice(self, member: int) -> str:
        """Return what a browser sends to pick a member: the generation's number, and the member's rank from 0."""
        return f"{self.population.generation}-{self.order.tolist().index(member)}"

    def pick(self, rank: int) -> Pick:
        """Return the member at this rank."""
        population, member, metric = self.population, int(self.order[rank]), self.snapshot.metric
        label = f"Number {rank + 1:,} of {counted(len(self.order), 'network')} in generation {population.generation:,}"
        if self.snapshot.recipe.algorithm_info.has_species:
            label += f", of species {population.species[member]}"
        score = metric.text(float(population.scores[member]))
        return Pick(population.network_at(member), f"{label}, with training {metric.name} {score}")


class Generations:
    """The generations of one run that were asked for last."""

    def __init__(self) -> None:
        self._held: OrderedDict[int, Generation] = OrderedDict()
        self._latest: Generation | None = None
        self._in_gallery: Generation | None = None
        self._read_at = self._gallery_at = -math.inf
        self._lock = threading.Lock()

    def latest(self, live: LiveRun) -> Generation | None:
        """Return the run's last scored generation, if the algorithm has it."""
        with self._lock:
            known, snapshot = self._latest, live.snapshot
            is_fresh = snapshot.status == "playing" and time.monotonic() < self._read_at + _FRESH_SECONDS
            if not known or not (is_fresh or known.population.generation == snapshot.generation):
                self._read(live)
            return self._latest and self._hold(self._latest)

    def for_gallery(self, latest: Generation, *, is_playing: bool) -> Generation:
        """Return the generation for the gallery. While a run plays it lags, to be calm to look at and cheap to draw."""
        with self._lock:
            if not (self._in_gallery and is_playing and time.monotonic() < self._gallery_at + _GALLERY_SECONDS):
                self._in_gallery, self._gallery_at = latest, time.monotonic()
            return self._hold(self._in_gallery)

    def find(self, choice: str) -> tuple[Generation, int] | None:
        """Return the generation and the rank that a choice names, if that generation is still held."""
        number, _, rank = choice[:40].partition("-")
        with self._lock:
            held = self._held.get(int(number)) if number.isdecimal() and rank.isdecimal() else None
            return (self._hold(held), int(rank)) if held and int(rank) < len(held.order) else None

    def _read(self, live: LiveRun) -> None:
        snapshot, population = live.read(lambda algorithm: algorithm.population())
        self._read_at = time.monotonic()
        if not population:
            return
        if snapshot.status == "playing":
            population = replace(population, previous=None)  # Only a single step is animated.
        before = self._latest.axes if self._latest else None
        axes = Axes.of(population, snapshot.champions[-1], snapshot.metric, before)
        self._latest = Generation(population, snapshot, axes)

    def _hold(self, generation: Generation) -> Generation:
        self._held[generation.population.generation] = generation
        self._held.move_to_end(generation.population.generation)
        if len(self._held) > _MOST_HELD:
            self._held.popitem(last=False)
        return generation
