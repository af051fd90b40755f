"""One row's numbers on their way through the network."""

from typing import Any

import pandas as pd
import streamlit as st

from neuro.data.encoder import CategoryInput, Input
from neuro.network.rows import tile_rows
from neuro.server.inspection import Inspection
from neuro.ui.inspect.network_tab import DIAGRAM_SIZE
from neuro.ui.still_view import still_view
from neuro.ui.widgets import plain
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.pictures.neuron import slot_values
from neuro.views.text.naming import node_names

_MOST_FIELDS = 40


def flow_tab(inspection: Inspection) -> None:
    model, encoder = inspection.model, inspection.encoder
    left, right = st.columns([3, 2])
    with right:
        row, number = _picked_row(inspection)
        outcome = st.container(key="outcome", gap=None)
        with st.container(height=370, border=False):
            grid = st.grid(2, gap="xsmall")
            typed = {
                column.name: _field(
                    grid.container(), column, row[column.name], f"flow-{inspection.run_id}-{number}-{slots[0]}"
                )
                for column, slots in model.used_inputs[:_MOST_FIELDS]
            }
    values = {column.name: typed.get(column.name, row[column.name]) for column in encoder.inputs}
    frame = pd.DataFrame({column.name: _as_column(column, values[column.name]) for column in encoder.inputs})
    is_untouched = all(_is_same(frame[name][0], row[name]) for name in typed)
    for name, predicted in zip(encoder.target_names[:4], model.predict(frame)[0], strict=False):
        true = f" :gray[(true: {plain(_shown(row[name]))})]" if is_untouched and pd.notna(row.get(name)) else ""
        outcome.markdown(f"{plain(name)}: **{plain(_shown(predicted))}**{true}")
    with left:
        network = inspection.network
        flowing = slot_values(network, tile_rows(encoder.encode_inputs(frame)))[0].tolist()
        marks = Marks(names=node_names(network), values=dict(zip(network.slot_ids.tolist(), flowing, strict=True)))
        still_view("flow", diagram(network, encoder, DIAGRAM_SIZE, marks=marks))
        st.caption("Each input is scaled first. A connection's width and colour show the number that it carries.")


def _picked_row(inspection: Inspection) -> tuple[dict[str, Any], int]:
    if not inspection.run:
        return {column.name: None for column in inspection.encoder.inputs}, 0
    problem = inspection.run.problem
    frame = problem.table.frame
    number = st.number_input(
        f"Row of the table, 1 to {len(frame):,}", 1, len(frame), key=f"flow-row-{inspection.run_id}"
    )
    return frame.iloc[number - 1].to_dict(), number


def _field(place: Any, column: Input, value: Any, key: str) -> Any:
    label, value = plain(column.name[:60]), None if pd.isna(value) else value
    if isinstance(column, CategoryInput):
        levels = list(dict.fromkeys(level for level in (*column.levels, *column.unmarked, value) if level is not None))
        return place.selectbox(
            label, levels, None if value is None else levels.index(value), key=key, placeholder="missing"
        )
    if column.is_date:
        limits = {"min_value": pd.Timestamp.min.ceil("D"), "max_value": pd.Timestamp.max.floor("D")}
        is_usable = value is not None and limits["min_value"] < value < limits["max_value"]
        typed = place.datetime_input(label, value if is_usable else None, key=key, **limits)
        return value if value is not None and (not is_usable or typed == value.floor("min")) else typed
    step = float(f"{column.span / 20:.1g}")
    return place.number_input(
        label, value=None if value is None else float(value), step=step, format="%.7g", key=key, placeholder="missing"
    )


def _as_column(column: Input, value: Any) -> pd.Series:
    return pd.Series([value], dtype={"number": "float64", "date": "datetime64[us]", "category": "str"}[column.kind])


def _is_same(first: Any, second: Any) -> bool:
    return bool(pd.isna(first) and pd.isna(second)) or bool(first == second)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.6g}"
