"""The decorators for compiled code.

Compiled code works on arrays that Python allocated. That lets it run without numba's reference counting, which
would otherwise cost more than the arithmetic whenever a tuple of arrays is passed along.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np

from neuro.jit.cache import CheckedCache

Function = TypeVar("Function", bound=Callable[..., Any])
Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""


def record_type(**fields: object) -> np.dtype:
    """Return the type of a record with these fields, each given as a NumPy type."""
    return np.dtype(list(fields.items()), align=True)


def new_record(kind: np.dtype, **values: Any) -> Record:
    """Return a record with these values, and zero in its other fields."""
    record = np.zeros(1, kind)[0]
    for name, value in values.items():
        record[name] = value
    return record


_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = CheckedCache(function)  # This is all that `cache=True` does, with numba's own class.
    return dispatcher


def compiled(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """Compile like `compiled`, but let loops add their terms in any order, so that they can be vectorised."""
    return numba.njit(no_cpython_wrapper=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Compile like `compiled`, and inline the function, because a call would cost as much as its body."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def expanded(function: Function) -> Function:
    """Paste a function into its callers before compiling. Only this way can it return a tuple that holds a record."""
    return numba.njit(inline="always", **_OPTIONS)(function)
