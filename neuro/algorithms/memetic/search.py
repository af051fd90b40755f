"""The search: a walker that anneals through structures, and a front that keeps the best network of every size."""

import copy
import math
from bisect import bisect
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from neuro.algorithms.memetic import moves
from neuro.algorithms.memetic.fitting import CALL_WORK, NO_BAR, Bar, Fitted, Fitter, Prior, Work
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.moves import MAX_NEW_LINKS
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.settings import MAX_HIDDEN, MemeticSettings
from neuro.errors import UserError
from neuro.jit.vector_math import LANES
from neuro.network.activations import CODES
from neuro.network.gradients import empty_tape
from neuro.network.rows import BIAS, Rows, first_rows, tile_rows, untile

FIRST_ROWS = 4096
"""On a longer table the search starts on this many rows, and takes four times as many whenever it outgrows them."""

_ROWS_PER_LINK = 50
_MAX_LINEAR_LINKS = 700
_PRIOR_FITS = 3
_TRUTH_TABLE_ROWS = 256
_MOVE_ODDS = {
    "add node": 0.35,
    "add links": 0.15,
    "change function": 0.15,
    "replace node": 0.12,
    "drop link": 0.1,
    "drop node": 0.08,
    "shake node": 0.05,
}
_MOVES, _MOVE_THRESHOLDS = tuple(_MOVE_ODDS), tuple(accumulate(_MOVE_ODDS.values()))
_FRONT_SHARE = 0.08
_RESTART_SHARE = 0.6
_FREE_GROWTH_SHARE = 0.5
_PATIENCE = 40
_HEAT_PER_ROW = 0.004
_SETTLED = 0.6
_NOTICEABLE = 0.05
_TRIMMABLE = 3
_MARGIN = 10
"""Roughly what one connection costs, in nats, with room to spare. A child that is further behind is given up."""


class Search:
    def __init__(self, rows: Rows, settings: MemeticSettings, random: Generator) -> None:
        rows = _repeated_if_truth_table(rows)
        self.all_rows, self.random = rows, random
        self.limit = settings.max_connections or _automatic_limit(rows)
        max_links = max(self.limit, _linear_links(rows) + rows.n_outputs) + 2 * MAX_NEW_LINKS
        tape = empty_tape(rows.n_inputs, rows.n_outputs, MAX_HIDDEN + rows.n_outputs, max_links)
        self.fitter = Fitter(first_rows(rows, FIRST_ROWS), tape, settings)
        self.front: dict[int, Fitted] = {}
        self.best: Fitted
        self.walker: Parent
        self.walkers_best = math.inf
        self.idle_moves = self.free_nodes = 0
        self.linear_steps: int | None = 0
        self.to_refit: list[Fitted] = []
        self.next_id = 1 + rows.n_inputs + rows.n_outputs

    @property
    def settings(self) -> MemeticSettings:
        return self.fitter.settings

    def begin(self) -> Work[None]:
        """The first network predicts the same for every row."""
        rows = self.all_rows
        outputs = np.arange(min(rows.n_outputs, self.limit))
        genome = Genome.empty(rows.n_inputs, rows.n_outputs).plus_links(outputs, BIAS, np.zeros(len(outputs)))
        first = yield from self._fit(genome, self.fitter.first_prior)
        assert first
        self.walker = first
        # These two load the rest of the compiled code, which would otherwise count as time spent evolving.
        moves.drop_links(first, 1, 1)
        moves.add_node(first, np.zeros(1, np.uint32), 0, np.random.default_rng(0))

    def begin_again_with(self, genome: Genome) -> Work[None]:
        """After `begin`, forget its network and go on from this one."""
        if genome.size > self.limit or genome.n_hidden > MAX_HIDDEN:
            raise UserError(f"This network has more than max_connections allows: {self.limit}.")
        self.front, self.linear_steps, self.next_id = {}, None, max(self.next_id, int(genome.ids.max()))
        # Under the first, wide prior the ridge would flatten a network that already fits well.
        first = yield from self._fit(genome, self.fitter.prior_around(genome))
        if first is None:
            raise UserError("This network's outputs overflow, so its weights cannot be fitted.")
        self.walker = first

    def fitter_for(self, n_rows: int) -> Fitter:
        return Fitter(first_rows(self.all_rows, -(-n_rows // LANES) * LANES), self.fitter.tape, self.settings)

    def copy(self) -> "Search":
        """One that stays as this one is now. What they still share never changes."""
        twin = copy.copy(self)
        twin.front, twin.to_refit, twin.random = dict(self.front), list(self.to_refit), copy.deepcopy(self.random)
        return twin

    def move(self) -> Work[None]:
        """One child, give or take. Between moves the search is plain data."""
        yield 25 * CALL_WORK
        if self.linear_steps is not None:
            yield from self._follow_linear_path()
        elif self.to_refit:
            old = self.to_refit.pop()
            yield from self._fit(old.genome, old.prior, steps=3)
        elif self.free_nodes:
            yield from self._grow_freely()
        elif self._has_outgrown_rows():
            yield from self._take_more_rows()
        elif self.idle_moves > _PATIENCE + self.walker.genome.size:
            yield from self._jump()
        elif self.random.random() < _FRONT_SHARE:
            yield from self._improve_front()
        else:
            yield from self._walk()

    def _follow_linear_path(self) -> Work[None]:
        """Open with the whole linear model, and thin it out step by step.

        Adding links one by one would miss a table that many inputs each explain a little of.
        """
        walker, size, step = self.walker, self.walker.genome.size, self.linear_steps or 0
        genome: Genome | None = walker.genome  # Fitting it again narrows down its prior.
        if step == 0:
            genome = moves.add_links(walker, _MAX_LINEAR_LINKS, self.random, noise=0)
        elif step > _PRIOR_FITS:
            count = min(1 + size // 6, size - self.limit) if size > self.limit else 1 + size // 6
            genome = moves.drop_links(walker, count, count) if size > min(self.all_rows.n_outputs, self.limit) else None
            yield count * (CALL_WORK + size**2 // 8)
        fitted = yield from self._fit(genome, walker.fitted.prior)
        if fitted:
            self.walker, self.linear_steps = fitted, step + 1
        else:
            self.linear_steps, self.free_nodes = None, 3
            yield from self._walk_from(self.best)

    def _walk(self) -> Work[None]:
        walker = self.walker
        temperature = self.settings.temperature * (1 + _HEAT_PER_ROW * self.fitter.rows.n_rows)
        leeway = temperature * self.random.exponential()
        child = yield from self._child(walker, leeway)
        self.idle_moves += 1
        if child and child.fitted.score < walker.fitted.score + leeway:
            self.walker = child
            if child.fitted.score < self.walkers_best - 1:
                self.walkers_best, self.idle_moves = child.fitted.score, 0

    def _jump(self) -> Work[None]:
        """Leave a walk that has stopped improving, for the best network or a much smaller one."""
        sizes = [size for size in sorted(self.front) if size <= self.best.genome.size]
        start = (
            self.front[sizes[self.random.integers(len(sizes))]] if self.random.random() < _RESTART_SHARE else self.best
        )
        yield from self._walk_from(start)
        if self.random.random() < _FREE_GROWTH_SHARE:
            self.free_nodes = int(self.random.integers(2, 7))

    def _grow_freely(self) -> Work[None]:
        """Add a node whether or not it pays, because some patterns reward only several nodes together."""
        self.free_nodes -= 1
        child = yield from self._fit(self._change(self.walker, "add node"), self.walker.fitted.prior)
        if child and child.genome.size <= self.limit:
            self.walker = child

    def _walk_from(self, start: Fitted) -> Work[None]:
        self.walker = (yield from self._fit(start.genome, start.prior)) or self.walker
        self.walkers_best, self.idle_moves = math.inf, 0

    def _improve_front(self) -> Work[None]:
        sizes = [size for size in sorted(self.front) if size <= 1.25 * self.best.genome.size + 5]
        start = self.front[sizes[self.random.integers(len(sizes))]]
        parent = yield from self._fit(start.genome, start.prior)
        if parent and self.random.random() < 0.5:
            yield from self._child(parent, 0)
        elif parent and parent.genome.size > 1:
            count = 1 + int(self.random.integers(1 + parent.genome.size // 6))
            yield from self._fit(moves.drop_links(parent, count, count), start.prior)

    def _has_outgrown_rows(self) -> bool:
        n_rows = self.fitter.rows.n_rows
        is_large = self.best.genome.size * _ROWS_PER_LINK > n_rows and self.idle_moves > 10
        return n_rows < self.all_rows.n_rows and (is_large or self.idle_moves > _PATIENCE)

    def _take_more_rows(self) -> Work[None]:
        """Scores on different rows cannot be compared, so the front is fitted again: the best, and a few others."""
        sizes, best = sorted(self.front), self.best
        self.to_refit = [self.front[size] for size in sizes[:: 1 + len(sizes) // 12] if size < best.genome.size]
        self.fitter = self.fitter_for(4 * self.fitter.rows.n_rows)
        self.front = {}
        yield from self._walk_from(best)

    def _child(self, parent: Parent, leeway: float) -> Work[Parent | None]:
        """One structural change, fitted, and then rid of the connections that do not pay."""
        move = _MOVES[bisect(_MOVE_THRESHOLDS[:-1], self.random.random())]
        prior, start = parent.fitted.prior, parent
        if move == "replace node" and parent.genome.n_hidden:
            start = (yield from self._fit(moves.drop_node(parent, self.random), prior, steps=2)) or parent
        genome = self._change(start, move)
        yield start.screening_work
        if genome is None:
            return None
        growth = genome.size - parent.genome.size
        bar = Bar(
            objective=parent.fitted.objective + (leeway + _MARGIN * max(-growth, 0)) * prior.noise,
            score=parent.fitted.score + leeway + _MARGIN + _TRIMMABLE * max(growth, 0),
        )
        child = yield from self._fit(genome, prior, bar)
        return (yield from self._trim(child, rounds=2)) if child and child.fitted.score <= bar.score else None

    def _change(self, parent: Parent, move: str) -> Genome | None:
        random, n_hidden = self.random, parent.genome.n_hidden
        pool = np.array([CODES[name] for name in self.settings.pool], np.uint32)
        if move == "drop link" and parent.genome.size > 1:
            return moves.drop_links(parent, 1, 1, random)
        if move == "drop node" and n_hidden:
            return moves.drop_node(parent, random)
        if move == "change function" and n_hidden:
            return moves.change_function(parent, pool, random)
        if move == "shake node" and n_hidden:
            return moves.shake_node(parent, random)
        if move == "add links" or n_hidden == MAX_HIDDEN:
            count = 1 + int(random.exponential(1 + parent.genome.size / 30))
            return moves.add_links(parent, min(count, MAX_NEW_LINKS), random)
        self.next_id += 1
        return moves.add_node(parent, pool, self.next_id, random)

    def _trim(self, child: Parent, rounds: int) -> Work[Parent | None]:
        """Drop connections down to the limit, and then for as long as that improves the score."""
        while (excess := child.genome.size - self.limit) > 0 or rounds > 0:
            most = 1 + child.genome.size // 8
            genome = moves.drop_links(child, min(max(excess, 0), most), most)
            if genome is None:
                break
            yield (child.genome.size - genome.size) * (CALL_WORK + child.genome.size**2 // 8)
            smaller = yield from self._fit(genome, child.fitted.prior)
            if smaller is None or (excess <= 0 and smaller.fitted.score > child.fitted.score):
                return child if excess <= 0 else None
            child, rounds = smaller, rounds - 1
        return child

    def _fit(self, genome: Genome | None, prior: Prior, bar: Bar = NO_BAR, steps: int = 0) -> Work[Parent | None]:
        """Every fitted network is offered to the front."""
        outcome = genome and (yield from self.fitter.fit(genome, prior, bar, steps))
        if not outcome:
            return None
        # A much better fit calls for a weaker ridge. Otherwise the next change would get the credit for it.
        while outcome[0].prior.noise < _SETTLED * prior.noise:
            prior = outcome[0].prior
            outcome = (yield from self.fitter.fit(outcome[0].genome, prior)) or outcome
        fitted, size = outcome[0], outcome[0].genome.size
        if size <= self.limit and (size not in self.front or fitted.score < self.front[size].score - _NOTICEABLE):
            if not self.front or fitted.score < self.best.score:
                self.best = fitted
            self.front[size] = fitted
        return Parent(*outcome, self.fitter)


def _automatic_limit(rows: Rows) -> int:
    """100 connections, or more where a long table can support them or a linear model alone would need them."""
    return max(100, min(rows.n_rows // 20, 300), _linear_links(rows) + 30)


def _linear_links(rows: Rows) -> int:
    return min((rows.n_inputs + 1) * rows.n_outputs, _MAX_LINEAR_LINKS)


def _repeated_if_truth_table(rows: Rows) -> Rows:
    """Four rows of XOR would be no evidence of anything, but they are not a sample: they are every case there is."""
    if not rows.are_classes or rows.n_rows != 2**rows.n_inputs or rows.n_rows >= _TRUTH_TABLE_ROWS:
        return rows
    inputs, targets = untile(rows.inputs, rows.n_rows)[:, 1:], untile(rows.targets, rows.n_rows)
    if len(np.unique(inputs, axis=0)) < rows.n_rows or any(len(np.unique(column)) > 2 for column in inputs.T):
        return rows
    repeats = (_TRUTH_TABLE_ROWS // rows.n_rows, 1)
    return tile_rows(np.tile(inputs, repeats), np.tile(targets, repeats), are_classes=True)
