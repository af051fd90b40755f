"""The Learn page: short lessons, each with a live experiment."""

import streamlit as st

from neuro.ui.learn.address import LessonAddress
from neuro.ui.learn.controls import lesson_controls, lesson_picker
from neuro.ui.learn.experiments import experiment
from neuro.ui.live_view import present_button
from neuro.ui.still_view import name_figures
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

session = my_session()
address = LessonAddress.read()
text = address.choice.lesson.text
with st.sidebar:
    lesson_picker(address)
    st.divider()
    if not address.is_presenting:
        lesson_controls(address)

name_figures("lesson")
with st.container(key="lesson-text", gap="xsmall"):
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(text.question, anchor=False)
        present_button(address.toggle_presenting, is_presenting=address.is_presenting)
    st.markdown(text.explanation)
    experiment(session, address)
    with st.container(key="lesson-foot", horizontal=True, vertical_alignment="bottom"):
        st.container(key="task").markdown(f"**Try this.** {text.task}")
        if address.is_presenting:
            lesson_controls(address)
show_refusal()
