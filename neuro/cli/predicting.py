"""The commands that use a saved run: `predict` and `export`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from neuro.cli.options import DataArgument, RunPath, read_options_of, taking
from neuro.cli.printing import print_content, tell
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.export import FORMATS
from neuro.writing import Output

OutFile = Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")]
Connections = Annotated[
    int | None, typer.Option(min=0, metavar="N", help="Take the front's best network of at most N connections.")
]


@taking(read_options=read_options_of)
def predict(
    run: RunPath,
    data: DataArgument,
    read_options: ReadOptions,
    connections: Connections = None,
    out: OutFile = None,
    keep_columns: Annotated[bool, typer.Option("--keep-columns", help="Also write the table's own columns.")] = False,
) -> None:
    """Write a saved run's predictions for a table, as CSV."""
    from neuro import api
    from neuro.export.frames import read_rows
    from neuro.export.spreadsheet import csv_pieces

    output = Output(out, [run, Path(data)]) if out else None
    model = api.load(run).model(connections).core
    rows, _ = read_rows(model, data, read_options)
    tell(*rows.notes, *model.unfamiliar(rows.inputs).sentences)
    with output.open() if output else nullcontext() as file:
        for piece in csv_pieces(model.predictions(rows, with_given=keep_columns)):
            if file:
                file.write(piece)
            else:
                print_content(piece)


def export(
    run: RunPath,
    format: Annotated[
        str, typer.Option(help=f"{', '.join(FORMATS)}; html for a replay; csv for the history; or command.")
    ],
    connections: Connections = None,
    out: OutFile = None,
    with_rows: Annotated[bool, typer.Option("--with-rows", help="Let a replay show rows of your table.")] = False,
) -> None:
    """Write a saved run's network in another format, or a replay of the run."""
    from neuro import api
    from neuro.export.runs import run_format

    format = run_format(format)
    if connections is not None and format not in FORMATS:
        raise UserError(f"--connections chooses one network, and {format} describes the whole run.")
    write = Output(out, [run]).write if out else print_content
    saved = api.load(run)
    if with_rows and format != "html":
        raise UserError(f"--with-rows applies only to html, and not to {format}.")
    if with_rows and saved.needs == "data":
        raise UserError(f"{run.name} was saved without its data, so it has no rows to show. Leave out --with-rows.")
    if format in FORMATS:
        write(saved.model(connections).export(format))
    else:
        write(saved.export(format, with_rows=with_rows))
