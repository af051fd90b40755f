"""Text for the terminal. Users' words pass through `printable`."""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import typer

from neuro.errors import UserError
from neuro.words import printable

INTERRUPTED = 130
_STANDARD_OUTPUT, _STANDARD_ERROR = 1, 2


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


@contextmanager
def prints_diverted() -> Iterator[None]:
    """Send to standard error whatever the user's code prints, also from C and from the processes that start here."""
    original = os.dup(_STANDARD_OUTPUT)
    os.dup2(_STANDARD_ERROR, _STANDARD_OUTPUT)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(original, _STANDARD_OUTPUT)
        os.close(original)
