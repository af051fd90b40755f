"""Labels, in the spellings that people, spreadsheets and pandas give them."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

from neuro.data.cells.format import GAPS, CellError, CellFormat

TRUTH_WORDS = {
    "1": ("true", "yes", "wahr", "vrai", "verdadero", "vero", "waar"),
    "0": ("false", "no", "falsch", "faux", "falso", "onwaar"),
}
_TRUTH_VALUES = {word: value for value, words in TRUTH_WORDS.items() for word in words}
_PLAIN_NUMBER = re.compile(r"\+?(-?)0*(\d+)(?:[.,](\d*?)0*)?")
_BLANKED_BY_PANDAS = ("None", "NA")
_LISTED_LABELS = 4


def label_key(label: str) -> str:
    """Return a key that is the same for labels that differ only in case, width or spacing, or as 2.0 does from 2."""
    if len(label) == 2 and label[0].lower() == label[1].lower():
        return label  # AA, Aa and aa are three genotypes.
    key = " ".join(unicodedata.normalize("NFKC", label).casefold().split())
    with suppress(ValueError):
        if "." in key and math.isfinite(number := float(key)) and number.is_integer():
            return f"{number:.15g}"
    return key


def loose_key(label: str) -> str:
    """Return a key that also ignores what saving a file again does to a label, as when 01 or TRUE becomes 1."""
    key = label_key(label).casefold().removeprefix("'").removesuffix(" 00:00:00").removesuffix(".")
    if number := _PLAIN_NUMBER.fullmatch(key):
        sign, whole, fraction = number.groups()
        return f"{sign}{whole}.{fraction}" if fraction else f"{sign}{whole}"
    return _TRUTH_VALUES.get(key, key)


def labels_by_key(labels: Iterable[str], key: Callable[[str], str]) -> dict[str, str]:
    """Return the labels by their keys. A key that two of them share tells neither."""
    grouped: dict[str, list[str]] = {}
    for label in labels:
        grouped.setdefault(key(label), []).append(label)
    return {shared: alike[0] for shared, alike in grouped.items() if len(alike) == 1}


def label_of_gap(format: CellFormat) -> str | None:
    """Return the label that pandas would have blanked, if the training column had one and no gaps."""
    if None in format.labels:
        return None
    return next((label for label in _BLANKED_BY_PANDAS if label in format.labels), None)


def read_labels(cells: Sequence[str], format: CellFormat) -> list[str | None]:
    """Return each cell as the training table spelt it, with None for a gap. An unseen label stays as it is."""
    known = dict.fromkeys(label for label in format.labels if label is not None)
    alike = labels_by_key(known, label_key)
    loosely_alike = labels_by_key(known, loose_key)
    gap_keys = set(map(label_key, format.gap_codes))
    labels: list[str | None] = []
    for cell in cells:
        if cell in known:
            labels.append(cell)
        elif cell in GAPS or label_key(cell) in gap_keys:
            labels.append(None)
        else:
            labels.append(alike.get(label_key(cell)) or loosely_alike.get(loose_key(cell), cell))
    found = [label for label in labels if label is not None]
    if found and not format.has_more_labels and not any(label in known for label in found):
        examples = ", ".join(repr(label[:40]) for label in list(known)[:_LISTED_LABELS])
        raise CellError(found[0], f"is not a label that the network knows, such as {examples}, nor is any other here")
    gap = label_of_gap(format)
    return [gap if label is None else label for label in labels]
