"""Novelty search (Lehman and Stanley, 2011): favouring behaviour that is unlike any seen so far."""

import numpy as np

NEIGHBOURS = 15
ARCHIVED_EACH_GENERATION = 3
MOST_ARCHIVED = 1000
"""Past this, the oldest behaviours are forgotten."""


def novelty_of(behaviours: np.ndarray, archive: np.ndarray) -> np.ndarray:
    """Return each behaviour's mean distance to its nearest neighbours, among the others and in the archive."""
    known = np.concatenate([behaviours, archive])
    squared = (behaviours[:, :1] - known[:, 0]) ** 2 + (behaviours[:, 1:] - known[:, 1]) ** 2
    count = min(NEIGHBOURS, len(known) - 1)
    # One more is taken, because the nearest is the behaviour itself.
    nearest = np.sort(np.partition(squared, count, axis=1)[:, : count + 1], axis=1)
    return np.sqrt(nearest).sum(axis=1, dtype=float) / count


def with_most_novel(archive: np.ndarray, behaviours: np.ndarray, novelty: np.ndarray) -> np.ndarray:
    """Return the archive with a generation's most novel behaviours added."""
    most_novel = np.argsort(-novelty, kind="stable")[:ARCHIVED_EACH_GENERATION]
    return np.concatenate([archive, behaviours[most_novel]])[-MOST_ARCHIVED:]
