"""The live charts, as Plotly figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle

import numpy as np

from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.graph import Network
from neuro.runs.snapshot import Snapshot
from neuro.tasks.task import Baseline
from neuro.views.charts import curves
from neuro.views.charts.figures import (
    Figure,
    axis,
    bands,
    count_axis,
    figure,
    legend,
    line,
    notice,
    rounded_up,
    score_axis,
)
from neuro.views.palette import GREY, Theme, blend
from neuro.views.text.summary import run_label

_MAX_LYING_BARS = 7
_NO_NODES = "No hidden nodes yet"


@dataclass(frozen=True)
class Charts:
    snapshot: Snapshot
    theme: Theme
    cursor: int | None = None
    """The generation that the timeline is on, if it is not the latest."""

    def error(self, baseline: Baseline | None, earlier: Sequence[Snapshot] = ()) -> Figure:
        generations, errors = curves.errors(self.snapshot)
        has_test = self.snapshot.champions[0].test_score is not None
        comparable = [
            old.generation
            for old in earlier
            if old.recipe.algorithm_info.pace == self.snapshot.recipe.algorithm_info.pace
        ]
        end = self._axis_end(max([self.snapshot.generation, *comparable]))
        traces = [line("training", self._times(generations), errors[:, 0], GREY if has_test else self.theme.strong)]
        if has_test:
            traces.append(line("test", self._times(generations), errors[:, 1], self.theme.strong))
        if baseline:
            level = np.full(2, baseline.test_score if has_test else baseline.train_score)
            # It is named on the line, because a narrow chart's legend has room for only three.
            named = {
                "mode": "lines+text",
                "text": ["", baseline.label],
                "textposition": "top left",
                "cliponaxis": False,
            }
            dotted = line("linear", self._times(np.array([0, end])), level, self.theme.strong, 1, "dot")
            traces.append(dotted | named | {"showlegend": False, "textfont": {"size": 10}, "hoverinfo": "y+name"})
        traces += [self._earlier_error(snapshot, in_legend=index == 0) for index, snapshot in enumerate(earlier)]
        return self._over_time(
            traces, score_axis(np.concatenate([trace["y"] for trace in traces]), self.snapshot.metric), end
        )

    def size(self) -> Figure:
        generations, sizes = curves.sizes(self.snapshot)
        return self._two_lines(("hidden nodes", "connections"), generations, sizes, count_axis(sizes.max()))

    def search(self) -> Figure:
        """How the search goes, in the algorithm's own terms."""
        return self._species() if self.snapshot.population_stats[-1].stats.species_sizes else self._gauges()

    def _gauges(self) -> Figure:
        names = tuple(self.snapshot.population_stats[-1].stats.gauges)
        return self._two_lines(names, *curves.gauges(self.snapshot), {"range": [-0.03, 1.05], "hoverformat": ".4g"})

    def histogram(self, network: Network | None) -> Figure:
        """Of one network, or with None of the population."""
        generation = self.snapshot.generation if self.cursor is None else self.cursor
        counts = (network or curves.at_generation(self.snapshot.population_stats, generation).stats).function_counts
        pool = [CODES[name] for name in getattr(self.snapshot.recipe.latest_settings, "pool", ())]
        codes = sorted({*np.flatnonzero(counts).tolist(), *(pool if len(pool) <= _MAX_LYING_BARS else ())})
        labels = [ACTIVATIONS[code].label for code in codes]
        label_room = 12 + 5.8 * max(map(len, labels), default=0)
        if len(codes) > _MAX_LYING_BARS:
            names, numbers, orientation, margin = "x", "y", "v", {"l": 30, "b": 0.8 * label_room}
            name_axis: Figure = {"tickangle": -90, "tickfont": {"size": 9}, "range": [-0.5, len(codes) - 0.5]}
        else:
            names, numbers, orientation, margin = "y", "x", "h", {"l": label_room, "b": 22}
            name_axis = {"range": [max(len(codes), 4) - 0.5, -0.5]}
        bars = {
            "type": "bar",
            "orientation": orientation,
            names: labels,
            numbers: counts[codes].tolist(),
            "marker": {"color": [ACTIVATIONS[code].colour for code in codes]},
            "hovertemplate": f"%{{{names}}}: %{{{numbers}}} hidden nodes<extra></extra>",
        }
        layout = {
            f"{names}axis": axis(self.theme, type="category", tickvals=labels, showgrid=False, **name_axis),
            f"{numbers}axis": axis(self.theme, **count_axis(counts.max())),
            "margin": {"r": 10, "t": 6, **margin},
            "annotations": [] if counts.any() else [notice(_NO_NODES)],
            "showlegend": False,
        }
        return figure(self.theme, [bars], layout)

    def activations_over_time(self, *, of_population: bool) -> Figure:
        generations, counts = curves.function_counts(self.snapshot, of_population=of_population)
        used = np.flatnonzero(counts.any(axis=0))
        key = [(ACTIVATIONS[code].label, ACTIVATIONS[code].colour) for code in used]
        chart = self._over_time(
            bands(key, self._times(generations), counts[:, used], "d"), count_axis(counts.sum(axis=1).max())
        )
        chart["layout"]["showlegend"] = False
        chart["layout"]["annotations"] += [] if len(used) else [notice(_NO_NODES)]
        return chart

    def _species(self) -> Figure:
        generations, members = curves.species_bands(self.snapshot)
        names = ["oldest", *(f"number {rank} by age" for rank in range(2, curves.MAX_SPECIES_BANDS)), "all younger"]
        key = [(name, blend("#46536E", "#D5DBE8", rank / (len(names) - 1))) for rank, name in enumerate(names)]
        traces = bands(key, self._times(generations), members / members.sum(axis=1, keepdims=True), ".0%")
        chart = self._over_time(traces, {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5})
        chart["layout"]["showlegend"] = False
        chart["layout"]["annotations"].append(notice("oldest species lowest", y=1, yanchor="bottom", yshift=4))
        return chart

    @property
    def _is_logarithmic(self) -> bool:
        return self.snapshot.recipe.algorithm_info.time_scale == "log"

    def _times(self, generations: np.ndarray) -> np.ndarray:
        return np.maximum(generations, int(self._is_logarithmic))

    def _axis_end(self, generation: int) -> float:
        return rounded_up(max(generation, 100), (1, 3, 10) if self._is_logarithmic else (1, 2, 3, 5, 10))

    def _two_lines(self, names: Sequence[str], generations: np.ndarray, values: np.ndarray, y_axis: Figure) -> Figure:
        lines = zip(names, values.T, cycle((self.theme.strong, GREY)))
        return self._over_time([line(name, self._times(generations), y, colour) for name, y, colour in lines], y_axis)

    def _earlier_error(self, snapshot: Snapshot, *, in_legend: bool) -> Figure:
        generations, errors = curves.errors(snapshot)
        shown = errors[:, 0] if np.isnan(errors[0, 1]) else errors[:, 1]
        label = escape(run_label(snapshot)).replace("%", "&#37;")
        trace = line("earlier", self._times(generations), shown, self.theme.faint, width=1.3)
        return trace | {"showlegend": in_legend, "hovertemplate": f"%{{y}} {label}<extra></extra>"}

    def _over_time(self, traces: list[Figure], y_axis: Figure, end: float | None = None) -> Figure:
        end = end or self._axis_end(self.snapshot.generation)
        span: Figure = {"range": [0, end]}
        if self._is_logarithmic:
            span = {"type": "log", "range": [0, math.log10(end)], "dtick": 1 + (end > 10**4)}
        changes = self.snapshot.recipe.change_notes()
        if self.cursor is not None:
            heights = np.power(10, y_axis["range"]) if y_axis.get("type") == "log" else np.array(y_axis["range"])
            cursor = line("timeline", self._times(np.full(2, self.cursor)), heights, self.theme.strong, width=1)
            traces = [*traces, cursor | {"showlegend": False, "hoverinfo": "skip"}]
        layout = {
            "xaxis": axis(self.theme, showgrid=False, tickformat="~s", hoverformat=",d", **span),
            "yaxis": axis(self.theme, **y_axis),
            "shapes": [self._mark(generation) for generation, _ in changes],
            "annotations": [self._flag(generation, note) for generation, note in changes],
            "hovermode": "x",
            "showlegend": True,
            "legend": legend(),
            "margin": {"l": 42, "r": 14, "t": 24, "b": 24, "autoexpand": False},
        }
        return figure(self.theme, traces, layout)

    def _mark(self, generation: int) -> Figure:
        x, style = max(generation, int(self._is_logarithmic)), {"color": GREY, "width": 1, "dash": "dash"}
        return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": style}

    def _flag(self, generation: int, note: str) -> Figure:
        # On a logarithmic axis Plotly places annotations, unlike shapes, by the logarithm.
        x = math.log10(max(generation, 1)) if self._is_logarithmic else generation
        hover = f"After {self.snapshot.recipe.algorithm_info.generation_noun} {generation:,}: {note}"
        return {"x": x, "y": 1, "yref": "paper", "text": "◆", "hovertext": hover, "showarrow": False}
