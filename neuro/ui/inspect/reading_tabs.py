"""The tabs that only show: the genome, the champion's history, the inputs' influence and the formula."""

import math
from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import rows_or_notice, scene_of, scores_of
from neuro.ui.still_view import chart, page_theme, still_view
from neuro.ui.widgets import plain
from neuro.views.charts import influence
from neuro.views.charts.figures import panels
from neuro.views.pictures.prediction import prediction
from neuro.views.text import genome
from neuro.views.text.formula import formula_lines
from neuro.views.text.scores import probability_texts, recall_text, score_texts

_TABLE_HEIGHT, _TABLE_ROWS = 540, 14
_FORMULA_LINES = 18

_history = lru_cache(maxsize=2)(genome.history)


def genome_tab(inspection: Inspection) -> None:
    network, encoder = inspection.network, inspection.encoder
    nodes, connections = st.columns([5, 6])
    with nodes:
        _table("Node genes", genome.node_genes(network, encoder))
    with connections:
        _table("Connection genes", genome.connection_genes(inspection.genes(), network, encoder))


def history_tab(inspection: Inspection) -> None:
    errors = st.column_config.NumberColumn(format="%.4g" if inspection.base.rule == "value" else "percent")
    formats = {
        "Training error": errors,
        "Test error": errors,
        "What changed": st.column_config.TextColumn(width="large"),
    }
    caption = "Each champion against the one before. A long run keeps only some of its champions."
    _table(caption, _history(inspection.champions), formats)


def _table(caption: str, rows: pd.DataFrame, formats: dict[str, Any] | None = None) -> None:
    st.caption(caption)
    st.dataframe(
        rows, hide_index=True, height=_TABLE_HEIGHT if len(rows) > _TABLE_ROWS else "content", column_config=formats
    )


def inputs_tab(inspection: Inspection) -> None:
    if not (run := rows_or_notice(inspection)):
        return
    model, problem, theme = inspection.model, run.problem, page_theme()
    if not (rises := influence.importances(model, problem)):
        st.info("This network reads no input yet. Evolve it further, or pick a later champion.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            f"It reads {len(rises):,} of {len(model.encoder.inputs):,} columns. A response is a mean over the others.",
            width="stretch",
        )
        outputs = list(range(min(model.network.n_outputs, 8))) if problem.classifies else [_target(inspection)]
        name = st.selectbox("Response to", list(rises), label_visibility="collapsed", width=240)
    response = influence.response_chart(model, influence.response(model, problem, name), name, outputs, theme)
    both = panels(
        [influence.importance_chart(rises, problem.classifies, theme), response], 2, showlegend=len(outputs) > 1
    )
    chart(both, "How much each input matters, and the response to one", 480)


def errors_tab(inspection: Inspection) -> None:
    """The network's scores, above its confusion matrix and recalls, or its residuals."""
    if not (run := rows_or_notice(inspection)):
        return
    found = scores_of(run, inspection.network)
    texts = [*score_texts(run, inspection.network), *probability_texts(found)]
    st.markdown(plain(f"On the {found['scored_rows']} rows: {' · '.join(texts)}"))
    if run.problem.classifies:
        matrix, recalls = st.columns([3, 1])
        with matrix:
            still_view("confusion", prediction(inspection.network, scene_of(run), (680, 400), against_truth=True))
        with recalls:
            rows = pd.DataFrame({"Class": found["classes"], "Recall": map(recall_text, found["recall"].values())})
            _table(f"Recall is the share of a class's {found['scored_rows']} rows that get its label.", rows)
    else:
        residuals = influence.residual_chart(inspection.network, scene_of(run), _target(inspection), page_theme())
        chart(residuals, "Residuals against predictions", 470)


def _target(inspection: Inspection) -> int:
    labels = inspection.encoder.targets.labels
    return (
        labels.index(st.selectbox("Target", labels, label_visibility="collapsed", width=240)) if len(labels) > 1 else 0
    )


def formula_tab(inspection: Inspection) -> None:
    lines = formula_lines(inspection.model, digits=4, width=76)
    st.caption(
        "In your own units, without the parts that cannot affect it. [ ] is 1 where what it holds is true, and else 0."
    )
    # Typesetting is slow, so a long formula comes a screenful at a time.
    n_pages = math.ceil(len(lines) / _FORMULA_LINES)
    page = st.pagination(n_pages, key=f"formula-{n_pages}") if n_pages > 1 else 1
    shown = " \\\\\n".join(lines[(page - 1) * _FORMULA_LINES : page * _FORMULA_LINES])
    st.container(key="formula", gap=None).latex(f"\\begin{{aligned}}{shown}\\end{{aligned}}", width="content")
