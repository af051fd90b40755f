"""The lessons in order. Most are a race: a few runs side by side on one problem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from neuro.data.choice import DataChoice
from neuro.experiments import lesson_claims as claims
from neuro.paths import ASSETS
from neuro.runs.history import Champion
from neuro.runs.recipe import Recipe
from neuro.runs.snapshot import Snapshot
from neuro.tasks.choice import TaskChoice
from neuro.tasks.worlds.task import world_task


class Entrant(NamedTuple):
    """One of the runs in a lesson's race, with the steps a second at which it plays."""

    label: str
    recipe: Recipe
    pace: float
    is_pruned: bool = False
    """It shows the entrant before it, pruned."""


class Control(NamedTuple):
    """A choice that a lesson offers. Its name is the one in the page's address."""

    name: str
    label: str
    default: Any
    options: Sequence[Any]


class Text(NamedTuple):
    """What a lesson asks, what it explains, and what it suggests trying."""

    question: str
    explanation: str
    task: str


def _champion(snapshot: Snapshot) -> Champion:
    return snapshot.champions[-1]


@dataclass(frozen=True)
class Lesson:
    """One lesson of the Learn page."""

    name: str
    title: str
    controls: tuple[Control, ...]
    entrants: Callable[..., list[Entrant]] | None = None
    """The runs of its race, if it has one. It takes the controls' values."""
    check: Callable[..., claims.Outcome] | None = None
    """Its claim. It takes the finished entrants' results, and the values of the controls other than the seed."""
    result: Callable[[Snapshot], Any] = _champion
    """What its claim needs of a finished entrant."""

    @property
    def text(self) -> Text:
        """The file's paragraphs: the question, the explanation, and something to try."""
        question, *explanation, task = (ASSETS / "lessons" / f"{self.name}.md").read_text("utf-8").strip().split("\n\n")
        return Text(question.removeprefix("# "), "\n\n".join(explanation), task)


@dataclass(frozen=True)
class LessonChoice:
    """A lesson, with a value for each of its controls."""

    lesson: Lesson
    values: Mapping[str, Any]

    @classmethod
    def of(cls, name: str, **values: Any) -> "LessonChoice":
        """Return a lesson with these values, and with defaults for its other controls."""
        lesson = LESSONS[name]
        return cls(lesson, {control.name: values.get(control.name, control.default) for control in lesson.controls})

    def entrants(self) -> list[Entrant]:
        """Return the runs of the lesson's race."""
        return self.lesson.entrants(**self.values) if self.lesson.entrants else []

    def outcome(self, results: Sequence[Any]) -> claims.Outcome:
        """Return whether the claim held in a finished race, given the lesson's `result` for each entrant."""
        assert self.lesson.check
        values = {name: value for name, value in self.values.items() if name != SEED.name}
        return self.lesson.check(*results, **values)


def _recipe(
    data: DataChoice | TaskChoice, algorithm: str, seed: int, generations: int | None, **settings: Any
) -> Recipe:
    return replace(Recipe.create(data, algorithm, settings, seed), generations=generations)


def _with_neurons(label: str, data: str, pool: str, neurons: int, seed: int, generations: int = 120) -> Entrant:
    """A neuron on one input takes three connections, and the output's bias one more."""
    return Entrant(
        label,
        _recipe(DataChoice(data), "memetic", seed, generations, pool=pool, max_connections=3 * neurons + 1),
        generations / 7,
    )


def _shapes(seed: int, target: str, neurons: int) -> list[Entrant]:
    return [
        _with_neurons(f"{name.capitalize()} neurons", target, name, neurons, seed) for name in ("sigmoid", "gaussian")
    ]


def _mixing(seed: int, neurons: int) -> list[Entrant]:
    pools = {"Mixed": "sigmoid,gaussian", "Sigmoids only": "sigmoid", "Gaussians only": "gaussian"}
    # With no room to spare, the search needs many restarts.
    generations = 2000 if neurons == 2 else 750
    return [_with_neurons(label, "gaussian-sigmoid", pool, neurons, seed, generations) for label, pool in pools.items()]


def _xor(seed: int, hidden: int) -> list[Entrant]:
    recipe = _recipe(DataChoice("xor"), "vafnn", seed, None, hidden=hidden, prefer_zero=True, patience=2_000_000)
    return [Entrant("As it evolves", recipe, 3), Entrant("Pruned", recipe, 3, is_pruned=True)]


def _sharing(seed: int, functions: str) -> list[Entrant]:
    pool = "tanh,logistic,sin" if functions == "with sine" else "tanh,logistic"
    return [
        Entrant(
            "One network, two outputs",
            _recipe(DataChoice("two-sines"), "memetic", seed, 250, pool=pool, max_connections=10),
            30,
        )
    ]


def _overfitting(seed: int, rows: int) -> list[Entrant]:
    data = DataChoice("sine", size=10 * rows, noise=0.3, test_share=0.9)
    growing = {
        "add_node": 0.2,
        "add_connection": 0.5,
        "weight_limit": 30,
        "weight_step": 0.7,
        "pool": "step,gaussian,sin",
    }
    return [
        Entrant("Only the error counts", _recipe(data, "ha-neat", seed, 1000, **growing), 120),
        Entrant("Every connection must pay", _recipe(data, "memetic", seed, 120, pool="step,gaussian,sin"), 20),
    ]


def _gradients(seed: int, data: str) -> list[Entrant]:
    pool = {"pool": "sigmoid,gaussian,relu"}
    return [
        Entrant("Weights by chance (HA-NEAT)", _recipe(DataChoice(data), "ha-neat", seed, 1000, **pool), 120),
        Entrant("Weights by gradients (memetic)", _recipe(DataChoice(data), "memetic", seed, 100, **pool), 12),
    ]


def _in_world(world: str, algorithm: str, seed: int, generations: int, **settings: Any) -> Recipe:
    return _recipe(TaskChoice.of(world_task(world)), algorithm, seed, generations, **settings)


def _rewards(seed: int, world: str) -> list[Entrant]:
    generations = 100 if world == "bird" else 40
    return [Entrant("Learning from scores alone", _in_world(world, "ha-neat", seed, generations), generations / 40)]


def _memory(seed: int, speeds: str) -> list[Entrant]:
    world, generations = ("double-pole-blind", 300) if speeds == "hidden" else ("double-pole", 90)
    return [
        Entrant(label, _in_world(world, "cma-es", seed, generations, hidden=3, recurrent=recurrent), generations / 30)
        for label, recurrent in (("Without memory", False), ("With memory", True))
    ]


def _structure(seed: int, hidden: int) -> list[Entrant]:
    """HA-NEAT keeps a few of its 50 networks unchanged, so it scores about as many as three generations of 16."""
    grown = _in_world("double-pole", "ha-neat", seed, 60, population=50)
    fixed = _in_world("double-pole", "cma-es", seed, 180, population=16, hidden=hidden)
    return [Entrant("The shape evolves (HA-NEAT)", grown, 2), Entrant("The shape is fixed (CMA-ES)", fixed, 6)]


def _novelty(seed: int) -> list[Entrant]:
    maze = TaskChoice.of(world_task("maze"))
    recipes = {name: Recipe.create(maze, "ha-neat", {"selection": name}, seed) for name in ("fitness", "novelty")}
    return [Entrant(f"Selected by {name}", replace(recipe, generations=200), 5) for name, recipe in recipes.items()]


SEED = Control("seed", "Seed", 0, range(10_000))
_TENTHS = tuple(tenths / 10 for tenths in range(-40, 41))
_STEPS = ("Weights", "New connection", "New node", "New function", "Crossover", "Species")

LESSONS = {
    lesson.name: lesson
    for lesson in (
        Lesson(
            "functions",
            "The 25 functions",
            (Control("weight", "Weight", 1.0, _TENTHS), Control("bias", "Bias", 0.0, _TENTHS)),
        ),
        Lesson(
            "shapes",
            "Why the function matters",
            (
                Control("target", "Target", "gaussian", ("gaussian", "sigmoid")),
                Control("neurons", "Room for neurons", 1, (1, 2, 3)),
                SEED,
            ),
            _shapes,
            claims.shapes,
        ),
        Lesson(
            "mixing",
            "Mixing pays",
            (Control("neurons", "Room for neurons", 2, (2, 3, 5)), SEED),
            _mixing,
            claims.mixing,
        ),
        Lesson(
            "generation",
            "Inside one generation",
            (Control("step", "Step", "New node", _STEPS), Control("child", "Child", 1, range(1, 1000)), SEED),
        ),
        Lesson(
            "xor",
            "XOR with two neurons",
            (Control("hidden", "Hidden neurons", 2, (1, 2, 3)), SEED),
            _xor,
            claims.xor,
        ),
        Lesson(
            "sharing",
            "Shared parts",
            (Control("functions", "Functions", "with sine", ("with sine", "without")), SEED),
            _sharing,
            claims.sharing,
        ),
        Lesson(
            "overfitting",
            "Overfitting and parsimony",
            (Control("rows", "Training rows", 25, (25, 200)), SEED),
            _overfitting,
            claims.overfitting,
        ),
        Lesson(
            "gradients",
            "With and without gradients",
            (Control("data", "Data", "gaussian-sigmoid", ("gaussian-sigmoid", "spirals")), SEED),
            _gradients,
            claims.gradients,
        ),
        Lesson(
            "rewards",
            "Learning without examples",
            (Control("world", "World", "bird", ("bird", "car")), SEED),
            _rewards,
            claims.rewards,
        ),
        Lesson(
            "memory",
            "Why memory matters",
            (Control("speeds", "Speeds", "hidden", ("hidden", "visible")), SEED),
            _memory,
            claims.memory,
        ),
        Lesson(
            "structure",
            "Evolved or fixed shape",
            (Control("hidden", "Fixed hidden neurons", 6, (6, 0)), SEED),
            _structure,
            claims.structure,
        ),
        Lesson("novelty", "Fitness or novelty", (SEED,), _novelty, claims.novelty, claims.Exploration.of),
    )
}
