"""A run's result in numbers and in words."""

from collections import Counter
from typing import Any

from neuro.algorithms.settings import as_typed
from neuro.network.activations import ACTIVATIONS
from neuro.network.graph import Network
from neuro.network.pruning import Pruning
from neuro.runs.history import Champion
from neuro.runs.run import Run
from neuro.runs.snapshot import Snapshot
from neuro.tasks.metric import Metric
from neuro.views.text.naming import node_names
from neuro.views.text.scores import Headline, probability_texts, recall_text, score_texts, scores
from neuro.words import aligned, counted, listed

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
    """Return a network's working hidden nodes and connections."""
    return f"{counted(network.n_hidden, 'hidden node')}, {counted(network.n_connections, 'connection')}"


def scores_text(champion: Champion, metric: Metric) -> str:
    """Return the scores as the charts draw them. A table's numeric error is scaled and squared."""
    test = "" if champion.test_score is None else f", test {metric.text(champion.test_score)}"
    return f"training {metric.name} {metric.text(champion.train_score)}{test}"


def run_label(snapshot: Snapshot) -> str:
    """Return a run's algorithm, data and seed, and the settings that are not the defaults."""
    recipe = snapshot.recipe
    tuned = recipe.latest_settings.changed_from(recipe.default_settings)
    settings = [f"{name} {as_typed(value)}" for name, value in tuned.items()]
    return ", ".join([f"{recipe.algorithm_info.label} on {recipe.data.label}", f"seed {recipe.seed}", *settings])


def pruning_text(pruning: Pruning, headlines: tuple[Headline, Headline] | None) -> str:
    """Return what pruning removed, and the headline before and after it if the pruned network could be scored."""
    parts = [
        counted(count, _REMOVED_NODES[reason][0]) + _REMOVED_NODES[reason][1]
        for reason, count in Counter(pruning.reasons.values()).items()
    ]
    if pruning.removed_connections:
        parts.append(counted(pruning.removed_connections, "connection"))
    if not parts:
        return "Nothing to prune: every node and connection here can affect an output."
    removed = f"Pruned {listed(parts)}."
    if not headlines:
        return f"{removed} The outputs are unchanged, apart from rounding."
    before, after = headlines
    if before.text == after.text:
        return f"{removed} The {after.name} is unchanged: {after.text}."
    return f"{removed} Rounding moved the {after.name} from {before.text} to {after.text}."


def removal_reasons(pruning: Pruning, whole: Network) -> list[str]:
    """Return a sentence for each reason, with the nodes that went for it."""
    names = node_names(whole)
    sentences = []
    for reason, (_, _, why) in _REMOVED_NODES.items():
        if removed := [name for node, name in names.items() if pruning.reasons.get(node) == reason]:
            sentences.append(f"{listed(removed)}: {why}")
    if n_links := pruning.removed_connections:
        sentences.append(f"{counted(n_links, 'connection')}: to or from a node that is zero, constant or removed.")
    return sentences


def activation_counts(network: Network) -> dict[str, int]:
    """Return how many working hidden nodes have each function."""
    counts = zip(ACTIVATIONS, network.function_counts.tolist(), strict=True)
    return {activation.name: count for activation, count in counts if count}


def summary(run: Run) -> dict[str, Any]:
    """Return what `evolve --json` prints."""
    champion, metric = run.champion, run.task.metric
    result = {
        "algorithm": run.recipe.algorithm,
        "seed": run.recipe.seed,
        "generations": run.generation,
        "evolve_seconds": run.evolve_seconds,
        metric.train_key: champion.train_score if run.is_scored else None,
        metric.test_key: champion.test_score if run.is_scored else None,
        "hidden_nodes": champion.network.n_hidden,
        "connections": champion.network.n_connections,
        "activations": activation_counts(champion.network),
    }
    if run.task.problem:
        result |= scores(run, champion.network)
    else:
        result |= {"evaluations": run.totals.evaluations, "steps": run.totals.steps, "solved_at": run.totals.solved_at}
    gauges = run.stats_until_now[-1].stats.gauges
    return result | {name.replace(" ", "_"): value for name, value in gauges.items()}


def summary_lines(run: Run) -> list[str]:
    """Return what `evolve` prints: how far the run went, its scores, and its network."""
    network, info = run.champion.network, run.recipe.algorithm_info
    budget = counted(run.generation, info.generation_noun)
    heading = f"{info.label} on {run.recipe.data.label}: {budget} in {run.evolve_seconds:.2f} s"
    if not run.is_scored:
        return [heading]
    size = size_text(network)
    if activations := ", ".join(f"{count} {name}" for name, count in activation_counts(network).items()):
        size += f" ({activations})"
    score_lines = _table_lines(run) if run.task.problem else _task_lines(run)
    return [heading, *score_lines, f"Network: {size}"]


def _task_lines(run: Run) -> list[str]:
    metric, totals = run.task.metric, run.totals
    lines = [f"{metric.title}: {scores_text(run.champion, metric)}"]
    if totals.solved_at is not None:
        lines.append(f"Solved at {run.recipe.algorithm_info.generation_noun} {totals.solved_at:,}")
    work = counted(totals.evaluations, "network")
    if totals.steps:
        work += f", in {counted(totals.steps, 'step')}"
    return [*lines, f"Scored: {work}"]


def _table_lines(run: Run) -> list[str]:
    """The scores in the table's own terms come first, and then the errors beside the linear model's."""
    network = run.champion.network
    found = scores(run, network)
    lines = [
        f"On the {found['scored_rows']} rows: {', '.join([text, *probability_texts(found)])}"
        for text in score_texts(run, network)
    ]
    if run.problem.classifies:
        lines += _class_lines(found)
    return lines + _error_lines(run)


def _error_lines(run: Run) -> list[str]:
    metric, baseline = run.task.metric, run.table_task.baseline()
    measure = "wrong labels" if run.problem.classifies else "mean squared error, targets scaled to [0, 1]"
    errors = [
        ("Training", run.champion.train_score, baseline.train_score),
        ("Test", run.champion.test_score, baseline.test_score),
    ]
    return [
        f"{rows} error: {metric.text(error)} (linear model: {metric.text(linear)}; {measure})"
        for rows, error, linear in errors
        if error is not None and linear is not None
    ]


def _class_lines(found: dict[str, Any]) -> list[str]:
    """Each class's recall, beside the confusion matrix where that fits across a terminal."""
    classes = found["classes"]
    recalls = [recall_text(recall) for recall in found["recall"].values()]
    if len(classes) > _MOST_PRINTED_CLASSES:
        return ["Recall: " + ", ".join(f"{name} {recall}" for name, recall in zip(classes, recalls, strict=True))]
    rows = zip(classes, found["confusion"], recalls, strict=True)
    heading = ("", "true \\ predicted", *classes, "recall")
    return aligned([heading, *(("", name, *counts, recall) for name, counts, recall in rows)])
