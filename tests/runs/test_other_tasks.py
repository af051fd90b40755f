"""Runs on a task that is no table, which go through ask and tell."""

from dataclasses import replace

import pytest

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.errors import UserError
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.storage.database import Visitor
from neuro.storage.store import Store
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from tests.builders import reopened, story

XOR = {(0, 0): 0, (0, 1): 1, (1, 0): 1, (1, 1): 0}
GENERAL = [name for name, info in ALGORITHMS.items() if not info.needs_gradients]


def xor_fitness(network):
    return -sum((network.activate(inputs)[0] - output) ** 2 for inputs, output in XOR.items())


def run_of(algorithm, generations, fitness=xor_fitness, **options):
    task = FitnessTask(fitness, inputs=2, outputs=1, **options)
    return Run(replace(Recipe.create(TaskChoice.of(task), algorithm), generations=generations))


@pytest.mark.parametrize("algorithm", GENERAL)
def test_a_fitness_function_is_maximised_and_the_champions_score_is_its_own(algorithm):
    run = run_of(algorithm, 20_000 if algorithm == "vafnn" else 300, goal=-0.5)
    while run.totals.solved_at is None and not run.finish_slice(None):
        pass
    assert run.totals.solved_at == run.champion.generation > 0
    assert [kept.train_score for kept in run.champions.items] == [
        run.task.evaluate(kept.network).score for kept in run.champions.items
    ]


@pytest.mark.parametrize("algorithm", GENERAL)
def test_a_run_that_is_saved_inside_a_generation_goes_on_as_if_it_had_not_stopped(algorithm):
    whole, half = run_of(algorithm, 30), run_of(algorithm, 12)
    whole.finish()
    half.finish()
    half.ask()
    file = reopened(half)
    with pytest.raises(UserError, match="holds no code"):
        file.run()
    resumed = file.run_with(half.task)
    resumed.recipe = replace(resumed.recipe, generations=30)
    resumed.finish()
    assert story(resumed) == story(whole)
    assert resumed.totals.evaluations == whole.totals.evaluations


@pytest.mark.parametrize("algorithm", GENERAL)
def test_a_function_that_raises_loses_nothing(algorithm):
    calls = iter(range(10**6))

    def fails_once(network):
        if next(calls) == 7:
            raise ZeroDivisionError
        return xor_fitness(network)

    run, unbroken = run_of(algorithm, 10, fails_once), run_of(algorithm, 10)
    with pytest.raises(ZeroDivisionError):
        run.finish()
    run.finish()
    unbroken.finish()
    assert story(run) == story(unbroken)


def test_the_users_function_is_not_called_until_the_run_advances():
    run = run_of("neat", 5, lambda network: pytest.fail("It was called."))
    assert (run.is_scored, run.generation, run.finished) == (False, 0, False)
    with pytest.raises(UserError, match="nothing to save"):
        run.checkpoint()


def test_an_algorithm_that_needs_gradients_says_so():
    with pytest.raises(UserError, match=r"needs gradients, so it takes only tables.*ha-neat, neat, vafnn"):
        run_of("memetic", 5)


def test_the_store_keeps_such_a_run_with_its_metric(home):
    run, store = run_of("ha-neat", 3), Store(home)
    run.finish()
    store.save("me", "run", run.checkpoint(), run.task)
    [listing] = store.runs(Visitor("me"))
    assert (listing.metric, listing.train_score, listing.data) == (
        run.task.metric,
        run.champion.train_score,
        "xor_fitness",
    )
    with pytest.raises(UserError, match="inputs, outputs or score differ"):
        store.open(Visitor("me"), "run").run_with(FitnessTask(xor_fitness, inputs=3, outputs=1))
