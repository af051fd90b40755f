"""The recipes that one browser's choices lead to."""

from collections import defaultdict
from typing import Any

from neuro.algorithms.catalogue import ALGORITHMS, DEFAULT_ALGORITHM
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.tasks.choice import TaskChoice

FIRST_DATA = DataChoice("circles")
FIRST_ALGORITHM = "ha-neat"
FIRST_RECIPE = Recipe.create(FIRST_DATA, FIRST_ALGORITHM)


class Preferences:
    """The algorithm that the user picked and the settings that they edited. They hold for the next data too."""

    def __init__(self) -> None:
        self.algorithm: str | None = None
        self.edits: dict[str, dict[str, Any]] = defaultdict(dict)

    def algorithm_for(self, data: DataChoice | TaskChoice) -> str:
        """Return the picked algorithm if it takes this data, or else the one that suits it."""
        if isinstance(data, TaskChoice) and data.task:
            if self.algorithm and ALGORITHMS[self.algorithm].takes(data.task.objective):
                return self.algorithm
            return data.task.default_algorithm
        # Built-in data gets the one to learn from, and a file the most accurate.
        return self.algorithm or (FIRST_ALGORITHM if data.built_in else DEFAULT_ALGORITHM)

    def recipe_for(self, data: DataChoice | TaskChoice, algorithm: str, seed: int) -> Recipe:
        """Return a recipe with the data's own settings, and the user's edits over them."""
        preset = data.built_in.presets.get(algorithm, {}) if data.built_in else {}
        return Recipe.create(data, algorithm, {**preset, **self.edits[algorithm]}, seed)
