"""The ways to bring a table: upload, paste, draw, or pick one that is already here."""

from collections.abc import Callable

import streamlit as st

from neuro.data.choice import DataChoice, Upload
from neuro.data.reading.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS
from neuro.server.own_tables import is_same_file
from neuro.server.session import Session
from neuro.ui.widgets import attempting, bound, file_receiver

UPLOAD, PASTE, DRAW = WAYS = ("Upload", "Paste", "Draw")
FORMATS = (
    "CSV, TSV, aligned text, xlsx, xls, ods, Parquet or ARFF, also as .gz or a .zip of one table. "
    f"Up to {MAX_BYTES // 2**20} MB unpacked, {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns."
)


def table_source(session: Session) -> str:
    """Show the ways to bring a table, and return the chosen one, because drawing needs the main area."""
    way = st.segmented_control("Your own table", WAYS, default=UPLOAD, required=True, width="stretch", key="way")
    if way == UPLOAD:
        file_receiver("upload", "A file", lambda name, content: session.tables.add_upload(name, Upload.of(content)))
        st.caption(FORMATS)
    elif way == PASTE:
        with st.form("paste", border=False):
            st.text_area(
                "Cells", key="pasted", height=150, placeholder="Copy cells in a spreadsheet and paste them here."
            )
            st.form_submit_button("Read it", on_click=attempting(_read_pasted, session), width="stretch")
    if way != DRAW:
        known_tables("draft", session, session.tables.draft, session.tables.prepare)
    return str(way)


def _read_pasted(session: Session) -> None:
    session.tables.add_upload("Pasted table", Upload.of(st.session_state.pasted.encode(errors="replace")))


def known_tables(key: str, session: Session, current: DataChoice, choose: Callable[[DataChoice], None]) -> None:
    """Show the choice between the user's tables, if there are any."""
    tables = session.tables.by_label()
    chosen = next((label for label, table in tables.items() if is_same_file(table, current)), None)
    if tables:
        st.selectbox(
            "Your tables",
            list(tables),
            index=None,
            placeholder="Your tables",
            label_visibility="collapsed",
            **bound(key, chosen, lambda label: choose(tables[label]) if label in tables else None),
        )
