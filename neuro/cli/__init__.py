"""The `neuro` command. Heavy modules are imported inside the commands, so that `--help` answers at once."""

import atexit
import gc
import io
import sys

import typer

from neuro.cli.commands import cli
from neuro.errors import UserError

MISTAKE = 2
_YOUNG_OBJECTS = 100_000


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Most of a short command is imports, which make many objects and no garbage.
    gc.set_threshold(_YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    try:
        cli()
    except UserError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(MISTAKE)
