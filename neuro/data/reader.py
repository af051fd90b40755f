"""Reading a CSV file. Whatever could be misread is refused with its cause."""

import csv
import io
from pathlib import Path

import pandas as pd

from neuro.errors import UserError

MAX_BYTES = 100_000_000
_GAPS = ("", "?", "na", "n/a", "#n/a", "nan", "null")
_TOTALS = ("total", "totals", "grand total", "sum")
_DATE = r"\d{1,4}[-/. ](\d{1,2}|[A-Za-z]{3,9})[-/. ]\d{1,4}|[A-Za-z]{3,9} \d{1,2}, \d{4}|\d{1,2}:\d\d"


def read_table(path: Path) -> pd.DataFrame:
    """A frame of float columns and text columns, with NaN for gaps."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UserError(f"{path.name} is over the limit of {MAX_BYTES // 10**6} MB.")
        text = path.read_text(encoding="utf-8-sig")
        header, *rows = _even_rows(text, path.name)
    except OSError as error:
        raise UserError(f"{path.name} cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error):
        raise UserError(f"{path.name} is not a CSV file in UTF-8. Save it as one.") from None
    if any(cell.strip().casefold() in _TOTALS for cell in rows[-1][:1]):
        raise UserError(f"The last row of {path.name} is a total, not an example. Remove it.")
    while not any(row[-1].strip() for row in (header, *rows)):
        header, *rows = (row[:-1] for row in (header, *rows))
    names = [name.strip() for name in header]
    if "" in names or len(set(names)) < len(names) or pd.to_numeric(pd.Series(names), errors="coerce").notna().any():
        raise UserError(f"The first line of {path.name} must give each column a name of its own.")
    return pd.DataFrame({name: _typed(name, cells) for name, cells in pd.DataFrame(rows, columns=names).items()})


def _even_rows(text: str, name: str) -> list[list[str]]:
    first_line = text.lstrip().partition("\n")[0]
    lines = csv.reader(io.StringIO(text), delimiter=max(",;\t", key=first_line.count))
    rows: list[list[str]] = []
    for row in lines:
        if not "".join(row).strip():
            continue
        if rows and len(row) != len(rows[0]):
            raise UserError(
                f"Line {lines.line_num} of {name} has {len(row)} cells, but its first line has {len(rows[0])}."
            )
        rows.append(row)
    if len(rows) < 2:
        raise UserError(f"{name} has no rows of data.")
    return rows


def _typed(name: str, cells: pd.Series) -> pd.Series:
    cells = cells.str.strip()
    folded = cells.str.casefold()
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
