"""A recipe as the page's address, and back. Whatever part of a link is mangled falls back, with a message."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import TypeAdapter, ValidationError

from neuro.algorithms.catalogue import check_takes, find_algorithm
from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError
from neuro.runs.options import READING_OPTIONS, change_options, data_options, tuned_settings
from neuro.runs.recipe import Recipe
from neuro.server.recipes import FIRST_ALGORITHM, suited_algorithm, world_choice, world_of
from neuro.storage.manifest import Source
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds import is_world_name

Query = dict[str, list[str]]

HIDEABLE = ("data", "algorithm", "activations", "settings", "seed", "speed", "prune", "views", "charts", "timeline")
PAGE_OPTIONS = ("hide", "present", "watch", "token", "embed", "lesson", "view")
RUN_NUMBER = "run"
"""The option that tells apart one browser's runs of the same recipe."""
ENDLESS = "endless"
_TASK_PREFIX = "task:"
_LISTS = {"target": "targets", "input": "inputs", "ignore": "ignored"}
_SINGLES = ("task", "size", "noise", "test-share", "split", "group", "as-is")
_DATA_OPTIONS = ("data", *_LISTS, *_SINGLES, *READING_OPTIONS, "missing", "kind", "skip-row", "keep-row")


def link_of(recipe: Recipe) -> Query:
    """Return the query of the address that opens this recipe."""
    data = recipe.data
    if isinstance(data, TaskChoice):
        pairs = [("data", data.built_in_name or _TASK_PREFIX + data.label)]
    else:
        pairs = [("data", data.source if data.built_in else data.label), *data_options(data)]
    pairs += [
        ("algorithm", recipe.algorithm),
        *tuned_settings(recipe),
        ("seed", str(recipe.seed)),
        *change_options(recipe),
    ]
    if recipe.generations != recipe.default_generations:
        pairs.append(("generations", ENDLESS if recipe.generations is None else str(recipe.generations)))
    query: Query = {}
    for name, value in pairs:
        query.setdefault(name, []).append(value)
    return query


def recipe_of(query: Query, fallback: Recipe, tables: Mapping[str, DataChoice]) -> tuple[Recipe, list[str]]:
    """Return a link's recipe, and what was wrong with it.

    `tables` are the only files that a link may name, and the fallback's task is the only one that runs code.
    """
    recipe = Recipe.create(fallback.data, fallback.algorithm)
    complaints = []
    steps: list[Callable[[Recipe], Recipe]] = [partial(_with_data, query, tables), partial(_with_drawing, query)]
    others = query.keys() - {*_DATA_OPTIONS, *PAGE_OPTIONS, RUN_NUMBER}
    names = sorted(others, key=lambda name: (name != "algorithm", name == "change", name))
    steps += [partial(_with_option, name, value) for name in names for value in query[name]]
    for step in steps:
        try:
            recipe = step(recipe)
        except UserError as error:
            complaints.append(str(error)[:300])
    return recipe, complaints


def _with_data(query: Query, tables: Mapping[str, DataChoice], recipe: Recipe) -> Recipe:
    if "data" not in query:
        return recipe
    name = query["data"][-1]
    if name.startswith(_TASK_PREFIX) and name not in tables:
        label = name.removeprefix(_TASK_PREFIX)
        if recipe.data.built_in or recipe.data.label != label:
            raise UserError(f"This server was not started with the task {label[:80]!r}, and a link holds no code.")
        return recipe
    if is_world_name(name) and name not in tables:
        world = world_choice(name.partition(":")[0])
        return Recipe.create(world, suited_algorithm(world))
    if name not in tables and name.lower() not in BUILT_INS:
        raise UserError(f"There is no data set {name[:80]!r} here. To share a table of your own, use a watch link.")
    known = tables.get(name) or DataChoice(name.lower())
    read_options: dict[str, Any] = {option: query[option][-1] for option in READING_OPTIONS if option in query}
    read_options |= {
        "missing": query.get("missing", ()),
        "skip_rows": query.get("skip-row", ()),
        "keep_rows": query.get("keep-row", ()),
        "kinds": [pair.rpartition("=")[::2] for pair in query.get("kind", ())],
    }
    values = dict(Source.of(DataChoice("link"))) | {field: query.get(option, ()) for option, field in _LISTS.items()}
    values |= {option.replace("-", "_"): query[option][-1] for option in _SINGLES if option in query}
    try:
        source = Source.model_validate(
            values | {"read_options": TypeAdapter(ReadOptions).validate_python(read_options)}
        )
    except ValidationError as error:
        raise UserError(f"Its {error.errors()[0]['loc'][0]} cannot be right.") from None
    data = replace(source.choice(), source=known.source, upload=known.upload)
    data.problem(0)
    return Recipe.create(data, FIRST_ALGORITHM)


def _with_drawing(query: Query, recipe: Recipe) -> Recipe:
    """This is a step of its own, so that a mangled drawing still leads to its world."""
    name = query.get("data", [""])[-1]
    if is_world_name(name) and world_of(recipe.data):
        return replace(recipe, data=world_choice(name))
    return recipe


def _with_option(name: str, value: str, recipe: Recipe) -> Recipe:
    if name == "algorithm":
        info = find_algorithm(value.lower())
        if isinstance(recipe.data, TaskChoice) and recipe.data.task:
            check_takes(info, recipe.data.task.objective)
        return Recipe.create(recipe.data, value.lower())
    if name == "generations" and value == ENDLESS:
        return replace(recipe, generations=None)
    if name == "seed":
        return replace(recipe, seed=_whole(name, value))
    if name == "generations":
        return replace(recipe, generations=_whole(name, value))
    if name == "change":
        return _with_change(value, recipe)
    return replace(recipe, settings=recipe.settings.updated({name: value}))


def _with_change(text: str, recipe: Recipe) -> Recipe:
    when, _, assignment = text.partition(":")
    name, _, value = assignment.partition("=")
    generation = _whole("change", when)
    return recipe.changed(generation, recipe.settings_at(generation).updated({name: value}))


def _whole(name: str, text: str) -> int:
    if not text.isdecimal() or len(text) > 15:
        raise UserError(f"{name} must be a whole number, not {text[:40]!r}.")
    return int(text)
