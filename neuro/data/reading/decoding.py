"""Turning a file's bytes into text."""

import charset_normalizer

from neuro.data.reading.limits import MAX_OTHER_LINES, MAX_ROWS, check_shape
from neuro.errors import UserError


def decode(content: bytes) -> str:
    """The text, with every line ended by a line feed."""
    # Tables look like noise to its tests of language, so it is shown too little to judge: the first that decodes wins.
    match = charset_normalizer.from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()
    text = str(match or "")
    if match is None or text.count("\0", 0, 4096) > len(text[:4096]) / 10:
        raise UserError("It is not text in UTF-8, UTF-16 or Windows-1252, nor a workbook, Parquet or ARFF.")
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (n_lines := text.count("\n")) > MAX_ROWS:
        check_shape(n_lines - text.count("\n\n"), 1, spare_rows=MAX_OTHER_LINES)
    return text if text.endswith("\n") else text.removesuffix("\x1a") + "\n"
