"""Weka's ARFF."""

import csv
import re
from itertools import islice

from neuro.data.reading.grid import Grid, block_of, join_blocks
from neuro.data.reading.limits import check_shape
from neuro.data.reading.options import Kind
from neuro.errors import UserError

_START = re.compile(r"(?:[ \t]*+(?:%.*+)?\n)*+\s*@relation", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*@data[ \t]*(?:%.*)?\n", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:(['"])((?:\\.|.)*?)\1|([^\s{]+))\s*(\S)""", re.IGNORECASE | re.MULTILINE
)
_BLOCK_CELLS = 500_000


def is_arff(text: str) -> bool:
    return bool(_START.match(text))


def read_arff(text: str) -> Grid:
    data = _DATA.search(text)
    attributes = _ATTRIBUTE.findall(text, 0, data.start() if data else 0)
    if not data or not attributes:
        raise UserError("An ARFF file needs @attribute lines and then a @data line.")
    check_shape(0, len(attributes))
    numbered = enumerate(text[data.end() :].split("\n"), 1 + text.count("\n", 0, data.end()))
    lines = ((number, line.strip()) for number, line in numbered if line.strip()[:1] not in ("", "%"))
    blocks = [
        block_of([_cells(*line, len(attributes)) for line in batch], [number for number, _ in batch])
        for batch in iter(lambda: list(islice(lines, _BLOCK_CELLS // len(attributes))), [])
    ]
    if not blocks:
        raise UserError("It has no rows of data.")
    names = [re.sub(r"\\(.)", r"\1", quoted) or bare for _, quoted, bare, _ in attributes]
    kinds: dict[int, Kind] = {position: "category" for position, found in enumerate(attributes) if found[3] == "{"}
    return Grid("ARFF", *join_blocks(blocks), names=names, kinds=kinds)


def _cells(number: int, line: str, width: int) -> list[str]:
    if line.startswith("{"):
        raise UserError(f"Line {number:,} is in sparse ARFF. Save the file with every value written out.")
    quote = re.search(r"""(?:^|[,\s])(['"])""", line) if "'" in line or '"' in line else None
    delimiter = "," if "," in line else "\t" if "\t" in line else " "
    try:
        [cells] = csv.reader(
            [line], delimiter=delimiter, quotechar=quote[1] if quote else "'", escapechar="\\", skipinitialspace=True
        )
    except csv.Error as error:
        raise UserError(f"Line {number:,} cannot be read: {error}.") from None
    if len(cells) < width or any(cells[width:]):
        raise UserError(f"Line {number:,} has {len(cells):,} cells, but the file declares {width:,} attributes.")
    return cells[:width]
