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
from neuro.tasks.metric import SQUARED_ERROR, WRONG_LABELS
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import attempt, plain
from neuro.views.charts.overlay import overlay_chart
from neuro.words import counted

_MOST_OVERLAID, _MOST_NAMED = 8, 8
_ROW_HEIGHT, _MOST_ROWS = 35, 8


def unsaved_warnings(session: Session) -> None:
    """Warn of each open run that could not be saved, and offer it as a download."""
    for live in session.open_runs:
        if live.why_unsaved:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.warning(plain(f"A run on {live.snapshot.recipe.data.label} is not saved. {live.why_unsaved}"))
                st.download_button("Download it", live.portable_file, "unsaved.neuro", key=live.id, on_click="ignore")


def stored_runs(user_store: UserStore) -> list[Listing]:
    """Return the stored runs. If the store cannot be read, say why and return none."""
    try:
        return user_store.runs()
    except UserError as error:
        st.error(plain(str(error)))
        return []


def run_table(user_store: UserStore, runs: list[Listing]) -> list[Listing]:
    """Show the runs, and return the ticked ones.

    The table is new whenever its rows are, so that a tick never lands on another run.
    """
    rows = [_row(run) for run in runs]
    if user_store.visitor.sees_all:
        for row, run in zip(rows, runs, strict=True):
            row["Whose"] = _whose(run, user_store)
    scores = st.column_config.NumberColumn(format="%.4g")
    ticked = st.dataframe(
        pd.DataFrame(rows).astype({"Test": float}),
        hide_index=True,
        height=_ROW_HEIGHT * (1 + min(len(runs), _MOST_ROWS)) + 3,
        column_config={"Training": scores, "Test": scores},
        placeholder="",
        on_select="rerun",
        selection_mode="multi-row",
        key=f"runs-{hash(tuple(run.id for run in runs)):x}",
        alt="Stored runs",
    )
    return [runs[row] for row in ticked.selection.rows if row < len(runs)]


def _row(run: Listing) -> dict[str, object]:
    metric = run.metric
    is_share = metric.scale == "share"
    factor = 100 if is_share else 1
    return {
        "Name": run.name,
        "Started": datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M"),
        "Algorithm": ALGORITHMS[run.algorithm].label if run.algorithm in ALGORITHMS else run.algorithm,
        "Task": f"{run.data} (without its rows)" if _lacks_its_rows(run) else run.data,
        "Seed": run.seed,
        "Generation": run.generation,
        "Metric": f"{metric.title}, %" if is_share else metric.title,
        "Training": factor * run.train_score,
        "Test": None if run.test_score is None else factor * run.test_score,
        "Nodes": run.hidden_nodes,
        "Connections": run.connections,
    }


def _lacks_its_rows(run: Listing) -> bool:
    """Return whether a run had rows and was saved without them. Only the metric tells the index that it had any."""
    return not run.has_data and run.metric in (WRONG_LABELS, SQUARED_ERROR)


def _whose(run: Listing, user_store: UserStore) -> str:
    if run.owner == UNKNOWN_OWNER:
        return "unknown"
    return "yours" if run.owner == user_store.visitor.id else f"visitor {run.owner[:4]}"


def actions(session: Session, chosen: list[Listing]) -> None:
    """Show the buttons that act on the ticked runs."""
    one = chosen[0] if len(chosen) == 1 else None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        can_open = one is not None and not _lacks_its_rows(one)
        if st.button("Open", type="primary", disabled=not can_open) and one and attempt(session.reopen, one.id):
            st.switch_page("pages/evolve.py")
        if st.button("Inspect", disabled=not one) and one and attempt(session.inspector.inspect, one.id):
            st.switch_page("pages/inspect_network.py")
        if st.button("Rename", disabled=not one) and one:
            _ask_for_name(session.user_store, one)
        if st.button("Delete", disabled=not chosen):
            _confirm_deletion(session, chosen)
        download = st.container(width="content")
        with_data = st.toggle("with the data", True)
        name = _file_name(one) if one else "runs.zip"
        make = partial(_download, session.user_store, chosen, with_data)
        download.download_button("Download", make, name, "application/zip", disabled=not chosen, on_click="ignore")
        st.caption(
            f"{len(chosen):,} ticked" if chosen else "Tick runs to open, overlay, download or delete them.",
            width="stretch",
        )


def overlay(user_store: UserStore, chosen: list[Listing]) -> None:
    """Draw the ticked runs' scores, in a chart for each metric, and say which of the runs are damaged."""
    runs = []
    for run in chosen[:_MOST_OVERLAID]:
        try:
            runs.append((run.name, user_store.open(run.id, with_data=False).checkpoint))
            if user_store.store.has_lost_data(run):
                st.warning(plain(f"{run.name}: {DATA_LOST}"))
        except UserError as error:
            st.error(plain(str(error)))
    for place, metric in enumerate(dict.fromkeys(checkpoint.metric for _, checkpoint in runs), 1):
        alike = [(name, checkpoint) for name, checkpoint in runs if checkpoint.metric == metric]
        description = f"Chart {place}: the ticked runs' {metric.title.lower()} over their generations"
        chart(overlay_chart(alike, metric, page_theme()), description, 270)
    if len(chosen) > _MOST_OVERLAID:
        st.caption(f"The first {_MOST_OVERLAID} are drawn.")


def _file_name(run: Listing) -> str:
    return (re.sub(r"[^\w .,()-]", "_", run.name).strip(" .") or "run") + SUFFIX


def _download(user_store: UserStore, chosen: list[Listing], with_data: bool) -> bytes:
    user_store.autosaver.flush(user_store.visitor.id)
    files = [user_store.store.download(user_store.visitor, run.id, with_data=with_data) for run in chosen]
    if len(files) == 1:
        return files[0]
    names = distinct_names(_file_name(run).removesuffix(SUFFIX) for run in chosen)
    return zipped({name + SUFFIX: file for name, file in zip(names, files, strict=True)})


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
    if len(chosen) > _MOST_NAMED:
        lines.append(f"and {len(chosen) - _MOST_NAMED:,} more")
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))
    if st.button(f"Delete {counted(len(chosen), 'run')}", type="primary"):
        attempt(session.delete_runs, [run.id for run in chosen])
        st.rerun()
