"""VAFNN's settings. The defaults are the paper's, where it gives them."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from neuro.algorithms.settings import (
    FUNCTION_NAMES,
    LayerSizes,
    Pool,
    Settings,
    hidden_setting,
    known_function,
    pool_setting,
    setting,
    tidy_name,
)
from neuro.algorithms.size import Size, layered_connections
from neuro.network.activations import CODES, VAFNN_POOL

VARIABLE = "variable"

VariableOrFunction = Annotated[
    str, BeforeValidator(tidy_name), AfterValidator(lambda name: name if name == VARIABLE else known_function(name))
]


class VafnnSettings(Settings):
    """The shape of VAFNN's network, and how it mutates."""

    hidden: LayerSizes = hidden_setting((3,))
    activation: VariableOrFunction = setting(
        VARIABLE,
        "Variable or fixed",
        "With variable, every neuron evolves its function. Otherwise all of them have the one named.",
        allowed=f"{VARIABLE} or one of {FUNCTION_NAMES}",
        choices=(VARIABLE, *CODES),
    )
    pool: Pool = pool_setting(VAFNN_POOL, "The functions that variable neurons draw from.")
    prefer_zero: bool = setting(
        False,
        "Prefer zero nodes",
        "Also accept an equally fit child that has more zero nodes, which pruning can remove.",
        live=True,
    )
    min_rate: float = setting(
        0.09, "Least mutation rate", "The chance that each value changes at fitness 1.", between=(0, 1), live=True
    )
    weight_range: float = setting(
        5.0, "Weight range", "A changed weight is drawn evenly up to this size.", between=(0.01, 100), live=True
    )
    patience: int = setting(
        200_000,
        "Patience",
        "The run stops after this many spawns in a row without an accepted child.",
        between=(1, 1_000_000_000),
        live=True,
    )

    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return the size of the one network."""
        connections = layered_connections(n_inputs, self.hidden, n_outputs)
        return Size(sum(self.hidden), connections, advice="Use smaller hidden layers or fewer columns.")
