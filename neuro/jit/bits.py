"""Single machine instructions that numba does not offer."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from neuro.jit.decorators import inlined


@intrinsic
def count_bits(typing: Any, word: Any) -> Any:
    """Return how many bits of a 64-bit word are set."""
    return types.int64(types.uint64), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """Return the position of the lowest set bit."""
    return types.int64(types.uint64), lambda context, builder, _, values: builder.cttz(values[0], cgutils.true_bit)


@inlined
def without_lowest_bit(word: Any) -> Any:
    """Return the word with its lowest set bit cleared."""
    return word & (word - np.uint64(1))


@inlined
def unsigned(index: int) -> Any:
    """Return an index as unsigned. numba checks a signed one for being negative, which costs as much as the access."""
    return np.uint64(index)
