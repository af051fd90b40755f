"""A card for each column: its distribution, and its kind."""

import math
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, get_args

import streamlit as st

from neuro.data.cells.format import Kind
from neuro.data.corrections import keeping_targets
from neuro.data.reading.advice import for_page
from neuro.data.table import kind_of
from neuro.server.session import Session
from neuro.ui.table.corrections import revise
from neuro.ui.widgets import bound, plain
from neuro.views.text.preview import Preview, distribution, extent_text
from neuro.words import counted

CARDS_PER_PAGE = 24
_LEFT_OUT = "left out"


def column_cards(session: Session, shown: Preview) -> None:
    """Show a page of cards. The targets come first, so that they are on the first page."""
    names = [*shown.roles.targets, *(name for name in shown.table.names if name not in shown.roles.targets)]
    if len(names) > CARDS_PER_PAGE:
        names = _page_of(names)
    grid = st.grid(min_column_width=180, gap="xsmall", key="cards")
    for place, name in enumerate(names):
        with grid.container(border=True, gap="xsmall", key=f"card-{place}"):
            _card(session, shown, name)


def _page_of(names: list[str]) -> list[str]:
    with st.container(horizontal=True, vertical_alignment="center"):
        wanted = st.text_input("Find a column", placeholder="Find a column", label_visibility="collapsed", width=240)
        names = [name for name in names if wanted.casefold() in name.casefold()]
        page = st.pagination(max(math.ceil(len(names) / CARDS_PER_PAGE), 1), key=f"cards-{len(names)}")
    return names[(page - 1) * CARDS_PER_PAGE : page * CARDS_PER_PAGE]


def _card(session: Session, shown: Preview, name: str) -> None:
    facts = shown.column(name)
    values = shown.table.frame[name]
    kinds: list[str] = list(get_args(Kind)) if session.tables.draft.is_file else [kind_of(values)]
    if facts["role"] != "target":
        kinds.append(_LEFT_OUT)
    st.html(_picture(facts, distribution(values)))
    st.selectbox(
        plain(f"Kind of {name}"),
        kinds,
        label_visibility="collapsed",
        **bound(
            f"kind-{shown.table.names.index(name)}",
            _LEFT_OUT if facts["role"] == "ignored" else kind_of(values),
            partial(set_kind, session, shown, name),
        ),
    )


def set_kind(session: Session, shown: Preview, name: str, kind: Any) -> None:
    """Read a column as a number, a category or a date, or leave it out."""
    data = session.tables.draft
    ignored = [other for other in data.ignored if other != name]
    inputs = [other for other in data.inputs if other != name]
    if data.inputs and kind != _LEFT_OUT:
        inputs.append(name)
    was_left_out_by_reader = name in shown.table.left_out
    if kind == _LEFT_OUT:
        ignored.append(name)
    elif data.stored and was_left_out_by_reader:
        inputs = [*shown.roles.inputs, name]
    elif was_left_out_by_reader or kind != kind_of(shown.table.frame[name]):
        kinds = dict(data.read_options.kinds) | {name: kind}
        data = replace(data, read_options=replace(data.read_options, kinds=tuple(kinds.items())))
    data = replace(data, inputs=tuple(inputs), ignored=tuple(ignored))
    revise(session, keeping_targets(data, shown.roles.targets, session.recipe.seed))


def leave_out(session: Session, shown: Preview, name: str) -> None:
    """Make a column neither an input nor a target."""
    set_kind(session, shown, name, _LEFT_OUT)


def _picture(facts: dict[str, Any], bars: list[tuple[str, int]]) -> str:
    tallest = max((count for _, count in bars), default=1)
    drawn = "".join(_bar(label, count / tallest) for label, count in bars)
    remark = for_page(facts.get("reason", ""))
    if not remark and facts["missing"]:
        remark = counted(facts["missing"], "gap")
    name = escape(facts["name"][:200])
    details = escape(" · ".join(filter(None, (extent_text(facts), remark))))
    return (
        f'<div class="column-card {facts["role"]}"><b title="{name}">{name}</b>'
        f'<div class="bars" aria-hidden="true">{drawn}</div><small title="{details}">{details}</small></div>'
    )


def _bar(label: str, share: float) -> str:
    height = f"max({share:.1%}, 1.5px)" if share else "0"
    return f'<i style="height: {height}" title="{escape(label[:80])}"></i>'
