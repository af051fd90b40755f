"""The tab that prunes a network, exactly or at a cost, with before and after side by side."""

from weakref import WeakKeyDictionary

import streamlit as st

from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.network.lossy_pruning import lossy_pruning_path
from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import scores_text
from neuro.ui.still_view import chart, page_theme, still_view
from neuro.ui.widgets import attempting, plain
from neuro.views.charts.front import front_chart
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.text.naming import node_names
from neuro.views.text.summary import removal_reasons, size_text
from neuro.words import counted

_SIZE = (520, 330)
_TOLERATED_RATIO = 1.1
"""The suggested size is the smallest whose training error is at most this many times the whole network's."""

_paths: WeakKeyDictionary[Network, list[Champion]] = WeakKeyDictionary()


def prune_tab(inspection: Inspection) -> None:
    """Draw the tab. Lossy pruning fits weights again, so it is offered only for a run with rows."""
    network, run = inspection.network, inspection.run_with_rows
    controls = st.container(horizontal=True, vertical_alignment="center")
    way = "Exact"
    if run:
        way = controls.segmented_control(
            "Pruning", ("Exact", "Lossy"), default="Exact", required=True, label_visibility="collapsed"
        )
    before, after = st.columns(2)
    with st.container():
        pruned = _lossy(run, network) if run and way == "Lossy" else _exact(inspection)
    is_smaller = len(pruned.weights) < len(network.weights) or len(pruned.functions) < len(network.functions)
    controls.space("stretch")
    controls.button(
        "Use the pruned network",
        type="primary",
        disabled=not is_smaller,
        on_click=attempting(_use, inspection, network, pruned),
    )
    with before:
        _captioned_diagram(inspection, "Before", network)
    with after:
        _captioned_diagram(inspection, "After", pruned)


def _use(inspection: Inspection, whole: Network, pruned: Network) -> None:
    if inspection.network is not whole:
        raise UserError("The network has been edited since it was pruned. Look at it again first.")
    inspection.edit(f"pruned to {counted(pruned.n_connections, 'connection')}", pruned)


def _captioned_diagram(inspection: Inspection, title: str, network: Network) -> None:
    facts = size_text(network)
    if run := inspection.run_that_scores:
        facts += f", {scores_text(run, network)}"
    st.caption(f"**{title}:** {plain(facts)}")
    marks = Marks(names=node_names(network))
    still_view(title.lower(), diagram(network, inspection.encoder, _SIZE, marks=marks))


def _exact(inspection: Inspection) -> Network:
    pruning = prune(inspection.network)
    if reasons := removal_reasons(pruning, inspection.network):
        st.markdown("\n".join(f"- {plain(reason)}" for reason in reasons))
    elif inspection.run_with_rows:
        st.markdown("Every part can affect an output. Lossy pruning removes those that matter least.")
    else:
        st.markdown("Every part can affect an output, so there is nothing to remove.")
    return pruning.network


def _lossy(run: Run, network: Network) -> Network:
    if network not in _paths:
        _paths[network] = _path(run, network)
    path = _paths[network]
    by_size = {step.network.n_connections: step for step in reversed(path)}
    # The suggestion, like the path, comes from the training rows alone.
    tolerated = _TOLERATED_RATIO * path[0].train_score
    suggested = min(size for size, step in by_size.items() if step.train_score <= tolerated)
    slider, drawing = st.columns([2, 3], vertical_alignment="center", gap="large")
    size = slider.select_slider("Connections", sorted(by_size), suggested) if len(by_size) > 1 else suggested
    slider.caption("Each step removes what costs least, and fits the other weights again on the training rows.")
    with drawing:
        chart(
            front_chart(path, None, by_size[size], run.task.metric, page_theme()),
            f"{run.task.metric.name.capitalize()} against connections",
            200,
        )
    return by_size[size].network


def _path(run: Run, network: Network) -> list[Champion]:
    progress = st.progress(0.0, "Pruning and fitting")
    path = []
    for smaller in lossy_pruning_path(network, run.table_task.training_rows):
        path.append(run.measure(smaller, 0))
        progress.progress(max(1 - len(smaller.weights) / max(len(network.weights), 1), 0.0), "Pruning and fitting")
    progress.empty()
    return path
