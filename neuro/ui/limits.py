"""What one visitor may ask of the server. Whoever has the owner link is bound only by the settings' own ranges."""

from itertools import pairwise

from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.runs.recipe import Recipe

MOST = {"population": 500, "max_hidden": 100, "max_added_connections": 1000, "max_connections": 300}
MOST_LAYERED_CONNECTIONS = 3000
MOST_SHARED_CELLS = 10_000_000
"""Rows times inputs, on a server that others can reach."""

_WHY = "so that one visitor cannot take the whole server. The owner link and the commands have no such limit."


def check_settings(recipe: Recipe) -> None:
    settings = dict(recipe.settings)
    for name, most in MOST.items():
        if settings.get(name, 0) > most:
            raise UserError(f"Here {name} can be at most {most:,}, {_WHY}")
    if sum(first * second for first, second in pairwise(settings.get("hidden", ()))) > MOST_LAYERED_CONNECTIONS:
        raise UserError(f"Here hidden layers can have at most {MOST_LAYERED_CONNECTIONS:,} connections, {_WHY}")


def check_table(problem: Problem) -> None:
    if len(problem.table.frame) * len(problem.encoder.input_labels) > MOST_SHARED_CELLS:
        raise UserError(f"Here a table can have at most {MOST_SHARED_CELLS:,} rows times inputs, {_WHY}")
