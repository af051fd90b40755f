"""NEAT's settings. The defaults are Table 1 of the HA-NEAT paper, completed from its authors' released code."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from neuro.algorithms.settings import (
    FunctionName,
    Pool,
    Settings,
    activation_setting,
    pool_setting,
    recurrent_setting,
    setting,
    split_commas,
)
from neuro.algorithms.size import Size
from neuro.network.activations import HA_NEAT_POOL


def _rate(default: float, title: str, sentence: str) -> Any:
    return setting(default, title, sentence, between=(0, 1), live=True)


def _distance_weight(default: float, title: str, of: str) -> Any:
    return setting(default, title, f"How much {of} adds to the distance of two genomes.", between=(0, 10), live=True)


class SharedSettings(Settings):
    """The settings that NEAT and HA-NEAT both have."""

    population: int = setting(100, "Population", "How many networks each generation has.", between=(2, 2000))
    recurrent: bool = recurrent_setting(
        "A new connection may be recurrent: it reads a node's value from the step before."
    )
    selection: Literal["fitness", "novelty"] = setting(
        "fitness",
        "Select by",
        "Fitness favours the best scores. Novelty ignores them, and favours whoever ends up somewhere new.",
        allowed="fitness or novelty",
        choices=("fitness", "novelty"),
        needs="behaviour",
    )
    add_node: float = _rate(0.01, "Add node", "The chance that a child splits a connection with a new node.")
    add_connection: float = _rate(0.3, "Add connection", "The chance that a child gains a connection.")
    mutate_weight: float = _rate(0.2, "Mutate weight", "The chance that each weight changes.")
    weight_step: float = setting(
        2.0, "Weight step", "The standard deviation of a change to a weight.", between=(0, 10), live=True
    )
    redraw_weight: float = _rate(0.1, "Redraw weight", "The chance that a changing weight is drawn afresh from ±1.")
    weight_limit: float = setting(5.0, "Weight limit", "No weight grows past this size.", between=(1, 100))
    enable_connection: float = _rate(0.0002, "Enable connection", "The chance that each disabled gene is enabled.")
    disable_connection: float = _rate(0.005, "Disable connection", "The chance that each enabled gene is disabled.")
    crossover: float = _rate(0.9, "Crossover", "The chance that a child has two parents.")
    weaker_parent_share: float = _rate(
        0.45, "Weaker parent's share", "The chance that a gene of both parents comes from the less fit one."
    )
    cull: float = _rate(0.4, "Cull", "The share of each species, worst first, that has no children.")
    tournament: int = setting(
        3, "Tournament size", "A parent is the best of this many members, drawn at random.", between=(1, 20), live=True
    )
    target_species: int = setting(
        10, "Target species", "The species threshold moves until there are this many.", between=(1, 100), live=True
    )
    threshold: float = setting(
        20.0, "Starting threshold", "At first, genomes closer than this share a species.", between=(1, 1000)
    )
    stagnation: int = setting(
        15,
        "Stagnation",
        "A species has no children after this many generations without improving.",
        between=(1, 10_000),
        live=True,
    )
    excess_weight: float = _distance_weight(1.0, "Excess genes", "each gene past the other genome's newest")
    disjoint_weight: float = _distance_weight(1.0, "Disjoint genes", "each other unshared gene")
    difference_weight: float = _distance_weight(0.2, "Weight difference", "the mean difference of shared weights")
    max_hidden: int = setting(100, "Most hidden nodes", "A genome stops gaining nodes here.", between=(0, 300))
    max_added_connections: int = setting(
        1000, "Most added connections", "A genome gains at most this many connection genes.", between=(0, 5000)
    )

    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return the size of a full-grown population. Each network starts with every input joined to every output."""
        connections = (1 + n_inputs) * n_outputs + self.max_added_connections
        advice = "Lower population or max_added_connections, or use fewer columns."
        return Size(self.max_hidden, connections, self.population, advice)


class HaNeatSettings(SharedSettings):
    """The settings of HA-NEAT, whose hidden nodes each evolve a function."""

    pool: Pool = pool_setting(HA_NEAT_POOL, "The functions that new and mutated hidden nodes draw from.")
    mutate_activation: float = _rate(
        0.2, "Mutate activation", "The chance that one hidden node of a child draws a new function."
    )


class NeatSettings(SharedSettings):
    """The settings of plain NEAT, whose hidden nodes all have one function."""

    activation: FunctionName = activation_setting("sigmoid")

    @property
    def pool(self) -> tuple[str, ...]:
        """The one function, as the pool that new nodes draw from."""
        return (self.activation,)

    @property
    def mutate_activation(self) -> float:
        """The chance that a node draws a new function, which it never does."""
        return 0.0


SHOWN = 15
"""How many networks a person picks from."""
MOST_PICKS = 8
Picks = Annotated[
    tuple[Annotated[int, Field(ge=1, le=SHOWN)], ...],
    Field(min_length=1, max_length=MOST_PICKS),
    BeforeValidator(split_commas),
    AfterValidator(lambda picks: tuple(dict.fromkeys(picks))),
]


class InteractiveSettings(Settings):
    """The settings of interactive evolution. The picks are one of them, so a recipe's changes hold every pick."""

    pool: Pool = pool_setting(("tanh", "gaussian", "sin", "cos"), "The functions that new neurons draw from.")
    strength: int = setting(
        4, "Strength of mutation", "How far a child strays from its parents.", between=(1, 10), live=True
    )
    picks: Picks = setting(
        (1,), "Picks", "The places of the parents.", allowed=f"1 to {MOST_PICKS} numbers from 1 to {SHOWN}", live=True
    )

    @property
    def engine(self) -> HaNeatSettings:
        """The settings that NEAT's operators work with."""
        share = self.strength / 10
        return HaNeatSettings(
            population=SHOWN,
            pool=self.pool,
            add_node=0.5 * share,
            add_connection=share,
            mutate_activation=0.25 * share,
            mutate_weight=0.3,
            weight_step=1.2 * share,
            redraw_weight=0.03 * share,
            weight_limit=12,
            disable_connection=0.005 * share,
            max_hidden=30,
            max_added_connections=150,
        )

    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return the size of a full-grown population."""
        return self.engine.largest_size(n_inputs, n_outputs)
