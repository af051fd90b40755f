"""The front: the best network at each size, as its score against connections."""

from collections.abc import Sequence

import numpy as np

from neuro.runs.history import Champion
from neuro.tasks.metric import Metric
from neuro.views.charts.figures import Figure, axis, count_axis, describe, figure, key_above, key_entry, score_axis
from neuro.views.palette import GREY, Theme


def front_chart(
    front: Sequence[Champion], recommended: Champion | None, shown: Champion, metric: Metric, theme: Theme
) -> Figure:
    """Return the chart of a front, with a star on the recommended network and a ring around the shown one.

    Each point's `customdata` is the size to ask for when it is clicked, or None for the recommended network.
    """

    def points(name: str, champions: Sequence[Champion], *, on_test: bool, **style: object) -> Figure:
        part = "test" if on_test else "training"
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [champion.network.n_connections for champion in champions],
            "y": [champion.test_score if on_test else champion.train_score for champion in champions],
            "customdata": [
                None if recommended and champion.network is recommended.network else len(champion.network.weights)
                for champion in champions
            ],
            "hovertemplate": f"%{{x}} connections, {part} {metric.name} %{{y}}<extra></extra>",
            **style,
        }

    has_test = shown.test_score is not None
    ring = {"color": theme.strong, "width": 1.6}
    traces = [
        points(
            "training", front, on_test=False, mode="lines+markers", marker={"size": 5}, line={"color": GREY, "width": 1}
        ),
        points("test", front if has_test else [], on_test=True, marker={"size": 3, "color": theme.strong}),
        points(
            "recommended",
            [recommended] if recommended else [],
            on_test=False,
            marker={"symbol": "star", "size": 12, "color": theme.strong},
        ),
        points(
            "shown",
            [shown],
            on_test=False,
            marker={"size": 18, "color": "rgba(0,0,0,0)", "line": ring},
        ),
    ]
    sizes = np.concatenate([trace["x"] for trace in traces])
    scores = np.concatenate([trace["y"] for trace in traces])
    x_title = "connections (click a point)" if recommended else "connections"
    key = [key_entry("training", GREY, "●")]
    if has_test:
        key.append(key_entry("test", theme.strong, "•"))
    if recommended:
        key.append(key_entry("recommended", theme.strong, "★"))
    layout = {
        "xaxis": axis(
            theme,
            showgrid=False,
            title={"text": x_title, "font": {"size": 10.5}, "standoff": 2},
            **count_axis(sizes.max()),
        ),
        "yaxis": axis(theme, **score_axis(scores, metric)),
        "hoverlabel": {"bgcolor": "#1F2937", "font": {"color": "#FFFFFF", "size": 11}},
        "hovermode": "closest",
        "dragmode": False,
        "showlegend": False,
        "annotations": [key_above(key)],
        "margin": {"l": 46, "r": 14, "t": 24, "b": 38, "autoexpand": False},
    }
    chart = figure(theme, [trace | {"cliponaxis": False} for trace in traces], layout)
    return describe(chart, "front", "The best network of each size", xaxis="connections", yaxis=metric.title.lower())
