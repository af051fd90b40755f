"""The Inspect page's sidebar: which run, which of its networks, and the edits so far."""

from contextlib import suppress
from typing import NamedTuple

import streamlit as st

from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.server.inspection import Inspection
from neuro.server.session import Session
from neuro.ui.inspect.address import catch_up, show_network, show_run
from neuro.ui.widgets import attempt, attempting, bound, plain
from neuro.words import counted

_LISTED_RUNS, _LISTED_EDITS = 50, 6


class _Group(NamedTuple):
    """Networks of one kind to pick from, by label."""

    title: str
    networks: dict[str, Network]
    first_shown: int

    def label_of(self, network: Network) -> str | None:
        """Return the label of the member that equals a network. A species' best is often a copy of the champion."""
        return next((label for label, member in self.networks.items() if member.digest == network.digest), None)


def run_picker(session: Session, inspection: Inspection) -> None:
    """Show the choice of run, and a button that catches up with the current one if it has moved on."""
    recipe, current = inspection.recipe, session.current
    labels = {inspection.run_id: f"{recipe.algorithm_info.label} on {recipe.data.label}"}
    with suppress(UserError):
        edited = session.inspector.edited_runs()
        for run in session.user_store.runs(_LISTED_RUNS):
            if not run.is_picked_by_hand:
                labels[run.id] = f"{run.name}, seed {run.seed}{', with edits' if run.id in edited else ''}"
    labels[current.id] = "The run on the Evolve page"
    ids = dict(zip(distinct_names(labels.values()), labels, strict=True))
    shown = next(label for label, run_id in ids.items() if run_id == inspection.run_id)
    st.selectbox("Run", list(ids), **bound("inspected-run", shown, lambda label: show_run(session, ids[label])))
    latest = current.snapshot
    # The first networks get their scores without a new generation.
    has_moved_on = latest.generation != inspection.generation or latest.champions[-1] is not inspection.champions[-1]
    if inspection.run_id == current.id and has_moved_on:
        st.button(
            "Catch up with the run",
            on_click=attempting(catch_up, session, current.id),
            icon=":material/refresh:",
            width="stretch",
        )
    if inspection.reads_tables and not inspection.run_with_rows:
        st.caption("It was saved without its rows. Upload its file with the data to get the tabs that need them.")


def network_picker(inspection: Inspection) -> None:
    """Show the choice between the run's champions, the best of its species and its front."""
    groups = _network_groups(inspection)
    # The champion may be on the front too, so the group is remembered rather than looked up.
    holders = [name for name, group in groups.items() if group.label_of(inspection.base)]
    remembered = st.session_state.get("network-group", "Picked")
    name = str(remembered) if remembered in holders else next(iter(holders), None)

    def pick_group(name: str) -> None:
        champion = inspection.champions[-1].network
        group = groups[name]
        first = champion if group.label_of(champion) else list(group.networks.values())[group.first_shown]
        show_network(inspection, first.digest)

    # An edited network may be one that the run no longer has.
    if len(groups) > 1 or name is None:
        st.segmented_control(
            "Network", list(groups), required=True, width="stretch", **bound("network-group", name, pick_group)
        )
    if name and len(groups[name].networks) > 1:
        _network_slider(inspection, name, groups[name])
    if inspection.member_label:
        st.caption(plain(f"{inspection.member_label}."))


def _network_slider(inspection: Inspection, name: str, group: _Group) -> None:
    def pick(label: str) -> None:
        show_network(inspection, group.networks[label].digest)

    shown = group.label_of(inspection.base)
    st.select_slider(group.title, list(group.networks), **bound(f"network-{name}", shown, pick))


def _network_groups(inspection: Inspection) -> dict[str, _Group]:
    noun = inspection.recipe.algorithm_info.generation_noun
    champions = {f"{noun} {champion.generation:,}": champion.network for champion in inspection.champions}
    species = {f"species {best.species}": best.network for best in inspection.individuals[1:]}
    front = {counted(len(network.weights), "connection"): network for network in inspection.front}
    member = {"picked": inspection.member.network} if inspection.member else {}
    groups = {
        "Champion": _Group("The champion of", champions, first_shown=-1),
        "Species": _Group("The best of each species, oldest first", species, first_shown=0),
        "Front": _Group("The best of each size", front, first_shown=-1),
        "Picked": _Group("Picked from the population", member, first_shown=0),
    }
    return {name: group for name, group in groups.items() if group.networks}


def edit_list(session: Session, inspection: Inspection) -> None:
    """Show the latest edits, with the buttons that undo one and that evolve from the edited network."""
    edits = inspection.edits
    lines = [f"{place}. {plain(edit.description)}" for place, edit in enumerate(edits, 1)]
    st.markdown("**Edits**")
    _edited_picker(inspection)
    if lines:
        st.caption("\n".join(lines[-_LISTED_EDITS:]))
    else:
        st.caption("This network has none. Click a node or a connection to change it. The run itself never changes.")
    _storage_note(inspection)
    undo, evolve = st.columns([2, 3], gap="xsmall")
    undo.button("Undo", on_click=inspection.undo, disabled=not edits, width="stretch")
    is_wanted = evolve.button(
        "Evolve from here", type="primary" if edits else "secondary", disabled=not inspection.run, width="stretch"
    )
    if is_wanted and attempt(session.evolve_from, inspection):
        st.switch_page("pages/evolve.py")


def _edited_picker(inspection: Inspection) -> None:
    """Offer the run's edited networks, latest first, if there is any besides the one that is shown."""
    edited = inspection.run_edits.networks
    if not edited.keys() - {inspection.base.digest}:
        return
    labels = distinct_names(f"{network.origin}: {counted(len(network.edits), 'edit')}" for network in edited.values())
    digests = dict(zip(reversed(labels), reversed(edited), strict=True))
    shown = next((label for label, digest in digests.items() if digest == inspection.base.digest), None)
    st.selectbox(
        "Edited networks",
        list(digests),
        index=None,
        placeholder=f"Go back to {counted(len(edited), 'edited network')}",
        label_visibility="collapsed",
        **bound("edited-network", shown, lambda label: show_network(inspection, digests.get(label, ""))),
    )


def _storage_note(inspection: Inspection) -> None:
    run_edits = inspection.run_edits
    if run_edits.why_unsaved:
        st.warning(plain(f"The edits are not stored yet. {run_edits.why_unsaved} Export keeps the edited network."))
    elif inspection.edits and run_edits.stored_id != inspection.run_id:
        st.caption("Your edits are stored with a copy of this run, on the Runs page.")
