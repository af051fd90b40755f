"""How long a table takes from its file to its preview, beside a bare `pandas.read_csv`."""

import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from neuro.data.choice import DataChoice
from neuro.errors import UserError
from neuro.views.text.preview import description, distribution, preview


def numbers(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")


def mixed(rows: int, columns: int) -> pd.DataFrame:
    table, random = numbers(rows, columns).round(3), np.random.default_rng(1)
    for name in table.columns[1::5]:
        table[name] = random.choice(["red", "green", "dark blue", "NA"], rows)
    for name in table.columns[2::5]:
        table[name] = table[name].mask(random.random(rows) < 0.05)
    return table.assign(x0=pd.date_range("2020-01-01", periods=rows, freq="min"))


FILES: dict[str, tuple[Callable[[], pd.DataFrame], dict]] = {
    "10,000 × 50": (lambda: numbers(10_000, 50).round(6), {}),
    "100,000 × 50": (lambda: numbers(100_000, 50).round(6), {}),
    "100,000 × 50, 17 digits": (lambda: numbers(100_000, 50), {}),
    "100,000 × 50, with text, gaps and dates": (lambda: mixed(100_000, 50), {}),
    "100,000 × 50, decimal commas": (lambda: numbers(100_000, 50).round(4), {"sep": ";", "decimal": ","}),
    "100,000 × 8": (lambda: numbers(100_000, 8).round(6), {}),
    "1,000,000 × 8": (lambda: numbers(1_000_000, 8).round(6), {}),
    "2,500 × 2,000": (lambda: numbers(2500, 2000).round(4), {}),
    "1,100,000 × 8, refused": (lambda: numbers(1_100_000, 8).round(6), {}),
}


def show_preview(path: Path) -> None:
    path.touch()  # A file that has changed is read again.
    with suppress(UserError):
        shown = preview(DataChoice(str(path)))
        description(shown)
        for name in shown.table.names[:24]:
            distribution(shown.table.frame[name])


def median_seconds(work: Callable[[], object]) -> float:
    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(3))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for label, (make, dialect) in FILES.items():
            make().to_csv(path, index=False, **dialect)
            ours, bare = (
                median_seconds(partial(show_preview, path)),
                median_seconds(partial(pd.read_csv, path, **dialect)),
            )
            print(
                f"{label}: {path.stat().st_size / 2**20:.0f} MB, preview {ours:.2f} s, pandas {bare:.2f} s", flush=True
            )
