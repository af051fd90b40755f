"""The Inspect page's tabs, and which of them a run can have."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.errors_tab import errors_tab
from neuro.ui.inspect.export_tab import export_tab
from neuro.ui.inspect.flow_tab import flow_tab
from neuro.ui.inspect.formula_tab import formula_tab
from neuro.ui.inspect.genome_tab import genome_tab
from neuro.ui.inspect.history_tab import history_tab
from neuro.ui.inspect.inputs_tab import inputs_tab
from neuro.ui.inspect.network_tab import network_tab
from neuro.ui.inspect.predict_tab import predict_tab
from neuro.ui.inspect.prune_tab import prune_tab


class _Tab(NamedTuple):
    title: str
    draw: Callable[[Inspection], None]
    is_offered: bool = True


def inspection_tabs(inspection: Inspection) -> None:
    """Show the tabs that make sense for this run, and draw the open one."""
    has_rows = inspection.run_with_rows is not None
    every_tab = [
        _Tab("Network", network_tab),
        _Tab("Flow", flow_tab),
        _Tab("Inputs", inputs_tab, has_rows),
        _Tab("Errors", errors_tab, has_rows),
        _Tab("Formula", formula_tab),
        _Tab("Genome", genome_tab),
        _Tab("History", history_tab),
        _Tab("Prune", prune_tab),
        _Tab("Predict", predict_tab, inspection.reads_tables),
        _Tab("Export", export_tab),
    ]
    tabs = [tab for tab in every_tab if tab.is_offered]
    containers = st.tabs([tab.title for tab in tabs], key="inspect-tab", on_change="rerun")
    for tab, container in zip(tabs, containers, strict=True):
        if container.open:
            with container:
                tab.draw(inspection)
