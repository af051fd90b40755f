"""What a simulated world has to say of itself.

`observe` and `step` are plain formulas on `Vector`s, which hold one number for each of 64 episodes. As with an
activation function, calling them writes their machine code. So they cannot branch, and use `where` instead of `if`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from neuro.data.encoder import ClassTarget, Scale
from neuro.errors import UserError
from neuro.jit.vector_math import Vector

State: TypeAlias = Any
"""A world's own named tuple. Its fields are `Vector`s in compiled formulas, and arrays or numbers elsewhere."""

Terrain: TypeAlias = Callable[[Vector], Vector]
"""A function that looks up, for each episode, one of the numbers in `Starts.terrain`."""

Drawing: TypeAlias = tuple[tuple[int, int], ...]
"""The points of a line that a user drew, in the world's own units."""


class Starts(NamedTuple):
    """The first states of some episodes, and the fixed numbers that they can look up, such as a track's map."""

    state: State
    terrain: np.ndarray = np.zeros(1, np.float32)
    scenery: Sequence[Any] = ()
    """For each start, whatever its drawing needs that the state does not hold."""

    @property
    def state_type(self) -> Any:
        """The world's own named tuple."""
        return type(self.state)


class Step(NamedTuple):
    """The outcome of one action."""

    state: State
    reward: Vector | float
    is_over: Vector


class Control(NamedTuple):
    """A continuous action. An output of 1 gives `limit`, and it is clipped to ±`limit`."""

    name: str
    limit: float = 1.0


class Rule(NamedTuple):
    """A simple agent: for each output, its weights by the name of an input, or by "bias"."""

    label: str
    weights: Sequence[Mapping[str, float]]


class World(ABC):
    """A simulation in which agents act. Scores are mean returns: the sum of an episode's rewards."""

    title: str
    sentence: str
    score_title: str
    goal: float
    """The mean return at which it counts as solved."""
    inputs: Sequence[Scale]
    """What an agent observes. Each range is mapped to -1 to 1."""
    actions: ClassTarget | Sequence[Control]
    """A choice among actions that are numbered from 0, or continuous ones."""
    max_steps: int
    steps_per_second: int
    n_training_starts: int
    n_test_starts: int
    baseline: Rule
    behaviour_axes: tuple[Scale, Scale]
    """What `behaviour` gives. An agent is placed by its episode from the first training start."""

    keys: ClassVar[Mapping[str, Sequence[float]]]
    """What each held key adds to the outputs, when a person plays. The names are those of the browser."""
    idle: Sequence[float] | None
    """The outputs while no key is held. With None, the last key still counts."""
    keys_hint: str
    touch_hint: str

    default_algorithm = "ha-neat"
    settings: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """By algorithm, how its settings differ from those that all worlds share."""
    generations: ClassVar[Mapping[str, int]] = {}
    pace = 2

    def with_drawing(self, drawing: Drawing) -> "World":
        """Return this world with a line that a user drew, such as a track."""
        raise UserError(f"{self.title} takes no drawing.")

    @abstractmethod
    def starts(self, random: np.random.Generator, count: int) -> Starts:
        """Return this many random starts."""

    def test_starts(self, random: np.random.Generator) -> Starts:
        """Return the starts that evolution never uses."""
        return self.starts(random, self.n_test_starts)

    @abstractmethod
    def observe(self, state: State, terrain: Terrain) -> Sequence[Vector]:
        """Return what an agent observes, in the order of `inputs`."""

    @abstractmethod
    def step(self, state: State, actions: Sequence[Vector], terrain: Terrain) -> Step:
        """Return the outcome of one step. For a choice, the only action is its number."""

    def behaviour(self, last: State) -> tuple[np.ndarray, np.ndarray]:
        """Return the two numbers that say where episodes ended. By default they are the state's first two."""
        return last[0], last[1]

    def tie_break(self, last: State) -> np.ndarray | None:
        """Return from 0 to 1 how promising each episode's last state is, if returns are whole numbers that can tie."""
        return None

    @abstractmethod
    def touched(self, state: State, x: float, y: float) -> State:
        """Return the state, of arrays, after a person has clicked at this place in the world."""
