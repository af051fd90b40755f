"""A run that can be played, paused and paced while others watch it."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar

from neuro.algorithms.population import Member
from neuro.algorithms.protocol import Algorithm, Individual
from neuro.algorithms.settings import Settings
from neuro.network.graph import Network
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.history import Champion
from neuro.runs.run import FOREVER, Run
from neuro.runs.snapshot import Snapshot, Status
from neuro.server.episodes import Episodes
from neuro.server.offered_task import OfferedTask
from neuro.server.pool_scorer import PoolScorer, Wait
from neuro.storage.run_file import portable_file
from neuro.tasks.task import TaskError

Read = TypeVar("Read")

UNWATCHED_SECONDS = 90.0
"""An endless run pauses after this long without a viewer. A background tab may poll only once a minute."""

TURN_SECONDS = 0.004
_MEASURING_SECONDS = 0.02
_SHORTEST_WAIT = 0.01
_CATCH_UP_SECONDS = 0.25
_WAITING_SECONDS = 0.25
"""How often a run that waits for a worker has a turn, if no answer wakes it sooner."""


def new_run_id() -> str:
    """Return an id that no other run has."""
    return secrets.token_hex(8)


def starting_pace(run: Run) -> float:
    """Return the pace at which the page starts a run. A task's own pace counts generations."""
    info = run.recipe.algorithm_info
    return run.task.pace if run.task.pace and info.step != "improvement" else info.pace


class LiveRun:
    """A run on the server. Commands come from any thread, `take_turn` from the scheduler's. Readers use `snapshot`."""

    def __init__(
        self,
        run: Run,
        wake: Callable[["LiveRun"], None],
        pace: float | None = None,
        run_id: str = "",
        offered: OfferedTask | None = None,
    ) -> None:
        """A run of the `offered` task is scored and rendered in that task's workers."""
        self.id = run_id or new_run_id()
        self.why_unsaved = ""
        self.run = run
        self.last_watched = time.monotonic()
        self.episodes: Episodes | None = None
        self.stop_choice: bool | None = None
        """Whether the user wants it to pause once it is solved, or None if the user has not said."""
        self._scorer: PoolScorer | None = None
        if offered and run.task is offered.task:
            run.scorer = self._scorer = PoolScorer(offered.scoring, lambda: wake(self))
            if run.task.can_render:
                self.episodes = Episodes(offered.rendering)
        self._wake = wake
        self._pace = pace or starting_pace(run)
        self._playing = False
        self._failure: Exception | None = None
        self._measured: dict[Network, Champion] = {}
        self._steps_owed = 0.0
        self._owed_at = 0.0
        self._waiting_since: float | None = None
        self._lock = threading.Lock()
        # Locks are not fair. Whoever holds the gate is next, so a command never waits for more than one turn.
        self._gate = threading.Lock()
        self._publish()

    @property
    def wait(self) -> Wait | None:
        """How long the run has been waiting for its task, if it is."""
        return self._scorer.wait if self._scorer and self._steps_owed >= 1 else None

    @property
    def can_go_on(self) -> bool:
        """Whether Play can do anything. A failure of the task leaves the run whole, so it can be tried again."""
        return not self.snapshot.stalled and (self._failure is None or isinstance(self._failure, TaskError))

    @property
    def stops_when_solved(self) -> bool:
        """Whether it pauses at the goal. By default it does, unless there is more to do than reach it."""
        if self.stop_choice is not None:
            return self.stop_choice
        seeks_smaller_networks = bool(self.snapshot.front)
        has_own_measure = self.run.task.problem and self.run.recipe.algorithm_info.own_measure
        return not (seeks_smaller_networks or has_own_measure or self.run.task.improves_when_solved)

    def measured_front(self, snapshot: Snapshot) -> list[Champion]:
        """Return the front with its scores. On a long table a call measures only a few, and later calls the rest."""
        if self.run.task.runs_users_code:
            return []
        deadline = time.monotonic() + _MEASURING_SECONDS
        measured = {}
        for network in snapshot.front:
            if known := self._measured.get(network):
                measured[network] = known
            elif time.monotonic() < deadline:
                measured[network] = self.run.measure(network, snapshot.generation)
        self._measured = measured
        return list(measured.values())

    def checkpoint(self) -> Checkpoint:
        """Return a checkpoint of the run."""
        with self._exclusive():
            return self.run.checkpoint()

    def portable_file(self) -> bytes:
        """Return the run as a file to download."""
        return portable_file(self.checkpoint(), self.run.task)

    def population(self) -> tuple[Snapshot, tuple[Individual, ...]]:
        """Return a snapshot, and the best individuals at that same moment."""
        with self._exclusive():
            return self.snapshot, self.run.algorithm.individuals() if self.run.is_scored else ()

    def read(self, reader: Callable[[Algorithm], Read]) -> tuple[Snapshot, Read | None]:
        """Return a snapshot, and what `reader` takes from the algorithm at that same moment, once it is scored."""
        with self._exclusive():
            return self.snapshot, reader(self.run.algorithm) if self.run.is_scored else None

    def crowd(self) -> tuple[Snapshot, tuple[Member, ...]]:
        """Return a snapshot, and some of the last generation's networks at that same moment."""
        with self._exclusive():
            return self.snapshot, self.run.crowd()

    def play(self) -> None:
        """Evolve at the run's pace."""
        with self._command():
            self._forget_task_failure()
            self._playing = True
            self._steps_owed = 1
            self.last_watched = self._owed_at = time.monotonic()

    def pause(self) -> None:
        """Stop evolving, until the next Play or Step."""
        with self._command():
            self._stop()

    def set_aside(self) -> None:
        """Pause, and end whatever a worker is doing for this run."""
        with self._command():
            self._stop()
            if self._scorer:
                self._scorer.cancel()
            if self.episodes:
                self.episodes.close()

    def step(self) -> None:
        """Take one more step, and then pause."""
        with self._command():
            self._forget_task_failure()
            self._steps_owed = 1 if self._playing else self._steps_owed + 1
            self._playing = False

    def set_pace(self, steps_per_second: float) -> None:
        """Set how fast it plays."""
        with self._command():
            self._pace = steps_per_second
            self._steps_owed = min(self._steps_owed, 1)

    def set_stop_when_solved(self, stops: bool) -> None:
        """Set whether it pauses when the champion's training score reaches the goal."""
        self.stop_choice = stops

    def set_last_generation(self, generation: int | None) -> None:
        """Set the budget."""
        with self._command():
            self.run.recipe = replace(self.run.recipe, generations=generation)

    def change(self, settings: Settings) -> None:
        """Change settings in mid-run."""
        with self._command():
            self.run.change(settings)

    def apply(self, change: Callable[[Run], Run]) -> None:
        """Change or replace the run at once, on the caller's thread. It is for a run that is bred by hand."""
        with self._command():
            self.run = change(self.run)

    def take_turn(self) -> float | None:
        """Evolve for a few milliseconds. Return how long to wait for the next turn, or None if none is wanted."""
        with self._exclusive():
            self._count_waiting()
            try:
                self._earn_steps()
                self._spend_steps()
            except TaskError as error:
                self._failure = error.with_traceback(None)
            except Exception as error:
                logging.getLogger(__name__).exception("A run failed")
                self._failure = error
            self._publish()
            if self._steps_owed < 1:
                return max((1 - self._steps_owed) / self._pace, _SHORTEST_WAIT) if self._playing else None
            if self.run.is_waiting:
                self._waiting_since = time.monotonic()
                return _WAITING_SECONDS
            return 0.0

    def _stop(self) -> None:
        self._count_waiting()
        self._playing = False
        self._steps_owed = 0

    def _forget_task_failure(self) -> None:
        if isinstance(self._failure, TaskError):
            self._failure = None

    def _count_waiting(self) -> None:
        """The workers' time passes between turns, where the run's own clock does not see it."""
        if self._waiting_since is not None:
            self.run.totals.evolve_seconds += time.monotonic() - self._waiting_since
            self._waiting_since = None

    def _earn_steps(self) -> None:
        now = time.monotonic()
        if self.run.recipe.is_endless and now - self.last_watched > UNWATCHED_SECONDS and self._playing:
            self._stop()
        if self._playing:
            earned = FOREVER if math.isinf(self._pace) else (now - self._owed_at) * self._pace
            self._steps_owed = min(self._steps_owed + earned, 1 + self._pace * _CATCH_UP_SECONDS, FOREVER)
            self._owed_at = now

    def _spend_steps(self) -> None:
        run = self.run
        deadline = time.monotonic() + TURN_SECONDS
        by_improvement = run.recipe.algorithm_info.step == "improvement"
        while self._steps_owed >= 1 and not run.finished and time.monotonic() < deadline:
            was_scored = run.is_scored
            was_solved = self._is_solved_in_training()
            before = self._steps_taken(by_improvement)
            run.advance(FOREVER if by_improvement else int(self._steps_owed))
            if was_scored:
                self._steps_owed -= self._steps_taken(by_improvement) - before
            # A slice ends at each new champion, so this is the very generation, at any speed.
            if self.stops_when_solved and self._is_solved_in_training() and not was_solved:
                self._stop()
            if run.is_waiting:
                return

    def _is_solved_in_training(self) -> bool:
        """The test score is not asked, because it must never decide when evolution stops."""
        return self.run.task.is_solved(self.run.champion.train_score)

    def _steps_taken(self, by_improvement: bool) -> int:
        return self.run.algorithm.improvements if by_improvement else self.run.generation

    def _publish(self) -> None:
        status: Status = "playing" if self._playing else "paused"
        failure = ""
        if self._failure:
            status = "failed"
            failure = str(self._failure) or type(self._failure).__name__
        elif self.run.finished:
            status = "finished"
        if status in ("failed", "finished"):
            self._stop()
        self.snapshot = Snapshot.of(self.run, status, self._pace, failure)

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
