"""Text for the terminal. Users' words pass through `printable`."""

import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import typer

from neuro.errors import UserError
from neuro.views.words import printable


def report(as_json: bool, result: dict[str, Any], lines: Callable[[], Iterable[str]]) -> None:
    typer.echo(json.dumps(result) if as_json else printable("\n".join(lines())))


def tell(*messages: str) -> None:
    for message in messages:
        typer.echo(printable(message), err=True)


def write_file(path: Path, content: bytes) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise UserError(f"{path} cannot be written: {error.strerror}.") from None
