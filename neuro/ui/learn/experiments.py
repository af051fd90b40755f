"""Each lesson's experiment on the page."""

import streamlit as st

from neuro.network.activations import ACTIVATIONS
from neuro.runs.warm_up import OPERATORS, compile_in_other_processes, is_compiled
from neuro.server.session import Session
from neuro.ui.learn.address import LessonAddress
from neuro.ui.live_view import race_view
from neuro.ui.still_view import still_view
from neuro.ui.widgets import once_compiled
from neuro.views.pictures.functions import function_gallery


def experiment(session: Session, address: LessonAddress) -> None:
    """Show a lesson's experiment."""
    choice = address.choice
    if choice.lesson.entrants:
        race_view(session, once_compiled(session.open_race, choice), is_presenting=address.is_presenting)
    elif choice.lesson.name == "functions":
        still_view("functions", function_gallery(ACTIVATIONS, **choice.values))
    else:
        _generation(**choice.values)


def _generation(step: str, child: int, seed: int) -> None:
    if not is_compiled(OPERATORS):
        with st.spinner("Compiling the operators. This happens once."):
            compile_in_other_processes([OPERATORS])
    # Importing this loads the compiled operators.
    from neuro.ui.learn.generation import generation_step

    generation_step(seed, step, child - 1)
