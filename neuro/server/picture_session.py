"""One browser's run on the Breed page. It is kept beside the Evolve page's run, and saved in the same way."""

import secrets
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

from neuro.algorithms.neat.interactive import Interactive
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.runs.pictures import mutation_settings, picture_recipe, up_to, with_picks
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.server.links import RUN_NUMBER, Query, link_of, recipe_of
from neuro.server.live import LiveRun
from neuro.server.run_builder import RunBuilder
from neuro.server.user_store import UserStore
from neuro.storage.archive import digest_of
from neuro.storage.run_file import RunFile
from neuro.tasks.pictures import PICTURES
from neuro.views.pictures.bred import picture_address

_IMPLIED_OPTIONS = ("data", "algorithm")


@dataclass(frozen=True, eq=False)
class Grid:
    """The pictures to pick from. Any thread may read it."""

    networks: tuple[Network, ...]
    generation: int
    parents: tuple[int, ...]
    """The places, from 1, of the pictures that the others were bred from."""

    @classmethod
    def of(cls, run: Run) -> "Grid":
        """Return a run's pictures as they are now."""
        parents = dict(run.recipe.settings_at(run.generation - 1))["picks"] if run.generation else ()
        return cls(cast(Interactive, run.algorithm).networks(), run.generation, parents)

    @cached_property
    def version(self) -> str:
        """A short text that changes whenever the pictures do."""
        return digest_of(repr([self.generation, *(network.digest for network in self.networks)]).encode())[:12]

    @cached_property
    def addresses(self) -> list[str]:
        """The pictures, which are drawn once for all who watch."""
        return [picture_address(network) for network in self.networks]


class PictureSession:
    """A browser's run of pictures, and what the Breed page can do with it. It has none until one is opened."""

    live: LiveRun
    grid: Grid

    def __init__(self, user_store: UserStore, builder: RunBuilder) -> None:
        self.is_open = False
        self.watch_token = ""
        """Whoever has it may watch these pictures. It is empty while they are not shared."""
        self._user_store = user_store
        self._builder = builder
        self._undone: list[Recipe] = []
        self._lock = threading.RLock()

    @property
    def recipe(self) -> Recipe:
        """The seed, the settings and every pick."""
        return self.live.snapshot.recipe

    @property
    def can_redo(self) -> bool:
        """Whether a generation has been undone, and none has been bred since."""
        return bool(self._undone)

    @property
    def link(self) -> Query:
        """The query of the Breed page's address that breeds these pictures again."""
        return {name: values for name, values in link_of(self.recipe).items() if name not in _IMPLIED_OPTIONS}

    @property
    def address(self) -> Query:
        """That link with the run's id, by which this browser finds the run itself."""
        return {RUN_NUMBER: [self.live.id]} | self.link

    def start(self, seed: int = 0) -> None:
        """Start a run with new pictures, and with the settings that are in force."""
        self._start(picture_recipe(seed, mutation_settings(self.recipe) if self.is_open else None))

    def follow(self, address: Query) -> list[str]:
        """Open the run that an address names, or else breed its link again. Return what was wrong with it."""
        with self._lock:
            if self.recover(address.get(RUN_NUMBER, [""])[-1]):
                return []
            query = {name: values for name, values in address.items() if name not in _IMPLIED_OPTIONS}
            # In any other order, each change would have to go through all the later ones.
            query["change"] = sorted(query.get("change", ()), key=lambda change: change.partition(":")[0].zfill(20))
            recipe, complaints = recipe_of(query, picture_recipe(), {})
            recipe = up_to(recipe, recipe.generations or 0, mutation_settings(recipe))
            if not self.is_open or recipe != self.recipe:
                self._start(recipe)
            return complaints

    def recover(self, run_id: str) -> bool:
        """Open a run of pictures if it is still there, and return whether it was."""
        with self._lock:
            if self.is_open and run_id == self.live.id:
                return True
            file = None
            with suppress(UserError):
                file = self._user_store.open(run_id)
            if file and file.checkpoint.recipe.is_picked_by_hand:
                self.open_file(file, run_id if self._user_store.owns(run_id) else "")
                return True
            return False

    def reopen(self, run_id: str) -> None:
        """Open a stored run. Someone else's opens as a copy."""
        if not self.recover(run_id):
            self._user_store.open(run_id)  # This says why it cannot be read.
            raise UserError("That is not a run of pictures.")

    def open_file(self, file: RunFile, run_id: str = "") -> None:
        """Open a run file. With an id, it is one of the visitor's stored runs."""
        self._open(self._builder.resume(file), run_id)

    def copy_from(self, other: "PictureSession") -> None:
        """Open a copy of the run that another browser shares."""
        if not other.watch_token:
            raise UserError("Those pictures are no longer being shared.")
        self._start(other.recipe)

    def breed(self, picks: Any, version: str) -> None:
        """Breed from the pictures at these places, unless the grid in which they were picked has been replaced."""
        with self._lock:
            if version == self.grid.version:
                self._apply(partial(_extended, with_picks(self.recipe, picks)))
                self._undone = []

    def undo(self) -> None:
        """Go back to the pictures before the last pick. The pool and the strength stay as they are."""
        with self._lock:
            recipe = self.recipe
            if self.grid.generation:
                run = self._bred(up_to(recipe, self.grid.generation - 1, mutation_settings(recipe)))
                self._apply(lambda _: run)
                self._undone.append(recipe)

    def redo(self) -> None:
        """Breed the generation that was undone last, just as it was."""
        with self._lock:
            if self._undone:
                recipe = up_to(self._undone.pop(), self.grid.generation + 1, mutation_settings(self.recipe))
                self._apply(partial(_extended, recipe))

    def change_setting(self, name: str, value: Any) -> None:
        """Change the pool or the strength for the next children. Before any pick, it holds from the start."""
        with self._lock:
            values = mutation_settings(self.recipe) | {name: value}
            if self.grid.generation or self._undone:
                self._apply(partial(_extended, up_to(self.recipe, self.grid.generation, values)))
            else:
                self._start(picture_recipe(self.recipe.seed, values))

    def share(self) -> None:
        """Make a watch link."""
        self.watch_token = secrets.token_urlsafe(12)

    def stop_sharing(self) -> None:
        """Revoke the watch link."""
        self.watch_token = ""

    def forget(self, ids: Collection[str]) -> None:
        """Go back to the first pictures if the open run is among those that were deleted."""
        if self.is_open and self.live.id in ids:
            self.start(self.recipe.seed)

    def close(self) -> None:
        """Let go of the run once it is saved."""
        if self.is_open:
            self._user_store.autosaver.release(self.live)

    def _bred(self, recipe: Recipe) -> Run:
        run = self._builder.new(recipe, PICTURES)
        run.finish()
        return run

    def _start(self, recipe: Recipe) -> None:
        self._open(self._bred(recipe))

    def _open(self, run: Run, run_id: str = "") -> None:
        with self._lock:
            self.close()
            # It never plays, so it has no need of the scheduler.
            self.live = LiveRun(run, wake=lambda live: None, run_id=run_id)
            self._user_store.autosaver.watch(self.live, self._user_store.visitor.id, is_stored=bool(run_id))
            self.grid = Grid.of(run)
            self._undone = []
            self.is_open = True

    def _apply(self, change: Callable[[Run], Run]) -> None:
        self.live.apply(change)
        grid = Grid.of(self.live.run)
        if grid.version != self.grid.version:
            self.grid = grid


def _extended(recipe: Recipe, run: Run) -> Run:
    """Take a run to the end of a recipe that agrees with its own so far."""
    run.recipe = recipe
    run.change(recipe.settings_at(run.generation))
    run.finish()
    return run
