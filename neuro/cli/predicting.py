"""The `predict` command."""

from pathlib import Path

import typer

from neuro.cli.options import DataArgument, RunPath, reading_options, taking
from neuro.cli.printing import tell
from neuro.data.reading.options import Reading


@taking(reading=reading_options)
def predict(run: RunPath, data: DataArgument, reading: Reading) -> None:
    """Print a saved run's predictions for a table, as CSV."""
    from neuro.data.choice import DataChoice
    from neuro.export.spreadsheet import to_csv
    from neuro.runs.run_file import read_run_file

    model, choice = read_run_file(run, run.name).model, DataChoice(data)
    table = model.conform(choice.table(), data) if choice.built_in else model.read(Path(data), choice.label, reading)
    tell(*table.notes)
    typer.echo(to_csv(model.predictions(table)), nl=False)
