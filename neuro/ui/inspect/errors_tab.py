"""The tab that shows where a network goes wrong."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import captioned_table, scene_of, target_picker
from neuro.ui.still_view import chart, page_theme, still_view
from neuro.ui.widgets import plain
from neuro.views.charts.influence import residual_chart
from neuro.views.pictures.prediction import prediction
from neuro.views.text.scores import probability_texts, recall_text, score_texts, scores

_scores = lru_cache(maxsize=2)(scores)


def errors_tab(inspection: Inspection) -> None:
    """Draw the tab, which needs the run's rows: the scores, above the confusion matrix or the residuals."""
    run, network = inspection.run_with_rows, inspection.network
    assert run
    found = _scores(run, network)
    texts = [*score_texts(run, network), *probability_texts(found)]
    st.markdown(plain(f"On the {found['scored_rows']} rows: {' · '.join(texts)}"))
    if not run.problem.classifies:
        residuals = residual_chart(network, scene_of(run), target_picker(inspection), page_theme())
        chart(residuals, "Residuals against predictions", 470)
        return
    matrix, recalls = st.columns([3, 1])
    with matrix:
        still_view("confusion", prediction(network, scene_of(run), (680, 400), against_truth=True))
    with recalls:
        rows = pd.DataFrame({"Class": found["classes"], "Recall": map(recall_text, found["recall"].values())})
        captioned_table(f"Recall is the share of a class's {found['scored_rows']} rows that get its label.", rows)
