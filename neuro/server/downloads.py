"""A panel of the live view, drawn again for a slide, whatever size the panel has."""

from typing import Any, Literal

from neuro.server.frame_cache import FrameCache
from neuro.server.frames import Chart, View, ViewedRun, frame
from neuro.server.replays import MOST_STEPS, ReplayQuery, replay_picture
from neuro.views.charts.slide import slide_figure
from neuro.views.palette import DARK, LIGHT
from neuro.views.text.file_names import figure_name, run_name
from neuro.views.text.summary import run_label

_PICTURE_SIZES = {"network_aspect": 16 / 9, "prediction_aspect": 4 / 3, "height": 360}


class PanelView(View):
    """What a viewer is looking at, and the panel of it that is wanted."""

    panel: Literal["network", "prediction"] | Chart


def panel_download(viewed: ViewedRun, view: PanelView, cache: FrameCache | None = None) -> dict[str, Any]:
    """Return the `name` of a panel's file, with its `picture` as SVG or its `chart` as a Plotly figure."""
    is_picture = view.panel in ("network", "prediction")
    for_slide = _PICTURE_SIZES | {"chart": None if is_picture else view.panel, "have": "", "node": None}
    cache = cache or FrameCache()
    parts = frame(viewed, view.model_copy(update=for_slide), cache)["parts"]
    if view.panel == "prediction" and "arena" in parts:
        lineup = cache.lineups.find(parts["arena"]["content"]["lineup"])
        assert lineup, "The frame has just kept it."
        return replay_picture(lineup, ReplayQuery(lineup=lineup.id, step=MOST_STEPS))
    content = parts[view.panel]["content"]
    snapshot = viewed.live.snapshot
    subject = run_name(snapshot.recipe)
    if is_picture:
        words: list[str] = [view.panel]
        if view.prune:
            words.append("pruned")
        if view.at is not None:
            words.append(f"at {view.at}")
        return {"name": figure_name(subject, " ".join(words)), "picture": content}
    titles = content["layout"]["meta"]
    chart = slide_figure(content, titles["title"], run_label(snapshot), DARK if view.dark else LIGHT)
    return {"name": figure_name(subject, titles["name"]), "chart": chart}
