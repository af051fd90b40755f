"""The lines of ancestors that viewers are reading. A new champion may be of another line, so each is kept a while."""

import secrets
import threading
import time
from dataclasses import dataclass, field

from neuro.runs.history import Champion
from neuro.server.live import LiveRun
from neuro.views.family.steps import Line

_MOST_KEPT = 12
_REFRESH_SECONDS = 0.5
"""While a run plays, its line is read no more often than this, because that makes the run wait."""


@dataclass(frozen=True, eq=False)
class KeptLine:
    """A champion's line, with the id by which a viewer asks for it again."""

    line: Line
    champion: Champion
    id: str = field(default_factory=lambda: secrets.token_hex(4))
    read_at: float = field(default_factory=time.monotonic)


class Lines:
    """One run's latest line, and the earlier ones that were asked for last."""

    def __init__(self) -> None:
        self._latest: KeptLine | None = None
        self._kept: dict[str, KeptLine] = {}
        self._lock = threading.Lock()

    def latest(self, live: LiveRun) -> KeptLine:
        """Return the line of the run's champion. It is empty until the run is scored."""
        with self._lock:
            kept, snapshot = self._latest, live.snapshot
            if kept:
                is_recent = snapshot.status == "playing" and time.monotonic() - kept.read_at < _REFRESH_SECONDS
                if is_recent or kept.champion is snapshot.champions[-1]:
                    return kept
            snapshot, ancestors = live.read(lambda _: live.run.ancestry())
            kept = KeptLine(Line(ancestors or (), snapshot.recipe, snapshot.metric), snapshot.champions[-1])
            self._latest = self._kept[kept.id] = kept
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            return kept

    def find(self, line_id: str) -> KeptLine | None:
        """Return the line with this id if it is still kept, and keep it for longer."""
        with self._lock:
            if kept := self._kept.pop(line_id, None):
                self._kept[line_id] = kept
            return kept
