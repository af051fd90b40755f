"""The pictures of a task without rows: an episode that the task has rendered, or else the run's progress."""

import base64
import math

from neuro.runs.history import Champion
from neuro.runs.snapshot import Snapshot
from neuro.views import svg

_MARGIN = 8
_LINE_HEIGHT = 26
_HEAD_HEIGHT = 110


def episode_picture(animation: bytes, size: tuple[float, float]) -> str:
    """Return an animated WebP as a picture that fits its panel."""
    width, height = size
    address = f"data:image/webp;base64,{base64.b64encode(animation).decode()}"
    image = svg.element("image", href=address, x=_MARGIN, y=0, width=width - 2 * _MARGIN, height=height - _MARGIN)
    return svg.document(width, height, image, label="An episode of the champion.")


def progress_facts(snapshot: Snapshot, champion: Champion, *, is_past: bool) -> dict[str, str]:
    """Return what the run has reached and what it has cost, by name. The cost is known only for the present."""
    metric = snapshot.metric
    totals = snapshot.totals
    noun = snapshot.recipe.algorithm_info.generation_noun
    facts = {}
    if not math.isnan(champion.train_score):
        facts[f"Found in {noun}"] = f"{champion.generation:,}"
    if champion.test_score is not None:
        facts[f"Test {metric.name}"] = _score_text(champion.test_score, snapshot)
    if metric.goal is not None:
        facts["Goal"] = metric.text(metric.goal)
    if is_past:
        return facts
    if metric.goal is not None:
        facts["Reached"] = "not yet" if totals.solved_at is None else f"in {noun} {totals.solved_at:,}"
    facts["Networks scored"] = f"{totals.evaluations:,}"
    if totals.steps:
        facts["Steps simulated"] = f"{totals.steps:,}"
    facts["Time evolving"] = f"{totals.evolve_seconds:,.0f} s"
    return facts


def progress_picture(snapshot: Snapshot, champion: Champion, size: tuple[float, float], *, is_past: bool) -> str:
    """Return the champion's score in large figures, above the run's other facts."""
    width, height = size
    facts = progress_facts(snapshot, champion, is_past=is_past)
    middle = width / 2
    top = (height - _HEAD_HEIGHT - _LINE_HEIGHT * len(facts)) / 2
    score = _score_text(champion.train_score, snapshot)
    title = f"{snapshot.metric.title} in training"
    texts = [
        svg.text(title, middle, top + 10, font_size=15, opacity=0.7),
        svg.text(score, middle, top + 54, font_size=46, font_weight=600),
    ]
    for line, (name, value) in enumerate(facts.items()):
        y = top + _HEAD_HEIGHT + _LINE_HEIGHT * line
        texts.append(svg.text(name, middle - _MARGIN, y, "end", font_size=15, opacity=0.7))
        texts.append(svg.text(value, middle + _MARGIN, y, "start", font_size=15, font_weight=600))
    label = ". ".join(f"{name}: {value}" for name, value in {title: score, **facts}.items())
    return svg.document(width, height, *texts, label=label)


def _score_text(score: float, snapshot: Snapshot) -> str:
    return "–" if math.isnan(score) else snapshot.metric.text(score)
