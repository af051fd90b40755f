"""The tabs that take a network away: predicting for a new table, and exporting."""

from functools import partial
from typing import get_args

import streamlit as st

from neuro.data.reading.options import DateOrder, Decimal, Reading
from neuro.errors import UserError
from neuro.export import FORMATS, export
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv, to_csv
from neuro.runs.inspection import Inspection
from neuro.ui.table.sources import FORMATS as TABLE_FORMATS
from neuro.ui.widgets import plain
from neuro.views.words import counted

_SHOWN_ROWS, _SHOWN_COLUMNS = 200, 20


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
        return
    try:
        table = model.read(file.getvalue(), file.name, reading)
    except UserError as error:
        st.error(plain(str(error)))
        return
    predictions = model.predictions(table)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the predictions",
            partial(to_csv, predictions),
            "predictions.csv",
            type="primary",
            on_click="ignore",
        )
        st.caption(plain(" ".join([f"{counted(len(predictions), 'row')}.", *table.notes[:5]])), width="stretch")
    shown = predictions[:_SHOWN_ROWS].join(table.frame.iloc[:_SHOWN_ROWS, :_SHOWN_COLUMNS], rsuffix=" (input)")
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
