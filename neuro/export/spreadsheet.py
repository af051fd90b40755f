"""CSV in which users' words stay words when a spreadsheet opens it."""

import io
import re
from collections.abc import Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from neuro.runs.history import Champion
from neuro.views.summary import activation_counts

_FORMULA = re.compile(r"\s*(?:[=@]|[-+](?![\d.]*$))|[\t\r]")


def _as_text(cell: str) -> str:
    return f"'{cell}" if _FORMULA.match(cell) else cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """A cell that would start a formula gets an apostrophe before it."""
    columns, needs_quotes = [], False
    for _, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            columns.append(pa.array(column))
            continue
        codes, labels = pd.factorize(column)
        columns.append(pa.array(map(_as_text, labels), pa.string()).take(pa.array(codes, mask=codes < 0)))
        needs_quotes |= any(re.search('[,;"\r\n]', label) for label in labels)
    buffer = io.BytesIO()
    pd.DataFrame(columns=[_as_text(name) for name in frame.columns]).to_csv(buffer, index=False, lineterminator="\n")
    options = pyarrow.csv.WriteOptions(include_header=False, quoting_style="needed" if needs_quotes else "none")
    pyarrow.csv.write_csv(pa.table(columns, list(frame.columns)), buffer, options)
    return buffer.getvalue()


def history_csv(champions: Sequence[Champion]) -> bytes:
    rows = [
        {
            "generation": champion.generation,
            "train_error": champion.train_error,
            "test_error": champion.test_error,
            "hidden_nodes": champion.network.n_hidden,
            "connections": champion.network.n_connections,
        }
        for champion in champions
    ]
    counts = pd.DataFrame([activation_counts(champion.network) for champion in champions]).fillna(0).astype(int)
    return to_csv(pd.DataFrame(rows).astype({"test_error": float}).join(counts))
