"""The widgets that choose what is learnt from a table, and how it is tested."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from neuro.data.corrections import keeping_targets, picked_targets, with_targets
from neuro.data.problem import TEST_SHARE_RANGE
from neuro.server.session import Session
from neuro.ui.table.corrections import revise
from neuro.ui.widgets import bound
from neuro.views.text.preview import Preview


def task_controls(session: Session, shown: Preview) -> None:
    """Show the targets, the task and the choice of test rows."""
    data = session.tables.draft

    def change(name: str, value: Any) -> None:
        revise(session, replace(data, **{name: value}))

    def predict(names: list[str]) -> None:
        revise(session, with_targets(data, picked_targets(data, shown.table, names)))

    targets, task, split, group, share = st.columns([9, 9, 9, 7, 6])
    targets.multiselect(
        "Predict",
        shown.table.names,
        select_all=False,
        **bound("table-targets", list(shown.roles.targets), predict),
    )
    task.segmented_control(
        "Task",
        ("regression", "classification"),
        format_func={"regression": "A number", "classification": "A class"}.__getitem__,
        width="stretch",
        **bound("table-task", data.task or shown.task, partial(change, "task")),
    )
    split.segmented_control(
        "Test rows",
        ("shuffled", "ordered"),
        format_func={"shuffled": "At random", "ordered": "The last"}.__getitem__,
        help="For a time series, test on the last rows. Otherwise the network has seen their neighbours.",
        required=True,
        width="stretch",
        **bound("table-split", data.split, partial(change, "split")),
    )
    group.selectbox(
        "Keep together",
        [name for name in shown.table.names if name not in shown.roles.targets],
        index=None,
        placeholder="No groups",
        help="Rows with the same value in this column, such as one patient's, are all trained on or all tested.",
        **bound("table-group", shown.roles.group, partial(set_group, session)),
    )
    share.slider(
        "Share tested",
        *TEST_SHARE_RANGE,
        step=0.05,
        format="percent",
        **bound("table-share", float(data.share_tested), partial(change, "test_share")),
    )


def set_group(session: Session, name: str | None) -> None:
    """Group the rows by a column, which then is no input, or by none."""
    data = session.tables.draft
    seed = session.recipe.seed
    targets = data.roles(data.table(seed)).targets
    inputs = tuple(other for other in data.inputs if other != name)
    revise(session, keeping_targets(replace(data, inputs=inputs, group=name), targets, seed))
