"""Evolve a network that computes XOR, from a fitness function.

Run it with `python examples/xor.py`, with `neuro evolve examples/xor.py`, or watch it with
`neuro app --task examples/xor.py`.
"""

from typing import Any

import neuro

CASES = {(0.0, 0.0): 0.0, (0.0, 1.0): 1.0, (1.0, 0.0): 1.0, (1.0, 1.0): 0.0}
GOAL = 3.9


def fitness(network: Any) -> float:
    """Return 4 for a perfect network, less the squared error of each case."""
    errors = [network.activate(inputs)[0] - wanted for inputs, wanted in CASES.items()]
    return 4 - sum(error**2 for error in errors)


# The commands look for this name.
task = neuro.FitnessTask(fitness, inputs=["a", "b"], outputs=["a xor b"], goal=GOAL)

if __name__ == "__main__":
    run = neuro.evolve(task, algorithm="ha-neat", generations=500, callback=lambda run: run.train_score >= GOAL)
    print(run)
    model = run.model()
    for inputs, wanted in CASES.items():
        print(f"{inputs} gives {model.activate(inputs)[0]:.2f}, and should give {wanted:.0f}")
