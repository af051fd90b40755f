"""The sidebar's widgets for the algorithm, derived from its settings model."""

import secrets
from functools import partial
from typing import Any

import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.algorithms.settings import Description, as_typed
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.runs.recipe import abilities_of
from neuro.server.session import Session
from neuro.ui.widgets import attempting, bound, picture, plain
from neuro.views.text.summary import run_label
from neuro.words import counted

_SLIDER_STEP = 0.01


def algorithm_picker(session: Session) -> None:
    """Show the algorithms that take the current task, and say why any other does not."""
    objective = session.current.run.task.objective
    st.segmented_control(
        "Algorithm",
        [name for name, info in ALGORITHMS.items() if info.takes(objective)],
        format_func=lambda name: ALGORITHMS[name].label,
        required=True,
        width="stretch",
        size="small",
        **bound("algorithm", session.recipe.algorithm, session.choose_algorithm),
    )
    sentences = [session.recipe.algorithm_info.sentence]
    for info in ALGORITHMS.values():
        if not info.takes(objective):
            sentences.append(f"{info.label} needs gradients, so it takes only tables.")
    st.caption(" ".join(sentences))


def settings_panel(session: Session, hidden: tuple[str, ...]) -> None:
    """Show the activations and the switches in plain sight, and the other settings behind an expander."""
    descriptions = session.recipe.algorithm_info.settings.descriptions()
    abilities = abilities_of(session.recipe.data)
    descriptions = {name: info for name, info in descriptions.items() if info.suits(abilities)}
    for chips in [description for description in descriptions.values() if description.choices == tuple(CODES)]:
        del descriptions[chips.name]
        if "activations" not in hidden:
            _function_setting(session, chips)
    if session.recipe.changes and not {"activations", "settings"} <= set(hidden):
        _changes(session)
    if "settings" in hidden:
        return
    for switch in [info for info in descriptions.values() if isinstance(info.default, bool)]:
        st.toggle(switch.title, help=switch.sentence, **_bound_setting(session, descriptions.pop(switch.name)))
    # Twenty hidden widgets would slow the first page and every rerun.
    expander = st.expander("Settings", key="settings-open", on_change="rerun")
    if not expander.open:
        return
    with expander:
        for is_live, heading in ((False, "These start a new run"), (True, "These change in mid-run")):
            st.caption(heading)
            for description in descriptions.values():
                if description.live == is_live:
                    _setting_widget(session, description)


def seed_and_budget(session: Session) -> None:
    """Show the seed and the last generation."""
    recipe = session.recipe
    seed, dice, budget = st.columns([5, 2, 6], vertical_alignment="bottom", gap="xsmall")
    seed.number_input("Seed", step=1, **bound("seed", recipe.seed, session.choose_seed))
    dice.button(
        "",
        icon=":material/casino:",
        help="Try a new seed",
        on_click=attempting(session.choose_seed, secrets.randbelow(10_000)),
    )
    budget.number_input(
        f"Last {recipe.algorithm_info.generation_noun}",
        value=None,
        step=500,
        placeholder="endless" if recipe.algorithm_info.generations else "when it stalls",
        **bound("generations", recipe.generations, session.set_last_generation),
    )


def earlier_runs(session: Session) -> None:
    """Show a button for each earlier run, which opens it again."""
    if not session.earlier:
        return
    with st.expander(f"Earlier runs ({len(session.earlier)})"):
        st.caption("Those on the same task are drawn in the first chart. The Runs page has them all.")
        for run in session.earlier:
            progress = counted(run.snapshot.generation, run.snapshot.recipe.algorithm_info.generation_noun)
            label = plain(f"{run_label(run.snapshot)}: {progress}")
            st.button(
                label, key=f"run-{run.id}", on_click=attempting(session.reopen, run.id), width="stretch", wrap=True
            )


def _changes(session: Session) -> None:
    """Say that the run has changes in mid-run, and offer one without them."""
    recipe = session.recipe
    if len(recipe.changes) == 1:
        changes = f"the change at {recipe.algorithm_info.generation_noun} {recipe.changes[0].generation:,}"
    else:
        changes = f"the {len(recipe.changes)} changes in mid-run"
    st.caption(f"Reset repeats {changes}.")
    st.button("Start afresh with these settings", on_click=attempting(session.start_without_changes), size="small")


def _bound_setting(session: Session, description: Description, shown: Any = lambda value: value) -> dict[str, Any]:
    recipe = session.recipe
    name = description.name
    value = shown(getattr(session.current.snapshot.settings, name))
    return bound(f"setting-{name}-{recipe.algorithm}", value, partial(session.change_setting, name))


def _function_label(name: str) -> str:
    return ACTIVATIONS[CODES[name]].label if name in CODES else name.capitalize()


def _function_setting(session: Session, description: Description) -> None:
    # Another setting that names one function overrules the pool.
    others = (value for name, value in session.current.snapshot.settings if name != description.name)
    fixed = next((value for value in others if isinstance(value, str) and value in CODES), None)
    shown = list if isinstance(description.default, tuple) else str
    activation_chips(description, _bound_setting(session, description, shown), fixed)


def activation_chips(description: Description, binding: dict[str, Any], fixed: str | None = None) -> None:
    """Show a pool or one function as chips. `binding` comes from `bound`, and a `fixed` function overrules them."""
    is_pool = isinstance(description.default, tuple)
    with st.container(key="chips", gap="xsmall"):
        chosen = st.pills(  # type: ignore[call-overload]
            description.title,
            description.choices,
            selection_mode="multi" if is_pool else "single",
            required=not is_pool,
            format_func=lambda name: picture("activations", name, f"{_function_label(name)} function"),
            help=description.sentence,
            disabled=bool(fixed),
            **binding,
        )
        names = [_function_label(name) for name in (chosen if is_pool else [chosen])]
        listed = ", ".join(names) if len(names) <= 6 else counted(len(names), "function")
        st.caption(f"Fixed: every neuron is {_function_label(fixed)}" if fixed else listed)


def _setting_widget(session: Session, description: Description) -> None:
    title, sentence, default = description.title, description.sentence, description.default
    if description.choices:
        st.selectbox(
            title,
            description.choices,
            format_func=_function_label,
            help=sentence,
            **_bound_setting(session, description),
        )
    elif description.between is None:
        st.text_input(title, help=sentence, **_bound_setting(session, description, as_typed))
    elif description.between == (0, 1) and default >= _SLIDER_STEP:
        st.slider(title, 0.0, 1.0, step=_SLIDER_STEP, help=sentence, **_bound_setting(session, description))
    elif isinstance(default, int):
        st.number_input(title, step=1, help=sentence, **_bound_setting(session, description))
    else:
        st.number_input(
            title, step=min(default, 1.0) / 2, format="%g", help=sentence, **_bound_setting(session, description)
        )
