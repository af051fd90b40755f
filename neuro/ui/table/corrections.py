"""The widgets that correct how a table is read, and what is learnt from it."""

from collections.abc import Iterable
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
from neuro.ui.widgets import bound

_SEPARATORS = {"gaps": "two or more spaces", "spaces": "any spaces"}
_DATES = {"day-first": "31/01", "month-first": "01/31"}
_ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac-roman", "gbk", "big5", "shift_jis", "euc_kr", "utf-16")


def reading_corrections(session: Session, table: Table | None) -> None:
    """Show the controls for reading. A file that could not be read has them too, because one may be the cure."""
    data, found = session.draft, table.found if table else None

    def choice(column: Any, label: str, name: str, options: tuple[str, ...], words: dict[str, str]) -> None:
        automatic = getattr(found, name, None) if getattr(data.read_options, name) is None else None
        column.selectbox(
            label,
            options,
            index=None,
            format_func=lambda option: words.get(option, option),
            placeholder=words.get(automatic or "", automatic) or "automatic",
            **bound(f"reading-{name}", getattr(data.read_options, name), partial(_correct, session, name)),
        )

    st.markdown("**How it is read**")
    kind = table.format if table else "text"
    if kind in ("text", "workbook"):
        left, right = st.columns(2)
        if table and table.sheets:
            choice(left, "Sheet", "sheet", table.sheets, {})
        else:
            choice(left, "Separator", "separator", get_args(Separator), _SEPARATORS)
        right.number_input(
            "Header line",
            min_value=0,
            value=None,
            step=1,
            placeholder=str(found.header) if found else "auto",
            help="The line with the column names, or 0 if there is none.",
            **bound("reading-header", data.read_options.header, partial(_correct, session, "header")),
        )
    left, right = st.columns(2)
    choice(left, "Decimal mark", "decimal", get_args(Decimal), {})
    choice(right, "Date order", "dates", get_args(DateOrder), _DATES)
    if kind in ("text", "ARFF"):
        _encoding(session, table)
    st.multiselect(
        "Codes that mean missing",
        data.read_options.missing,
        accept_new_options=True,
        select_all=False,
        placeholder="Such as -200, or age=0",
        **bound("reading-missing", list(data.read_options.missing), lambda codes: set_gap_codes(session, tuple(codes))),
    )
    left, right = st.columns(2)
    with left:
        _lines(session, "Lines to skip", "skip_rows", "Type a line's number to set its row aside.")
    with right:
        _lines(session, "Lines to keep", "keep_rows", "Type a line's number to read it as data, whatever it holds.")


def _encoding(session: Session, table: Table | None) -> None:
    chosen = session.draft.read_options.encoding
    options = _ENCODINGS if chosen in (None, *_ENCODINGS) else (chosen, *_ENCODINGS)
    st.selectbox(
        "Encoding",
        options,
        index=None,
        accept_new_options=True,
        placeholder=(table.found.encoding or "utf-8") if table and not chosen else "automatic",
        help="Change it if letters look wrong. You can type the name of any other encoding.",
        **bound("reading-encoding", chosen, partial(_correct, session, "encoding")),
    )


def _lines(session: Session, label: str, name: str, help: str) -> None:
    lines = [str(line) for line in getattr(session.draft.read_options, name)]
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
    data, chosen = session.draft, tuple(sorted(set(lines)))
    other = "keep_rows" if name == "skip_rows" else "skip_rows"
    changes: dict[str, Any] = {name: chosen, other: tuple(sorted(set(getattr(data.read_options, other)) - set(chosen)))}
    revised = replace(data, read_options=replace(data.read_options, **changes))
    try:
        data.table()
    except UserError:
        # The file cannot be read as it is, and it may take several lines to mend that.
        session.prepare(revised)
    else:
        revise(session, revised)


def _correct(session: Session, name: str, value: Any) -> None:
    data = session.draft
    read_options = replace(data.read_options, **{name: value})
    if name == "sheet":
        read_options = replace(read_options, skip_rows=(), keep_rows=())
    if name in ("sheet", "separator", "header", "encoding"):
        # The columns change, so whatever names one is void.
        read_options = replace(
            read_options, kinds=(), missing=tuple(code for code in read_options.missing if "=" not in code)
        )
        data = replace(data, targets=(), task=None, inputs=(), ignored=(), group=None)
    session.prepare(replace(data, read_options=read_options))


def set_gap_codes(session: Session, codes: tuple[str, ...]) -> None:
    """Replace the codes that mean a gap."""
    revise(session, replace(session.draft, read_options=replace(session.draft.read_options, missing=codes)))


def revise(session: Session, data: DataChoice) -> None:
    """Make a choice of data the draft, unless that would leave no table to show."""
    data.roles(data.table(session.recipe.seed))
    session.prepare(data)


def with_targets(data: DataChoice, targets: list[str]) -> DataChoice:
    """Return the choice with these targets, which then have no other role."""
    others = {
        role: tuple(name for name in getattr(data, role) if name not in targets) for role in ("inputs", "ignored")
    }
    return replace(data, targets=tuple(targets), task=None, **others)  # type: ignore[arg-type]
