"""The one error that is shown to users as it is."""

from typing import TypeVar

Number = TypeVar("Number", bound=float | None)


class UserError(ValueError):
    """A mistake in what the user gave. The message names the cause and, where it can, the fix."""


def check_range(name: str, value: Number, between: tuple[float, float]) -> Number:
    """The value, if it is None or in range."""
    if value is not None and not between[0] <= value <= between[1]:
        raise UserError(f"{name} must be from {between[0]:,} to {between[1]:,}, not {value}.")
    return value
