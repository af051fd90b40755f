"""The tabs that take a network away: predicting for a new table, and exporting."""

from functools import partial
from typing import get_args

import streamlit as st

from neuro.data.reading.options import DateOrder, Decimal, Reading
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.export import FORMATS, export
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv, to_csv
from neuro.runs.inspection import Inspection
from neuro.runs.model import Model
from neuro.ui.table.sources import FORMATS as TABLE_FORMATS
from neuro.ui.widgets import plain
from neuro.views.words import counted

_SHOWN_ROWS, _SHOWN_COLUMNS, _EXAMPLE_ROWS = 200, 20, 10


def predict_tab(inspection: Inspection) -> None:
    model = inspection.model
    upload, decimal, dates = st.columns([3, 1, 1])
    file = upload.file_uploader("A table with the same input columns, in any order", help=TABLE_FORMATS)
    reading = Reading(
        decimal=decimal.selectbox("Decimal mark", get_args(Decimal), index=None, placeholder="automatic"),
        dates=dates.selectbox("Date order", get_args(DateOrder), index=None, placeholder="automatic"),
    )
    if not file:
        names = [column.name for column in model.encoder.inputs]
        st.caption(plain(f"It needs {counted(len(names), 'column')}: {', '.join(names[:_SHOWN_COLUMNS])}"))
        if inspection.run:
            st.markdown("**For example, on its own table.** The predictions are on the left.")
            _show_beside_inputs(model, Table(inspection.run.problem.table.frame[:_EXAMPLE_ROWS]))
        return
    try:
        table = model.read(file.getvalue(), file.name, reading)
    except UserError as error:
        st.error(plain(str(error)))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the predictions",
            lambda: to_csv(model.predictions(table)),
            "predictions.csv",
            type="primary",
            on_click="ignore",
        )
        st.caption(plain(" ".join([f"{counted(len(table.frame), 'row')}.", *table.notes[:5]])), width="stretch")
    _show_beside_inputs(model, Table(table.frame[:_SHOWN_ROWS]))


def _show_beside_inputs(model: Model, table: Table) -> None:
    shown = model.predictions(table).join(table.frame.iloc[:, :_SHOWN_COLUMNS], rsuffix=" (given)")
    st.dataframe(shown, hide_index=True, placeholder="")


def export_tab(inspection: Inspection) -> None:
    grid = st.grid(min_column_width=240, border=True)
    downloads = [
        (own.label, f"network{own.suffix}", own.sentence, partial(export, inspection.model, name))
        for name, own in FORMATS.items()
    ]
    history = partial(history_csv, inspection.champions)
    for label, file_name, sentence, make in (
        *downloads,
        ("History", "history.csv", "Every kept champion's errors and size.", history),
    ):
        card = grid.container(gap="xsmall")
        card.download_button(label, make, file_name, icon=":material/download:", on_click="ignore", width="stretch")
        card.caption(sentence)
    st.caption("These hold the network that is shown, with its edits. The Runs page downloads the whole run.")
    st.markdown("**The command that repeats the run**")
    if command := repeating_command(inspection.recipe, inspection.generation):
        st.code(command, language="sh", wrap_lines=True)
    else:
        st.caption(NO_COMMAND)
