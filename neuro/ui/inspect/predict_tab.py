"""The tab that predicts for a new table."""

from typing import get_args

import streamlit as st

from neuro.data.cells.format import DateOrder, Decimal
from neuro.data.reader import NewRows
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.export.spreadsheet import to_csv
from neuro.runs.model import Model
from neuro.server.inspection import Inspection
from neuro.ui.table.sources import FORMATS
from neuro.ui.widgets import plain
from neuro.words import counted

_SHOWN_ROWS, _SHOWN_COLUMNS, _EXAMPLE_ROWS = 200, 20, 10
_SHOWN_NOTES = 5
_MOST_PROBABILITIES = 10_000_000
"""A download is held in the server's memory."""


def predict_tab(inspection: Inspection) -> None:
    """Draw the tab: an upload, its predictions and their download."""
    model = inspection.model
    upload, options = st.columns([3, 2])
    file = upload.file_uploader("A table with the same input columns, in any order", help=FORMATS)
    with options:
        read_options = _reading_options()
    if not file:
        names = list(model.formats)
        st.caption(plain(f"It needs {counted(len(names), 'column')}: {', '.join(names[:_SHOWN_COLUMNS])}"))
        if inspection.run:
            st.markdown("**For example, on its own table.** The predictions are on the left.")
            frame = inspection.run.problem.table.frame
            _show_first_rows(model, NewRows(frame, frame), _EXAMPLE_ROWS)
        return
    try:
        rows = model.read(file.getvalue(), file.name, read_options)
    except UserError as error:
        st.error(plain(str(error)))
        return
    if sentences := model.unfamiliar(rows.inputs).sentences:
        st.warning(plain(" ".join(sentences)))
    _download(model, rows)
    _show_first_rows(model, rows, _SHOWN_ROWS)


def _reading_options() -> ReadOptions:
    grid = st.grid(min_column_width=170, gap="xsmall")
    return ReadOptions(
        decimal=grid.selectbox("Decimal mark", get_args(Decimal), index=None, placeholder="as in training"),
        dates=grid.selectbox("Date order", get_args(DateOrder), index=None, placeholder="as in training"),
        encoding=grid.text_input("Encoding", placeholder="automatic").strip() or None,
        missing=tuple(grid.multiselect("Codes that mean missing", (), accept_new_options=True, placeholder="none")),
    )


def _download(model: Model, rows: NewRows) -> None:
    notes = [f"{counted(len(rows.inputs), 'row')}, with the table's own columns.", *rows.notes[:_SHOWN_NOTES]]
    fits = len(rows.inputs) * len(model.probability_names) <= _MOST_PROBABILITIES
    if not fits:
        notes.append("The probabilities are too many for a download, but neuro predict writes them.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the predictions",
            lambda: to_csv(model.predictions(rows, with_given=True, with_probabilities=fits)),
            "predictions.csv",
            type="primary",
            on_click="ignore",
        )
        st.caption(plain(" ".join(notes)), width="stretch")


def _show_first_rows(model: Model, rows: NewRows, count: int) -> None:
    first = NewRows(rows.inputs[:count], rows.given.iloc[:count, :_SHOWN_COLUMNS])
    st.dataframe(next(model.predictions(first, with_given=True)), hide_index=True, placeholder="")
