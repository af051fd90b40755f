"""An experiment's charts."""

from collections import Counter

import numpy as np

from neuro.experiments.replicate import CURVE_MEASURES
from neuro.experiments.statistics import Results, Standing
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.views.charts.figures import Figure, panels, plotly_text, still_figure
from neuro.views.palette import BLUE, GREY, Theme, channels, series_colour
from neuro.views.text.standings import MEASURE_NAMES, published

_MOST_BANDS = 8
_CURVE_POINTS = 50
_DASHES = ("solid", "dash", "dot")
_SYMBOLS = ("circle", "diamond", "square", "x", "triangle-up", "cross")


def _colour(standing: Standing) -> str:
    """A contestant with one function has that function's colour."""
    contestant = standing.contestant
    function = contestant.settings.get("activation", "")
    return (
        GREY
        if contestant.is_baseline
        else ACTIVATIONS[CODES[function]].colour
        if function in CODES
        else series_colour(standing.place ^ 1 if standing.place < 2 else standing.place)
    )


def _name(standing: Standing) -> str:
    return plotly_text(standing.contestant.label, 44)


def _measure_axis(results: Results, measure: str) -> Figure:
    title = {"title": {"text": MEASURE_NAMES[measure], "standoff": 6}}
    if not measure.endswith("error"):
        return title | {"rangemode": "tozero"}
    return title | (
        {"tickformat": ".1~%"} if results.plan.classifies else {"type": "log", "tickformat": ".2~g", "nticks": 6}
    )


def median_curves(standing: Standing, *, logarithmic: bool) -> tuple[np.ndarray, np.ndarray]:
    """Generations, and the quartiles there: (3, generations, measures). A run that has ended keeps its last value."""
    curves = [np.array(own.curve, float) for own in standing.outcomes.values()]
    last = max(curve[-1, 0] for curve in curves)
    generations = (
        np.geomspace(1, last + 1, _CURVE_POINTS)
        if logarithmic
        else np.unique(max(curves, key=lambda own: own[-1, 0])[:, 0])
    )
    values = [curve[curve[:, 0].searchsorted(generations, side="right") - 1, 1:] for curve in curves]
    return generations, np.quantile(values, [0.25, 0.5, 0.75], axis=0)


def curves_chart(results: Results, theme: Theme) -> Figure:
    standings = [own for own in results.networks if own.outcomes]
    ends = [max(own.measures["generations"] for own in standing.outcomes.values()) for standing in standings]
    logarithmic = max(ends, default=0) > 20 * min([*ends, 1000])
    traces: dict[str, list[Figure]] = {
        name: [] for name in CURVE_MEASURES if results.plan.has_test_rows or name != "test_error"
    }
    for standing in standings:
        generations, spreads = median_curves(standing, logarithmic=logarithmic)
        colour, shared = _colour(standing), {"type": "scatter", "mode": "lines", "legendgroup": str(standing.place)}
        for measure, own in traces.items():
            low, middle, high = spreads[:, :, CURVE_MEASURES.index(measure)].tolist()
            x, tint = generations.tolist(), "rgba({:.0f},{:.0f},{:.0f},0.16)".format(*channels(colour))
            band = {"x": x + x[::-1], "y": high + low[::-1], "fill": "toself", "fillcolor": tint, "line": {"width": 0}}
            own += [shared | band | {"hoverinfo": "skip", "showlegend": False}] * (len(standings) <= _MOST_BANDS)
            style = {"color": colour, "width": 2, "dash": _DASHES[standing.place // _MOST_BANDS % len(_DASHES)]}
            own.append(
                shared
                | {"x": x, "y": middle, "name": _name(standing), "line": style, "showlegend": measure == "train_error"}
            )
    for standing, dash in zip(results.standings[len(results.networks) :], ("dot", "dash"), strict=False):
        if (level := standing.quartiles("test_error")) and standings:
            line = {"type": "scatter", "mode": "lines", "line": {"color": theme.strong, "width": 1, "dash": dash}}
            traces["test_error"].append(
                line | {"x": [int(logarithmic), max(ends)], "y": [level.median] * 2, "name": _name(standing)}
            )
    x_axis = {"title": {"text": "generation", "standoff": 4}, "tickformat": "~s"} | (
        {"type": "log", "dtick": 1} if logarithmic else {}
    )
    return panels(
        [still_figure(theme, own, x_axis, _measure_axis(results, name)) for name, own in traces.items()],
        2,
        showlegend=True,
    )


def boxes_chart(results: Results, theme: Theme) -> Figure:
    """With the paper's median and quartiles beside each box, where it gives them."""
    places, charts = [own.place for own in results.standings], list[Figure]()
    names = {
        "tickvals": places,
        "ticktext": list(map(_name, results.standings)),
        "range": [len(places) - 0.5, -0.5],
        "showgrid": False,
    }
    for measure in (results.measure, "connections"):
        traces: list[Figure] = [
            {"type": "box", "x": list(own.values(measure).values()), "y0": own.place, "name": _name(own), "width": 0.5}
            | {
                "marker": {"color": _colour(own), "size": 4},
                "line": {"width": 1.5},
                "showlegend": False,
                "hoverinfo": "x",
            }
            for own in results.standings
        ]
        if measure == "test_error" and (papers := list(published(results).values())):
            reach = {
                "array": [own.q75 - own.median for own in papers],
                "arrayminus": [own.median - own.q25 for own in papers],
            }
            traces.append(
                {"type": "scatter", "mode": "markers", "name": "the paper", "x": [own.median for own in papers]}
                | {
                    "y": [place + 0.38 for place in range(len(papers))],
                    "marker": {"color": theme.strong, "symbol": "diamond"},
                }
                | {"error_x": {"type": "data", "color": theme.strong, "thickness": 1.2, "width": 3, **reach}}
            )
        charts.append(
            still_figure(theme, traces, _measure_axis(results, measure), names | {"showticklabels": not charts})
        )
    return panels(charts, 2, showlegend=bool(published(results)))


def size_chart(results: Results, theme: Theme) -> Figure:
    traces = [
        {"type": "scatter", "mode": "markers", "name": _name(own), "x": list(own.values("connections").values())}
        | {"y": list(own.values(results.measure).values())}
        | {"marker": {"color": _colour(own), "size": 7, "opacity": 0.75, "symbol": _SYMBOLS[own.place % len(_SYMBOLS)]}}
        for own in results.networks
    ]
    return still_figure(
        theme, traces, _measure_axis(results, "connections"), _measure_axis(results, results.measure), showlegend=True
    )


def activations_chart(results: Results, theme: Theme) -> Figure:
    standings = results.networks
    used = sum((own.activations for own in standings), Counter[str]())
    traces = [
        {"type": "bar", "orientation": "h", "name": activation.label, "y": [own.place for own in standings]}
        | {"x": [own.activations[activation.name] / max(own.activations.total(), 1) for own in standings]}
        | {
            "marker": {"color": activation.colour},
            "hovertemplate": "%{x:.0%}",
            "texttemplate": f"{activation.label} %{{x:.0%}}",
        }
        | {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
        for activation in ACTIVATIONS
        if used[activation.name]
    ]
    x_axis = {"title": {"text": "share of the champions' hidden nodes"}, "tickformat": ".0%", "range": [0, 1]}
    y_axis = {
        "tickvals": [own.place for own in standings],
        "ticktext": list(map(_name, standings)),
        "range": [max(len(standings), 4) - 0.5, -0.5],
        "showgrid": False,
    }
    hidden_if_small = {"minsize": 11, "mode": "hide"}
    return still_figure(theme, traces, x_axis, y_axis, showlegend=True, barmode="stack", uniformtext=hidden_if_small)


def has_heat_map(results: Results) -> bool:
    return len(results.plan.sweep) == 2 and len({own.contestant.algorithm for own in results.networks}) == 1


def heat_map(results: Results, theme: Theme) -> Figure:
    down, across = results.plan.sweep
    medians = {
        (own.contestant.settings[down], own.contestant.settings[across]): spread.median
        if (spread := own.quartiles(results.measure))
        else None
        for own in results.networks
    }
    rows, columns = (list(dict.fromkeys(pair[side] for pair in medians)) for side in (0, 1))
    number = ".1%" if results.plan.classifies and results.measure != "fitness" else ".3g"
    cells = {
        "type": "heatmap",
        "z": [[medians.get((row, column)) for column in columns] for row in rows],
        "xgap": 2,
        "ygap": 2,
    }
    scale = {"colorscale": [[0, BLUE], [1, "#E4E7EE"]], "reversescale": results.measure == "fitness"}
    scale |= {
        "colorbar": {
            "title": {"text": f"median {MEASURE_NAMES[results.measure]}", "side": "right"},
            "tickformat": number,
        }
    }
    axes = (
        {
            "title": {"text": name},
            "tickvals": list(range(len(values))),
            "ticktext": list(map(plotly_text, values)),
            "showgrid": False,
        }
        for name, values in ((across, columns), (down, rows))
    )
    return still_figure(theme, [cells | scale | {"texttemplate": f"%{{z:{number}}}", "hoverinfo": "z"}], *axes)
