"""The Reference page: the activation functions, every setting, the data's credits and the worlds."""

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.ui.reference.sections import activation_cards, data_cards, settings_table, world_cards

with st.container(key="reference"):
    functions, *algorithms, data, worlds = st.tabs(
        ["Activations", *(info.label for info in ALGORITHMS.values()), "Data", "Worlds"]
    )
with functions:
    activation_cards()
for tab, info in zip(algorithms, ALGORITHMS.values(), strict=True):
    with tab:
        settings_table(info)
with data:
    data_cards()
with worlds:
    world_cards()
