"""How two sets of settings, or two runs, differ, in the words of the page."""

from typing import Any

from neuro.algorithms.settings import Description, Settings, as_typed
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.runs.recipe import Recipe
from neuro.words import listed


def change_notes(recipe: Recipe) -> list[tuple[int, str]]:
    """Return the generation of each change in mid-run, and what it changed, as in "added Sine"."""
    before = [recipe.settings, *(change.settings for change in recipe.changes)]
    return [
        (generation, ", ".join(_differences(settings, old, ("added", "removed"))))
        for (generation, settings), old in zip(recipe.changes, before, strict=False)
    ]


def contrast(recipe: Recipe, other: Recipe) -> str:
    """Return what tells a run from another on the same task, as in "NEAT, seed 3"."""
    parts = []
    usual = other.latest_settings
    if recipe.algorithm != other.algorithm:
        parts.append(recipe.algorithm_info.label)
        usual = recipe.default_settings
    if recipe.seed != other.seed:
        parts.append(f"seed {recipe.seed}")
    if bool(recipe.start) != bool(other.start):
        parts.append("from a chosen network" if recipe.start else "from scratch")
    parts += _differences(recipe.latest_settings, usual, ("with", "without"))
    return ", ".join(parts) or "same settings"


def _differences(settings: Settings, old: Settings, pool_words: tuple[str, str]) -> list[str]:
    """`pool_words` go before the functions that a pool has gained, and before those that it has lost."""
    parts = []
    for name, value in settings.changed_from(old).items():
        description = settings.descriptions()[name]
        if not (description.choices and isinstance(value, tuple)):
            parts.append(f"{description.title}: {_value_text(description, value)}")
            continue
        before = getattr(old, name)
        for word, these, others in zip(pool_words, (value, before), (before, value), strict=True):
            if labels := [_value_text(description, choice) for choice in these if choice not in others]:
                parts.append(f"{word} {listed(labels)}")
    return parts


def _value_text(description: Description, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if description.choices and value in CODES:
        return ACTIVATIONS[CODES[value]].label
    return as_typed(value) or "none"
