"""Compiling the worlds in one other process, after the server has started. Code that someone waits for goes first."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

from neuro.algorithms.catalogue import ALGORITHMS, INTERACTIVE
from neuro.errors import UserError
from neuro.paths import PACKAGE
from neuro.processes import exit_with_parent
from neuro.runs.recipe import Recipe
from neuro.runs.warm_up import is_compiled, is_task_compiled, warm_up, warm_up_task
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.task import world_task

_ALGORITHMS = (*ALGORITHMS, INTERACTIVE)


class StillCompilingError(UserError):
    """A refusal that passes by itself. `wait(seconds)` returns whether it is worth trying again."""

    def __init__(self, title: str, wait: Callable[[float | None], bool]) -> None:
        super().__init__(f"{title} is being prepared for this computer. This happens once, and takes a few seconds.")
        self.wait = wait


class WorldCompiler:
    """The queue of worlds, and of algorithms for them, whose compiled code may be missing from the cache."""

    def __init__(self) -> None:
        self._queue: list[str] = []
        self._changed = threading.Condition()
        self._loaded: set[str] = set()
        self._loading = threading.Lock()
        self._process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        """Begin to compile whatever the cache lacks."""
        first, *others = WORLDS
        names = dict.fromkeys([world_task(first).default_algorithm, first, *others, *_ALGORITHMS])
        self._queue = [name for name in names if not _is_in_cache(name)]
        if self._queue:
            # In a session of its own, the process does not get the terminal's Ctrl-C.
            self._process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(os.getpid())],
                cwd=PACKAGE.parent,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
            threading.Thread(target=self._work, args=(self._process,), name="neuro-worlds", daemon=True).start()

    def load(self, recipe: Recipe) -> None:
        """Load all that a run in a world or on pictures needs, so that the scheduler never has to.

        While the other process has yet to compile it, this raises a `StillCompilingError`.
        """
        if recipe.is_picked_by_hand:
            self._load(recipe.algorithm, {recipe.algorithm}, "Breeding")
        elif isinstance(recipe.data, TaskChoice) and recipe.data.built_in_name:
            task = world_task(recipe.data.built_in_name)
            self._load(recipe.algorithm, {task.name, recipe.algorithm}, task.world.title)
            task.baseline()  # This loads the world's loop and makes its starts.

    def finish(self) -> None:
        """Wait until everything has been compiled."""
        self._wait_for({*WORLDS, *_ALGORITHMS}, None)

    def close(self) -> None:
        """End the other process."""
        if self._process:
            self._process.kill()

    def _load(self, algorithm: str, needed: set[str], title: str) -> None:
        with self._changed:
            if needed.intersection(self._queue):
                self._queue.sort(key=lambda name: name not in needed)
                raise StillCompilingError(title, lambda seconds: self._wait_for(needed, seconds))
        if algorithm not in self._loaded:
            with self._loading:
                warm_up(algorithm, on_table=False)
            self._loaded.add(algorithm)

    def _wait_for(self, names: set[str], seconds: float | None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: names.isdisjoint(self._queue), seconds)

    def _work(self, process: subprocess.Popen[str]) -> None:
        """If the process dies, the queue empties all the same, and `load` compiles what is missing."""
        assert process.stdin
        assert process.stdout
        with suppress(OSError), process:
            while name := self._next_name():
                print(name, file=process.stdin, flush=True)
                process.stdout.readline()
                self._drop({name})
        self._drop({*WORLDS, *_ALGORITHMS})

    def _next_name(self) -> str | None:
        with self._changed:
            return next(iter(self._queue), None)

    def _drop(self, names: set[str]) -> None:
        """Algorithms share code, so one may have brought others into the cache."""
        done = names | {name for name in ALGORITHMS if _is_in_cache(name)}
        with self._changed:
            self._queue = [name for name in self._queue if name not in done]
            self._changed.notify_all()


def _is_in_cache(name: str) -> bool:
    return is_task_compiled(world_task(name)) if name in WORLDS else is_compiled(name, on_table=False)


def _compile_names_from_input() -> None:
    for line in sys.stdin:
        name = line.strip()
        if name in WORLDS:
            warm_up_task(world_task(name))
        else:
            warm_up(name, on_table=False)
        print(name, flush=True)


if __name__ == "__main__":
    exit_with_parent(int(sys.argv[1]))
    _compile_names_from_input()
