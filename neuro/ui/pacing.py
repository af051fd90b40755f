"""Sharing out the time for drawing among viewers, so that a full class slows everyone's pictures and stalls nobody."""

import time

DRAWING_SHARE = 0.35
"""Of one core, over all viewers."""
SHORTEST_FRAME_MS, LONGEST_FRAME_MS = 33, 100

_MS_PER_VIEWER = 5
_LONGEST_WAIT_SECONDS = 1.0
_GONE_SECONDS = 2.0
_FREE_VIEWERS = 3


class Pacer:
    """Only the event loop calls it."""

    def __init__(self) -> None:
        self._seen: dict[str, float] = {}
        self._may_draw_at: dict[str, float] = {}
        self._swept = 0.0

    @property
    def frame_ms(self) -> int:
        return min(max(_MS_PER_VIEWER * len(self._seen), SHORTEST_FRAME_MS), LONGEST_FRAME_MS)

    def may_draw(self, viewer: str) -> bool:
        self._seen[viewer] = now = time.monotonic()
        if now > self._swept + _GONE_SECONDS:
            self._seen = {own: when for own, when in self._seen.items() if when > now - _GONE_SECONDS}
            self._may_draw_at = {own: when for own, when in self._may_draw_at.items() if own in self._seen}
            self._swept = now
        return len(self._seen) <= _FREE_VIEWERS or now >= self._may_draw_at.get(viewer, 0)

    def charge(self, viewer: str, seconds: float) -> None:
        wait = min(seconds * len(self._seen) / DRAWING_SHARE, _LONGEST_WAIT_SECONDS)
        self._may_draw_at[viewer] = time.monotonic() + wait
