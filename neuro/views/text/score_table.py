"""Networks with their scores and sizes, as a table."""

from collections.abc import Sequence

import pandas as pd

from neuro.runs.history import Champion
from neuro.tasks.metric import Metric


def score_table(champions: Sequence[Champion], metric: Metric) -> pd.DataFrame:
    """Return a row for each network. A score that is not known is NaN."""
    columns = {
        "generation": pd.Series([champion.generation for champion in champions], dtype=int),
        metric.train_key: pd.Series([champion.train_score for champion in champions], dtype=float),
        metric.test_key: pd.Series([champion.test_score for champion in champions], dtype=float),
        "hidden_nodes": pd.Series([champion.network.n_hidden for champion in champions], dtype=int),
        "connections": pd.Series([champion.network.n_connections for champion in champions], dtype=int),
    }
    return pd.DataFrame(columns)
