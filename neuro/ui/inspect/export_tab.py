"""The tab that exports a network."""

from functools import partial

import streamlit as st

from neuro.export import FORMATS, export
from neuro.export.command import NO_COMMAND, repeating_command
from neuro.export.spreadsheet import history_csv
from neuro.server.inspection import Inspection


def export_tab(inspection: Inspection) -> None:
    """Draw the tab: a download for each format, and the command that repeats the run."""
    grid = st.grid(min_column_width=240, border=True)
    downloads = [
        (own.label, f"network{own.suffix}", own.sentence, partial(export, inspection.model, name))
        for name, own in FORMATS.items()
    ]
    history = partial(history_csv, inspection.champions)
    for label, file_name, sentence, make in (
        *downloads,
        ("History", "history.csv", "Every kept champion's errors and size.", history),
    ):
        card = grid.container(gap="xsmall")
        card.download_button(label, make, file_name, icon=":material/download:", on_click="ignore", width="stretch")
        card.caption(sentence)
    st.caption("These hold the network that is shown, with its edits. The Runs page downloads the whole run.")
    st.markdown("**The command that repeats the run**")
    if command := repeating_command(inspection.recipe, inspection.generation):
        st.code(command, language="sh", wrap_lines=True)
    else:
        st.caption(NO_COMMAND)
