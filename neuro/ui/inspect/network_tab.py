"""The diagram, with a panel for the node or the connection that was clicked."""

from functools import partial

import streamlit as st

from neuro.network.activations import ACTIVATIONS, CODES, ZERO
from neuro.network.editing import knocked_out, shared_nodes, subnetwork, with_weight
from neuro.network.rows import BIAS
from neuro.server.inspection import Inspection
from neuro.ui.inspect.arena import arena
from neuro.ui.inspect.context import DIAGRAM_SIZE, scene_of, scores_text
from neuro.ui.still_view import still_view
from neuro.ui.widgets import attempting, bound, plain
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.pictures.neuron import function_picture, small_pictures
from neuro.views.pictures.node_output import node_picture
from neuro.views.pictures.prediction import prediction
from neuro.views.text import named_edits
from neuro.views.text.naming import node_names, slot_labels
from neuro.words import counted

_PANEL_WIDTH = 390
_MOST_OUTPUTS_FOR_SHARING = 20


def network_tab(inspection: Inspection) -> None:
    """Draw the tab: the diagram beside the picked node or connection, or else beside what the network does."""
    has_arena = inspection.run and inspection.run.task.can_replay
    picked = st.session_state.get("picked")
    left, right = st.columns([1, 1] if has_arena else [3, 2])
    with left:
        _diagram(inspection, picked)
    with right:
        with st.container(key="part", gap="xsmall"):
            _panel(inspection, picked)
        if has_arena:
            arena(inspection, "diagram")


def _panel(inspection: Inspection, picked: str | None) -> None:
    network = inspection.network
    labels = slot_labels(network, inspection.encoder)
    links = {f"{source}-{node.id}": (source, node.id) for node in network.nodes() for source, _ in node.links}
    choices = {str(node): labels[node] for node in network.node_ids.tolist()}
    if picked in links:
        choices[picked] = " → ".join(labels[end] for end in links[picked])
    st.selectbox(
        "Node",
        list(choices),
        index=None,
        format_func=lambda key: choices.get(key, ""),
        placeholder="Click a node or a connection",
        label_visibility="collapsed",
        **bound("picked-part", picked if picked in choices else None, _pick),
    )
    if picked in links:
        _link_panel(inspection, *links[picked])
    elif picked in choices:
        _node_panel(inspection, int(picked))
    elif run := inspection.run_with_rows:
        still_view("whole", prediction(network, scene_of(run), (_PANEL_WIDTH, 380)))


def _pick(key: str | None) -> None:
    st.session_state.picked = key


def _diagram(inspection: Inspection, picked: str | None) -> None:
    network = inspection.network
    labels = inspection.encoder.targets.labels
    scene = scene_of(inspection.run_with_rows) if inspection.run_with_rows else None
    with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
        output = None
        if network.n_outputs > 1:
            everything = f"All {network.n_outputs} outputs"
            choice = st.selectbox("Output", [everything, *labels], label_visibility="collapsed", width=220)
            output = labels.index(choice) if choice in labels else None
        wants_pictures = scene and scene.axes and st.toggle("A picture in each neuron", key="pictures")
    marks_shared = output is not None or 1 < network.n_outputs <= _MOST_OUTPUTS_FOR_SHARING
    shared = shared_nodes(network) if marks_shared else set()
    marks = Marks(
        names=node_names(network),
        picked=picked,
        shared=frozenset(shared),
        pictures=small_pictures(network, scene) if scene and wants_pictures else {},
        output_labels=None if output is None else [labels[output]],
    )
    shown = network if output is None else subnetwork(network, output)
    still_view(
        "diagram",
        diagram(shown, inspection.encoder, DIAGRAM_SIZE, scene.drawn[0].rows if scene else None, marks),
        on_pick=_pick,
    )


def _node_panel(inspection: Inspection, node_id: int) -> None:
    network = inspection.network
    index = network.node_ids.tolist().index(node_id)
    node = network.nodes()[index]
    name = slot_labels(network, inspection.encoder)[node_id]
    is_output = index >= len(network.functions) - network.n_outputs

    def swap(function: str) -> None:
        _set_function(inspection, node_id, function, f"{name} is {ACTIVATIONS[CODES[function]].label}")

    function, bias = st.columns(2, gap="xsmall")
    function.selectbox(
        "Function",
        list(CODES),
        format_func=lambda function: ACTIVATIONS[CODES[function]].label,
        # Probabilities come from these outputs as they are.
        disabled=is_output and network.rule in ("logistic", "softmax"),
        **bound("node-function", ACTIVATIONS[node.function].name, swap),
    )
    with bias:
        _weight_input(inspection, "Bias", BIAS, node_id)
    if not is_output and node.function != ZERO:
        _knock_out_button(inspection, node_id, name)
    if run := inspection.run_with_rows:
        scene = scene_of(run)
        pictures = (
            function_picture(network, index, scene.counted[0].rows, (_PANEL_WIDTH, 165)),
            node_picture(network, index, scene, (_PANEL_WIDTH, 205)),
        )
        still_view("node", *pictures)


def _knock_out_button(inspection: Inspection, node_id: int, name: str) -> None:
    without = knocked_out(inspection.network, node_id)
    effect = f"{counted(inspection.network.n_connections - without.n_connections, 'connection')} fewer"
    if run := inspection.run_that_scores:
        effect += f", {scores_text(run, without)}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.button(
            "Knock out", on_click=attempting(_set_function, inspection, node_id, "zero", f"{name} is knocked out")
        )
        st.caption(plain(f"Without it: {effect}."))


def _set_function(inspection: Inspection, node_id: int, function: str, description: str) -> None:
    # Another tab may have edited the network since this one was drawn, so the edit starts from what it is now.
    inspection.edit(description, named_edits.with_activation(inspection.model, node_id, function))


def _link_panel(inspection: Inspection, source: int, target: int) -> None:
    _weight_input(inspection, "Weight", source, target)
    if run := inspection.run_that_scores:
        st.caption(
            plain(f"With a weight of 0: {scores_text(run, with_weight(inspection.network, source, target, 0))}.")
        )
    if run := inspection.run_with_rows:
        still_view("whole", prediction(inspection.network, scene_of(run), (_PANEL_WIDTH, 330)))


def _weight_input(inspection: Inspection, label: str, source: int, target: int) -> None:
    node = next(node for node in inspection.network.nodes() if node.id == target)
    weight = float(f"{dict(node.links).get(source, 0):.6g}")
    st.number_input(
        label,
        step=0.1,
        format="%g",
        **bound(f"weight-{label}", weight, partial(_set_weight, inspection, source, target)),
    )


def _set_weight(inspection: Inspection, source: int, target: int, weight: float) -> None:
    edited = named_edits.with_weight(inspection.model, source, target, weight)
    labels = slot_labels(edited, inspection.encoder)
    inspection.edit(f"{labels[source]} → {labels[target]} weighs {weight:.4g}", edited)
