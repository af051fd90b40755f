"""The `predict` command."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from neuro.cli.options import DataArgument, RunPath, read_options_of, taking
from neuro.cli.printing import print_content, tell
from neuro.data.reading.options import ReadOptions
from neuro.writing import Output


@taking(read_options=read_options_of)
def predict(
    run: RunPath,
    data: DataArgument,
    read_options: ReadOptions,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="By default, standard output.")] = None,
    keep_columns: Annotated[bool, typer.Option("--keep-columns", help="Also write the table's own columns.")] = False,
) -> None:
    """Write a saved run's predictions for a table, as CSV."""
    from neuro.data.choice import DataChoice
    from neuro.export.spreadsheet import csv_pieces
    from neuro.storage.run_file import read_run_file

    output = Output(out, [run, Path(data)]) if out else None
    model, choice = read_run_file(run, run.name).model, DataChoice(data)
    rows = (
        model.read_frame(choice.table().frame)
        if choice.built_in
        else model.read(Path(data), choice.label, read_options)
    )
    tell(*rows.notes, *model.unfamiliar(rows.inputs).sentences)
    with output.open() if output else nullcontext() as file:
        for piece in csv_pieces(model.predictions(rows, with_given=keep_columns)):
            if file:
                file.write(piece)
            else:
                print_content(piece)
