"""The Population tab shows each member where it belongs, and a pick is the member that was on screen."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.server.downloads import panel_download
from neuro.server.frame_cache import FrameCache
from neuro.server.frames import frame
from neuro.server.recipes import world_choice
from neuro.server.viewing import View, ViewedRun
from neuro.tasks.metric import Metric
from neuro.views.charts.live import Charts
from neuro.views.palette import LIGHT
from neuro.views.population.axes import Axes
from neuro.views.population.dots import DotPlot
from neuro.views.text.scores import target_scores
from tests.builders import make_run
from tests.server.test_frames import live_run, task_run


class Viewer:
    def __init__(self, run, generations=0):
        self.run, self.live, self.cache = run, live_run(run), FrameCache()
        self.step(generations)

    def step(self, count=1):
        for _ in range(count):
            self.live.step()
            while self.live.take_turn() is not None:
                pass

    def frame(self, **view):
        return frame(ViewedRun(self.live), View(**{"tab": "population", **view}), self.cache)

    def parts(self, **view):
        return {name: part["content"] for name, part in self.frame(**view)["parts"].items()}

    def download(self, panel):
        return panel_download(ViewedRun(self.live), View(tab="population", panel=panel), self.cache)


def test_only_the_open_tab_is_made_and_one_that_cannot_be_filled_falls_back():
    assert Viewer(make_run("xor", "neat")).parts().keys() == {"population", "members", "timeline"}
    shown = Viewer(make_run("xor", "vafnn")).frame()
    assert shown["tab"] == "champion"
    assert "network" in shown["parts"]
    assert "population" not in [tab["name"] for tab in shown["tabs"]]


@pytest.mark.parametrize("algorithm", ["ha-neat", "cma-es"])
def test_every_member_has_a_dot_of_its_own_and_both_panels_download(algorithm):
    viewer = Viewer(make_run("xor", algorithm), 3)
    dots = viewer.parts()["population"]
    assert len(set(zip(dots["x"], dots["y"], strict=True))) == len(viewer.run.algorithm.population().scores)
    for panel in ("population", "members"):
        assert ElementTree.fromstring(viewer.download(panel)["picture"]).get("viewBox") == "0 0 640 360"
    assert viewer.download("timeline") is None


def test_a_pick_stays_with_the_generation_that_was_on_screen():
    viewer = Viewer(make_run("cancer"), 5)
    viewer.parts()
    population = viewer.run.algorithm.population()
    viewer.step(40)
    assert viewer.parts()["population"]["generation"] == 45
    assert viewer.parts(choice="5-30")["population"]["generation"] == 5
    generation, rank = viewer.cache.generations(viewer.live).find("5-30")
    assert viewer.run.task.evaluate(generation.pick(rank).network).score == pytest.approx(
        np.sort(population.scores)[30]
    )
    for mangled in ("4-0", "5-100000", "5", "x-y", "5--1"):
        assert viewer.parts(choice=mangled)["population"]["generation"] == 45


def test_the_gallery_has_the_best_of_the_species_that_it_names():
    viewer = Viewer(make_run("cancer"), 80)
    gallery, population = viewer.parts()["members"], viewer.run.algorithm.population()
    named = [int(number) for number in re.findall(r">species (\d+)<", gallery["picture"])]
    assert 1 < len(named) <= 6
    for species, choice in zip(named, gallery["choices"], strict=True):
        generation, rank = viewer.cache.generations(viewer.live).find(choice)
        best = population.scores[population.species == species].min()
        assert viewer.run.task.evaluate(generation.pick(rank).network).score == pytest.approx(best)


def test_a_step_accounts_for_both_generations():
    viewer = Viewer(make_run("cancer"), 4)
    breeding, population = viewer.parts()["breeding"], viewer.run.algorithm.population()
    parents = set(population.parents.ravel().tolist()) - {-1}
    groups = {group.get("class"): group for group in ElementTree.fromstring(breeding["picture"]).iter()}
    n_dropped = sum(path.get("d").count("M") for path in groups["dropped"])
    assert (len(groups["breeders"]), n_dropped) == (len(parents), len(population.scores) - len(parents))
    assert len(groups["children"]) == len(population.scores)
    assert f"Dropped: {n_dropped} of" in breeding["captions"][0]


def test_an_earlier_generation_is_not_passed_off_as_kept():
    parts = Viewer(make_run("cancer"), 20).parts(at=0)
    assert parts["population"]["title"] == "Population of generation 20"
    assert "generation 0 was not kept" in parts["population"]["caption"]
    assert parts["members"]["title"] == "The champion of generation 0"


def test_a_users_task_is_never_called_for_the_view(monkeypatch):
    viewer = Viewer(task_run())
    assert "Press Play" in viewer.parts()["population"]["picture"]
    viewer.step(2)
    for method in ("evaluate", "evaluate_all", "test"):
        monkeypatch.setattr(viewer.run.task, method, None)
    assert "each one's network" in viewer.parts()["members"]["caption"]


def test_in_the_maze_a_dot_lies_where_its_network_ends_up():
    run = Run(Recipe.create(world_choice("maze"), "neat"))
    population = run.algorithm.population()
    axes = Axes.of(population, run.champion, run.task.metric, None)
    dot_plot = DotPlot(run.task, axes, (640, 360), True, run.visits)
    best, plot = population.ranking[0], dot_plot.plot
    across, up = run.task.evaluate(population.network_at(best)).behaviour
    x, y = dot_plot.places(population)
    assert (x[best], y[best]) == pytest.approx(
        (plot.left + across * plot.width, plot.top + (1 - up) * plot.height), abs=1
    )
    assert plot.width / plot.height == pytest.approx(100 / 70)


def test_terrible_scores_leave_the_axes_alone_and_small_changes_do_not_move_them():
    run, metric = make_run("xor"), Metric("score", "Score", higher_is_better=True)
    scores = np.linspace(0, 10, len(run.algorithm.population().scores))
    scores[:4] = -1e9, -1e30, -500, -np.inf
    population, champion = replace(run.algorithm.population(), scores=scores), replace(run.champion, train_score=10)
    axes = Axes.of(population, champion, metric, None)
    assert -6 < axes.low < 1 < 10 < axes.high < 16
    assert len(set(axes.heights(scores[:4]))) == 1
    assert Axes.of(replace(population, scores=scores * 0.8, generation=500), champion, metric, axes) is axes


def test_the_fronts_table_is_in_the_users_units_and_follows_the_pick():
    viewer = Viewer(make_run("concrete", "memetic"), 12)
    while len(viewer.live.measured_front(viewer.live.snapshot)) < len(viewer.live.snapshot.front):
        pass
    rows, front = viewer.parts()["table"]["rows"], viewer.live.snapshot.front
    for row, network in zip(rows, front, strict=True):
        [score] = target_scores(viewer.run, network, "test").values()
        assert float(row["cells"][3]) == pytest.approx(score.rmse, rel=0.01)
    assert ["★" in row["cells"][0] for row in rows] == [network is viewer.run.champion.network for network in front]
    assert viewer.parts(size=int(rows[0]["choice"]))["table"]["rows"][0]["is_shown"]


def test_the_score_chart_has_the_populations_quartiles_if_the_run_recorded_them():
    viewer = Viewer(make_run("cancer"), 30)
    snapshot = Snapshot.of(viewer.run)
    traces = {trace["name"]: trace for trace in Charts(snapshot, LIGHT).score()["data"]}
    drawn = [traces[name]["customdata"][-1] for name in ("lower quartile", "median", "upper quartile")]
    assert drawn == pytest.approx(
        np.quantile(viewer.run.algorithm.population().scores, [0.25, 0.5, 0.75], method="higher")
    )
    without = [dated._replace(stats=replace(dated.stats, score_quartiles=())) for dated in snapshot.population_stats]
    old = Charts(replace(snapshot, population_stats=tuple(without)), LIGHT).score()
    assert [trace["name"] for trace in old["data"]] == ["training", "test"]
