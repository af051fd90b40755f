"""The Compare page's sidebar: lining up contestants, sweeping settings, or taking a paper's experiment."""

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import Description, as_typed
from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.experiments.plan import FOLDS_RANGE, REPEATS_RANGE, Contestant, make_plan, shared_task, sweep_values
from neuro.runs.recipe import Recipe, abilities_of
from neuro.server.compare_state import WAYS, CompareState, identity
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.task import world_task
from neuro.ui.compare.papers import paper_picker
from neuro.ui.compare.state import bound_field
from neuro.ui.widgets import attempt, attempting, bound

Entrants = Callable[[], tuple[list[Contestant], dict[str, list[str]]]]
"""A function that returns the contestants, and the values of each setting that is swept."""


def experiment_setup(session: Session, experiment_session: ExperimentSession, state: CompareState) -> None:
    """Show the controls that start a new experiment."""
    st.segmented_control("New experiment", WAYS, required=True, width="stretch", **bound_field(state, "way"))
    if state.way == "Papers":
        paper_picker(session, experiment_session, state)
        return
    data = _table_or_world(session, state)
    task = shared_task(data)
    state.offer([name for name, info in ALGORITHMS.items() if not task or info.takes(task.objective)])
    entrants = _contestants(session, state, data) if state.way == "Contestants" else _sweep(state, data)
    if task:
        st.number_input(
            "Repeats", *REPEATS_RANGE, help="Each repeat is a run with another seed.", **bound_field(state, "seeds")
        )
    left, right = st.columns(2)
    if not task:
        left.number_input(
            "Folds",
            *FOLDS_RANGE,
            help="With 1, each repeat is a single split. With ordered or grouped rows, a verdict takes 3 or more.",
            **bound_field(state, "folds"),
        )
        right.number_input("Repeats", *REPEATS_RANGE, **bound_field(state, "repeats"))
    left.number_input(
        "Generations", 0, value=None, step=100, placeholder="default", **bound_field(state, "generations")
    )
    right.number_input("Seed", 0, step=1, **bound_field(state, "seed"))

    def start() -> None:
        contestants, sweep = entrants()
        plan, table = make_plan(
            data,
            contestants,
            sweep=sweep,
            folds=None if task else state.folds,
            repeats=state.seeds if task else state.repeats,
            seed=state.seed,
            generations=state.generations,
        )
        state.experiment_id = experiment_session.start(plan, table)

    if st.button("Start", type="primary", width="stretch"):
        attempt(start)


def _table_or_world(session: Session, state: CompareState) -> DataChoice | TaskChoice:
    """Show the choice of table or world, and return it. The loaded table comes first, with its corrections."""
    loaded = session.tables.draft
    loaded_world = session.current.run.task.built_in_name
    state.follow(loaded, loaded_world)
    loaded_label = f"{loaded.label}, as on the Data page"
    others: dict[str, DataChoice | TaskChoice] = {**session.tables.by_label()}
    others |= {built_in.label: DataChoice(name) for name, built_in in BUILT_INS.items()}
    for task in map(world_task, filter(None, [*WORLDS, loaded_world])):
        others[f"{task.world.title} ({'your drawing' if task.drawing else 'world'})"] = TaskChoice.of(task)
    identities = {label: identity(data) for label, data in others.items()}
    label = next((label for label in others if identities[label] == state.picked), loaded_label)

    def pick(label: str) -> None:
        state.picked = identities.get(label)

    st.selectbox("Table or world", [loaded_label, *others], **bound("compare-table", label, pick))
    return others.get(label, loaded)


def _contestants(session: Session, state: CompareState, data: DataChoice | TaskChoice) -> Entrants:
    labels = [contestant.label for contestant in state.contestants]
    st.multiselect(
        "Contestants",
        labels,
        select_all=False,
        wrap=True,
        placeholder="Add some below",
        **bound("contestants", labels, state.keep_only),
    )

    def add_typed() -> None:
        state.add(Contestant.parse(f"{state.added_algorithm} {state.added_settings}"))

    with st.popover("Add a contestant", width="stretch"):
        st.segmented_control(
            "Algorithm", state.algorithms, required=True, format_func=_label, **bound_field(state, "added_algorithm")
        )
        st.text_input(
            "Settings",
            placeholder="pool=relu,sin population=50",
            help="The Reference page lists them.",
            **bound_field(state, "added_settings"),
        )
        if st.button("Add", type="primary") and attempt(add_typed):
            st.rerun()
        recipe = session.recipe
        changed = recipe.latest_settings.changed_from(Recipe.create(data, recipe.algorithm).settings)
        st.button(
            "Add the Evolve page's settings",
            disabled=recipe.algorithm not in state.algorithms,
            on_click=attempting(state.add, Contestant.of(recipe.algorithm, changed)),
        )
    return lambda: (state.contestants, {})


def _label(algorithm: str) -> str:
    return ALGORITHMS[algorithm].label


def _sweep(state: CompareState, data: DataChoice | TaskChoice) -> Entrants:
    st.selectbox("Algorithm", state.algorithms, format_func=_label, **bound_field(state, "swept_algorithm"))
    algorithm = state.swept_algorithm
    settings = ALGORITHMS[algorithm].settings.descriptions().values()
    unswept = {setting.title: setting for setting in settings if setting.suits(abilities_of(data))}
    defaults = Recipe.create(data, algorithm).settings
    sweep = {}
    for place, label in enumerate(("Setting", "Second setting")):
        left, right = st.columns(2)
        title = state.swept_settings.get((algorithm, place))
        if title not in unswept:
            title = None if place else next(iter(unswept))
        choose = partial(setitem, state.swept_settings, (algorithm, place))
        index = None if place else 0
        left.selectbox(label, list(unswept), index, placeholder="none", **bound(f"swept-{place}", title, choose))
        if title:
            setting = unswept.pop(title)
            text = state.swept_values.get((algorithm, title), _suggested(setting, getattr(defaults, setting.name)))
            right.text_input(
                f"Values of {title.lower()}",
                help=f"{setting.sentence} Put commas between values, or semicolons if they have commas.",
                **bound(
                    f"swept-{algorithm}-{setting.name}", text, partial(setitem, state.swept_values, (algorithm, title))
                ),
            )
            sweep[setting.name] = sweep_values(text)
    return lambda: ([Contestant.of(algorithm)], sweep)


def _suggested(setting: Description, default: Any) -> str:
    """Return a few values around a setting's default, as they would be typed."""
    if isinstance(default, bool):
        return "false, true"
    if not setting.between:
        return f"{as_typed(default) or 0}; " + ("relu; sin" if setting.choices else "2; 3,2")
    low, high = setting.between
    values: list[float] = [10, 20, 40]
    if default:
        values = [min(max(value, low), high) for value in (default / 2, default, 2 * default)]
    return ", ".join(dict.fromkeys(f"{type(default)(value):g}" for value in values))
