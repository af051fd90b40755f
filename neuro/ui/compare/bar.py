"""The bar above an experiment's results: which experiment is shown, and what can be done with it."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import streamlit as st

from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key
from neuro.experiments.statistics import Results
from neuro.export.spreadsheet import to_csv
from neuro.server.compare_state import CompareState
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.ui.widgets import attempt, attempting, bound, plain
from neuro.views.text.standings import replicate_table


def experiment_bar(
    session: Session, experiment_session: ExperimentSession, state: CompareState, experiment: Experiment | None
) -> None:
    """Show the choice of stored experiments, and the buttons for the shown one."""
    labels = {}
    with suppress(UserError):
        for listing in experiment_session.listings():
            labels[listing.id] = f"{listing.title} · {datetime.fromtimestamp(listing.created):%Y-%m-%d %H:%M}"
    if experiment:
        labels.setdefault(experiment.id, experiment.plan.title)
    if not labels:
        return
    # The oldest of a name keeps it, so that a new experiment never takes over a label that another tab shows.
    oldest_first = list(reversed(labels))
    labels.update(zip(oldest_first, distinct_names(map(labels.__getitem__, oldest_first)), strict=True))
    ids = {label: experiment_id for experiment_id, label in labels.items()}

    def show(label: str | None) -> None:
        if label in ids:
            state.experiment_id = ids[label]

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.selectbox(
            "Stored experiments",
            list(ids),
            index=None,
            placeholder="Stored experiments",
            label_visibility="collapsed",
            **bound("experiment", labels[experiment.id] if experiment else None, show),
        )
        if experiment:
            _buttons(session, experiment_session, state, experiment)


def _buttons(
    session: Session, experiment_session: ExperimentSession, state: CompareState, experiment: Experiment
) -> None:
    if experiment.is_running:
        st.button("Cancel", on_click=experiment_session.runner.stop, args=(experiment.id,))
    elif experiment.pending:
        st.button("Resume", type="primary", on_click=attempting(experiment_session.resume, experiment.id))
    if st.button("Open a replicate", disabled=not experiment.outcomes and not experiment.is_running):
        _open_replicate(session, experiment_session, experiment)
    st.download_button(
        "CSV",
        lambda: to_csv(replicate_table(Results.of(experiment.plan, experiment.outcomes))),
        "replicates.csv",
        icon=":material/download:",
        on_click="ignore",
    )
    if st.button("Delete"):
        _confirm_deletion(experiment_session, state, experiment)


@st.dialog("Open a replicate")
def _open_replicate(session: Session, experiment_session: ExperimentSession, experiment: Experiment) -> None:
    plan = experiment.plan
    results = Results.of(plan, experiment.outcomes)
    standings = {standing.contestant.label: standing for standing in results.networks}
    standing = standings[st.selectbox("Contestant", list(standings))]
    values, losses = standing.values(results.measure), results.losses(standing)
    replicates = {}
    for number in sorted(losses, key=losses.__getitem__):
        repeat, fold = divmod(number, plan.folds)
        name = f"repeat {repeat + 1}" if plan.shared_task else f"repeat {repeat + 1}, fold {fold + 1}"
        replicates[f"{name}: {results.metric.text(values[number])}"] = number
    # With a key, the choice stays when more replicates have finished.
    chosen = st.selectbox("Replicate, best first", list(replicates), key=f"replicate-{experiment.id}-{standing.place}")
    key = Key(standing.place, replicates[chosen] if chosen else 0)

    def inspect() -> None:
        file = experiment_session.runner.store.replicate_file(experiment, key)
        session.inspector.inspect_file(f"{experiment.id}-{key.contestant}-{key.number}", file)

    def evolve() -> None:
        recipe = plan.recipe(key).with_budget(plan.generations, None)
        # With its own seed, a replicate on no fold is repeated exactly.
        seed = recipe.seed if recipe.fold is None else plan.seed
        session.start(replace(recipe, data=plan.choice(experiment.unpacked_table()), seed=seed, fold=None))

    left, right = st.columns(2)
    if left.button("Inspect it", type="primary", disabled=not chosen, width="stretch"):
        if attempt(inspect):
            st.switch_page("pages/inspect_network.py")
        st.rerun()
    if right.button("Evolve with its settings", width="stretch"):
        if attempt(evolve):
            st.switch_page("pages/evolve.py")
        st.rerun()


@st.dialog("Delete for good?")
def _confirm_deletion(experiment_session: ExperimentSession, state: CompareState, experiment: Experiment) -> None:
    st.markdown(plain(f"{experiment.plan.title}, with all its replicates."))
    if st.button("Delete the experiment", type="primary"):
        if attempt(experiment_session.delete, experiment.id):
            state.experiment_id = None
        st.rerun()
