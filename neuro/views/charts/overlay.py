"""Several runs' scores in one chart."""

from collections.abc import Sequence

import numpy as np

from neuro.runs.checkpoint import Checkpoint
from neuro.tasks.metric import Metric
from neuro.views.charts.figures import Figure, line, plotly_text, score_axis, still_figure
from neuro.views.palette import Theme, series_colour


def overlay_chart(runs: Sequence[tuple[str, Checkpoint]], metric: Metric, theme: Theme) -> Figure:
    """Return each named run's test score over the generations, or its training score if it has no test."""
    traces = []
    for index, (name, checkpoint) in enumerate(runs):
        champions = checkpoint.champions.items
        scores = [champion.judged_score for champion in champions]
        generations = np.maximum([*(champion.generation for champion in champions), checkpoint.generation], 1)
        label = plotly_text(f"{name}, seed {checkpoint.recipe.seed}", 44)
        traces.append(line(label, generations, np.array([*scores, scores[-1]]), series_colour(index)))
    y_axis = score_axis(np.concatenate([trace["y"] for trace in traces]), metric)
    x_axis = {"type": "log", "title": {"text": "generation"}, "dtick": 1}
    return still_figure(theme, traces, x_axis, y_axis | {"title": {"text": f"test {metric.name}"}}, showlegend=True)
