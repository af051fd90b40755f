"""The widgets that correct how a table is read, and what is learnt from it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.data.reading.options import DateOrder, Decimal, Separator
from neuro.data.table import Table
from neuro.errors import UserError
from neuro.server.session import Workbench
from neuro.ui.widgets import bound

_SEPARATORS = {"gaps": "two or more spaces", "spaces": "any spaces"}
_DATES = {"day-first": "31/01", "month-first": "01/31"}
_ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac-roman", "gbk", "big5", "shift_jis", "euc_kr", "utf-16")


def reading_corrections(workbench: Workbench, table: Table | None) -> None:
    """Show the controls for reading. A file that could not be read has them too, because one may be the cure."""
    data, found = workbench.draft, table.found if table else None

    def choice(column: Any, label: str, name: str, options: tuple[str, ...], words: dict[str, str]) -> None:
        automatic = getattr(found, name, None) if getattr(data.reading, name) is None else None
        column.selectbox(
            label,
            options,
            index=None,
            format_func=lambda option: words.get(option, option),
            placeholder=words.get(automatic or "", automatic) or "automatic",
            **bound(f"reading-{name}", getattr(data.reading, name), partial(_correct, workbench, name)),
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
            **bound("reading-header", data.reading.header, partial(_correct, workbench, "header")),
        )
    left, right = st.columns(2)
    choice(left, "Decimal mark", "decimal", get_args(Decimal), {})
    choice(right, "Date order", "dates", get_args(DateOrder), _DATES)
    if kind in ("text", "ARFF"):
        _encoding(workbench, table)
    st.multiselect(
        "Codes that mean missing",
        data.reading.missing,
        accept_new_options=True,
        select_all=False,
        placeholder="Such as -200, or age=0",
        **bound("reading-missing", list(data.reading.missing), lambda codes: set_gap_codes(workbench, tuple(codes))),
    )
    left, right = st.columns(2)
    with left:
        _lines(workbench, "Lines to skip", "skip_rows", "Type a line's number to set its row aside.")
    with right:
        _lines(workbench, "Lines to keep", "keep_rows", "Type a line's number to read it as data, whatever it holds.")


def _encoding(workbench: Workbench, table: Table | None) -> None:
    chosen = workbench.draft.reading.encoding
    options = _ENCODINGS if chosen in (None, *_ENCODINGS) else (chosen, *_ENCODINGS)
    st.selectbox(
        "Encoding",
        options,
        index=None,
        accept_new_options=True,
        placeholder=(table.found.encoding or "utf-8") if table and not chosen else "automatic",
        help="Change it if letters look wrong. You can type the name of any other encoding.",
        **bound("reading-encoding", chosen, partial(_correct, workbench, "encoding")),
    )


def _lines(workbench: Workbench, label: str, name: str, help: str) -> None:
    lines = [str(line) for line in getattr(workbench.draft.reading, name)]
    st.multiselect(
        label,
        lines,
        accept_new_options=True,
        select_all=False,
        placeholder="None",
        help=help,
        **bound(f"reading-{name}", lines, partial(_set_lines, workbench, name)),
    )


def _set_lines(workbench: Workbench, name: str, typed: list[str]) -> None:
    for text in typed:
        if not (text.strip().isdecimal() and len(text) < 10):
            raise UserError(f"{text!r} is not the number of a line.")
    choose_lines(workbench, name, map(int, typed))


def choose_lines(workbench: Workbench, name: str, lines: Iterable[int]) -> None:
    """Set the reading's `skip_rows` or `keep_rows`. A line that goes into one leaves the other."""
    data, chosen = workbench.draft, tuple(sorted(set(lines)))
    other = "keep_rows" if name == "skip_rows" else "skip_rows"
    changes: dict[str, Any] = {name: chosen, other: tuple(sorted(set(getattr(data.reading, other)) - set(chosen)))}
    revised = replace(data, reading=replace(data.reading, **changes))
    try:
        data.table()
    except UserError:
        # The file cannot be read as it is, and it may take several lines to mend that.
        workbench.prepare(revised)
    else:
        revise(workbench, revised)


def _correct(workbench: Workbench, name: str, value: Any) -> None:
    data = workbench.draft
    reading = replace(data.reading, **{name: value})
    if name == "sheet":
        reading = replace(reading, skip_rows=(), keep_rows=())
    if name in ("sheet", "separator", "header", "encoding"):
        # The columns change, so whatever names one is void.
        reading = replace(reading, kinds=(), missing=tuple(code for code in reading.missing if "=" not in code))
        data = replace(data, targets=(), task=None, inputs=(), ignored=(), group=None)
    workbench.prepare(replace(data, reading=reading))


def set_gap_codes(workbench: Workbench, codes: tuple[str, ...]) -> None:
    """Replace the codes that mean a gap."""
    revise(workbench, replace(workbench.draft, reading=replace(workbench.draft.reading, missing=codes)))


def revise(workbench: Workbench, data: DataChoice) -> None:
    """Make a choice of data the draft, unless that would leave no table to show."""
    data.roles(data.table(workbench.recipe.seed))
    workbench.prepare(data)


def with_targets(data: DataChoice, targets: list[str]) -> DataChoice:
    """Return the choice with these targets, which then have no other role."""
    others = {
        role: tuple(name for name in getattr(data, role) if name not in targets) for role in ("inputs", "ignored")
    }
    return replace(data, targets=tuple(targets), task=None, **others)  # type: ignore[arg-type]
