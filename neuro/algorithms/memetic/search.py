"""The search: simulated annealing over structures, with a front that keeps the best network of every size."""

import copy
import math

import numpy as np
from numpy.random import Generator

from neuro.algorithms.memetic import moves
from neuro.algorithms.memetic.fitting import NO_CUTOFF, Cutoff, Fitted, Fitter, Prior
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.limits import MAX_LINEAR_LINKS, automatic_limit, linear_links
from neuro.algorithms.memetic.moves import MAX_NEW_LINKS
from neuro.algorithms.memetic.mutation import apply_move, draw_move
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.settings import MAX_HIDDEN, MemeticSettings
from neuro.algorithms.memetic.truth_table import repeated_if_truth_table
from neuro.errors import UserError
from neuro.jit.vector_math import LANES
from neuro.network.gradients import empty_tape
from neuro.network.rows import BIAS, Rows, first_rows
from neuro.network.work import CALL_WORK, Work

FIRST_ROWS = 4096
"""On a longer table the search starts on this many rows, and takes four times as many whenever it outgrows them."""

_ROWS_PER_LINK = 50
_PRIOR_FITS = 3
_FRONT_SHARE = 0.08
_SMALLER_RESTART_SHARE = 0.6
_FREE_GROWTH_SHARE = 0.5
_FEW_NODES = 6
"""While the best network has fewer hidden nodes than this, free growth adds the difference too."""
_LINKS_PER_NODE = 5
_PATIENCE = 40
_TEMPERATURE_PER_ROW = 0.004
_REFIT_NOISE_RATIO = 0.6
_MIN_IMPROVEMENT = 0.05
_MARGIN_PER_NEW_LINK = 3
_MARGIN = 10
"""Roughly what one connection costs, in nats, with room to spare. A child that is further behind is given up."""


class Search:
    """The whole state of a memetic search, and the moves that advance it."""

    def __init__(self, rows: Rows, settings: MemeticSettings, random: Generator) -> None:
        rows = repeated_if_truth_table(rows)
        self.all_rows = rows
        self.random = random
        self.limit = settings.max_connections or automatic_limit(rows)
        max_links = max(self.limit, linear_links(rows) + rows.n_outputs) + 2 * MAX_NEW_LINKS
        tape = empty_tape(rows.n_inputs, rows.n_outputs, MAX_HIDDEN + rows.n_outputs, max_links)
        self.fitter = Fitter(first_rows(rows, FIRST_ROWS), tape, settings)
        self.front: dict[int, Fitted] = {}
        """The best network of each size."""
        self.best: Fitted
        self.current: Parent
        """The network that the annealing goes on from."""
        self.best_since_restart = math.inf
        self.idle_moves = 0
        """Annealing steps since the score last improved."""
        self.free_nodes = 0
        """Nodes still to be added whether or not they improve the score."""
        self.linear_steps: int | None = 0
        """Steps taken along the opening path of linear models, or None once that has ended."""
        self.to_refit: list[Fitted] = []
        """Networks of the front that were fitted to fewer rows than are now in use."""
        self.next_id = 1 + rows.n_inputs + rows.n_outputs

    @property
    def settings(self) -> MemeticSettings:
        """The settings in force."""
        return self.fitter.settings

    def begin(self) -> Work[None]:
        """Fit the first network, which predicts the same for every row."""
        rows = self.all_rows
        outputs = np.arange(min(rows.n_outputs, self.limit))
        genome = Genome.empty(rows.n_inputs, rows.n_outputs).plus_links(outputs, BIAS, np.zeros(len(outputs)))
        first = yield from self._fit(genome, self.fitter.first_prior)
        assert first
        self.current = first
        # These two load the rest of the compiled code, which would otherwise count as time spent evolving.
        moves.drop_links(first, 1, 1)
        moves.add_node(first, np.zeros(1, np.uint32), 0, np.random.default_rng(0))

    def begin_again_with(self, genome: Genome) -> Work[None]:
        """Forget the network that `begin` made, and go on from this genome."""
        if genome.size > self.limit or genome.n_hidden > MAX_HIDDEN:
            raise UserError(f"This network has more than max_connections allows: {self.limit}.")
        self.front = {}
        self.linear_steps = None
        self.next_id = max(self.next_id, int(genome.ids.max()))
        # Under the first, wide prior the ridge would flatten a network that already fits well.
        first = yield from self._fit(genome, self.fitter.prior_around(genome))
        if first is None:
            raise UserError("This network's outputs overflow, so its weights cannot be fitted.")
        self.current = first

    def fitter_for(self, n_rows: int) -> Fitter:
        """Return a fitter for the first `n_rows` rows, rounded up to whole tiles."""
        return Fitter(first_rows(self.all_rows, -(-n_rows // LANES) * LANES), self.fitter.tape, self.settings)

    def copy(self) -> "Search":
        """Return a copy that later moves do not change."""
        duplicate = copy.copy(self)
        duplicate.front = dict(self.front)
        duplicate.to_refit = list(self.to_refit)
        duplicate.random = copy.deepcopy(self.random)
        return duplicate

    def move(self) -> Work[None]:
        """Make one move, which fits about one child. Between moves the search is plain data."""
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
        elif self.idle_moves > _PATIENCE + self.current.genome.size:
            yield from self._restart()
        elif self.random.random() < _FRONT_SHARE:
            yield from self._improve_front()
        else:
            yield from self._anneal()

    def _follow_linear_path(self) -> Work[None]:
        """Take a step of the opening, which fits the whole linear model and then prunes it bit by bit.

        Adding links one by one would miss a table that many inputs each explain a little of.
        """
        current = self.current
        size = current.genome.size
        step = self.linear_steps or 0
        genome: Genome | None = current.genome  # Fitting it again narrows down its prior.
        if step == 0:
            genome = moves.add_links(current, MAX_LINEAR_LINKS, self.random, noise=0)
        elif step > _PRIOR_FITS:
            count = 1 + size // 6
            if size > self.limit:
                count = min(count, size - self.limit)
            is_smallest = size <= min(self.all_rows.n_outputs, self.limit)
            genome = None if is_smallest else moves.drop_links(current, count, count)
            yield count * (CALL_WORK + size**2 // 8)
        fitted = yield from self._fit(genome, current.fitted.prior)
        if fitted:
            self.current = fitted
            self.linear_steps = step + 1
        else:
            self.linear_steps = None
            self._plan_free_growth(3)
            yield from self._anneal_from(self.best)

    def _anneal(self) -> Work[None]:
        """Make a child of the current network, and go on from it if it is better, or by chance if it is worse."""
        current = self.current
        temperature = self.settings.temperature * (1 + _TEMPERATURE_PER_ROW * self.fitter.rows.n_rows)
        leeway = temperature * self.random.exponential()
        child = yield from self._child(current, leeway)
        self.idle_moves += 1
        if child and child.fitted.score < current.fitted.score + leeway:
            self.current = child
            if child.fitted.score < self.best_since_restart - 1:
                self.best_since_restart = child.fitted.score
                self.idle_moves = 0

    def _restart(self) -> Work[None]:
        """Start annealing again, from the best network or a smaller one on the front."""
        sizes = [size for size in sorted(self.front) if size <= self.best.genome.size]
        start = self.best
        if self.random.random() < _SMALLER_RESTART_SHARE:
            start = self.front[sizes[self.random.integers(len(sizes))]]
        yield from self._anneal_from(start)
        if self.random.random() < _FREE_GROWTH_SHARE or not self.best.genome.n_hidden:
            self._plan_free_growth(int(self.random.integers(2, 7)))

    def _plan_free_growth(self, n_nodes: int) -> None:
        """Plan to add this many nodes, and more if the best network is small and the limit leaves room.

        Where no single node helps, the score gets worse with each of the first several. If growth stops among those,
        the annealing only prunes its way back.
        """
        best = self.best.genome
        room = (self.limit - best.size) // _LINKS_PER_NODE
        self.free_nodes = max(n_nodes, min(n_nodes + _FEW_NODES - best.n_hidden, room))

    def _grow_freely(self) -> Work[None]:
        """Add a node whether or not it pays, because some patterns reward only several nodes together."""
        self.free_nodes -= 1
        child = yield from self._fit(self._change(self.current, "add node"), self.current.fitted.prior)
        if child and child.genome.size <= self.limit:
            self.current = child

    def _anneal_from(self, start: Fitted) -> Work[None]:
        self.current = (yield from self._fit(start.genome, start.prior)) or self.current
        self.best_since_restart = math.inf
        self.idle_moves = 0

    def _improve_front(self) -> Work[None]:
        """Make a child of a random network on the front."""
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
        """Go on with more rows. Scores on different rows cannot be compared, so part of the front is fitted again."""
        sizes = sorted(self.front)
        best = self.best
        self.to_refit = [self.front[size] for size in sizes[:: 1 + len(sizes) // 12] if size < best.genome.size]
        self.fitter = self.fitter_for(4 * self.fitter.rows.n_rows)
        self.front = {}
        yield from self._anneal_from(best)

    def _child(self, parent: Parent, leeway: float) -> Work[Parent | None]:
        """Make one structural change, fit it, and drop the connections that do not pay their price."""
        move = draw_move(self.random)
        prior = parent.fitted.prior
        start = parent
        if move == "replace node" and parent.genome.n_hidden:
            start = (yield from self._fit(moves.drop_node(parent, self.random), prior, steps=2)) or parent
        genome = self._change(start, move)
        yield start.screening_work
        if genome is None:
            return None
        growth = genome.size - parent.genome.size
        cutoff = Cutoff(
            objective=parent.fitted.objective + (leeway + _MARGIN * max(-growth, 0)) * prior.noise,
            score=parent.fitted.score + leeway + _MARGIN + _MARGIN_PER_NEW_LINK * max(growth, 0),
        )
        child = yield from self._fit(genome, prior, cutoff)
        if child is None or child.fitted.score > cutoff.score:
            return None
        return (yield from self._trim(child, rounds=2))

    def _change(self, parent: Parent, move: str) -> Genome | None:
        """Apply the named move, and take note of any new node's id."""
        genome = apply_move(move, parent, self.settings.pool, self.next_id + 1, self.random)
        if genome is not None:
            self.next_id = max(self.next_id, int(genome.ids.max()))
        return genome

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
            child = smaller
            rounds = rounds - 1
        return child

    def _fit(
        self, genome: Genome | None, prior: Prior, cutoff: Cutoff = NO_CUTOFF, steps: int = 0
    ) -> Work[Parent | None]:
        """Fit a genome, and put it on the front if it is the best of its size."""
        if genome is None:
            return None
        outcome = yield from self.fitter.fit(genome, prior, cutoff, steps)
        if outcome is None:
            return None
        fitted, posterior = outcome
        # A much better fit calls for a weaker ridge. Otherwise the next change would get the credit for it.
        while fitted.prior.noise < _REFIT_NOISE_RATIO * prior.noise:
            prior = fitted.prior
            outcome = yield from self.fitter.fit(fitted.genome, prior)
            if outcome:
                fitted, posterior = outcome
        size = fitted.genome.size
        if size <= self.limit and (size not in self.front or fitted.score < self.front[size].score - _MIN_IMPROVEMENT):
            if not self.front or fitted.score < self.best.score:
                self.best = fitted
            self.front[size] = fitted
        return Parent(fitted, posterior, self.fitter)
