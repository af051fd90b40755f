"""VAFNN on XOR with one hidden neuron: how often it reaches fitness 1, and its speed beside a plain Python loop."""

import json
import math
import random
import time

from neuro.data.choice import DataChoice
from neuro.runs.recipe import Recipe
from neuro.runs.run import Run
from neuro.runs.warm_up import warm_up

XOR = ((0, 0, 0), (0, 1, 1), (1, 0, 1), (1, 1, 0))
FUNCTIONS = (
    *(math.tanh, math.sin, math.cos, math.tan, math.atan),
    lambda x: 1 / (1 + math.exp(min(-x, 40))),
    lambda x: 1 / (math.sin(x) or 1e-6),
    lambda x: 1 / (math.cos(x) or 1e-6),
    lambda x: 1 / (math.tan(x) or 1e-6),
    lambda x: math.exp(min(x, 14)),
    lambda x: float(x >= 0),
    lambda x: math.asin(max(-1, min(x, 1))),
    lambda x: math.acos(max(-1, min(x, 1))),
    lambda x: x / (1 + abs(x)),
    lambda x: max(x, 0),
    lambda x: max(x, 0.01 * x),
    lambda x: max(x, 0) + math.log1p(math.exp(-abs(x))),
    lambda x: (math.sqrt(x * x + 1) - 1) / 2 + x,
    lambda x: math.sin(x) / x if x else 1,
    lambda x: math.exp(-x * x),
    lambda x: 0,
    lambda x: x,
)


def plain_python(seed: int, hidden: int = 1, patience: int = 200_000) -> int:
    """The same algorithm with lists and floats. Returns the number of spawns."""
    chance = random.Random(seed)
    layers = [[[0.0] * 3] * hidden, [[0.0] * (hidden + 1)]]
    functions = [[FUNCTIONS[0]] * hidden, [FUNCTIONS[0]]]
    fitness, spawns, accepted_at = -math.inf, 0, 0
    while spawns - accepted_at < patience:
        spawns, rate = spawns + 1, 1.09 - fitness
        child_layers = [
            [[chance.uniform(-5, 5) if chance.random() < rate else weight for weight in node] for node in layer]
            for layer in layers
        ]
        child_functions = [
            [chance.choice(FUNCTIONS) if chance.random() < rate else f for f in row] for row in functions
        ]
        error = 0.0
        for *values, target in XOR:
            for layer, row in zip(child_layers, child_functions):  # noqa: B905
                values = [f(node[-1] + sum(map(float.__mul__, node, values))) for node, f in zip(layer, row)]  # noqa: B905
            error += abs(values[0] - target)
        if 1 - error / len(XOR) > fitness:
            layers, functions, fitness, accepted_at = child_layers, child_functions, 1 - error / len(XOR), spawns
    return spawns


def main() -> None:
    warm_up("vafnn")
    runs = [Run(Recipe.create(DataChoice("xor"), "vafnn", {"hidden": 1}, seed)) for seed in range(100)]
    for run in runs:
        run.finish()
    ours = sum(run.generation for run in runs) / sum(run.evolve_seconds for run in runs)
    started = time.perf_counter()
    plain = sum(plain_python(seed) for seed in range(3)) / (time.perf_counter() - started)
    figures = {
        "seeds_at_fitness_1": sum(run.algorithm.stats().gauges["fitness"] == 1 for run in runs),
        "spawns_per_second": ours,
        "plain_python_spawns_per_second": plain,
        "ratio": ours / plain,
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
