"""The decorators for compiled code, and where that code is cached.

Compiled code works on arrays that Python allocated. That lets it run without numba's reference counting, which
would otherwise cost more than the arithmetic whenever a tuple of arrays is passed along.
"""

import hashlib
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numba
import numpy as np
import platformdirs

from neuro.paths import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])
Record: TypeAlias = Any
"""One element of a structured array. Compiled code reads and writes its fields as attributes."""


def record_type(**fields: object) -> np.dtype:
    return np.dtype(list(fields.items()), align=True)


def new_record(kind: np.dtype, **values: Any) -> Record:
    record = np.zeros(1, kind)[0]
    for name, value in values.items():
        record[name] = value
    return record


def _source_digest() -> str:
    digest = hashlib.sha256()
    for folder in ("network", "algorithms"):
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


# numba does not notice an edit to a callee in another file, so any edit moves the whole cache.
CACHE_FOLDER = platformdirs.user_cache_path("neuro", appauthor=False) / "compiled" / _source_digest()
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry_point(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # The folder is read while decorating. Restoring it leaves the caller's own numba code where it was.
    previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(CACHE_FOLDER)
    try:
        return numba.njit(nogil=True, cache=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = previous


def compiled(function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def summing(function: Function) -> Function:
    """Like `compiled`, for a plain loop that may add its terms in any order, so that it can be vectorised."""
    return numba.njit(no_cpython_wrapper=True, fastmath={"reassoc", "contract"}, **_OPTIONS)(function)


def inlined(function: Function) -> Function:
    """Like `compiled`, for a function whose call would cost as much as its body."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


def expanded(function: Function) -> Function:
    """Paste a function into its callers before compiling. Only this way can it return a tuple that holds a record."""
    return numba.njit(inline="always", **_OPTIONS)(function)
