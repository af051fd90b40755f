import subprocess
import sys

import pytest

from neuro.runs.warm_up import compile_in_other_processes, is_compiled

SCRIPT = """
import gc, sys
from dataclasses import replace
from numba.core.dispatcher import Dispatcher
from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.warm_up import warm_up
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask

def loaded():
    functions = [item for item in gc.get_objects() if issubclass(type(item), Dispatcher)]
    return {(function.__name__, signature) for function in functions for signature in function.signatures}

on_table = sys.argv[1] == "True"
task = FitnessTask(lambda network: network.activate([1.0] * 30)[0], inputs=30, outputs=2)
choice = DataChoice("iris") if on_table else TaskChoice.of(task)
for algorithm, info in reversed(ALGORITHMS.items()):
    warm_up(algorithm, on_table=on_table)
    before = loaded()
    if on_table or not info.needs_gradients:
        Run(replace(Recipe.create(choice, algorithm), generations=5)).finish()
    for name, _ in loaded() - before:
        print(algorithm, name)
"""


@pytest.mark.parametrize("on_table", [True, False])
def test_after_a_warm_up_a_run_compiles_and_loads_nothing(on_table):
    compile_in_other_processes(on_table=on_table)
    assert is_compiled("cma-es", on_table=on_table)
    assert is_compiled("neat", on_table=on_table)
    assert subprocess.check_output([sys.executable, "-c", SCRIPT, str(on_table)], text=True) == ""
