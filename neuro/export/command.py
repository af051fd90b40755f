"""The command that repeats a run."""

import shlex

from neuro.runs.options import AS_IS, change_options, data_options, tuned_settings
from neuro.runs.recipe import Recipe

NO_COMMAND = "This run began with an edited network or on one fold, so only its run file can repeat it."


def repeating_command(recipe: Recipe, generation: int) -> str | None:
    """Return the command for a POSIX shell in the table's folder, or None if no command can repeat the run."""
    if recipe.start or recipe.fold is not None:
        return None
    options = [
        *data_options(recipe.table),
        ("algorithm", recipe.algorithm),
        ("seed", recipe.seed),
        ("generations", generation),
    ]
    options += [*(("set", "=".join(pair)) for pair in tuned_settings(recipe)), *change_options(recipe)]
    source = recipe.table.source if recipe.table.built_in else f"./{recipe.table.label}"
    words = ["neuro", "evolve", source]
    for name, value in options:
        words.append(f"--{name}")
        if (name, value) != AS_IS:
            words.append(str(value))
    return shlex.join(words)
