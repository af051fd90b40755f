"""What one tab has chosen on the Compare page."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.experiments.plan import Contestant
from neuro.experiments.presets import PRESETS
from neuro.tasks.choice import TaskChoice

WAYS = ("Contestants", "Sweep", "Papers")
_FIRST_ALGORITHM = next(iter(ALGORITHMS))


def _first_contestants(algorithms: Sequence[str] = tuple(ALGORITHMS)) -> list[Contestant]:
    """Return the first three of the usual contestants that are among these algorithms."""
    return [Contestant.of(name) for name in ("ha-neat", "neat", "memetic", "cma-es") if name in algorithms][:3]


@dataclass
class CompareState:
    """The set-up of the next experiment, and which experiment is shown."""

    way: str = WAYS[0]
    picked: str | None = None
    """The `identity` of a table or a world that is compared on in place of the loaded table."""
    loaded_table: str | None = None
    """The `identity` of the table that was loaded when the page was last drawn."""
    loaded_world: str | None = None
    """That of the world that was then on the Evolve page."""
    algorithms: tuple[str, ...] = tuple(ALGORITHMS)
    """Those that can work on the chosen table or world."""
    contestants: list[Contestant] = field(default_factory=_first_contestants)
    added_algorithm: str = _FIRST_ALGORITHM
    added_settings: str = ""
    swept_algorithm: str = _FIRST_ALGORITHM
    swept_settings: dict[tuple[str, int], str | None] = field(default_factory=dict)
    """The title of each swept setting, by its algorithm and its place."""
    swept_values: dict[tuple[str, str], str] = field(default_factory=dict)
    """The values as they were typed, by the algorithm and the setting's title."""
    preset: str = next(iter(PRESETS))
    folds: int = 5
    repeats: int = 2
    seeds: int = 10
    """The repeats where there are no folds."""
    generations: int | None = None
    seed: int = 0
    experiment_id: str | None = None
    results_tab: str = "Summary"

    def add(self, contestant: Contestant) -> None:
        """Put a contestant at the end of the line-up."""
        self.contestants = [*(other for other in self.contestants if other != contestant), contestant]

    def keep_only(self, labels: list[str]) -> None:
        """Drop the contestants that have none of these labels."""
        self.contestants = [contestant for contestant in self.contestants if contestant.label in labels]

    def follow(self, table: DataChoice, world: str | None) -> None:
        """Go to the loaded world or table, if another has been loaded since the page was last drawn."""
        if world != self.loaded_world:
            self.picked = world
        elif identity(table) != self.loaded_table:
            self.picked = None
        self.loaded_table, self.loaded_world = identity(table), world

    def offer(self, algorithms: Sequence[str]) -> None:
        """Offer only these algorithms. A line-up that the user has made keeps whoever can take part."""
        if self.contestants == _first_contestants(self.algorithms):
            self.contestants = _first_contestants(algorithms)
        self.algorithms = tuple(algorithms)
        self.contestants = [contestant for contestant in self.contestants if contestant.algorithm in algorithms]
        if self.added_algorithm not in algorithms:
            self.added_algorithm = algorithms[0]
        if self.swept_algorithm not in algorithms:
            self.swept_algorithm = algorithms[0]


def identity(data: DataChoice | TaskChoice) -> str:
    """Return what tells a table or a world from others, whatever its corrections."""
    if isinstance(data, TaskChoice):
        return data.built_in_name or data.label
    return data.upload.digest if data.upload else data.source
