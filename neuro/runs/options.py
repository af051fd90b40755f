"""A recipe as named texts. The repeating command and the page's address are both made of these."""

from collections.abc import Iterator

from neuro.algorithms.settings import as_typed
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.tasks.choice import TaskChoice

READING_OPTIONS = ("sheet", "separator", "header", "decimal", "dates", "encoding")
AS_IS = ("as-is", "true")
"""The one option that a command takes without a value."""


def data_options(data: DataChoice) -> Iterator[tuple[str, str]]:
    """Yield the options that choose the data, if they are not at their default."""
    read_options = data.read_options
    repeated = {"target": data.targets, "input": data.inputs, "ignore": data.ignored, "missing": read_options.missing}
    yield from ((name, value) for name, values in repeated.items() for value in values)
    yield from (("kind", f"{name}={kind}") for name, kind in read_options.kinds)
    yield from (("skip-row", str(line)) for line in read_options.skip_rows)
    yield from (("keep-row", str(line)) for line in read_options.keep_rows)
    single = {name: getattr(read_options, name) for name in READING_OPTIONS}
    single |= {"task": data.task, "size": data.size, "noise": data.noise, "test-share": data.test_share}
    single |= {"split": data.split if data.split == "ordered" else None, "group": data.group}
    yield from ((name, str(value)) for name, value in single.items() if value is not None)
    if data.as_is:
        yield AS_IS


def tuned_settings(recipe: Recipe) -> list[tuple[str, str]]:
    """Return the settings that `Recipe.create` must be given. Without the task, its defaults are unknown: give all."""
    if isinstance(recipe.data, TaskChoice) and recipe.data.task is None:
        values = dict(recipe.settings)
    else:
        values = recipe.settings.changed_from(recipe.default_settings)
    return [(name, as_typed(value) or "0") for name, value in values.items()]


def change_options(recipe: Recipe) -> Iterator[tuple[str, str]]:
    """Yield an option for each setting that was changed during the run."""
    for generation, values in recipe.edits_after(-1):
        for name, value in values.items():
            yield "change", f"{generation}:{name}={as_typed(value)}"
