"""One frame of the live view: its texts, the open tab's parts and one chart, less what the viewer already has."""

import math
from typing import Any

from neuro.server.frame_cache import FrameCache
from neuro.server.frame_texts import frame_texts
from neuro.server.tabs.catalogue import CHAMPION_TAB, Tab, tabs_of
from neuro.server.viewing import Chart, Frame, View, ViewedRun
from neuro.tasks.task import Baseline
from neuro.views.charts.figures import Figure
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts

__all__ = ["View", "ViewedRun", "frame"]


def frame(viewed: ViewedRun, view: View, cache: FrameCache | None = None, *, may_draw: bool = True) -> dict[str, Any]:
    """Return the next frame for a viewer. One that may not draw has only the texts."""
    live = viewed.live
    tabs = tabs_of(live.snapshot.recipe.algorithm_info)
    tab = tabs.get(view.tab, CHAMPION_TAB)
    if tab is not CHAMPION_TAB:
        view = view.model_copy(update={"prune": False})  # Its switch is out of sight.
    made = Frame(viewed, view, cache or FrameCache(), may_draw)
    snapshot = made.snapshot
    if may_draw:
        tab.offer(made)
        if view.entrant is None:
            champions = snapshot.champions
            made.offer("timeline", (champions[-1].generation,), lambda: [kept.generation for kept in champions])
        if view.chart:
            _offer_chart(made, view.chart)
    return {
        "run": live.id,
        "revision": viewed.revision,
        "status": snapshot.status,
        "tab": tab.name,
        "tabs": [offered.announcement for offered in tabs.values()],
        "can_go_on": live.can_go_on,
        "has_axes": bool(made.scene and made.scene.axes),
        "has_arena": live.run.task.can_replay and tab is CHAMPION_TAB,
        "stops_when_solved": None if live.run.task.goal is None else live.stops_when_solved,
        "generation": made.generation,
        "is_scored": not math.isnan(made.champion.train_score),
        "evolve_seconds": snapshot.totals.evolve_seconds,
        "pace": None if math.isinf(snapshot.pace) else snapshot.pace,
        "texts": _texts(made, tab),
        "behind": False,
        "parts": made.parts,
    }


def _texts(frame: Frame, tab: Tab) -> dict[str, str]:
    snapshot = frame.snapshot
    is_picked = frame.view.at is None and frame.champion.network is not snapshot.champions[-1].network
    texts = frame_texts(frame.live, snapshot, frame.drawn, frame.generation, is_picked=is_picked) | tab.texts(frame)
    if frame.viewed.is_watched:
        texts |= {"unsaved": "", "trouble": "", "message": f"Watching. The run is {snapshot.status}."}
    return texts


def _offer_chart(frame: Frame, name: Chart) -> None:
    view = frame.view
    snapshot = frame.snapshot
    baseline = frame.cache.baseline(frame.live)
    progress: Any = (snapshot.generation, snapshot.champions[-1].train_score, baseline)
    if (name, view.activations) == ("activations", "champion"):
        progress = frame.shown
    elif name == "search" and snapshot.front:
        progress = (frame.shown, snapshot.champions[-1].generation, [kept.train_score for kept in frame.front])
    depends_on = (progress, frame.viewed.revision, frame.viewed.is_watched, view.at, view.dark, view.activations)
    frame.offer(name, depends_on, lambda: _chart(frame, name, baseline))


def _chart(frame: Frame, name: Chart, baseline: Baseline | None) -> Figure:
    view = frame.view
    snapshot = frame.snapshot
    charts = Charts(snapshot, frame.theme, None if view.at is None else frame.generation)
    if name == "score":
        earlier = [old.snapshot for old in frame.viewed.earlier if old.has_task_of(frame.live.run)]
        return charts.score(baseline, earlier)
    if name == "activations":
        of_population = view.activations.startswith("population")
        if view.activations.endswith("history"):
            return charts.activations_over_time(of_population=of_population)
        return charts.histogram(None if of_population else frame.network)
    if name == "size":
        return charts.size()
    if frame.front:
        return front_chart(frame.front, snapshot.champions[-1], frame.champion, snapshot.metric, charts.theme)
    return charts.search()
