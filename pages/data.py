"""The Data page: bring a table, see how it was read, and correct that."""

import streamlit as st

from neuro.errors import UserError
from neuro.server.recipes import world_of
from neuro.ui.table.cards import column_cards
from neuro.ui.table.corrections import reading_corrections
from neuro.ui.table.drawing import drawing_pad
from neuro.ui.table.overview import heading, preview_of, refusal, remarks
from neuro.ui.table.rows import table_rows
from neuro.ui.table.sources import DRAW, table_source
from neuro.ui.table.task_controls import task_controls
from neuro.ui.visitor import my_session
from neuro.ui.widgets import show_refusal

session = my_session()
with st.sidebar:
    is_drawing = table_source(session) == DRAW
    if world := world_of(session.recipe.data):
        st.caption(
            f":material/info: Your run is in a world, {world.world.title}, which has no table. "
            "It stays as it is until you evolve on a table."
        )
has_drawing = is_drawing and drawing_pad(session)
shown = preview_of(session.tables.draft, session.recipe.seed)

if is_drawing:
    if has_drawing and not isinstance(shown, UserError):
        heading(session, shown)
elif isinstance(shown, UserError):
    refusal(session, shown)
else:
    heading(session, shown)
    task_controls(session, shown)
    remarks(session, shown)
    columns, rows = st.tabs(["Columns", "Rows"], key="table-tab", on_change="rerun")
    if rows.open:
        with rows:
            table_rows(session, shown.table)
    else:
        with columns:
            column_cards(session, shown)

if not is_drawing and session.tables.draft.is_file:
    with st.sidebar:
        reading_corrections(session, None if isinstance(shown, UserError) else shown.table)
show_refusal()
