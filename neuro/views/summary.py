"""A run's result in numbers and in words."""

from typing import Any

from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.runs.run import Run


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def error_text(error: float, classifies: bool) -> str:
    return f"{error:.1%}" if classifies else f"{error:.3g}"


def size_text(network: Network) -> str:
    return f"{counted(network.n_hidden, 'hidden node')}, {counted(network.n_connections, 'connection')}"


def activation_counts(network: Network) -> dict[str, int]:
    counts = zip(ACTIVATIONS, network.function_counts.tolist(), strict=True)
    return {activation.name: count for activation, count in counts if count}


def summary(run: Run) -> dict[str, Any]:
    champion = run.champion
    return {
        "algorithm": run.recipe.algorithm,
        "seed": run.recipe.seed,
        "generations": run.generation,
        "evolve_seconds": run.evolve_seconds,
        "train_error": champion.train_error,
        "test_error": champion.test_error,
        "hidden_nodes": champion.network.n_hidden,
        "connections": champion.network.n_connections,
        "activations": activation_counts(champion.network),
        **{name.replace(" ", "_"): value for name, value in run.censuses.items[-1].census.gauges.items()},
    }


def summary_lines(run: Run) -> list[str]:
    champion, entry, classifies = run.champion, run.recipe.entry, run.problem.classifies
    measure = "wrong labels" if classifies else "mean squared error, targets scaled to [0, 1]"
    errors = zip(("Training", "Test"), (champion.train_error, champion.test_error), run.baseline, strict=True)
    activations = ", ".join(f"{count} {name}" for name, count in activation_counts(champion.network).items())
    budget = counted(run.generation, entry.generation_noun)
    return [
        f"{entry.label} on {run.recipe.data.label}: {budget} in {run.evolve_seconds:.2f} s",
        *(
            f"{rows} error: {error_text(error, classifies)} (linear model: {error_text(linear, classifies)}; {measure})"
            for rows, error, linear in errors
            if error is not None and linear is not None
        ),
        f"Network: {size_text(champion.network)}" + f" ({activations})" * bool(activations),
    ]
