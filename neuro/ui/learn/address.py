"""The Learn page's address, which is the only place where a tab keeps its lesson."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from neuro.experiments.lessons import SEED, LessonChoice
from neuro.server.lesson_links import lesson_link, linked_lesson
from neuro.ui.widgets import complain


@dataclass(frozen=True)
class LessonAddress:
    """What the address says. Each change writes a new address, so Back undoes it."""

    choice: LessonChoice
    is_presenting: bool

    @classmethod
    def read(cls) -> "LessonAddress":
        """Return the address of the page that is being drawn, and complain of what it gets wrong."""
        choice, complaints = linked_lesson(st.query_params.to_dict())
        if complaints:
            complain(f"Part of this link was not understood, so defaults stand in. {' '.join(complaints)}")
        return cls(choice, st.query_params.get("present") == "1")

    def choose_lesson(self, name: str) -> None:
        """Go to another lesson, with the same seed."""
        seed = self.choice.values.get(SEED.name, SEED.default)
        replace(self, choice=LessonChoice.of(name, seed=seed))._write()

    def set_control(self, name: str, value: Any) -> None:
        """Give one of the lesson's controls another value."""
        replace(self, choice=replace(self.choice, values={**self.choice.values, name: value}))._write()

    def toggle_presenting(self) -> None:
        """Start or stop presenting."""
        replace(self, is_presenting=not self.is_presenting)._write()

    def _write(self) -> None:
        query = lesson_link(self.choice)
        if self.is_presenting:
            query["present"] = "1"
        st.query_params.from_dict(query)
