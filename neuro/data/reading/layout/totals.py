"""Rows that sum up other rows: totals, means, standard deviations and the like.

Such a row shows itself by its numbers, by its label, or by both. The less its label says, the more exactly its numbers
must be statistics of the rows above it.
"""

import re
from collections.abc import Iterable
from enum import Enum, auto
from itertools import takewhile

import numpy as np
import pyarrow.compute as pc

from neuro.data.cells.format import is_gap
from neuro.data.reading.grid import Grid
from neuro.data.reading.layout.aggregates import Fit, Numbers, fit_statistics, read_roughly
from neuro.data.reading.layout.rows import Row, Shape, cells_of, is_one_text, is_word, sample_rows
from neuro.data.reading.spelling import is_value

_SUM_WORDS = (
    r"(?:sub-?|sous-)?tota(?:l|ls|le|les|li|al|lt|ux)|sums?|(?:zwischen|gesamt)?summe|(?:ins)?gesamt|suma|summa|soma|"
    r"somme|somma|razem|celkem|toplam|yhteensä|overall|итого|всего|合计|合計|总计|總計|小计|小計|합계|Σ"
)
_MEAN_WORDS = r"averages?|avg|means?|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|среднее|平均|ø"
_OTHER_WORDS = (
    r"median|sd|s\.d|std|stdev|stddev|deviation|standardabweichung|sem?|variance|min|minimum|max|maximum|count|n"
)
_LABEL = re.compile(rf"(?<![^\W_])(?:{_SUM_WORDS}|{_MEAN_WORDS}|{_OTHER_WORDS})(?![^\W_])", re.IGNORECASE)
_MEAN = re.compile(rf"(?:{_MEAN_WORDS})[\W\d]*", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")
_MOST_CLOSING_ROWS = 10
_MOST_SUBTOTALS = 500
_JUDGED_COLUMNS = 12
_LABEL_COLUMNS = 3
_FEW_ROWS = 4
_ENOUGH_ROWS = 10
_MANY_ROWS = 1000
_UNLIKELY = 1e-2
_VERY_UNLIKELY = 1e-5


class _Label(Enum):
    """What the cells of a row that are not numbers say about it, from the least to the most."""

    ORDINARY = auto()
    NEW = auto()
    """A label that no row above has, in a column where that is usual."""
    BLANK = auto()
    """No label, where the rows above have one."""
    UNUSUAL = auto()
    """A word among values, or a new label among labels that repeat."""
    STATISTIC = auto()
    """A new label with a word such as Total or Mean."""
    MEAN = auto()
    """A new label that is such a word for the mean and no more."""
    STATISTIC_AMONG_VALUES = auto()
    """Such a word at the start of a row, in a column of values."""


def find_totals(grid: Grid, rows: np.ndarray, *, predicts: bool) -> np.ndarray:
    """Return those of the rows that sum up others. In a table to predict, only a row with a label can."""
    n_footnotes = len(list(takewhile(is_one_text, reversed(cells_of(grid, rows[-_MOST_CLOSING_ROWS:])))))
    rows = rows[: len(rows) - n_footnotes]
    if len(rows) < 2:
        return rows[:0]
    sample = sample_rows(grid, rows[: max(len(rows) - _MOST_CLOSING_ROWS, (len(rows) + 1) // 2)])
    numeric = Shape(sample).numeric
    closing = cells_of(grid, rows[-_MOST_CLOSING_ROWS:])
    # Adding up a large table takes time, so its last rows must stand out first.
    if not numeric or (len(rows) > _MANY_ROWS and not _stand_out(closing, sample, numeric)):
        return rows[:0]
    judged = sorted(numeric, key=lambda at: not any(is_value(row[at]) for row in closing[-2:]))[:_JUDGED_COLUMNS]
    numbers = read_roughly([grid.columns[at].take(rows) for at in judged])
    is_subtotal = _find_subtotals(grid, rows, numbers)
    others = rows[~is_subtotal]
    n_closing = _count_closing_rows(grid, others, numbers.take(~is_subtotal), numeric, predicts)
    return np.union1d(rows[is_subtotal], others[len(others) - n_closing :])


def _stand_out(closing: list[Row], sample: list[Row], numeric: list[int]) -> bool:
    """Return whether any closing row has a label of note, or a number far longer than the others in its column."""
    for at, column in enumerate(zip(*sample, strict=True)):
        cells = {row[at] for row in closing} - set(column)
        if "" in cells or any(map(_LABEL.search, cells)):
            return True
        if at in numeric and cells:
            if any(map(is_word, cells)):
                return True
            if any(max(map(length, cells)) > 1 + max(map(length, column)) for length in (len, _n_leading_digits)):
                return True
    return False


def _n_leading_digits(cell: str) -> int:
    digits = _DIGITS.search(cell)
    return len(digits[0]) if digits else 0


def _find_subtotals(grid: Grid, rows: np.ndarray, numbers: Numbers) -> np.ndarray:
    """Return, for each row, whether it is in a series of labelled sums that each add up the rows since the last."""
    is_labelled = np.zeros(len(rows), np.bool_)
    for column in grid.columns[:_LABEL_COLUMNS]:
        pattern = rf"(?i)(?:^|\PL)(?:{_SUM_WORDS})(?:\PL|$)"
        is_labelled |= pc.match_substring_regex(column.take(rows), pattern).to_numpy()
    labelled = np.flatnonzero(is_labelled)
    is_subtotal = np.zeros(len(rows), np.bool_)
    if not 1 < len(labelled) <= _MOST_SUBTOTALS:
        return is_subtotal
    chance = 1.0
    for start, row in zip([0, *labelled[:-1] + 1], labelled.tolist(), strict=True):
        group = numbers.take(slice(start, row))
        fit = fit_statistics(numbers.take(row), group)
        repeats_only_row = row - start == 1 and (group.values[0] == numbers.values[row]).any()
        is_subtotal[row] = repeats_only_row or (fit.has_sums and fit.share >= 0.5)
        chance *= fit.chance
    # The last may be the grand total.
    is_series = is_subtotal[labelled[:-1]].all() and chance < _VERY_UNLIKELY
    return is_subtotal & is_series


def _count_closing_rows(grid: Grid, rows: np.ndarray, numbers: Numbers, numeric: list[int], predicts: bool) -> int:
    """Return the length of the longest run of last rows that sum up the rows above the run."""
    closing = cells_of(grid, rows[-_MOST_CLOSING_ROWS:])
    sample = sample_rows(grid, rows)
    for count in range(min(_MOST_CLOSING_ROWS, len(rows) - 1), 0, -1):
        labels = (_label_of(row, grid, rows[:-count], sample, numeric) for row in closing[-count:])
        if _are_summaries(labels, numbers, len(rows) - count, predicts):
            return count
    return 0


def _are_summaries(labels: Iterable[_Label], numbers: Numbers, n_above: int, predicts: bool) -> bool:
    """Return whether all the rows after the first `n_above`, which have these labels, sum up those first rows."""
    above = numbers.take(slice(n_above))
    is_any_sure = False
    needs_proof = False
    for at, label in enumerate(labels, n_above):
        if label is _Label.ORDINARY and predicts:
            return False
        fit = fit_statistics(numbers.take(at), above)
        if _is_sure(label, fit, n_above, predicts):
            is_any_sure = True
            if fit.chance <= _UNLIKELY:
                needs_proof = False
        elif not _is_possible(label, fit, follows_sure=is_any_sure):
            return False
        elif label is _Label.UNUSUAL and not is_any_sure:
            # It may be data, unless a later row's numbers leave it out. A sum cannot show that of zeros.
            if not np.nan_to_num(numbers.values[at]).any():
                return False
            needs_proof = True
    return is_any_sure and not needs_proof


def _label_of(row: Row, grid: Grid, above: np.ndarray, sample: list[Row], numeric: list[int]) -> _Label:
    labels = {_Label.ORDINARY}
    first_value = next((at for at in numeric if is_value(row[at])), 0)
    words = [at for at, cell in enumerate(row) if is_word(cell)][:_LABEL_COLUMNS]
    for at in words:
        column = grid.columns[at].slice(above[0], above[-1] - above[0] + 1)
        is_repeated_below = pc.sum(pc.equal(grid.columns[at][above[-1] :], row[at])).as_py() > 1
        if is_repeated_below or pc.any(pc.equal(column, row[at])).as_py():
            continue
        cells = [other[at] for other in sample if other[at]]
        # Where many labels have such a word, as the names of measures do, it says nothing.
        is_usual = sum(bool(_LABEL.search(cell)) for cell in column[:100].to_pylist()) > min(len(column), 100) / 2
        if is_usual or not _LABEL.search(row[at]):
            labels.add(_Label.UNUSUAL if at in numeric or len(set(cells)) <= len(cells) / 2 else _Label.NEW)
        elif at in numeric and _is_surely_label(row, at):
            labels.add(_Label.STATISTIC_AMONG_VALUES)
        else:
            labels.add(_Label.MEAN if _MEAN.fullmatch(row[at]) else _Label.STATISTIC)
    if not words and any(_is_mostly_filled(sample, at) for at in range(first_value)):
        labels.add(_Label.BLANK)
    return max(labels, key=lambda label: label.value)


def _is_surely_label(row: Row, at: int) -> bool:
    """Return whether a word among values leads its row. Any other, such as "n.d." or "above max", is a slip in data."""
    return not any(row[:at]) and any(len(word) > 1 or word == row[at] for word in _LABEL.findall(row[at]))


def _is_mostly_filled(sample: list[Row], at: int) -> bool:
    return sum(not is_gap(row[at]) for row in sample) > 0.7 * len(sample)


def _is_sure(label: _Label, fit: Fit, n_above: int, predicts: bool) -> bool:
    """Return whether a row sums up those above it, whatever the rows around it are."""
    if label is _Label.STATISTIC_AMONG_VALUES:
        return True
    # Beside sums there may be a year, or a ratio of sums.
    fits = fit.share == 1 or (fit.has_sums and fit.share >= 0.5 and n_above >= _FEW_ROWS)
    if label is _Label.MEAN and fit.is_near_means and n_above >= _ENOUGH_ROWS and not predicts:
        return True
    if label in (_Label.STATISTIC, _Label.MEAN):
        return (fits and (fit.has_sums or fit.chance < _UNLIKELY)) or (fit.is_near_sums and n_above >= _FEW_ROWS)
    if predicts:
        return label is not _Label.BLANK and fits and fit.chance < _VERY_UNLIKELY and n_above >= _FEW_ROWS
    if label in (_Label.UNUSUAL, _Label.BLANK):
        return fits and fit.chance < (_UNLIKELY if fit.has_sums else _UNLIKELY / 10)
    return fits and fit.chance < _VERY_UNLIKELY and n_above >= _FEW_ROWS - 1


def _is_possible(label: _Label, fit: Fit, *, follows_sure: bool) -> bool:
    """Return whether a row sums up others if a row next to it surely does.

    A minimum, for one, proves nothing by itself.
    """
    if label in (_Label.STATISTIC, _Label.MEAN):
        return fit.share == 1 or follows_sure
    if label is _Label.UNUSUAL:
        return fit.share == 1 or (follows_sure and fit.is_near_means)
    return fit.share == 1 and follows_sure
