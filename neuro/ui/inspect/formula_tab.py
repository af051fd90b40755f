"""The tab that writes a network as a formula."""

import math

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.views.text.formula import formula_lines

_LINES_PER_PAGE = 18
"""Typesetting is slow, so a long formula comes a screenful at a time."""


def formula_tab(inspection: Inspection) -> None:
    """Draw the tab: one page of the formula."""
    lines = formula_lines(inspection.model, digits=4, width=76)
    st.caption(
        "In your own units, without the parts that cannot affect it. [ ] is 1 where what it holds is true, and else 0."
    )
    n_pages = math.ceil(len(lines) / _LINES_PER_PAGE)
    page = st.pagination(n_pages, key=f"formula-{n_pages}") if n_pages > 1 else 1
    shown = " \\\\\n".join(lines[(page - 1) * _LINES_PER_PAGE : page * _LINES_PER_PAGE])
    st.container(key="formula", gap=None).latex(f"\\begin{{aligned}}{shown}\\end{{aligned}}", width="content")
