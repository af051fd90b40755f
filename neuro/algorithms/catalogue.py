"""The algorithms by name. Reading this loads no compiled code."""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal

from neuro.algorithms.cma_es.settings import CmaEsSettings
from neuro.algorithms.memetic.settings import MemeticSettings
from neuro.algorithms.neat.settings import HaNeatSettings, InteractiveSettings, NeatSettings
from neuro.algorithms.settings import Settings
from neuro.algorithms.vafnn.settings import VafnnSettings
from neuro.errors import UserError

if TYPE_CHECKING:
    from neuro.tasks.task import Objective


@dataclass(frozen=True)
class AlgorithmInfo:
    """An algorithm's name, and what it can do."""

    label: str
    sentence: str
    settings: type[Settings]
    implementation: str
    generations: int | None
    """The default budget. None leaves the end to the algorithm's own stop rule."""
    pace: int
    """The steps a second at which the page starts."""
    has_table_loop: bool = False
    """Whether it follows `TableLoop`."""
    has_compiled_code: bool = True
    """Whether it compiles anything beyond the evaluator."""
    needs_gradients: bool = False
    """Whether it takes only tasks that have gradients. Every other algorithm follows `AskAndTell`."""
    gives_probabilities: bool = False
    has_population: bool = True
    """Whether it has a population. Without one, its statistics change only when its champion does."""
    has_species: bool = False
    ancestry: Literal["recorded", "champions"] | None = None
    """Whether it records its champion's line, or each champion is the last one's child, or it keeps no line."""
    has_front: bool = False
    """Whether its population is a front: the best network of each size."""
    generation_noun: str = "generation"
    step: Literal["generation", "improvement"] = "generation"
    """What the page's Step and its pace count."""
    time_scale: Literal["linear", "log"] = "linear"
    """How its generations are spaced on a chart and in a curve."""
    own_measure: str | None = None
    """The gauge that it maximises on a table, if that is not the table's error."""

    def load(self) -> Callable[..., Any]:
        """Return the `Algorithm` class."""
        return resolve_name(f"neuro.algorithms.{self.implementation}")

    def takes(self, objective: "Objective") -> bool:
        """Return whether it can work on a task with this objective."""
        return objective.rows is not None or not self.needs_gradients


ALGORITHMS = {
    "ha-neat": AlgorithmInfo(
        "HA-NEAT",
        "A population grows networks, and each neuron evolves its own function.",
        HaNeatSettings,
        "neat.algorithm:Neat",
        generations=3000,
        pace=60,
        has_table_loop=True,
        has_species=True,
        ancestry="recorded",
    ),
    "neat": AlgorithmInfo(
        "NEAT",
        "A population grows networks whose neurons all share one function.",
        NeatSettings,
        "neat.algorithm:Neat",
        generations=3000,
        pace=60,
        has_table_loop=True,
        has_species=True,
        ancestry="recorded",
    ),
    "vafnn": AlgorithmInfo(
        "VAFNN",
        "One network of fixed shape spawns a child, and the fitter of the two stays.",
        VafnnSettings,
        "vafnn.algorithm:Vafnn",
        generations=None,
        pace=5,
        has_table_loop=True,
        has_population=False,
        ancestry="champions",
        generation_noun="spawn",
        step="improvement",
        time_scale="log",
        own_measure="fitness",
    ),
    "memetic": AlgorithmInfo(
        "Memetic",
        "Evolution shapes the network and gradients fit its weights. The most accurate.",
        MemeticSettings,
        "memetic.algorithm:Memetic",
        generations=500,
        pace=30,
        has_table_loop=True,
        needs_gradients=True,
        gives_probabilities=True,
        has_front=True,
    ),
    "cma-es": AlgorithmInfo(
        "CMA-ES",
        "The shape is fixed, and weights are drawn from a distribution that adapts.",
        CmaEsSettings,
        "cma_es.algorithm:CmaEs",
        generations=1000,
        pace=30,
        has_compiled_code=False,
    ),
}
DEFAULT_ALGORITHM = "memetic"

INTERACTIVE = "interactive"
BY_HAND = {
    INTERACTIVE: AlgorithmInfo(
        "Interactive",
        "NEAT's operators make the children, and you pick the parents.",
        InteractiveSettings,
        "neat.interactive:Interactive",
        generations=0,
        pace=1,
    )
}
"""The algorithm for a task whose networks a person picks. It takes no other task, and such a task no other."""


def find_algorithm(name: str, *, by_hand: bool = False) -> AlgorithmInfo:
    """Return the algorithm with this name, among those that select by score or else among those that do not."""
    known = BY_HAND if by_hand else ALGORITHMS
    if name not in known:
        raise UserError(f"There is no algorithm {name!r}. The algorithms are: {', '.join(known)}.")
    return known[name]


def check_takes(info: AlgorithmInfo, objective: "Objective") -> None:
    """Refuse a task that an algorithm cannot work on, and name those that can."""
    if not info.takes(objective):
        others = ", ".join(name for name, other in ALGORITHMS.items() if other.takes(objective))
        raise UserError(f"{info.label} needs gradients, so it takes only tables. For this task, use one of: {others}.")
