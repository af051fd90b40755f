"""What the store's index says of a run."""

import json
from dataclasses import asdict
from typing import NamedTuple

from neuro.runs.checkpoint import Checkpoint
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
        default_name = f"{recipe.algorithm_info.label} on {data}"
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
        )


def metric_json(metric: Metric) -> str:
    """Return a metric as the index keeps it."""
    return json.dumps(asdict(metric))


def tidy_name(name: str) -> str:
    """Return a name as one short line of valid text."""
    return " ".join(name.encode(errors="replace").decode().split())[:MAX_NAME_LENGTH]
