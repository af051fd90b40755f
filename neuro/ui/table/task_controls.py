"""The widgets that choose what is learnt from a table, and how it is tested."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from neuro.data.problem import TEST_SHARE_RANGE
from neuro.ui.table.corrections import revise, with_targets
from neuro.ui.widgets import bound
from neuro.ui.workbench import Workbench
from neuro.views.preview import Preview


def task_controls(workbench: Workbench, shown: Preview) -> None:
    data = workbench.draft

    def change(name: str, value: Any) -> None:
        revise(workbench, replace(data, **{name: value}))

    targets, task, split, share = st.columns([5, 4, 4, 3], gap="medium")
    targets.multiselect(
        "Predict",
        shown.table.names,
        select_all=False,
        **bound("table-targets", list(shown.roles.targets), lambda names: revise(workbench, with_targets(data, names))),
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
    share.slider(
        "Share tested",
        *TEST_SHARE_RANGE,
        step=0.05,
        format="percent",
        **bound("table-share", float(data.share_tested), partial(change, "test_share")),
    )
