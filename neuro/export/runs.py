"""Every export of a saved run: its champion in any format, its history, or its command."""

from neuro.errors import UserError
from neuro.export import FORMATS, export
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv
from neuro.storage.run_file import RunFile

RUN_FORMATS = (*FORMATS, "csv", "command")


def export_run(file: RunFile, name: str) -> bytes:
    if name in FORMATS:
        return export(file.model, name)
    if name == "csv":
        return history_csv(file.checkpoint.champions.items)
    if command := repeating_command(file.checkpoint.recipe, file.checkpoint.generation):
        return f"{command}\n".encode()
    raise UserError(NO_COMMAND)
