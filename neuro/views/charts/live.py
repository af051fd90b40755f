"""The live charts, as Plotly figures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, product

import numpy as np

from neuro.algorithms.protocol import PopulationStats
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
    describe,
    figure,
    key_above,
    key_entry,
    key_inside,
    line,
    notice,
    only_when_small,
    plotly_text,
    rounded_up,
    score_axis,
)
from neuro.views.charts.spread import axis_with_room, spread_traces
from neuro.views.palette import GREY, SERIES, Theme, blend, species_colour
from neuro.views.text.changes import change_notes, contrast
from neuro.words import counted

_MAX_LYING_BARS = 7
_MAX_KEYED_FUNCTIONS = 5
_MAX_NAMED_SPECIES = 4
_SHORT_LABEL, _WHOLE_LABEL = 26, 500
_EARLIER_COLOURS = (*SERIES[:2], *SERIES[3:])  # The third is too like the training line's grey.
_NO_NODES = "No hidden nodes yet"


@dataclass(frozen=True)
class Charts:
    """The charts of one snapshot."""

    snapshot: Snapshot
    theme: Theme
    cursor: int | None = None
    """The generation that the timeline is on, if it is not the latest."""

    def score(self, baseline: Baseline | None = None, earlier: Sequence[Snapshot] = ()) -> Figure:
        """Return the champions' scores, with the baseline, the task's goal and the curves of earlier runs on it."""
        metric = self.snapshot.metric
        generations, scores = curves.scores(self.snapshot, self.cursor)
        has_test = self.snapshot.champions[0].test_score is not None
        comparable = [old.generation for old in earlier if _time_unit(old) == _time_unit(self.snapshot)]
        end = self._axis_end(max([self.snapshot.generation, *comparable]))
        traces = [line("training", self._times(generations), scores[:, 0], GREY if has_test else self.theme.strong)]
        if has_test:
            traces.append(line("test", self._times(generations), scores[:, 1], self.theme.strong))
        spread = curves.score_quartiles(self.snapshot, self.cursor)
        annotations = [_key_of_lines(traces, [key_entry("population", GREY, "▒")] if spread else [])]
        traces += map(self._earlier_score, earlier, cycle(_EARLIER_COLOURS))
        if baseline:
            level = baseline.train_score if baseline.test_score is None else baseline.test_score
            traces.append(self._level("linear", baseline.label, level, end, "dot"))
        if metric.goal is not None:
            traces.append(self._level("goal", f"goal {metric.text(metric.goal)}", metric.goal, end, "dash"))
        if earlier:
            annotations.append(self._earlier_key(earlier))
        if np.isnan(scores).all():
            annotations.append(notice("No score yet", y=0.15))
        drawn = np.concatenate([trace["y"] for trace in traces])
        y_axis = axis_with_room(drawn, spread.values, metric) if spread else score_axis(drawn, metric)
        if spread:
            traces = spread_traces(self._times(spread.generations), spread.values, y_axis, metric) + traces
        chart = self._over_time(traces, y_axis, annotations, end)
        return self._described(chart, metric.name, f"The champion's {metric.name}", yaxis=metric.title.lower())

    def size(self) -> Figure:
        """Return the champions' hidden nodes and connections."""
        generations, sizes = curves.sizes(self.snapshot, self.cursor)
        chart = self._lines(("hidden nodes", "connections"), generations, sizes, count_axis(sizes.max()))
        return self._described(chart, "size", "The champion's size", yaxis="count")

    def search(self) -> Figure:
        """Return how the search goes, in the algorithm's own terms: its species, or its gauges from 0 to 1."""
        stats = self.snapshot.population_stats[-1].stats
        if stats.species_sizes:
            return self._species()
        y_axis = {"range": [-0.03, 1.05], "hoverformat": ".4g"}
        chart = self._lines(tuple(stats.gauges), *curves.gauges(self.snapshot, self.cursor), y_axis)
        if not stats.gauges:
            chart["layout"]["annotations"].append(notice("Nothing to show yet"))
        return self._described(chart, "search", "The search", yaxis=" and ".join(stats.gauges) or "value")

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
            "showlegend": False,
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
        whose = "champion" if network else "population"
        titles = {f"{names}axis": "activation function", f"{numbers}axis": "hidden nodes"}
        chart = figure(self.theme, [bars], layout)
        return describe(chart, f"{whose} activations", f"The {whose}'s activation functions", **titles)

    def activations_over_time(self, *, of_population: bool) -> Figure:
        """Return the count of each activation function over the generations, as stacked bands."""
        generations, counts = curves.function_counts(self.snapshot, self.cursor, of_population=of_population)
        used = np.flatnonzero(counts.any(axis=0))
        key = [(ACTIVATIONS[code].label, ACTIVATIONS[code].colour) for code in used]
        traces = bands(key, self._times(generations), counts[:, used], "d")
        annotation = self._functions_key(used, counts[-1]) if key else notice(_NO_NODES)
        chart = self._over_time(traces, count_axis(counts.sum(axis=1).max()), [annotation])
        whose = "population" if of_population else "champion"
        title = f"The {whose}'s activation functions over time"
        return self._described(chart, f"{whose} activations over time", title, yaxis="hidden nodes")

    def _functions_key(self, used: np.ndarray, latest_counts: np.ndarray) -> Figure:
        """Of many functions, a small chart names those that are commonest now."""
        commonest = used[np.argsort(-latest_counts[used], kind="stable")[:_MAX_KEYED_FUNCTIONS]]
        activations = [ACTIVATIONS[code] for code in sorted(commonest, reverse=True)]
        lines = [key_entry(activation.label, activation.colour, "■") for activation in activations]
        if len(used) > len(lines):
            lines.append(f"and {len(used) - len(lines)} more")
        return key_inside(lines, self.theme, x=0, y=1, yshift=20)

    def _species(self) -> Figure:
        species, (generations, members) = curves.species_bands(self.snapshot, self.cursor)
        others = blend(GREY, self.theme.paper, 0.55)
        colours = [*map(species_colour, range(len(species))), others]
        shares = members / members.sum(axis=1, keepdims=True)
        traces = bands([("species", colour) for colour in colours], self._times(generations), shares, ".0%")
        for trace, name in zip(traces, [*map(_species_names, species), "others"], strict=True):
            del trace["customdata"], trace["hovertemplate"]
            trace |= {"hoverinfo": "skip", "showlegend": False} | ({"meta": name} if name else {})
        recorded = dict(self.snapshot.population_stats)
        traces[-1] |= {"hoverinfo": "x+text", "hovertext": [_largest_species(recorded[when]) for when in generations]}
        key = key_above([key_entry("the smaller ones together", others, "■")])
        chart = self._over_time(traces, {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5}, [key])
        return self._described(chart, "species", "The species", yaxis="share of the population", key="Species")

    def _described(self, chart: Figure, name: str, title: str, **titles: str) -> Figure:
        return describe(chart, name, title, xaxis=self._time_noun, **titles)

    @property
    def _time_noun(self) -> str:
        return self.snapshot.recipe.algorithm_info.generation_noun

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
        return self._over_time(traces, y_axis, [_key_of_lines(traces)])

    def _level(self, name: str, label: str, score: float, end: float, dash: str) -> Figure:
        """A level line that is named on the line itself, because a narrow chart's key has no room for it."""
        level = line(name, self._times(np.array([0, end])), np.full(2, score), self.theme.strong, 1, dash)
        named = {"mode": "lines+text", "text": ["", label], "textposition": "top left", "cliponaxis": False}
        # An outline in the panel's colour keeps the curves out of the letters.
        outline = ", ".join(f"{x}px {y}px 1px {self.theme.paper}" for x in (-2, 0, 2) for y in (-1, 0, 1))
        return level | named | {"meta": label, "textfont": {"size": 10, "shadow": outline}, "hoverinfo": "y+name"}

    def _earlier_label(self, snapshot: Snapshot, most: int) -> str:
        return plotly_text(contrast(snapshot.recipe, self.snapshot.recipe), most)

    def _earlier_score(self, snapshot: Snapshot, colour: str) -> Figure:
        generations, scores = curves.scores(snapshot)
        part, shown = ("training", scores[:, 0]) if snapshot.champions[0].test_score is None else ("test", scores[:, 1])
        return line("earlier", self._times(generations), shown, colour, width=1.3) | {
            "opacity": 0.7,
            "meta": f"earlier, {part}: {self._earlier_label(snapshot, _WHOLE_LABEL)}",
            "hovertemplate": f"%{{y}} {self._earlier_label(snapshot, _SHORT_LABEL)}<extra></extra>",
        }

    def _earlier_key(self, earlier: Sequence[Snapshot]) -> Figure:
        """It lies in the corner that improving scores leave free."""
        labels = [self._earlier_label(snapshot, _SHORT_LABEL) for snapshot in earlier]
        lines = ["earlier runs", *map(key_entry, labels, cycle(_EARLIER_COLOURS))]
        if self.snapshot.metric.higher_is_better:
            return key_inside(lines, self.theme, x=1, y=0)
        return key_inside(lines, self.theme, x=1, y=1, yshift=20)

    def _over_time(
        self, traces: list[Figure], y_axis: Figure, annotations: list[Figure], end: float | None = None
    ) -> Figure:
        end = end or self._axis_end(self.snapshot.generation)
        span: Figure = {"range": [0, end]}
        if self._is_logarithmic:
            span = {"type": "log", "range": [0, math.log10(end)], "dtick": 2 if end > 10**4 else 1}
        changes = change_notes(self.snapshot.recipe)
        if self.cursor is not None:
            heights = np.power(10, y_axis["range"]) if y_axis.get("type") == "log" else np.array(y_axis["range"])
            cursor = line("timeline", self._times(np.full(2, self.cursor)), heights, self.theme.strong, width=1)
            traces = [*traces, cursor | {"showlegend": False, "hoverinfo": "skip"}]
        layout = {
            "xaxis": axis(self.theme, showgrid=False, tickformat="~s", hoverformat=",d", **span),
            "yaxis": axis(self.theme, **y_axis),
            "shapes": [self._mark(generation, note) for generation, note in changes],
            "annotations": [*self._flags(changes, end), *annotations],
            "hovermode": "x",
            "showlegend": False,
            "margin": {"l": 42, "r": 14, "t": 24, "b": 24, "autoexpand": False},
        }
        return figure(self.theme, traces, layout)

    def _mark(self, generation: int, note: str) -> Figure:
        x = max(generation, self._first_time)
        placement = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper"}
        style = {"color": GREY, "width": 1, "dash": "dash"}
        return {"type": "line", "name": self._change_text(generation, note), "line": style, **placement}

    def _change_text(self, generation: int, note: str) -> str:
        return f"After {self._time_noun} {generation:,}: {note}"

    def _flags(self, changes: list[tuple[int, str]], end: float) -> list[Figure]:
        """A diamond for each change, which tells of it when hovered. There is room to write out only the latest."""

        def place(generation: float) -> float:
            # On a logarithmic axis Plotly places annotations, unlike shapes, by the logarithm.
            return math.log10(max(generation, 1)) if self._is_logarithmic else generation

        flags = [
            notice("◆", x=place(generation), xref="x", y=1, opacity=1, hovertext=self._change_text(generation, note))
            for generation, note in changes
        ]
        for generation, note in changes[-1:]:
            side = "left" if place(generation) < place(end) / 2 else "right"
            placement = {"x": place(generation), "xref": "x", "xanchor": side, "y": 1, "yanchor": "top", "yshift": -4}
            flags.append(notice(plotly_text(note, _SHORT_LABEL), bgcolor=self.theme.paper, opacity=0.85, **placement))
        return list(map(only_when_small, flags))


def _species_names(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers[:_MAX_NAMED_SPECIES])) + (", …" if len(numbers) > _MAX_NAMED_SPECIES else "")


def _largest_species(stats: PopulationStats) -> str:
    largest = sorted(zip(stats.species_sizes, stats.species_ids, strict=False), reverse=True)[:_MAX_NAMED_SPECIES]
    lines = [f"species {number}: {counted(size, 'member')}" for size, number in largest]
    return "<br>".join([*lines, f"{len(stats.species_sizes)} species in all"])


def _key_of_lines(traces: list[Figure], more: Sequence[str] = ()) -> Figure:
    return key_above(
        [
            key_entry(trace["name"], trace["line"]["color"], "━" if trace["line"]["dash"] == "solid" else "┅")
            for trace in traces
        ]
        + list(more)
    )


def _time_unit(snapshot: Snapshot) -> tuple[str, int | None]:
    """Runs share a time axis if they count the same thing, and by default as many of them."""
    info = snapshot.recipe.algorithm_info
    return info.generation_noun, info.generations


def _chosen_functions(settings: Settings) -> list[int]:
    """The codes of the functions that are chosen in any setting that offers them all."""
    values = dict(settings)
    offers = [name for name, description in settings.descriptions().items() if description.choices == tuple(CODES)]
    return [CODES[function] for name in offers for function in as_typed(values[name]).split(",")]
