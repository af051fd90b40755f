"""The live charts, as Plotly figures. They are plain dicts, because `go.Figure` takes longer than a frame to check."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from neuro.network.activations import ACTIVATIONS, CODES
from neuro.runs.baseline import Baseline
from neuro.runs.live import Snapshot
from neuro.views import curves
from neuro.views.palette import GREY, Ink, blend
from neuro.views.summary import run_label

Figure = dict[str, Any]

_MAX_BARS = 7


@dataclass(frozen=True)
class Charts:
    snapshot: Snapshot
    ink: Ink
    cursor: int | None = None
    """The generation that the timeline is on, if it is not the latest."""

    def error(self, baseline: Baseline, classifies: bool, earlier: Sequence[Snapshot] = ()) -> Figure:
        generations, errors = curves.errors(self.snapshot)
        has_test = baseline.test_error is not None
        ghosts = [self._earlier_error(snapshot, index == 0) for index, snapshot in enumerate(earlier)]
        same_unit = [old.generation for old in earlier if old.recipe.entry.generation_noun == self._noun]
        last = max([self.snapshot.generation, *same_unit])
        linear = baseline.test_error if baseline.test_error is not None else baseline.train_error
        traces = [
            self._line("training", generations, errors[:, 0], GREY if has_test else self.ink.strong),
            *([self._line("test", generations, errors[:, 1], self.ink.strong)] if has_test else []),
            self._line(
                "linear", np.array([0, max(last, 10)]), np.array([linear] * 2), self.ink.strong, width=1, dash="dot"
            ),
            *ghosts,
        ]
        scale = {"tickformat": ".0%", "rangemode": "tozero"} if classifies else {"type": "log", "tickformat": ".1~g"}
        if not classifies and np.nanmax(errors) > 30 * np.nanmin(errors):
            scale["dtick"] = 1
        elif not classifies:
            scale["dtick"] = "D2"
        return self._over_time(traces, scale | {"hoverformat": ".1%" if classifies else ".3g"}, last)

    def size(self) -> Figure:
        generations, sizes = curves.sizes(self.snapshot)
        traces = [
            self._line("connections", generations, sizes[:, 0], GREY),
            self._line("hidden nodes", generations, sizes[:, 1], self.ink.strong),
        ]
        return self._over_time(traces, {"rangemode": "tozero"} | ({"dtick": 1} if sizes.max() < 5 else {}))

    def histogram(self, *, of_population: bool) -> Figure:
        generation = self.snapshot.generation if self.cursor is None else self.cursor
        if of_population:
            counts = curves.at_generation(self.snapshot.censuses, generation).census.function_counts
        else:
            counts = curves.at_generation(self.snapshot.champions, generation).network.function_counts
        pool = [CODES[name] for name in getattr(self.snapshot.recipe.latest_settings, "pool", ())]
        codes = sorted({*np.flatnonzero(counts).tolist(), *(pool if len(pool) <= _MAX_BARS else ())})
        labels = [ACTIVATIONS[code].label for code in codes]
        upright = len(codes) > _MAX_BARS
        names, numbers = ("x", "y") if upright else ("y", "x")
        bars = {
            "type": "bar",
            "orientation": "v" if upright else "h",
            names: labels,
            numbers: counts[codes].tolist(),
            "marker": {"color": [ACTIVATIONS[code].colour for code in codes]},
            "hovertemplate": f"%{{{names}}}: %{{{numbers}}} hidden nodes<extra></extra>",
        }
        top = max(int(counts.max()), 3)
        slots = max(len(codes), 4) - 0.5
        name_axis = (
            {"tickangle": -90, "tickfont": {"size": 9}} if upright else {"range": [slots, -0.5], "type": "category"}
        )
        label_room = 10 + 5.8 * max(map(len, labels), default=0)
        layout = {
            f"{names}axis": name_axis
            | {"dtick": 1, "ticklabelstandoff": 3, "showgrid": False, "fixedrange": True, "visible": bool(codes)},
            f"{numbers}axis": self._axis(range=[0, 1.05 * top], **({"dtick": 1} if top < 6 else {})),
            "margin": {"l": 30 if upright else label_room, "r": 10, "t": 6, "b": 0.8 * label_room if upright else 22},
            "annotations": [] if counts.any() else [_notice("No hidden nodes yet")],
        }
        return self._figure([bars], layout | {"showlegend": False})

    def activations_over_time(self, *, of_population: bool) -> Figure:
        generations, counts = curves.function_counts(self.snapshot, of_population=of_population)
        used = np.flatnonzero(counts.any(axis=0))
        bands = [
            self._band(ACTIVATIONS[code].label, generations, counts[:, code], ACTIVATIONS[code].colour, "hv")
            for code in used
        ]
        figure = self._over_time(
            bands, {"rangemode": "tozero"} | ({"dtick": 1} if counts.sum(axis=1).max() < 5 else {})
        )
        figure["layout"]["showlegend"] = len(used) <= 4
        figure["layout"]["annotations"] += [] if len(used) else [_notice("No hidden nodes yet")]
        return figure

    def species(self) -> Figure:
        generations, members = curves.species_bands(self.snapshot)
        shares = members / members.sum(axis=1, keepdims=True)
        names = ["oldest", *(f"{rank} older" for rank in range(1, curves.MAX_SPECIES_BANDS - 1)), "all younger"]
        bands = [
            self._band(
                name, generations, share, blend("#46536E", "#D5DBE8", (rank + 2 * (rank % 2)) / (len(names) + 1))
            )
            for rank, (name, share) in enumerate(zip(names, shares.T, strict=True))
        ]
        figure = self._over_time(bands, {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5})
        figure["layout"] |= {"showlegend": False, "hovermode": "closest"}
        figure["layout"]["annotations"].append(_notice("oldest species lowest", y=1, yanchor="bottom"))
        return figure

    def gauges(self) -> Figure:
        generations, values = curves.gauges(self.snapshot)
        names, colours = self.snapshot.censuses[-1].census.gauges, (self.ink.strong, GREY)
        traces = [
            self._line(name, generations, gauge, colour)
            for name, gauge, colour in zip(names, values.T, colours, strict=True)
        ]
        return self._over_time(traces, {"range": [-0.03, 1.05], "hoverformat": ".4g"})

    @property
    def _noun(self) -> str:
        return self.snapshot.recipe.entry.generation_noun

    @property
    def _is_logarithmic(self) -> bool:
        return self.snapshot.recipe.entry.steps_by_improvement

    def _earlier_error(self, snapshot: Snapshot, in_legend: bool) -> Figure:
        generations, errors = curves.errors(snapshot)
        shown = errors[:, 0] if np.isnan(errors[0, 1]) else errors[:, 1]
        trace = self._line("earlier", generations, shown, self.ink.faint, width=1.3)
        label = escape(run_label(snapshot)).replace("%", "&#37;")
        return trace | {
            "showlegend": in_legend,
            "legendgroup": "earlier",
            "hovertemplate": f"%{{y}} {label}<extra></extra>",
        }

    def _line(
        self, name: str, x: np.ndarray, y: np.ndarray, colour: str, width: float = 2, dash: str = "solid"
    ) -> Figure:
        line = {"color": colour, "width": width, "dash": dash, "shape": "hv"}
        times = np.maximum(x, int(self._is_logarithmic)).tolist()
        return {"type": "scatter", "mode": "lines", "name": name, "x": times, "y": y.round(12).tolist(), "line": line}

    def _band(self, name: str, x: np.ndarray, y: np.ndarray, colour: str, shape: str = "linear") -> Figure:
        band = self._line(name, x, y.round(4), colour)
        return band | {"stackgroup": "all", "fillcolor": colour, "line": {"width": 0, "color": colour, "shape": shape}}

    def _axis(self, **more: Any) -> Figure:
        return {
            "gridcolor": self.ink.grid,
            "zeroline": False,
            "fixedrange": True,
            "nticks": 5,
            "ticklabelstandoff": 3,
            **more,
        }

    def _over_time(self, traces: list[Figure], y_axis: Figure, last: int | None = None) -> Figure:
        last = max(last or self.snapshot.generation, 10)
        log = self._is_logarithmic
        span = (
            {"type": "log", "range": [0, float(np.log10(last))], "dtick": 1 + (last > 10**4)}
            if log
            else {"range": [0, last]}
        )
        changes = self.snapshot.recipe.change_notes()
        marks = [self._mark(generation, "dash", GREY) for generation, _ in changes]
        flags = [
            {"x": float(np.log10(max(generation, 1))) if log else generation, "y": 1, "yref": "paper", "yanchor": "top"}
            | {"text": "◆", "hovertext": f"From {self._noun} {generation:,}: {note}", "showarrow": False, "yshift": 8}
            for generation, note in changes
        ]
        layout = {
            "xaxis": self._axis(showgrid=False, tickformat="~s", hoverformat=",d", **span),
            "yaxis": self._axis(**y_axis),
            "shapes": marks + ([] if self.cursor is None else [self._mark(self.cursor, "solid", self.ink.strong)]),
            "annotations": flags,
            "hovermode": "x",
            "showlegend": True,
            "legend": {"orientation": "h", "x": 0, "xref": "container", "y": 1, "yanchor": "bottom", "itemwidth": 30}
            | {"font": {"size": 10.5}, "traceorder": "normal", "itemclick": False, "itemdoubleclick": False},
            "margin": {"l": 40, "r": 14, "t": 24, "b": 22, "autoexpand": False},
        }
        return self._figure(traces, layout)

    def _mark(self, generation: int, dash: str, colour: str) -> Figure:
        x = max(generation, int(self._is_logarithmic))
        line = {"color": colour, "width": 1, "dash": dash}
        return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": line}

    def _figure(self, traces: list[Figure], layout: Figure) -> Figure:
        font = {
            "family": "'Source Sans', 'Source Sans Pro', system-ui, sans-serif",
            "size": 11,
            "color": self.ink.strong,
        }
        clear = "rgba(0,0,0,0)"
        return {"data": traces, "layout": {"font": font, "paper_bgcolor": clear, "plot_bgcolor": clear, **layout}}


def _notice(words: str, **placement: Any) -> Figure:
    centred = {"x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "showarrow": False, "opacity": 0.7}
    return centred | {"text": words, "font": {"size": 10.5}} | placement
