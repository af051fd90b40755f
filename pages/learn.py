"""The Learn page: short lessons, each with a live experiment."""

import streamlit as st

from neuro.ui.learn.contents import lesson_picker
from neuro.ui.learn.experiments import experiment
from neuro.ui.visitor import my_session

session = my_session()
with st.sidebar:
    lesson = lesson_picker()
    st.divider()

with st.container(key="lesson-text", gap="xsmall"):
    st.subheader(lesson.text.question, anchor=False)
    st.markdown(lesson.text.explanation)
    experiment(session, lesson)
    st.container(key="task").markdown(f"**Try this.** {lesson.text.task}")
