"""One replicate, as a worker runs it. It needs nothing from the machine that planned it."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from neuro.data.choice import Upload
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.plan import OWN_BASELINE, Key, Plan
from neuro.network.activations import ACTIVATIONS
from neuro.runs.run import Run
from neuro.storage.archive import SPLIT, zipped
from neuro.storage.run_file.writing import data_part, describe_rows, file_without_data, remember_digest
from neuro.storage.tables import unpack_frame
from neuro.tasks.metric import Metric
from neuro.tasks.table.baselines import boosted_baseline, linear_baseline
from neuro.tasks.table.commonest_class import commonest_class
from neuro.tasks.task import Baseline, Task

_CURVE_POINTS = 40
_LOOK_EVERY_SECONDS = 0.2
_REST_LASTS_SECONDS = 3
_REST_PER_WORK = 6


CurvePoint = tuple[int, float, float | None, int, int]


def curve_measures(metric: Metric) -> tuple[str, ...]:
    """Return the names of what follows the generation in each point of an outcome's curve."""
    return (metric.train_key, metric.test_key, "hidden_nodes", "connections")


@dataclass(frozen=True)
class Outcome:
    """A replicate's summary. It is all that stays in memory."""

    seconds: float
    failure: str = ""
    measures: dict[str, float] = field(default_factory=dict)
    activations: dict[str, int] = field(default_factory=dict)
    curve: list[CurvePoint] = field(default_factory=list)
    """Generations, each with the champion's `curve_measures`."""


class Finished(NamedTuple):
    """What a worker sends back for one replicate."""

    key: Key
    outcome: Outcome | None
    """None if it was stopped."""
    file: bytes = b""
    """Its run file, without the table."""


class Signals(NamedTuple):
    """How the process that planned an experiment reaches its local workers: by touching files."""

    stop: Path
    rest: Path

    def asks_for_rest(self) -> bool:
        """Return whether the workers were asked to give way in the last few seconds."""
        try:
            return time.time() - self.rest.stat().st_mtime < _REST_LASTS_SECONDS
        except OSError:
            return False


@lru_cache(maxsize=2)
def _cells(table: Upload) -> Table:
    assert isinstance(table.content, bytes)
    return unpack_frame(table.content)


def run_replicate(plan: Plan, packed: Upload | None, key: Key, signals: Signals | None = None) -> Finished:
    """Run one replicate, on the packed table if the plan has one. A failure is its outcome, and is never raised."""
    started = time.perf_counter()
    try:
        table = None
        if packed:
            table = plan.with_metadata(_cells(packed))
            remember_digest(table, packed.digest)
        task = plan.task(table, key.number)
        contestant = plan.contestants[key.contestant]
        if contestant.is_baseline:
            baseline = _baseline(contestant.algorithm, task)
            measures = _score_measures(plan.metric, baseline.train_score, baseline.test_score)
            return Finished(key, Outcome(time.perf_counter() - started, measures=measures))
        run = Run(plan.recipe(key), task)
        solving: dict[str, float] = {}
        for _ in _slices(run, plan.seconds, signals):
            if not solving and run.totals.solved_at is not None:
                solving = {"evaluations_to_solve": run.totals.evaluations}
        if not run.finished:
            return Finished(key, None)
        cost = {"evaluations": run.totals.evaluations, **solving} if plan.counts_evaluations else {}
        return Finished(key, _summary(run, time.perf_counter() - started, cost), _file(run))
    except Exception as error:
        failure = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
        return Finished(key, Outcome(time.perf_counter() - started, failure))


def _baseline(name: str, task: Task) -> Baseline:
    if name == OWN_BASELINE:
        baseline = task.baseline()
        assert baseline
        return baseline
    assert task.problem
    return linear_baseline(task.problem) if name == "linear" else boosted_baseline(task.problem)


def _slices(run: Run, seconds: float | None, signals: Signals | None) -> Iterator[None]:
    """Evolve the run until it ends or is stopped, and yield at the start and after each slice."""
    next_look = 0.0
    rests = False
    worked = run.evolve_seconds
    yield
    while not run.finish_slice(seconds):
        yield
        if signals and time.monotonic() > next_look:
            if signals.stop.exists():
                return
            next_look = time.monotonic() + _LOOK_EVERY_SECONDS
            rests = signals.asks_for_rest()
        if rests:
            time.sleep(_REST_PER_WORK * (run.evolve_seconds - worked))
        worked = run.evolve_seconds
    yield


def _file(run: Run) -> bytes:
    if not (problem := run.task.problem):
        return file_without_data(run.checkpoint(), None)
    split = {SPLIT: data_part(problem, SPLIT)}
    return zipped(split, onto=file_without_data(run.checkpoint(), describe_rows(problem, split)))


def _score_measures(metric: Metric, train_score: float, test_score: float | None) -> dict[str, float]:
    measures = {metric.train_key: train_score}
    if test_score is not None:
        measures[metric.test_key] = test_score
    return measures


def _summary(run: Run, seconds: float, cost: dict[str, float]) -> Outcome:
    network = run.champion.network
    measures = _score_measures(run.task.metric, run.champion.train_score, run.champion.test_score)
    measures |= {
        "hidden_nodes": network.n_hidden,
        "connections": network.n_connections,
        # The HA-NEAT paper's count: inputs, bias and outputs are nodes too, and dead parts count.
        "all_nodes": len(network.slot_ids),
        "all_connections": len(network.weights),
        "generations": run.generation,
        **cost,
    }
    if run.task.problem and run.task.problem.classifies:
        measures["commonest_class_error"] = commonest_class(run.task.problem).error
    gauges = run.algorithm.stats().gauges
    gauge = run.recipe.algorithm_info.own_measure
    if gauge and gauge in gauges:
        measures[gauge] = gauges[gauge]
    counts = zip(ACTIVATIONS, network.function_counts.tolist(), strict=True)
    activations = {activation.name: count for activation, count in counts if count}
    return Outcome(seconds, "", measures, activations, _curve(run))


def _curve(run: Run) -> list[CurvePoint]:
    champions = run.champions.items
    # Evaluations are drawn on a logarithmic axis.
    is_logarithmic = run.recipe.algorithm_info.time_scale == "log" or not run.task.problem
    spacing = np.geomspace if is_logarithmic else np.linspace
    generations = np.unique(spacing(1, run.generation + 1, _CURVE_POINTS + 1).round()).astype(int) - 1
    latest = np.searchsorted([champion.generation for champion in champions], generations, side="right") - 1
    curve = []
    for generation, index in zip(generations.tolist(), latest, strict=True):
        champion = champions[index]
        network = champion.network
        curve.append((generation, champion.train_score, champion.test_score, network.n_hidden, network.n_connections))
    return curve
