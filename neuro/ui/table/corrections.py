"""The widgets that correct how a table is read, and what is learnt from it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from neuro.data.cells.format import DateOrder, Decimal
from neuro.data.choice import DataChoice
from neuro.data.corrections import uncorrected
from neuro.data.reading.formats.files import Outline
from neuro.data.reading.options import Separator
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.server.session import Session
from neuro.ui.table.reading import encoding_picker, missing_codes_picker, option_words
from neuro.ui.widgets import attempting, bound


def reading_corrections(session: Session, table: Table | None) -> None:
    """Show the controls for reading. A file that could not be read has them too, because one may mend that."""
    chosen = session.tables.draft.read_options
    file_format, sheets = _outline(session.tables.draft, table)
    st.markdown("**How it is read**")
    if file_format in ("text", "workbook"):
        _layout_options(session, table, sheets)
    left, right = st.columns(2)
    with left:
        _option(session, table, "Decimal mark", "decimal", get_args(Decimal))
    with right:
        _option(session, table, "Date order", "dates", get_args(DateOrder))
    if file_format in ("text", "ARFF"):
        placeholder = "automatic"
        if table and not chosen.encoding:
            placeholder = table.found.encoding or "utf-8"
        encoding_picker(
            "reading-encoding", chosen.encoding, placeholder, partial(session.tables.set_read_option, "encoding")
        )
    missing_codes_picker("reading-missing", chosen.missing, partial(set_gap_codes, session))
    left, right = st.columns(2)
    with left:
        _lines(session, "Lines to skip", "skip_rows", "Type a line's number to set its row aside.")
    with right:
        _lines(session, "Lines to keep", "keep_rows", "Type a line's number to read it as data, whatever it holds.")
    bare = uncorrected(session.tables.draft)
    if session.tables.draft != bare:
        st.button("Undo all corrections", icon=":material/undo:", on_click=attempting(session.tables.prepare, bare))


def _outline(data: DataChoice, table: Table | None) -> Outline:
    try:
        return Outline(table.format, table.sheets) if table else data.outline()
    except UserError:
        return Outline()


def _layout_options(session: Session, table: Table | None, sheets: tuple[str, ...]) -> None:
    left, right = st.columns(2)
    with left:
        if sheets:
            _option(session, table, "Sheet", "sheet", sheets, words=str)
        else:
            _option(session, table, "Separator", "separator", get_args(Separator))
    right.number_input(
        "Header line",
        min_value=0,
        value=None,
        step=1,
        placeholder=str(table.found.header) if table else "auto",
        help="The line with the column names, or 0 if there is none.",
        **bound(
            "reading-header",
            session.tables.draft.read_options.header,
            partial(session.tables.set_read_option, "header"),
        ),
    )


def _option(
    session: Session,
    table: Table | None,
    label: str,
    name: str,
    options: tuple[str, ...],
    words: Callable[[str], str] = option_words,
) -> None:
    """Show the choice of one read option. Until one is chosen, what the reader found stands in its place."""
    chosen = getattr(session.tables.draft.read_options, name)
    found = getattr(table.found, name) if table and chosen is None else None
    st.selectbox(
        label,
        options,
        index=None,
        format_func=words,
        placeholder=words(found) if found else "automatic",
        **bound(f"reading-{name}", chosen, partial(session.tables.set_read_option, name)),
    )


def _lines(session: Session, label: str, name: str, help: str) -> None:
    lines = [str(line) for line in getattr(session.tables.draft.read_options, name)]
    st.multiselect(
        label,
        lines,
        accept_new_options=True,
        select_all=False,
        placeholder="None",
        help=help,
        **bound(f"reading-{name}", lines, partial(_set_lines, session, name)),
    )


def _set_lines(session: Session, name: str, typed: list[str]) -> None:
    for text in typed:
        if not (text.strip().isdecimal() and len(text) < 10):
            raise UserError(f"{text!r} is not the number of a line.")
    choose_lines(session, name, map(int, typed))


def choose_lines(session: Session, name: str, lines: Iterable[int]) -> None:
    """Set the reading's `skip_rows` or `keep_rows`. A line that goes into one leaves the other."""
    data = session.tables.draft
    chosen = tuple(sorted(set(lines)))
    other = "keep_rows" if name == "skip_rows" else "skip_rows"
    changes: dict[str, Any] = {name: chosen, other: tuple(sorted(set(getattr(data.read_options, other)) - set(chosen)))}
    revised = replace(data, read_options=replace(data.read_options, **changes))
    try:
        data.table()
    except UserError:
        # The file cannot be read as it is, and it may take several lines to mend that.
        session.tables.prepare(revised)
    else:
        revise(session, revised)


def set_gap_codes(session: Session, codes: tuple[str, ...]) -> None:
    """Replace the codes that mean a gap."""
    revise(
        session, replace(session.tables.draft, read_options=replace(session.tables.draft.read_options, missing=codes))
    )


def revise(session: Session, data: DataChoice) -> None:
    """Make a choice of data the draft, unless that would leave no table to show."""
    data.roles(data.table(session.recipe.seed))
    session.tables.prepare(data)
