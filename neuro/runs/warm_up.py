"""Compiling the engine, or loading it from the cache, before anybody waits for it."""

import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.network.compiling import CACHE_FOLDER
from neuro.paths import PACKAGE
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run

OPERATORS = "operators"
"""NEAT's operators on their own. Only one lesson needs them, so they are compiled when it is first opened."""

_compiling = threading.Lock()


def _receipt(algorithm: str) -> Path:
    package = OPERATORS if algorithm == OPERATORS else ALGORITHMS[algorithm].implementation.partition(".")[0]
    return CACHE_FOLDER / f"{package}-{sys.implementation.cache_tag}.done"


def is_compiled(algorithm: str) -> bool:
    """Whether the cache holds this algorithm, so that starting it takes a moment rather than many seconds."""
    return _receipt(algorithm).exists()


def warm_up(algorithm: str) -> None:
    run = Run(Recipe.create(DataChoice("xor"), "neat" if algorithm == OPERATORS else algorithm))
    if algorithm == OPERATORS:
        resolve_name("neuro.algorithms.neat.operators:child_of")(run.algorithm, 0, 0)
    run.champion.network.outputs(run.training_rows)
    with suppress(OSError):
        _receipt(algorithm).touch()


def compile_in_other_processes(algorithms: Iterable[str] = ALGORITHMS) -> None:
    """Fill the cache on all cores. The caller keeps its GIL, and is spared the 100 MB that compiling leaves behind."""
    with _compiling:
        missing = {_receipt(algorithm): algorithm for algorithm in algorithms if not is_compiled(algorithm)}
        command = [sys.executable, "-m", __name__]
        for process in [subprocess.Popen([*command, algorithm], cwd=PACKAGE.parent) for algorithm in missing.values()]:
            process.wait()


if __name__ == "__main__":
    warm_up(sys.argv[1])
