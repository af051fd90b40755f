"""Compiling the engine, or loading it from the cache, before anybody waits for it."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from dataclasses import replace
from pkgutil import resolve_name

from neuro.algorithms.catalogue import ALGORITHMS, INTERACTIVE
from neuro.algorithms.layered import layered_network
from neuro.data.choice import DataChoice
from neuro.jit.cache import has_valid_receipt, write_receipt
from neuro.paths import PACKAGE
from neuro.processes import exit_with_parent
from neuro.runs.pictures import picture_recipe
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.tasks.choice import TaskChoice
from neuro.tasks.fitness import FitnessTask
from neuro.tasks.table.task import TableTask
from neuro.tasks.task import Task

OPERATORS = "operators"
"""NEAT's operators on their own. Only one lesson needs them, so they are compiled when it is first opened."""

_EVALUATOR = "evaluator"
_OTHER_TASKS = "other-tasks"

_compiling = threading.Lock()


def is_compiled(algorithm: str, *, on_table: bool = True) -> bool:
    """Return whether the cache holds what this algorithm needs, so that it starts in a moment.

    A run on a table and a run on any other task call different compiled code. `on_table` says which is meant.
    """
    return has_valid_receipt(_receipt_name(_package_of(algorithm, on_table), on_table))


def warm_up(algorithm: str, *, on_table: bool = True) -> None:
    """Load an algorithm's compiled code in this process, and compile whatever the cache lacks."""
    _warm_up_evaluator(on_table)
    write_receipt(_receipt_name(_EVALUATOR, on_table))
    package = _package_of(algorithm, on_table)
    if package == _EVALUATOR:
        return
    if algorithm == OPERATORS:
        run = Run(Recipe.create(DataChoice("xor"), "neat"))
        resolve_name("neuro.algorithms.neat.operators:child_of")(run.algorithm, 0, 0)
    elif algorithm == INTERACTIVE:
        Run(replace(picture_recipe(), generations=1)).finish()
    else:
        choice = DataChoice("xor") if on_table else TaskChoice.of(_tiny_task())
        run = Run(replace(Recipe.create(choice, algorithm), generations=2))
        run.finish()
        run.algorithm.population()
    write_receipt(_receipt_name(package, on_table))


def compile_in_other_processes(algorithms: Iterable[str] = ALGORITHMS, *, on_table: bool = True) -> None:
    """Fill the cache on all cores. The caller keeps its GIL, and is spared the 100 MB that compiling leaves behind."""
    with _compiling:
        missing = {_package_of(name, on_table): name for name in algorithms if not is_compiled(name, on_table=on_table)}
        if len(missing) > 1:
            missing.pop(_EVALUATOR, None)  # Each of the other processes compiles it too.
        processes = [_start_compiling(algorithm, on_table) for algorithm in missing.values()]
        for process in processes:
            process.wait()


def is_task_compiled(task: Task) -> bool:
    """Return whether the cache holds a task's own compiled code. Only a world has any."""
    return not task.built_in_name or has_valid_receipt(_task_receipt_name(task))


def warm_up_task(task: Task) -> None:
    """Load a world's compiled code in this process, and compile it if the cache lacks it."""
    task.baseline()
    write_receipt(_task_receipt_name(task))


def _task_receipt_name(task: Task) -> str:
    return f"world-{str(task.built_in_name).partition(':')[0]}"


def _package_of(algorithm: str, on_table: bool) -> str:
    """Return the name of the code that an algorithm runs. Algorithms in one package share theirs."""
    if algorithm in (OPERATORS, INTERACTIVE):
        return algorithm
    info = ALGORITHMS[algorithm]
    if not info.has_compiled_code or (info.needs_gradients and not on_table):
        return _EVALUATOR
    return info.implementation.partition(".")[0]


def _receipt_name(package: str, on_table: bool) -> str:
    return package if on_table else f"{package}-{_OTHER_TASKS}"


def _tiny_task() -> FitnessTask:
    return FitnessTask(lambda network: network.activate([0.0, 0.0])[0], inputs=2, outputs=1)


def _warm_up_evaluator(on_table: bool) -> None:
    """Score and draw one network, as every run does whatever its algorithm."""
    table = TableTask(DataChoice("xor").problem(0))
    network = layered_network(table.objective, hidden=())
    network.outputs(table.training_rows)
    if on_table:
        table.evaluate(network)
        network.error(table.training_rows)
    else:
        _tiny_task().evaluate(network)


def _start_compiling(algorithm: str, on_table: bool) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", __name__, algorithm, str(os.getpid())]
    if not on_table:
        command.append(_OTHER_TASKS)
    # In a session of its own, the process does not get the terminal's Ctrl-C, which it would answer with a traceback.
    return subprocess.Popen(command, cwd=PACKAGE.parent, start_new_session=True)


if __name__ == "__main__":
    exit_with_parent(int(sys.argv[2]))
    warm_up(sys.argv[1], on_table=_OTHER_TASKS not in sys.argv)
