"""The button that downloads a run's replay, with the choice of whether it shows the table's rows."""

import math
from collections.abc import Callable
from typing import Literal

import streamlit as st

from neuro.data.encoder import Encoder
from neuro.export.replay_page import replay_page
from neuro.runs.snapshot import Snapshot
from neuro.tasks.task import Task
from neuro.views.text.file_names import figure_name, run_name


def replay_download(
    snapshot: Callable[[], Snapshot],
    encoder: Encoder,
    task: Task | None,
    run_id: str,
    width: Literal["stretch", "content"] = "stretch",
) -> None:
    """Show the button. `snapshot` is called at the click, so a run that is playing is replayed up to then."""
    recipe = snapshot().recipe
    is_scored = not math.isnan(snapshot().champions[-1].train_score)
    button = st.container()
    with_rows = False
    if task and task.problem and not recipe.data.built_in:
        # The key holds the run, so that a choice for one table never carries over to another.
        with_rows = st.checkbox(
            "Include rows of my table",
            key=f"replay-rows-{run_id}",
            help="Up to 640 rows are then drawn as dots, whose values anyone with the file can read off.",
        )
    label = "Replay with rows" if with_rows else "Replay"
    button.download_button(
        label,
        lambda: replay_page(snapshot(), encoder, task, with_rows=with_rows),
        f"{figure_name(run_name(recipe), label)}.html",
        "text/html",
        icon=":material/download:",
        on_click="ignore",
        disabled=not is_scored,
        width=width,
    )
    if is_scored:
        button.caption("One HTML file that plays the run, with no server and no network.")
    else:
        button.caption("No network has a score yet. Press Play on the Evolve page first.")
