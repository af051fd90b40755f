"""The live charts, as Plotly figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from itertools import cycle, product

import numpy as np

from neuro.algorithms.settings import Settings, as_typed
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
    """The charts of one snapshot."""

    snapshot: Snapshot
    theme: Theme
    cursor: int | None = None
    """The generation that the timeline is on, if it is not the latest."""

    def score(self, baseline: Baseline | None = None, earlier: Sequence[Snapshot] = ()) -> Figure:
        """Return the champions' scores, with the baseline, the task's goal and the curves of earlier runs."""
        metric = self.snapshot.metric
        generations, scores = curves.scores(self.snapshot)
        has_test = self.snapshot.champions[0].test_score is not None
        comparable = [old.generation for old in earlier if _time_unit(old) == _time_unit(self.snapshot)]
        end = self._axis_end(max([self.snapshot.generation, *comparable]))
        traces = [line("training", self._times(generations), scores[:, 0], GREY if has_test else self.theme.strong)]
        if has_test:
            traces.append(line("test", self._times(generations), scores[:, 1], self.theme.strong))
        if baseline:
            level = baseline.train_score if baseline.test_score is None else baseline.test_score
            traces.append(self._level("linear", baseline.label, level, end))
        if metric.goal is not None:
            traces.append(self._level("goal", f"goal {metric.text(metric.goal)}", metric.goal, end))
        traces += [self._earlier_score(snapshot, in_legend=index == 0) for index, snapshot in enumerate(earlier)]
        chart = self._over_time(traces, score_axis(np.concatenate([trace["y"] for trace in traces]), metric), end)
        if np.isnan(scores).all():
            chart["layout"]["annotations"].append(notice("No score yet", y=0.15))
        return chart

    def size(self) -> Figure:
        """Return the champions' hidden nodes and connections."""
        generations, sizes = curves.sizes(self.snapshot)
        return self._lines(("hidden nodes", "connections"), generations, sizes, count_axis(sizes.max()))

    def search(self) -> Figure:
        """Return how the search goes, in the algorithm's own terms: its species, or its gauges from 0 to 1."""
        stats = self.snapshot.population_stats[-1].stats
        if stats.species_sizes:
            return self._species()
        y_axis = {"range": [-0.03, 1.05], "hoverformat": ".4g"}
        chart = self._lines(tuple(stats.gauges), *curves.gauges(self.snapshot), y_axis)
        if not stats.gauges:
            chart["layout"]["annotations"].append(notice("Nothing to show yet"))
        return chart

    def histogram(self, network: Network | None) -> Figure:
        """Return the count of each activation function in one network, or with None in the population."""
        generation = self.snapshot.generation if self.cursor is None else self.cursor
        counted_at, stats = curves.at_generation(self.snapshot.population_stats, generation)
        counts = (network or stats).function_counts
        pool = _chosen_functions(self.snapshot.settings)
        codes = sorted({*np.flatnonzero(counts).tolist(), *(pool if len(pool) <= _MAX_LYING_BARS else ())})
        labels = [ACTIVATIONS[code].label for code in codes]
        label_room = 12 + 5.8 * max(map(len, labels), default=0)
        if len(codes) > _MAX_LYING_BARS:
            names, numbers = "x", "y"
            margin = {"l": 30, "b": 0.8 * label_room}
            name_axis: Figure = {"tickangle": -90, "tickfont": {"size": 9}, "range": [-0.5, len(codes) - 0.5]}
        else:
            names, numbers = "y", "x"
            margin = {"l": label_room, "b": 22}
            name_axis = {"range": [max(len(codes), 4) - 0.5, -0.5]}
        bars = {
            "type": "bar",
            "orientation": "v" if names == "x" else "h",
            names: labels,
            numbers: counts[codes].tolist(),
            "marker": {"color": [ACTIVATIONS[code].colour for code in codes]},
            "hovertemplate": f"%{{{names}}}: %{{{numbers}}} hidden nodes<extra></extra>",
        }
        layout: Figure = {
            f"{names}axis": axis(self.theme, type="category", tickvals=labels, showgrid=False, **name_axis),
            f"{numbers}axis": axis(self.theme, **count_axis(counts.max())),
            "margin": {"r": 10, "t": 6, **margin},
            "annotations": [] if counts.any() else [notice(_NO_NODES)],
            "showlegend": False,
        }
        if network is None and counted_at != generation:
            noun = self.snapshot.recipe.algorithm_info.generation_noun
            layout["annotations"].append(notice(f"at {noun} {counted_at:,}", x=1, y=1, yanchor="bottom"))
            layout["margin"]["t"] = 18
        return figure(self.theme, [bars], layout)

    def activations_over_time(self, *, of_population: bool) -> Figure:
        """Return the count of each activation function over the generations, as stacked bands."""
        generations, counts = curves.function_counts(self.snapshot, of_population=of_population)
        used = np.flatnonzero(counts.any(axis=0))
        key = [(ACTIVATIONS[code].label, ACTIVATIONS[code].colour) for code in used]
        chart = self._over_time(
            bands(key, self._times(generations), counts[:, used], "d"), count_axis(counts.sum(axis=1).max())
        )
        chart["layout"]["showlegend"] = False
        if not len(used):
            chart["layout"]["annotations"].append(notice(_NO_NODES))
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

    @property
    def _first_time(self) -> int:
        return 1 if self._is_logarithmic else 0

    def _times(self, generations: np.ndarray) -> np.ndarray:
        return np.maximum(generations, self._first_time)

    def _axis_end(self, generation: int) -> float:
        return rounded_up(max(generation, 100), (1, 3, 10) if self._is_logarithmic else (1, 2, 3, 5, 10))

    def _lines(self, names: Sequence[str], generations: np.ndarray, values: np.ndarray, y_axis: Figure) -> Figure:
        styles = cycle(product(("solid", "dot", "dash"), (self.theme.strong, GREY)))
        traces = [
            line(name, self._times(generations), y, colour, dash=dash)
            for name, y, (dash, colour) in zip(names, values.T, styles, strict=False)
        ]
        return self._over_time(traces, y_axis)

    def _level(self, name: str, label: str, score: float, end: float) -> Figure:
        """A dotted line that is named on the line itself, because a narrow chart's legend has room for only three."""
        dotted = line(name, self._times(np.array([0, end])), np.full(2, score), self.theme.strong, 1, "dot")
        named = {"mode": "lines+text", "text": ["", label], "textposition": "top left", "cliponaxis": False}
        return dotted | named | {"showlegend": False, "textfont": {"size": 10}, "hoverinfo": "y+name"}

    def _earlier_score(self, snapshot: Snapshot, *, in_legend: bool) -> Figure:
        generations, scores = curves.scores(snapshot)
        shown = scores[:, 0] if snapshot.champions[0].test_score is None else scores[:, 1]
        label = escape(run_label(snapshot)).replace("%", "&#37;")
        trace = line("earlier", self._times(generations), shown, self.theme.faint, width=1.3)
        return trace | {"showlegend": in_legend, "hovertemplate": f"%{{y}} {label}<extra></extra>"}

    def _over_time(self, traces: list[Figure], y_axis: Figure, end: float | None = None) -> Figure:
        end = end or self._axis_end(self.snapshot.generation)
        span: Figure = {"range": [0, end]}
        if self._is_logarithmic:
            span = {"type": "log", "range": [0, math.log10(end)], "dtick": 2 if end > 10**4 else 1}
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
        x = max(generation, self._first_time)
        style = {"color": GREY, "width": 1, "dash": "dash"}
        return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": style}

    def _flag(self, generation: int, note: str) -> Figure:
        # On a logarithmic axis Plotly places annotations, unlike shapes, by the logarithm.
        x = math.log10(max(generation, 1)) if self._is_logarithmic else generation
        hover = f"After {self.snapshot.recipe.algorithm_info.generation_noun} {generation:,}: {note}"
        return {"x": x, "y": 1, "yref": "paper", "text": "◆", "hovertext": hover, "showarrow": False}


def _time_unit(snapshot: Snapshot) -> tuple[str, int | None]:
    """Runs share a time axis if they count the same thing, and by default as many of them."""
    info = snapshot.recipe.algorithm_info
    return info.generation_noun, info.generations


def _chosen_functions(settings: Settings) -> list[int]:
    """The codes of the functions that are chosen in any setting that offers them all."""
    values = dict(settings)
    offers = [name for name, description in settings.descriptions().items() if description.choices == tuple(CODES)]
    return [CODES[function] for name in offers for function in as_typed(values[name]).split(",")]
