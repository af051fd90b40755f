"""The task protocol: what scores a network."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from neuro.data.encoder import ClassTarget, Encoder, Scale
from neuro.data.problem import Problem
from neuro.errors import UserError
from neuro.network.graph import Network, OutputRule
from neuro.network.rows import Rows
from neuro.tasks.metric import Metric

Result = TypeVar("Result")
Work = Generator[bool, None, Result]
"""Work that can be paused. It yields often, and says each time whether it is only waiting for another process."""


class TaskError(UserError):
    """A failure in the user's own code, or of the process that ran it."""


class Evaluation(NamedTuple):
    """How well one network did in training."""

    score: float
    loss: float
    """What selection minimises. It orders networks as the score does, and may break its ties."""
    steps: int = 0
    """The steps of a simulation that it took."""
    behaviour: tuple[float, ...] = ()
    """Where it ended up, from 0 to 1 on each of the task's `behaviour_axes`."""


class Baseline(NamedTuple):
    """The scores of a simple rival, which charts draw as a line."""

    label: str
    train_score: float
    test_score: float | None


@dataclass(frozen=True, eq=False)
class Objective:
    """All that an algorithm is told of a task. It has no way to the test rows or the test starts."""

    n_inputs: int
    n_outputs: int
    rule: OutputRule
    rows: Rows | None = None
    """A table's training rows, which compiled loops score on and gradients come from."""


class Task(ABC):
    """Something that networks are evolved to do. Code above it asks what it can do, and never what kind it is."""

    label: str
    metric: Metric
    encoder: Encoder
    """The names of the inputs and the outputs, and how each is scaled."""
    problem: Problem | None = None
    """Its rows, if it has any. They are stored with a run, and let one draw what a network predicts."""
    runs_users_code: bool = False
    """Whether scoring may be slow, hang or raise, so that a server must keep it in another process."""
    can_render: bool = False
    """Whether `render` can show a network at work."""
    source_file: Path | None = None
    """The Python file that defined it, if it was loaded from one."""
    built_in_name: str | None = None
    """The name from which it can be made again, if it is part of Neuro. Links and run files hold that name."""
    can_replay: bool = False
    """Whether it is a `WorldTask`, whose episodes can be recorded step by step and disturbed."""
    is_picked_by_hand: bool = False
    """Whether a person selects its networks. Its scores then mean nothing to anyone, and are never shown."""
    baseline_label: str = ""
    """The label of its `baseline`, if that is known without working out the scores."""
    behaviour_axes: tuple[Scale, ...] = ()
    """The two numbers that say where a network ends up, if it has such."""
    default_algorithm: str = "ha-neat"
    pace: int | None = None
    """The generations a second at which the page starts, if not the algorithm's own."""
    improves_when_solved: bool = False
    """Whether going on past the goal is worth it, so that the page does not pause there."""

    @property
    def objective(self) -> Objective:
        """What an algorithm is told of this task."""
        targets = self.encoder.targets
        rule: OutputRule = "value"
        if isinstance(targets, ClassTarget):
            rule = "threshold" if len(targets.labels) == 1 else "largest"
        return Objective(len(self.encoder.input_labels), len(targets.labels), rule)

    @property
    def has_test(self) -> bool:
        """Whether `test` gives a score."""
        return False

    @property
    def goal(self) -> float | None:
        """The score at which it counts as solved, if there is one."""
        return self.metric.goal

    def is_solved(self, score: float) -> bool:
        """Return whether a score reaches the goal."""
        return self.goal is not None and self.metric.loss(score) <= self.metric.loss(self.goal)

    @abstractmethod
    def evaluate(self, network: Network) -> Evaluation:
        """Return how well a network does in training."""

    def evaluate_all(self, networks: Sequence[Network]) -> Work[list[Evaluation]]:
        """Evaluate these networks, and return their results in the same order."""
        evaluations = []
        for network in networks:
            evaluations.append(self.evaluate(network))
            yield False
        return evaluations

    def test(self, network: Network) -> float | None:
        """Return a network's score on rows or starts that evolution never uses, if the task has any."""
        return None

    def render(self, network: Network) -> bytes:
        """Return one episode of a network as an animated WebP. `can_render` says beforehand whether there is one."""
        raise UserError(f"{self.label} has no picture of its own.")

    def baseline(self) -> Baseline | None:
        """Return the scores of a simple rival, if the task has one. This may take a while."""
        return None

    def default_settings(self, algorithm: str) -> Mapping[str, Any]:
        """Return the settings in which an algorithm should differ from its defaults on this task."""
        return {}

    def default_generations(self, algorithm: str) -> int | None:
        """Return the default budget of an algorithm on this task, or None to leave that to the algorithm."""
        return None
