"""Compiling the engine, or loading it from the cache, before anybody waits for it."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from pkgutil import resolve_name

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.jit.cache import has_valid_receipt, write_receipt
from neuro.paths import PACKAGE
from neuro.processes import exit_with_parent
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run

OPERATORS = "operators"
"""NEAT's operators on their own. Only one lesson needs them, so they are compiled when it is first opened."""

_compiling = threading.Lock()


def _receipt_name(algorithm: str) -> str:
    """Algorithms in one package share their compiled code, and so their receipt."""
    return OPERATORS if algorithm == OPERATORS else ALGORITHMS[algorithm].implementation.partition(".")[0]


def is_compiled(algorithm: str) -> bool:
    """Whether the cache holds this algorithm, so that starting it takes a moment rather than many seconds."""
    return has_valid_receipt(_receipt_name(algorithm))


def warm_up(algorithm: str) -> None:
    """Load an algorithm's code in this process, and compile whatever the cache lacks."""
    run = Run(Recipe.create(DataChoice("xor"), "neat" if algorithm == OPERATORS else algorithm))
    if algorithm == OPERATORS:
        resolve_name("neuro.algorithms.neat.operators:child_of")(run.algorithm, 0, 0)
    run.champion.network.outputs(run.table_task.training_rows)
    write_receipt(_receipt_name(algorithm))


def compile_in_other_processes(algorithms: Iterable[str] = ALGORITHMS) -> None:
    """Fill the cache on all cores. The caller keeps its GIL, and is spared the 100 MB that compiling leaves behind."""
    with _compiling:
        missing = {_receipt_name(algorithm): algorithm for algorithm in algorithms if not is_compiled(algorithm)}
        processes = [_start_compiling(algorithm) for algorithm in missing.values()]
        for process in processes:
            process.wait()


def _start_compiling(algorithm: str) -> subprocess.Popen[bytes]:
    # In a session of its own, the process does not get the terminal's Ctrl-C, which it would answer with a traceback.
    command = [sys.executable, "-m", __name__, algorithm, str(os.getpid())]
    return subprocess.Popen(command, cwd=PACKAGE.parent, start_new_session=True)


if __name__ == "__main__":
    exit_with_parent(int(sys.argv[2]))
    warm_up(sys.argv[1])
