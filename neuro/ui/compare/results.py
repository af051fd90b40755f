"""The Compare page's main area: an experiment's progress and results."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime

import streamlit as st

from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.experiments.experiment import Experiment
from neuro.experiments.plan import Key
from neuro.experiments.presets import PRESETS
from neuro.experiments.statistics import Results
from neuro.export.spreadsheet import to_csv
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.storage.tables import unpack_frame
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import attempt, attempting, bound, plain
from neuro.views.charts import comparison
from neuro.views.text.standings import failure_sentences, replicate_table, summary_html, verdict_sentences
from neuro.words import duration_text

_REFRESH_SECONDS = 1.0
_CHART_HEIGHT = 490
_CHARTS = {
    "Curves": (comparison.curves_chart, "Median errors and sizes over the generations, with quartile bands"),
    "Box plots": (comparison.boxes_chart, "Each contestant's spread of errors and sizes"),
    "Error against size": (comparison.size_chart, "Every replicate's error against its connections"),
    "Activations": (comparison.activations_chart, "The share of each function among hidden nodes"),
    "Heat map": (comparison.heat_map, "The median at each pair of settings"),
}


def experiment_bar(session: Session, experiment_session: ExperimentSession) -> None:
    experiment, labels = experiment_session.shown, {}
    with suppress(UserError):
        labels = {
            own.id: f"{own.title} · {datetime.fromtimestamp(own.created):%Y-%m-%d %H:%M}"
            for own in experiment_session.listings()
        }
    if experiment:
        labels.setdefault(experiment.id, experiment.plan.title)
    if not labels:
        return
    ids = dict(zip(distinct_names(labels.values()), labels, strict=True))
    shown = next((label for label, own in ids.items() if experiment and own == experiment.id), None)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.selectbox(
            "Stored experiments",
            list(ids),
            index=None,
            placeholder="Stored experiments",
            label_visibility="collapsed",
            **bound("experiment", shown, lambda label: experiment_session.show(ids[label]) if label else None),
        )
        if not experiment:
            return
        if experiment.is_running:
            st.button("Cancel", on_click=experiment_session.runner.stop, args=(experiment.id,))
        elif experiment.pending:
            st.button("Resume", type="primary", on_click=attempting(experiment_session.resume, experiment))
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
            _confirm_deletion(experiment_session, experiment)


def live_results(experiment: Experiment) -> None:
    """It comes last on the page, because a rerun while a fragment ticks can drop whatever follows it."""
    st.fragment(_results, run_every=_REFRESH_SECONDS if experiment.is_running else None)(
        experiment, experiment.is_running
    )


def _results(experiment: Experiment, was_running: bool) -> None:
    if was_running and not experiment.is_running:
        st.rerun()
    results, done = Results.of(experiment.plan, experiment.outcomes), len(experiment.outcomes)
    with st.container(key="progress", gap="xsmall"):
        st.progress(done / experiment.total, _progress_text(experiment, done))
        for trouble in [
            *filter(None, [experiment.why_unsaved and f"Not all is saved. {experiment.why_unsaved}"]),
            *failure_sentences(results)[:3],
        ]:
            st.warning(plain(trouble))
    names = ["Summary", *(name for name in _CHARTS if name != "Heat map" or comparison.has_heat_map(results))]
    for name, tab in zip(names, st.tabs(names, key="compare-tab", on_change="rerun"), strict=True):
        if not tab.open:
            continue
        with tab:
            if name == "Summary":
                _summary(results)
            else:
                make, description = _CHARTS[name]
                chart(make(results, page_theme()), description, max(_CHART_HEIGHT, 20 * len(results.standings)))


def _progress_text(experiment: Experiment, done: int) -> str:
    plan, count = experiment.plan, f"{done:,} of {experiment.total:,} runs"
    if experiment.is_running:
        left = experiment.seconds_left()
        return f"{count}. " + (
            "Starting." if not done else "" if left is None else f"About {duration_text(left)} left."
        )
    design = (
        f"{plan.folds} folds × {plan.repeats}"
        if plan.has_test_rows and plan.folds > 1
        else f"{plan.n_replicates} seeds"
    )
    return f"Stopped after {count}." if experiment.pending else f"Finished: {design} for each contestant."


def _summary(results: Results) -> None:
    if preset := PRESETS.get(results.plan.preset):
        st.caption(preset.claim)
    st.markdown(
        "\n".join(f"- {plain(sentence)}" for sentence in verdict_sentences(results))
        or "The first results will appear here."
    )
    st.html(summary_html(results))
    st.caption("Medians, above their quartiles. Verdicts allow for reused rows and for picking the leader first.")


@st.dialog("Open a replicate")
def _open_replicate(session: Session, experiment_session: ExperimentSession, experiment: Experiment) -> None:
    results = Results.of(experiment.plan, experiment.outcomes)
    standings = {own.contestant.label: own for own in results.networks}
    standing, folds = standings[st.selectbox("Contestant", list(standings))], experiment.plan.folds
    values = standing.values(results.measure)
    replicates = {
        f"repeat {number // folds + 1}, fold {number % folds + 1}: {values[number]:.4g}": number
        for number in sorted(values, key=values.__getitem__, reverse=results.measure == "fitness")
    }
    chosen = st.selectbox("Replicate, best first", list(replicates))
    key, (left, right) = Key(standing.place, replicates.get(chosen or "", 0)), st.columns(2)

    def inspect() -> None:
        session.inspect_file(
            f"{experiment.id}-{key.contestant}-{key.number}",
            experiment_session.runner.store.replicate_file(experiment, key),
        )

    def evolve() -> None:
        table = experiment.plan.with_metadata(unpack_frame(experiment.table.read()))
        recipe = experiment.plan.recipe(key).with_budget(experiment.plan.generations, None)
        session.start(replace(recipe, data=experiment.plan.choice(table), seed=experiment.plan.seed, fold=None))

    if left.button("Inspect it", type="primary", disabled=not chosen, width="stretch"):
        st.switch_page("pages/inspect_network.py") if attempt(inspect) else st.rerun()
    if right.button("Evolve with its settings", width="stretch"):
        st.switch_page("pages/evolve.py") if attempt(evolve) else st.rerun()


@st.dialog("Delete for good?")
def _confirm_deletion(experiment_session: ExperimentSession, experiment: Experiment) -> None:
    st.markdown(plain(f"{experiment.plan.title}, with all its replicates."))
    if st.button("Delete the experiment", type="primary"):
        attempt(experiment_session.delete, experiment)
        st.rerun()
