"""The sidebar's choice of data."""

import os
from dataclasses import replace
from pathlib import Path

import streamlit as st

from neuro.data.builtin import BUILT_INS, NOISE_RANGE, BuiltIn
from neuro.data.choice import DataChoice
from neuro.data.reader import read_table
from neuro.errors import UserError
from neuro.paths import DATA_DIR_VARIABLE
from neuro.ui.widgets import bound, picture, plain
from neuro.ui.workbench import Workbench

_SIZES = (20, 50, 100, 200, 300, 400, 600, 1000, 2000, 5000, 10_000)


def data_picker(workbench: Workbench) -> None:
    # A file whose last column is no target stays selected, so that the user can choose another.
    data: DataChoice = st.session_state.get("unusable_data") or workbench.recipe.data

    def choose(choice: DataChoice) -> None:
        st.session_state.unusable_data = None if choice.built_in else choice
        workbench.choose_data(choice)
        st.session_state.unusable_data = None

    def choose_source(source: str | None) -> None:
        if source:
            choose(DataChoice(source))

    st.pills(
        "Data",
        list(BUILT_INS),
        format_func=lambda name: f"{picture('data', name)} {BUILT_INS[name].label}",
        **bound("data", data.source if data.built_in else None, choose_source),
    )
    if files := _files():
        st.selectbox(
            "Your tables",
            files,
            index=None,
            format_func=lambda path: Path(str(path)).name,
            placeholder="Or one of your tables",
            label_visibility="collapsed",
            **bound("file", data.source if data.source in files else None, choose_source),
        )
    if data.built_in:
        _describe(data.built_in, data, workbench)
        return
    try:
        columns = _columns(data.source, Path(data.source).stat().st_mtime)
    except (UserError, OSError) as error:
        st.error(plain(str(error)))
        return
    targets = [name for name in data.targets if name in columns] or columns[-1:]
    st.multiselect(
        "Predict",
        columns,
        select_all=False,
        **bound("targets", targets, lambda names: choose(replace(data, targets=tuple(names)))),
    )
    for note in workbench.current.run.problem.notes:
        st.caption(plain(note))


def _describe(built_in: BuiltIn, data: DataChoice, workbench: Workbench) -> None:
    st.caption(f"{built_in.sentence} :small[*{built_in.credit}.*]")
    if built_in.size:
        left, right = st.columns(2)
        left.select_slider(
            "Rows",
            _SIZES,
            **bound("size", data.size or built_in.size, lambda size: workbench.choose_data(replace(data, size=size))),
        )
        noise = built_in.noise if data.noise is None else data.noise
        right.slider(
            "Noise",
            *NOISE_RANGE,
            step=0.01,
            **bound("noise", noise, lambda noise: workbench.choose_data(replace(data, noise=noise))),
        )


def _files() -> list[str]:
    folder = os.environ.get(DATA_DIR_VARIABLE)
    return sorted(str(path) for path in Path(folder).glob("*") if path.suffix.lower() == ".csv") if folder else []


@st.cache_data(max_entries=32, show_spinner=False)
def _columns(path: str, modified: float) -> list[str]:
    return list(read_table(Path(path)).columns)
