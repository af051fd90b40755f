"""The one task that `neuro app --task` gave the server. No other code can reach it."""

import joblib

from neuro.algorithms.size import RUN_LIMIT
from neuro.runs.recipe import Recipe
from neuro.server.worker_pool import WorkerPool
from neuro.tasks.choice import TaskChoice
from neuro.tasks.task import Task

_FEWEST_WORKERS = 4
"""Even on two cores, a few runs that hang must leave room for the others."""
_MOST_WORKERS = 8


class OfferedTask:
    """A task, with the processes that score its runs and one more that renders their champions."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.choice = TaskChoice.of(task)
        RUN_LIMIT.check(Recipe.create(self.choice, task.default_algorithm).largest_size(task.encoder))
        self.scoring = WorkerPool(task, min(max(joblib.cpu_count(), _FEWEST_WORKERS), _MOST_WORKERS))
        self.rendering = WorkerPool(task, 1)

    def close(self) -> None:
        """End every process."""
        self.scoring.close()
        self.rendering.close()
