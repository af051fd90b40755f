"""The Compare page's main area: an experiment's progress and results."""

import streamlit as st

from neuro.experiments.experiment import Experiment
from neuro.experiments.presets import PRESETS
from neuro.experiments.statistics import Results
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import plain
from neuro.views.charts import comparison
from neuro.views.text.standings import failure_sentences, summary_html, verdict_sentences
from neuro.words import duration_text

_REFRESH_SECONDS = 1.0
_CHART_HEIGHT = 490
_MOST_FAILURES = 3
_CHARTS = {
    "Curves": (comparison.curves_chart, "Median errors and sizes over the generations, with quartile bands"),
    "Box plots": (comparison.boxes_chart, "Each contestant's spread of errors and sizes"),
    "Error against size": (comparison.size_chart, "Every replicate's error against its connections"),
    "Activations": (comparison.activations_chart, "The share of each function among hidden nodes"),
    "Heat map": (comparison.heat_map, "The median at each pair of settings"),
}


def live_results(experiment: Experiment) -> None:
    """Show the results, and refresh them while the experiment runs.

    Call this last on the page, because a rerun while a fragment ticks can drop whatever follows it.
    """
    fragment = st.fragment(_results, run_every=_REFRESH_SECONDS if experiment.is_running else None)
    fragment(experiment, experiment.is_running)


def _results(experiment: Experiment, was_running: bool) -> None:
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
        return f"Finished: {plan.folds} folds × {plan.repeats} for each contestant."
    return f"Finished: {plan.n_replicates} seeds for each contestant."


def _summary(results: Results) -> None:
    if preset := PRESETS.get(results.plan.preset):
        st.caption(preset.claim)
    st.markdown(
        "\n".join(f"- {plain(sentence)}" for sentence in verdict_sentences(results))
        or "The first results will appear here."
    )
    st.html(summary_html(results))
    st.caption("Medians, above their quartiles. Verdicts allow for reused rows and for picking the leader first.")
