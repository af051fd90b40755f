"""The one experiment runner, for the page and the commands, on local cores or on a Dask cluster."""

import logging
import secrets
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import joblib

from neuro.data.choice import Upload
from neuro.data.table import Table
from neuro.experiments.plan import Key, Plan
from neuro.experiments.replicate import Finished, Outcome, Signals, run_replicate
from neuro.experiments.workers import workers
from neuro.processes import interrupts_deferred
from neuro.storage.tables import pack_frame, unpack_frame

_MOST_CRASHES = 3


class Experiment:
    """A plan with its packed table if it has one, and the outcomes of the replicates that have finished."""

    def __init__(
        self, plan: Plan, table: Upload | None, experiment_id: str = "", outcomes: dict[Key, Outcome] | None = None
    ) -> None:
        self.id = experiment_id or secrets.token_hex(8)
        self.plan = plan
        self.table = table
        self.outcomes = outcomes or {}
        """Other threads may read a copy."""
        self.why_unsaved = ""
        self.is_running = False
        self._signals: Signals | None = None
        self._cancelled = threading.Event()
        self._started = 0.0
        self._work_before_start = 0.0

    @classmethod
    def of(cls, plan: Plan, table: Table | None) -> "Experiment":
        """Return a new experiment of what `make_plan` gave."""
        return cls(plan, Upload.of(pack_frame(table)) if table else None)

    def unpacked_table(self) -> Table | None:
        """Return its table, if it has one."""
        return self.plan.with_metadata(unpack_frame(self.table.read())) if self.table else None

    @property
    def total(self) -> int:
        """The number of replicates, over all contestants."""
        return self.plan.n_replicates * len(self.plan.contestants)

    @property
    def pending(self) -> list[Key]:
        """The replicates that have no outcome yet, in the order in which they are run."""
        return [key for key in self.plan.keys if key not in self.outcomes]

    def seconds_left(self) -> float | None:
        """Return an estimate of the time left, or None until every contestant has finished a replicate.

        Each contestant's replicates take as long as its finished ones, at the pace of the workers so far.
        """
        outcomes = dict(self.outcomes)
        done = Counter(key.contestant for key in outcomes)
        work = sum(outcome.seconds for outcome in outcomes.values()) - self._work_before_start
        if len(done) < len(self.plan.contestants) or work <= 0:
            return None
        left = sum(
            outcome.seconds * (self.plan.n_replicates / done[key.contestant] - 1) for key, outcome in outcomes.items()
        )
        return left * (time.monotonic() - self._started) / work

    def cancel(self) -> None:
        """Stop the replicates that are under way, and start no more. Any thread may call this."""
        self._cancelled.set()
        self._touch("stop")

    def give_way(self) -> None:
        """Have local workers mostly sleep for a few seconds. A low priority alone does not keep a class smooth."""
        self._touch("rest")

    def _touch(self, name: str) -> None:
        with suppress(OSError):
            if signals := self._signals:
                getattr(signals, name).touch()

    def prepare_to_run(self) -> None:
        """Mark it as running, and forget an earlier `cancel`, before another thread calls `run`."""
        self.is_running = True
        self._cancelled.clear()

    def run(
        self, keep: Callable[[Finished], None], *, jobs: int = -1, scheduler: str | None = None, politely: bool = False
    ) -> None:
        """Run what is pending, and hand each replicate to `keep`. `politely` gives way to every other process."""
        self._started = time.monotonic()
        self._work_before_start = sum(outcome.seconds for outcome in self.outcomes.values())
        crashes: Counter[Key] = Counter()
        try:
            with tempfile.TemporaryDirectory() as folder, workers(scheduler, politely):
                self._signals = None if scheduler else Signals(Path(folder) / "stop", Path(folder) / "rest")
                while self.pending and not self._cancelled.is_set():
                    self._run_until_crash(keep, jobs, crashes)
        finally:
            self.is_running = False
            self._signals = None

    def _run_until_crash(self, keep: Callable[[Finished], None], jobs: int, crashes: Counter[Key]) -> None:
        """A dead worker takes its neighbours' replicates with it, so each of those is then tried alone."""
        suspects = [key for key in self.pending if crashes[key]]
        under_way: set[Key] = set()

        def calls() -> Iterator[Any]:
            for key in suspects[:1] or self.pending:
                if not self._cancelled.is_set():
                    under_way.add(key)
                    yield joblib.delayed(run_replicate)(self.plan, self.table, key, self._signals)

        def finish(finished: Finished) -> None:
            under_way.discard(finished.key)
            if finished.outcome:
                self.outcomes[finished.key] = finished.outcome
                keep(finished)

        try:
            with interrupts_deferred():
                results = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)(calls())
            for finished in results:
                finish(finished)
        except Exception as error:
            if self._cancelled.is_set():  # Its workers may have been killed to stop it.
                return
            if not isinstance(error, BrokenExecutor) and type(error).__name__ != "KilledWorker":
                raise
            logging.getLogger(__name__).warning("A worker died, and its replicates are run again.")
            crashes.update(under_way)
            for key in [key for key in under_way if crashes[key] >= _MOST_CRASHES]:
                finish(Finished(key, Outcome(0, "Its worker died each time, perhaps for lack of memory.")))
