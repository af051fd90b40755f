"""The `neuro` command. Heavy modules are imported inside the commands, so that `--help` answers at once."""

import io
import sys

import typer

from neuro.cli.commands import cli
from neuro.errors import UserError
from neuro.gc_tuning import collect_seldom

MISTAKE = 2


def main() -> None:
    """Run the command line. A user's mistake ends it with one message."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    collect_seldom()
    try:
        cli()
    except UserError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(MISTAKE)
