"""What the tabs share: cached work on a run's rows, and two widgets."""

from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.server.inspection import Inspection
from neuro.views.pictures.scene import Scene
from neuro.views.text.scores import headlines_text

DIAGRAM_SIZE = (560, 470)
_TABLE_HEIGHT, _TABLE_ROWS = 540, 14


@lru_cache(maxsize=2)
def scene_of(run: Run) -> Scene:
    """Return the rows that a run's pictures show."""
    return Scene(run.problem)


@lru_cache(maxsize=8)
def measured(run: Run, network: Network) -> Champion:
    """Return a network with its scores on a run's rows."""
    assert not run.task.runs_users_code, "The user's code could hang the page."
    return run.measure(network, 0)


def scores_text(run: Run, network: Network) -> str:
    """Return a network's training and test headlines."""
    return headlines_text(run, measured(run, network))


def captioned_table(caption: str, rows: pd.DataFrame, formats: dict[str, Any] | None = None) -> None:
    """Show a table under its caption. A long one scrolls."""
    st.caption(caption)
    st.dataframe(
        rows, hide_index=True, height=_TABLE_HEIGHT if len(rows) > _TABLE_ROWS else "content", column_config=formats
    )


def target_picker(inspection: Inspection) -> int:
    """Show a choice of target if there are several, and return the chosen one's index."""
    labels = inspection.encoder.targets.labels
    if len(labels) == 1:
        return 0
    return labels.index(st.selectbox("Target", labels, label_visibility="collapsed", width=240))
