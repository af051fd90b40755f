"""The Compare page's main area: an experiment's progress and results."""

import streamlit as st

from neuro.experiments.experiment import Experiment
from neuro.experiments.presets import PRESETS
from neuro.experiments.statistics import Results
from neuro.server.compare_state import CompareState
from neuro.ui.compare.state import bound_field
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import plain
from neuro.views.charts import comparison
from neuro.views.charts.contestant_names import ContestantNames
from neuro.views.text.standings import failure_sentences, summary_html, verdict_sentences
from neuro.words import duration_text

_REFRESH_SECONDS = 1.0
_CHART_HEIGHT = 490
_MOST_FAILURES = 3
_CHARTS = {
    "Curves": (comparison.curves_chart, "Median {}s and sizes as evolution goes on"),
    "Box plots": (comparison.boxes_chart, "Box plots of {}s and sizes"),
    "{} against size": (comparison.size_chart, "Each run's {} against its connections"),
    "Activations": (comparison.activations_chart, "Shares of activation functions"),
    "Heat map": (comparison.heat_map, "Heat map of median {}s"),
}


def live_results(experiment: Experiment, state: CompareState) -> None:
    """Show the results, and refresh them while the experiment runs.

    Call this last on the page, because a rerun while a fragment ticks can drop whatever follows it.
    """
    fragment = st.fragment(_results, run_every=_REFRESH_SECONDS if experiment.is_running else None)
    fragment(experiment, state, experiment.is_running)


def _results(experiment: Experiment, state: CompareState, was_running: bool) -> None:
    if was_running and not experiment.is_running:
        st.rerun()
    results = Results.of(experiment.plan, experiment.outcomes)
    n_done = len(experiment.outcomes)
    with st.container(key="progress", gap="xsmall"):
        st.progress(n_done / experiment.total, _progress_text(experiment, n_done))
        if experiment.why_unsaved:
            st.warning(plain(f"Not all is saved. {experiment.why_unsaved}"))
        for sentence in failure_sentences(results)[:_MOST_FAILURES]:
            st.warning(plain(sentence))
    score = experiment.plan.metric.name
    charts = {name.format(score.capitalize()): entry for name, entry in _CHARTS.items()}
    names = ["Summary", *(name for name in charts if name != "Heat map" or comparison.has_heat_map(results))]
    if state.results_tab not in names:
        state.results_tab = names[0]
    for name, tab in zip(names, st.tabs(names, **bound_field(state, "results_tab")), strict=True):
        if not tab.open:
            continue
        with tab:
            if name == "Summary":
                _summary(results)
            else:
                make, description = charts[name]
                height = max(_CHART_HEIGHT, ContestantNames.of(results).height)
                chart(make(results, page_theme()), f"{description.format(score)}: {results.plan.title}", height)


def _progress_text(experiment: Experiment, n_done: int) -> str:
    plan = experiment.plan
    count = f"{n_done:,} of {experiment.total:,} runs"
    if experiment.is_running:
        if not n_done:
            return f"{count}. Starting."
        left = experiment.seconds_left()
        return f"{count}." if left is None else f"{count}. About {duration_text(left)} left."
    if experiment.pending:
        return f"Stopped after {count}."
    if plan.has_test_rows and plan.folds > 1:
        return f"Finished: {plan.folds} folds × {plan.repeats} for each contestant, {count}."
    return f"Finished: {plan.n_replicates} seeds for each contestant, {count}."


def _summary(results: Results) -> None:
    if preset := PRESETS.get(results.plan.preset):
        st.caption(preset.claim)
    st.markdown(
        "\n".join(f"- {plain(sentence)}" for sentence in verdict_sentences(results))
        or "The first results will appear here."
    )
    st.html(summary_html(results))
    allowance = "allow for reused rows and" if results.plan.has_test_rows else "rank the seeds, and allow"
    st.caption(f"Medians, above their quartiles. Verdicts {allowance} for picking the leader first.")
