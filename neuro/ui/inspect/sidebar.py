"""The Inspect page's sidebar and heading: which run, which of its networks, and the edits so far."""

from contextlib import suppress
from typing import Any

import streamlit as st

from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.server.session import Session
from neuro.ui.inspect.context import measured
from neuro.ui.widgets import attempt, bound, plain
from neuro.views.text.scores import Part, headline, headline_to_beat, parts
from neuro.views.text.summary import size_text
from neuro.words import counted

_LISTED_RUNS, _LISTED_EDITS = 50, 6


def run_picker(session: Session, inspection: Inspection) -> None:
    recipe, current = inspection.recipe, session.current
    labels = {inspection.run_id: f"{recipe.algorithm_info.label} on {recipe.data.label}"}
    with suppress(UserError):
        labels |= {run.id: f"{run.name}, seed {run.seed}" for run in session.user_store.runs(_LISTED_RUNS)}
    labels[current.id] = "The run on the Evolve page"
    ids = dict(zip(distinct_names(labels.values()), labels, strict=True))
    shown = next(label for label, run_id in ids.items() if run_id == inspection.run_id)
    st.selectbox("Run", list(ids), **bound("inspected-run", shown, lambda label: session.inspect(ids[label])))
    if inspection.run_id == current.id and inspection.generation != current.snapshot.generation:
        st.button(
            "Catch up with the run",
            on_click=session.inspect,
            args=(current.id,),
            icon=":material/refresh:",
            width="stretch",
        )


def network_picker(inspection: Inspection) -> None:
    noun = inspection.recipe.algorithm_info.generation_noun
    groups: dict[str, dict[str, Network]] = {
        "Champion": {f"{noun} {kept.generation:,}": kept.network for kept in inspection.champions},
        "Species": {f"species {age}": best.network for age, best in enumerate(inspection.individuals[1:], 1)},
        "Front": {counted(len(network.weights), "connection"): network for network in inspection.front},
    }
    groups = {name: networks for name, networks in groups.items() if networks}
    # The memetic champion is on its front too, so the group is remembered rather than looked up.
    holders = [name for name, networks in groups.items() if inspection.base in networks.values()]
    group = next((name for name in holders if name == st.session_state.get("network-group")), holders[0])
    networks = groups[group]

    def pick(network: Network) -> None:
        inspection.base = network

    def pick_group(name: str) -> None:
        members = list(groups[name].values())
        pick(
            inspection.champions[-1].network
            if inspection.champions[-1].network in members
            else members[0 if name == "Species" else -1]
        )

    if len(groups) > 1:
        st.segmented_control(
            "Network", list(groups), required=True, width="stretch", **bound("network-group", group, pick_group)
        )
    if len(networks) > 1:
        titles = {
            "Champion": "The champion of",
            "Species": "The best of each species, oldest first",
            "Front": "The best of each size",
        }
        shown = next(label for label, network in networks.items() if network is inspection.base)
        st.select_slider(
            titles[group], list(networks), **bound(f"network-{group}", shown, lambda label: pick(networks[label]))
        )


def edit_list(session: Session, inspection: Inspection) -> None:
    edits = inspection.edits
    st.markdown("**Edits**")
    st.caption(
        "\n".join(f"{place}. {plain(edit.description)}" for place, edit in list(enumerate(edits, 1))[-_LISTED_EDITS:])
        or "None yet. Click a node or a connection to change it. The run itself never changes."
    )
    undo, evolve = st.columns([2, 3], gap="xsmall")
    undo.button("Undo", on_click=inspection.undo, disabled=not edits, width="stretch")
    kind: Any = "primary" if edits else "secondary"
    wanted = evolve.button("Evolve from here", type=kind, disabled=not inspection.run, width="stretch")
    if wanted and attempt(session.evolve_from, inspection):
        st.switch_page("pages/evolve.py")


def heading(inspection: Inspection) -> None:
    """The run's name, and the shown network's size and headlines. The Errors tab has its other scores."""
    run = inspection.run
    recipe = inspection.recipe
    facts = [size_text(inspection.network)]
    if run:
        facts += [_headline_with_change(run, inspection, part) for part in parts(run)]
        if run.problem.classifies:
            facts[-1] += f" {plain(headline_to_beat(run))}"
    with st.container(key="inspected", horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**{plain(f'{recipe.algorithm_info.label} on {recipe.data.label}')}**", width="content")
        st.markdown(" · ".join(facts), width="stretch")


def _headline_with_change(run: Run, inspection: Inspection, part: Part) -> str:
    now = headline(run, measured(run, inspection.network), part)
    before = headline(run, measured(run, inspection.base), part)
    figure = f"**{plain(now.text)}**"
    if now.text != before.text:
        colour = "red" if now.error > before.error else "green"
        figure = f":{colour}[{figure}] (was {plain(before.text)})"
    return f"{plain(now.name)} {figure}"
