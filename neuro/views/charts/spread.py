"""The population's median and quartile band, behind the champion's curves."""

import numpy as np

from neuro.tasks.metric import Metric
from neuro.views.charts.figures import Figure, line, score_axis
from neuro.views.palette import GREY

BAND_COLOUR = "rgba(138,147,166,0.22)"
_BEYOND_AXIS = 0.05


def axis_with_room(scores: np.ndarray, quartiles: np.ndarray, metric: Metric) -> Figure:
    """Return an axis for the champion's scores that reaches towards the usual median, by at most their own span."""
    y_axis = score_axis(scores, metric)
    low, high = y_axis["range"]
    usual = np.median(quartiles[:, 1]).clip(*_values_at(y_axis, 2 * low - high, 2 * high - low))
    return score_axis(np.append(scores, usual), metric)


def spread_traces(times: np.ndarray, quartiles: np.ndarray, y_axis: Figure, metric: Metric) -> list[Figure]:
    """Return the band's two edges and the median. Their `customdata` has the scores, even beyond the axis."""
    low, high = y_axis["range"]
    margin = _BEYOND_AXIS * (high - low)
    # Plotly bends a line that goes far out of sight, and then lines.js could not move it.
    heights = quartiles.clip(*_values_at(y_axis, low - margin, high + margin))
    lower, median, upper = (
        line(name, times, heights[:, column], GREY, width)
        | {"customdata": quartiles[:, column].tolist(), "hoverinfo": "skip"}
        for column, (name, width) in enumerate([("lower quartile", 0), ("median", 1), ("upper quartile", 0)])
    )
    hover = {"hoverinfo": "all", "hovertemplate": f"%{{customdata:{y_axis['hoverformat']}}}"}
    return [
        lower | {"showlegend": False},
        upper | {"fill": "tonexty", "fillcolor": BAND_COLOUR, "meta": "middle half of the population"},
        median | hover | {"meta": f"population's median training {metric.name}"},
    ]


def _values_at(y_axis: Figure, *positions: float) -> np.ndarray:
    return np.power(10.0, positions) if y_axis.get("type") == "log" else np.array(positions)
