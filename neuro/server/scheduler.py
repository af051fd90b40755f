"""One background thread that shares its time evenly among all live runs.

A thread per run would starve the web server of the GIL.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from neuro.server.live import LiveRun

_LONGEST_REST = 0.02
_AWAY_SECONDS = 5
_AWAY_COST = 10
"""The time of a run that nobody is watching counts tenfold, so it gives way to those that are watched."""


@dataclass
class _Ticket:
    due: float
    seconds_served: float
    woken: bool = False


class Scheduler:
    """The thread that gives live runs their turns."""

    def __init__(self, gives_way: Callable[[], bool] = lambda: False) -> None:
        """While it `gives_way`, the thread rests as long as it works, which leaves the GIL to the web server."""
        self._gives_way = gives_way
        self._tickets: dict[LiveRun, _Ticket] = {}
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="neuro-engine", daemon=True)
        self._thread.start()

    def wake(self, run: LiveRun) -> None:
        """Give the run a turn soon, and more for as long as it wants them."""
        with self._changed:
            ticket = self._tickets.setdefault(run, _Ticket(due=0, seconds_served=0))
            ticket.due = 0
            ticket.woken = True
            self._changed.notify()

    def close(self) -> None:
        """End the thread, after the turn that it is on."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join()

    def _work(self) -> None:
        fair_share = last_turn = 0.0
        while turn := self._next_turn():
            run, ticket = turn
            if self._gives_way():
                time.sleep(min(last_turn, _LONGEST_REST))
            # Time spent waiting is not saved up, or a newcomer would hold the thread until it had caught up.
            fair_share = max(fair_share, ticket.seconds_served)
            started = time.monotonic()
            wait = run.take_turn()
            with self._changed:
                now = time.monotonic()
                last_turn = now - started
                cost = 1 if now - run.last_watched < _AWAY_SECONDS else _AWAY_COST
                ticket.seconds_served = fair_share + last_turn * cost
                if ticket.woken:
                    continue
                if wait is None:
                    del self._tickets[run]
                else:
                    ticket.due = now + wait

    def _next_turn(self) -> tuple[LiveRun, _Ticket] | None:
        """Wait for a run that is due, and choose the one that has had the least time."""
        with self._changed:
            while not self._closed:
                now = time.monotonic()
                if due := [pair for pair in self._tickets.items() if pair[1].due <= now]:
                    run, ticket = min(due, key=lambda pair: pair[1].seconds_served)
                    ticket.woken = False
                    return run, ticket
                self._changed.wait(min((ticket.due - now for ticket in self._tickets.values()), default=None))
            return None
