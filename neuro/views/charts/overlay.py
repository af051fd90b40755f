"""Several runs' scores in one chart."""

from collections.abc import Sequence

import numpy as np

from neuro.runs.checkpoint import Checkpoint
from neuro.tasks.metric import Metric
from neuro.views.charts.curves import drawable
from neuro.views.charts.figures import Figure, line, plotly_text, score_axis, still_figure
from neuro.views.palette import Theme, series_colour

_NAME_LENGTH = 60


def overlay_chart(runs: Sequence[tuple[str, Checkpoint]], metric: Metric, theme: Theme) -> Figure:
    """Return each named run's test score over the generations, or its training score if it has no test."""
    parts = ["training" if checkpoint.champion.test_score is None else "test" for _, checkpoint in runs]
    traces = []
    for index, ((name, checkpoint), part) in enumerate(zip(runs, parts, strict=True)):
        champions = checkpoint.champions.items
        scores = np.array([champion.judged_score for champion in (*champions, champions[-1])])
        generations = np.maximum([*(champion.generation for champion in champions), checkpoint.generation], 1)
        label = plotly_text(f"{name}, seed {checkpoint.recipe.seed}", _NAME_LENGTH)
        if len(set(parts)) > 1:
            label += f" ({part})"
        traces.append(line(label, generations, drawable(scores, metric), series_colour(index)))
    y_axis = score_axis(np.concatenate([trace["y"] for trace in traces]), metric)
    y_axis["title"] = {"text": f"{' or '.join(sorted(set(parts)))} {metric.name}"}
    x_axis = {"type": "log", "title": {"text": "generation"}, "dtick": 1}
    return still_figure(theme, traces, x_axis, y_axis, showlegend=True)
