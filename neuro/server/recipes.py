"""The recipes that a choice in the sidebar leads to. Each follows from the one on screen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from neuro.algorithms.catalogue import DEFAULT_ALGORITHM
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe, abilities_of
from neuro.runs.snapshot import Snapshot
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds.task import WorldTask, world_task

FIRST_DATA = DataChoice("circles")
FIRST_ALGORITHM = "ha-neat"
FIRST_RECIPE = Recipe.create(FIRST_DATA, FIRST_ALGORITHM)


def world_choice(name: str) -> TaskChoice:
    """Return the choice of the world with this name, which may hold a drawing."""
    return TaskChoice.of(world_task(name))


def world_of(data: DataChoice | TaskChoice) -> WorldTask | None:
    """Return the world that was chosen, without any drawing, or None for a table or a task of the user's own."""
    name = data.built_in_name if isinstance(data, TaskChoice) else None
    return world_task(world_task(name).name) if name else None


def suited_algorithm(data: DataChoice | TaskChoice) -> str:
    """Return the algorithm for someone who has chosen none."""
    if isinstance(data, TaskChoice) and data.task:
        return data.task.default_algorithm
    # Built-in data gets the one to learn from, and a file the most accurate.
    return FIRST_ALGORITHM if data.built_in else DEFAULT_ALGORITHM


def preset_recipe(data: DataChoice | TaskChoice, algorithm: str, seed: int) -> Recipe:
    """Return the recipe that the page starts with for this data and algorithm."""
    preset = data.built_in.presets.get(algorithm, {}) if data.built_in else {}
    return Recipe.create(data, algorithm, preset, seed)


def recipe_on_screen(snapshot: Snapshot, values: Mapping[str, Any] | None = None) -> Recipe:
    """Return a recipe that starts with a run's settings as they are now, and with these values over them.

    The changes that the run has yet to reach stay in it.
    """
    recipe = replace(snapshot.recipe, settings=snapshot.settings.updated(values or {}), changes=())
    return recipe.with_edits(snapshot.recipe.edits_after(snapshot.generations_begun))


def with_data(recipe: Recipe, data: DataChoice | TaskChoice, *, keeps_algorithm: bool) -> Recipe:
    """Return a recipe for other data. What differs from the old data's preset carries over, and the rest does not.

    Each world has an algorithm and settings of its own, so only the seed goes into or out of one.
    """
    if world_of(data) != world_of(recipe.data):
        return preset_recipe(data, suited_algorithm(data), recipe.seed)
    can_keep = not (isinstance(data, TaskChoice) and data.task) or recipe.algorithm_info.takes(data.task.objective)
    algorithm = recipe.algorithm if keeps_algorithm and can_keep else suited_algorithm(data)
    new = preset_recipe(data, algorithm, recipe.seed)
    if algorithm != recipe.algorithm:
        return new
    old = preset_recipe(recipe.data, algorithm, recipe.seed)
    carried = recipe.settings.changed_from(old.settings)
    carried |= {setting.name: setting.default for setting in recipe.settings.unsupported(abilities_of(data))}
    new = replace(new, settings=new.settings.updated(carried))
    if recipe.generations != old.generations:
        new = replace(new, generations=recipe.generations)
    return new.with_edits(recipe.edits_after(-1))
