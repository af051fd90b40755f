"""The command that repeats a run."""

import shlex

from neuro.algorithms.settings import as_typed
from neuro.data.choice import DataChoice
from neuro.runs.options import AS_IS, change_options, data_options, tuned_settings
from neuro.runs.recipe import Recipe
from neuro.tasks.arguments import FRAME_LABEL
from neuro.tasks.gym import GYM_PREFIX
from neuro.tasks.loading import is_task_name
from neuro.tasks.worlds import is_world_name

NO_COMMAND = "This run began in Python, with an edited network or on one fold, so no command can repeat it."


def repeating_command(recipe: Recipe, generation: int) -> str | None:
    """Return the command for a POSIX shell in the folder of the table or the task, or None if there is none."""
    data = recipe.data
    if recipe.start or recipe.fold is not None or data.label == FRAME_LABEL:
        return None
    if isinstance(data, DataChoice):
        source = data.source if data.built_in else f"./{data.label}"
        options, settings = list(data_options(data)), tuned_settings(recipe)
    elif data.built_in_name:
        source, options, settings = data.built_in_name, [], tuned_settings(recipe)
    elif is_task_name(data.label) and not is_world_name(data.label):
        source = data.label if data.label.startswith(GYM_PREFIX) else f"./{data.label}"
        # A task may bring defaults of its own, which a run file does not know, so every setting is named.
        options, settings = [], [(name, as_typed(value) or "0") for name, value in recipe.settings]
    else:
        return None
    options += [("algorithm", recipe.algorithm), ("seed", str(recipe.seed)), ("generations", str(generation))]
    options += [("set", f"{name}={value}") for name, value in settings]
    options += change_options(recipe)
    words = ["neuro", "evolve", source]
    for name, value in options:
        words.append(f"--{name}")
        if (name, value) != AS_IS:
            words.append(value)
    return shlex.join(words)
