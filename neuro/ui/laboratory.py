"""The experiments that the server is running. Each has a thread that feeds the same low-priority workers."""

import logging
import threading
from functools import partial

import joblib

from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.store import ExperimentStore

MAX_RUNNING = 4


class Laboratory:
    def __init__(self, store: ExperimentStore) -> None:
        self.store = store
        self._running: dict[str, tuple[str, Experiment, threading.Thread]] = {}
        self._lock = threading.Lock()

    def running(self, experiment_id: str) -> Experiment | None:
        return entry[1] if (entry := self._running.get(experiment_id)) else None

    def start(self, owner: str, experiment: Experiment) -> None:
        with self._lock:
            if experiment.id in self._running or any(own == owner for own, _, _ in self._running.values()):
                raise UserError("You already have an experiment running. Cancel it, or wait for it.")
            if len(self._running) >= MAX_RUNNING:
                raise UserError(
                    f"The server runs {MAX_RUNNING} experiments at once, and all are taken. Try again soon."
                )
            experiment.prepare_to_run()
            thread = threading.Thread(target=self._run, args=(owner, experiment), name="neuro-experiment", daemon=True)
            self._running[experiment.id] = (owner, experiment, thread)
        self.store.keep(owner, experiment)
        thread.start()

    def give_way(self) -> None:
        for _, experiment, _ in tuple(self._running.values()):
            experiment.give_way()

    def stop(self, experiment_id: str) -> None:
        """It returns once nothing more will be stored."""
        if entry := self._running.get(experiment_id):
            entry[1].cancel()
            entry[2].join()

    def close(self) -> None:
        for experiment_id in list(self._running):
            self.stop(experiment_id)

    def _run(self, owner: str, experiment: Experiment) -> None:
        try:
            # With one job, joblib would run the replicates in the server's own process.
            experiment.run(partial(self.store.keep, owner, experiment), jobs=max(joblib.cpu_count(), 2), politely=True)
        except Exception:
            logging.getLogger(__name__).exception("An experiment stopped")
        finally:
            with self._lock:
                del self._running[experiment.id]
