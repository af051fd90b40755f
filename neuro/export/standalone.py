"""Functions whose source is copied into every Python export. They use only what its heading imports."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import numpy as np

from neuro.data.names import label_key
from neuro.data.reading.spelling import GAPS
from neuro.network.activations import LIMIT

__all__ = ["find_columns", "is_gap", "levels", "node", "numbers", "scaled", "seconds"]


def find_columns(columns: Any, names: list[str]) -> dict[str, Any]:
    """Case, spaces and underscores in names do not matter."""
    alike = {label_key(str(name).replace("_", " ")): name for name in columns}
    found = {name: name if name in columns else alike.get(label_key(name.replace("_", " "))) for name in names}
    if None in found.values():
        raise KeyError(f"These columns are missing: {[name for name in names if found[name] is None]}")
    cells = {name: columns[own] for name, own in found.items()}
    return {
        name: np.atleast_1d(np.asarray(own, None if hasattr(own, "dtype") else object)) for name, own in cells.items()
    }


def is_gap(cell: Any) -> bool:
    return cell is None or str(cell).strip() in GAPS


def numbers(cells: np.ndarray, codes: list[float]) -> np.ndarray:
    if cells.dtype.kind not in "biuf":
        cells = np.array([np.nan if is_gap(cell) else float(cell) for cell in cells])
    return np.where(np.isin(cells, codes) | np.isinf(cells), np.nan, cells.astype(np.float64))


def seconds(cells: np.ndarray) -> np.ndarray:
    """Since 1970. A time without an offset is in UTC."""
    if cells.dtype.kind == "M":
        return (cells.astype("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "s")
    dates = [
        None if is_gap(cell) else datetime.fromisoformat(str(cell).strip().replace("Z", "+00:00")) for cell in cells
    ]
    return np.array([date.replace(tzinfo=date.tzinfo or UTC).timestamp() if date else np.nan for date in dates])


def scaled(values: np.ndarray, low: float, span: float, fill: float) -> np.ndarray:
    values = np.where(np.isnan(values), fill, values)
    return np.clip(2 * ((values - low) / span) - 1, -LIMIT, LIMIT).astype(np.float32)


def levels(cells: np.ndarray, known: list[Any], codes: list[str]) -> np.ndarray:
    """Each cell's place among the known levels, or -1. None is the level of a gap."""
    exact, gaps = {level: place for place, level in enumerate(known)}, set(map(label_key, codes))
    alike = {label_key(level): place for level, place in reversed(exact.items()) if level is not None}
    labels = [None if is_gap(cell) else str(cell).strip() for cell in cells]
    places: dict[Any, int] = {None: exact.get(None, -1)}
    for label in filter(None, set(labels)):
        key = label_key(label)
        places[label] = places[None] if key in gaps else exact.get(label, alike.get(key, -1))
    return np.array([places[label] for label in labels])


def node(function: Callable[[Any], Any], one: np.ndarray, *links: tuple[float, np.ndarray]) -> np.ndarray:
    """In float32, rounded once for each link, as a fused multiply-add does."""
    total = np.zeros_like(one)
    for weight, source in links:
        total = (float(np.float32(weight)) * source.astype(np.float64) + total).astype(np.float32)
    return function(np.clip(total, -LIMIT, LIMIT)).astype(np.float32)
