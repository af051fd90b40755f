"""Taking an experiment to its end in the terminal."""

import signal
from collections.abc import Iterator
from contextlib import suppress

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from neuro.cli.printing import INTERRUPTED, report, tell
from neuro.data.choice import DataChoice
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Plan
from neuro.experiments.presets import PRESETS
from neuro.experiments.replicate import Finished
from neuro.experiments.statistics import Results
from neuro.experiments.store import COMMAND_LINE, ExperimentStore
from neuro.export.spreadsheet import to_csv
from neuro.paths import home
from neuro.storage.store import Store
from neuro.tasks.choice import TaskChoice
from neuro.tasks.loading import load_task
from neuro.tasks.worlds import is_world_name
from neuro.views.progress import compile_first
from neuro.views.text.standings import (
    failure_sentences,
    replicate_table,
    results_json,
    summary_table,
    verdict_sentences,
)
from neuro.words import aligned, duration_text
from neuro.writing import Output


def compared_choice(data: DataChoice | str) -> DataChoice | TaskChoice:
    """Return the choice of a table, or of the task with this name. A user's code is not run only to be refused."""
    if isinstance(data, DataChoice):
        return data
    return TaskChoice.of(load_task(data)) if is_world_name(data) else TaskChoice(data)


def run_experiment(
    plan: Plan, table: Table | None, *, jobs: int | None, scheduler: str | None, csv: Output | None, as_json: bool
) -> None:
    """Run an experiment, or go on with the same one if it was cut short, and report its results."""
    store = ExperimentStore(Store(home()))
    experiment = Experiment.of(plan, table)
    with suppress(UserError):
        experiment = store.unfinished_twin(COMMAND_LINE, experiment) or experiment
    if experiment.outcomes:
        tell(f"Going on after {len(experiment.outcomes):,} runs that had finished.")
    if not scheduler:
        for algorithm in {contestant.algorithm for contestant in plan.contestants if not contestant.is_baseline}:
            compile_first(algorithm, plan.shared_task)
    _run(experiment, store, jobs or -1, scheduler)
    results = Results.of(plan, experiment.outcomes)
    tell(*failure_sentences(results))
    if experiment.why_unsaved:
        tell(f"Not all was stored. {experiment.why_unsaved}")
    try:
        report(as_json, results_json(results), lambda: _lines(results))
    finally:
        if csv:  # Also when standard output is a pipe that has closed.
            csv.write(to_csv(replicate_table(results)))
    if experiment.pending:
        tell("Stopped. The same command goes on from here.")
        raise typer.Exit(INTERRUPTED)
    if not any(standing.outcomes for standing in results.networks):
        raise UserError("Every replicate failed.")


def _run(experiment: Experiment, store: ExperimentStore, jobs: int, scheduler: str | None) -> None:
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Progress(*columns, console=Console(stderr=True)) as progress, suppress(KeyboardInterrupt):
        task = progress.add_task("", total=experiment.total, completed=len(experiment.outcomes))

        def keep(finished: Finished) -> None:
            store.keep(COMMAND_LINE.id, experiment, finished)
            left = experiment.seconds_left()
            progress.update(task, advance=1, description=f"about {duration_text(left)} left" if left else "")

        experiment.run(keep, jobs=jobs, scheduler=scheduler)
    signal.signal(signal.SIGTERM, handler)


def _lines(results: Results) -> Iterator[str]:
    table = summary_table(results)
    yield from (f"{results.plan.title}: medians, with quartiles in brackets", "")
    yield from (*aligned([list(table), *table.to_numpy().tolist()]), "", *verdict_sentences(results))
    if preset := PRESETS.get(results.plan.preset):
        yield preset.claim
