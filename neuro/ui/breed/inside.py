"""One picture up close: its network, each neuron's own picture, and the download."""

from functools import partial

import streamlit as st

from neuro.network.activations import ACTIVATIONS
from neuro.server.picture_session import Grid
from neuro.tasks.pictures import PICTURES
from neuro.ui.still_view import name_figures, still_view
from neuro.ui.widgets import bound
from neuro.views.pictures.bred import (
    DOWNLOAD_SIDE,
    network_with_pictures,
    neuron_picture,
    picture_address,
    picture_download,
)
from neuro.views.text.naming import slot_labels
from neuro.views.text.summary import size_text

_DIAGRAM_SIZE = (860, 500)
_PICTURE_SIDE = 512


@st.dialog("Inside the picture", width="large")
def inside_dialog(grid: Grid, place: object) -> None:
    """Show the network of the picture at this place, from 1. Beside it is the picture, or that of a chosen neuron."""
    if not (isinstance(place, int) and 1 <= place <= len(grid.networks)):
        return
    network = grid.networks[place - 1]
    name = f"picture-{place}-generation-{grid.generation}"
    name_figures(name)
    names = slot_labels(network, PICTURES.encoder)
    labels = {str(node.id): f"{names[node.id]}: {ACTIVATIONS[node.function].label}" for node in network.nodes()}
    digest, picked = st.session_state.get("picked-neuron", (None, None))
    if digest != network.digest or picked not in labels:
        picked = None
    node = int(picked) if picked else None

    def pick(key: str | None) -> None:
        st.session_state["picked-neuron"] = (network.digest, key)

    left, right = st.columns([5, 2])
    with left:
        still_view("network", network_with_pictures(network, node, _DIAGRAM_SIZE), on_pick=pick)
    with right:
        st.selectbox(
            "Show",
            ["", *labels],
            format_func=lambda key: labels.get(key, "The whole picture"),
            label_visibility="collapsed",
            **bound("shown-neuron", picked or "", pick),
        )
        if node:
            still_view("neuron", neuron_picture(network, node, f"The output of {labels[picked]}"))
        else:
            st.image(picture_address(network, _PICTURE_SIDE), width="stretch")
        st.download_button(
            f"Download at {DOWNLOAD_SIDE:,} pixels",
            partial(picture_download, network),
            f"{name}.png",
            "image/png",
            on_click="ignore",
            icon=":material/download:",
            width="stretch",
        )
        st.caption(
            f"It has {size_text(network)}. Each neuron shows its own output at every pixel: blue is positive and "
            "orange negative. Click one to see it larger."
        )
