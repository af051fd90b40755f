"""Taking a run to its end in the terminal: a progress bar, Ctrl-C, and saving."""

import os
import signal
import threading
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from neuro.cli.printing import report, tell
from neuro.errors import UserError
from neuro.paths import home
from neuro.runs.run import Run
from neuro.runs.warm_up import is_compiled, warm_up
from neuro.views.summary import summary, summary_lines

INTERRUPTED = 130
_SAVE_EVERY_SECONDS = 10


def compile_first(algorithm: str) -> None:
    if not is_compiled(algorithm):
        tell("Compiling the engine. This happens once.")
        warm_up(algorithm)


def check_destination(out: Path | None) -> None:
    """Before the work, so that none is lost to a mistyped path."""
    if out and (out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK)):
        raise UserError(f"{out} cannot be written. --out needs a file's name, in a folder that exists and is writable.")
    if out and out.exists() and out.stat().st_size and not _is_run_file(out):
        raise UserError(f"{out} exists and is not a run file, so it is left alone. Choose another --out.")


def _is_run_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "run.json" in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def finish(run: Run, seconds: float | None, out: Path | None, as_json: bool) -> None:
    with _interruption() as interrupted:
        with _progress_bar(run, seconds) as show_progress:
            save_if_due = _saving_now_and_then(run, out)
            limit = None if seconds is None else run.evolve_seconds + seconds
            while not (interrupted.is_set() or run.finish_slice(limit)):
                show_progress()
                save_if_due()
        if interrupted.is_set() and not out:
            out = home() / "interrupted" / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.neuro"
        failure = _save(run, out) if out else None
    report(as_json, summary(run) | ({"run": str(out)} if out and not failure else {}), lambda: summary_lines(run))
    if failure:
        raise UserError(failure)
    if out:
        tell(f"Saved as {out}." + " neuro resume goes on from there." * interrupted.is_set())
    raise typer.Exit(INTERRUPTED if interrupted.is_set() else 0)


def _save(run: Run, out: Path) -> str | None:
    """Why it could not be saved."""
    from neuro.runs.run_file import portable_file
    from neuro.writing import write_atomically

    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out, portable_file(run.record(), run.problem))
    except OSError as error:
        return f"The run could not be saved as {out}: {error.strerror}."
    return None


def _saving_now_and_then(run: Run, out: Path | None) -> Callable[[], None]:
    """A large table is saved less often, so that saving takes at most a twentieth of the time."""
    due = time.monotonic() + _SAVE_EVERY_SECONDS

    def save_if_due() -> None:
        nonlocal due
        if out and (started := time.monotonic()) > due:
            _save(run, out)
            due = started + max(_SAVE_EVERY_SECONDS, 20 * (time.monotonic() - started))

    return save_if_due


@contextmanager
def _interruption() -> Iterator[threading.Event]:
    """An exception could strike between two halves of a change. A flag is looked at only between slices."""
    interrupted = threading.Event()
    handlers = {own: signal.signal(own, lambda *_: interrupted.set()) for own in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield interrupted
    finally:
        for own, handler in handlers.items():
            signal.signal(own, handler)


@contextmanager
def _progress_bar(run: Run, seconds: float | None) -> Iterator[Callable[[], None]]:
    budget, noun, spent = run.recipe.generations, run.recipe.entry.generation_noun, run.evolve_seconds
    text = TextColumn(noun + " {task.fields[generation]:,}, training error {task.fields[error]:.4g}")
    with Progress(BarColumn(), text, TimeElapsedColumn(), console=Console(stderr=True)) as progress:
        fields = {"generation": run.generation, "error": run.champion.train_error}
        task = progress.add_task("", total=1 if budget or seconds else None, **fields)  # type: ignore[arg-type]

        def show() -> None:
            done = max(
                run.generation / budget if budget else 0, (run.evolve_seconds - spent) / seconds if seconds else 0
            )
            progress.update(task, completed=done, generation=run.generation, error=run.champion.train_error)

        yield show
        show()
