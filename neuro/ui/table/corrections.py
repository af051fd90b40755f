"""The widgets that correct how a table is read, and what is learnt from it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from neuro.data.cells.format import DateOrder, Decimal
from neuro.data.choice import DataChoice
from neuro.data.reading.options import Separator
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.server.session import Session
from neuro.ui.table.reading import encoding_picker, missing_codes_picker, option_words
from neuro.ui.widgets import bound


def reading_corrections(session: Session, table: Table | None) -> None:
    """Show the controls for reading. A file that could not be read has them too, because one may mend that."""
    chosen = session.tables.draft.read_options
    file_format = table.format if table else "text"
    st.markdown("**How it is read**")
    if file_format in ("text", "workbook"):
        _layout_options(session, table)
    left, right = st.columns(2)
    with left:
        _option(session, table, "Decimal mark", "decimal", get_args(Decimal))
    with right:
        _option(session, table, "Date order", "dates", get_args(DateOrder))
    if file_format in ("text", "ARFF"):
        placeholder = "automatic"
        if table and not chosen.encoding:
            placeholder = table.found.encoding or "utf-8"
        encoding_picker("reading-encoding", chosen.encoding, placeholder, partial(_correct, session, "encoding"))
    missing_codes_picker("reading-missing", chosen.missing, partial(set_gap_codes, session))
    left, right = st.columns(2)
    with left:
        _lines(session, "Lines to skip", "skip_rows", "Type a line's number to set its row aside.")
    with right:
        _lines(session, "Lines to keep", "keep_rows", "Type a line's number to read it as data, whatever it holds.")


def _layout_options(session: Session, table: Table | None) -> None:
    left, right = st.columns(2)
    with left:
        if table and table.sheets:
            _option(session, table, "Sheet", "sheet", table.sheets, words=str)
        else:
            _option(session, table, "Separator", "separator", get_args(Separator))
    right.number_input(
        "Header line",
        min_value=0,
        value=None,
        step=1,
        placeholder=str(table.found.header) if table else "auto",
        help="The line with the column names, or 0 if there is none.",
        **bound("reading-header", session.tables.draft.read_options.header, partial(_correct, session, "header")),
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
        **bound(f"reading-{name}", chosen, partial(_correct, session, name)),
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


def _correct(session: Session, name: str, value: Any) -> None:
    data = session.tables.draft
    read_options = replace(data.read_options, **{name: value})
    if name == "sheet":
        read_options = replace(read_options, skip_rows=(), keep_rows=())
    if name in ("sheet", "separator", "header", "encoding"):
        # The columns change, so whatever names one is void.
        read_options = replace(
            read_options, kinds=(), missing=tuple(code for code in read_options.missing if "=" not in code)
        )
        data = replace(data, targets=(), task=None, inputs=(), ignored=(), group=None)
    session.tables.prepare(replace(data, read_options=read_options))


def set_gap_codes(session: Session, codes: tuple[str, ...]) -> None:
    """Replace the codes that mean a gap."""
    revise(
        session, replace(session.tables.draft, read_options=replace(session.tables.draft.read_options, missing=codes))
    )


def revise(session: Session, data: DataChoice) -> None:
    """Make a choice of data the draft, unless that would leave no table to show."""
    data.roles(data.table(session.recipe.seed))
    session.tables.prepare(data)


def with_targets(data: DataChoice, targets: list[str]) -> DataChoice:
    """Return the choice with these targets, which then have no other role."""
    inputs = tuple(name for name in data.inputs if name not in targets)
    ignored = tuple(name for name in data.ignored if name not in targets)
    return replace(data, targets=tuple(targets), task=None, inputs=inputs, ignored=ignored)
