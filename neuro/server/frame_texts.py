"""The words around the live view's pictures."""

import math

from neuro.algorithms.protocol import PopulationStats
from neuro.network.graph import Network
from neuro.network.pruning import Pruning
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.server.live import LiveRun
from neuro.views.charts.curves import at_generation
from neuro.views.text.scores import headline, headline_to_beat, parts
from neuro.views.text.summary import activation_counts, scores_text, size_text
from neuro.words import counted, duration_text

_PICKED = "A network from the front. Click the star for the recommended one."
_NOTICED_WAIT_SECONDS = 3


def frame_texts(
    live: LiveRun, snapshot: Snapshot, champion: Champion, network: Network, generation: int
) -> dict[str, str]:
    """Return each text of a frame, by the name that the page's elements give in `data-text` or `data-alt`."""
    run = live.run
    info = snapshot.recipe.algorithm_info
    metric = snapshot.metric
    search = _search_title(at_generation(snapshot.population_stats, generation).stats)
    scores = "not scored yet" if math.isnan(champion.train_score) else scores_text(champion, metric)
    functions = ", ".join(f"{count} {name}" for name, count in activation_counts(network).items())
    is_picked = generation == snapshot.generation and champion.network is not snapshot.champions[-1].network
    search_alt = f"The search so far. {search}."
    if snapshot.front:
        search = "Front"
        search_alt = f"{metric.name.capitalize()} against size, for {len(snapshot.front)} networks."
    return {
        "generation": f"{info.generation_noun.capitalize()} {generation:,}",
        "headline": str(headline(run, champion, parts(run)[-1])),
        "to-beat": headline_to_beat(run),
        "scores": scores,
        "size": size_text(network),
        "score-alt": f"{metric.title} over the generations. Now: {scores}.",
        "activations-alt": f"The functions of hidden nodes. The champion has: {functions or 'none'}.",
        "size-alt": f"Size over the generations. Now: {size_text(network)}.",
        "search-alt": search_alt,
        "unsaved": f"Not saved. {live.why_unsaved} The Runs page can download it." if live.why_unsaved else "",
        "trouble": _trouble(live, snapshot),
        "pace-unit": "accepted children" if info.step == "improvement" else "generations",
        "against-truth": "Confusion" if run.task.problem and run.task.problem.classifies else "Errors",
        "score-title": metric.title,
        "search-title": search,
        "message": _PICKED if is_picked and not snapshot.failure else _message(live, snapshot, generation),
    }


def unscored_pruning_text(pruning: Pruning) -> str:
    """Return what pruning removed, for a task that a frame may not call."""
    if not (pruning.reasons or pruning.removed_connections):
        return "Nothing to prune: every node and connection here can affect an output."
    removed = f"{counted(len(pruning.reasons), 'node')} and {counted(pruning.removed_connections, 'connection')}"
    return f"Pruned {removed}. The outputs are unchanged, apart from rounding."


def _search_title(stats: PopulationStats) -> str:
    for name, value in stats.gauges.items():
        return f"{name.capitalize()} {value:.4g}"
    return f"Species: {len(stats.species_sizes)}" if stats.species_sizes else "Search"


def _trouble(live: LiveRun, snapshot: Snapshot) -> str:
    """What the task is doing wrong: its error, or how long it has kept the run waiting."""
    if snapshot.failure and live.can_go_on:
        return snapshot.failure
    wait = live.wait
    if not wait or wait.seconds < _NOTICED_WAIT_SECONDS:
        return ""
    if wait.is_queued:
        return f"Waiting {duration_text(wait.seconds)} for a free worker. Other runs are using them all."
    label = snapshot.recipe.data.label
    return f"Waiting {duration_text(wait.seconds)} for {label} to answer. If it hangs, Reset ends it."


def _message(live: LiveRun, snapshot: Snapshot, generation: int) -> str:
    noun = snapshot.recipe.algorithm_info.generation_noun
    last = snapshot.recipe.generations
    if snapshot.status == "failed" and live.can_go_on:
        return "The task failed. Nothing is lost, and Play tries again."
    if snapshot.status == "failed":
        return f"The run failed: {snapshot.failure}. This is its best network so far. Reset starts again."
    if generation < snapshot.generation:
        return f"The champion of {noun} {generation:,}. Drag to the right end for the latest."
    if snapshot.stalled:
        return "Finished: no recent child was better. Try Prune, or another seed."
    if snapshot.status == "finished":
        return f"Finished after {counted(snapshot.generation, noun)}. Play goes further."
    if live.wait and (snapshot.status == "paused" or not live.run.is_scored):
        return "Scoring the networks."
    if snapshot.status == "paused":
        return "Paused. Play goes on." if snapshot.generation else "The first network. Press Play to evolve it."
    return "Evolving." if last is None else f"Evolving up to {noun} {last:,}."
