"""Recognising a truth table, whose few rows are certain."""

import numpy as np

from neuro.network.rows import Rows, tile_rows, untile

_TRUTH_TABLE_ROWS = 256


def repeated_if_truth_table(rows: Rows) -> Rows:
    """Return the rows, repeated many times if they are a truth table.

    Four rows of XOR would be no evidence of anything, but they are not a sample: they are every case there is.
    """
    if not rows.are_classes or rows.n_rows != 2**rows.n_inputs or rows.n_rows >= _TRUTH_TABLE_ROWS:
        return rows
    inputs = untile(rows.inputs, rows.n_rows)[:, 1:]
    targets = untile(rows.targets, rows.n_rows)
    if len(np.unique(inputs, axis=0)) < rows.n_rows or any(len(np.unique(column)) > 2 for column in inputs.T):
        return rows
    repeats = (_TRUTH_TABLE_ROWS // rows.n_rows, 1)
    return tile_rows(np.tile(inputs, repeats), np.tile(targets, repeats), are_classes=True)
