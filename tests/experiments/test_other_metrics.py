"""An experiment's statistics, tables and charts follow its metric, also where higher is better."""

import json

import pytest

from neuro.data.choice import DataChoice
from neuro.experiments.plan import Contestant, Key, Plan, make_plan
from neuro.experiments.replicate import Outcome
from neuro.experiments.statistics import Results
from neuro.tasks.metric import Metric
from neuro.views.charts.comparison import boxes_chart, curves_chart, heat_map, size_chart
from neuro.views.palette import LIGHT
from neuro.views.text.standings import results_json, summary_table

REWARD = Metric("score", "Reward", higher_is_better=True)


@pytest.fixture
def results(monkeypatch):
    """Four contestants with negative rewards, of which the last has the highest."""
    sweep = {"population": ["10", "20"], "add_node": ["0.1", "0.2"]}
    plan, _ = make_plan(DataChoice("sine"), [Contestant.of("neat")], sweep=sweep, repeats=2, baselines=False)
    monkeypatch.setattr(Plan, "metric", REWARD)

    def outcome(key: Key):
        score = -500 + 100 * key.contestant + key.number * (key.contestant + 1)
        measures = {"train_score": score, "test_score": score, "hidden_nodes": 1, "connections": 3, "generations": 9}
        return Outcome(1, measures=measures, curve=[(0, -500, -500, 0, 2), (9, score, score, 1, 3)])

    return Results.of(plan, {key: outcome(key) for key in plan.keys})


def test_the_highest_score_leads(results):
    assert results.leader.place == 3
    assert [verdict.finding for verdict in results.verdicts()] == ["better"] * 3


def test_tables_are_named_after_the_metric(results):
    assert results_json(results)["results"][3]["test_score"]["median"] == -182
    assert list(summary_table(results))[2:4] == ["Test score", "Training score"]


def test_charts_name_no_error_and_can_show_negative_scores(results):
    for chart in (boxes_chart, curves_chart, heat_map, size_chart):
        text = json.dumps(chart(results, LIGHT))
        assert "test score" in text and "error" not in text and '"log"' not in text
    assert heat_map(results, LIGHT)["data"][0]["reversescale"]
