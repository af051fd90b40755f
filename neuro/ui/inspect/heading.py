"""The Inspect page's heading: the run's name, and the shown network's size and scores."""

import math

import streamlit as st

from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.tasks.metric import Metric
from neuro.ui.inspect.context import measured
from neuro.ui.widgets import plain
from neuro.views.text.scores import Part, headline, headline_to_beat, parts
from neuro.views.text.summary import size_text


def heading(inspection: Inspection) -> None:
    """Show the heading. A run with rows has its other scores in the Errors tab."""
    run = inspection.run_that_scores
    scores = _measured_scores(run, inspection) if run else _recorded_scores(inspection)
    recipe = inspection.recipe
    with st.container(key="inspected", horizontal=True, vertical_alignment="bottom"):
        st.markdown(f"**{plain(f'{recipe.algorithm_info.label} on {recipe.data.label}')}**", width="content")
        st.markdown(" · ".join([size_text(inspection.network), *scores]), width="stretch")


def _measured_scores(run: Run, inspection: Inspection) -> list[str]:
    texts = [_headline_with_change(run, inspection, part) for part in parts(run)]
    if to_beat := headline_to_beat(run):
        texts[-1] += f" {plain(to_beat)}"
    return texts


def _headline_with_change(run: Run, inspection: Inspection, part: Part) -> str:
    now = headline(run, measured(run, inspection.network), part)
    before = headline(run, measured(run, inspection.base), part)
    figure = f"**{plain(now.text)}**"
    if now.text != before.text:
        colour = "red" if now.loss > before.loss else "green"
        figure = f":{colour}[{figure}] (was {plain(before.text)})"
    return f"{plain(now.name)} {figure}"


def _recorded_scores(inspection: Inspection) -> list[str]:
    """Return the scores that the run recorded for the shown network, or the reason why there are none."""
    champion = inspection.as_champion(inspection.network)
    if champion and math.isnan(champion.train_score):
        return [":gray[It has no score yet. Press Play on the Evolve page.]"]
    if champion:
        return _champion_scores(champion, inspection.metric)
    if inspection.member_label and not inspection.edits:
        return [plain(inspection.member_label)]
    subject = "An edited network" if inspection.edits else "A network that was never champion"
    cause = "the run was saved without its rows" if inspection.reads_tables else "this page does not run the task"
    return [f":gray[{subject} has no score, because {cause}.]"]


def _champion_scores(champion: Champion, metric: Metric) -> list[str]:
    if champion.test_score is None:
        scores = {metric.title.lower(): champion.train_score}
    else:
        scores = {f"training {metric.name}": champion.train_score, f"test {metric.name}": champion.test_score}
    return [f"{plain(name)} **{plain(metric.text(score))}**" for name, score in scores.items()]
