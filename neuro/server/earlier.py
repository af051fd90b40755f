"""A run that has made way for another. Once it is stored, only what the sidebar and the score chart show stays."""

from collections.abc import Hashable
from dataclasses import replace
from weakref import WeakKeyDictionary

import pandas as pd

from neuro.runs.run import Run
from neuro.server.live import LiveRun
from neuro.views.charts.curves import score_changes

_task_keys: WeakKeyDictionary[Run, Hashable] = WeakKeyDictionary()


class EarlierRun:
    """An earlier run's thinned history, and the run itself until it is stored."""

    def __init__(self, live: LiveRun) -> None:
        whole = live.snapshot
        # A fresh copy of each network leaves its cached arrays behind.
        light = tuple(replace(kept, network=replace(kept.network)) for kept in score_changes(whole))
        self.snapshot = replace(whole, champions=light, population_stats=(), front=())
        self.id = live.id
        self.live: LiveRun | None = live
        self._task_key = _task_key(live.run)

    def has_task_of(self, run: Run) -> bool:
        """Return whether another run has the same data, targets and rules for the split, so that scores compare."""
        if run not in _task_keys:
            _task_keys[run] = _task_key(run)
        return self._task_key == _task_keys[run]

    def let_go(self) -> None:
        """Drop the run itself."""
        self.live = None


def _task_key(run: Run) -> Hashable:
    """It goes by what a run uses, because a choice can be spelled in several ways, and a stored run's differs."""
    problem = run.task.problem
    if problem is None:
        return run.task.built_in_name or run.recipe.data.label, run.task.metric
    data = run.recipe.table
    targets = list(problem.encoder.target_names)
    frame = problem.table.frame
    if data.built_in:
        # Generated rows differ from seed to seed.
        content = data.built_in.noise if data.noise is None else data.noise
    else:
        content = int(pd.util.hash_pandas_object(frame[targets]).sum())
    split = (data.split, data.share_tested, data.group, data.as_is)
    return data.label, frame.shape, content, tuple(targets), problem.classifies, split
