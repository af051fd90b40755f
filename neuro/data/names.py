"""Matching the names and labels that people type."""

import difflib
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from neuro.data.cells.labels import label_key
from neuro.errors import UserError
from neuro.words import listed

_NAMED_COLUMNS = 8


def listed_briefly(words: Sequence[str], most: int) -> str:
    """Return words joined as in "a, b and 30 more"."""
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return listed(words)


def as_labels(column: pd.Series) -> pd.Series:
    """Return text for each cell that is not a gap, with 2.0 written as 2."""
    if isinstance(column.dtype, pd.StringDtype):
        return column
    codes, values = pd.factorize(column)
    labels = [f"{value:.15g}" if isinstance(value, float | np.floating) else str(value) for value in values]
    return pd.Series(pd.array(labels, "str").take(codes, allow_fill=True), column.index, name=column.name)


def matching_name(name: str, names: Collection[str]) -> str | None:
    """Return the same name, or the only one that differs in no more than case, spaces and underscores."""
    if name in names:
        return name
    key = label_key(name.replace("_", " "))
    alike = [other for other in names if label_key(other.replace("_", " ")) == key]
    return alike[0] if len(alike) == 1 else None


def find_name(name: str, names: Collection[str], noun: str = "column") -> str:
    """Return the matching name, or refuse it and name the nearest."""
    if (match := matching_name(name, names)) is not None:
        return match
    by_key = {label_key(other)[:200]: other for other in names}
    [nearest] = difflib.get_close_matches(label_key(name)[:200], by_key, n=1, cutoff=0)
    raise UserError(f"There is no {noun} {name!r}. The nearest name is {by_key[nearest]!r}.")


def find_columns(wanted: Iterable[str], names: Collection[str]) -> dict[str, str]:
    """Return the name that each of a network's inputs has in a new table."""
    matches = {name: matching_name(name, names) for name in wanted}
    if missing := [repr(name) for name, match in matches.items() if match is None]:
        named = listed_briefly(missing, _NAMED_COLUMNS)
        raise UserError(f"It has no column {named}, which the network was trained with.")
    return {name: match for name, match in matches.items() if match is not None}


def distinct_names(names: Iterable[str]) -> list[str]:
    """Return the names, with a number after each that comes again: a, a (2)."""
    given = list(names)
    taken = set(given)
    counts = dict.fromkeys(given, 0)
    result = []
    for name in given:
        counts[name] += 1
        while counts[name] > 1 and f"{name} ({counts[name]})" in taken:
            counts[name] += 1
        result.append(name if counts[name] == 1 else f"{name} ({counts[name]})")
    return result


def level_positions(column: pd.Series, levels: Sequence[str | None]) -> np.ndarray:
    """Return each cell's level, or -1. A label that is not known as it is spelt may be known in another case."""
    codes, labels = pd.factorize(as_labels(column))
    exact = {level: at for at, level in enumerate(levels)}
    alike = {label_key(level): at for level, at in reversed(exact.items()) if level is not None}
    found = [exact[label] if label in exact else alike.get(label_key(label), -1) for label in labels]
    return np.array([*found, exact.get(None, -1)])[codes]
