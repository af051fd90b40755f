"""The settings of CMA-ES."""

from neuro.algorithms.settings import (
    FunctionName,
    LayerSizes,
    Settings,
    activation_setting,
    hidden_setting,
    recurrent_setting,
    setting,
)
from neuro.algorithms.size import Size, layered_connections


class CmaEsSettings(Settings):
    """The shape of the network, and how CMA-ES searches for its weights."""

    hidden: LayerSizes = hidden_setting((6,))
    activation: FunctionName = activation_setting("tanh")
    recurrent: bool = recurrent_setting(
        "Each hidden layer also reads its own values from the step before. With no hidden layer, the outputs do."
    )
    # Updating a full covariance matrix takes the memory of one matrix for each member.
    population: int = setting(32, "Population", "How many networks each generation has.", between=(4, 300))
    step_size: float = setting(
        0.5, "First step size", "The standard deviation with which the first weights are drawn.", between=(0.001, 100)
    )
    restart_after: int = setting(
        200,
        "Restart after",
        "The search starts afresh after this many generations without progress. The champion is kept.",
        between=(1, 1_000_000),
        live=True,
    )

    def largest_size(self, n_inputs: int, n_outputs: int) -> Size:
        """Return the size of the population. Only a small network has a full covariance matrix, so that adds little."""
        connections = layered_connections(n_inputs, self.hidden, n_outputs)
        if self.recurrent:
            connections += sum(size**2 for size in self.hidden or (n_outputs,))
        advice = "Lower population, or use smaller hidden layers or fewer columns."
        return Size(sum(self.hidden), connections, self.population, advice)
