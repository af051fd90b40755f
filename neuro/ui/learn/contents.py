"""The list of lessons."""

import streamlit as st

from neuro.experiments.lessons import LESSONS, Lesson


def lesson_picker() -> Lesson:
    """Show the lessons and return the chosen one. The page's address names it, so that a link can open it."""
    lessons = {f"{place}\\. {lesson.title}": lesson for place, lesson in enumerate(LESSONS.values(), 1)}
    linked = st.query_params.get("lesson")
    if "lesson" not in st.session_state:
        titles = {lesson.name: title for title, lesson in lessons.items()}
        st.session_state.lesson = titles.get(linked or "", next(iter(lessons)))
    chosen = lessons[st.radio("Lessons", list(lessons), key="lesson")]
    if linked != chosen.name:
        st.query_params["lesson"] = chosen.name
    return chosen
