"""The tab that shows how much each input matters, and how the prediction responds to one."""

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import target_picker
from neuro.ui.still_view import chart, page_theme
from neuro.views.charts import influence
from neuro.views.charts.figures import panels

_MOST_CLASSES = 8


def inputs_tab(inspection: Inspection) -> None:
    """Draw the tab, which needs the run's rows."""
    assert inspection.run_with_rows
    problem = inspection.run_with_rows.problem
    model = inspection.model
    importances = influence.importances(model, problem)
    if not importances:
        st.info("This network reads no input yet. Evolve it further, or pick a later champion.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        share = f"{len(importances):,} of {len(model.encoder.inputs):,}"
        st.caption(
            f"It reads {share} columns. A response is a mean over the others, at values that training rows have.",
            width="stretch",
        )
        if problem.classifies:
            outputs = list(range(min(model.network.n_outputs, _MOST_CLASSES)))
        else:
            outputs = [target_picker(inspection)]
        name = st.selectbox("Response to", list(importances), label_visibility="collapsed", width=240)
    theme = page_theme()
    charts = [
        influence.importance_chart(importances, problem.classifies, theme),
        influence.response_chart(model, influence.response(model, problem, name), name, outputs, theme),
    ]
    legend = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    chart(panels(charts, 2, showlegend=True, legend=legend), "Input importance and response", 480)
