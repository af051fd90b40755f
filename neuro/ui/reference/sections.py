"""The Reference page's lists of activation functions, settings and data sets."""

import streamlit as st

from neuro.algorithms.catalogue import AlgorithmInfo
from neuro.algorithms.settings import as_typed
from neuro.data.builtin import BUILT_INS
from neuro.network.activations import ACTIVATIONS, HA_NEAT_POOL, VAFNN_POOL
from neuro.ui.widgets import picture, plain

_PAPERS_POOLS = {"HA-NEAT": HA_NEAT_POOL, "VAFNN": VAFNN_POOL}


def activation_cards() -> None:
    """Show each activation function with its formula, and the papers that use it."""
    st.caption("Colours go by family. The name in code is what `--set` takes.")
    grid = st.grid(min_column_width=230, border=True)
    for activation in ACTIVATIONS:
        papers = [paper for paper, pool in _PAPERS_POOLS.items() if activation.name in pool]
        grid.markdown(
            f"{picture('activations', activation.name)} **{activation.label}** `{activation.name}`  \n"
            f"{plain(activation.text)}  \n:gray[:small[From {' and '.join(papers)}]]"
        )


def settings_table(info: AlgorithmInfo) -> None:
    """Show what an algorithm is, and what each of its settings does."""
    rows = [
        {
            "Setting": f"`{setting.name}`",
            "What it does": setting.sentence,
            "Default": as_typed(setting.default).replace(",", ", "),
            "Allowed": "see Activations" if setting.choices else setting.allowed,
            "Changes in mid-run": "yes" if setting.live else "no",
        }
        for setting in info.settings.descriptions().values()
    ]
    st.caption(info.sentence)
    st.table(rows, border="horizontal")


def data_cards() -> None:
    """Show each built-in data set with its credit."""
    grid = st.grid(min_column_width=330, border=True)
    for name, built_in in BUILT_INS.items():
        grid.markdown(
            f"{picture('data', name)} **{built_in.label}** `{name}`  \n"
            f"{built_in.sentence}  \n:gray[:small[{built_in.credit}]]"
        )
