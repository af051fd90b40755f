"""The task of earning a high return in one of Neuro's own worlds."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from neuro.data.encoder import Actions, ClassTarget, Encoder, NumberTargets, Scale
from neuro.errors import UserError
from neuro.network.graph import Network
from neuro.network.work import complete
from neuro.tasks.agent import agent_encoder
from neuro.tasks.metric import Metric
from neuro.tasks.task import Baseline, Evaluation, Task, Work
from neuro.tasks.worlds import WORLDS
from neuro.tasks.worlds.episodes import Outcomes, network_of, play
from neuro.tasks.worlds.world import Drawing, Starts, World

MOST_POINTS = 100
"""In a drawing."""

_TRAINING_SEED, _TEST_SEED = 1, 2
_NEAT_SETTINGS = {"population": 50, "add_node": 0.05, "mutate_weight": 0.5, "weight_step": 0.5, "threshold": 4.0}
"""A class watches tens of generations rather than thousands, so each changes more, in finer steps."""
_SETTINGS: dict[str, Mapping[str, Any]] = {"ha-neat": _NEAT_SETTINGS, "neat": _NEAT_SETTINGS}
_GENERATIONS = {"ha-neat": 200, "neat": 200, "cma-es": 300, "vafnn": 20_000}


class WorldTask(Task):
    """A world with its starts. Every run trains on the same ones, and is tested on others."""

    can_replay = True
    improves_when_solved = True

    def __init__(self, name: str, drawing: Drawing = ()) -> None:
        world: World = resolve_name(f"{__package__}.{WORLDS[name]}")()
        self.world = world.with_drawing(drawing) if drawing else world
        self.name = name
        self.drawing = drawing
        self.built_in_name = world_name(name, drawing)
        self.label = f"{name} (drawn)" if drawing else name
        self.metric = Metric("score", world.score_title, higher_is_better=True, goal=world.goal)
        self.encoder = _encoder_of(world)
        self.baseline_label = world.baseline.label
        self.default_algorithm = world.default_algorithm
        self.behaviour_axes = world.behaviour_axes
        self.pace = world.pace

    def __eq__(self, other: object) -> bool:
        return isinstance(other, WorldTask) and other.built_in_name == self.built_in_name

    def __hash__(self) -> int:
        return hash(self.built_in_name)

    def __reduce__(self) -> tuple[Any, ...]:
        return world_task, (self.built_in_name,)

    @cached_property
    def training_starts(self) -> Starts:
        """The starts that evolution uses."""
        return self.world.starts(np.random.default_rng(_TRAINING_SEED), self.world.n_training_starts)

    @cached_property
    def test_starts(self) -> Starts:
        """The starts that evolution never uses."""
        return self.world.test_starts(np.random.default_rng(_TEST_SEED))

    @property
    def has_test(self) -> bool:
        """Whether `test` gives a score, which it always does."""
        return True

    def evaluate(self, network: Network) -> Evaluation:
        """Return a network's mean return from the training starts."""
        return complete(self.evaluate_all([network]))[0]

    def evaluate_all(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks side by side."""
        if not networks:
            return []
        outcomes = yield from play(self.world, self.training_starts, networks)
        scores = outcomes.returns.mean(axis=1, dtype=float)
        losses = -scores
        if (promise := self.world.tie_break(outcomes.last)) is not None:
            # Two different means of whole numbers are further apart than this.
            losses -= promise.clip(0, 1).mean(axis=1, dtype=float) / (1 + self.world.n_training_starts)
        steps = outcomes.lengths.sum(axis=1, dtype=np.int64)
        ends = zip(self.behaviour_axes, self.world.behaviour(outcomes.last), strict=True)
        behaviours = zip(*(axis.to_unit(values[:, 0]).clip(0, 1).tolist() for axis, values in ends), strict=True)
        return list(map(Evaluation, scores.tolist(), losses.tolist(), steps.tolist(), behaviours))

    def test(self, network: Network) -> float:
        """Return a network's mean return from the test starts."""
        return float(self.outcomes(network, self.test_starts).returns.mean(dtype=float))

    def outcomes(self, network: Network, starts: Starts) -> Outcomes:
        """Return how a network's episodes from these starts end."""
        return complete(play(self.world, starts, [network]))

    def baseline(self) -> Baseline:
        """Return the scores of the world's simple rule."""
        network = network_of(self.world.baseline, self.world, self.objective.rule)
        return Baseline(self.world.baseline.label, self.evaluate(network).score, self.test(network))

    def default_settings(self, algorithm: str) -> Mapping[str, Any]:
        """Return the settings with which an algorithm learns in front of a class."""
        return {**_SETTINGS.get(algorithm, {}), **self.world.settings.get(algorithm, {})}

    def default_generations(self, algorithm: str) -> int | None:
        """Return a budget that takes seconds."""
        return self.world.generations.get(algorithm) or _GENERATIONS.get(algorithm)


def world_name(name: str, drawing: Drawing) -> str:
    """Return the name under which `world_task` finds a world with this drawing."""
    if not drawing:
        return name
    return f"{name}:{','.join(str(number) for point in drawing for number in point)}"


@lru_cache(maxsize=32)
def world_task(name: str) -> WorldTask:
    """Return the task of a world. After a colon, its name may hold the x and y of each point of a drawing."""
    world, has_drawing, text = name.lower().partition(":")
    if world not in WORLDS:
        raise UserError(f"There is no world {world[:40]!r}. The worlds are: {', '.join(WORLDS)}.")
    if not has_drawing:
        return WorldTask(world)
    parts = text.split(",")
    if len(parts) % 2 or len(parts) > 2 * MOST_POINTS or not all(re.fullmatch("[0-9]{1,3}", part) for part in parts):
        raise UserError(f"A drawing is up to {MOST_POINTS} pairs of whole numbers, as in car:10,10,90,10,50,50.")
    numbers = list(map(int, parts))
    return WorldTask(world, tuple(zip(numbers[::2], numbers[1::2], strict=True)))


def _encoder_of(world: World) -> Encoder:
    if isinstance(world.actions, ClassTarget):
        return agent_encoder(world.inputs, world.actions, Actions("discrete"))
    targets = NumberTargets(tuple(Scale(name, 0.0, limit) for name, limit in world.actions))
    bounds = tuple((-limit, limit) for _, limit in world.actions)
    return agent_encoder(world.inputs, targets, Actions("box", bounds, (len(bounds),)))
