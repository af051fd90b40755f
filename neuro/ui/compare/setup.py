"""The Compare page's sidebar: lining up contestants, sweeping settings, or taking a paper's experiment."""

from collections.abc import Callable

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import Description, as_typed
from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.experiments.plan import FOLDS_RANGE, REPEATS_RANGE, Contestant, make_plan, sweep_values
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.ui.compare.papers import paper_picker
from neuro.ui.table.sources import own_tables
from neuro.ui.widgets import attempt, attempting, bound

Entrants = Callable[[], tuple[list[Contestant], dict[str, list[str]]]]
"""A function that returns the contestants, and the values of each setting that is swept."""


def experiment_setup(session: Session, experiment_session: ExperimentSession) -> None:
    """Show the controls that start a new experiment."""
    ways = ("Contestants", "Sweep", "Papers")
    way = st.segmented_control(
        "New experiment",
        ways,
        default=ways[0],
        required=True,
        width="stretch",
        key="compare-way",
        persist_state="session",
    )
    if way == "Papers":
        paper_picker(session, experiment_session)
        return
    data = _table(session)
    entrants = _contestants(session, experiment_session) if way == "Contestants" else _sweep()
    left, right = st.columns(2)
    folds = left.number_input(
        "Folds",
        *FOLDS_RANGE,
        5,
        help="With 1, each repeat is a single split. With ordered or grouped rows, a verdict takes 3 or more.",
    )
    repeats = right.number_input("Repeats", *REPEATS_RANGE, 2)
    generations = left.number_input("Generations", 0, value=None, step=100, placeholder="default")
    seed = right.number_input("Seed", 0, step=1)

    def start() -> None:
        contestants, sweep = entrants()
        experiment_session.start(
            *make_plan(data, contestants, sweep=sweep, folds=folds, repeats=repeats, seed=seed, generations=generations)
        )

    if st.button("Start", type="primary", width="stretch"):
        attempt(start)


def _table(session: Session) -> DataChoice:
    """Show the choice of table, and return it. The Data page's comes first, with its corrections."""
    tables = {f"{session.tables.draft.label}, as on the Data page": session.tables.draft} | own_tables(session)
    tables |= {built_in.label: DataChoice(name) for name, built_in in BUILT_INS.items()}
    return tables[st.selectbox("Table", list(tables))]


def _contestants(session: Session, experiment_session: ExperimentSession) -> Entrants:
    labels = [contestant.label for contestant in experiment_session.contestants]
    st.multiselect(
        "Contestants",
        labels,
        select_all=False,
        wrap=True,
        placeholder="Add some below",
        **bound("contestants", labels, experiment_session.keep_only),
    )
    with st.popover("Add a contestant", width="stretch"):
        algorithm = st.segmented_control(
            "Algorithm",
            list(ALGORITHMS),
            default=next(iter(ALGORITHMS)),
            required=True,
            format_func=lambda name: ALGORITHMS[name].label,
        )
        settings = st.text_input(
            "Settings", placeholder="pool=relu,sin population=50", help="The Reference page lists them."
        )
        if st.button("Add", type="primary") and attempt(
            lambda: experiment_session.add(Contestant.parse(f"{algorithm} {settings}"))
        ):
            st.rerun()
        recipe = session.recipe
        tuned = Contestant.of(recipe.algorithm, recipe.latest_settings.changed_from(recipe.algorithm_info.settings()))
        st.button("Add the Evolve page's settings", on_click=attempting(experiment_session.add, tuned))
    return lambda: (experiment_session.contestants, {})


def _sweep() -> Entrants:
    algorithm = st.selectbox("Algorithm", list(ALGORITHMS), format_func=lambda name: ALGORITHMS[name].label)
    descriptions = ALGORITHMS[algorithm].settings.descriptions()
    sweep = {}
    for place, label in enumerate(("Setting", "Second setting")):
        left, right = st.columns(2)
        titles = {setting.title: setting for setting in descriptions.values() if setting.name not in sweep}
        if title := left.selectbox(label, list(titles), index=None if place else 0, placeholder="none"):
            setting = titles[title]
            text = right.text_input(
                f"Values of {title.lower()}",
                _suggested(setting),
                help=f"{setting.sentence} Put commas between values, or semicolons if they have commas.",
            )
            sweep[setting.name] = sweep_values(text)
    return lambda: ([Contestant.of(algorithm)], sweep)


def _suggested(setting: Description) -> str:
    """Return a few values around a setting's default, as they would be typed."""
    default = setting.default
    if isinstance(default, bool):
        return "false, true"
    if not setting.between:
        return f"{as_typed(default)}; " + ("relu; sin" if setting.choices else "2; 3,2")
    low, high = setting.between
    values: list[float] = [10, 20, 40]
    if default:
        values = [min(max(value, low), high) for value in (default / 2, default, 2 * default)]
    return ", ".join(dict.fromkeys(f"{type(default)(value):g}" for value in values))
