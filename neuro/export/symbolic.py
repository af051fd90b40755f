"""A network as SymPy expressions in the columns' names and units."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import sympy

from neuro.data.encoder import ClassTarget, Encoder, NumberInput, as_numbers
from neuro.data.names import distinct_names
from neuro.errors import UserError
from neuro.export.tracing import trace
from neuro.network.activations import ACTIVATIONS, IDENTITY, LIMIT, Activation
from neuro.network.evaluator import THRESHOLD
from neuro.network.graph import Network
from neuro.network.pruning import prune
from neuro.network.rows import BIAS
from neuro.runs.model import Model
from neuro.views.text.naming import node_names

Definitions = dict[sympy.Dummy, sympy.Expr]

MAX_TERMS = 200_000
"""A formula repeats a node wherever it is read, so it can be vastly larger than its network."""

_FARTHEST_INPUT = 100
"""As scaled. A node's clamp is written only if inputs up to this size could reach it."""
_UNDERFLOW = -40
"""The activations keep exponents above this only so that single precision stays fast."""


def _unevaluated(function: Callable[..., Any]) -> Callable[..., Any]:
    """SymPy would otherwise rewrite it for complex numbers, as in `exp(re(x))`."""
    return lambda *operands: function(*operands, evaluate=False)


_sign, _largest, _smallest = map(_unevaluated, (sympy.sign, sympy.Max, sympy.Min))


def _maximum(value: Any, other: Any) -> Any:
    return value if other == _UNDERFLOW else _largest(value, other)


def _clipped(value: Any, low: float, high: float) -> Any:
    return _smallest(_largest(value, low), high)


def _is_positive(value: Any) -> Any:
    """Conditions are 1 or 0, because SymPy multiplies out a Piecewise in the condition of another."""
    return _largest(0, _sign(value))


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "add": lambda left, right: left + right,
    "subtract": lambda left, right: left - right,
    "multiply": lambda left, right: left * right,
    "divide": lambda left, right: left / right,
    "negative": lambda value: -value,
    "greater": lambda left, right: _is_positive(left - right),
    "less": lambda left, right: _is_positive(right - left),
    "greater_equal": lambda left, right: 1 - _is_positive(right - left),
    "where": lambda condition, if_true, if_false: condition * if_true + (1 - condition) * if_false,
    "maximum": _maximum,
    "minimum": _smallest,
    "clip": lambda value, low, high: _smallest(_maximum(value, low), high),
    "zeros_like": lambda value: sympy.S.Zero,
    "abs": _unevaluated(sympy.Abs),
    "arcsin": _unevaluated(sympy.asin),
    "arccos": _unevaluated(sympy.acos),
    "arctan": _unevaluated(sympy.atan),
    **{name: _unevaluated(getattr(sympy, name)) for name in ("exp", "log", "sqrt", "sin", "cos")},
}


def formulas(model: Model) -> dict[str, sympy.Expr]:
    """Return an expression for each target. For classes, it gives the position of the predicted class.

    A symbol such as h1(t-1) is a node's value at the step before. The entry h1(t) gives its next value.
    """
    network, encoder = prune(model.network).network, model.encoder
    remembered = network.remembered_ids
    names = [node_names(network)[node] for node in remembered]
    symbols = distinct_names([*encoder.input_labels, *(f"{name}(t-1)" for name in names)])[network.n_inputs :]
    memories = dict(zip(remembered, map(sympy.Symbol, symbols), strict=True))
    values, definitions = _node_values(network, _scaled_inputs(encoder), memories)
    outputs = [values[node] for node in network.node_ids[-network.n_outputs :].tolist()]
    expressions = [*_targets(encoder, outputs), *(values[node] for node in remembered)]
    keys = distinct_names([*encoder.target_names, *(f"{name}(t)" for name in names)])
    return dict(zip(keys, _written_out(expressions, definitions), strict=True))


def _targets(encoder: Encoder, outputs: Sequence[sympy.Expr]) -> list[sympy.Expr]:
    if isinstance(encoder.targets, ClassTarget):
        return [_class_position(outputs)]
    scaled = zip(encoder.targets.columns, outputs, strict=True)
    values = [_number(scale.low) + _number(scale.span) * output for scale, output in scaled]
    if encoder.actions and encoder.actions.bounds:
        return [_clipped(value, *bounds) for value, bounds in zip(values, encoder.actions.bounds, strict=True)]
    return values


def symbol_values(model: Model, inputs: pd.DataFrame) -> pd.DataFrame:
    """Return what the formula's symbols stand for in rows that have been read, with their gaps filled."""
    names, values = _symbol_names(model.encoder), {}
    for column, slots in model.used_inputs:
        if isinstance(column, NumberInput):
            numbers = as_numbers(inputs[column.name])
            values[names[slots.start - 1]] = np.where(np.isnan(numbers), column.fill, numbers)
        else:
            for slot, is_level in zip(slots, column.encode(inputs[column.name]), strict=True):
                values[names[slot - 1]] = is_level.astype(float)
    return pd.DataFrame(values, inputs.index)


def _symbol_names(encoder: Encoder) -> list[str]:
    return distinct_names(encoder.input_labels)


def _number(value: float) -> sympy.Expr:
    return sympy.Integer(int(value)) if value in (-1, 0, 1) else sympy.Float(value)


def _scaled_inputs(encoder: Encoder) -> list[sympy.Expr]:
    inputs = [sympy.Symbol(name) for name in _symbol_names(encoder)]
    for column, slots in encoder.slots:
        if isinstance(column, NumberInput):
            value = inputs[slots.start - 1]
            if column.bounds:
                value = _clipped(value, *column.bounds)
            inputs[slots.start - 1] = (value - _number(column.low)) * _number(2 / column.span) - 1
    return inputs


def _node_values(
    network: Network, inputs: Sequence[sympy.Expr], memories: dict[int, sympy.Expr]
) -> tuple[dict[int, sympy.Expr], Definitions]:
    """Return the values by id, with a placeholder for each node that is not linear, and those nodes' definitions."""
    values = {BIAS: sympy.S.One} | dict(enumerate(inputs, 1))
    reaches = dict.fromkeys(values, float(_FARTHEST_INPUT)) | {BIAS: 1.0}
    nodes = network.nodes()
    for node in nodes:
        if node.id in memories:
            values[-node.id] = memories[node.id]
            reaches[-node.id] = _largest_output(ACTIVATIONS[node.function], LIMIT)
    definitions = {}
    for node in nodes:
        total = sympy.Add(*(_number(weight) * values[source] for source, weight in node.links))
        reach = sum(abs(weight) * reaches[source] for source, weight in node.links)
        if reach > LIMIT:
            total = _clipped(total, -LIMIT, LIMIT)
        activation = ACTIVATIONS[node.function]
        reaches[node.id] = _largest_output(activation, min(reach, LIMIT))
        if node.function == IDENTITY and reach <= LIMIT:
            values[node.id] = total
        else:
            values[node.id] = sympy.Dummy()
            definitions[values[node.id]] = _applied(activation, total)
    return values, definitions


def _written_out(expressions: Sequence[sympy.Expr], definitions: Definitions) -> list[sympy.Expr]:
    """Replace the placeholders. SymPy must not evaluate here: on a deep network that would take hours."""
    sizes: dict[sympy.Basic, int] = {}
    for placeholder, definition in definitions.items():
        sizes[placeholder] = _size(definition, sizes)
    if sum(_size(expression, sizes) for expression in expressions) > MAX_TERMS:
        raise UserError(
            f"Written as one expression, this network has over {MAX_TERMS:,} terms. Prune it, choose a smaller one, "
            "or export it as latex, which has a line for each node."
        )
    whole: Definitions = {}
    with sympy.evaluate(False):
        for placeholder, definition in definitions.items():
            whole[placeholder] = definition.xreplace(whole)
        return [expression.xreplace(whole) for expression in expressions]


def _applied(activation: Activation, argument: sympy.Expr) -> sympy.Expr:
    if activation.name == "tanh":  # The table spells it out, for the engine's sake.
        return sympy.tanh(argument, evaluate=False)
    results = {"x": argument}

    def emit(operation: str, *operands: str | float) -> str:
        name = f"step {len(results)}"
        values = (results[operand] if isinstance(operand, str) else _constant(operand) for operand in operands)
        results[name] = _OPERATIONS[operation](*values)
        return name

    return results[trace(activation.formula, "x", emit)]


def _constant(value: float) -> sympy.Expr:
    return sympy.Integer(int(value)) if value == int(value) else sympy.Float(value)


def _largest_output(activation: Activation, reach: float) -> float:
    """Every function is largest at an end of its range, or at a pole."""
    sums = np.clip([-reach, -np.pi / 2, 0, np.pi / 2, reach], -reach, reach)
    return float(np.abs(activation.formula(np, sums)).max())


def _size(expression: sympy.Basic, known: dict[sympy.Basic, int]) -> int:
    if expression not in known:
        known[expression] = 1 + sum(_size(part, known) for part in expression.args)
    return known[expression]


def _class_position(outputs: Sequence[sympy.Expr]) -> sympy.Expr:
    if len(outputs) == 1:
        conditions = [sympy.Le(outputs[0], THRESHOLD, evaluate=False)]
    else:
        conditions = [
            sympy.Ge(output, _largest(*outputs[position + 1 :]), evaluate=False)
            for position, output in enumerate(outputs[:-1])
        ]
    return sympy.Piecewise(*enumerate([*conditions, True]), evaluate=False)
