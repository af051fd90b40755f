"""A card for each column: its distribution, and its kind."""

import math
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, get_args

import streamlit as st

from neuro.data.cells.format import Kind
from neuro.data.table import kind_of
from neuro.server.session import Session
from neuro.ui.table.corrections import revise
from neuro.ui.widgets import bound, plain
from neuro.views.text.preview import Preview, distribution, extent_text
from neuro.words import counted

CARDS_PER_PAGE = 24
_LEFT_OUT = "left out"


def column_cards(session: Session, shown: Preview) -> None:
    """The targets come first, so that they are on the first page."""
    names = [*shown.roles.targets, *(name for name in shown.table.names if name not in shown.roles.targets)]
    if len(names) > CARDS_PER_PAGE:
        with st.container(horizontal=True, vertical_alignment="center"):
            wanted = st.text_input(
                "Find a column", placeholder="Find a column", label_visibility="collapsed", width=240
            )
            names = [name for name in names if wanted.casefold() in name.casefold()]
            page = st.pagination(max(math.ceil(len(names) / CARDS_PER_PAGE), 1), key=f"cards-{len(names)}")
        names = names[(page - 1) * CARDS_PER_PAGE : page * CARDS_PER_PAGE]
    grid = st.grid(min_column_width=180, gap="xsmall", key="cards")
    for place, name in enumerate(names):
        facts, kind = shown.column(name), kind_of(shown.table.frame[name])
        card = grid.container(border=True, gap="xsmall", key=f"card-{place}")
        card.html(_picture(facts, distribution(shown.table.frame[name])))
        card.selectbox(
            plain(f"Kind of {name}"),
            [*(get_args(Kind) if session.draft.is_file else [kind]), *[_LEFT_OUT] * (facts["role"] != "target")],
            label_visibility="collapsed",
            **bound(
                f"kind-{shown.table.names.index(name)}",
                _LEFT_OUT if facts["role"] == "ignored" else kind,
                partial(set_kind, session, shown, name),
            ),
        )


def set_kind(session: Session, shown: Preview, name: str, kind: Any) -> None:
    data = session.draft
    ignored = tuple(other for other in data.ignored if other != name) + (name,) * (kind == _LEFT_OUT)
    inputs = tuple(other for other in data.inputs if other != name) + (name,) * bool(data.inputs and kind != _LEFT_OUT)
    if data.stored and kind != _LEFT_OUT and name in shown.table.left_out:
        inputs = (*shown.roles.inputs, name)
    elif kind not in (_LEFT_OUT, None if name in shown.table.left_out else kind_of(shown.table.frame[name])):
        data = replace(
            data,
            read_options=replace(
                data.read_options, kinds=tuple((dict(data.read_options.kinds) | {name: kind}).items())
            ),
        )
    # The targets are pinned, or the last usable column would take their place.
    revise(session, replace(data, targets=shown.roles.targets, inputs=inputs, ignored=ignored))


def leave_out(session: Session, shown: Preview, name: str) -> None:
    set_kind(session, shown, name, _LEFT_OUT)


def _picture(facts: dict[str, Any], bars: list[tuple[str, int]]) -> str:
    tallest = max((count for _, count in bars), default=1)
    drawn = "".join(
        f'<i style="height: max({count / tallest:.1%}, {1.5 * bool(count)}px)" title="{escape(label[:80])}"></i>'
        for label, count in bars
    )
    remark = facts.get("reason") or (counted(facts["missing"], "gap") if facts["missing"] else "")
    name, details = escape(facts["name"][:200]), escape(" · ".join(filter(None, (extent_text(facts), remark))))
    return (
        f'<div class="column-card {facts["role"]}"><b title="{name}">{name}</b>'
        f'<div class="bars" aria-hidden="true">{drawn}</div><small title="{details}">{details}</small></div>'
    )
