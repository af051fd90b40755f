"""The tab that predicts for a new table."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, get_args

import streamlit as st
from pandas.api.types import is_float_dtype

from neuro.data.cells.format import DateOrder, Decimal
from neuro.data.reader import NewRows
from neuro.data.reading.advice import for_page
from neuro.data.reading.columns.questions import Question
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.export.spreadsheet import to_csv
from neuro.runs.model import Model
from neuro.server.inspection import Inspection
from neuro.ui.table.reading import ask, encoding_picker, missing_codes_picker, option_words
from neuro.ui.table.sources import FORMATS
from neuro.ui.widgets import bound, file_receiver, plain
from neuro.words import counted, shortened

_SHOWN_ROWS, _SHOWN_COLUMNS, _EXAMPLE_ROWS = 200, 20, 10
_SHOWN_NOTES, _NAMED_COLUMNS, _LONGEST_NAME = 5, 12, 30
_MOST_PROBABILITIES = 10_000_000
"""A download is held in the server's memory."""


@dataclass
class _NewTable:
    """An upload and how it is read. It stays while other tabs are open, and the next upload starts afresh."""

    name: str
    content: bytes
    read_options: ReadOptions

    def read_with(self, read_options: ReadOptions) -> None:
        self.read_options = read_options

    def set_option(self, name: str, value: Any) -> None:
        self.read_options = replace(self.read_options, **{name: value})


def predict_tab(inspection: Inspection) -> None:
    """Draw the tab: an upload, its predictions and their download."""
    model = inspection.model
    table: _NewTable | None = st.session_state.get("new-table")
    upload, about = st.columns([2, 3], vertical_alignment="center")
    with upload:
        file_receiver("new-rows", "A table to predict for", _receive)
    about.caption(plain(_needs_text(model)), help=FORMATS)
    if table:
        _predictions(model, table)
    elif run := inspection.run_with_rows:
        st.markdown("**For example, on its own table**")
        frame = run.problem.table.frame
        _show_first_rows(model, NewRows(frame, frame), _EXAMPLE_ROWS)


def _receive(name: str, content: bytes) -> None:
    st.session_state["new-table"] = _NewTable(name, content, ReadOptions())


def _needs_text(model: Model) -> str:
    names = [shortened(name, _LONGEST_NAME) for name in list(model.formats)[:_NAMED_COLUMNS]]
    if len(model.formats) > _NAMED_COLUMNS:
        names.append(f"and {len(model.formats) - _NAMED_COLUMNS:,} more")
    return f"Upload a table with the input columns, in any order: {', '.join(names)}."


def _predictions(model: Model, table: _NewTable) -> None:
    bar = st.container(horizontal=True, vertical_alignment="center")
    title = bar.container()
    with bar.popover("How it is read"):
        _reading_options(table)
    try:
        rows = model.read(table.content, table.name, table.read_options)
    except UserError as error:
        title.markdown(f"**{plain(table.name)}**")
        if isinstance(error, Question) and error.answers:
            ask(error, table.read_with)
            st.caption(
                "The predictions are shown once this is settled. You can also mend the file and upload it again."
            )
        else:
            st.error(plain(for_page(str(error))))
        return
    size = counted(len(rows.inputs), "row")
    if len(rows.inputs) > _SHOWN_ROWS:
        size += f", of which the first {_SHOWN_ROWS} are shown"
    title.markdown(f"**{plain(table.name)}** · {size}")
    has_room = len(rows.inputs) * len(model.probability_names) <= _MOST_PROBABILITIES
    bar.download_button(
        "Download the predictions",
        lambda: to_csv(model.predictions(rows, with_given=True, with_probabilities=has_room)),
        "predictions.csv",
        type="primary",
        on_click="ignore",
    )
    if sentences := model.unfamiliar(rows.inputs).sentences:
        st.warning("\n".join(f"- {plain(sentence)}" for sentence in sentences))
    notes = list(rows.notes[:_SHOWN_NOTES])
    if not has_room:
        notes.append("The probabilities are too many for a download, but neuro predict writes them.")
    if notes:
        st.caption(plain(for_page(" ".join(notes))))
    _show_first_rows(model, rows, _SHOWN_ROWS)


def _reading_options(table: _NewTable) -> None:
    chosen = table.read_options
    for label, name, options in (("Decimal mark", "decimal", Decimal), ("Date order", "dates", DateOrder)):
        st.selectbox(
            label,
            get_args(options),
            index=None,
            format_func=option_words,
            placeholder="as in training",
            **bound(f"new-{name}", getattr(chosen, name), partial(table.set_option, name)),
        )
    encoding_picker("new-encoding", chosen.encoding, "automatic", partial(table.set_option, "encoding"))
    missing_codes_picker("new-missing", chosen.missing, partial(table.set_option, "missing"))


def _show_first_rows(model: Model, rows: NewRows, count: int) -> None:
    first = NewRows(rows.inputs[:count], rows.given.iloc[:count, :_SHOWN_COLUMNS])
    shown = next(model.predictions(first, with_given=True))
    targets = shown.columns[: len(model.encoder.target_names)]
    formats: dict[str, Any] = {}
    for name in targets:
        label = f"{name} (predicted)"
        if is_float_dtype(shown[name]):
            formats[name] = st.column_config.NumberColumn(label, format="%.7g")
        else:
            formats[name] = st.column_config.Column(label)
    st.dataframe(shown, hide_index=True, placeholder="", column_config=formats)
