"""A network as LaTeX, a line for each node. The scaling is in the weights, so it takes raw values."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from neuro.data.encoder import CategoryInput, ClassTarget, Encoder, Input, NumberInput
from neuro.network.activations import ACTIVATIONS, IDENTITY
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Node
from neuro.network.pruning import prune
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.text.naming import node_names
from neuro.words import printable

_ESCAPES = {character: f"\\{character}" for character in "{}$&#%_"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": "'",
}
_FAR_FROM_ZERO = 5
_DAY = 86_400
_ISOLATE, _END_OF_ISOLATE = "\u2068", "\u2069"
_GOES_ON = r"&\qquad \cdots \text{ (this equation continues on the next page)}"
_MEMORY = r"(t-1) &\quad \text{marks the value at the step before, which is 0 at first}"

Equation = list[str]
"""Its rows in an `aligned` environment."""


class _Term(NamedTuple):
    """A slot's value is `slope` times what `tex` writes, plus `offset`."""

    tex: str
    slope: float = 1
    offset: float = 0


def as_text(words: str) -> str:
    """Return LaTeX that shows these words as they are."""
    one_line = " ".join(printable(words).split())
    escaped = "".join(_ESCAPES.get(character, character) for character in one_line)
    # Right-to-left letters would otherwise pull the numbers and signs around them into their own order.
    if any(unicodedata.bidirectional(character) in ("R", "AL", "AN") for character in one_line):
        escaped = f"{_ISOLATE}{escaped}{_END_OF_ISOLATE}"
    return f"\\text{{{escaped}}}"


def formula_pages(model: Model, *, digits: int, width: int, height: int) -> list[str]:
    """Return the body of an `aligned` environment for each page of at most `height` rows.

    Only an equation that is longer than a page is cut, and then both pages say so.
    """
    pages: list[list[str]] = []
    for equation in [*equations(model, digits=digits, width=width), *_gap_fills(model, digits, width)]:
        if pages and len(pages[-1]) + len(equation) <= height:
            pages[-1] += equation
            continue
        left = equation[0].partition(" &")[0]
        while len(equation) > height:
            pages.append([*equation[: height - 1], _GOES_ON])
            equation = [f"{left} &\\quad \\text{{(continued) }} \\cdots", *equation[height - 1 :]]
        pages.append(equation)
    return [" \\\\\n".join(rows) for rows in pages]


def equations(model: Model, *, digits: int, width: int) -> list[Equation]:
    """Return the equations of the exactly pruned network and of its functions. `width` is about in characters."""
    network = prune(model.network).network
    targets = model.encoder.targets
    terms = dict(enumerate(_input_terms(model.encoder), 1))
    terms |= {node: _Term(f"{name[0]}_{{{name[1:]}}}") for node, name in node_names(network).items()}
    remembered = network.remembered_ids
    terms |= {-node: _Term(f"{terms[node].tex}(t-1)") for node in remembered}
    nodes = network.nodes()
    written = []
    for place, node in enumerate(nodes, network.n_outputs - len(nodes)):
        left = terms[node.id].tex
        low, span = 0.0, 1.0
        bounds = None
        if place >= 0 and not isinstance(targets, ClassTarget):
            if node.id in remembered:  # Its memory is not in the target's units, so it needs a line of its own.
                written.append(_wrapped(f"{left} &=", _right_side(node, terms, low, span, digits), width))
                node = Node(node.id, IDENTITY, [(node.id, 1.0)])
            scale = targets.columns[place]
            left = as_text(scale.name)
            low, span = scale.low, scale.span
            if model.encoder.actions and model.encoder.actions.bounds:
                bounds = model.encoder.actions.bounds[place]
        pieces = _right_side(node, terms, low, span, digits)
        if bounds:
            pieces = _clipped("\n".join(pieces), *bounds).split("\n")
        written.append(_wrapped(f"{left} &=", pieces, width))
    if isinstance(targets, ClassTarget):
        written.append(_decision(targets, width))
    if remembered:
        written.append([_MEMORY])
    used = [ACTIVATIONS[code] for code in sorted(set(network.functions.tolist()))]
    return written + [[f"{_call(function.name)}(x) &= {function.tex}"] for function in used if function.tex]


def _gap_fills(model: Model, digits: int, width: int) -> list[Equation]:
    """What stands in for a missing cell of each column that the network reads. An observation has no gaps."""
    if model.encoder.actions:
        return []
    fills = [fill for column, _ in model.used_inputs if (fill := _gap_fill(column, digits))]
    if not fills:
        return []
    return [_wrapped(r"\text{if missing:} &\quad", _with_commas(fills), width)]


def _gap_fill(column: Input, digits: int) -> str | None:
    if isinstance(column, CategoryInput):
        if None in column.levels:
            return None  # A gap has an input of its own, which the equations show.
        if column.has_other and None not in column.unmarked:
            return f"[{as_text(column.labels[-1])}] = 1"
        return f"[{as_text(column.name)} = \\ldots] = 0"
    if column.is_date:
        moment = np.datetime_as_string(np.datetime64(round(column.fill), "s"), "auto")
        return f"{as_text(column.name)} = {as_text(str(moment).replace('T', ' '))}"
    fill = _signed(column.fill, _more_digits(digits, column.low, column.span))
    return f"{as_text(column.name)} = {fill.removeprefix('+ ')}"


def _more_digits(digits: int, low: float, span: float) -> int:
    """A range that lies far from zero needs more digits."""
    return digits + min(len(str(int(abs(low) / span))) - 1, 9)


def _with_commas(pieces: list[str]) -> list[str]:
    return [*(f"{piece},\\;" for piece in pieces[:-1]), pieces[-1]]


def _call(function: str) -> str:
    return f"\\operatorname{{{function.replace('_', '{-}')}}}"


def _input_terms(encoder: Encoder) -> Iterator[_Term]:
    for column in encoder.inputs:
        if isinstance(column, CategoryInput):
            yield from (_Term(f"[{as_text(label)}]") for label in column.labels)
        else:
            yield _number_term(column)


def _number_term(column: NumberInput) -> _Term:
    """A column far from zero, such as a year, is counted from its start, or rounding its weight would ruin the sum."""
    name = as_text(column.name)
    slope = 2 / column.span
    if column.is_date:
        start = column.low // _DAY * _DAY
        since = str(np.datetime64(int(start // _DAY), "D"))
        days = f"\\operatorname{{days}}({name} - {as_text(since)})"
        if column.bounds:
            days = _clipped(days, *((bound - start) / _DAY for bound in column.bounds))
        return _Term(days, slope * _DAY, slope * (start - column.low) - 1)
    if column.bounds:
        name = _clipped(name, *column.bounds)
    if abs(column.low) < _FAR_FROM_ZERO * column.span:
        return _Term(name, slope, -slope * column.low - 1)
    return _Term(f"({name} {_signed(-column.low, 15)})", slope, -1)


def _clipped(tex: str, low: float, high: float) -> str:
    lowest, highest = (_signed(bound, 12).removeprefix("+ ") for bound in (low, high))
    return f"{_call('clip')}({tex}, {lowest}, {highest})"


def _right_side(node: Node, terms: dict[int, _Term], low: float, span: float, digits: int) -> list[str]:
    """The pieces between which a line may break."""
    is_linear = node.function == IDENTITY
    factor = span if is_linear else 1
    links = [(terms[source], weight) for source, weight in node.links if source != BIAS]
    constant = factor * (dict(node.links).get(BIAS, 0) + sum(weight * term.offset for term, weight in links))
    if is_linear:
        constant += low
    pieces = [_product(_signed(factor * weight * term.slope, digits), term.tex) for term, weight in links]
    more = _more_digits(digits, low, span)
    if constant or not pieces:
        pieces.append(_signed(constant, more if is_linear else digits))
    pieces[0] = pieces[0].removeprefix("+ ")
    if not is_linear:
        stretch = f"{_signed(span, digits).removeprefix('+ ')}\\," if span != 1 else ""
        pieces[0] = f"{stretch}{_call(ACTIVATIONS[node.function].name)}({pieces[0]}"
        pieces[-1] += ")"
        if low:
            pieces.append(_signed(low, more))
    return pieces


def _product(number: str, tex: str) -> str:
    """A name that may show a digit at its left would seem to be part of the number, so a dot parts them."""
    if number in ("+ 1", "- 1"):
        return f"{number[0]} {tex}"
    if re.match(rf"\\text\{{[\d.{_ISOLATE}]", tex):
        return f"{number} \\cdot {tex}"
    return f"{number}\\,{tex}"


def _signed(number: float, digits: int) -> str:
    size = f"{abs(number):.0f}" if 10**digits <= abs(number) < 1e9 else f"{abs(number):.{digits}g}"
    return f"{'-' if number < 0 else '+'} " + re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", size)


def _decision(target: ClassTarget, width: int) -> Equation:
    classes = list(map(as_text, target.classes))
    if len(classes) == 2:
        pieces = [classes[1], f"\\text{{ if }} y_{{1}} > {THRESHOLD},", f"\\text{{ else }} {classes[0]}"]
    else:
        options = [f"{name}\\text{{ if }} y_{{{n}}}" for n, name in enumerate(classes, 1)]
        pieces = _with_commas([f"{options[0]}\\text{{ is largest}}", *options[1:]])
    return _wrapped(f"{as_text(target.name)} &=", pieces, width)


def _wrapped(start: str, pieces: list[str], width: int) -> Equation:
    lines = [start]
    used = 0
    for piece in pieces:
        length = len(re.sub(r"\\[a-z]+|[{}_^\\,]", "", piece))
        if used and used + length > width:
            lines.append(r"&\qquad")
            used = 0
        lines[-1] += f" {piece}"
        used += length
    return lines
