"""Compiling the engine, or loading it from the cache, before anybody waits for it."""

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.network.compiling import CACHE_FOLDER
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run


def is_compiled(algorithm: str) -> bool:
    """Whether the cache holds this algorithm, so that starting it takes a moment rather than many seconds."""
    package = ALGORITHMS[algorithm].implementation.partition(".")[0]
    return any(CACHE_FOLDER.glob(f"{package}_*/*.nbi"))


def warm_up(algorithm: str) -> None:
    run = Run(Recipe.create(DataChoice("xor"), algorithm))
    run.champion.network.outputs(run.training_rows)
