"""A lesson's runs, side by side. They are never stored."""

import threading
import time

from neuro.experiments.lessons import LessonChoice
from neuro.runs.run import Run
from neuro.server.live import LiveRun, new_run_id
from neuro.server.scheduler import Scheduler

MAX_RACES = 4
"""How many races one browser holds. The one that has gone longest without a viewer makes room for a new one."""


class Race:
    """The live runs of a lesson's entrants."""

    def __init__(self, choice: LessonChoice, scheduler: Scheduler) -> None:
        self.id = new_run_id()
        self.choice = choice
        self.entrants = choice.entrants()
        self.last_watched = time.monotonic()
        self._scheduler = scheduler
        self.runs = self._new_runs()
        """Each entrant's run. A pruned entrant shares the run of the one before it."""

    @property
    def outcome(self) -> str:
        """What happened this time, or nothing while the race is not over."""
        snapshots = [live.snapshot for live in self.runs]
        if any(snapshot.status != "finished" for snapshot in snapshots):
            return ""
        return self.choice.outcome([self.choice.lesson.result(snapshot) for snapshot in snapshots]).text

    def play(self) -> None:
        """Play every run. A race that is over starts again."""
        if all(live.snapshot.status == "finished" for live in self.runs):
            self.reset()
        for live in self.runs:
            live.play()

    def pause(self) -> None:
        """Pause every run."""
        for live in self.runs:
            live.pause()

    def step(self) -> None:
        """Take one more step in every run."""
        for live in set(self.runs):
            live.step()

    def reset(self) -> None:
        """Start the same entrants again."""
        self.pause()
        self.runs = self._new_runs()

    def _new_runs(self) -> list[LiveRun]:
        runs: list[LiveRun] = []
        for entrant in self.entrants:
            if entrant.is_pruned:
                runs.append(runs[-1])
            else:
                runs.append(LiveRun(Run(entrant.recipe), self._scheduler.wake, entrant.pace))
        return runs


class Races:
    """One browser's races, so that each of its tabs and each step back in a tab finds its own."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._races: dict[str, Race] = {}
        self._lock = threading.Lock()

    def open(self, choice: LessonChoice) -> Race:
        """Return the race of a lesson with these values. One that is already there goes on as it is."""
        with self._lock:
            race = next((race for race in self._races.values() if race.choice == choice), None)
            if race is None:
                race = Race(choice, self._scheduler)
                self._make_room()
                self._races[race.id] = race
            race.last_watched = time.monotonic()
            return race

    def find(self, race_id: str) -> Race | None:
        """Return the race with this id, if it is still held."""
        return self._races.get(race_id)

    def close(self) -> None:
        """Stop and drop every race."""
        with self._lock:
            while self._races:
                self._races.popitem()[1].pause()

    def _make_room(self) -> None:
        if len(self._races) >= MAX_RACES:
            unwatched_longest = min(self._races.values(), key=lambda race: race.last_watched)
            self._races.pop(unwatched_longest.id).pause()
