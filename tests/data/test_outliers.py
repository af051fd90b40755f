import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.data.problem import make_problem
from neuro.data.roles import Roles
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.runs.model import Model
from neuro.runs.run import Run
from neuro.tasks.table.task import TableTask
from neuro.views.text.formula import formula_pages
from tests.builders import make_network, make_run, reopened, uploaded


def plane(n_rows=60):
    random = np.random.default_rng(0)
    x, z = random.uniform(0, 10, (2, n_rows))
    return pd.DataFrame({"x": x, "z": z, "y": 2 * x + z + random.normal(0, 0.1, n_rows)})


def all_training(frame, **options):
    return make_problem(Table(frame), seed=0, test_share=0, **options)


@pytest.mark.parametrize("name", ["x", "y"])
@pytest.mark.parametrize("far", [[9999], [-9999], [999, -5000, 1e7], [9999] * 5])
@pytest.mark.parametrize("n_rows", [60, 30_000])
def test_far_values_leave_the_scale_to_the_other_rows(name, far, n_rows):
    frame = plane(n_rows)
    frame.loc[: len(far) - 1, name] = far
    problem = all_training(frame)
    assert sorted(problem.split.training) == list(range(len(far), n_rows))
    scale = problem.encoder.inputs[0] if name == "x" else problem.encoder.targets.columns[0]
    assert (scale.low, scale.high) == (frame[name][len(far) :].min(), frame[name][len(far) :].max())
    assert repr(name) in problem.notes[0]
    assert f"{max(far, key=abs):.0f}" in problem.notes[0]
    assert all_training(frame, as_is=True).notes == ()


@pytest.mark.parametrize("name", ["x", "y"])
def test_a_run_predicts_as_on_clean_rows_and_its_errors_are_those_of_predict(name):
    frame = plane()
    split = uploaded(frame).problem(0).split
    frame.loc[[split.training[0], split.test[0]], name] = 9999
    run = Run(make_run(algorithm="memetic", generations=10).recipe, TableTask(uploaded(frame).problem(0)))
    run.finish(None)
    run = reopened(run).run()
    model = Model(run.champion.network, run.problem.encoder)
    assert model.predict(pd.DataFrame({"x": [1.0, 5, 9], "z": 5.0}))[:, 0] == pytest.approx([7, 15, 23], abs=0.3)
    assert np.array_equal(run.problem.split.test, split.test)
    for rows, error in zip(run.problem.split, (run.champion.train_score, run.champion.test_score), strict=True):
        misses = (model.predict(frame.take(rows))[:, 0] - frame.y[rows]) / model.encoder.targets.columns[0].span
        assert (misses**2).mean() == pytest.approx(error, rel=1e-3)


def test_a_far_test_value_changes_nothing_but_is_named():
    frame = plane()
    clean = make_problem(Table(frame.copy()), seed=0)
    frame.loc[clean.split.test[0], "x"] = 9999
    problem = make_problem(Table(frame), seed=0)
    assert problem.encoder == clean.encoder
    assert problem.notes[0].startswith("A test row has 9999 for 'x'")


def test_a_class_that_far_values_mark_keeps_its_rows():
    frame = plane().assign(y=["fraud"] * 3 + ["fair"] * 57)
    frame.loc[:2, "x"] = [5000, 7000, 9000]
    problem = all_training(frame)
    assert sorted(problem.training.inputs[:, 0])[-4:] == pytest.approx([1, 3, 3, 3])


@pytest.mark.parametrize("n_rows", [50, 1000])
def test_skewed_and_mostly_zero_columns_keep_the_papers_scaling(n_rows):
    random = np.random.default_rng(1)
    frame = pd.DataFrame(
        {
            "skewed": random.lognormal(0, 2, n_rows),
            "mostly zero": random.lognormal(5, 1.5, n_rows) * (random.random(n_rows) < 0.1),
            "flag": np.arange(n_rows) // (n_rows - 1) * 1.0,
            "count": random.poisson(0.2, n_rows) * 1.0,
            "y": random.lognormal(0, 1.5, n_rows),
        }
    )
    assert all_training(frame).encoder == all_training(frame, as_is=True).encoder


def test_the_formula_shows_the_bounds_of_numbers_and_dates():
    days = pd.to_datetime([*pd.date_range("2024-01-01", periods=20), pd.Timestamp("1900-01-01")])
    frame = pd.DataFrame({"x": [*np.arange(20.0), 9999], "day": days, "y": np.arange(21.0)})
    network = make_network({3: ("identity", {1: 1.0, 2: 1.0})})
    formula = " ".join(formula_pages(Model(network, all_training(frame).encoder), digits=3, width=200, height=9))
    assert r"\operatorname{clip}(\text{x}, - 19, 38)" in formula
    assert r"\text{2024-01-01}), - 19, 38)" in formula


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(*[st.sampled_from([0, 0, 1, 2, 0.5, 1e-300, 1e9, -1e30, np.nan])] * 3), max_size=40),
    st.sampled_from(["regression", "classification"]),
)
def test_odd_tables_give_finite_examples_or_a_refusal(rows, task):
    table = Table(pd.DataFrame(rows, columns=["a", "b", "y"], dtype=float))
    try:
        problem = make_problem(table, Roles(("y",), ("a", "b"), {}), seed=0, task=task, test_share=0)
    except UserError:
        return
    assert len(problem.training.inputs) == len(problem.split.training) >= 2
    assert all(np.isfinite(array).all() for array in problem.training)
