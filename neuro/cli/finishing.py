"""Taking a run to its end in the terminal: evolving, saving and reporting, whatever goes wrong."""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import typer

from neuro.api import Evolution
from neuro.cli.printing import INTERRUPTED, prints_diverted, report, tell
from neuro.errors import UserError
from neuro.paths import home
from neuro.runs.driver import Interruption
from neuro.views.text.summary import summary_lines
from neuro.writing import Output

_SAVE_EVERY_SECONDS = 10


def finish(
    run: Evolution, *, seconds: float | None, jobs: int, scheduler: str | None, output: Output | None, as_json: bool
) -> None:
    """Evolve a run until it ends, fails or is interrupted. Then save it, report on it and exit."""
    if jobs > 1 and not run.core.task.runs_users_code:
        tell("--jobs is for gym:ID and .py tasks. A table or a world is scored in compiled code, on one core.")
    interruption = Interruption()
    with interruption.listening([signal.SIGINT, signal.SIGTERM]):
        try:
            # Even one job is another process, which can be ended however the user's code hangs.
            with prints_diverted():
                run.drive(interruption, seconds, jobs=jobs, scheduler=scheduler, after_slice=_autosave(run, output))
        except UserError as error:
            if not run.generation:
                raise
            saved_as, failure = _try_saving(run, output)
            outcome = failure or f"The run was saved as {saved_as}, at generation {run.generation:,}."
            raise UserError(f"{error} {outcome}") from None
        saved_as, failure = _try_saving(run, output) if output or run.interrupted else (None, None)
    result = run.summary()
    if saved_as:
        result["run"] = str(saved_as)
    report(as_json, result, lambda: summary_lines(run.core))
    if failure:
        raise UserError(failure)
    if run.interrupted:
        tell(f"Saved as {saved_as}. neuro resume goes on from there." if saved_as else "Stopped with nothing to save.")
        raise typer.Exit(INTERRUPTED)
    if saved_as:
        tell(f"Saved as {saved_as}.")


def _try_saving(run: Evolution, output: Output | None) -> tuple[Path | None, str | None]:
    """Save to the output, or else in Neuro's own folder. Return the path, or the message of a failure."""
    if not run.core.is_scored:
        return None, None
    try:
        return _save(run, output or _output_in_home()), None
    except UserError as error:
        with suppress(UserError):
            return None, f"{error} The run was saved as {_save(run, _output_in_home())} instead."
        return None, f"The run was not saved. {error}"


def _save(run: Evolution, output: Output) -> Path:
    output.write(run.to_bytes())
    return output.path


def _output_in_home() -> Output:
    folder = home() / "interrupted"
    with suppress(OSError):  # The output then says what is wrong.
        home().mkdir(0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
    return Output(folder / f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.getpid()}.neuro")


def _autosave(run: Evolution, output: Output | None) -> Callable[[], None]:
    """Return a function that saves now and then. Saving takes at most a twentieth of the time, however large."""
    due = time.monotonic() + _SAVE_EVERY_SECONDS

    def save_if_due() -> None:
        nonlocal due
        started = time.monotonic()
        if output and not output.is_stream and started > due:
            with suppress(UserError):  # The last save reports a failure that lasts.
                _save(run, output)
            due = started + max(_SAVE_EVERY_SECONDS, 20 * (time.monotonic() - started))

    return save_if_due
