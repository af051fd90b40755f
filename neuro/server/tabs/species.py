"""The Species tab: the species' tree. A viewer's choice is a species' id."""

import time

from neuro.server.viewing import Frame
from neuro.views import svg
from neuro.views.family.species import Lives
from neuro.views.family.tree import SMALLEST_WIDTH, most_branches, species_tree


def offer(frame: Frame) -> None:
    """Offer the tree, and the story of the chosen species or else of the champion's."""
    view, snapshot = frame.view, frame.snapshot
    cursor = None if view.at is None else frame.generation
    # Rows come and go with the generations, and twice a second is calm enough to read.
    progress = int(2 * time.monotonic()) if snapshot.status == "playing" else snapshot.generation
    depends_on = (progress, snapshot.champions[-1].train_score, view.choice, view.panel_size(0), cursor)
    frame.offer("species", depends_on, lambda: {"title": "The tree of species", **_content(frame, cursor)})


def _content(frame: Frame, cursor: int | None) -> dict[str, str]:
    size = svg.widened(frame.view.panel_size(0), SMALLEST_WIDTH)
    snapshot, found = frame.live.read(lambda algorithm: algorithm.species_lives())
    if not found:
        return {"picture": svg.notice("No network has a score yet. Press Play.", size), "caption": ""}
    lives = Lives(found, snapshot.recipe)
    chosen = max(found, key=lambda life: (str(life.id) == frame.view.choice, life.holds_champion))
    branches = lives.branches(most_branches(size), chosen.id)
    picture = species_tree(lives, branches, snapshot, size, chosen.id, cursor)
    return {"picture": picture, "caption": f"{lives.sentence(chosen)} {lives.fate(chosen)}"}
