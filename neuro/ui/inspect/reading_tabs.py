"""The tabs that only show: the genome, the champion's history, the inputs' influence and the formula."""

from functools import lru_cache

import streamlit as st

from neuro.runs.inspection import Inspection
from neuro.ui.inspect.context import rows_or_notice, scene_of
from neuro.ui.still_view import still_view
from neuro.ui.widgets import chart, page_ink
from neuro.views import genome, influence
from neuro.views.formula import formula_lines
from neuro.views.prediction import prediction

_TABLE_HEIGHT = 540
_MOST_FORMULA_LINES = 160
_RESPONSES = 3

_history = lru_cache(maxsize=2)(genome.history)


def genome_tab(inspection: Inspection) -> None:
    network, encoder = inspection.network, inspection.encoder
    nodes, connections = st.columns([5, 6])
    nodes.caption("Node genes")
    nodes.dataframe(genome.node_genes(network, encoder), hide_index=True, height=_TABLE_HEIGHT)
    connections.caption("Connection genes")
    connections.dataframe(
        genome.connection_genes(inspection.genes(), network, encoder), hide_index=True, height=_TABLE_HEIGHT
    )


def history_tab(inspection: Inspection) -> None:
    st.caption("Each champion against the one before. A long run keeps only some of its champions.")
    errors = st.column_config.NumberColumn(format="%.4g" if inspection.base.rule == "value" else "percent")
    formats = {
        "Training error": errors,
        "Test error": errors,
        "What changed": st.column_config.TextColumn(width="large"),
    }
    st.dataframe(_history(inspection.champions), hide_index=True, height=_TABLE_HEIGHT, column_config=formats)


def inputs_tab(inspection: Inspection) -> None:
    if not (run := rows_or_notice(inspection)):
        return
    model, problem, ink, labels = inspection.model, run.problem, page_ink(), inspection.encoder.targets.labels
    if not (rises := influence.importances(model, problem)):
        st.info("This network reads no input yet. Evolve it further, or pick a later champion.")
        return
    left, right = st.columns(2)
    with left:
        st.caption(f"Which inputs matter. It reads {len(rises):,} of {len(model.encoder.inputs):,} columns.")
        chart(influence.importance_chart(rises, problem.classifies, ink), "How much each input matters", 270)
    with right:
        outputs = list(range(min(len(labels), 8)))
        if problem.classifies:
            st.caption("Confusion")
            still_view("confusion", prediction(model.network, scene_of(run), (500, 270), against_truth=True))
        else:
            target = (
                st.selectbox("Target", labels, label_visibility="collapsed")
                if len(labels) > 1
                else st.caption("Residuals")
            )
            outputs = [labels.index(target) if isinstance(target, str) else 0]
            chart(
                influence.residual_chart(model.network, scene_of(run), outputs[0], ink),
                "Residuals against predictions",
                260,
            )
    st.caption("The response to one input, averaged over the others")
    for place, column in enumerate(st.columns(_RESPONSES)[: len(rises)]):
        with column:
            name = st.selectbox(f"Input {place + 1}", list(rises), index=place, label_visibility="collapsed")
            found = influence.response(model, problem, name)
            chart(influence.response_chart(model, found, name, outputs, ink), f"Response chart {place + 1}", 190)


def formula_tab(inspection: Inspection) -> None:
    lines = formula_lines(inspection.model, digits=4, width=76)
    st.caption(
        "In your own units, without the parts that cannot affect it. [ ] is 1 where what it holds is true, and else 0."
    )
    with st.container(key="formula", gap=None):
        st.latex("\\begin{aligned}" + " \\\\\n".join(lines[:_MOST_FORMULA_LINES]) + "\\end{aligned}", width="content")
    if len(lines) > _MOST_FORMULA_LINES:
        st.caption(f"{len(lines) - _MOST_FORMULA_LINES:,} more lines are in the LaTeX export.")
