import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.data.encoder import class_indices
from neuro.data.problem import Examples
from neuro.errors import UserError
from neuro.runs.history import MAX_KEPT, Sampled, next_stats_generation
from neuro.runs.run import Run
from neuro.tasks.table.task import TableTask
from tests.builders import finished_run, make_run, story

LONG_TABLE = DataChoice("moons", size=3000)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@settings(max_examples=8)
@given(slices=st.lists(st.tuples(st.integers(1, 40), st.integers(1, 30_000)), min_size=1, max_size=6))
def test_the_result_is_the_same_however_the_run_is_sliced(algorithm, slices):
    run = make_run(LONG_TABLE, algorithm, 30)
    while not run.finished:
        for generations, work in slices:
            run.advance(generations, work)
            run.algorithm.stats()
    assert story(run) == story(finished_run(LONG_TABLE, algorithm, 30))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_run_that_is_dropped_inside_a_generation_is_freed_without_a_collection(algorithm):
    run = make_run(LONG_TABLE, algorithm, 30)
    run.advance(work=1)
    engine = weakref.ref(run.algorithm)
    gc.disable()
    try:
        del run
        assert engine() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_seeds_differ(algorithm):
    assert story(finished_run("xor", algorithm, 50, seed=1)) != story(finished_run("xor", algorithm, 50, seed=2))


def test_the_recipe_repeats_a_change_made_inside_a_generation():
    run = make_run(LONG_TABLE, generations=60)
    while run.generation < 20 or not run.algorithm.mid_generation:
        run.advance(work=5000)
    run.change(run.recipe.settings.model_copy(update={"add_node": 0.5, "pool": ("sin",)}))
    run.finish()
    assert run.recipe.change_notes() == [(21, "add_node = 0.5, pool = sin")]
    repeat = Run(run.recipe)
    repeat.finish()
    assert story(repeat) == story(run) != story(finished_run(LONG_TABLE, generations=60))


def test_a_setting_that_needs_a_new_run_cannot_change_in_this_one():
    run = make_run()
    with pytest.raises(UserError, match="population cannot change"):
        run.change(run.recipe.settings.model_copy(update={"population": 5}))


def test_a_time_limit_only_chooses_the_last_generation():
    run = make_run(generations=None)
    run.finish(seconds=0.05)
    assert run.recipe.generations == run.generation > 0
    assert story(run) == story(finished_run(generations=run.generation))


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("data", BUILT_INS)
def test_the_error_shown_is_the_error_of_predict(data, algorithm):
    run = finished_run(data, algorithm, 40)
    parts = [(run.table_task.training_rows, run.problem.training, run.champion.train_score)]
    parts += [(run.table_task.test_rows, run.problem.test, run.champion.test_score)] * (data != "xor")
    for rows, examples, shown in parts:
        predicted = run.champion.network.predict(rows)
        if run.problem.classifies:
            assert shown == np.mean(predicted != class_indices(examples.targets))
        else:
            assert shown == pytest.approx(np.mean((predicted - examples.targets) ** 2), rel=1e-4, abs=1e-12)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_test_rows_change_nothing_about_the_network(algorithm):
    run = finished_run("concrete", algorithm, 60)
    test = run.problem.test
    other = Run(run.recipe, TableTask(replace(run.problem, test=Examples(-test.inputs, test.targets[::-1]))))
    other.finish()
    assert story(other) == story(run)
    assert other.champion.test_score != run.champion.test_score


def test_the_linear_baseline_is_least_squares_or_logistic():
    run = make_run("concrete")
    inputs, targets = run.problem.training
    residual = np.linalg.lstsq(np.column_stack([inputs, np.ones(len(inputs))]), targets)[1].item()
    assert run.task.baseline().train_score == pytest.approx(residual / len(inputs), rel=0.01)
    assert make_run("cancer").task.baseline().test_score < 0.06
    assert make_run("xor").task.baseline() == ("linear model", 0.5, None)


@given(st.integers(1, 5000))
def test_history_is_bounded_and_keeps_both_ends_and_an_even_spread(count):
    history = Sampled()
    for item in range(count):
        history.add(item)
    assert (history.items[0], history.items[-1]) == (0, count - 1)
    assert min(count, MAX_KEPT // 2) <= len(history.items) <= MAX_KEPT
    assert len(set(np.diff(history.items[:-1]))) <= 1


def test_population_stats_grow_sparser():
    assert [next_stats_generation(generation) for generation in (0, 63, 64, 65, 3000)] == [1, 64, 66, 66, 3008]
