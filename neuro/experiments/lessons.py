"""The lessons in order. Most are a race: a few runs side by side on one problem."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from neuro.data.choice import DataChoice
from neuro.paths import ASSETS
from neuro.runs.recipe import Recipe


class Entrant(NamedTuple):
    """One of the runs in a lesson's race, with the steps a second at which it plays."""

    label: str
    recipe: Recipe
    pace: float
    is_pruned: bool = False
    """It shows the entrant before it, pruned."""


class Control(NamedTuple):
    """A choice that a lesson offers."""

    name: str
    label: str
    options: tuple[Any, ...]
    """The first is the default."""


class Text(NamedTuple):
    """What a lesson asks, what it explains, and what it suggests trying."""

    question: str
    explanation: str
    task: str


@dataclass(frozen=True)
class Lesson:
    """One lesson of the Learn page."""

    name: str
    title: str
    entrants: Callable[..., list[Entrant]] | None = None
    """It takes the seed and the controls' values."""
    controls: tuple[Control, ...] = ()

    @property
    def text(self) -> Text:
        """The file's paragraphs: the question, the explanation, and something to try."""
        question, *explanation, task = (ASSETS / "lessons" / f"{self.name}.md").read_text("utf-8").strip().split("\n\n")
        return Text(question.removeprefix("# "), "\n\n".join(explanation), task)


def _recipe(data: DataChoice, algorithm: str, seed: int, generations: int | None, **settings: Any) -> Recipe:
    return replace(Recipe.create(data, algorithm, settings, seed), generations=generations)


def _with_neurons(label: str, data: str, pool: str, neurons: int, seed: int, generations: int = 120) -> Entrant:
    """A neuron on one input takes three connections, and the output's bias one more."""
    return Entrant(
        label,
        _recipe(DataChoice(data), "memetic", seed, generations, pool=pool, max_connections=3 * neurons + 1),
        generations / 7,
    )


def _shapes(seed: int, target: str = "gaussian", neurons: int = 1) -> list[Entrant]:
    return [
        _with_neurons(f"{name.capitalize()} neurons", target, name, neurons, seed) for name in ("sigmoid", "gaussian")
    ]


def _mixing(seed: int, neurons: int = 2) -> list[Entrant]:
    pools = {"Mixed": "sigmoid,gaussian", "Sigmoids only": "sigmoid", "Gaussians only": "gaussian"}
    # With no room to spare, the search needs many restarts.
    generations = 750 if neurons == 2 else 200
    return [_with_neurons(label, "gaussian-sigmoid", pool, neurons, seed, generations) for label, pool in pools.items()]


def _xor(seed: int, hidden: int = 2) -> list[Entrant]:
    recipe = _recipe(DataChoice("xor"), "vafnn", seed, None, hidden=hidden, prefer_zero=True, patience=2_000_000)
    return [Entrant("As it evolves", recipe, 3), Entrant("Pruned", recipe, 3, is_pruned=True)]


def _sharing(seed: int, functions: str = "with sine") -> list[Entrant]:
    pool = "tanh,logistic,sin" if functions == "with sine" else "tanh,logistic"
    return [
        Entrant(
            "One network, two outputs",
            _recipe(DataChoice("two-sines"), "memetic", seed, 250, pool=pool, max_connections=10),
            30,
        )
    ]


def _overfitting(seed: int, rows: int = 20) -> list[Entrant]:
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


def _gradients(seed: int, data: str = "gaussian-sigmoid") -> list[Entrant]:
    pool = {"pool": "sigmoid,gaussian,relu"}
    return [
        Entrant("Weights by chance (HA-NEAT)", _recipe(DataChoice(data), "ha-neat", seed, 1000, **pool), 120),
        Entrant("Weights by gradients (memetic)", _recipe(DataChoice(data), "memetic", seed, 100, **pool), 12),
    ]


LESSONS = {
    lesson.name: lesson
    for lesson in (
        Lesson("functions", "The 25 functions"),
        Lesson(
            "shapes",
            "Why the function matters",
            _shapes,
            (Control("target", "Target", ("gaussian", "sigmoid")), Control("neurons", "Room for neurons", (1, 2, 3))),
        ),
        Lesson("mixing", "Mixing pays", _mixing, (Control("neurons", "Room for neurons", (2, 3, 5)),)),
        Lesson("generation", "Inside one generation"),
        Lesson("xor", "XOR with two neurons", _xor, (Control("hidden", "Hidden neurons", (2, 3, 1)),)),
        Lesson("sharing", "Shared parts", _sharing, (Control("functions", "Functions", ("with sine", "without")),)),
        Lesson(
            "overfitting", "Overfitting and parsimony", _overfitting, (Control("rows", "Training rows", (20, 200)),)
        ),
        Lesson(
            "gradients",
            "With and without gradients",
            _gradients,
            (Control("data", "Data", ("gaussian-sigmoid", "spirals")),),
        ),
    )
}
