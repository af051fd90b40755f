"""The algorithms by name. Reading this loads no compiled code."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from neuro.algorithms.memetic.settings import MemeticSettings
from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.settings import Settings
from neuro.algorithms.vafnn.settings import VafnnSettings
from neuro.errors import UserError


@dataclass(frozen=True)
class AlgorithmInfo:
    label: str
    sentence: str
    settings: type[Settings]
    implementation: str
    generations: int | None
    """The default budget. None leaves the end to the algorithm's own stop rule."""
    pace: int
    """The steps a second at which the page starts."""
    steps_by_improvement: bool = False
    """Whether a step on the page is an accepted child, because single generations are too small to watch."""
    generation_noun: str = "generation"
    gives_probabilities: bool = False

    def load(self) -> Callable[..., Any]:
        """The `Algorithm` class."""
        return resolve_name(f"neuro.algorithms.{self.implementation}")


ALGORITHMS = {
    "ha-neat": AlgorithmInfo(
        "HA-NEAT",
        "A population grows networks, and each neuron evolves its own function.",
        HaNeatSettings,
        "neat.algorithm:Neat",
        generations=3000,
        pace=60,
    ),
    "neat": AlgorithmInfo(
        "NEAT",
        "A population grows networks whose neurons all share one function.",
        NeatSettings,
        "neat.algorithm:Neat",
        generations=3000,
        pace=60,
    ),
    "vafnn": AlgorithmInfo(
        "VAFNN",
        "One network of fixed shape spawns a child, and the fitter of the two stays.",
        VafnnSettings,
        "vafnn.algorithm:Vafnn",
        generations=None,
        pace=5,
        steps_by_improvement=True,
        generation_noun="spawn",
    ),
    "memetic": AlgorithmInfo(
        "Memetic",
        "Evolution shapes the network and gradients fit its weights. The most accurate.",
        MemeticSettings,
        "memetic.algorithm:Memetic",
        generations=500,
        pace=30,
        gives_probabilities=True,
    ),
}
DEFAULT_ALGORITHM = "memetic"


def find_algorithm(name: str) -> AlgorithmInfo:
    if name not in ALGORITHMS:
        raise UserError(f"There is no algorithm {name!r}. The algorithms are: {', '.join(ALGORITHMS)}.")
    return ALGORITHMS[name]
