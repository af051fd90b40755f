"""What may be wrong with a table that reads well: an input that gives the target away, or a code for gaps."""

import numpy as np
import pandas as pd

from neuro.data.encoder import as_numbers
from neuro.data.problem import Problem
from neuro.data.table import Table, kind_of

_JUDGED_ROWS = 3000
_LEAST_ROWS = 20
_GIVEN_AWAY = 0.95
_GAP_CODES = (-9999.0, -999.9, -999.0, -200.0, -99.99, -99.9, -99.0, -9.99, -9.0, -1.0, -0.99, 999.0, 9999.0, 99999.0)


def leaking_inputs(problem: Problem) -> dict[str, float]:
    """Inputs that alone explain nearly all of a target in the training rows, with the share that they explain.

    With the rows sorted by such an input, each row's target is nearly that of the row before it.
    """
    rows, names = problem.split.training[:_JUDGED_ROWS], [column.name for column in problem.encoder.inputs]
    if len(names) < 2 or len(rows) < _LEAST_ROWS:
        return {}
    # Ranks, so that a few extreme rows cannot pass for the whole target.
    targets = pd.DataFrame(problem.training.targets[: len(rows)]).rank(pct=True).to_numpy()
    spread, found = 2 * targets.var(axis=0) + 1e-12, {}
    for name, column in problem.table.frame[names].take(rows).items():
        is_category = kind_of(column) == "category"
        values = pd.factorize(column)[0] if is_category else as_numbers(column)
        order = np.argsort(values, kind="stable")
        steps = np.diff(targets[order], axis=0)
        within_levels = steps[np.diff(values[order]) == 0]
        steps = within_levels if len(within_levels) > 0.8 * len(steps) else steps
        unexplained = (steps**2).mean(axis=0)
        shares = 1 - (unexplained.sum() / spread.sum() if problem.classifies else (unexplained + 1e-12) / spread)
        if np.max(shares) >= _GIVEN_AWAY:
            found[name] = float(np.max(shares))
    return found


def suspected_gap_codes(table: Table) -> dict[str, str]:
    """Per column, a usual code for "missing" that recurs at the edge of its range, well apart from the rest."""
    found = {}
    for name, column in table.frame.select_dtypes("float").items():
        for code in {column.min(), column.max()}.intersection(_GAP_CODES):
            values = column.dropna().to_numpy()
            rest = values[values != code]
            if len(values) - len(rest) < 3 or len(np.unique(rest[:1000])) < 5:
                continue
            # Below a column with no other negative number, a code stands out however wide the column is.
            if (code < 0 <= rest.min() and (code != -1 or rest.min() > 0)) or abs(rest - code).min() > np.ptp(rest):
                found[name] = f"{code:g}"
    return found
