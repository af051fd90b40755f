"""The command that repeats a run."""

import shlex
from collections.abc import Iterator

from neuro.algorithms.settings import as_typed
from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe

NO_COMMAND = "This run began with an edited network, so only its run file can repeat it."


def repeating_command(recipe: Recipe, generation: int) -> str | None:
    """For a POSIX shell, in the table's folder."""
    if recipe.start:
        return None
    options = [
        *_data_options(recipe.data),
        ("algorithm", recipe.algorithm),
        ("seed", recipe.seed),
        ("generations", generation),
    ]
    options += [
        ("set", f"{name}={as_typed(value) or 0}")
        for name, value in recipe.settings.changed_from(recipe.entry.settings()).items()
    ]
    before = recipe.settings
    for after, settings in recipe.changes:
        options += [
            ("change", f"{after}:{name}={as_typed(value)}") for name, value in settings.changed_from(before).items()
        ]
        before = settings
    data = recipe.data
    source = data.source if data.built_in else f"./{data.label}"
    return shlex.join(
        ["neuro", "evolve", source, *(word for name, value in options for word in (f"--{name}", str(value)))]
    )


def _data_options(data: DataChoice) -> Iterator[tuple[str, object]]:
    reading = data.reading
    repeated = {"target": data.targets, "input": data.inputs, "ignore": data.ignored, "missing": reading.missing}
    yield from ((name, value) for name, values in repeated.items() for value in values)
    yield from (("kind", f"{name}={kind}") for name, kind in reading.kinds)
    single = {name: getattr(reading, name) for name in ("sheet", "separator", "header", "decimal", "dates")}
    single |= {"task": data.task, "size": data.size, "noise": data.noise, "test-share": data.test_share}
    single |= {"split": data.split if data.split == "ordered" else None}
    yield from ((name, value) for name, value in single.items() if value is not None)
