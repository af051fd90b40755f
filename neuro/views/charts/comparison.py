"""An experiment's charts."""

from typing import NamedTuple

import numpy as np

from neuro.experiments.replicate import curve_measures
from neuro.experiments.statistics import Quartiles, Results, Standing
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.tasks.metric import Scale
from neuro.views.charts.contestant_names import ContestantNames, wrapped
from neuro.views.charts.figures import Figure, panels, still_figure
from neuro.views.palette import BLUE, GREY, Theme, channels, series_colour
from neuro.views.text.standings import is_score, measure_name, published

_MOST_BANDS = 8
_CURVE_POINTS = 50
_DASHES = ("solid", "dash", "dot")
_SYMBOLS = ("circle", "diamond", "square", "x", "triangle-up", "cross")
_SCORE_AXES: dict[Scale, Figure] = {
    "share": {"tickformat": ".1~%"},
    "ratio": {"type": "log", "tickformat": ".2~g", "nticks": 6},
    "plain": {"tickformat": ".4~g"},
}


class _Style(NamedTuple):
    name: str
    colour: str


def median_curves(standing: Standing, *, logarithmic: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return generations, and the quartiles there, of shape (3, generations, measures).

    A run that has ended keeps its last value.
    """
    curves = [np.array(outcome.curve, float) for outcome in standing.outcomes.values()]
    longest = max(curves, key=lambda curve: curve[-1, 0])
    generations = np.geomspace(1, longest[-1, 0] + 1, _CURVE_POINTS) if logarithmic else np.unique(longest[:, 0])
    values = [curve[curve[:, 0].searchsorted(generations, side="right") - 1, 1:] for curve in curves]
    return generations, np.quantile(values, [0.25, 0.5, 0.75], axis=0)


def _evaluations_by(standing: Standing, generations: np.ndarray) -> np.ndarray:
    """A run's evaluations are spread evenly. Only NEAT's vary by generation, by the few elites that it keeps."""
    measures = next(iter(standing.outcomes.values())).measures
    return (generations + 1) * measures["evaluations"] / (measures["generations"] + 1)


def curves_chart(results: Results, theme: Theme) -> Figure:
    """Return the median scores and sizes as evolution goes on, with bands between their quartiles."""
    metric = results.plan.metric
    styles = _styles(results)
    standings = [standing for standing in results.networks if standing.outcomes]
    ends = [max(standing.values("generations").values()) for standing in standings]
    logarithmic = max(ends, default=0) > 20 * min([*ends, 1000])
    # Populations differ in size, so evaluations are the fairer measure of work where they are counted.
    by_evaluations = results.plan.counts_evaluations
    curves = {
        standing: median_curves(standing, logarithmic=logarithmic and not by_evaluations) for standing in standings
    }
    span = [1 if logarithmic else 0, max(ends, default=0)]
    if by_evaluations and standings:
        logarithmic = True
        curves = {standing: (_evaluations_by(standing, x), quartiles) for standing, (x, quartiles) in curves.items()}
        span = [min(float(x[0]) for x, _ in curves.values()), max(float(x[-1]) for x, _ in curves.values())]
    title = "evaluations" if by_evaluations else "generation"
    x_axis: Figure = {"title": {"text": title, "standoff": 4}, "tickformat": "~s"}
    if logarithmic:
        x_axis |= {"type": "log", "dtick": 1}

    charts = []
    for column, measure in enumerate(curve_measures(metric)):
        if measure == metric.test_key and not results.plan.has_test:
            continue
        traces = []
        for standing, (generations, quartiles) in curves.items():
            style = styles[standing.place]
            low, middle, high = quartiles[:, :, column].tolist()
            if len(standings) <= _MOST_BANDS:
                traces.append(_band(standing, style, generations.tolist(), low, high))
            traces.append(
                _median_line(standing, style, generations.tolist(), middle, in_legend=measure == metric.train_key)
            )
        if measure == metric.test_key and standings:
            traces += _baseline_lines(results, span, theme)
        charts.append(still_figure(theme, traces, x_axis, _measure_axis(results, measure)))
    figure = panels(charts, 2, showlegend=True, legend=_contestant_key(results))
    figure["layout"]["grid"]["xgap"] = 0.35  # In a narrow window, the right panels' titles need the room.
    return figure


def _band(standing: Standing, style: _Style, generations: list[float], low: list[float], high: list[float]) -> Figure:
    red, green, blue = channels(style.colour)
    return {
        "type": "scatter",
        "mode": "lines",
        "legendgroup": str(standing.place),
        "x": generations + generations[::-1],
        "y": high + low[::-1],
        "fill": "toself",
        "fillcolor": f"rgba({red:.0f},{green:.0f},{blue:.0f},0.16)",
        "line": {"width": 0},
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _median_line(
    standing: Standing, style: _Style, generations: list[float], medians: list[float], *, in_legend: bool
) -> Figure:
    dash = _DASHES[standing.place // _MOST_BANDS % len(_DASHES)]
    return {
        "type": "scatter",
        "mode": "lines",
        "legendgroup": str(standing.place),
        "x": generations,
        "y": medians,
        "name": style.name,
        "line": {"color": style.colour, "width": 2, "dash": dash},
        "showlegend": in_legend,
    }


def _baseline_lines(results: Results, span: list[float], theme: Theme) -> list[Figure]:
    baselines = [standing for standing in results.standings if standing.contestant.is_baseline]
    return [
        {
            "type": "scatter",
            "mode": "lines",
            "line": {"color": theme.strong, "width": 1, "dash": dash},
            "x": span,
            "y": [quartiles.median, quartiles.median],
            "name": standing.contestant.label,
        }
        for standing, dash in zip(baselines, ("dot", "dash"), strict=False)
        if (quartiles := standing.quartiles(results.plan.metric.test_key))
    ]


def boxes_chart(results: Results, theme: Theme) -> Figure:
    """Return box plots of the scores and the sizes, with the paper's median and quartiles where it gives them."""
    styles = _styles(results)
    scores = [_box(standing, results.measure, styles[standing.place].colour) for standing in results.standings]
    sizes = [_box(standing, "connections", styles[standing.place].colour) for standing in results.standings]
    scores.append({"type": "box", "x": [None], "name": "median, quartiles and range", "line": {"color": GREY}})
    papers = list(published(results).values())
    if papers and results.plan.has_test_rows:
        scores.append(_paper_marks(papers, theme))
    names = _contestant_axis(results, results.standings, len(results.standings))
    score_axis = _measure_axis(results, results.measure)
    if score_axis["type"] == "log":
        score_axis["tickangle"] = -90  # Its ticks are unevenly spaced, and level labels would meet.
    charts = [
        still_figure(theme, scores, score_axis, names),
        still_figure(
            theme, sizes, _measure_axis(results, "connections"), names | {"showticklabels": False, "title": {}}
        ),
    ]
    above = {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return panels(charts, 2, showlegend=True, legend=above)


def _box(standing: Standing, measure: str, colour: str) -> Figure:
    """Return a box with whiskers to the ends. It is given the table's quartiles, as Plotly computes others."""
    box = {"type": "box", "orientation": "h", "width": 0.5, "line": {"color": colour, "width": 1.5}}
    if quartiles := standing.quartiles(measure):
        values = standing.values(measure).values()
        box |= {"y": [standing.place], "q1": [quartiles.q25], "median": [quartiles.median], "q3": [quartiles.q75]}
        box |= {"lowerfence": [min(values)], "upperfence": [max(values)]}
    return box | {"showlegend": False, "hoverinfo": "x"}


def _paper_marks(papers: list[Quartiles], theme: Theme) -> Figure:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "the paper's median and quartiles",
        "x": [paper.median for paper in papers],
        "y": [place + 0.38 for place in range(len(papers))],
        "marker": {"color": theme.strong, "symbol": "diamond"},
        "error_x": {
            "type": "data",
            "color": theme.strong,
            "thickness": 1.2,
            "width": 3,
            "array": [paper.q75 - paper.median for paper in papers],
            "arrayminus": [paper.median - paper.q25 for paper in papers],
        },
    }


def size_chart(results: Results, theme: Theme) -> Figure:
    """Return each replicate's score against its number of connections."""
    styles = _styles(results)
    traces = []
    for standing in results.networks:
        symbol = _SYMBOLS[standing.place % len(_SYMBOLS)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": styles[standing.place].name,
                "x": list(standing.values("connections").values()),
                "y": list(standing.values(results.measure).values()),
                "marker": {"color": styles[standing.place].colour, "size": 7, "opacity": 0.75, "symbol": symbol},
            }
        )
    axes = _measure_axis(results, "connections"), _measure_axis(results, results.measure)
    return still_figure(theme, traces, *axes, showlegend=True, legend=_contestant_key(results))


def activations_chart(results: Results, theme: Theme) -> Figure:
    """Return a stacked bar for each contestant, with each function's share of its champions' hidden nodes."""
    standings = results.networks
    counts = [standing.activations for standing in standings]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": activation.label,
            "x": [count[activation.name] / max(count.total(), 1) for count in counts],
            "y": [standing.place for standing in standings],
            "marker": {"color": activation.colour},
            "hovertemplate": "%{x:.0%}",
            "texttemplate": f"{activation.label} %{{x:.0%}}",
            "textposition": "inside",
            "insidetextanchor": "middle",
            "textangle": 0,
        }
        for activation in ACTIVATIONS
        if any(count[activation.name] for count in counts)
    ]
    x_axis = {"title": {"text": "share of the champions' hidden nodes"}, "tickformat": ".0%", "range": [0, 1]}
    y_axis = _contestant_axis(results, standings, max(len(standings), 4))
    hidden_if_small = {"minsize": 11, "mode": "hide"}
    return still_figure(theme, traces, x_axis, y_axis, showlegend=True, barmode="stack", uniformtext=hidden_if_small)


def has_heat_map(results: Results) -> bool:
    """Return whether the experiment sweeps two settings of one algorithm."""
    algorithms = {standing.contestant.algorithm for standing in results.networks}
    return len(results.plan.sweep) == 2 and len(algorithms) == 1


def heat_map(results: Results, theme: Theme) -> Figure:
    """Return the median score at each point of a sweep of two settings. The best cells are blue."""
    down, across = results.plan.sweep
    medians = {}
    for standing in results.networks:
        settings = standing.contestant.settings
        quartiles = standing.quartiles(results.measure)
        medians[settings[down], settings[across]] = quartiles.median if quartiles else None
    rows = list(dict.fromkeys(row for row, _ in medians))
    columns = list(dict.fromkeys(column for _, column in medians))
    number_format = ".1%" if results.metric.scale == "share" else ".3g"
    title = f"median {measure_name(results.measure, results.plan.metric)}"
    cells = {
        "type": "heatmap",
        "z": [[medians.get((row, column)) for column in columns] for row in rows],
        "xgap": 2,
        "ygap": 2,
        "colorscale": [[0, BLUE], [1, "#E4E7EE"]],
        "reversescale": results.metric.higher_is_better,
        "colorbar": {"title": {"text": title, "side": "right"}, "tickformat": number_format},
        "texttemplate": f"%{{z:{number_format}}}",
        "hoverinfo": "z",
    }
    return still_figure(theme, [cells], _setting_axis(across, columns), _setting_axis(down, rows))


def _styles(results: Results) -> list[_Style]:
    """Return each contestant's style, by its place. The only one with some function has that function's colour."""
    functions = [standing.contestant.settings.get("activation", "") for standing in results.standings]
    styles = []
    for standing, name, function in zip(results.standings, ContestantNames.of(results).names, functions, strict=True):
        if standing.contestant.is_baseline:
            colour = GREY
        elif function in CODES and functions.count(function) == 1:
            colour = ACTIVATIONS[CODES[function]].colour
        elif standing.place < 2:
            colour = series_colour(1 - standing.place)  # Blue comes first here, and orange second.
        else:
            colour = series_colour(standing.place)
        styles.append(_Style(name, colour))
    return styles


def _contestant_key(results: Results) -> Figure:
    return {"title": {"text": ContestantNames.of(results).shared}}


def _measure_axis(results: Results, measure: str) -> Figure:
    metric = results.plan.metric
    # Left to guess from a box's quartiles, Plotly may take them for categories.
    title: Figure = {"type": "linear", "title": {"text": measure_name(measure, metric), "standoff": 6}}
    if not is_score(measure, metric):
        return title | {"rangemode": "tozero"}
    return title | _SCORE_AXES[metric.scale]


def _contestant_axis(results: Results, standings: list[Standing], n_rows: int) -> Figure:
    names, shared = ContestantNames.of(results)
    return {
        "title": {"text": shared or "contestant", "standoff": 8},
        "tickvals": [standing.place for standing in standings],
        "ticktext": [names[standing.place] for standing in standings],
        "range": [n_rows - 0.5, -0.5],
        "showgrid": False,
    }


def _setting_axis(name: str, values: list[str]) -> Figure:
    return {
        "title": {"text": name},
        "tickvals": list(range(len(values))),
        "ticktext": list(map(wrapped, values)),
        "showgrid": False,
    }
