"""`Lanes`: a numba value that holds one number for each of `LANES` rows, in vector registers.

numba's own vectoriser sends every partial sum through memory, and falls back to scalar code on short tables.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from neuro.jit import vector_math
from neuro.jit.vector_math import FLOATS, LANES, Vector

Lanes: TypeAlias = Any
_CACHE_LINE = 64


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES_TYPE = _LanesType()
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, FLOATS))


def allocate(*shape: int) -> np.ndarray:
    """Return zeros of shape (*shape, LANES), aligned so that no vector straddles two cache lines."""
    size = int(np.prod(shape)) * LANES
    padded = np.zeros(size + _CACHE_LINE // 4, np.float32)
    start = -padded.ctypes.data % _CACHE_LINE // 4
    return padded[start : start + size].reshape(*shape, LANES)


def primitive(result: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make a function that writes instructions callable from compiled code, where it returns the type `result`.

    It receives the builder, then its arguments: floats and lanes as `Vector`s, arrays as the address of their data, and
    integers as they are. Compiled code calls it without the builder, as in `load(array, row)`.
    """

    def register(write: Callable[..., Any]) -> Callable[..., Any]:
        type_callable(write)(lambda context: _any_arguments(write.__code__.co_argcount - 1, result))

        @lower_builtin(write, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [_argument(context, builder, *pair) for pair in zip(signature.args, values, strict=True)]
            outcome = write(builder, *arguments)
            if outcome is None:
                return context.get_dummy_value()
            return outcome.value if isinstance(outcome, Vector) else outcome

        return write

    return register


def _any_arguments(count: int, result: Any) -> Any:
    """Return a typing function of `count` parameters. numba reads them, so it cannot take `*arguments`."""
    return [lambda a: result, lambda a, b: result, lambda a, b, c: result][count - 1]


def _argument(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return builder.bitcast(context.make_array(kind)(context, builder, value).data, FLOATS.as_pointer())
    if isinstance(kind, types.Integer):
        return context.cast(builder, value, kind, types.intp)
    if isinstance(kind, types.Float):
        value = vector_math.broadcast(builder, context.cast(builder, value, kind, types.float32))
    return Vector(builder, value)


@primitive(LANES_TYPE)
def load(builder: Any, array: Any, row: Any) -> Vector:
    """Read one row of a contiguous (rows, LANES) array."""
    return Vector(builder, builder.load(builder.gep(array, [row]), align=4))


@primitive(types.none)
def store(builder: Any, array: Any, row: Any, lanes: Vector) -> None:
    """Write one row of a contiguous (rows, LANES) array."""
    builder.store(lanes.value, builder.gep(array, [row]), align=4)


@primitive(types.float64)
def total(builder: Any, lanes: Vector) -> Any:
    """Return the sum of the lanes, added in pairs."""
    value = lanes.value
    width = LANES
    while width > 1:
        width //= 2
        halves = [ir.VectorType(cgutils.int32_t, width)(list(range(start, start + width))) for start in (0, width)]
        value = builder.fadd(*(builder.shuffle_vector(value, value, half) for half in halves))
    return builder.fpext(builder.extract_element(value, cgutils.int32_t(0)), ir.DoubleType())


@primitive(LANES_TYPE)
def repeated(builder: Any, number: Vector) -> Vector:
    """Return the same float in every lane."""
    return number


@primitive(LANES_TYPE)
def multiply_add(builder: Any, x: Vector, factor: Vector, addend: Vector) -> Vector:
    """Return `x * factor + addend`, in one instruction where the processor has it."""
    return vector_math.multiply_add(x, factor, addend)


@primitive(LANES_TYPE)
def magnitude(builder: Any, x: Vector) -> Vector:
    """Return each lane's absolute value."""
    return abs(x)


@primitive(LANES_TYPE)
def larger(builder: Any, x: Vector, y: Vector) -> Vector:
    """Return the larger of x and y in each lane."""
    return vector_math.maximum(x, y)


@primitive(LANES_TYPE)
def exceeds(builder: Any, x: Vector, y: Vector) -> Vector:
    """Return 1 where x > y, and 0 elsewhere."""
    return vector_math.where(x > y, 1, 0)


@primitive(LANES_TYPE)
def exponential(builder: Any, x: Vector) -> Vector:
    """Return exp(x), for x up to 0. Results stay large enough that their squares are not denormal."""
    return vector_math.exp(vector_math.maximum(x, -30))


@primitive(LANES_TYPE)
def logarithm(builder: Any, x: Vector) -> Vector:
    """Return the natural logarithm, for positive x."""
    return vector_math.log(x)


@primitive(LANES_TYPE)
def square_root(builder: Any, x: Vector) -> Vector:
    """Return each lane's square root."""
    return vector_math.sqrt(x)


def _register_operator(operation: Callable[[Any, Any], Any]) -> None:
    type_callable(operation)(lambda context: lambda left, right: LANES_TYPE if LANES_TYPE in (left, right) else None)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return operation(
            *(_argument(context, builder, *pair) for pair in zip(signature.args, values, strict=True))
        ).value

    for kinds in ((_LanesType, _LanesType), (_LanesType, types.Float), (types.Float, _LanesType)):
        lower_builtin(operation, *kinds)(lower)


for _operation in (operator.add, operator.sub, operator.mul, operator.truediv):
    _register_operator(_operation)
