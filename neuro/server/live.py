"""A run that can be played, paused and paced while others watch it."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from neuro.algorithms.protocol import Individual
from neuro.algorithms.settings import Settings
from neuro.network.graph import Network
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import Champion
from neuro.runs.run import FOREVER, Run
from neuro.runs.snapshot import Snapshot, Status
from neuro.storage.run_file import portable_file
from neuro.tasks.task import Baseline

UNWATCHED_SECONDS = 90.0
"""An endless run pauses after this long without a viewer. A background tab may poll only once a minute."""

TURN_SECONDS = 0.004
_MEASURING_SECONDS = 0.02
_SHORTEST_WAIT = 0.01
_CATCH_UP_SECONDS = 0.25
_BASELINE_THREAD = ThreadPoolExecutor(max_workers=1, thread_name_prefix="neuro-baseline")


def new_run_id() -> str:
    return secrets.token_hex(8)


class LiveRun:
    """Commands come from any thread, and `take_turn` from the scheduler's. Readers use `snapshot`."""

    def __init__(
        self, run: Run, wake: Callable[["LiveRun"], None], pace: float | None = None, run_id: str = ""
    ) -> None:
        self.id = run_id or new_run_id()
        self.why_unsaved = ""
        self.run = run
        self.last_watched = time.monotonic()
        self._wake = wake
        self._pace = pace or run.recipe.algorithm_info.pace
        self._playing = False
        self._failure = ""
        self._measured: dict[Network, Champion] = {}
        self._baseline: Future[Baseline | None] | None = None
        self._steps_owed = 0.0
        self._owed_at = 0.0
        self._lock = threading.Lock()
        # Locks are not fair. Whoever holds the gate is next, so a command never waits for more than one turn.
        self._gate = threading.Lock()
        self._publish()

    def baseline_if_ready(self) -> Baseline | None:
        """The linear model is fitted aside, because that takes longer than a frame."""
        if self._baseline is None:
            self._baseline = _BASELINE_THREAD.submit(self._fit_baseline)
        return self._baseline.result() if self._baseline.done() else None

    def _fit_baseline(self) -> Baseline | None:
        try:
            return self.run.task.baseline()
        except Exception:
            logging.getLogger(__name__).exception("The linear model failed")
            return None

    def measured_front(self, snapshot: Snapshot) -> list[Champion]:
        """The front with its errors. On a long table a call measures only a few, and later calls add the rest."""
        deadline, measured = time.monotonic() + _MEASURING_SECONDS, {}
        for network in snapshot.front:
            if known := self._measured.get(network):
                measured[network] = known
            elif time.monotonic() < deadline:
                measured[network] = self.run.measure(network, snapshot.generation)
        self._measured = measured
        return list(measured.values())

    def checkpoint(self) -> Checkpoint:
        with self._exclusive():
            return self.run.checkpoint()

    def portable_file(self) -> bytes:
        return portable_file(self.checkpoint(), self.run.task)

    def population(self) -> tuple[Snapshot, tuple[Individual, ...]]:
        with self._exclusive():
            return self.snapshot, self.run.algorithm.individuals()

    def play(self) -> None:
        with self._command():
            self._playing, self._steps_owed, self._owed_at = True, 1, time.monotonic()
            self.last_watched = self._owed_at

    def pause(self) -> None:
        with self._command():
            self._playing, self._steps_owed = False, 0

    def step(self) -> None:
        with self._command():
            self._steps_owed = 1 if self._playing else self._steps_owed + 1
            self._playing = False

    def set_pace(self, steps_per_second: float) -> None:
        with self._command():
            self._pace, self._steps_owed = steps_per_second, min(self._steps_owed, 1)

    def set_last_generation(self, generation: int | None) -> None:
        with self._command():
            self.run.recipe = replace(self.run.recipe, generations=generation)

    def change(self, settings: Settings) -> None:
        with self._command():
            self.run.change(settings)

    def take_turn(self) -> float | None:
        """Evolve for a few milliseconds. Return how long to wait for the next turn, or None if none is wanted."""
        with self._exclusive():
            try:
                self._earn_steps()
                self._spend_steps()
            except Exception as error:
                logging.getLogger(__name__).exception("A run failed")
                self._failure = str(error) or type(error).__name__
            self._publish()
            if self._steps_owed >= 1:
                return 0.0
            return max((1 - self._steps_owed) / self._pace, _SHORTEST_WAIT) if self._playing else None

    def _earn_steps(self) -> None:
        now = time.monotonic()
        if self.run.recipe.is_endless and now - self.last_watched > UNWATCHED_SECONDS and self._playing:
            self._playing, self._steps_owed = False, 0
        if self._playing:
            earned = FOREVER if math.isinf(self._pace) else (now - self._owed_at) * self._pace
            self._steps_owed = min(self._steps_owed + earned, 1 + self._pace * _CATCH_UP_SECONDS, FOREVER)
            self._owed_at = now

    def _spend_steps(self) -> None:
        run, deadline = self.run, time.monotonic() + TURN_SECONDS
        by_improvement = run.recipe.algorithm_info.step == "improvement"
        while self._steps_owed >= 1 and not run.finished and time.monotonic() < deadline:
            generation, improvements = run.generation, run.algorithm.improvements
            run.advance(FOREVER if by_improvement else int(self._steps_owed))
            self._steps_owed -= (
                run.algorithm.improvements - improvements if by_improvement else run.generation - generation
            )

    def _publish(self) -> None:
        run = self.run
        status: Status = "playing" if self._playing else "paused"
        if self._failure or run.finished:
            status = "failed" if self._failure else "finished"
            self._playing, self._steps_owed = False, 0
        self.snapshot = Snapshot(
            recipe=run.recipe,
            metric=run.task.metric,
            status=status,
            generation=run.generation,
            champions=run.champions.items,
            population_stats=run.population_stats.items,
            front=run.algorithm.front(),
            stalled=run.algorithm.stalled,
            pace=self._pace,
            failure=self._failure,
            evolve_seconds=run.evolve_seconds,
        )

    @contextmanager
    def _exclusive(self) -> Iterator[None]:
        with self._gate:
            self._lock.acquire()
        try:
            yield
        finally:
            self._lock.release()

    @contextmanager
    def _command(self) -> Iterator[None]:
        with self._exclusive():
            yield
            self._publish()
        self._wake(self)
