"""The activation table: everything that is known about each function.

A formula takes `m`, a module of elementary functions with NumPy's names, and the node's sum. With `numpy` it
computes; with `vector_math` it writes the engine's machine code; with an export's own it writes Python or ONNX.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

LIMIT = 1e6
"""A node's sum is clamped to ±LIMIT and no function goes far past that, so no network overflows or gives NaN."""


@dataclass(frozen=True)
class Activation:
    """An activation function: its formula and slope, and how it is named and drawn."""

    name: str
    label: str
    family: str
    colour: str
    text: str
    """Its formula in plain text."""
    formula: Callable[[Any, Any], Any]
    slope: Callable[[Any, Any, Any], Any]
    """The derivative, given `m`, the sum x and the output y."""
    reach: float = 4.0
    """Its picture shows x from -reach to reach."""
    tex: str = ""
    """Its definition in LaTeX, unless its name says it all."""


def _exp(m: Any, x: Any, highest: float = 40) -> Any:
    # Below -40, squares of the result would be denormal numbers, which many processors handle slowly.
    return m.exp(m.clip(x, -40, highest))


def _exp_of_negative(m: Any, exponent: Any) -> Any:
    return m.exp(m.maximum(exponent, -40))


def _divide(m: Any, dividend: Any, divisor: Any) -> Any:
    """Divide, keeping the divisor away from zero."""
    return dividend / m.where(abs(divisor) < 1 / LIMIT, 1 / LIMIT, divisor)


def _sinc(m: Any, x: Any) -> Any:
    return m.where(abs(x) < 1 / LIMIT, 1.0, _divide(m, m.sin(x), x))


def _arcsin_slope(m: Any, x: Any) -> Any:
    return m.where(abs(x) < 1, 1 / m.sqrt(m.maximum(1 - x * x, 1 / LIMIT)), 0.0)


# fmt: off
ACTIVATIONS = (
    Activation("step", "Step", "steps", "#E6C229", "1 if x > 0, else 0",
               lambda m, x: m.where(x > 0, 1.0, 0.0),
               lambda m, x, y: m.zeros_like(x),
               tex=r"[x > 0]"),
    Activation("heaviside", "Heaviside step", "steps", "#F0DC78", "1 if x ≥ 0, else 0",
               lambda m, x: m.where(x >= 0, 1.0, 0.0),
               lambda m, x, y: m.zeros_like(x),
               tex=r"[x \ge 0]"),
    Activation("relu", "ReLU", "ramps", "#C2305F", "max(x, 0)",
               lambda m, x: m.maximum(x, 0),
               lambda m, x, y: m.where(x > 0, 1.0, 0.0),
               tex=r"\max(x, 0)"),
    Activation("leaky_relu", "Leaky ReLU", "ramps", "#DB5A83", "max(x, 0.01x)",
               lambda m, x: m.maximum(x, 0.01 * x),
               lambda m, x, y: m.where(x > 0, 1.0, 0.01),
               tex=r"\max(x, 0.01x)"),
    Activation("softplus", "SoftPlus", "ramps", "#EC8BAA", "ln(1 + exp(x))",
               lambda m, x: m.maximum(x, 0) + m.log(1 + _exp_of_negative(m, -abs(x))),
               lambda m, x, y: 1 - _exp_of_negative(m, -y),
               tex=r"\ln(1 + e^x)"),
    Activation("bent_identity", "Bent identity", "ramps", "#F4B3C7", "(√(x² + 1) − 1) / 2 + x",
               lambda m, x: (m.sqrt(x * x + 1) - 1) * 0.5 + x,
               lambda m, x, y: 0.5 * x / m.sqrt(x * x + 1) + 1,
               tex=r"(\sqrt{x^2 + 1} - 1) / 2 + x"),
    Activation("exp", "Exponential", "ramps", "#9C2350", "exp(x)",
               lambda m, x: _exp(m, x, highest=14),
               lambda m, x, y: m.where(x < 14, y, 0.0), reach=2),
    Activation("sigmoid", "Sigmoid", "S-curves", "#3DB883", "1 / (1 + exp(−4.9x))",
               lambda m, x: 1 / (1 + _exp(m, -4.9 * x)),
               lambda m, x, y: 4.9 * y * (1 - y), reach=1.5,
               tex=r"1 / (1 + e^{-4.9x})"),
    Activation("logistic", "Logistic", "S-curves", "#7BD3A8", "1 / (1 + exp(−x))",
               lambda m, x: 1 / (1 + _exp(m, -x)),
               lambda m, x, y: y * (1 - y),
               tex=r"1 / (1 + e^{-x})"),
    Activation("tanh", "Tanh", "S-curves", "#1E8C5E", "tanh(x)",
               lambda m, x: 2 / (1 + _exp(m, -2 * x)) - 1,
               lambda m, x, y: 1 - y * y),
    Activation("arctan", "Inverse tangent", "S-curves", "#17704C", "arctan(x)",
               lambda m, x: m.arctan(x),
               lambda m, x, y: 1 / (1 + x * x)),
    Activation("softsign", "SoftSign", "S-curves", "#ABE4C6", "x / (1 + |x|)",
               lambda m, x: x / (1 + abs(x)),
               lambda m, x, y: (1 - abs(y)) * (1 - abs(y)),
               tex=r"x / (1 + |x|)"),
    Activation("gaussian", "Gaussian", "bumps", "#7C4DCC", "exp(−x² / 2)",
               lambda m, x: _exp_of_negative(m, -0.5 * x * x),
               lambda m, x, y: -x * y,
               tex=r"e^{-x^2 / 2}"),
    Activation("scaled_gaussian", "Scaled Gaussian", "bumps", "#A47FE3", "exp(−x²)",
               lambda m, x: _exp_of_negative(m, -x * x),
               lambda m, x, y: -2 * x * y,
               tex=r"e^{-x^2}"),
    Activation("sinc", "Sinc", "bumps", "#C9B2F0", "sin(x) / x",
               _sinc,
               lambda m, x, y: m.where(abs(x) < 0.03, x / -3, _divide(m, m.cos(x) - y, x)), reach=10,
               tex=r"\sin(x) / x"),
    Activation("sin", "Sine", "waves", "#17A2AE", "sin(x)",
               lambda m, x: m.sin(x),
               lambda m, x, y: m.cos(x)),
    Activation("cos", "Cosine", "waves", "#5FCBD3", "cos(x)",
               lambda m, x: m.cos(x),
               lambda m, x, y: -m.sin(x), reach=5),
    Activation("arcsin", "Inverse sine", "waves", "#0F7780", "arcsin(x), x clamped to ±1",
               lambda m, x: m.arcsin(m.clip(x, -1, 1)),
               lambda m, x, y: _arcsin_slope(m, x), reach=1.4,
               tex=r"\sin^{-1} \min(\max(x, -1), 1)"),
    Activation("arccos", "Inverse cosine", "waves", "#A3E2E6", "arccos(x), x clamped to ±1",
               lambda m, x: m.arccos(m.clip(x, -1, 1)),
               lambda m, x, y: -_arcsin_slope(m, x), reach=1.4,
               tex=r"\cos^{-1} \min(\max(x, -1), 1)"),
    Activation("tan", "Tangent", "poles", "#7A6248", "tan(x)",
               lambda m, x: _divide(m, m.sin(x), m.cos(x)),
               lambda m, x, y: 1 + y * y, reach=3),
    Activation("cot", "Cotangent", "poles", "#9A8164", "1 / tan(x)",
               lambda m, x: _divide(m, m.cos(x), m.sin(x)),
               lambda m, x, y: -1 - y * y, reach=3),
    Activation("sec", "Secant", "poles", "#B8A386", "1 / cos(x)",
               lambda m, x: _divide(m, 1, m.cos(x)),
               lambda m, x, y: y * y * m.sin(x)),
    Activation("csc", "Cosecant", "poles", "#D5C6AE", "1 / sin(x)",
               lambda m, x: _divide(m, 1, m.sin(x)),
               lambda m, x, y: -y * y * m.cos(x), reach=3),
    Activation("identity", "Identity", "plain", "#6B7385", "x",
               lambda m, x: x,
               lambda m, x, y: m.zeros_like(x) + 1),
    Activation("zero", "Zero", "plain", "#BEC3CE", "0",
               lambda m, x: m.zeros_like(x),
               lambda m, x, y: m.zeros_like(x)),
)
# fmt: on

CODES = {activation.name: code for code, activation in enumerate(ACTIVATIONS)}
"""Each function's place in the table. Networks hold these codes; settings and files hold the names."""

IDENTITY = CODES["identity"]
ZERO = CODES["zero"]
HA_NEAT_POOL = ("step", "relu", "sigmoid", "gaussian")
VAFNN_POOL = (
    *("logistic", "tanh", "sin", "cos", "tan", "csc", "sec", "cot", "exp", "heaviside", "arctan", "arcsin", "arccos"),
    *("softsign", "relu", "leaky_relu", "softplus", "bent_identity", "sinc", "scaled_gaussian", "zero", "identity"),
)
