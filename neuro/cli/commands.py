"""The commands."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuro.cli.evolving import evolve, resume
from neuro.cli.options import (
    AsJson,
    Assignments,
    CsvPath,
    Generations,
    Jobs,
    SchedulerAddress,
    Seconds,
    Seed,
    data_options,
    files_of,
    table_or_task,
    taking,
)
from neuro.cli.predicting import export, predict
from neuro.cli.printing import report, tell
from neuro.errors import UserError
from neuro.paths import DATA_DIR_VARIABLE, OPEN_RUN_VARIABLE, TASK_VARIABLE, WEB
from neuro.writing import Output

if TYPE_CHECKING:
    from neuro.data.choice import DataChoice


cli = typer.Typer(
    help="Evolve small neural networks in which each neuron has its own activation function.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cli.command()
def app(
    run: Annotated[Path | None, typer.Argument(metavar="[RUN]", help="A run file to open.")] = None,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="By default, the first free from 8501.")] = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    data_dir: Annotated[
        Path | None, typer.Option(exists=True, file_okay=False, help="A folder of tables for the picker.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="A task for the page: a world, gym:ID, or a .py file.")] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Start the web app."""
    from streamlit.web.cli import main as streamlit

    if data_dir:
        os.environ[DATA_DIR_VARIABLE] = str(data_dir.resolve())
    if run:
        from neuro.storage.run_file import read_run_file

        read_run_file(run, run.name)
        os.environ[OPEN_RUN_VARIABLE] = str(run.resolve())
    if task:
        from neuro.tasks.loading import load_task

        os.environ[TASK_VARIABLE] = str(load_task(task).source_file or task)
    options = [f"--server.address={host}"]
    if port:
        options.append(f"--server.port={port}")
    if no_browser:
        options.append("--server.headless=true")
    # The server stops itself, and then raises the signal again.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit(0))
    streamlit(["run", str(WEB / "app.py"), *options], prog_name="neuro")


@cli.command()
@taking(data=data_options)
def describe(data: "DataChoice", as_json: AsJson = False) -> None:
    """Show how a table is read, and what would be learnt from it."""
    from neuro.tasks.worlds import is_world_name
    from neuro.views.text.preview import description, extent_text, preview
    from neuro.words import aligned

    if is_world_name(data.source) and not Path(data.source).is_file():
        raise UserError(f"{data.source} is a world, so it has no table to describe. Try: neuro evolve {data.source}")
    shown = preview(data)
    result = description(shown)
    rows = [
        (column["name"], column["kind"], column["role"], column["missing"], extent_text(column))
        for column in result["columns"]
    ]
    table = aligned([("Column", "Kind", "Role", "Gaps", "Values"), *rows])
    lines = [f"{data.label}: {shown.headline}", "", *table, ""]
    if shown.problem:
        lines.append(shown.plan)
    report(as_json, result, lambda: [*lines, *result["notes"]])


for command in (evolve, resume, predict, export):
    cli.command()(command)


@cli.command()
@taking(data=data_options)
def compare(
    data: "DataChoice",
    algorithm: Annotated[list[str] | None, typer.Option(help="A contestant with its default settings.")] = None,
    contestant: Annotated[
        list[str] | None, typer.Option(metavar='"ALGORITHM NAME=VALUE..."', help="A contestant with its own settings.")
    ] = None,
    sweep: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B,C", help="Try each value. Give it twice for a grid.")
    ] = None,
    folds: Annotated[int | None, typer.Option(help="The folds of a table's cross-validation. By default, 5.")] = None,
    repeats: Annotated[int, typer.Option(help="How often the folds are drawn, or in a world how many seeds.")] = 10,
    seed: Seed = 0,
    generations: Generations = None,
    seconds: Seconds = None,
    settings: Assignments = None,
    jobs: Jobs = None,
    scheduler: SchedulerAddress = None,
    csv: CsvPath = None,
    as_json: AsJson = False,
) -> None:
    """Evolve several contestants many times on a table or in a world, and say what differs by more than noise."""
    from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
    from neuro.algorithms.settings import named_values
    from neuro.cli.comparing import compared_choice, run_experiment
    from neuro.experiments.plan import Contestant, make_plan, shared_task, sweep_values, with_shared_settings

    output = Output(csv, files_of(data)) if csv else None
    choice = compared_choice(table_or_task(data))
    task = shared_task(choice)
    default = task.default_algorithm if task else DEFAULT_ALGORITHM
    named = [*map(Contestant.of, algorithm or ()), *map(Contestant.parse, contestant or ())]
    entrants = with_shared_settings(named or [Contestant.of(default)], named_values(settings))
    grid = {name: sweep_values(values) for name, values in named_values(sweep, "--sweep").items()}
    plan, table = make_plan(
        choice, entrants, sweep=grid, folds=folds, repeats=repeats, seed=seed, generations=generations, seconds=seconds
    )
    if table:
        tell(*table.notes, *data.roles(table).notes)
    run_experiment(plan, table, jobs=jobs, scheduler=scheduler, csv=output, as_json=as_json)


@cli.command()
def reproduce(
    preset: Annotated[str, typer.Argument(help="Such as table2-cancer. An unknown name lists them all.")],
    quick: Annotated[bool, typer.Option("--quick", help="Fewer and shorter runs.")] = False,
    data_dir: Annotated[Path | None, typer.Option(exists=True, file_okay=False, help="Where the tables are.")] = None,
    seed: Seed = 0,
    jobs: Jobs = None,
    scheduler: SchedulerAddress = None,
    csv: CsvPath = None,
    as_json: AsJson = False,
) -> None:
    """Repeat one of the papers' experiments, with the published figures beside ours."""
    from neuro.cli.comparing import run_experiment
    from neuro.data.choice import folder_tables
    from neuro.experiments.presets import PRESETS, preset_plan

    if preset not in PRESETS:
        raise UserError(f"There is no preset {preset!r}. The presets are: {', '.join(PRESETS)}.")
    tables = folder_tables(data_dir)
    inputs = data_dir.glob("*") if data_dir else [Path(table.source) for table in tables]
    output = Output(csv, inputs) if csv else None
    if not (data := PRESETS[preset].find_table(tables)):
        raise UserError(PRESETS[preset].how_to_supply)
    plan, table = preset_plan(preset, data, quick=quick, seed=seed)
    run_experiment(plan, table, jobs=jobs, scheduler=scheduler, csv=output, as_json=as_json)
