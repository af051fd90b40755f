"""The Learn page: short lessons, each with a live experiment."""

import streamlit as st

from neuro.experiments.lessons import LESSONS
from neuro.ui.learn.experiments import experiment
from neuro.ui.visitor import my_session

session, titles = my_session(), {f"{place}\\. {own.title}": own for place, own in enumerate(LESSONS.values(), 1)}
names = list(LESSONS)
asked = names.index(st.query_params["lesson"]) if st.query_params.get("lesson") in names else 0
if "lesson" not in st.session_state:
    st.session_state.lesson = list(titles)[asked]
lesson = titles[st.sidebar.radio("Lessons", list(titles), key="lesson")]
if st.query_params.get("lesson") != lesson.name:
    st.query_params["lesson"] = lesson.name
st.sidebar.divider()

with st.container(key="lesson-text", gap="xsmall"):
    st.subheader(lesson.text.question, anchor=False)
    st.markdown(lesson.text.explanation)
    experiment(session, lesson)
    st.container(key="task").markdown(f"**Try this.** {lesson.text.task}")
