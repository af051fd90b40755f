"""Single machine instructions that numba does not offer."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from neuro.jit.decorators import inlined


@intrinsic
def count_bits(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, values: builder.ctpop(values[0])


@intrinsic
def lowest_bit(typing: Any, word: Any) -> Any:
    """The position of the lowest set bit."""
    return types.int64(types.uint64), lambda context, builder, _, values: builder.cttz(values[0], cgutils.true_bit)


@inlined
def without_lowest_bit(word: Any) -> Any:
    return word & (word - np.uint64(1))


@inlined
def unsigned(index: int) -> Any:
    """numba checks a signed index for counting from the end, which costs as much as the access."""
    return np.uint64(index)


@intrinsic
def copy_first(typing: Any, source: Any, target: Any, count: Any) -> Any:
    """`target[:count] = source[:count]` for contiguous arrays that do not overlap, as one `memcpy`."""

    def write(context: Any, builder: Any, signature: Any, values: Any) -> None:
        origin, destination = (context.make_array(source)(context, builder, value) for value in values[:2])
        cgutils.raw_memcpy(builder, destination.data, origin.data, values[2], origin.itemsize)

    return types.none(source, source, types.int64), write
