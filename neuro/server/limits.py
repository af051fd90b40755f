"""What one visitor may ask of the server. Whoever has the owner link is bound only by the limits of every run."""

from collections.abc import Iterable

from neuro.algorithms.size import Size, SizeLimit
from neuro.data.encoder import Encoder
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.recipe import Recipe
from neuro.server.recipes import world_of

_REASON = "This limit keeps one visitor from taking the whole server. The owner link and the commands allow more."

VISITOR_LIMIT = SizeLimit(
    total_connections=1_000_000, connections=10_000, hidden_nodes=300, population=500, reason=_REASON
)
WORLD_LIMIT = SizeLimit(total_connections=520_000, connections=1500, hidden_nodes=100, reason=_REASON)
"""A network in a world is evaluated for thousands of steps, in each test and each replay."""
MOST_SHARED_CELLS = 10_000_000
"""Rows times inputs, on a server that others can reach."""


def check_recipe(recipe: Recipe, encoder: Encoder) -> None:
    """Refuse a recipe whose networks or population could grow too large on these inputs and outputs."""
    _check(recipe.largest_size(encoder), recipe)
    if recipe.start:
        check_networks([recipe.start], recipe)


def check_checkpoint(checkpoint: Checkpoint) -> None:
    """Refuse a saved or copied run that is too large, or could become so."""
    check_recipe(checkpoint.recipe, checkpoint.encoder)
    champions = checkpoint.champions.items
    check_networks((champion.network for champion in champions), checkpoint.recipe)
    check_networks((member.network for champion in champions for member in champion.crowd), checkpoint.recipe)


def check_networks(networks: Iterable[Network], recipe: Recipe) -> None:
    """Refuse networks that are too large. Parts that cannot affect an output take memory too, so they count."""
    for network in networks:
        hidden_nodes = len(network.functions) - network.n_outputs
        _check(Size(hidden_nodes, len(network.weights), advice="Open a smaller run."), recipe)


def check_table(problem: Problem) -> None:
    """Refuse a table that is too large for a server that others can reach."""
    if len(problem.table.frame) * len(problem.encoder.input_labels) > MOST_SHARED_CELLS:
        raise UserError(f"Here a table can have at most {MOST_SHARED_CELLS:,} rows times inputs. {_REASON}")


def _check(size: Size, recipe: Recipe) -> None:
    if world_of(recipe.data):
        WORLD_LIMIT.check(size)
    VISITOR_LIMIT.check(size)
