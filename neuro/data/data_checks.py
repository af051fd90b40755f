"""What may be wrong with a table that reads well: a leak, a code for gaps, a subject's id, or numbered classes."""

import re

import numpy as np
import pandas as pd

from neuro.data.encoder import as_numbers
from neuro.data.problem import Problem
from neuro.data.table import Table, kind_of

_JUDGED_ROWS = 3000
_LEAST_ROWS = 20
_LEAKING_SHARE = 0.95
_GAP_CODES = (-9999.0, -999.9, -999.0, -200.0, -99.99, -99.9, -99.0, -9.99, -9.0, -1.0, -0.99, 999.0, 9999.0, 99999.0)
_MOST_NUMBERED_CLASSES = 10
_LEAST_GROUPS = 4
_LEAST_UNNAMED_GROUPS = 10
_LEAST_ROWS_PER_GROUP = 1.3
_JUDGED_COLUMNS = 40
_SUBJECT_NAME = re.compile(
    r"(?i:(?:^|[\W_])(?:id|subj|subject|patient|participant|person|individual|animal|speaker|user|customer)"
    r"[\W_]?(?:id|no|nr|number|code)?\W*$|^id[\W_])|[a-z](?:Id|ID)$"
)
_TIME_NAME = re.compile(r"time|date|day|week|month|year|hour|\bage\b|period", re.I)


def leaking_inputs(problem: Problem) -> dict[str, float]:
    """Return the inputs that alone explain nearly all of a target in the training rows, each with its share.

    With the rows sorted by such an input, each row's target is nearly that of the row before it.
    """
    rows = problem.split.training[:_JUDGED_ROWS]
    names = [column.name for column in problem.encoder.inputs]
    if len(names) < 2 or len(rows) < _LEAST_ROWS:
        return {}
    # Ranks, so that a few extreme rows cannot pass for the whole target.
    targets = pd.DataFrame(problem.training.targets[: len(rows)]).rank(pct=True).to_numpy()
    spread = 2 * targets.var(axis=0) + 1e-12
    found = {}
    for name, column in problem.table.frame[names].take(rows).items():
        is_category = kind_of(column) == "category"
        values = pd.factorize(column)[0] if is_category else as_numbers(column)
        order = np.argsort(values, kind="stable")
        steps = np.diff(targets[order], axis=0)
        within_levels = steps[np.diff(values[order]) == 0]
        if len(within_levels) > 0.8 * len(steps):
            steps = within_levels
        unexplained = (steps**2).mean(axis=0)
        if problem.classifies:
            share = 1 - unexplained.sum() / spread.sum()
        else:
            share = 1 - ((unexplained + 1e-12) / spread).min()
        if share >= _LEAKING_SHARE:
            found[name] = float(share)
    return found


def suspected_gap_codes(table: Table) -> dict[str, str]:
    """Return each column's usual code for a gap, if one recurs at the edge of its range, well apart from the rest."""
    found = {}
    for name, column in table.frame.select_dtypes("float").items():
        for code in {column.min(), column.max()}.intersection(_GAP_CODES):
            values = column.dropna().to_numpy()
            rest = values[values != code]
            if len(values) - len(rest) < 3 or len(np.unique(rest[:1000])) < 5:
                continue
            # Below a column with no other negative number, a code stands out however wide the column is.
            is_only_negative = code < 0 <= rest.min() and (code != -1 or rest.min() > 0)
            if is_only_negative or abs(rest - code).min() > np.ptp(rest):
                found[name] = f"{code:g}"
    return found


def has_numbered_classes(problem: Problem) -> bool:
    """Return whether the one target of a regression is a few whole numbers that recur, as the codes of classes do."""
    names = problem.encoder.target_names
    if problem.classifies or len(names) > 1:
        return False
    column = problem.table.frame[names[0]].dropna()
    values = column.unique()
    return 2 <= len(values) <= min(_MOST_NUMBERED_CLASSES, len(column) / 2) and not (values % 1).any()


def suspected_group(problem: Problem) -> str | None:
    """Return a column that looks like the id of a subject with several rows.

    Its values are labels or whole numbers that recur. Either its name says so, or it has many values and one of two
    signs: each value's rows stand together, or another column never changes within them, as a subject's sex does not.
    """
    if problem.test is None or len(problem.split.training) < _LEAST_ROWS:
        return None
    frame = problem.table.frame.drop(columns=problem.encoder.target_names)
    rows = np.sort(problem.split.training)
    for name in filter(_SUBJECT_NAME.search, frame):
        if _could_be_ids(frame[name].take(rows), _LEAST_GROUPS):
            return name
    sample = frame.iloc[rows[:_JUDGED_ROWS], :_JUDGED_COLUMNS]
    codes = {name: pd.factorize(column, use_na_sentinel=False)[0] for name, column in sample.items()}
    for name, column in sample.items():
        if _TIME_NAME.search(name) or not _could_be_ids(column, _LEAST_UNNAMED_GROUPS) or not _are_labels(column):
            continue
        # A sorted measurement stands together too, but it seldom starts where a count does, at 0, 1 or 101.
        is_counted = kind_of(column) == "category" or column.min() % 100 <= 1
        stand_together = is_counted and (np.diff(codes[name]) >= 0).all()
        if stand_together or any(_is_attribute(other, codes[name]) for other in codes.values()):
            return name
    return None


def _could_be_ids(column: pd.Series, least_groups: int) -> bool:
    filled = column.dropna()
    if kind_of(column) == "date" or (kind_of(column) == "number" and (filled % 1).any()):
        return False
    return least_groups <= filled.nunique() <= len(filled) / _LEAST_ROWS_PER_GROUP


def _are_labels(column: pd.Series) -> bool:
    """Return whether the values are spread as ids are: none has a large share, and numbers leave few out."""
    counts = column.value_counts()
    if counts.max() > 4 * counts.mean():
        return False
    return kind_of(column) == "category" or column.max() - column.min() < 2 * len(counts)


def _is_attribute(codes: np.ndarray, groups: np.ndarray) -> bool:
    """Return whether a column has one value in each group, and parts the groups into a few sizeable sets."""
    if not 0 < codes.max() < groups.max() / 2 or np.bincount(codes).max() > 0.8 * len(codes):
        return False
    per_group = np.zeros(groups.max() + 1, codes.dtype)
    per_group[groups] = codes
    return bool((per_group[groups] == codes).all())
