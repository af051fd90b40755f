"""Text for the terminal. Users' words pass through `printable`."""

import json
import sys
from collections.abc import Callable, Iterable
from typing import Any

import typer

from neuro.errors import UserError
from neuro.words import printable


def report(as_json: bool, result: dict[str, Any], lines: Callable[[], Iterable[str]]) -> None:
    """Print a command's result on standard output, as JSON or as lines of text."""
    text = json.dumps(result) if as_json else printable("\n".join(lines()))
    print_content(f"{text}\n")


def print_content(content: str | bytes) -> None:
    """Write to standard output, which may be a file on a full disk."""
    try:
        typer.echo(content, nl=False)
    except BrokenPipeError:
        raise  # The reader has seen enough, and Typer then ends the command quietly.
    except OSError as error:
        sys.stdout = None  # Python would otherwise try its buffer again on the way out, and print that failure.
        raise UserError(f"Standard output cannot be written: {error.strerror}.") from None


def tell(*messages: str) -> None:
    """Print messages on standard error."""
    for message in messages:
        typer.echo(printable(message), err=True)
