"""The widgets that correct how a table is read, and what is learnt from it."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

import streamlit as st

from neuro.data.choice import DataChoice
from neuro.data.reading.options import DateOrder, Decimal, Separator
from neuro.data.table import Table
from neuro.ui.widgets import bound
from neuro.ui.workbench import Workbench

_SEPARATORS = {"gaps": "two or more spaces", "spaces": "any spaces"}
_DATES = {"day-first": "31/01", "month-first": "01/31"}


def reading_corrections(workbench: Workbench, table: Table | None) -> None:
    """They are there for a file that could not be read too, because one of them may be the cure."""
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
    st.multiselect(
        "Codes that mean missing",
        data.reading.missing,
        accept_new_options=True,
        select_all=False,
        placeholder="Such as -200, or age=0",
        **bound("reading-missing", list(data.reading.missing), lambda codes: set_gap_codes(workbench, tuple(codes))),
    )


def _correct(workbench: Workbench, name: str, value: Any) -> None:
    data = workbench.draft
    reading = replace(data.reading, **{name: value})
    if name in ("sheet", "separator", "header"):
        # The columns change, so whatever names one is void.
        reading = replace(reading, kinds=(), missing=tuple(code for code in reading.missing if "=" not in code))
        data = replace(data, targets=(), task=None, inputs=(), ignored=())
    workbench.prepare(replace(data, reading=reading))


def set_gap_codes(workbench: Workbench, codes: tuple[str, ...]) -> None:
    revise(workbench, replace(workbench.draft, reading=replace(workbench.draft.reading, missing=codes)))


def revise(workbench: Workbench, data: DataChoice) -> None:
    """A change that would leave no table to show is refused."""
    data.roles(data.table(workbench.recipe.seed))
    workbench.prepare(data)


def with_targets(data: DataChoice, targets: list[str]) -> DataChoice:
    others = {
        role: tuple(name for name in getattr(data, role) if name not in targets) for role in ("inputs", "ignored")
    }
    return replace(data, targets=tuple(targets), task=None, **others)  # type: ignore[arg-type]
