"""The files of the components, which are read when a page first needs them."""

from functools import cache

from neuro.paths import ASSETS


@cache
def live_asset(name: str) -> str:
    """Return the text of a file in assets/live."""
    return (ASSETS / "live" / name).read_text(encoding="utf-8")
