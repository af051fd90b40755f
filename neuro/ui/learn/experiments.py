"""Each lesson's experiment on the page."""

import streamlit as st

from neuro.experiments.lessons import Lesson
from neuro.network.activations import ACTIVATIONS
from neuro.runs.warm_up import OPERATORS, compile_in_other_processes, is_compiled
from neuro.server.session import Session
from neuro.ui.live_view import race_view
from neuro.ui.still_view import still_view
from neuro.views.pictures.functions import function_gallery


def experiment(session: Session, lesson: Lesson) -> None:
    """Show a lesson's experiment, with its controls in the sidebar."""
    if lesson.entrants:
        _race(session, lesson)
        return
    session.race.clear()
    if lesson.name == "functions":
        _functions()
    else:
        _generation()


def _seed() -> int:
    return st.number_input("Seed", 0, 9999, key="lesson-seed", width=130)


def _race(session: Session, lesson: Lesson) -> None:
    assert lesson.entrants
    with st.sidebar:
        values = {
            control.name: st.segmented_control(
                control.label,
                control.options,
                default=control.options[0],
                required=True,
                key=f"{lesson.name}-{control.name}",
            )
            for control in lesson.controls
        }
        session.race.line_up(lesson.entrants(_seed(), **values))
    race_view(session)


def _functions() -> None:
    with st.sidebar:
        weight = st.slider("Weight", -4.0, 4.0, 1.0, 0.1)
        bias = st.slider("Bias", -4.0, 4.0, 0.0, 0.1)
    still_view("functions", function_gallery(ACTIVATIONS, weight, bias))


def _generation() -> None:
    if not is_compiled(OPERATORS):
        with st.spinner("Compiling the operators. This happens once."):
            compile_in_other_processes([OPERATORS])
    # Importing this loads the compiled operators.
    from neuro.ui.learn.generation import generation_steps

    with st.sidebar:
        child_number = st.number_input("Child", 1, 999, width=130)
        seed = _seed()
    generation_steps(seed, child_number - 1)
