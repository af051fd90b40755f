"""Running an activation's formula on symbols, so that every export gets it from the one table."""

from collections.abc import Callable
from typing import Any

Emit = Callable[..., str]
"""Given an operation's NumPy name and its operands, which are names or numbers, it returns the result's name."""


def _operator(name: str, *, reflected: bool = False) -> Callable[..., "Symbol"]:
    def apply(self: "Symbol", *others: Any) -> "Symbol":
        operands = (*others, self) if reflected else (self, *others)
        return getattr(self.module, name)(*operands)

    return apply


class Symbol:
    """A named value. Arithmetic on it emits an operation, and gives the symbol of the result."""

    def __init__(self, module: "Tracer", name: str) -> None:
        self.module = module
        self.name = name

    __add__, __radd__ = _operator("add"), _operator("add", reflected=True)
    __sub__, __rsub__ = _operator("subtract"), _operator("subtract", reflected=True)
    __mul__, __rmul__ = _operator("multiply"), _operator("multiply", reflected=True)
    __truediv__, __rtruediv__ = _operator("divide"), _operator("divide", reflected=True)
    __lt__, __gt__, __ge__ = _operator("less"), _operator("greater"), _operator("greater_equal")
    __neg__, __abs__ = _operator("negative"), _operator("abs")


class Tracer:
    """A stand-in for NumPy, whose functions emit operations."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit

    def __getattr__(self, operation: str) -> Callable[..., Symbol]:
        def apply(*operands: Any) -> Symbol:
            names = (operand.name if isinstance(operand, Symbol) else operand for operand in operands)
            return Symbol(self, self._emit(operation, *names))

        return apply


def trace(formula: Callable[[Any, Any], Any], argument: str, emit: Emit) -> str:
    """Emit a formula's operations on the named argument, and return the name of its result."""
    module = Tracer(emit)
    return formula(module, Symbol(module, argument)).name
