import numpy as np
import pandas as pd
import pytest

from neuro.data.choice import DataChoice
from neuro.data.problem import make_problem
from neuro.data.table import Table
from neuro.network.activations import CODES
from neuro.network.rows import tile_rows
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.tasks.table.task import TableTask
from tests.builders import finished_run, make_run


def run_on(table, generations, **settings):
    recipe = make_run(algorithm="memetic", generations=generations, **settings).recipe
    run = Run(recipe, TableTask(make_problem(Table(table), seed=0)))
    run.finish()
    return run


def test_it_finds_the_one_neuron_of_a_gaussian():
    champion = finished_run("gaussian", "memetic", 200).champion
    assert champion.test_score < 1e-6
    assert champion.network.function_counts[CODES["gaussian"]] == champion.network.n_hidden == 1


@pytest.mark.parametrize("data", ["xor", "parity", "spirals"])
def test_it_solves_the_teaching_problems_within_its_default_budget(data):
    champion = finished_run(data, "memetic", 500).champion
    assert champion.train_score <= 0.01
    assert (champion.test_score or 0) <= 0.05


@pytest.mark.parametrize("seed", [2, 3, 5])
def test_it_leaves_the_linear_model_where_no_single_node_helps(seed):
    run = Run(
        Recipe.create(DataChoice("spirals"), "memetic", {"pool": "sigmoid,gaussian,relu"}, seed).with_budget(100, None)
    )
    run.finish()
    assert run.champion.test_score <= 0.1


@pytest.mark.parametrize("limit", [1, 2, 12])
def test_the_front_keeps_to_the_limit_and_improves_with_size(limit):
    run = finished_run("two-sines", "memetic", 100, max_connections=limit)
    front = run.algorithm.front()
    sizes, errors = (
        [len(network.weights) for network in front],
        [network.error(run.table_task.training_rows) for network in front],
    )
    assert sizes == sorted(set(sizes))
    assert sizes[-1] <= limit
    assert errors == sorted(errors, reverse=True)
    assert run.champion.network in front


@pytest.mark.parametrize("pool", [*CODES, ",".join(CODES)])
def test_any_pool_works(pool):
    run = finished_run("gaussian", "memetic", 60, pool=pool)
    assert run.champion.train_score <= run.task.baseline().train_score * (1.05 if pool in ("zero", "identity") else 0.7)
    assert {CODES[name] for name in pool.split(",")} >= set(np.flatnonzero(run.champion.network.function_counts))


@pytest.mark.parametrize("classes", [False, True])
def test_a_long_run_does_not_fit_noise(classes):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(150, 6)), columns=list("abcdef"))
    table["y"] = table["a"] + random.normal(size=150)
    run = run_on(table.assign(y=np.where(table["y"] > 0, "up", "down")) if classes else table, 1000)
    assert run.champion.network.n_hidden == 0


def test_it_drops_the_one_hot_inputs_that_do_not_help():
    random = np.random.default_rng(0)
    table = pd.DataFrame({f"c{index}": random.choice(list("abcdefghijklmnopqrst"), 2000) for index in range(15)})
    table["x"] = random.uniform(-2, 2, 2000)
    table["y"] = np.tanh(2 * table["x"]) + (table["c3"] == "e") + random.normal(0, 0.1, 2000)
    run = run_on(table, 100)
    labels = run.problem.encoder.input_labels
    used = {labels[slot] for slot in np.flatnonzero(run.champion.network.live_slots[1 : 1 + len(labels)])}
    assert len(labels) == 301
    assert {"x", "c3 = e"} <= used
    assert len(used) <= 4


def test_a_long_table_is_searched_on_ever_more_of_its_rows():
    run = finished_run(DataChoice("sine", size=30_000), "memetic", 400)
    assert run.algorithm.search.fitter.rows.n_rows == 24_000
    assert run.champion.test_score < 1.1 * (0.05 / run.problem.encoder.targets.columns[0].span) ** 2


def test_far_outside_the_training_range_predictions_grow_no_faster_than_a_line():
    network = finished_run("concrete", "memetic", 100).champion.network
    directions = np.random.default_rng(0).uniform(-1, 1, (500, 8))
    near, far = (abs(network.outputs(tile_rows(scale * directions))).max() for scale in (10, 1000))
    assert far <= 150 * near


def test_no_node_is_spent_on_a_lone_outlier():
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(300, 5)), columns=list("abcde"))
    table["y"] = table["a"] + 0.2 * random.standard_t(2, 300)
    run = run_on(table, 300)
    assert run.champion.test_score < 1.1 * run.task.baseline().test_score
