"""The one error that is shown to users as it is."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar, cast

Number = TypeVar("Number", bound=float | None)


class UserError(ValueError):
    """A mistake in what the user gave. The message names the cause and, where it can, the fix."""


def check_range(name: str, value: Number, between: tuple[float, float]) -> Number:
    """Return the value if it is None or in range, which NaN never is. Negative zero comes back as zero."""
    if value is None:
        return value
    low, high = between
    if not low <= value <= high:
        raise UserError(f"{name} must be from {low:,} to {high:,}, not {value}.")
    return cast(Number, value + 0)  # -0.0 + 0 is 0.0


@contextmanager
def errors_named(name: str) -> Iterator[None]:
    """Put a name, such as a file's, in front of the message of any `UserError` that is raised inside."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{name}: {error}") from None
