"""The words around the live view's pictures."""

from neuro.network.graph import Network
from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.server.live import LiveRun
from neuro.views.charts.curves import at_generation
from neuro.views.text.scores import headline, headline_to_beat, parts
from neuro.views.text.summary import activation_counts, scores_text, size_text
from neuro.words import counted

_PICKED = "A network from the front. Click the star for the recommended one."


def frame_texts(
    live: LiveRun, snapshot: Snapshot, champion: Champion, network: Network, generation: int
) -> dict[str, str]:
    """Each text of a frame, by the name that the page's elements give in `data-text` or `data-alt`."""
    run = live.run
    info = snapshot.recipe.algorithm_info
    classifies = run.problem.classifies
    stats = at_generation(snapshot.population_stats, generation).stats
    search = next(
        (f"{name.capitalize()} {value:.4g}" for name, value in stats.gauges.items()),
        f"Species: {len(stats.species_sizes)}",
    )
    errors = scores_text(champion, snapshot.metric)
    functions = ", ".join(f"{count} {name}" for name, count in activation_counts(network).items())
    is_picked = generation == snapshot.generation and champion.network is not snapshot.champions[-1].network
    return {
        "generation": f"{info.generation_noun.capitalize()} {generation:,}",
        "error": str(headline(run, champion, parts(run)[-1])),
        "to-beat": headline_to_beat(run),
        "errors": errors,
        "size": size_text(network),
        "error-alt": f"Errors over the generations. Now: {errors}.",
        "activations-alt": f"The functions of hidden nodes. The champion has: {functions or 'none'}.",
        "size-alt": f"Size over the generations. Now: {size_text(network)}.",
        "search-alt": f"Error against size, for {len(snapshot.front)} networks."
        if snapshot.front
        else f"The search so far. {search}.",
        "unsaved": f"Not saved. {live.why_unsaved} The Runs page can download it." if live.why_unsaved else "",
        "pace-unit": "accepted children" if info.step == "improvement" else "generations",
        "against-truth": "Confusion" if classifies else "Errors",
        "error-title": snapshot.metric.title,
        "search-title": "Front" if snapshot.front else search,
        "message": _PICKED if is_picked and not snapshot.failure else _message(snapshot, generation),
    }


def _message(snapshot: Snapshot, generation: int) -> str:
    noun, last = snapshot.recipe.algorithm_info.generation_noun, snapshot.recipe.generations
    if snapshot.status == "failed":
        return f"The run failed: {snapshot.failure}. This is its best network so far. Reset starts again."
    if generation < snapshot.generation:
        return f"The champion of {noun} {generation:,}. Drag to the right end for the latest."
    if snapshot.stalled:
        return "Finished: no recent child was better. Try Prune, or another seed."
    if snapshot.status == "finished":
        return f"Finished after {counted(snapshot.generation, noun)}. Play goes further."
    if snapshot.status == "paused":
        return "Paused. Play goes on." if snapshot.generation else "The first network. Press Play to evolve it."
    return "Evolving." if last is None else f"Evolving up to {noun} {last:,}."
