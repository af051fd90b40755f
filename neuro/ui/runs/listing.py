"""The table of stored runs, and what can be done with those that are ticked."""

import re
from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from neuro.algorithms.catalogue import ALGORITHMS, BY_HAND
from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.server.session import Session
from neuro.server.user_store import UserStore
from neuro.storage.archive import zipped
from neuro.storage.listing import MAX_NAME_LENGTH, UNKNOWN_OWNER, Listing
from neuro.storage.run_file import SUFFIX
from neuro.storage.store import DATA_LOST
from neuro.ui.still_view import chart, page_theme
from neuro.ui.widgets import attempt, plain, show_refusal
from neuro.views.charts.overlay import overlay_chart
from neuro.views.pictures.bred import picture_address
from neuro.words import counted

_MOST_OVERLAID, _MOST_NAMED = 8, 8
_ROW_HEIGHT, _MOST_ROWS = 35, 8
_TABLE_KEY = "run-table"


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


@st.fragment
def run_list(session: Session, runs: list[Listing]) -> None:
    """Show the runs with their buttons and charts. A tick reruns only this, so the rows stay put under the pointer."""
    bar = st.container()
    chosen = _run_table(session.user_store, runs)
    with bar:
        _actions(session, chosen)
    _overlay(session.user_store, chosen)
    show_refusal()


def _run_table(user_store: UserStore, runs: list[Listing]) -> list[Listing]:
    """Show the runs, and return the ticked ones."""
    rows = [_row(run) for run in runs]
    if user_store.visitor.sees_all:
        for row, run in zip(rows, runs, strict=True):
            row["Whose"] = _whose(run, user_store)
    scores = st.column_config.NumberColumn(format="%.4g")
    settings = st.column_config.TextColumn(
        width="medium", help="Those that differ from the defaults of the algorithm, or of the world"
    )
    _move_ticks_with_runs(runs)
    ticked = st.dataframe(
        pd.DataFrame(rows).astype({"Training": float, "Test": float}),
        hide_index=True,
        height=_ROW_HEIGHT * (1 + min(len(runs), _MOST_ROWS)) + 3,
        column_config={
            "Name": st.column_config.TextColumn(width=190),
            "Training": scores,
            "Test": scores,
            "Settings": settings,
        },
        placeholder="",
        on_select="rerun",
        selection_mode="multi-row",
        key=_TABLE_KEY,
        alt="Stored runs",
    )
    return [runs[row] for row in ticked.selection.rows if row < len(runs)]


def _move_ticks_with_runs(runs: list[Listing]) -> None:
    """Tick the same runs again if the rows have changed. The table itself leaves a tick at its place on screen."""
    before = st.session_state.get("listed-runs", [])
    st.session_state["listed-runs"] = runs
    if runs != before and _TABLE_KEY in st.session_state:
        ticked = {before[row].id for row in st.session_state[_TABLE_KEY]["selection"]["rows"] if row < len(before)}
        st.session_state[_TABLE_KEY] = {
            "selection": {"rows": [row for row, run in enumerate(runs) if run.id in ticked]}
        }


def _row(run: Listing) -> dict[str, object]:
    metric = run.metric
    is_share = metric.scale == "share"
    factor = 100 if is_share else 1
    algorithm = (ALGORITHMS | BY_HAND).get(run.algorithm)
    return {
        "Name": run.name,
        "Settings": run.settings,
        "Seed": run.seed,
        "Generation": run.generation,
        "Training": None if run.is_picked_by_hand else factor * run.train_score,
        "Test": None if run.test_score is None else factor * run.test_score,
        "Metric": f"{metric.title}, %" if is_share else metric.title,
        "Nodes": run.hidden_nodes,
        "Connections": run.connections,
        "Started": datetime.fromtimestamp(run.created).strftime("%Y-%m-%d %H:%M"),
        "Algorithm": algorithm.label if algorithm else run.algorithm,
        "Task": f"{run.data} (without its rows)" if run.lacks_its_rows else run.data,
    }


def _whose(run: Listing, user_store: UserStore) -> str:
    if run.owner == UNKNOWN_OWNER:
        return "unknown"
    return "yours" if run.owner == user_store.visitor.id else f"visitor {run.owner[:4]}"


def _actions(session: Session, chosen: list[Listing]) -> None:
    """Show the buttons that act on the ticked runs."""
    one = chosen[0] if len(chosen) == 1 else None
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        can_open = one is not None and not one.lacks_its_rows
        if st.button("Open", type="primary", disabled=not can_open) and one:
            _open(session, one)
        can_inspect = one is not None and not one.is_picked_by_hand
        if st.button("Inspect", disabled=not can_inspect) and one and attempt(session.inspector.inspect, one.id):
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


def _open(session: Session, run: Listing) -> None:
    if attempt(session.pictures.reopen if run.is_picked_by_hand else session.reopen, run.id):
        st.switch_page("pages/breed.py" if run.is_picked_by_hand else "pages/evolve.py")


def _overlay(user_store: UserStore, chosen: list[Listing]) -> None:
    """Draw the ticked runs' scores, or their favourite pictures, with their settings in full and any damage."""
    drawn = chosen[:_MOST_OVERLAID]
    names = distinct_names(run.name for run in drawn)
    runs = []
    for name, run in zip(names, drawn, strict=True):
        try:
            runs.append((name, user_store.open(run.id, with_data=False).checkpoint))
            if user_store.store.has_lost_data(run):
                st.warning(plain(f"{run.name}: {DATA_LOST}"))
        except UserError as error:
            st.error(plain(str(error)))
    with st.container(horizontal=True):
        for name, checkpoint in runs:
            if checkpoint.recipe.is_picked_by_hand:
                st.image(picture_address(checkpoint.champion.network), plain(name), width=180)
    runs = [(name, checkpoint) for name, checkpoint in runs if not checkpoint.recipe.is_picked_by_hand]
    metrics = list(dict.fromkeys(checkpoint.metric for _, checkpoint in runs))
    descriptions = distinct_names(f"{metric.title} of the ticked runs" for metric in metrics)
    for metric, description in zip(metrics, descriptions, strict=True):
        alike = [(name, checkpoint) for name, checkpoint in runs if checkpoint.metric == metric]
        chart(overlay_chart(alike, metric, page_theme()), description, 270)
    if drawn:
        lines = (f"**{plain(name)}**: {plain(run.settings)}" for name, run in zip(names, drawn, strict=True))
        st.caption("  \n".join(lines))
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


def _progress(run: Listing) -> str:
    if run.is_picked_by_hand:
        return counted(run.generation, "generation")
    return f"{run.metric.name} {run.metric.text(run.train_score)}"


@st.dialog("Delete for good?")
def _confirm_deletion(session: Session, chosen: list[Listing]) -> None:
    lines = [f"{run.name}, seed {run.seed}: {_progress(run)}" for run in chosen[:_MOST_NAMED]]
    if len(chosen) > _MOST_NAMED:
        lines.append(f"and {len(chosen) - _MOST_NAMED:,} more")
    st.markdown("\n".join(f"- {plain(line)}" for line in lines))
    if st.button(f"Delete {counted(len(chosen), 'run')}", type="primary"):
        attempt(session.delete_runs, [run.id for run in chosen])
        st.rerun()
