"""The Reference page: the activation functions, every setting, and the data's credits."""

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import as_typed
from neuro.data.builtin import BUILT_INS
from neuro.network.activations import ACTIVATIONS, HA_NEAT_POOL, VAFNN_POOL
from neuro.ui.widgets import picture, plain

with st.container(key="reference"):
    functions, *algorithms, data = st.tabs(["Activations", *(info.label for info in ALGORITHMS.values()), "Data"])

with functions:
    st.caption("Colours go by family. The name in code is what `--set` takes.")
    grid = st.grid(min_column_width=230, border=True)
    for activation in ACTIVATIONS:
        papers = [
            paper for paper, pool in (("HA-NEAT", HA_NEAT_POOL), ("VAFNN", VAFNN_POOL)) if activation.name in pool
        ]
        grid.markdown(
            f"{picture('activations', activation.name)} **{activation.label}** `{activation.name}`  \n"
            f"{plain(activation.text)}  \n:gray[:small[From {' and '.join(papers)}]]"
        )

for tab, info in zip(algorithms, ALGORITHMS.values(), strict=True):
    tab.caption(info.sentence)
    tab.table(
        [
            {
                "Setting": f"`{setting.name}`",
                "What it does": setting.sentence,
                "Default": as_typed(setting.default).replace(",", ", "),
                "Allowed": "see Activations" if setting.choices else setting.allowed,
                "Changes in mid-run": "yes" if setting.live else "no",
            }
            for setting in info.settings.descriptions().values()
        ],
        border="horizontal",
    )

with data:
    grid = st.grid(min_column_width=330, border=True)
    for name, built_in in BUILT_INS.items():
        grid.markdown(
            f"{picture('data', name)} **{built_in.label}** `{name}`  \n"
            f"{built_in.sentence}  \n:gray[:small[{built_in.credit}]]"
        )
