"""The tab that exports a network."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from neuro.export import FORMATS, export
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv
from neuro.server.inspection import Inspection
from neuro.ui.replay_download import replay_download


def export_tab(inspection: Inspection) -> None:
    """Draw the tab: a download for each format, and the command that repeats the run."""
    grid = st.grid(min_column_width=240, border=True)
    for name, file_format in FORMATS.items():
        with grid.container(gap="xsmall"):
            make = partial(export, inspection.model, name)
            _download(file_format.label, f"network{file_format.suffix}", file_format.sentence, make)
    with grid.container(gap="xsmall"):
        sentence = f"Every kept champion's {inspection.metric.name} and size."
        _download("History", "history.csv", sentence, partial(history_csv, inspection.champions, inspection.metric))
    with grid.container(gap="xsmall"):
        task = inspection.run.task if inspection.run else None
        replay_download(lambda: inspection.snapshot, inspection.encoder, task, inspection.run_id)
    st.caption(
        "The history and the replay are of the run. The others hold the network that is shown, with its edits. "
        "The Runs page downloads the whole run."
    )
    _command(inspection)


def _download(label: str, file_name: str, sentence: str, make: Callable[[], bytes]) -> None:
    st.download_button(label, make, file_name, icon=":material/download:", on_click="ignore", width="stretch")
    st.caption(sentence)


def _command(inspection: Inspection) -> None:
    st.markdown("**The command that repeats the run**")
    if command := repeating_command(inspection.recipe, inspection.generation):
        st.code(command, language="sh", wrap_lines=True)
    else:
        st.caption(NO_COMMAND)
