"""Taking a run to its end in the terminal: a progress bar, Ctrl-C, and saving."""

import os
import signal
import threading
import time
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from neuro.cli.printing import report, tell
from neuro.errors import UserError
from neuro.paths import home
from neuro.runs.run import Run
from neuro.runs.warm_up import is_compiled, warm_up
from neuro.views.text.summary import summary, summary_lines
from neuro.writing import Output

INTERRUPTED = 130
_SAVE_EVERY_SECONDS = 10


def compile_first(algorithm: str) -> None:
    """Compile an algorithm's code if that is still to do, and say why the command waits."""
    if not is_compiled(algorithm):
        tell("Compiling the engine. This happens once.")
        warm_up(algorithm)


def run_output(path: Path, inputs: Iterable[Path]) -> Output:
    """Return the output for a run. It may replace only another run file."""
    output = Output(path, inputs)
    if not output.is_stream and path.exists() and path.stat().st_size and not _is_run_file(path):
        raise UserError(f"{path} exists and is not a run file, so it is left alone. Choose another --out.")
    return output


def _is_run_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "run.json" in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def finish(run: Run, seconds: float | None, output: Output | None, as_json: bool) -> None:
    """Evolve a run until it ends or is interrupted, save it, report on it and exit."""
    saved_as, failure = None, None
    with _interruption() as interrupted:
        with _progress_bar(run, seconds) as show_progress:
            save_if_due = _saving_now_and_then(run, output)
            limit = None if seconds is None else run.evolve_seconds + seconds
            while not (interrupted.is_set() or run.finish_slice(limit)):
                show_progress()
                save_if_due()
        try:
            if output:
                saved_as = _save(run, output)
            elif interrupted.is_set():
                saved_as = _save_in_home(run)
        except UserError as error:
            failure = f"The run was not saved. {error}"
            with suppress(UserError):
                failure = f"{error} The run was saved as {_save_in_home(run)} instead."
    result = summary(run)
    if saved_as:
        result["run"] = str(saved_as)
    report(as_json, result, lambda: summary_lines(run))
    if failure:
        raise UserError(failure)
    if interrupted.is_set():
        tell(f"Saved as {saved_as}. neuro resume goes on from there.")
        raise typer.Exit(INTERRUPTED)
    if saved_as:
        tell(f"Saved as {saved_as}.")


def _save(run: Run, output: Output) -> Path:
    from neuro.storage.run_file import portable_file

    output.write(portable_file(run.checkpoint(), run.task))
    return output.path


def _save_in_home(run: Run) -> Path:
    folder = home() / "interrupted"
    with suppress(OSError):  # The output then says what is wrong.
        home().mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
    return _save(run, Output(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.neuro"))


def _saving_now_and_then(run: Run, output: Output | None) -> Callable[[], None]:
    """A large table is saved less often, so that saving takes at most a twentieth of the time."""
    due = time.monotonic() + _SAVE_EVERY_SECONDS

    def save_if_due() -> None:
        nonlocal due
        started = time.monotonic()
        if output and not output.is_stream and started > due:
            with suppress(UserError):  # The last save reports a failure that lasts.
                _save(run, output)
            due = started + max(_SAVE_EVERY_SECONDS, 20 * (time.monotonic() - started))

    return save_if_due


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """An exception could strike between two halves of a change. A flag is looked at only between slices."""
    interrupted = threading.Event()
    handlers = {
        number: signal.signal(number, lambda *_: interrupted.set()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield interrupted
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


@contextmanager
def _progress_bar(run: Run, seconds: float | None) -> Iterator[Callable[[], None]]:
    budget, noun, spent = run.recipe.generations, run.recipe.algorithm_info.generation_noun, run.evolve_seconds
    text = TextColumn(noun + " {task.fields[generation]:,}, training error {task.fields[error]:.4g}")
    with Progress(BarColumn(), text, TimeElapsedColumn(), console=Console(stderr=True)) as progress:
        fields = {"generation": run.generation, "error": run.champion.train_score}
        task = progress.add_task("", total=1 if budget or seconds else None, **fields)  # type: ignore[arg-type]

        def show() -> None:
            done = max(
                run.generation / budget if budget else 0, (run.evolve_seconds - spent) / seconds if seconds else 0
            )
            progress.update(task, completed=done, generation=run.generation, error=run.champion.train_score)

        yield show
        show()
