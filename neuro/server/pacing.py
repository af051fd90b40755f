"""Sharing out the time for drawing, so that a full class slows everyone's pictures and stalls nobody.

With a few viewers, a frame waits for its pictures. With more, one thread draws for each viewer in turn, and a frame
carries whatever is ready. Many threads drawing at once would only fight over the GIL.
"""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

Parts = dict[str, Any]

FEW_VIEWERS = 4
SHORTEST_FRAME_MS = 33
LONGEST_FRAME_MS = 100

_MS_PER_VIEWER = 5
_GONE_SECONDS = 2.0


class Pacer:
    """The count of viewers, and the pictures that they have ordered. Only the event loop calls it."""

    def __init__(self, while_crowded: Callable[[], None] = lambda: None) -> None:
        self._while_crowded = while_crowded
        self._seen: dict[str, float] = {}
        self._orders: dict[str, tuple[Hashable, Future[Parts]]] = {}
        self._painter = ThreadPoolExecutor(1, "neuro-painter")
        self._swept = 0.0

    @property
    def frame_ms(self) -> int:
        """How long a viewer should wait between frames."""
        return min(max(_MS_PER_VIEWER * len(self._seen), SHORTEST_FRAME_MS), LONGEST_FRAME_MS)

    @property
    def is_crowded(self) -> bool:
        """Whether so many are watching that they take turns."""
        return len(self._seen) > FEW_VIEWERS and time.monotonic() < self._swept + 2 * _GONE_SECONDS

    def notice(self, viewer: str) -> None:
        """Count a viewer, and forget those that have gone."""
        self._seen[viewer] = now = time.monotonic()
        if now > self._swept + _GONE_SECONDS:
            self._seen = {other: when for other, when in self._seen.items() if when > now - _GONE_SECONDS}
            for gone in self._orders.keys() - self._seen.keys():
                self.cancel(gone)
            self._swept = now
            if self.is_crowded:
                self._while_crowded()

    def cancel(self, viewer: str) -> None:
        """Drop a viewer's order."""
        if order := self._orders.pop(viewer, None):
            order[1].cancel()

    def collect(self, viewer: str, subject: Hashable, draw: Callable[[], Parts]) -> Parts | None:
        """Return the pictures that were ordered for this subject, if they are ready. Without an order, place one."""
        ordered, pictures = self._orders.get(viewer, (None, None))
        if pictures is None or ordered != subject:
            self.cancel(viewer)
            self._orders[viewer] = (subject, self._painter.submit(draw))
        elif pictures.done():
            del self._orders[viewer]
            return pictures.result()
        return None

    def close(self) -> None:
        """Drop every order, and end the thread that draws."""
        self._painter.shutdown(wait=False, cancel_futures=True)
