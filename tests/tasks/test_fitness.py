"""A user's fitness function, and the network that it is given."""

import math
import sys
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuro.errors import UserError
from neuro.network.rows import tile_rows
from neuro.network.single_row import ActiveNetwork
from neuro.runs.model import Model
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask, evaluation_of
from neuro.tasks.loading import is_task_name, load_task
from neuro.tasks.metric import WORST_LOSS

TASK = FitnessTask(lambda network: 0, inputs=["speed", "angle", "height"], outputs=2)


def network_of(seed=0):
    return Run(Recipe.create(TaskChoice.of(TASK), "vafnn", {"hidden": "4,3"}, seed)).ask()[0]


@settings(deadline=None, derandomize=True, max_examples=60)
@given(st.integers(0, 1000), st.lists(st.floats(), min_size=3, max_size=3), st.sampled_from([list, tuple, np.array]))
def test_one_observation_gives_exactly_what_a_row_of_a_table_gives(seed, observation, kind):
    network = network_of(seed)
    expected = network.outputs(tile_rows(np.nan_to_num([observation])))[0].tolist()
    active = ActiveNetwork(network)
    active.activate([9, 9, 9])
    model = Model(network, TASK.encoder)
    assert active.activate(kind(observation)) == model.activate(observation) == model.act(observation) == expected


@pytest.mark.parametrize("observation", [[1], [1, 2, 3, 4], 5, None, "123", [[1, 2, 3]], np.ones((3, 1)), ["a", 1, 2]])
def test_a_wrong_observation_is_refused(observation):
    with pytest.raises(UserError, match="flat list of numbers of length 3"):
        ActiveNetwork(network_of()).activate(observation)


@pytest.mark.parametrize(
    ("returned", "score"),
    [
        (np.float32(0.5), 0.5),
        (np.array([2]), 2),
        (True, 1),
        (Fraction(1, 4), 0.25),
        (math.nan, -WORST_LOSS),
        (-math.inf, -WORST_LOSS),
        (math.inf, WORST_LOSS),
        pytest.param(10**400, WORST_LOSS, id="huge"),
    ],
)
def test_any_one_number_is_a_fitness(returned, score):
    assert evaluation_of(returned) == (score, -score, 0, ())


@pytest.mark.parametrize("returned", [None, np.ones(3), [1.0], "1", 1j, np.complex64(1)])
def test_anything_else_is_no_fitness(returned):
    with pytest.raises(UserError, match="must be one number"):
        evaluation_of(returned)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"fitness": 3}, "must be a function"),
        ({"fitness": lambda genomes, config: 0}, "one argument"),
        ({"inputs": 0}, "inputs must be from 1"),
        ({"inputs": 2.5}, "whole number or a list of names"),
        ({"outputs": "force"}, "whole number or a list of names"),
        ({"outputs": []}, "number of outputs"),
        ({"inputs": ["y0"]}, "'y0' is used 2 times"),
        ({"goal": math.nan}, "finite"),
    ],
)
def test_wrong_arguments_are_named(arguments, message):
    with pytest.raises(UserError, match=message):
        FitnessTask(**{"fitness": TASK.fitness, "inputs": 1, "outputs": 1} | arguments)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return tmp_path / "mine.py"


def test_a_file_is_loaded_without_its_main_part_and_prints_to_standard_error(file, capsys):
    file.write_text(
        "from neuro.tasks.fitness import FitnessTask\nprint('hello')\n"
        "task = FitnessTask(lambda network: 7, inputs=3, outputs=2)\nif __name__ == '__main__': 1 / 0"
    )
    task = load_task(file)
    assert (task.label, task.evaluate(network_of()).score) == ("mine.py", 7)
    assert tuple(capsys.readouterr()) == ("", "hello\n")
    assert [is_task_name(name) for name in (file, "gym:CartPole-v1", "xor", "a.csv")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (None, "There is no file"),
        ("x = 1\ndef f(:", "syntax error in mine.py, line 2"),
        ("x = 1", "does not define `task`"),
        ("task = len", "must be a task"),
        ("import json\njson.loads('')", "mine.py, line 2: JSONDecodeError"),
        ("raise SystemExit(1)", "line 1: sys.exit"),
    ],
)
def test_a_wrong_file_is_explained(file, source, message):
    if source:
        file.write_text(source)
    with pytest.raises(UserError, match=message):
        load_task(file)
