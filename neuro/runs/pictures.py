"""The recipes of runs whose pictures are picked by hand."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from neuro.algorithms.catalogue import INTERACTIVE
from neuro.runs.recipe import Recipe
from neuro.tasks.choice import TaskChoice
from neuro.tasks.pictures import PICTURES


def picture_recipe(seed: int = 0, settings: Mapping[str, Any] | None = None) -> Recipe:
    """Return the recipe of some first pictures, of which none has been picked."""
    return Recipe.create(TaskChoice.of(PICTURES), INTERACTIVE, settings, seed)


def with_picks(recipe: Recipe, picks: Any) -> Recipe:
    """Return the recipe with one more generation, which is bred from the pictures at these places."""
    generation = recipe.generations or 0
    picked = recipe.changed(generation, recipe.settings_at(generation).updated({"picks": picks}))
    return replace(picked, generations=generation + 1)


def up_to(recipe: Recipe, generation: int, settings: Mapping[str, Any]) -> Recipe:
    """Return the recipe without the picks from this generation on. It goes on from there with these settings."""
    changes = tuple(change for change in recipe.changes if change.generation < generation)
    earlier = replace(recipe, generations=generation, changes=changes)
    return earlier.changed(generation, earlier.latest_settings.updated(settings))


def mutation_settings(recipe: Recipe) -> dict[str, Any]:
    """Return the settings with which the next children will be made, apart from the picks."""
    return {name: value for name, value in recipe.settings_at(recipe.generations or 0) if name != "picks"}
