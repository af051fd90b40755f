"""Everything that decides a run's result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from neuro.algorithms.catalogue import AlgorithmInfo, find_algorithm
from neuro.algorithms.settings import Ability, Settings, as_typed
from neuro.algorithms.size import Size
from neuro.data.choice import DataChoice
from neuro.data.encoder import Encoder
from neuro.errors import UserError, check_range
from neuro.network.graph import Network
from neuro.tasks.choice import TaskChoice, is_picked_by_hand

SEED_RANGE = (0, 2**32 - 1)
GENERATIONS_RANGE = (0, 10**12)
MOST_GENERATIONS_BY_HAND = 300
"""Undo and links breed all of them again, and a link has to hold their picks."""
_SECONDS_RANGE = (0, 10**7)
_NEEDS: dict[Ability, str] = {
    "steps": "needs a task that goes step by step. A table's rows have no order to remember.",
    "behaviour": "needs a world, such as maze, because only a world says where a network ends up.",
}


def abilities_of(data: DataChoice | TaskChoice) -> tuple[Ability, ...]:
    """Return the abilities of a table or a task that some settings need."""
    if isinstance(data, DataChoice):
        return ()
    return ("steps", "behaviour") if data.task and data.task.behaviour_axes else ("steps",)


class Change(NamedTuple):
    """The settings that hold for every generation after this one."""

    generation: int
    settings: Settings


class Edit(NamedTuple):
    """The values that one change gives to some of the settings."""

    generation: int
    values: dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """A task, an algorithm with its settings, a seed and a budget."""

    data: DataChoice | TaskChoice
    algorithm: str
    settings: Settings
    seed: int
    generations: int | None
    """The last generation. With None, only the algorithm's own stop rule ends the run."""
    changes: tuple[Change, ...] = ()
    start: Network | None = None
    """A network to go on from, in place of random ones. It belongs to this data, seed and algorithm."""
    fold: int | None = None
    """For an experiment's replicate, whose rows were split by the experiment rather than by the seed."""

    def __post_init__(self) -> None:
        check_range("seed", self.seed, SEED_RANGE)
        check_range("generations", self.generations, GENERATIONS_RANGE)
        if self.generations is not None and self.generations % 1:
            raise UserError(f"generations must be a whole number, not {self.generations}.")
        longest = max(GENERATIONS_RANGE[1] if self.generations is None else self.generations, len(self.changes) - 1)
        if self.is_picked_by_hand and longest > MOST_GENERATIONS_BY_HAND:
            raise UserError(f"Pictures can be bred for at most {MOST_GENERATIONS_BY_HAND} generations.")
        for setting in self.settings.unsupported(abilities_of(self.data)):
            assert setting.needs
            raise UserError(f"{setting.name}={as_typed(getattr(self.settings, setting.name))} {_NEEDS[setting.needs]}")

    @classmethod
    def create(
        cls, data: DataChoice | TaskChoice, algorithm: str, settings: Mapping[str, Any] | None = None, seed: int = 0
    ) -> "Recipe":
        """Return a recipe with the algorithm's default budget. The given settings override the task's defaults."""
        info = find_algorithm(algorithm, by_hand=is_picked_by_hand(data))
        values = dict(settings or {})
        if isinstance(data, TaskChoice) and data.task is not None:
            values = {**data.task.default_settings(algorithm), **values}
        recipe = cls(data, algorithm, info.settings.parse(values), seed, 0)
        return replace(recipe, generations=recipe.default_generations)

    @property
    def default_settings(self) -> Settings:
        """The algorithm's defaults, with the task's own over them."""
        return self.create(self.data, self.algorithm).settings

    @property
    def default_generations(self) -> int | None:
        """The budget that the task asks for, or else the algorithm's."""
        task = self.data.task if isinstance(self.data, TaskChoice) else None
        return (task and task.default_generations(self.algorithm)) or self.algorithm_info.generations

    @property
    def algorithm_info(self) -> AlgorithmInfo:
        """What the algorithm can do."""
        return find_algorithm(self.algorithm, by_hand=self.is_picked_by_hand)

    @property
    def is_picked_by_hand(self) -> bool:
        """Whether a person selects, so that the run has no scores to show."""
        return is_picked_by_hand(self.data)

    def check_selects_by_score(self) -> None:
        """Refuse a run that only a person can take further, for work that needs scores."""
        if self.is_picked_by_hand:
            raise UserError(
                "This run's pictures are picked by hand, so it has no scores and goes on only on the Breed page. "
                "Open it from the app's Runs page, or with: neuro app RUN"
            )

    @property
    def table(self) -> DataChoice:
        """The choice of data, for work that needs a table."""
        if not isinstance(self.data, DataChoice):
            raise UserError(f"This needs a table, and {self.data.label} is none.")
        return self.data

    @property
    def is_endless(self) -> bool:
        """Whether nothing ends the run. An algorithm has a default budget exactly when it has no stop rule."""
        return self.generations is None and self.algorithm_info.generations is not None

    @property
    def latest_settings(self) -> Settings:
        """The settings after the last change."""
        return self.changes[-1].settings if self.changes else self.settings

    def settings_at(self, generation: int) -> Settings:
        """Return the settings with which the run goes on from this generation."""
        made = [change.settings for change in self.changes if change.generation <= generation]
        return made[-1] if made else self.settings

    def edits_after(self, generation: int) -> list[Edit]:
        """Return the changes that come after this generation, each with only the values that it changes."""
        before = [self.settings, *(change.settings for change in self.changes)]
        return [
            Edit(change.generation, change.settings.changed_from(old))
            for change, old in zip(self.changes, before, strict=False)
            if change.generation > generation
        ]

    def largest_size(self, encoder: Encoder) -> Size:
        """Return how large the networks and the population can get, with this encoder's inputs and outputs."""
        return self.settings.largest_size(len(encoder.input_labels), len(encoder.targets.labels))

    def with_budget(self, generations: int | None, seconds: float | None) -> "Recipe":
        """Return the recipe with this budget. A time limit given alone replaces the default budget."""
        check_range("seconds", seconds, _SECONDS_RANGE)
        return self if generations is None and seconds is None else replace(self, generations=generations)

    def restarted(self) -> "Recipe":
        """Return the recipe of a new run that starts with the latest settings."""
        return replace(self, settings=self.latest_settings, changes=())

    def changed(self, generation: int, settings: Settings) -> "Recipe":
        """Return the recipe with a change in mid-run. It replaces one at the same generation, and later ones stay."""
        if fixed := settings.fixed_changes(self.settings):
            raise UserError(f"{fixed[0]} cannot change in mid-run.")
        earlier = replace(self, changes=tuple(change for change in self.changes if change.generation < generation))
        return earlier.with_edits([Edit(generation, dict(settings)), *self.edits_after(generation)])

    def with_edits(self, edits: Iterable[Edit]) -> "Recipe":
        """Return the recipe with these changes after its own. One that would change nothing is left out."""
        changes = list(self.changes)
        before = self.latest_settings
        for generation, values in edits:
            settings = before.updated(values)
            if settings != before:
                changes.append(Change(generation, settings))
            before = settings
        return replace(self, changes=tuple(changes))

    def change_notes(self) -> list[tuple[int, str]]:
        """Return each change's generation, and what it changed."""
        before = [self.settings, *(change.settings for change in self.changes)]
        return [
            (generation, ", ".join(f"{name} = {as_typed(value)}" for name, value in settings.changed_from(old).items()))
            for (generation, settings), old in zip(self.changes, before, strict=False)
        ]
