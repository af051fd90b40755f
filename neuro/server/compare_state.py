"""What one tab has chosen on the Compare page."""

from dataclasses import dataclass, field

from neuro.algorithms.catalogue import ALGORITHMS
from neuro.data.choice import DataChoice
from neuro.experiments.plan import Contestant
from neuro.experiments.presets import PRESETS

WAYS = ("Contestants", "Sweep", "Papers")
_FIRST_ALGORITHM = next(iter(ALGORITHMS))


def _first_contestants() -> list[Contestant]:
    return [Contestant.of("ha-neat"), Contestant.of("neat"), Contestant.of("memetic")]


@dataclass
class CompareState:
    """The set-up of the next experiment, and which experiment is shown."""

    way: str = WAYS[0]
    picked_table: str | None = None
    """The `table_identity` of a table that was picked in place of the loaded one."""
    loaded_table: str | None = None
    """The `table_identity` of the table that was loaded when the page was last drawn."""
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

    def follow(self, loaded: DataChoice) -> None:
        """Go back to the loaded table, if another has been loaded since the page was last drawn."""
        if table_identity(loaded) != self.loaded_table:
            self.loaded_table = table_identity(loaded)
            self.picked_table = None


def table_identity(table: DataChoice) -> str:
    """Return what tells a table from others, whatever its corrections."""
    return table.upload.digest if table.upload else table.source
