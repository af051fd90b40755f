"""The command that repeats a run."""

import shlex

from neuro.runs.options import change_options, data_options, tuned_settings
from neuro.runs.recipe import Recipe

NO_COMMAND = "This run began with an edited network or on one fold, so only its run file can repeat it."


def repeating_command(recipe: Recipe, generation: int) -> str | None:
    """For a POSIX shell, in the table's folder."""
    if recipe.start or recipe.fold is not None:
        return None
    options = [
        *data_options(recipe.data),
        ("algorithm", recipe.algorithm),
        ("seed", recipe.seed),
        ("generations", generation),
    ]
    options += [*(("set", "=".join(pair)) for pair in tuned_settings(recipe)), *change_options(recipe)]
    source = recipe.data.source if recipe.data.built_in else f"./{recipe.data.label}"
    return shlex.join(
        ["neuro", "evolve", source, *(word for name, value in options for word in (f"--{name}", str(value)))]
    )
