"""A lesson and its controls as the query of an address, and back."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from neuro.experiments.lessons import LESSONS, Control, LessonChoice

_FIRST_LESSON = next(iter(LESSONS))


def lesson_link(choice: LessonChoice) -> dict[str, str]:
    """Return the query that opens a lesson. It leaves out the controls that have their defaults."""
    query = {"lesson": choice.lesson.name}
    for control in choice.lesson.controls:
        if (value := choice.values[control.name]) != control.default:
            query[control.name] = str(value)
    return query


def linked_lesson(query: Mapping[str, str]) -> tuple[LessonChoice, list[str]]:
    """Return the lesson that a query asks for, and a sentence on each part for which a default stands in."""
    complaints = []
    name = query.get("lesson", _FIRST_LESSON)
    if name not in LESSONS:
        complaints.append(f"There is no lesson {name[:40]!r}.")
        name = _FIRST_LESSON
    values = {}
    for control in LESSONS[name].controls:
        if control.name not in query:
            continue
        value = _option(control, query[control.name])
        if value is None:
            complaints.append(f"{control.label} cannot be {query[control.name][:40]!r}.")
        else:
            values[control.name] = value
    return LessonChoice.of(name, **values), complaints


def _option(control: Control, text: str) -> Any | None:
    with suppress(ValueError):
        value = type(control.default)(text)
        if value in control.options:
            return value
    return None
