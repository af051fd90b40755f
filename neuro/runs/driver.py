"""Taking a run to its end on the calling thread, so that Ctrl-C leaves it whole."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any

from neuro.network.graph import Network
from neuro.runs.run import FOREVER, Run
from neuro.tasks.scorer import LocalScorer
from neuro.tasks.task import Evaluation, Task, Work


class Interruption:
    """Ctrl-C as a flag, because an exception could strike between two halves of a change to a run."""

    def __init__(self) -> None:
        self.is_requested = False
        self._may_raise = False

    @contextmanager
    def listening(self, signals: Sequence[signal.Signals] = (signal.SIGINT,)) -> Iterator[None]:
        """Take over these signals for a while. Only the main thread gets signals."""
        with ExitStack() as restoring:
            if threading.current_thread() is threading.main_thread():
                for number in signals:
                    restoring.callback(signal.signal, number, signal.signal(number, self._on_signal))
            yield

    @contextmanager
    def raising(self) -> Iterator[None]:
        """Let Ctrl-C raise as usual, around code that may never return and that leaves the run as it is."""
        self._may_raise = True
        try:
            if self.is_requested:
                raise KeyboardInterrupt
            yield
        finally:
            self._may_raise = False

    def _on_signal(self, *_: Any) -> None:
        self.is_requested = True
        if self._may_raise:
            raise KeyboardInterrupt


class _InterruptibleScorer(LocalScorer):
    """A scorer for the user's code in this process."""

    def __init__(self, task: Task, interruption: Interruption) -> None:
        super().__init__(task)
        self.task = task
        self.interruption = interruption

    def evaluate(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        evaluations = []
        for network in networks:
            with self.interruption.raising():
                evaluations.append(self.task.evaluate(network))
            yield False
        return evaluations

    def test(self, network: Network) -> Work[float | None]:
        yield False
        with self.interruption.raising():
            return self.task.test(network)


@contextmanager
def scoring(run: Run, interruption: Interruption, jobs: int | None, scheduler: str | None) -> Iterator[None]:
    """Have the user's code run in worker processes, on a cluster or, without either, in this process."""
    before = run.scorer
    with ExitStack() as workers:
        if run.task.runs_users_code and (jobs or scheduler):
            from neuro.tasks.workers import WorkerScorer

            run.scorer = workers.enter_context(WorkerScorer(run.task, jobs or 1, scheduler=scheduler))
            for _ in run.scorer.evaluate([]):  # Starting the workers is no part of the time for evolving.
                if interruption.is_requested:
                    break
        elif run.task.runs_users_code:
            run.scorer = _InterruptibleScorer(run.task, interruption)
        try:
            yield
        finally:
            run.use_scorer(before)


def drive(
    run: Run,
    interruption: Interruption,
    *,
    seconds: float | None,
    after_slice: Callable[[], None],
    after_generation: Callable[[], Any] | None,
) -> None:
    """Evolve until the budget or these seconds are spent, `after_generation` returns True, or Ctrl-C is pressed."""
    limit = None if seconds is None else run.evolve_seconds + seconds
    while not (run.finished or interruption.is_requested):
        generation = run.generation
        if limit is not None and run.evolve_seconds >= limit and run.is_scored:
            # A time limit only chooses the last generation, so that the recipe repeats the run.
            run.recipe = replace(run.recipe, generations=generation)
            return
        with _noting(interruption):
            run.advance(1 if after_generation else FOREVER)
            after_slice()
            if after_generation and run.generation > generation:
                with interruption.raising():
                    if after_generation():
                        return


@contextmanager
def _noting(interruption: Interruption) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        interruption.is_requested = True
