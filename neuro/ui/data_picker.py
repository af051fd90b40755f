"""The sidebar's choice of data, or of a world."""

from dataclasses import replace
from functools import lru_cache, partial

import streamlit as st

from neuro.data.builtin import BUILT_INS, NOISE_RANGE, BuiltIn
from neuro.data.choice import DataChoice
from neuro.data.corrections import picked_targets
from neuro.data.problem import Problem
from neuro.data.reading.advice import for_page
from neuro.errors import UserError
from neuro.server.recipes import FIRST_DATA, world_choice
from neuro.server.session import Session
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.task import WorldTask, world_task
from neuro.ui.table.sources import known_tables
from neuro.ui.track_pad import track_buttons
from neuro.ui.widgets import bound, picture, plain
from neuro.views.text.preview import Preview, classes_text, gap_code_texts, group_text, leak_text
from neuro.words import counted

_DATA, _WORLDS = "Data", "Worlds"
_ON_DRAWN_TRACK = "This is a drawn track. It is driven both ways, and tested from other starts with the obstacle moved."
_DATA_PAGE = "pages/data.py"
_SIZES = (20, 50, 100, 200, 300, 400, 600, 1000, 2000, 5000, 10_000)


def data_picker(session: Session) -> None:
    """Show the server's task, and either the tables or the worlds, with the choices and notes of the one in use."""
    if session.offered_task:
        _task_picker(session, session.offered_task)
    task = session.current.run.task

    def switch(group: str) -> None:
        if group == _WORLDS:
            session.choose_data(session.last_world)
        else:
            session.leave_worlds()

    st.segmented_control(
        "Learn from",
        (_DATA, _WORLDS),
        required=True,
        width="stretch",
        size="small",
        label_visibility="collapsed",
        **bound("group", _WORLDS if task.built_in_name else _DATA, switch),
    )
    if task.built_in_name:
        _world_picker(session, world_task(task.built_in_name))
    else:
        _table_picker(session)


def _world_picker(session: Session, task: WorldTask) -> None:
    st.pills(
        _WORLDS,
        list(WORLDS),
        format_func=lambda name: f"{picture('data', name)} {world_task(name).world.title}",
        label_visibility="collapsed",
        **bound("world", task.name, lambda name: session.choose_data(world_choice(name)) if name else None),
    )
    st.caption(_ON_DRAWN_TRACK if task.drawing else task.world.sentence)
    track_buttons(session, task)


def _table_picker(session: Session) -> None:
    data = session.recipe.data
    table = data if isinstance(data, DataChoice) else None
    st.pills(
        _DATA,
        list(BUILT_INS),
        format_func=lambda name: f"{picture('data', name)} {BUILT_INS[name].label}",
        label_visibility="collapsed",
        **bound(
            "data",
            table.source if table and table.built_in else None,
            lambda name: session.choose_data(DataChoice(name)) if name else None,
        ),
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="own-tables"):
        known_tables("file", session, table or FIRST_DATA, partial(_choose_table, session))
        label = "Preview" if table and not table.built_in else "Your own"
        st.page_link(_DATA_PAGE, label=label, icon=":material/upload_file:")
    if st.session_state.pop("needs_correcting", False):
        st.switch_page(_DATA_PAGE)
    if table and table.built_in:
        _describe(table.built_in, table, session)
    elif table:
        _targets_and_notes(session, table)


def _task_picker(session: Session, offered: TaskChoice) -> None:
    is_chosen = session.recipe.data == offered
    st.pills(
        "Task",
        [offered.label],
        format_func=lambda label: f":material/code: {plain(label)}",
        **bound(
            "offered-task",
            offered.label if is_chosen else None,
            lambda label: session.choose_data(offered) if label else None,
        ),
    )
    if is_chosen:
        task = session.current.run.task
        inputs = counted(len(task.encoder.input_labels), "input")
        outputs = counted(len(task.encoder.targets.labels), "output")
        better = "Higher" if task.metric.higher_is_better else "Lower"
        st.caption(f"{inputs} and {outputs}. {better} {task.metric.name}s are better.")


def _targets_and_notes(session: Session, data: DataChoice) -> None:
    problem = session.current.run.problem
    roles = data.roles(problem.table)
    if corrected := session.tables.corrected_since(data):
        st.caption(":orange[:material/warning:] This run does not use your latest corrections to this table.")
        st.button("Use the corrected table", on_click=_choose_table, args=(session, corrected), size="small")

    def predict(names: list[str]) -> None:
        session.choose_data(session.tables.predicting(data, picked_targets(data, problem.table, names)))

    st.multiselect(
        "Predict",
        problem.table.names,
        select_all=False,
        **bound("targets", list(roles.targets), predict),
    )
    if notes := _notes(problem, data):
        with st.expander(counted(len(notes), "note") + " on this table", icon=":material/info:"):
            st.caption("\n".join(f"- {plain(for_page(note))}" for note in notes))
            st.caption("The controls that correct a table are on the Data page.")


def _choose_table(session: Session, data: DataChoice) -> None:
    """A table that cannot be used as it is opens where it can be corrected."""
    try:
        session.choose_data(data)
    except UserError:
        session.tables.prepare(data)
        st.session_state.needs_correcting = True


@lru_cache(maxsize=2)
def _notes(problem: Problem, data: DataChoice) -> list[str]:
    shown = Preview(problem.table, data.roles(problem.table), problem)
    notes = [leak_text(*leak) for leak in shown.leaks.items()]
    notes += gap_code_texts(shown.gap_codes).values()
    if shown.likely_group:
        notes.append(group_text(shown.likely_group))
    if shown.numbered_classes and data.task is None:
        notes.append(classes_text(shown.numbered_classes))
    return notes + shown.notes


def _describe(built_in: BuiltIn, data: DataChoice, session: Session) -> None:
    st.caption(f"{built_in.sentence} :small[*{built_in.credit}.*]")
    if built_in.size:
        left, right = st.columns(2)
        left.select_slider(
            "Rows",
            _SIZES,
            **bound("size", data.size or built_in.size, lambda size: session.choose_data(replace(data, size=size))),
        )
        noise = built_in.noise if data.noise is None else data.noise
        right.slider(
            "Noise",
            *NOISE_RANGE,
            step=0.01,
            **bound("noise", noise, lambda noise: session.choose_data(replace(data, noise=noise))),
        )
