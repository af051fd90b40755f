"""The list of lessons, and a lesson's controls. They show what the address says, and change it."""

from functools import partial

import streamlit as st

from neuro.experiments.lessons import LESSONS, Control
from neuro.ui.learn.address import LessonAddress
from neuro.ui.widgets import bound


def lesson_picker(address: LessonAddress) -> None:
    """Show the lessons."""
    titles = {lesson.name: f"{place}\\. {lesson.title}" for place, lesson in enumerate(LESSONS.values(), 1)}
    binding = bound("lesson", address.choice.lesson.name, address.choose_lesson)
    st.radio("Lessons", list(titles), format_func=titles.__getitem__, **binding)


def lesson_controls(address: LessonAddress) -> None:
    """Show a widget for each of the lesson's controls."""
    for control in address.choice.lesson.controls:
        _widget(control, address)


def _widget(control: Control, address: LessonAddress) -> None:
    choice = address.choice
    key = f"lesson-{choice.lesson.name}-{control.name}"
    binding = bound(key, choice.values[control.name], partial(address.set_control, control.name))
    options = control.options
    if isinstance(options, range):
        st.number_input(control.label, options[0], options[-1], width=130, **binding)
    elif isinstance(control.default, float):
        st.select_slider(control.label, options, width=280, **binding)
    else:
        st.pills(control.label, options, required=True, **binding)
