import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from neuro.data.choice import DataChoice, Upload
from neuro.data.encoder import class_indices
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.views.text.scores import area_under_roc, headline, headline_to_beat, headlines_text, scores
from neuro.views.text.summary import summary_lines

X = np.random.default_rng(0).normal(size=200)
NOISE = np.random.default_rng(1).normal(size=200)


def evolved(columns, algorithm="memetic", **choices):
    table = Upload.of(pd.DataFrame({"x": X, **columns}).to_csv(index=False).encode())
    data = DataChoice("table.csv", targets=tuple(columns), upload=table, **choices)
    run = Run(Recipe.create(data, algorithm).with_budget(3, None))
    run.finish()
    return run


@pytest.mark.parametrize("edges", [[1], [-1, 1]])
def test_class_scores_agree_with_scikit_learn(edges):
    run = evolved({"y": np.array(["a", "b", "c"])[np.digitize(X + NOISE, edges)]})
    network = run.champion.network
    found = scores(run, network)
    true = class_indices(run.problem.test.targets)
    chances = network.probabilities(run.table_task.test_rows)
    recalls = metrics.recall_score(true, network.predict(run.table_task.test_rows), average=None)
    assert list(found["recall"].values()) == pytest.approx(recalls)
    assert found["log_loss"] == pytest.approx(metrics.log_loss(true, chances))
    assert found["auc"] == (pytest.approx(metrics.roc_auc_score(true, chances[:, 1])) if len(edges) == 1 else None)


def test_tied_chances_count_half():
    assert area_under_roc(X > 0, (X + NOISE).round()) == pytest.approx(
        metrics.roc_auc_score(X > 0, (X + NOISE).round())
    )


@pytest.mark.parametrize("algorithm", ["memetic", "neat"])
def test_the_commonest_class_comes_from_the_training_rows_and_may_have_no_test_rows(algorithm):
    run = evolved({"y": ["early"] * 90 + ["late"] * 110}, algorithm, split="ordered")
    found = scores(run, run.champion.network)
    assert (found["commonest_class"], found["commonest_class_accuracy"]) == ("early", 0)
    assert (found["recall"]["early"], found["auc"]) == (None, None)
    assert (found["log_loss"] is None) == (algorithm == "neat")
    assert headline_to_beat(run) == "(always “early”: 100.0% wrong)"
    lines = summary_lines(run)
    assert "(always “early”: 0.0%)" in lines[1]
    assert lines[3].endswith("no rows")


def test_the_headline_has_each_targets_rmse_in_its_unit():
    mass = (50 + 9 * X + NOISE).round(2)
    run = evolved({"mass": [f"{value} kg" for value in mass], "price": 1e6 * NOISE})
    predicted = run.problem.encoder.targets.decode(run.champion.network.predict(run.table_task.test_rows))
    true = np.column_stack([mass, 1e6 * NOISE])[run.problem.split.test]
    kilograms, price = metrics.root_mean_squared_error(true, predicted, multioutput="raw_values")
    text = f"{kilograms:.3g} kg / {price:,.0f}"
    assert str(headline(run, run.champion, "test")) == f"test RMSE {text}"
    assert headlines_text(run, run.champion).endswith(f", test {text}")
    assert summary_lines(run)[1].startswith(f"On the test rows: mass: RMSE {kilograms:.3g} kg")
