"""What the store's index says of a run."""

import json
from dataclasses import asdict, replace
from typing import NamedTuple

from neuro.algorithms.catalogue import BY_HAND
from neuro.algorithms.settings import as_typed
from neuro.data.choice import DataChoice
from neuro.runs.checkpoint import Checkpoint
from neuro.runs.pictures import mutation_settings
from neuro.runs.recipe import Recipe
from neuro.tasks.metric import Metric

MAX_NAME_LENGTH = 100
UNKNOWN_OWNER = "(unknown)"
"""The owner of a run that was recovered from its file alone. No browser has this id."""


class Listing(NamedTuple):
    """A row of the index's table of runs."""

    id: str
    owner: str
    name: str
    created: float
    algorithm: str
    data: str
    seed: int
    generation: int
    metric_json: str
    train_score: float
    test_score: float | None
    hidden_nodes: int
    connections: int
    has_data: bool
    bytes: int
    has_rows: bool
    """Whether its task has rows. `has_data` says whether they are stored."""
    settings: str
    """Its settings, as `settings_text` gives them."""

    @property
    def lacks_its_rows(self) -> bool:
        """Whether its task has rows and it was saved without them, so that it cannot go on."""
        return bool(self.has_rows and not self.has_data)

    @property
    def is_picked_by_hand(self) -> bool:
        """Whether a person selects, so that its scores are not to be shown."""
        return self.algorithm in BY_HAND

    @property
    def metric(self) -> Metric:
        """What its scores measure."""
        return Metric(**json.loads(self.metric_json))

    @classmethod
    def of(
        cls, checkpoint: Checkpoint, *, run_id: str, owner: str, name: str, created: float, has_data: bool, size: int
    ) -> "Listing":
        """Describe a run. Without a name, it is named after its algorithm and its data."""
        recipe, champion = checkpoint.recipe, checkpoint.champion
        data = tidy_name(recipe.data.label)
        default_name = "Bred pictures" if recipe.is_picked_by_hand else f"{recipe.algorithm_info.label} on {data}"
        if recipe.start:
            default_name += ", edited"
        return cls(
            id=run_id,
            owner=owner,
            name=tidy_name(name) or tidy_name(default_name),
            created=created,
            algorithm=recipe.algorithm,
            data=data,
            seed=recipe.seed,
            generation=checkpoint.generation,
            metric_json=metric_json(checkpoint.metric),
            train_score=champion.train_score,
            test_score=champion.test_score,
            hidden_nodes=champion.network.n_hidden,
            connections=champion.network.n_connections,
            has_data=has_data,
            bytes=size,
            has_rows=isinstance(recipe.data, DataChoice),
            settings=settings_text(recipe),
        )


def settings_text(recipe: Recipe) -> str:
    """Return the first settings that differ from the defaults, and then each change in mid-run."""
    if recipe.is_picked_by_hand:  # Every pick is a change, so only the latest of its other settings are named.
        recipe = replace(recipe, settings=recipe.default_settings.updated(mutation_settings(recipe)), changes=())
    changed = recipe.settings.changed_from(recipe.default_settings)
    first = " ".join(f"{name}={as_typed(value) or 0}" for name, value in changed.items())
    later = [f"after generation {generation:,}: {note}" for generation, note in recipe.change_notes()]
    return "; ".join([first or "defaults", *later])


def metric_json(metric: Metric) -> str:
    """Return a metric as the index keeps it."""
    return json.dumps(asdict(metric))


def tidy_name(name: str) -> str:
    """Return a name as one short line of valid text."""
    return " ".join(name.encode(errors="replace").decode().split())[:MAX_NAME_LENGTH]
