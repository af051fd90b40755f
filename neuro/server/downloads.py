"""A panel of the live view, drawn again for a slide, whatever size the panel has."""

from typing import Any, get_args

from neuro.server.frame_cache import FrameCache
from neuro.server.frames import frame
from neuro.server.replays import MOST_STEPS, ReplayQuery, replay_picture
from neuro.server.viewing import Chart, View, ViewedRun
from neuro.views.charts.slide import slide_figure
from neuro.views.palette import DARK, LIGHT
from neuro.views.text.file_names import figure_name, run_name
from neuro.views.text.summary import run_label

_PICTURE_SIZES = {"network_aspect": 16 / 9, "prediction_aspect": 4 / 3, "aspects": (), "height": 360}


def panel_download(viewed: ViewedRun, view: View, cache: FrameCache | None = None) -> dict[str, Any] | None:
    """Return the `name` of the file of `view.panel`, with its `picture` as SVG or its `chart` as a Plotly figure.

    Return None if the tab has no picture of that name.
    """
    is_chart = view.panel in get_args(Chart)
    for_slide = _PICTURE_SIZES | {"chart": view.panel if is_chart else None, "have": "", "node": None}
    cache = cache or FrameCache()
    parts = frame(viewed, view.model_copy(update=for_slide), cache)["parts"]
    if view.panel == "prediction" and "arena" in parts:
        arena = parts["arena"]["content"]
        lineup = cache.lineups.find(arena["lineup"])
        assert lineup, "The frame has just kept it."
        return replay_picture(lineup, ReplayQuery(lineup=lineup.id, step=MOST_STEPS, visits=arena["visits"]["count"]))
    content = parts.get(view.panel, {}).get("content")
    snapshot = viewed.live.snapshot
    subject = run_name(snapshot.recipe)
    if is_chart:
        titles = content["layout"]["meta"]
        chart = slide_figure(content, titles["title"], run_label(snapshot), DARK if view.dark else LIGHT)
        return {"name": figure_name(subject, titles["name"]), "chart": chart}
    if isinstance(content, dict) and "picture" in content:
        return {"name": figure_name(subject, content["title"]), "picture": content["picture"]}
    if not content or view.panel not in ("network", "prediction"):
        return None
    words = [view.panel]
    if view.prune:
        words.append("pruned")
    if view.at is not None:
        words.append(f"at {view.at}")
    return {"name": figure_name(subject, " ".join(words)), "picture": content}
