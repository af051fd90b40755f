"""Building blocks of Plotly figures. They are plain dicts, because `go.Figure` takes longer than a frame to check."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

from neuro.tasks.metric import Metric
from neuro.views.palette import Theme
from neuro.views.svg import FONT_FAMILY
from neuro.words import shortened

Figure = dict[str, Any]

SMALL_ONLY = "small only"
_ROUND_NUMBERS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)


def rounded_up(value: float, factors: Sequence[float] = _ROUND_NUMBERS) -> float:
    """Return an axis end that seldom moves. Lines are redrawn much faster while their axes stay as they are."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(power * factor for factor in factors if power * factor >= value * (1 - 1e-9))


def count_axis(largest: float) -> Figure:
    """Return an axis for counts from zero."""
    top = rounded_up(max(largest, 3))
    return {"range": [0, 1.04 * top]} | ({"dtick": 1} if top < 6 else {})


def score_axis(scores: np.ndarray, metric: Metric) -> Figure:
    """Return an axis for these scores. Its ends are round, so that it seldom moves."""
    if np.isnan(scores).all():
        scores = np.ones(1)
    if metric.scale == "plain":
        return _plain_axis(float(np.nanmin(scores)), float(np.nanmax(scores)))
    if metric.scale == "share":
        top = rounded_up(max(np.nanmax(scores), 0.05))
        return {"range": [-0.02 * top, 1.04 * top], "tickformat": ".0%", "hoverformat": ".1%"}
    smallest, largest = np.clip([np.nanmin(scores), np.nanmax(scores)], 1e-12, 1e12)
    low = -math.log10(rounded_up(1 / smallest, (1, 2, 5, 10)))
    high = math.log10(rounded_up(largest, (1, 2, 5, 10)))
    ticks = "D2" if high - low < 1.5 else math.ceil((high - low) / 5)
    return {
        "type": "log",
        "range": [low - 0.05, high + 0.05],
        "dtick": ticks,
        "tickformat": ",.1~r" if low > -4.5 and high < 5.5 else ".0e",
        "hoverformat": ".3g",
    }


def _plain_axis(lowest: float, highest: float) -> Figure:
    step = rounded_up(max(highest - lowest, 0.01 * abs(highest), 1e-9) / 4, (1, 2, 5, 10))
    low, high = step * math.floor(lowest / step), step * (math.floor(highest / step) + 1)
    return {"range": [low - 0.1 * step, high + 0.1 * step], "tickformat": ".4~g", "hoverformat": ".4g"}


def axis(theme: Theme, **more: Any) -> Figure:
    """Return an axis in the theme's colours."""
    return {"gridcolor": theme.grid, "zeroline": False, "fixedrange": True, "nticks": 5, "ticklabelstandoff": 3, **more}


def line(name: str, x: np.ndarray, y: np.ndarray, colour: str, width: float = 2, dash: str = "solid") -> Figure:
    """Return a line that holds each value until the next."""
    style = {"color": colour, "width": width, "dash": dash, "shape": "hv"}
    return {"type": "scatter", "mode": "lines", "name": name, "x": x.tolist(), "y": y.round(12).tolist(), "line": style}


def bands(key: Sequence[tuple[str, str]], x: np.ndarray, heights: np.ndarray, number_format: str) -> list[Figure]:
    """Return stacked areas, with a (name, colour) for each column of heights. Plotly's own stacking is slow."""
    return [
        line(name, x, top.round(4), colour, width=0)
        | {"fill": "tonexty" if index else "tozeroy", "fillcolor": colour}
        | {"customdata": height.round(4).tolist(), "hovertemplate": f"%{{customdata:{number_format}}}"}
        for index, ((name, colour), height, top) in enumerate(
            zip(key, heights.T, heights.cumsum(axis=1).T, strict=True)
        )
    ]


def legend() -> Figure:
    """Return a legend in one row above the chart."""
    placement = {"orientation": "h", "x": 0, "xref": "container", "y": 1, "yanchor": "bottom"}
    return placement | {"font": {"size": 10.5}, "traceorder": "normal", "itemclick": False, "itemdoubleclick": False}


def describe(chart: Figure, name: str, title: str, **titles: str) -> Figure:
    """Give a small chart the words that a download shows: a short name, a title, and `xaxis`, `yaxis` and `key`."""
    chart["layout"]["meta"] = {"name": name, "title": title, "key": "", **titles}
    return chart


def only_when_small(annotation: Figure) -> Figure:
    """Return an annotation that a download leaves out, because its key says the same."""
    return annotation | {"name": SMALL_ONLY}


def key_entry(name: str, colour: str, symbol: str = "━") -> str:
    """Return a name after a coloured symbol."""
    return f'<span style="color:{colour}">{symbol}</span> {name}'


def key_above(entries: Sequence[str]) -> Figure:
    """Return a key in one row above a small chart. Plotly's own legend would wrap out of sight in a narrow one."""
    placement = {"x": 0, "xanchor": "left", "xshift": -36, "y": 1, "yanchor": "bottom", "yshift": 4}
    return only_when_small(notice("  ".join(entries), opacity=1, **placement))


def key_inside(lines: Sequence[str], theme: Theme, *, x: int, y: int, **placement: Any) -> Figure:
    """Return a key as a list in a corner of a small chart. `x` and `y` are 0 or 1."""
    corner = {"x": x, "xanchor": ("left", "right")[x], "y": y, "yanchor": ("bottom", "top")[y]}
    style = {"align": "left", "bgcolor": theme.paper, "opacity": 0.85, "font": {"size": 10}}
    return only_when_small(notice("<br>".join(lines), **corner, **style, **placement))


def notice(words: str, **placement: Any) -> Figure:
    """Return a faint note, by default in the middle of the chart."""
    centred = {"x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "showarrow": False, "opacity": 0.7}
    return centred | {"text": words, "font": {"size": 10.5}} | placement


def figure(theme: Theme, traces: list[Figure], layout: Figure) -> Figure:
    """Return a figure on a clear background."""
    font = {"family": FONT_FAMILY, "size": 11, "color": theme.strong}
    clear = "rgba(0,0,0,0)"
    return {"data": traces, "layout": {"font": font, "paper_bgcolor": clear, "plot_bgcolor": clear, **layout}}


def plotly_text(words: str, most: int = 28) -> str:
    """Return users' words as Plotly shows them unchanged. It reads tags, and typesets between dollar signs."""
    return escape(shortened(words, most), quote=False).replace("$", "&#36;").replace("%", "&#37;")


def still_figure(theme: Theme, traces: list[Figure], x_axis: Figure, y_axis: Figure, **more: object) -> Figure:
    """Return a figure for a page that does not move, with larger text and margins that fit its labels."""
    axes = {"xaxis": axis(theme, automargin=True, **x_axis), "yaxis": axis(theme, automargin=True, **y_axis)}
    layout = {"margin": {"l": 8, "r": 12, "t": 8, "b": 8}, "showlegend": False}
    chart = figure(theme, traces, axes | layout | more)
    chart["layout"]["font"]["size"] = 13
    return chart


def panels(charts: Sequence[Figure], n_columns: int, **more: object) -> Figure:
    """Return still figures on a grid, as one figure. Plotly draws that much faster than as many of their own."""
    grid = {
        "rows": math.ceil(len(charts) / n_columns),
        "columns": n_columns,
        "pattern": "independent",
        "xgap": 0.2,
        "ygap": 0.3,
    }
    traces = []
    layout = charts[0]["layout"] | {"grid": grid} | more
    for place, chart in enumerate(charts, 1):
        suffix = str(place) if place > 1 else ""
        traces += [trace | {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in chart["data"]]
        layout |= {f"{side}axis{suffix}": chart["layout"][f"{side}axis"] for side in "xy"}
    return {"data": traces, "layout": layout}
