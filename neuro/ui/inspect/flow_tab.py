"""The tab that follows one row, or one observation, through the network."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from neuro.data.encoder import CategoryInput, Input
from neuro.network.rows import tile_rows
from neuro.runs.model import Model
from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import DIAGRAM_SIZE
from neuro.ui.still_view import still_view
from neuro.ui.widgets import plain
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.pictures.neuron import slot_values
from neuro.views.text.naming import node_names

_MOST_FIELDS, _MOST_TARGETS = 40, 4
_DTYPES = {"number": "float64", "date": "datetime64[us]", "category": "str"}
_DATE_LIMITS = (pd.Timestamp.min.ceil("D"), pd.Timestamp.max.floor("D"))


def flow_tab(inspection: Inspection) -> None:
    """Draw the tab: a field for each input that is read, and the numbers that they send through the diagram."""
    left, right = st.columns([3, 2])
    with right:
        row, row_number = _starting_row(inspection)
        outcome = st.container(key="outcome", gap=None)
        typed = _fields(inspection, row, row_number)
    values = row | typed
    frame = pd.DataFrame(
        {
            column.name: pd.Series([values[column.name]], dtype=_DTYPES[column.kind])
            for column in inspection.encoder.inputs
        }
    )
    is_untouched = all(_is_same(frame[name][0], row[name]) for name in typed)
    with outcome:
        _outputs(inspection, frame, true_values=row if is_untouched else {})
    with left:
        _diagram(inspection, frame)


def _starting_row(inspection: Inspection) -> tuple[dict[str, Any], int]:
    """Return the values that the fields start with, and the number of the row that they come from, or 0."""
    names = [column.name for column in inspection.encoder.inputs]
    if not inspection.reads_tables:
        st.caption("Type an observation. Only the inputs that the network reads are listed.")
        return dict.fromkeys(names, 0.0), 0
    if not inspection.run_with_rows:
        return dict.fromkeys(names), 0
    frame = inspection.run_with_rows.problem.table.frame
    number = st.number_input(
        f"Row of the table, 1 to {len(frame):,}", 1, len(frame), key=f"flow-row-{inspection.run_id}"
    )
    return frame.iloc[number - 1].to_dict(), number


def _fields(inspection: Inspection, row: dict[str, Any], row_number: int) -> dict[str, Any]:
    typed = {}
    with st.container(height=370, border=False):
        grid = st.grid(2, gap="xsmall")
        for column, slots in inspection.model.used_inputs[:_MOST_FIELDS]:
            value = None if pd.isna(row[column.name]) else row[column.name]
            with grid.container():
                typed[column.name] = _field(column, value, f"flow-{inspection.run_id}-{row_number}-{slots[0]}")
    return typed


def _field(column: Input, value: Any, key: str) -> Any:
    label = plain(column.name[:60])
    if isinstance(column, CategoryInput):
        levels = list(dict.fromkeys(level for level in (*column.levels, *column.unmarked, value) if level is not None))
        return st.selectbox(
            label, levels, None if value is None else levels.index(value), key=key, placeholder="missing"
        )
    if column.is_date:
        return _date_field(label, value, key)
    step = float(f"{column.span / 20:.1g}")
    return st.number_input(
        label, value=None if value is None else float(value), step=step, format="%.7g", key=key, placeholder="missing"
    )


def _date_field(label: str, value: pd.Timestamp | None, key: str) -> Any:
    earliest, latest = _DATE_LIMITS
    can_be_shown = value is not None and earliest < value < latest
    typed = st.datetime_input(label, value if can_be_shown else None, key=key, min_value=earliest, max_value=latest)
    # The widget drops seconds, so a date that was not changed is taken from the row.
    if value is not None and (not can_be_shown or typed == value.floor("min")):
        return value
    return typed


def _outputs(inspection: Inspection, frame: pd.DataFrame, true_values: dict[str, Any]) -> None:
    results = _results(inspection.model, frame)
    for name, predicted in zip(inspection.encoder.target_names[:_MOST_TARGETS], results, strict=False):
        text = f"{plain(name)}: **{plain(_shown(predicted))}**"
        if pd.notna(true_values.get(name)):
            text += f" :gray[(true: {plain(_shown(true_values[name]))})]"
        st.markdown(text)


def _results(model: Model, frame: pd.DataFrame) -> np.ndarray:
    """Return an agent's action, which may be clipped, or else the prediction for each target."""
    if model.encoder.actions:
        model.reset()
        return np.ravel(model.act(frame.iloc[0].tolist()))
    return model.predict(frame)[0]


def _diagram(inspection: Inspection, frame: pd.DataFrame) -> None:
    network, encoder = inspection.network, inspection.encoder
    values = slot_values(network, tile_rows(encoder.encode_inputs(frame)))[0].tolist()
    marks = Marks(names=node_names(network), values=dict(zip(network.slot_ids.tolist(), values, strict=True)))
    still_view("flow", diagram(network, encoder, DIAGRAM_SIZE, marks=marks))
    scaled = "Each input" if inspection.reads_tables else "An input with a known range"
    caption = f"{scaled} is scaled first. A connection's width and colour show the number that it carries."
    if network.is_recurrent:
        caption += " This is an episode's first step, so connections from the step before carry 0."
    st.caption(caption)


def _is_same(first: Any, second: Any) -> bool:
    return bool(pd.isna(first) and pd.isna(second)) or bool(first == second)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.6g}"
