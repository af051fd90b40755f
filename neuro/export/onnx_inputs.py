"""The part of an ONNX export that encodes the user's columns."""

import re
from collections.abc import Iterable

import numpy as np
from onnx import TensorProto

from neuro.data.cells.format import GAPS, CellFormat
from neuro.data.cells.labels import TRUTH_WORDS, label_key, label_of_gap, labels_by_key, loose_key
from neuro.data.encoder import CategoryInput, NumberInput
from neuro.export.onnx_graph import Graph
from neuro.network.activations import LIMIT
from neuro.runs.model import Model

_SPACE = r"[\s\pZ]"
_NUMBER = re.compile(r"(-?)(\d+)(?:\.(\d+))?")


def encode_inputs(graph: Graph, model: Model) -> dict[int, str]:
    """Add the encoding to a graph, and return the name of each input slot that is in use."""
    values = {}
    for column, slots in model.used_inputs:
        format = model.formats[column.name]
        if isinstance(column, NumberInput):
            values[slots[0]] = _scaled(graph, column, format)
            continue
        patterns = _level_patterns(column, format)
        for slot, code in zip(slots, column.codes, strict=True):
            if not model.network.live_slots[slot]:
                continue
            if code >= 0:
                is_on = _matches(graph, column, [patterns[code]])
            else:
                is_on = graph.add("Not", _matches(graph, column, patterns))
            values[slot] = graph.add("Cast", is_on, to=TensorProto.FLOAT)
    return values


def _scaled(graph: Graph, column: NumberInput, format: CellFormat) -> str:
    is_gap = graph.add("IsNaN", column.name)
    for code in format.numeric_gap_codes:
        is_gap = graph.add("Or", is_gap, graph.add("Equal", column.name, np.float64(code)))
    value = graph.add("Where", is_gap, np.float64(column.fill), column.name)
    if column.bounds:
        value = graph.add("Clip", value, *map(np.float64, column.bounds))
    for operator, number in (("Sub", column.low), ("Div", column.span / 2), ("Sub", 1)):
        value = graph.add(operator, value, np.float64(number))
    return graph.add("Clip", graph.add("Cast", value, to=TensorProto.FLOAT), -LIMIT, LIMIT)


def _matches(graph: Graph, column: CategoryInput, patterns: Iterable[str]) -> str:
    return graph.add("RegexFullMatch", column.name, pattern=f"{_SPACE}*(?:{'|'.join(patterns)}){_SPACE}*")


def _level_patterns(column: CategoryInput, format: CellFormat) -> list[str]:
    """Return a pattern for each level, with the spellings that `read_labels` takes for it. ONNX cannot run Python."""
    known = [label for label in format.labels if label is not None]
    are_alone_loosely = set(labels_by_key(known, loose_key).values())
    are_alone = set(labels_by_key(known, str.lower).values())
    gaps = [_spaced(gap) for gap in GAPS if gap not in known]
    gaps += [f"(?i:{_loose(code) if _NUMBER.fullmatch(code) else _spaced(code)})" for code in format.gap_codes]
    patterns = []
    for level in (*column.levels, *column.unmarked):
        spellings = gaps.copy() if level == label_of_gap(format) else []
        if level in are_alone_loosely:
            spellings.append(f"(?i:{_spaced(level)}|{_loose(level)})")
        elif level in are_alone:
            spellings.append(f"(?i:{_spaced(level)}|{_spaced(label_key(level))})")
        elif level is not None:
            spellings.append(_spaced(level))
        patterns.append("|".join(spellings))
    return patterns


def _loose(label: str) -> str:
    key = loose_key(label)
    spellings = [*TRUTH_WORDS.get(key, ()), _spaced(key)]
    if number := _NUMBER.fullmatch(key):
        sign, whole, fraction = number.groups()
        spellings.append(rf"\+?{sign}0*{whole}" + (f"[.,]{fraction}0*" if fraction else "(?:[.,]0*)?"))
    return rf"'?(?:{'|'.join(spellings)})\.?(?: 00:00:00)?"


def _spaced(text: str) -> str:
    """Return a pattern for the text, with any spaces between its words."""
    words = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in text.split())
    return f"{_SPACE}+".join(words)
