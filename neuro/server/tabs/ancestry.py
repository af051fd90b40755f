"""The Ancestry tab: one step of the champion's line.

A viewer's choice is a line's id and a step of it, or "newest" to follow the champion. Without one it is the first step.
"""

import re
from typing import Any

from neuro.server.lines import KeptLine
from neuro.server.viewing import Frame
from neuro.views import svg
from neuro.views.family.ancestry import ancestry_picture


def offer(frame: Frame) -> None:
    """Offer the chosen step. It stays as it is, whatever becomes of the run."""
    lines = frame.cache.lines(frame.live)
    choice = re.fullmatch(r"(\w+) ([0-9]+)", frame.view.choice)
    kept = lines.find(choice[1]) if choice else None
    latest = lines.latest(frame.live)
    step = int(choice[2]) if choice else 1
    kept = kept or latest
    last = len(kept.line.ancestors) - 1
    step = last if frame.view.choice == "newest" else min(max(step, 1), last)
    if kept is not latest and (same_step := latest.line.find(kept.line, step)):
        kept, step = latest, same_step
    size = frame.view.panel_size(0)
    depends_on = (frame.view.choice, kept.id, step, size, kept is latest)
    frame.offer("ancestry", depends_on, lambda: _content(frame, kept, step, is_latest=kept is latest))


def _content(frame: Frame, kept: KeptLine, step: int, *, is_latest: bool) -> dict[str, Any]:
    line, size = kept.line, frame.view.panel_size(0)
    content = {
        "title": "The champion's ancestry",
        "choice": frame.view.choice,
        "line": kept.id,
        "step": step,
        "last": len(line.ancestors) - 1,
        "sheltered": [index for index, ancestor in enumerate(line.ancestors) if index and ancestor.sheltered_rank],
        "has_species": line.recipe.algorithm_info.has_species,
        "is_latest": is_latest,
    }
    if not line.ancestors:
        words = "No network has a score yet. Press Play."
        return content | {"picture": svg.notice(words, size), "caption": "", "detail": ""}
    picture = ancestry_picture(line, step, frame.live.run.task.encoder, size, is_figure=bool(frame.view.panel))
    detail = line.birth(step) if step else "The champion has no recorded ancestors."
    return content | {"picture": picture, "caption": line.sentence(step), "detail": detail}
