"""A run's progress, in a notebook or on a terminal's standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from neuro.runs.run import Run
from neuro.runs.warm_up import is_compiled, is_task_compiled, warm_up, warm_up_task
from neuro.tasks.task import Task

_SECONDS_BETWEEN_UPDATES = 0.1

Draw = Callable[[float | None, str], None]
"""Given the share that is done, if it is known, and a text, it draws the bar."""


def compile_first(algorithm: str, task: Task | None) -> None:
    """Compile what an algorithm needs on a task, or without one on a table, and say why there is a wait."""
    on_table = task is None or task.problem is not None
    if not is_compiled(algorithm, on_table=on_table):
        print("Compiling the engine. This happens once.", file=sys.stderr)
        warm_up(algorithm, on_table=on_table)
    if task and not is_task_compiled(task):
        print(f"Compiling {task.label}. This happens once.", file=sys.stderr)
        warm_up_task(task)


@contextmanager
def progress_bar(run: Run, seconds: float | None, *, wanted: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that updates the bar. Outside notebooks and terminals there is none."""
    console = Console(stderr=True)
    if not (wanted and (console.is_jupyter or console.is_terminal)):
        yield lambda: None
        return
    first_generation, first_seconds = run.generation, run.evolve_seconds
    due = 0.0

    def share_done() -> float | None:
        shares = []
        if run.recipe.generations is not None:
            shares.append((run.generation - first_generation) / max(run.recipe.generations - first_generation, 1))
        if seconds:
            shares.append((run.evolve_seconds - first_seconds) / seconds)
        return 1 if run.finished else max(shares, default=None)

    with _notebook_bar() if console.is_jupyter else _terminal_bar(console) as draw:

        def update() -> None:
            nonlocal due
            if time.monotonic() >= due:
                draw(share_done(), _text(run))
                due = time.monotonic() + _SECONDS_BETWEEN_UPDATES

        update()
        yield update
        draw(share_done(), _text(run))


def _text(run: Run) -> str:
    if not run.is_scored:
        return "scoring the first networks"
    metric, noun = run.task.metric, run.recipe.algorithm_info.generation_noun
    return f"{noun} {run.generation:,}, training {metric.name} {metric.text(run.champion.train_score)}"


@contextmanager
def _terminal_bar(console: Console) -> Iterator[Draw]:
    columns = (BarColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    # What a script prints stays on its standard output, unless that is the terminal too.
    with Progress(*columns, console=console, redirect_stdout=sys.stdout.isatty()) as progress:
        bar = progress.add_task("", total=None)

        def draw(share: float | None, text: str) -> None:
            progress.update(bar, total=None if share is None else 1, completed=share, description=text)

        yield draw


@contextmanager
def _notebook_bar() -> Iterator[Draw]:
    """Rich's own bar would need ipywidgets here."""
    from IPython.display import display  # type: ignore[import-not-found,unused-ignore]

    output = display({"text/plain": ""}, raw=True, display_id=True)

    def draw(share: float | None, text: str) -> None:
        value = "" if share is None else f' value="{share:.3f}"'
        output.update({"text/plain": text, "text/html": f"<progress{value}></progress> {escape(text)}"}, raw=True)

    yield draw
