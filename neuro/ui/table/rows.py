"""The Rows tab of the Data page: a table's rows with their line numbers, and those that were set aside."""

import pandas as pd
import streamlit as st

from neuro.data.reading.grid import SetAsideRow
from neuro.data.table import Table
from neuro.server.session import Session
from neuro.ui.table.corrections import choose_lines
from neuro.ui.widgets import attempting, plain

_SHOWN_ROWS, _SHOWN_COLUMNS, _SHOWN_SET_ASIDE, _SHOWN_CHARACTERS = 200, 200, 30, 90


def table_rows(session: Session, table: Table) -> None:
    """Show some of the rows. Those of a file can be set aside, and brought back."""
    if table.lines is None or not session.tables.draft.is_file:
        st.dataframe(table.frame.iloc[:_SHOWN_ROWS, :_SHOWN_COLUMNS], hide_index=True, placeholder="")
        return
    _rows_set_aside(session, table)
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    first_line = controls.number_input("Show from line", min_value=1, value=None, placeholder="1", width=160)
    start = min(int(table.lines.searchsorted(first_line or 1)), len(table.lines) - 1)
    lines = pd.Index(table.lines[start : start + _SHOWN_ROWS], name="Line")
    shown = table.frame.iloc[start : start + _SHOWN_ROWS, :_SHOWN_COLUMNS].set_axis(lines)
    # The key changes with the rows, so that ticks do not pass to other rows.
    data = session.tables.draft
    key = f"rows-{hash((data.upload, data.source, data.read_options, start))}"
    event = st.dataframe(shown, placeholder="", key=key, on_select="rerun", selection_mode="multi-row")
    ticked = lines[event.selection.rows].tolist()
    controls.button(
        "Set ticked rows aside",
        disabled=not ticked,
        on_click=attempting(
            choose_lines, session, "skip_rows", [*session.tables.draft.read_options.skip_rows, *ticked]
        ),
    )


def _rows_set_aside(session: Session, table: Table) -> None:
    if not table.set_aside:
        return
    with st.container(border=True, gap="xsmall", height=180 if len(table.set_aside) > 4 else "content"):
        for row in table.set_aside[:_SHOWN_SET_ASIDE]:
            cells = " | ".join(row.cells).rstrip(" |")[:_SHOWN_CHARACTERS]
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f"**Line {row.line:,}** is set aside ({row.reason}): {plain(cells)}", width="stretch")
                bring_back = attempting(_bring_back, session, row)
                st.button("Bring back", key=f"bring-back-{row.line}", on_click=bring_back, size="small")
        if len(table.set_aside) > _SHOWN_SET_ASIDE:
            st.caption("More rows were set aside. To bring one back, type its line under Lines to keep.")


def _bring_back(session: Session, row: SetAsideRow) -> None:
    read_options = session.tables.draft.read_options
    if row.line in read_options.skip_rows:
        choose_lines(session, "skip_rows", set(read_options.skip_rows) - {row.line})
    # A row that the user skipped may also be one that the reader sets aside.
    if any(other.line == row.line for other in session.tables.draft.table().set_aside):
        choose_lines(session, "keep_rows", [*read_options.keep_rows, row.line])
