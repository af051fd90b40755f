"""A run's result in numbers and in words."""

from collections import Counter
from typing import Any

from neuro.algorithms.settings import as_typed
from neuro.data.reading.grid import listed
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.pruning import Pruning
from neuro.runs.history import Champion
from neuro.runs.live import Snapshot
from neuro.runs.run import Run
from neuro.views.naming import node_names
from neuro.views.scores import score_texts, scores
from neuro.views.words import aligned, counted, error_text

_MOST_PRINTED_CLASSES = 12
_REMOVED_NODES = {
    "zero": ("zero node", "", "the zero function puts out nothing."),
    "feeds only zero": ("node", " that fed only zero nodes", "the output goes only into zero nodes."),
    "dead end": ("dead end", "", "no path leads from here to an output."),
    "constant": (
        "constant node",
        " (folded into biases)",
        "no input arrives here, so the constant output is folded into biases.",
    ),
}


def size_text(network: Network) -> str:
    return f"{counted(network.n_hidden, 'hidden node')}, {counted(network.n_connections, 'connection')}"


def errors_text(champion: Champion, classifies: bool) -> str:
    test = "" if champion.test_error is None else f", test {error_text(champion.test_error, classifies)}"
    return f"training error {error_text(champion.train_error, classifies)}{test}"


def run_label(snapshot: Snapshot) -> str:
    recipe = snapshot.recipe
    tuned = recipe.latest_settings.changed_from(recipe.entry.settings())
    settings = [f"{name} {as_typed(value)}" for name, value in tuned.items()]
    return ", ".join([f"{recipe.entry.label} on {recipe.data.label}", f"seed {recipe.seed}", *settings])


def pruning_text(pruning: Pruning, errors: tuple[float, float], classifies: bool) -> str:
    """`errors` are the training errors before and after."""
    parts = [
        counted(count, _REMOVED_NODES[reason][0]) + _REMOVED_NODES[reason][1]
        for reason, count in Counter(pruning.reasons.values()).items()
    ] + [counted(pruning.removed_connections, "connection")] * bool(pruning.removed_connections)
    if not parts:
        return "Nothing to prune: every node and connection here can affect an output."
    before, after = (error_text(error, classifies) for error in errors)
    outcome = (
        f"The error is unchanged: {after}."
        if before == after
        else f"Rounding moved the error from {before} to {after}."
    )
    return f"Pruned {listed(parts)}. {outcome}"


def removal_reasons(pruning: Pruning, whole: Network) -> list[str]:
    """A sentence for each reason, with the nodes that went for it."""
    names, sentences = node_names(whole), []
    for reason, (_, _, why) in _REMOVED_NODES.items():
        if removed := [name for node, name in names.items() if pruning.reasons.get(node) == reason]:
            sentences.append(f"{listed(removed)}: {why}")
    n_links = pruning.removed_connections
    return sentences + [
        f"{counted(n_links, 'connection')}: to or from a node that is zero, constant or removed."
    ] * bool(n_links)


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
        **scores(run, champion.network),
        **{name.replace(" ", "_"): value for name, value in run.censuses.items[-1].census.gauges.items()},
    }


def summary_lines(run: Run) -> list[str]:
    champion, entry, classifies = run.champion, run.recipe.entry, run.problem.classifies
    measure = "wrong labels" if classifies else "mean squared error, targets scaled to [0, 1]"
    errors = zip(("Training", "Test"), (champion.train_error, champion.test_error), run.baseline, strict=True)
    activations = ", ".join(f"{count} {name}" for name, count in activation_counts(champion.network).items())
    budget = counted(run.generation, entry.generation_noun)
    found = scores(run, champion.network)
    return [
        f"{entry.label} on {run.recipe.data.label}: {budget} in {run.evolve_seconds:.2f} s",
        *(
            f"{rows} error: {error_text(error, classifies)} (linear model: {error_text(linear, classifies)}; {measure})"
            for rows, error, linear in errors
            if error is not None and linear is not None
        ),
        *(f"On the {found['scored_rows']} rows: {text}" for text in score_texts(run, found)),
        *_confusion_lines(found),
        f"Network: {size_text(champion.network)}" + f" ({activations})" * bool(activations),
    ]


def _confusion_lines(found: dict[str, Any]) -> list[str]:
    if not 0 < len(classes := found.get("classes", ())) <= _MOST_PRINTED_CLASSES:
        return []
    rows = [("", name, *counts) for name, counts in zip(classes, found["confusion"], strict=True)]
    return aligned([("", "true \\ predicted", *classes), *rows])
