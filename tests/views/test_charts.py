import json

import plotly.graph_objects as go
import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.views.charts import curves
from neuro.views.charts.front import front_chart
from neuro.views.charts.live import Charts
from neuro.views.palette import LIGHT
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


def test_curves_start_at_the_first_champion_and_end_at_the_present():
    run = finished_run(DataChoice("concrete", as_is=True), generations=1500)
    assert len(run.champions.items) > curves.MAX_POINTS
    generations, errors = curves.scores(snapshot_of(run))
    assert len(generations) <= curves.MAX_POINTS + 2
    assert (generations[0], generations[-1]) == (0, 1500)
    assert errors[-1].tolist() == [run.champion.train_score, run.champion.test_score]
    assert set(curves.species_bands(snapshot_of(run)).values.sum(axis=1)) == {100}


def test_a_change_in_mid_run_is_marked():
    run = make_run(generations=20)
    while run.generation < 7:
        run.advance(1)
    run.change(run.recipe.settings.model_copy(update={"add_node": 0.5}))
    run.finish()
    layout = Charts(snapshot_of(run), LIGHT).size()["layout"]
    assert [shape["x0"] for shape in layout["shapes"]] == [7]
    assert layout["annotations"][0]["hovertext"] == "After generation 7: add_node = 0.5"
