"""The tab that writes a network as a formula."""

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.views.text.formula import formula_pages

_LINES_PER_PAGE = 18
"""Typesetting is slow, so a long formula comes a screenful at a time."""


def formula_tab(inspection: Inspection) -> None:
    """Draw the tab: one page of the formula."""
    pages = formula_pages(inspection.model, digits=4, width=76, height=_LINES_PER_PAGE)
    st.caption(
        "In your own units, without the parts that cannot affect it. [ ] is 1 where what it holds is true, and else 0."
    )
    page = st.pagination(len(pages), key=f"formula-{len(pages)}") if len(pages) > 1 else 1
    shown = pages[page - 1]
    st.container(key="formula", gap=None).latex(f"\\begin{{aligned}}{shown}\\end{{aligned}}", width="content")
