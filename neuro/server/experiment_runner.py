"""The experiments that the server is running. Each has a thread that feeds the same low-priority workers."""

import logging
import threading
import time
from functools import partial
from typing import NamedTuple

import joblib

from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.store import ExperimentStore
from neuro.experiments.workers import end_local_workers

MAX_RUNNING = 4
_GRACE_SECONDS = 0.5
"""When the server stops, replicates that have finished get this long to arrive."""


class _Job(NamedTuple):
    owner: str
    experiment: Experiment
    thread: threading.Thread


class ExperimentRunner:
    """The server's runner of experiments."""

    def __init__(self, store: ExperimentStore) -> None:
        self.store = store
        self._jobs: dict[str, _Job] = {}
        self._lock = threading.Lock()

    def running(self, experiment_id: str) -> Experiment | None:
        """Return the experiment with this id, if it is running."""
        job = self._jobs.get(experiment_id)
        return job.experiment if job else None

    def start(self, owner: str, experiment: Experiment) -> None:
        """Store an experiment, and run it in the background."""
        with self._lock:
            if experiment.id in self._jobs or any(job.owner == owner for job in self._jobs.values()):
                raise UserError("You already have an experiment running. Cancel it, or wait for it.")
            if len(self._jobs) >= MAX_RUNNING:
                raise UserError(
                    f"The server runs {MAX_RUNNING} experiments at once, and all are taken. Try again soon."
                )
            experiment.prepare_to_run()
            self.store.keep(owner, experiment)
            thread = threading.Thread(target=self._run, args=(owner, experiment), name="neuro-experiment", daemon=True)
            self._jobs[experiment.id] = _Job(owner, experiment, thread)
            thread.start()

    def give_way(self) -> None:
        """Make the workers rest for the next few seconds."""
        for job in list(self._jobs.values()):
            job.experiment.give_way()

    def stop(self, experiment_id: str) -> None:
        """Cancel an experiment, and return once nothing more of it will be stored."""
        if job := self._jobs.get(experiment_id):
            job.experiment.cancel()
            job.thread.join()

    def close(self) -> None:
        """Cancel every experiment and end the workers. Replicates that have finished are stored."""
        with self._lock:
            jobs = list(self._jobs.values())
        for job in jobs:
            job.experiment.cancel()
        deadline = time.monotonic() + _GRACE_SECONDS
        for job in jobs:
            job.thread.join(deadline - time.monotonic())
        # A worker that is fitting a baseline does not look for the signal to stop.
        end_local_workers()
        for job in jobs:
            job.thread.join()

    def _run(self, owner: str, experiment: Experiment) -> None:
        try:
            # With one job, joblib would run the replicates in the server's own process.
            experiment.run(partial(self.store.keep, owner, experiment), jobs=max(joblib.cpu_count(), 2), politely=True)
        except Exception:
            logging.getLogger(__name__).exception("An experiment stopped")
        finally:
            with self._lock:
                del self._jobs[experiment.id]
