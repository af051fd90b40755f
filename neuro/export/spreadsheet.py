"""CSV in which users' words stay words when a spreadsheet opens it."""

import io
from collections.abc import Iterable, Iterator, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from neuro.runs.history import Champion
from neuro.tasks.metric import Metric
from neuro.views.text.score_table import score_table
from neuro.views.text.summary import activation_counts

_FORMULA = r"^(?:\s*[-+=@]|[\t\r])"
_SIGNED_NUMBER = r"^ *[-+](?:[\d.,]+(?:[eE][-+]?\d+)?)?$"


def _as_text(cells: pa.Array) -> pa.Array:
    """A cell that would start a formula gets an apostrophe before it."""
    is_formula = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _SIGNED_NUMBER))
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)


def csv_pieces(frames: Iterable[pd.DataFrame]) -> Iterator[bytes]:
    """Yield a header, and then the rows of each of these frames, which have the same columns."""
    for number, frame in enumerate(frames):
        if number == 0:
            names = _as_text(pa.array(list(frame.columns), pa.string())).to_pylist()
            yield pd.DataFrame(columns=names).to_csv(index=False, lineterminator="\n").encode()
        yield _rows(frame)


def _rows(frame: pd.DataFrame) -> bytes:
    columns = []
    needs_quotes = False
    for _, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append(pa.array(column))
        else:
            columns.append(_as_text(pa.array(column.astype("str")).cast(pa.string())))
            needs_quotes |= bool(pc.any(pc.match_substring_regex(columns[-1], '[,;"\r\n]')).as_py())
    buffer = io.BytesIO()
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
    pyarrow.csv.write_csv(pa.table(columns, list(frame.columns)), buffer, options)
    return buffer.getvalue()


def to_csv(frames: pd.DataFrame | Iterable[pd.DataFrame]) -> bytes:
    """Return a frame, or its pieces, as CSV."""
    return b"".join(csv_pieces([frames] if isinstance(frames, pd.DataFrame) else frames))


def history_csv(champions: Sequence[Champion], metric: Metric) -> bytes:
    """Return CSV with each champion's scores, its size, and how many of its nodes have each function."""
    counts = pd.DataFrame([activation_counts(champion.network) for champion in champions]).fillna(0).astype(int)
    return to_csv(score_table(champions, metric).join(counts))
