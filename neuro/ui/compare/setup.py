"""The Compare page's sidebar: lining up contestants, sweeping settings, or taking a paper's experiment."""

from collections.abc import Callable

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import Description, as_typed
from neuro.data.builtin import BUILT_INS
from neuro.data.choice import DataChoice
from neuro.experiments.plan import FOLDS_RANGE, REPEATS_RANGE, Contestant, make_plan, sweep_values
from neuro.experiments.presets import PRESETS, preset_plan
from neuro.server.experiment_session import ExperimentSession
from neuro.server.session import Session
from neuro.ui.table.sources import own_tables
from neuro.ui.widgets import attempt, attempting, bound, picture, plain

Entrants = Callable[[], tuple[list[Contestant], dict[str, list[str]]]]


def experiment_setup(session: Session, experiment_session: ExperimentSession) -> None:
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
        _papers(session, experiment_session)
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
    """The Data page's table comes first, with its corrections."""
    tables = {f"{session.draft.label}, as on the Data page": session.draft} | own_tables(session)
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
            default="ha-neat",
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
    descriptions, sweep = ALGORITHMS[algorithm].settings.descriptions(), {}
    for place, label in enumerate(("Setting", "Second setting")):
        left, right = st.columns(2)
        titles = {own.title: own for own in descriptions.values() if own.name not in sweep}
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
    default = setting.default
    if isinstance(default, bool):
        return "false, true"
    if not setting.between:
        return f"{as_typed(default)}; " + ("relu; sin" if setting.choices else "2; 3,2")
    values = (
        [min(max(value, setting.between[0]), setting.between[1]) for value in (default / 2, default, 2 * default)]
        if default
        else [10, 20, 40]
    )
    return ", ".join(dict.fromkeys(f"{type(default)(value):g}" for value in values))


def _papers(session: Session, experiment_session: ExperimentSession) -> None:
    name = st.radio("Experiment", list(PRESETS), format_func=lambda own: PRESETS[own].title)
    preset = PRESETS[name]
    st.caption(preset.sentence)
    data = preset.find_table(own_tables(session).values())
    if not data:
        st.info(plain(preset.how_to_supply))
        return
    for label, size in (("Quick", preset.quick), ("Full", preset.full)):
        st.button(
            f"{label}: {size.folds * size.repeats * len(preset.contestants)} runs",
            type="primary" if label == "Quick" else "secondary",
            width="stretch",
            on_click=attempting(_start_preset, experiment_session, name, data, label == "Quick"),
        )


def paper_cards(session: Session, experiment_session: ExperimentSession) -> None:
    """The published experiments whose tables are at hand."""
    grid, tables = st.grid(min_column_width=300, border=True), own_tables(session).values()
    for name, preset in PRESETS.items():
        if data := preset.find_table(tables):
            with grid.container(gap="xsmall", height="stretch"):
                icon = picture("data", preset.table) if data.built_in else ""
                st.markdown(f"{icon} **{preset.title}**  \n{preset.sentence}")
                st.caption(preset.claim)
                st.space("stretch")
                start = attempting(_start_preset, experiment_session, name, data, True)
                st.button("Run the quick version", key=f"try-{name}", icon=":material/play_arrow:", on_click=start)


def _start_preset(experiment_session: ExperimentSession, name: str, data: DataChoice, is_quick: bool) -> None:
    experiment_session.start(*preset_plan(name, data, quick=is_quick))
