"""Pruning, with before and after side by side: exactly, or at a price."""

from weakref import WeakKeyDictionary

import streamlit as st

from neuro.network.graph import Network
from neuro.network.lossy_pruning import lossy_pruning_path
from neuro.network.pruning import prune
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.ui.inspect.context import rows_or_notice, scores_text
from neuro.ui.still_view import chart, page_theme, still_view
from neuro.ui.widgets import plain
from neuro.views.charts.front import front_chart
from neuro.views.diagram.drawing import Marks, diagram
from neuro.views.text.naming import node_names
from neuro.views.text.summary import removal_reasons, size_text
from neuro.words import counted

_SIZE = (520, 330)
_TOLERATED = 1.1

_paths: WeakKeyDictionary[Network, list[Champion]] = WeakKeyDictionary()


def prune_tab(inspection: Inspection) -> None:
    network = inspection.network
    controls = st.container(horizontal=True, vertical_alignment="center")
    way = controls.segmented_control(
        "Pruning", ("Exact", "Lossy"), default="Exact", required=True, label_visibility="collapsed"
    )
    pictures, below = st.container(), st.container()
    if way == "Exact":
        pruning = prune(network)
        pruned = pruning.network
        with below:
            reasons = removal_reasons(pruning, network)
            st.markdown(
                "\n".join(f"- {plain(reason)}" for reason in reasons)
                or "Every part can affect an output. Lossy pruning removes those that matter least."
            )
    elif run := rows_or_notice(inspection):
        with below:
            pruned = _lossy(run, network)
    else:
        return
    controls.space("stretch")
    is_smaller = len(pruned.weights) < len(network.weights) or len(pruned.functions) < len(network.functions)
    description = f"pruned to {counted(pruned.n_connections, 'connection')}"
    controls.button(
        "Use the pruned network",
        type="primary",
        disabled=not is_smaller,
        on_click=inspection.edit,
        args=(description, pruned),
    )
    for column, title, shown in zip(pictures.columns(2), ("Before", "After"), (network, pruned), strict=True):
        with column:
            errors = f", {scores_text(inspection.run, shown)}" if inspection.run else ""
            st.caption(f"**{title}:** {size_text(shown)}{errors}")
            still_view(title.lower(), diagram(shown, inspection.encoder, _SIZE, marks=Marks(names=node_names(network))))


def _lossy(run: Run, network: Network) -> Network:
    path = _paths[network] = _paths.get(network) or _path(run, network)
    by_size = {step.network.n_connections: step for step in reversed(path)}
    # The suggestion, like the path, comes from the training rows alone.
    suggested = min(size for size, step in by_size.items() if step.train_score <= _TOLERATED * path[0].train_score)
    slider, drawing = st.columns([2, 3], vertical_alignment="center", gap="large")
    size = slider.select_slider("Connections", sorted(by_size), suggested) if len(by_size) > 1 else suggested
    slider.caption("Each step removes what costs least, and fits the other weights again on the training rows.")
    with drawing:
        chart(
            front_chart(path, None, by_size[size], run.task.metric, page_theme()),
            "Error against connections",
            200,
        )
    return by_size[size].network


def _path(run: Run, network: Network) -> list[Champion]:
    progress, path = st.progress(0.0, "Pruning and fitting"), []
    for smaller in lossy_pruning_path(network, run.table_task.training_rows):
        path.append(run.measure(smaller, 0))
        progress.progress(max(1 - len(smaller.weights) / max(len(network.weights), 1), 0.0), "Pruning and fitting")
    progress.empty()
    return path
