"""The commands."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neuro.cli.options import (
    AsJson,
    Assignments,
    CsvPath,
    Generations,
    Jobs,
    RunPath,
    SchedulerAddress,
    Seconds,
    Seed,
    data_options,
    dated_values,
    taking,
)
from neuro.cli.predicting import predict
from neuro.cli.printing import print_content, report, tell
from neuro.errors import UserError
from neuro.export import FORMATS
from neuro.paths import DATA_DIR_VARIABLE, OPEN_RUN_VARIABLE, WEB
from neuro.writing import Output

if TYPE_CHECKING:
    from neuro.data.choice import DataChoice
    from neuro.storage.run_file import RunFile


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
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Start the web app."""
    from streamlit.web.cli import main as streamlit

    if data_dir:
        os.environ[DATA_DIR_VARIABLE] = str(data_dir.resolve())
    if run:
        _read(run)
        os.environ[OPEN_RUN_VARIABLE] = str(run.resolve())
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
    from neuro.views.text.preview import description, extent_text, preview
    from neuro.words import aligned

    shown = preview(data)
    result = description(shown)
    rows = [
        (each["name"], each["kind"], each["role"], each["missing"], extent_text(each)) for each in result["columns"]
    ]
    table = aligned([("Column", "Kind", "Role", "Gaps", "Values"), *rows])
    plan = [shown.plan] * bool(shown.problem)
    report(as_json, result, lambda: [f"{data.label}: {shown.headline}", "", *table, "", *plan, *result["notes"]])


@cli.command()
@taking(data=data_options)
def evolve(
    data: "DataChoice",
    algorithm: Annotated[str | None, typer.Option(help="memetic (the default), ha-neat, neat or vafnn.")] = None,
    seed: Seed = 0,
    generations: Generations = None,
    seconds: Seconds = None,
    settings: Assignments = None,
    changes: Annotated[
        list[str] | None, typer.Option("--change", metavar="N:NAME=VALUE", help="A setting, after generation N.")
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="Save the run as this file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Evolve one network, and report its error and size."""
    from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
    from neuro.algorithms.settings import named_values
    from neuro.cli.evolving import compile_first, finish, run_output
    from neuro.runs.recipe import Recipe
    from neuro.runs.run import Run
    from neuro.tasks.table.task import TableTask
    from neuro.views.text.preview import Preview, doubts

    output = run_output(out, _files_of(data)) if out else None
    recipe = Recipe.create(data, algorithm or DEFAULT_ALGORITHM, named_values(settings), seed)
    recipe = recipe.with_budget(generations, seconds)
    for generation, values in dated_values(changes):
        recipe = recipe.changed(generation, recipe.algorithm_info.settings.parse(dict(recipe.latest_settings) | values))
    problem = data.problem(seed)
    tell(*problem.notes)
    if not data.built_in:
        shown = Preview(problem.table, data.roles(problem.table), problem)
        tell(*doubts(shown), shown.plan)
    compile_first(recipe.algorithm)
    finish(Run(recipe, TableTask(problem, data.label)), seconds, output, as_json)


@cli.command()
def resume(
    run: RunPath,
    generations: Annotated[
        int | None, typer.Option(help="Go on up to this generation. By default, the run's own last.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this much more time.")] = None,
    data: Annotated[str | None, typer.Option(help="The table, for a run that was saved without it.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="RUN", help="Save it here, rather than in its place.")] = None,
    as_json: AsJson = False,
) -> None:
    """Go on with a saved run, exactly as if it had never stopped."""
    from neuro.cli.evolving import compile_first, finish, run_output

    file = _read(run)
    output = run_output(out or run, [Path(data)] if data else [])
    if generations is not None and generations < file.checkpoint.generation:
        raise UserError(f"{run.name} is already at generation {file.checkpoint.generation:,}.")
    if not file.has_data and not data and file.checkpoint.recipe.table.built_in:
        data = file.checkpoint.recipe.table.source
    if not file.has_data and not data:
        raise UserError(f"{run.name} was saved without its data. Name the table with --data.")
    compile_first(file.checkpoint.recipe.algorithm)
    resumed = file.run_on(data) if data else file.run()
    resumed.recipe = resumed.recipe.with_budget(generations, seconds)
    finish(resumed, seconds, output, as_json)


cli.command()(predict)


@cli.command()
def export(
    run: RunPath,
    format: Annotated[str, typer.Option(help=f"{', '.join(FORMATS)}; csv for the history; or command.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
) -> None:
    """Write a saved run's champion in another format."""
    from neuro.export.runs import RUN_FORMATS, export_run

    if (format := format.lower()) not in RUN_FORMATS:
        raise UserError(f"There is no format {format!r}. The formats are: {', '.join(RUN_FORMATS)}.")
    write = Output(out, [run]).write if out else print_content
    write(export_run(_read(run), format))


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
    folds: Annotated[int, typer.Option(help="The folds of cross-validation.")] = 5,
    repeats: Annotated[int, typer.Option(help="How often the folds are drawn.")] = 10,
    seed: Seed = 0,
    generations: Generations = None,
    seconds: Seconds = None,
    settings: Assignments = None,
    jobs: Jobs = None,
    scheduler: SchedulerAddress = None,
    csv: CsvPath = None,
    as_json: AsJson = False,
) -> None:
    """Evolve several contestants many times on the same folds, and say which differences are more than noise."""
    from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
    from neuro.algorithms.settings import named_values
    from neuro.cli.comparing import run_experiment
    from neuro.experiments.plan import Contestant, make_plan, sweep_values, with_shared_settings

    output = Output(csv, _files_of(data)) if csv else None
    named = [*map(Contestant.of, algorithm or ()), *map(Contestant.parse, contestant or ())]
    entrants = with_shared_settings(named or [Contestant.of(DEFAULT_ALGORITHM)], named_values(settings))
    grid = {name: sweep_values(values) for name, values in named_values(sweep, "--sweep").items()}
    plan, table = make_plan(
        data, entrants, sweep=grid, folds=folds, repeats=repeats, seed=seed, generations=generations, seconds=seconds
    )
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


def _files_of(data: "DataChoice") -> list[Path]:
    return [Path(data.source)] if data.is_file else []


def _read(run: Path) -> "RunFile":
    from neuro.storage.run_file import read_run_file

    return read_run_file(run, run.name)
