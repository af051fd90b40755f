"""The Reference page: the activation functions, every setting, and the data's credits."""

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.ui.reference.sections import activation_cards, data_cards, settings_table

with st.container(key="reference"):
    functions, *algorithms, data = st.tabs(["Activations", *(info.label for info in ALGORITHMS.values()), "Data"])
with functions:
    activation_cards()
for tab, info in zip(algorithms, ALGORITHMS.values(), strict=True):
    with tab:
        settings_table(info)
with data:
    data_cards()
