"""The tab that lists how each champion differs from the one before."""

from functools import lru_cache

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import captioned_table
from neuro.views.text import genome

_history = lru_cache(maxsize=2)(genome.history)


def history_tab(inspection: Inspection) -> None:
    """Draw the tab: a row for each kept champion."""
    metric = inspection.metric
    scores = st.column_config.NumberColumn(format="percent" if metric.scale == "share" else "%.4g")
    formats = {
        f"Training {metric.name}": scores,
        f"Test {metric.name}": scores,
        "What changed": st.column_config.TextColumn(width="large"),
    }
    caption = "Each champion against the one before. A long run keeps only some of its champions."
    captioned_table(caption, _history(inspection.champions, metric), formats)
