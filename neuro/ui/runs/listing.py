"""The table of stored runs, and what can be done with those that are ticked."""

import re
from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.archive import zipped
from neuro.storage.listing import MAX_NAME_LENGTH, UNKNOWN_OWNER, Listing
from neuro.storage.run_file import SUFFIX
from neuro.storage.store import DATA_LOST
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import attempt, plain
from neuro.views.charts.overlay import overlay_chart
from neuro.words import counted

_MOST_OVERLAID, _MOST_NAMED = 8, 8
_ROW_HEIGHT, _MOST_ROWS = 35, 8


def run_table(user_store: UserStore, runs: list[Listing]) -> list[Listing]:
    """Show the runs, and return the ticked ones.

    The table is new whenever its rows are, so that a tick never lands on another run.
    """
    table = pd.DataFrame(runs)
    shown = {
        "Name": table["name"],
        "Started": [datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M") for run in runs],
        "Algorithm": table["algorithm"].map(lambda name: ALGORITHMS[name].label if name in ALGORITHMS else name),
        "Data": table["data"] + table["has_data"].map({1: "", 0: " (without its rows)"}),
        "Seed": table["seed"],
        "Generation": table["generation"],
        "Training": table["train_score"],
        "Test": table["test_score"].astype(float),
        "Nodes": table["hidden_nodes"],
        "Connections": table["connections"],
    }
    if user_store.visitor.sees_all:
        shown["Whose"] = [_whose(run, user_store) for run in runs]
    errors = {name: st.column_config.NumberColumn(f"{name} error", format="%.3g") for name in ("Training", "Test")}
    ticked = st.dataframe(
        pd.DataFrame(shown),
        hide_index=True,
        height=_ROW_HEIGHT * (1 + min(len(runs), _MOST_ROWS)) + 3,
        column_config=errors,
        placeholder="",
        on_select="rerun",
        selection_mode="multi-row",
        key=f"runs-{hash(tuple(table['id'])):x}",
        alt="Stored runs",
    )
    return [runs[row] for row in ticked.selection.rows if row < len(runs)]


def _whose(run: Listing, user_store: UserStore) -> str:
    if run.owner == UNKNOWN_OWNER:
        return "unknown"
    return "yours" if run.owner == user_store.visitor.id else f"visitor {run.owner[:4]}"


def actions(session: Session, chosen: list[Listing]) -> None:
    """Show the buttons that act on the ticked runs."""
    one = chosen[0] if len(chosen) == 1 else None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if (
            st.button("Open", type="primary", disabled=not (one and one.has_data))
            and one
            and attempt(session.reopen, one.id)
        ):
            st.switch_page("pages/evolve.py")
        if st.button("Inspect", disabled=not one) and one and attempt(session.inspect, one.id):
            st.switch_page("pages/inspect_network.py")
        if st.button("Rename", disabled=not one) and one:
            _ask_for_name(session.user_store, one)
        if st.button("Delete", disabled=not chosen):
            _confirm_deletion(session, chosen)
        download, with_data = st.container(width="content"), st.toggle("with the data", True)
        name = _file_name(one) if one else "runs.zip"
        make = partial(_download, session.user_store, chosen, with_data)
        download.download_button("Download", make, name, "application/zip", disabled=not chosen, on_click="ignore")
        st.caption(
            f"{len(chosen):,} ticked" if chosen else "Tick runs to open, overlay, download or delete them.",
            width="stretch",
        )


def overlay(user_store: UserStore, chosen: list[Listing]) -> None:
    """Draw the ticked runs' errors together, and say which of them are damaged."""
    runs = []
    for run in chosen[:_MOST_OVERLAID]:
        try:
            runs.append((run.name, user_store.open(run.id, with_data=False).checkpoint))
            if user_store.store.has_lost_data(run):
                st.warning(plain(f"{run.name}: {DATA_LOST}"))
        except UserError as error:
            st.error(plain(str(error)))
    for metric in dict.fromkeys(checkpoint.metric for _, checkpoint in runs):
        alike = [(name, checkpoint) for name, checkpoint in runs if checkpoint.metric == metric]
        description = f"The ticked runs' {metric.title.lower()} over their generations"
        chart(overlay_chart(alike, metric, page_theme()), description, 270)
    if len(chosen) > _MOST_OVERLAID:
        st.caption(f"The first {_MOST_OVERLAID} are drawn.")


def _file_name(run: Listing) -> str:
    return (re.sub(r"[^\w .,()-]", "_", run.name).strip(" .") or "run") + SUFFIX


def _download(user_store: UserStore, chosen: list[Listing], with_data: bool) -> bytes:
    user_store.autosaver.flush(user_store.visitor.id)
    files = [user_store.store.download(user_store.visitor, run.id, with_data=with_data) for run in chosen]
    names = distinct_names(_file_name(run).removesuffix(SUFFIX) for run in chosen)
    return (
        files[0] if len(files) == 1 else zipped({name + SUFFIX: file for name, file in zip(names, files, strict=True)})
    )


@st.dialog("Rename the run")
def _ask_for_name(user_store: UserStore, run: Listing) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", run.name, max_chars=MAX_NAME_LENGTH)
        if st.form_submit_button("Save", type="primary"):
            attempt(user_store.store.rename, user_store.visitor, run.id, name)
            st.rerun()


@st.dialog("Delete for good?")
def _confirm_deletion(session: Session, chosen: list[Listing]) -> None:
    lines = [
        f"{run.name}, seed {run.seed}: {run.metric.name} {run.metric.text(run.train_score)}"
        for run in chosen[:_MOST_NAMED]
    ]
    lines += [f"and {len(chosen) - _MOST_NAMED:,} more"] * (len(chosen) > _MOST_NAMED)
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))
    if st.button(f"Delete {counted(len(chosen), 'run')}", type="primary"):
        attempt(session.delete_runs, [run.id for run in chosen])
        st.rerun()
