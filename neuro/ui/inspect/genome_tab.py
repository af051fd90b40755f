"""The tab that lists a network's genes."""

import streamlit as st

from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import captioned_table
from neuro.ui.widgets import species_dot
from neuro.views.text import genome


def genome_tab(inspection: Inspection) -> None:
    """Draw the tab: the node genes beside the connection genes."""
    network, encoder = inspection.network, inspection.encoder
    if member := inspection.individual:
        st.markdown(f"{species_dot(member.species)} This genome belongs to species {member.species}.")
    nodes, connections = st.columns([5, 6])
    with nodes:
        captioned_table("Node genes", genome.node_genes(network, encoder))
    with connections:
        captioned_table("Connection genes", genome.connection_genes(inspection.genes(), network, encoder))
