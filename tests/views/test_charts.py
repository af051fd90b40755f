import json
from dataclasses import replace

import plotly.graph_objects as go
import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.runs.history import Champion
from neuro.runs.recipe import Recipe
from neuro.server.recipes import world_choice
from neuro.views.charts import curves
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts
from neuro.views.charts.overlay import overlay_chart
from neuro.views.charts.slide import slide_figure
from neuro.views.palette import LIGHT
from neuro.views.text.changes import contrast
from tests.builders import finished_run, make_run, snapshot_of


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(("data", "generations"), [("xor", 0), ("sine", 200)])
def test_every_chart_is_valid_plotly_and_valid_json(algorithm, data, generations):
    run = finished_run(data, algorithm, generations)
    charts, earlier = Charts(snapshot_of(run), LIGHT, cursor=0), [snapshot_of(finished_run(data, generations=5))]
    front = [run.measure(network, 0) for network in run.algorithm.front()]
    figures = [
        charts.score(run.task.baseline(), earlier),
        charts.size(),
        front_chart(front, run.champion, front[0], run.task.metric, LIGHT) if front else charts.search(),
        *(charts.histogram(network) for network in (None, run.champion.network)),
        *(charts.activations_over_time(of_population=whole) for whole in (False, True)),
    ]
    for figure in figures:
        assert go.Figure(json.loads(json.dumps(figure, allow_nan=False))).layout.yaxis.range
        layout = go.Figure(slide_figure(figure, "A title", "A subtitle", LIGHT)).layout
        assert all((layout.xaxis.title.text, layout.yaxis.title.text, layout.showlegend))


def test_curves_start_at_the_first_champion_and_end_at_the_present():
    run = finished_run(DataChoice("concrete", as_is=True), generations=1500)
    generations, errors = curves.scores(snapshot_of(run))
    assert len(generations) <= curves.MAX_POINTS + 3
    assert (generations[0], generations[-1]) == (0, 1500)
    assert errors[-1].tolist() == [run.champion.train_score, run.champion.test_score]
    assert set(curves.species_bands(snapshot_of(run))[1].values.sum(axis=1)) == {100}


def test_a_change_in_mid_run_is_marked():
    run = make_run(generations=20)
    while run.generation < 7:
        run.advance(1)
    run.change(run.recipe.settings.model_copy(update={"add_node": 0.5, "pool": ("relu", "sigmoid", "gaussian", "sin")}))
    run.finish()
    layout = Charts(snapshot_of(run), LIGHT).size()["layout"]
    assert [shape["x0"] for shape in layout["shapes"]] == [7]
    assert layout["annotations"][0]["hovertext"] == "After generation 7: Add node: 0.5, added Sine, removed Step"


def value_at(trace, generation):
    return [y for x, y in zip(trace["x"], trace["y"], strict=True) if x <= generation][-1]


def test_the_charts_agree_with_every_champion_at_the_cursor():
    snapshot = snapshot_of(finished_run("cancer", generations=1700))
    for champion in snapshot.champions:
        charts = Charts(snapshot, LIGHT, champion.generation)
        drawn = [value_at(chart["data"][-2], champion.generation) for chart in (charts.score(), charts.size())]
        assert drawn == pytest.approx([champion.test_score, champion.network.n_connections])


def test_a_thinned_line_keeps_every_value_that_lasted():
    snapshot = snapshot_of(finished_run(generations=1))
    network = snapshot.champions[0].network
    born = [*range(201), 3000, *range(3001, 3200), 9000]
    champions = tuple(Champion(when, network, 1 / (when + 1), 1 / (when + 2)) for when in born)
    snapshot = replace(snapshot, champions=champions, generation=10_000)
    earlier = replace(snapshot, champions=tuple(curves.score_changes(snapshot)))
    *_, test, earlier_test, _ = Charts(snapshot, LIGHT, cursor=3100).score(None, [earlier])["data"]
    assert len(test["x"]) <= curves.MAX_POINTS
    assert value_at(test, 3100) == pytest.approx(1 / 3102)
    for when in (200, 3199, 9000):
        assert [value_at(test, when), value_at(earlier_test, when)] == pytest.approx([1 / (when + 2)] * 2)


def test_an_earlier_run_is_named_by_how_it_differs():
    recipe = make_run().recipe
    others = [make_run(), make_run(seed=3, population=20), make_run(algorithm="neat", activation="sin")]
    names = [contrast(other.recipe, recipe) for other in others]
    assert names == ["same settings", "seed 3, Population: 20", "NEAT, Activation: Sine"]
    assert contrast(recipe, replace(recipe, start=make_run().champion.network)) == "from scratch"
    assert contrast(*(Recipe.create(world_choice("car"), name) for name in ("ha-neat", "cma-es"))) == "HA-NEAT"


def test_the_overlay_says_which_rows_it_scores():
    tested, untested = (finished_run(data, generations=2) for data in ("moons", "xor"))

    def words(*runs):
        chart = overlay_chart([("a", run.checkpoint()) for run in runs], tested.task.metric, LIGHT)
        return chart["layout"]["yaxis"]["title"]["text"], chart["data"][-1]["name"]

    assert words(tested) == ("test error", "a, seed 0")
    assert words(untested) == ("training error", "a, seed 0")
    assert words(tested, untested) == ("test or training error", "a, seed 0 (training)")
