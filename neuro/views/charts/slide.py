"""A chart as it is downloaded: of one size, with a title, titled axes and a key, on an opaque background.

A small chart has no room for these, so it carries them unseen. `figures.describe` gives it its titles, a trace's `meta`
or a shape's `name` is its entry in the key, and whatever `figures.only_when_small` marks is left out here.
"""

import re
import textwrap
from typing import Any

from neuro.views.charts.figures import SMALL_ONLY, Figure, plotly_text
from neuro.views.palette import Theme

_WIDTH, _HEIGHT = 960, 540
_FONT_SIZE, _GRID_FONT_SIZE = 20, 16
_TITLE_SIZE, _SUBTITLE_SIZE = 25, 18
_TITLE_LETTERS, _SUBTITLE_LETTERS, _KEY_LETTERS = 72, 100, 26
_LINE_HEIGHT = 1.35
_MARGIN = 24
_AXIS = re.compile(r"[xy]axis\d*")


def titled_figure(chart: Figure) -> Figure:
    """Return a chart with titled axes and a key, and with margins that fit them."""
    layout = _without_font_sizes(chart["layout"])
    titles = layout.pop("meta", {})
    for name in filter(_AXIS.fullmatch, list(layout)):
        title = titles.get(name) or layout[name].get("title", {}).get("text", "")
        layout[name] |= {"automargin": True, "title": {"text": title, "standoff": 12}}
    traces = list(map(_keyed, chart["data"]))
    shapes = [shape | {"showlegend": "name" in shape} for shape in layout.get("shapes", [])]
    legend = {"x": 1.02, "y": 1, "traceorder": "normal", "title": {"text": titles.get("key", "")}}
    if any(trace.get("fill") == "tozeroy" for trace in traces):
        legend["traceorder"] = "reversed"  # As the bands are stacked.
    layout |= {
        "annotations": [note for note in layout.get("annotations", []) if note.get("name") != SMALL_ONLY],
        "shapes": shapes,
        "showlegend": layout.get("showlegend", True) or "key" in titles,
        "legend": legend,
        "margin": dict.fromkeys("lrtb", _MARGIN),
    }
    return {"data": traces, "layout": layout}


def slide_figure(chart: Figure, title: str, subtitle: str, theme: Theme) -> Figure:
    """Return a chart for a slide. It is larger than usual only if its key or its list of names needs that."""
    chart = titled_figure(chart)
    layout = chart["layout"]
    font_size = _GRID_FONT_SIZE if "grid" in layout else _FONT_SIZE
    title_lines = textwrap.wrap(title, _TITLE_LETTERS)
    subtitle_lines = textwrap.wrap(subtitle, _SUBTITLE_LETTERS)
    top = 1.5 * _MARGIN + _LINE_HEIGHT * (_TITLE_SIZE * len(title_lines) + _SUBTITLE_SIZE * len(subtitle_lines))
    entries = [entry for entry in (*chart["data"], *layout["shapes"]) if _is_in_key(entry)]
    for entry in entries:
        entry["name"] = "<br>".join(textwrap.wrap(entry["name"], _KEY_LETTERS, break_long_words=False))
    n_key_lines = sum(1.2 + entry["name"].count("<br>") for entry in entries) if layout["showlegend"] else 0
    n_name_lines = sum(1 + str(name).count("<br>") for name in layout["yaxis"].get("ticktext", ()))
    growth = max(1, (top + _LINE_HEIGHT * font_size * (max(n_key_lines, n_name_lines) + 4)) / _HEIGHT)
    height = round(_HEIGHT * growth)
    layout["margin"]["t"] = top
    layout["font"]["size"] = font_size
    layout |= {"width": round(_WIDTH * growth), "height": height, "paper_bgcolor": theme.paper}
    layout["title"] = {
        "text": _lines(title_lines),
        "subtitle": {"text": _lines(subtitle_lines), "font": {"size": _SUBTITLE_SIZE}},
        "font": {"size": _TITLE_SIZE},
        "x": _MARGIN / layout["width"],
        "y": 1 - (_MARGIN + _TITLE_SIZE / 2) / height,
        "yanchor": "bottom" if len(title_lines) == 1 else "top",
    }
    return chart


def _keyed(trace: Figure) -> Figure:
    """A trace with a `meta` is in the key under that name, and so needs no label beside its line."""
    if "meta" not in trace:
        return dict(trace)
    return trace | {"name": trace["meta"], "showlegend": True, "mode": "lines"}


def _is_in_key(entry: Figure) -> bool:
    return "name" in entry and entry.get("showlegend", True)


def _lines(lines: list[str]) -> str:
    return "<br>".join(plotly_text(line, len(line)) for line in lines)


def _without_font_sizes(part: Any) -> Any:
    """A copy of a part of a layout, in which all text has the size of the figure's font."""
    if isinstance(part, list):
        return list(map(_without_font_sizes, part))
    if not isinstance(part, dict):
        return part
    return {key: _without_font_sizes(value) for key, value in part.items() if key != "size"}
