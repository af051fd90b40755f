"""Far values: the few that lie so far from the rest of a column that scaling by its range would flatten it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from neuro.data.encoder import Bounds, Encoder, NumberTargets, Scale, as_numbers
from neuro.data.table import kind_of

_LEAST_ROWS = 10
_SAMPLED_ROWS = 10_000
_FAR_SHARE = 0.02
_LEAST_JUMP = 10
"""A far value is at least this many times as far from the median as any of the rest."""
_MOST_JUMP = 100
"""The longer a column's tail is, the further out a far value must be, up to this many times."""
_MOST_SET_ASIDE = 0.2
_FAR_TEST_SPANS = 5
_MOST_NOTES = 3


class FarValues(NamedTuple):
    """The far values of one column."""

    is_far: np.ndarray
    bounds: Bounds
    """The range of the rest, widened by its own width on each side, so that a network can still extrapolate."""
    text: str


class Screening(NamedTuple):
    """What is done about the far values in the training rows."""

    is_kept: np.ndarray
    bounds: Mapping[str, Bounds]
    notes: list[str]


def screen_training_rows(training: pd.DataFrame, targets: Sequence[str], *, classify: bool) -> Screening:
    """Return the training rows to keep, and bounds for each input that has far values.

    In regression, the rows with a far input or target are set aside, because a squared error lets one such row bend the
    whole fit. A class is not bent, and may be known by its far values.
    """
    far_targets = {} if classify else _far_columns(training[list(targets)])
    is_kept = np.ones(len(training), np.bool_)
    for far in far_targets.values():
        is_kept &= ~far.is_far
    # With many targets, every row may have a far one.
    if is_kept.mean() < 0.5:
        far_targets = {}
        is_kept[:] = True
    notes = [f"Training rows set aside because the target {far.text}." for far in far_targets.values()]

    inputs = training.drop(columns=list(targets))
    far_inputs = _far_columns(inputs[is_kept] if far_targets else inputs)
    has_far_input = np.zeros(np.count_nonzero(is_kept), np.bool_)
    for far in far_inputs.values():
        has_far_input |= far.is_far
    if classify or has_far_input.mean() > _MOST_SET_ASIDE:
        notes += [f"Column {far.text}. It is scaled by the rest, and clipped." for far in far_inputs.values()]
    else:
        is_kept[np.flatnonzero(is_kept)[has_far_input]] = False
        notes += [
            f"Training rows set aside because {far.text}. New values that far out are clipped."
            for far in far_inputs.values()
        ]
    if len(notes) > _MOST_NOTES + 1:
        notes[_MOST_NOTES:] = [f"{len(notes) - _MOST_NOTES:,} more columns have far values."]
    return Screening(is_kept, {name: far.bounds for name, far in far_inputs.items()}, notes)


def far_test_notes(encoder: Encoder, test: pd.DataFrame) -> Iterator[str]:
    """Yield a note for the first columns with a test value far outside the training range, which may sway the score."""
    n_notes = 0
    targets = encoder.targets.columns if isinstance(encoder.targets, NumberTargets) else ()
    for scale in (*targets, *encoder.inputs):
        if not isinstance(scale, Scale) or n_notes == _MOST_NOTES:
            continue
        with np.errstate(over="ignore"):
            distances = np.nan_to_num(abs(scale.to_unit(as_numbers(test[scale.name])) - 0.5))
        if distances.max(initial=0) > _FAR_TEST_SPANS:
            n_notes += 1
            value = _value_text(test[scale.name].iloc[distances.argmax()])
            yield f"A test row has {value} for {scale.name!r}, far outside the training range. It is scored as it is."


def _far_columns(frame: pd.DataFrame) -> dict[str, FarValues]:
    found = {name: _far_values(name, column) for name, column in frame.items() if kind_of(column) != "category"}
    return {name: far for name, far in found.items() if far}


def _far_values(name: str, column: pd.Series) -> FarValues | None:
    values = as_numbers(column)
    filled = values[np.isfinite(values)]
    if len(filled) < _LEAST_ROWS:
        return None
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):
        median = np.median(filled[:_SAMPLED_ROWS])
        reach = _reach_of_the_rest(abs(filled - median))
        if reach is None:
            return None
        distances = abs(values - median)
    rest = values[distances <= reach]
    is_far = distances > reach
    low = float(rest.min())
    high = float(rest.max())
    if low == high:
        return None
    n_far = np.count_nonzero(is_far)
    farthest = _value_text(column.iloc[np.nanargmax(distances)])
    described = f"a value far from the rest, {farthest}" if n_far == 1 else f"{n_far:,} far values, such as {farthest}"
    return FarValues(is_far, (low - (high - low), high + (high - low)), f"{name!r} has {described}")


def _reach_of_the_rest(distances: np.ndarray) -> float | None:
    """Given distances from the median, return the last one before a jump that only a few values lie beyond."""
    typical = np.median(distances[:_SAMPLED_ROWS])
    if distances.max() <= _LEAST_JUMP * typical:
        return None
    # In a mostly-zero column or a rare flag, the few values that differ are all that the column has to say.
    few = int(max(len(distances) ** 0.5, _FAR_SHARE * len(distances)))
    most_far = min(few, int(np.count_nonzero(distances)) // 5)
    tail = np.sort(np.partition(distances, -most_far - 1)[-most_far - 1 :])
    inner = tail[:-1]
    outer = tail[1:]
    is_jump = outer > inner * np.clip(3 * inner / typical, _LEAST_JUMP, _MOST_JUMP)
    return float(inner[is_jump][0]) if is_jump.any() else None


def _value_text(value: float | pd.Timestamp) -> str:
    return str(value.date()) if isinstance(value, pd.Timestamp) else f"{value:.10g}"
