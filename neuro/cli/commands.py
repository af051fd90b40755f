"""The commands."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neuro.cli.options import AsJson, Assignments, Generations, Seconds, Seed, data_options, named_values, taking
from neuro.cli.printing import report, tell
from neuro.paths import DATA_DIR_VARIABLE, WEB

if TYPE_CHECKING:
    from neuro.data.choice import DataChoice
    from neuro.runs.run import Run

INTERRUPTED = 130

cli = typer.Typer(
    help="Evolve small neural networks in which each neuron has its own activation function.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


@cli.command()
def app(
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
    options = [
        f"--server.address={host}",
        *[f"--server.port={port}"] * bool(port),
        *["--server.headless=true"] * no_browser,
    ]
    streamlit(["run", str(WEB / "app.py"), *options], prog_name="neuro")


@cli.command()
@taking(data=data_options)
def describe(data: "DataChoice", as_json: AsJson = False) -> None:
    """Show how a table is read, and what would be learnt from it."""
    from neuro.views.preview import description, extent_text, preview
    from neuro.views.words import aligned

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
    as_json: AsJson = False,
) -> None:
    """Evolve one network, and report its error and size."""
    from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
    from neuro.runs.recipe import Recipe
    from neuro.runs.run import Run
    from neuro.runs.warm_up import is_compiled, warm_up
    from neuro.views.preview import Preview, doubts
    from neuro.views.summary import summary, summary_lines

    recipe = Recipe.create(data, algorithm or DEFAULT_ALGORITHM, named_values(settings), seed)
    recipe = recipe.with_budget(generations, seconds)
    problem = data.problem(seed)
    tell(*problem.notes)
    if not data.built_in:
        shown = Preview(problem.table, data.roles(problem.table), problem)
        tell(*doubts(shown), shown.plan)
    if not is_compiled(recipe.algorithm):
        tell("Compiling the engine. This happens once.")
        warm_up(recipe.algorithm)
    run = Run(recipe, problem)
    interrupted = _finish(run, seconds)
    report(as_json, summary(run), lambda: summary_lines(run))
    raise typer.Exit(INTERRUPTED if interrupted else 0)


def _finish(run: "Run", seconds: float | None) -> bool:
    """Evolve behind a progress bar. Return whether Ctrl-C cut it short."""
    try:
        with _progress_bar(run, seconds) as show_progress:
            run.finish(seconds, show_progress)
    except KeyboardInterrupt:
        return True
    return False


@contextmanager
def _progress_bar(run: "Run", seconds: float | None) -> Iterator[Any]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    budget, noun = run.recipe.generations, run.recipe.entry.generation_noun
    text = TextColumn(noun + " {task.fields[generation]:,}, training error {task.fields[error]:.4g}")
    with Progress(BarColumn(), text, TimeElapsedColumn(), console=Console(stderr=True)) as progress:
        task = progress.add_task(
            "", total=1 if budget or seconds else None, generation=0, error=run.champion.train_error
        )

        def show() -> None:
            done = max(run.generation / budget if budget else 0, run.evolve_seconds / seconds if seconds else 0)
            progress.update(task, completed=done, generation=run.generation, error=run.champion.train_error)

        yield show
