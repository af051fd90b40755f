"""Exports of a whole run: its file, its history and its command. Its replay has modules of its own."""

import zipfile
from collections.abc import Iterable
from pathlib import Path

from neuro.errors import UserError
from neuro.export import FORMATS
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv
from neuro.runs.checkpoint import Checkpoint
from neuro.writing import Output

RUN_FORMATS = (*FORMATS, "html", "csv", "command")


def run_format(name: str) -> str:
    """Return a format's name in lower case, and refuse one that does not exist."""
    if name.lower() not in RUN_FORMATS:
        raise UserError(f"There is no format {name!r}. The formats are: {', '.join(RUN_FORMATS)}.")
    return name.lower()


def export_run(checkpoint: Checkpoint, name: str) -> bytes:
    """Return a run's history as `csv`, or else the command that repeats it."""
    if name == "csv":
        return history_csv(checkpoint.champions.items, checkpoint.metric)
    if command := repeating_command(checkpoint.recipe, checkpoint.generation):
        return f"{command}\n".encode()
    raise UserError(NO_COMMAND)


def run_output(path: Path, inputs: Iterable[Path] = ()) -> Output:
    """Return the output for a run. It may replace only another run file."""
    output = Output(path, inputs)
    if not output.is_stream and path.exists() and path.stat().st_size and not _is_run_file(path):
        raise UserError(f"{path} exists and is not a run file, so it is left alone. Choose another name.")
    return output


def _is_run_file(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return "run.json" in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False
