"""The one error that is shown to users as it is."""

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
