"""The `neuro` command. Heavy modules are imported inside the commands, so that `--help` answers at once."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from neuro.errors import UserError
from neuro.paths import DATA_DIR_VARIABLE, WEB

if TYPE_CHECKING:
    from neuro.runs.run import Run

MISTAKE, INTERRUPTED = 2, 130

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
def evolve(
    data: Annotated[str, typer.Argument(metavar="DATA", help="A file, or a built-in data set such as xor or cancer.")],
    target: Annotated[list[str] | None, typer.Option(help="A column to predict. By default, the last.")] = None,
    task: Annotated[
        Literal["regression", "classification"] | None, typer.Option(help="By default, what the target suggests.")
    ] = None,
    algorithm: Annotated[str | None, typer.Option(help="memetic (the default), ha-neat, neat or vafnn.")] = None,
    seed: Annotated[int, typer.Option(help="Decides the split and the evolution.")] = 0,
    generations: Annotated[int | None, typer.Option(help="Stop at this generation.")] = None,
    seconds: Annotated[float | None, typer.Option(help="Stop after this time. Alone, it is the only budget.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting.")] = None,
    size: Annotated[int | None, typer.Option(help="The rows of a generated data set.")] = None,
    noise: Annotated[float | None, typer.Option(help="The noise of a generated data set.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as one JSON object.")] = False,
) -> None:
    """Evolve one network, and report its error and size."""
    from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
    from neuro.data.choice import DataChoice
    from neuro.runs.recipe import Recipe
    from neuro.runs.run import Run
    from neuro.runs.warm_up import is_compiled, warm_up
    from neuro.views.summary import summary, summary_lines

    choice = DataChoice(data, tuple(target or ()), task, size, noise)
    recipe = Recipe.create(choice, algorithm or DEFAULT_ALGORITHM, _named_values(settings or []), seed)
    recipe = recipe.with_budget(generations, seconds)
    problem = choice.problem(seed)
    for note in problem.notes:
        typer.echo(note, err=True)
    if not is_compiled(recipe.algorithm):
        typer.echo("Compiling the engine. This happens once.", err=True)
        warm_up(recipe.algorithm)
    run = Run(recipe, problem)
    interrupted = _finish(run, seconds)
    typer.echo(json.dumps(summary(run)) if as_json else "\n".join(summary_lines(run)))
    raise typer.Exit(INTERRUPTED if interrupted else 0)


def _named_values(assignments: list[str]) -> dict[str, str]:
    for assignment in assignments:
        if "=" not in assignment:
            raise UserError(f"--set takes NAME=VALUE, not {assignment!r}.")
    pairs = (assignment.split("=", 1) for assignment in assignments)
    return {name.strip().lower().replace("-", "_"): value.strip() for name, value in pairs}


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


def main() -> None:
    try:
        cli()
    except UserError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(MISTAKE)
