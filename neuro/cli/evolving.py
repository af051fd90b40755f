"""The `evolve` and `resume` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuro.cli.options import (
    AsJson,
    Assignments,
    Generations,
    RunPath,
    SchedulerAddress,
    Seconds,
    Seed,
    data_options,
    dated_values,
    files_of,
    table_or_task,
    taking,
)
from neuro.cli.printing import prints_diverted, tell
from neuro.errors import UserError

if TYPE_CHECKING:
    from neuro.data.choice import DataChoice
    from neuro.runs.run import Run

TaskJobs = Annotated[int, typer.Option(min=1, max=256, help="The processes that score a task's networks.")]


@taking(data=data_options)
def evolve(
    data: "DataChoice",
    algorithm: Annotated[
        str | None, typer.Option(help="memetic (the default for a table), ha-neat, neat, vafnn or cma-es.")
    ] = None,
    seed: Seed = 0,
    generations: Generations = None,
    seconds: Seconds = None,
    settings: Assignments = None,
    changes: Annotated[
        list[str] | None, typer.Option("--change", metavar="N:NAME=VALUE", help="A setting, after generation N.")
    ] = None,
    jobs: TaskJobs = 1,
    scheduler: SchedulerAddress = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="Save the run as this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Evolve one network, and report its score and size. DATA may also be a world such as car, gym:ID or a .py file."""
    from neuro import api
    from neuro.algorithms.settings import named_values
    from neuro.cli.finishing import finish
    from neuro.export.runs import run_output

    output = run_output(out, files_of(data)) if out else None
    with prints_diverted():
        run = api.start(
            table_or_task(data),
            algorithm=algorithm,
            seed=seed,
            settings=named_values(settings),
            changes=dated_values(changes),
        )
    run.plan(generations, seconds)
    tell(*run.notes, *_remarks(run.core, data))
    finish(run, seconds=seconds, jobs=jobs, scheduler=scheduler, output=output, as_json=as_json)


def resume(
    run: RunPath,
    generations: Annotated[
        int | None, typer.Option(help="Go on up to this generation. By default, the run's own last.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this much more time.")] = None,
    settings: Assignments = None,
    data: Annotated[str | None, typer.Option(help="The table, for a run that was saved without it.")] = None,
    task: Annotated[str | None, typer.Option(help="The task that the run evolved on: gym:ID, or a .py file.")] = None,
    jobs: TaskJobs = 1,
    scheduler: SchedulerAddress = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="Save it here, rather than in its place.")] = None,
    as_json: AsJson = False,
) -> None:
    """Go on with a saved run, exactly as if it had never stopped."""
    from neuro import api
    from neuro.algorithms.settings import named_values
    from neuro.cli.finishing import finish
    from neuro.export.runs import run_output

    resumed = api.load(run)
    output = run_output(out or run, [Path(name) for name in (data, task) if name])
    with prints_diverted():
        resumed.supply(data=data, task=task)
    if resumed.needs == "data":
        raise UserError(f"{run.name} was saved without its data. Name the table with --data.")
    if resumed.needs == "task":
        raise UserError(f"{run.name} evolved on {resumed.recipe.data.label}, and holds no code. Name it with --task.")
    resumed.plan(generations, seconds, named_values(settings))
    finish(resumed, seconds=seconds, jobs=jobs, scheduler=scheduler, output=output, as_json=as_json)


def _remarks(run: "Run", data: "DataChoice") -> list[str]:
    """Return what looks wrong with the user's own table, and what will be learnt from it."""
    from neuro.views.text.preview import Preview, doubts

    problem = run.task.problem
    if not problem or data.built_in:
        return []
    shown = Preview(problem.table, data.roles(problem.table), problem)
    return [*doubts(shown), shown.plan]
