"""The species' lives: which of them matter, in what order a tree shows them, and each one's story in words."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from neuro.algorithms.population import Cause, SpeciesLife
from neuro.runs.recipe import Recipe
from neuro.words import counted

CAUSES: dict[Cause, str] = {
    "stagnation": "stopped improving",
    "unfit": "too unfit for a child",
    "absorbed": "its children joined others",
}


class Branch(NamedTuple):
    """A species in the tree."""

    life: SpeciesLife
    stem: int | None
    """Its nearest ancestor that the tree shows, if one is known."""


@dataclass(frozen=True, eq=False)
class Lives:
    """The species that a run remembers, oldest first."""

    lives: tuple[SpeciesLife, ...]
    recipe: Recipe

    @cached_property
    def by_id(self) -> dict[int, SpeciesLife]:
        """The same by id."""
        return {life.id: life for life in self.lives}

    def branches(self, most: int, picked: int | None = None) -> list[Branch]:
        """Return at most this many species that matter, each followed by its descendants, so that no branches cross.

        The champion's and the picked one come first. A third of the places go to the living, and the rest to those
        that had the most members over their lives.
        """
        ranked = sorted(self.lives, key=lambda life: -life.total_size)
        first = [life for life in ranked if life.holds_champion or life.id == picked]
        living = [life for life in ranked if life.died is None][: most // 3]
        shown = list(dict.fromkeys(life.id for life in (*first, *living, *ranked)))[:most]
        stems = {number: self._stem(number, shown) for number in sorted(shown)}

        def descendants(stem: int | None) -> list[Branch]:
            children = [number for number in stems if stems[number] == stem]
            return [
                branch
                for number in (children if stem is None else reversed(children))
                for branch in (Branch(self.by_id[number], stem), *descendants(number))
            ]

        return descendants(None)

    def _stem(self, number: int, shown: Sequence[int]) -> int | None:
        # A parent is older, so this ends even if a file says otherwise.
        while (life := self.by_id.get(number)) and life.parent < number:
            number = life.parent
            if number in shown:
                return number
        return None

    def folded_text(self, branches: Sequence[Branch]) -> str:
        """Return how many species a tree leaves out. Ids count the foundings, so the forgotten ones count too."""
        n_founded = self.lives[-1].id
        if n_founded <= len(branches):
            return ""
        shown = {branch.life.id for branch in branches}
        n_alive = sum(life.died is None and life.id not in shown for life in self.lives)
        bound = "at least " if n_founded > len(self.lives) else ""
        text = f"and {bound}{n_founded - len(branches):,} smaller or shorter-lived species"
        return f"{text}, {n_alive:,} of them alive" if n_alive else text

    def sentence(self, life: SpeciesLife) -> str:
        """Return where a species came from, and how large it grew."""
        if life.parent:
            origin = f"split from species {life.parent} in generation {life.born:,}"
        elif life.born:
            origin = f"was already there when the record began, in generation {life.born:,}"
        else:
            origin = "was there from the first generation"
        return f"Species {life.id} {origin}, and had up to {counted(life.largest_size, 'member')}."

    def fate(self, life: SpeciesLife) -> str:
        """Return when and why a species died, or that it lives."""
        if life.died is None or life.cause is None:
            return "It is alive, and the champion belongs to it." if life.holds_champion else "It is alive."
        patience = dict(self.recipe.settings_at(life.died - 1))["stagnation"]
        reasons = {
            "stagnation": f"it had stopped improving for {counted(patience, 'generation')}",
            "unfit": "it was too unfit to be given even one child",
            "absorbed": "its children all joined other species",
        }
        return f"It died in generation {life.died:,}, because {reasons[life.cause]}."

    def table(self) -> pd.DataFrame:
        """Return a row for each species."""
        table = pd.DataFrame(self.lives, columns=list(SpeciesLife._fields)).rename(columns={"id": "species"})
        table = table.astype({"parent": "Int64", "died": "Int64", "cause": "str"})
        return table.assign(parent=table["parent"].mask(table["parent"] == 0))
