"""What the reader asks when a column can be read in more than one way."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from neuro.data.cells.format import CellError, DateOrder
from neuro.data.reading.advice import READ_AS_GAP, READ_AS_LABELS, SET_DATE_ORDER, SET_DECIMAL, as_sentence
from neuro.data.reading.columns.raw import RawColumn
from neuro.data.reading.options import ReadOptions
from neuro.errors import UserError

_ORDER_WORDS = {"day-first": "The day is first", "month-first": "The month is first", "year-first": "The year is first"}


class Question(UserError):
    """A doubt about how a column is read. Each answer is in words, with the options to read the file with."""

    def __init__(
        self,
        cause: str,
        advice: str = "",
        answers: Mapping[str, ReadOptions] | None = None,
        *,
        is_pressing: bool = True,
    ) -> None:
        """A table is refused until a pressing question is answered, or its column is ignored."""
        super().__init__(f"{cause}. {advice}".strip())
        self.cause = cause
        self.advice = advice
        self.is_pressing = is_pressing
        self.answers = answers or {}


def decimal_question(column: RawColumn, cell: str, read_options: ReadOptions) -> Question:
    """Return the question about a cell such as 1,234."""
    size = "".join(filter(str.isdecimal, cell.replace(",", ".").partition(".")[0]))
    return Question(
        f"{column.quote(cell)} could be about {size} or a thousand times that",
        as_sentence(SET_DECIMAL),
        {f"The decimal mark is a {mark}": replace(read_options, decimal=mark) for mark in ("point", "comma")},
    )


def order_question(column: RawColumn, cell: str, orders: Sequence[DateOrder], read_options: ReadOptions) -> Question:
    """Return the question about a cell such as 01/02/2024."""
    parts = " or the ".join(order.removesuffix("-first") for order in orders)
    return Question(
        f"{column.quote(cell)} could have the {parts} first",
        as_sentence(SET_DATE_ORDER),
        {_ORDER_WORDS[order]: replace(read_options, dates=order) for order in orders},
        is_pressing=False,
    )


def cell_question(column: RawColumn, error: CellError, read_options: ReadOptions, *, is_training: bool) -> Question:
    """Return the question about a value that cannot be read. It is never made a gap unasked."""
    answers = {
        "Read it as a gap": replace(read_options, missing=(*read_options.missing, f"{column.name}={error.cell}"))
    }
    advice = f"Mend it, or {READ_AS_GAP}."
    if is_training:
        answers["Read the column as labels"] = replace(
            read_options, kinds=(*read_options.kinds, (column.name, "category"))
        )
        advice = f"Mend it, {READ_AS_GAP}, or {READ_AS_LABELS}."
    return Question(f"{column.quote(error.cell)} {error.reason}", advice, answers)
