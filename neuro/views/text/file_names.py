"""The names of downloaded figures."""

import re
from pathlib import PurePath

from neuro.algorithms.settings import as_typed
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.tasks.choice import TaskChoice

_PART_BYTES = 100  # Two parts and a suffix stay within what a file system allows.


def data_name(data: DataChoice | TaskChoice) -> str:
    """Return the short name of a table or a task."""
    return data.source if isinstance(data, DataChoice) and data.built_in else PurePath(data.label).stem


def run_name(recipe: Recipe) -> str:
    """Return the words that name a run's figures: its data, algorithm and seed, and settings that are not defaults."""
    tuned = recipe.settings.changed_from(recipe.default_settings)
    settings = [f"{name} {as_typed(value)}" for name, value in tuned.items()]
    return " ".join([data_name(recipe.data), recipe.algorithm, f"seed {recipe.seed}", *settings])


def figure_name(subject: str, figure: str) -> str:
    """Return a file's name without its suffix, as in "cancer-ha-neat-seed-0-error"."""
    parts = [part.encode()[:_PART_BYTES].decode(errors="ignore") for part in (subject, figure)]
    return "-".join(re.findall(r"[^\W_]+", " ".join(parts).lower().replace("'", "")))
