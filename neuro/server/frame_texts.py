"""The words around the live view's pictures."""

import math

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
    live: LiveRun, snapshot: Snapshot, champion: Champion, generation: int, *, is_picked: bool
) -> dict[str, str]:
    """Return each text of a frame, by the name that the page's elements give in `data-text` or `data-alt`.

    `champion` is the network on screen at `generation`. With `is_picked`, it was picked from the front.
    """
    run = live.run
    info = snapshot.recipe.algorithm_info
    metric = snapshot.metric
    moment = f"{info.generation_noun} {generation:,}"
    scores = "not scored yet" if math.isnan(champion.train_score) else scores_text(champion, metric)
    size = size_text(champion.network)
    functions = ", ".join(f"{count} {name}" for name, count in activation_counts(champion.network).items())
    search = _search_title(snapshot, generation)
    search_alt = f"The search so far. {search}."
    if snapshot.front:
        search_alt = f"{search}. {metric.title} against size, for {counted(len(snapshot.front), 'network')}."
    return {
        "generation": moment.capitalize(),
        "solved": _solved(live, snapshot, champion),
        "headline": str(headline(run, champion, parts(run)[-1])),
        "to-beat": headline_to_beat(run),
        "scores": scores,
        "size": size,
        "score-alt": f"{metric.title} over the generations. The network shown, at {moment}: {scores}.",
        "activations-alt": f"The functions of hidden nodes. The network shown has: {functions or 'none'}.",
        "size-alt": f"Size over the generations. The network shown, at {moment}: {size}.",
        "search-alt": search_alt,
        "unsaved": f"Not saved. {live.why_unsaved} The Runs page can download it." if live.why_unsaved else "",
        "trouble": _trouble(live, snapshot),
        "pace-unit": "accepted children" if info.step == "improvement" else "generations",
        "against-truth": "Confusion" if run.task.problem and run.task.problem.classifies else "Errors",
        "score-title": metric.title,
        "search-title": search,
        "message": _PICKED if is_picked and not snapshot.failure else _message(live, snapshot, generation),
    }


def _search_title(snapshot: Snapshot, generation: int) -> str:
    """Not every generation's population is kept, so the title names its generation if that is not the one shown."""
    known_at, stats = at_generation(snapshot.population_stats, generation)
    if snapshot.front:
        known_at = snapshot.generation
        title = "Front"
    elif stats.gauges:
        name, value = next(iter(stats.gauges.items()))
        if name == snapshot.recipe.algorithm_info.own_measure:
            name = f"training {name}"
        title = f"{name.capitalize()} {value:.4g}"
    elif stats.species_sizes:
        title = f"Species: {len(stats.species_sizes)}"
    else:
        return "Search"
    return title if known_at == generation else f"{title} at {known_at:,}"


def _solved(live: LiveRun, snapshot: Snapshot, champion: Champion) -> str:
    """When the run first solved its task, if the network on screen solves it too."""
    solved_at = snapshot.totals.solved_at
    if solved_at is None or not live.run.task.is_solved(champion.judged_score):
        return ""
    return f"Solved at {snapshot.recipe.algorithm_info.generation_noun} {solved_at:,}"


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
        return f"The run failed: {snapshot.failure}. Its best network so far is kept. Reset starts again."
    if generation < snapshot.generation:
        return f"The champion of {noun} {generation:,}. Drag to the right end for the latest."
    if snapshot.stalled:
        return "Finished: no recent child was better. Try Prune, or another seed."
    if snapshot.status == "finished":
        return f"Finished after {counted(snapshot.generation, noun)}. Play goes further."
    if live.wait and (snapshot.status == "paused" or not live.run.is_scored):
        return "Scoring the networks."
    if snapshot.status == "paused" and live.run.task.is_solved(snapshot.champions[-1].train_score):
        return f"{_goal_reached(live, snapshot.champions[-1])} Play goes further."
    if snapshot.status == "paused":
        return "Paused. Play goes on." if snapshot.generation else "The first network. Press Play to evolve it."
    return "Evolving." if last is None else f"Evolving up to {noun} {last:,}."


def _goal_reached(live: LiveRun, champion: Champion) -> str:
    task = live.run.task
    if task.problem:
        return "Solved: every row has the right label."
    if task.is_solved(champion.judged_score):
        return f"Solved: the {task.metric.name} has reached the goal."
    return f"The training {task.metric.name} has reached the goal, but the test {task.metric.name} has not."
