"""Elementary functions, under NumPy's names, that write vector instructions instead of computing.

Calling an activation's formula on a `Vector` writes its machine code. The C library's `exp` or `sin` would take one
row at a time, so these are polynomials, good to a few float32 roundings.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numpy.polynomial import Chebyshev, Polynomial

LANES = 64
FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_MANTISSA_BITS = 23
_ROUNDER = 1.5 * 2**_MANTISSA_BITS  # Adding this rounds a float32 to a whole number, left in its lowest bits.


def _arithmetic(instruction: str, *, reflected: bool = False) -> Callable[["Vector", "Vector | float"], "Vector"]:
    def operate(self: "Vector", other: "Vector | float") -> "Vector":
        operands = (self.value, self.operand(other))
        return self.with_value(getattr(self.builder, instruction)(*(operands[::-1] if reflected else operands)))

    return operate


def _comparison(symbol: str) -> Callable[["Vector", "Vector | float"], "Vector"]:
    return lambda self, other: self.with_value(self.builder.fcmp_ordered(symbol, self.value, self.operand(other)))


@dataclass(frozen=True)
class Vector:
    """`LANES` float32 values, or the outcomes of comparing them, in a function that is being compiled."""

    builder: Any
    value: Any

    def with_value(self, value: Any) -> "Vector":
        """Return a vector for another LLVM value in the same function."""
        return Vector(self.builder, value)

    def operand(self, other: "Vector | float") -> Any:
        """Return the LLVM value of a vector, or of a number repeated in every lane."""
        return other.value if isinstance(other, Vector) else ir.Constant(FLOATS, [float(other)] * LANES)

    def call(self, intrinsic: str, *others: "Vector | float") -> "Vector":
        """Apply the LLVM intrinsic of this name."""
        arguments = [self.value, *map(self.operand, others)]
        signature = ir.FunctionType(FLOATS, [FLOATS] * len(arguments))
        function = cgutils.get_or_insert_function(self.builder.module, signature, f"llvm.{intrinsic}.v{LANES}f32")
        return self.with_value(self.builder.call(function, arguments))

    def on_bits(self, instruction: str, other: "Vector | int") -> "Vector":
        """Apply an integer instruction to the bit patterns."""
        builder = self.builder
        is_vector = isinstance(other, Vector)
        right = (
            builder.bitcast(self.operand(other), _INTEGERS) if is_vector else ir.Constant(_INTEGERS, [other] * LANES)
        )
        result = getattr(builder, instruction)(builder.bitcast(self.value, _INTEGERS), right)
        return self.with_value(builder.bitcast(result, FLOATS))

    def __neg__(self) -> "Vector":
        return self.with_value(self.builder.fneg(self.value))

    def __abs__(self) -> "Vector":
        return self.call("fabs")

    def __invert__(self) -> "Vector":
        return self.with_value(self.builder.not_(self.value))

    __and__, __or__ = _arithmetic("and_"), _arithmetic("or_")
    __add__, __radd__ = _arithmetic("fadd"), _arithmetic("fadd", reflected=True)
    __sub__, __rsub__ = _arithmetic("fsub"), _arithmetic("fsub", reflected=True)
    __mul__, __rmul__ = _arithmetic("fmul"), _arithmetic("fmul", reflected=True)
    __truediv__, __rtruediv__ = _arithmetic("fdiv"), _arithmetic("fdiv", reflected=True)
    __lt__, __gt__, __ge__ = _comparison("<"), _comparison(">"), _comparison(">=")


def where(condition: Vector, chosen: Vector | float, otherwise: Vector | float) -> Vector:
    """Return `chosen` in the lanes where the condition holds, and `otherwise` in the others."""
    selected = condition.builder.select(condition.value, condition.operand(chosen), condition.operand(otherwise))
    return condition.with_value(selected)


def minimum(x: Vector, bound: Vector | float) -> Vector:
    """Return the smaller of x and the bound."""
    return where(x < bound, x, bound)


def maximum(x: Vector, bound: Vector | float) -> Vector:
    """Return the larger of x and the bound."""
    return where(x > bound, x, bound)


def clip(x: Vector, low: float, high: float) -> Vector:
    """Return x, limited to the range from `low` to `high`."""
    return minimum(maximum(x, low), high)


def zeros_like(x: Vector) -> Vector:
    """Return 0 in every lane."""
    return x.with_value(x.operand(0))


def floor(x: Vector) -> Vector:
    """Return the largest whole number that is at most x."""
    return x.call("floor")


def take(table: Any, index: Vector) -> Vector:
    """Return the element at each lane's index, of numba's structure for a flat float32 array. Indices are clipped."""
    builder = index.builder
    last = builder.uitofp(builder.sub(table.nitems, table.nitems.type(1)), ir.FloatType())
    inside = minimum(maximum(index, 0), index.with_value(broadcast(builder, last)))
    indices = builder.fptosi(inside.value, _INTEGERS)
    taken = cgutils.alloca_once(builder, FLOATS)
    positions = cgutils.alloca_once_value(builder, indices)
    with cgutils.for_range(builder, cgutils.intp_t(LANES)) as lane:
        position = builder.load(builder.gep(builder.bitcast(positions, cgutils.int32_t.as_pointer()), [lane.index]))
        element = builder.load(builder.gep(table.data, [position]))
        builder.store(element, builder.gep(builder.bitcast(taken, ir.FloatType().as_pointer()), [lane.index]))
    return index.with_value(builder.load(taken))


def broadcast(builder: Any, number: Any) -> Any:
    """Return the LLVM value that has one float32 value in every lane."""
    first = builder.insert_element(FLOATS(None), number, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def iterate(count: int, function: Callable[..., Sequence[Vector]], values: Sequence[Vector]) -> list[Vector]:
    """Apply a function to its own results this many times. Unlike a Python loop, this writes its code only once."""
    builder = values[0].builder
    places = [cgutils.alloca_once_value(builder, value.value) for value in values]
    with cgutils.for_range(builder, cgutils.intp_t(count)):
        results = function(*(Vector(builder, builder.load(place)) for place in places))
        for result, place in zip(results, places, strict=True):
            builder.store(result.value, place)
    return [Vector(builder, builder.load(place)) for place in places]


def sqrt(x: Vector) -> Vector:
    """Return the square root."""
    return x.call("sqrt")


def multiply_add(x: Vector, factor: Vector | float, addend: Vector | float) -> Vector:
    """Return `x * factor + addend`, in one instruction where the processor has it."""
    return x.call("fmuladd", factor, addend)


def _approximate(x: Vector, function: Callable[[Any], Any], low: float, high: float, degree: int) -> Vector:
    """Evaluate at x the polynomial that interpolates `function` on [low, high]."""
    polynomial = Chebyshev.interpolate(function, degree, domain=[low, high]).convert(kind=Polynomial)
    *lower, highest = np.asarray(polynomial.coef, float).tolist()
    total: Vector | float = highest
    for coefficient in reversed(lower):
        total = multiply_add(x, total, coefficient)
    assert isinstance(total, Vector)
    return total


def _approximate_odd(x: Vector, function: Callable[[Any], Any], reach: float, degree: int) -> Vector:
    return x * _approximate(x * x, lambda square: function(np.sqrt(square)) / np.sqrt(square), 0, reach**2, degree)


def exp(x: Vector) -> Vector:
    """Return the exponential, for |x| up to 80."""
    rounded = multiply_add(x, 1 / math.log(2), _ROUNDER)
    rest = multiply_add(rounded - _ROUNDER, -math.log(2), x)
    ratio = _approximate(rest, lambda r: np.expm1(r) / r, -0.35, 0.351, 4)
    return multiply_add(rest, ratio, 1).on_bits("add", rounded.on_bits("shl", _MANTISSA_BITS))


def log(x: Vector) -> Vector:
    """Return the natural logarithm, for positive x."""
    root_half = x.with_value(x.operand(math.sqrt(0.5)))
    exponent_bits = x.on_bits("sub", root_half).on_bits("ashr", _MANTISSA_BITS)
    mantissa = x.on_bits("sub", exponent_bits.on_bits("shl", _MANTISSA_BITS))
    exponent = exponent_bits.on_bits("add", x.with_value(x.operand(_ROUNDER))) - _ROUNDER
    half_log = _approximate_odd((mantissa - 1) / (mantissa + 1), np.arctanh, 0.172, 3)
    return multiply_add(exponent, math.log(2), 2 * half_log)


def _shifted_sine(x: Vector, half_turns: float) -> Vector:
    """Return sin(x + half_turns × π)."""
    rounded = multiply_add(x, 1 / math.pi, half_turns) + _ROUNDER
    multiple = rounded - _ROUNDER - half_turns
    rough_pi = float(np.float32(math.pi))
    rest = multiply_add(multiple, rough_pi - math.pi, multiply_add(multiple, -rough_pi, x))
    return _approximate_odd(rest, np.sin, 1.7, 5).on_bits("xor", rounded.on_bits("shl", 31))


def sin(x: Vector) -> Vector:
    """Return the sine."""
    return _shifted_sine(x, 0)


def cos(x: Vector) -> Vector:
    """Return the cosine."""
    return _shifted_sine(x, 0.5)


def sin_and_cos_of_small(x: Vector) -> tuple[Vector, Vector]:
    """Return the sine and the cosine, for |x| up to 0.8. They take a third of the work of `sin` and `cos`."""
    return _approximate_odd(x, np.sin, 0.8, 3), _approximate(x * x, lambda square: np.cos(np.sqrt(square)), 0, 0.64, 3)


def arctan(x: Vector) -> Vector:
    """Return the inverse tangent."""
    steep = abs(x) > 1
    angle = _approximate_odd(where(steep, 1 / abs(x), abs(x)), np.arctan, 1, 8)
    return where(steep, math.pi / 2 - angle, angle).call("copysign", x)


def arcsin(x: Vector) -> Vector:
    """Return the inverse sine, for x from -1 to 1."""
    return arctan(x / sqrt((1 - x) * (1 + x)))


def arccos(x: Vector) -> Vector:
    """Return the inverse cosine, for x from -1 to 1."""
    return math.pi / 2 - arcsin(x)
