"""Reading a CSV file. Whatever could be misread is refused with its cause."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import pandas as pd

from neuro.errors import UserError

MAX_BYTES = 100_000_000
_BATCH_ROWS = 5000
_GAPS = ("", "?", "na", "n/a", "#n/a", "nan", "null")
_TOTALS = ("total", "totals", "grand total", "sum")
_DATE = r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}|[A-Za-z]{3,9} \d{1,2}, \d{4}|\d{1,2}:\d\d"


def read_table(path: Path) -> pd.DataFrame:
    """A frame of float columns and text columns, with NaN for gaps."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = _even_rows(file, path.name)
            # In batches, because a list of lists takes ten times the memory of a frame.
            batches = [pd.DataFrame(batch) for batch in iter(lambda: list(islice(rows, _BATCH_ROWS)), [])]
    except OSError as error:
        raise UserError(f"{path.name} cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise UserError(f"{path.name} is not a CSV file in UTF-8. Save it as one.") from None
    if sum(map(len, batches)) < 2:
        raise UserError(f"{path.name} has no rows of data.")
    stripped = (column.str.strip() for _, column in pd.concat(batches, ignore_index=True).items())
    columns = [column for column in stripped if column.ne("").any()]
    names = [column.iloc[0] for column in columns]
    if "" in names or len(set(names)) < len(names) or pd.to_numeric(pd.Series(names), errors="coerce").notna().any():
        raise UserError(f"The first line of {path.name} must give each column a name of its own.")
    if columns[0].iloc[-1].casefold() in _TOTALS:
        raise UserError(f"The last row of {path.name} is a total, not an example. Remove it.")
    cells = (column[1:].reset_index(drop=True) for column in columns)
    return pd.DataFrame({name: _typed(name, column) for name, column in zip(names, cells, strict=True)})


def _even_rows(file: TextIO, name: str) -> Iterator[list[str]]:
    first_line = next((line for line in file if line.strip()), "")
    file.seek(0)
    lines, width = csv.reader(file, delimiter=max(",;\t", key=first_line.count)), 0
    for row in lines:
        if "".join(row).strip():
            width = width or len(row)
            if len(row) != width:
                raise UserError(
                    f"Line {lines.line_num} of {name} has {len(row)} cells, but its first line has {width}."
                )
            yield row


def _typed(name: str, cells: pd.Series) -> pd.Series:
    folded = cells.str.lower()
    cells = cells.mask(folded.isin(_GAPS))
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    unread = cells[cells.notna() & ~(numbers.abs() < float("inf"))]
    if unread.empty:
        return numbers
    if unread.str.match(_DATE).all():
        raise UserError(f"Column {name!r} holds dates or times, such as {unread.iloc[0]!r}. Make them numbers first.")
    if len(unread) < cells.count() / 2 or _are_numbers_in_disguise(unread):
        raise UserError(
            f"Column {name!r} holds numbers, but {unread.iloc[0]!r} in row {unread.index[0] + 1} is not one."
        )
    return cells.groupby(folded).transform("first")


def _are_numbers_in_disguise(cells: pd.Series) -> bool:
    """Numbers with separators or a currency, or many with one unit. A few, such as "2 doors", are categories."""
    rests = cells.str.extract("^[-+−($€£]*\\d[\\d.,' \\xa0\u202f]*(\\D*)$")[0]
    return rests.notna().all() and rests.nunique() == 1 and (len(rests.iloc[0]) < 2 or cells.nunique() > 10)
