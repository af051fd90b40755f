"""Computations that count their work, so that they can be paused after a given amount of it.

One unit of work is one connection applied to one tile of rows.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
Work: TypeAlias = Generator[int, None, Result]
"""A computation that every now and then yields the work that it has just done, and in the end returns its result."""

CALL_WORK = 6000
"""The work that the Python around one call of compiled code is worth."""


def complete(work: Work[Result]) -> Result:
    """Run a computation to its end without pausing, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value
