"""The steps of a champion's line, in words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from neuro.algorithms.population import Ancestor
from neuro.network.activations import ACTIVATIONS
from neuro.network.rows import BIAS
from neuro.runs.recipe import Recipe
from neuro.tasks.metric import Metric
from neuro.views.diagram.difference import Difference, difference, functions_by_id
from neuro.views.diagram.layout import Edge
from neuro.words import counted, listed

_MOST_NAMED_FUNCTIONS = 2


@dataclass(frozen=True, eq=False)
class Line:
    """A champion's ancestors, oldest first and ending with itself. Step n leads from ancestor n - 1 to ancestor n."""

    ancestors: tuple[Ancestor, ...]
    recipe: Recipe
    metric: Metric

    @cached_property
    def generations(self) -> list[int]:
        """When each ancestor was born."""
        return [ancestor.generation for ancestor in self.ancestors]

    def find(self, other: "Line", step: int) -> int | None:
        """Return which step of this line is the same as a step of another, if any is."""
        if step < 1 or other.generations[step] not in self.generations[1:]:
            return None
        own = self.generations.index(other.generations[step])
        pairs = zip(self.ancestors[own - 1 : own + 1], other.ancestors[step - 1 : step + 1], strict=True)
        return own if all(mine.network.digest == theirs.network.digest for mine, theirs in pairs) else None

    def difference(self, step: int) -> Difference:
        """Return what a step changed. Step 0, which is the first ancestor alone, changed nothing."""
        return difference(self.ancestors[max(step - 1, 0)].network, self.ancestors[step].network)

    def moment(self, step: int) -> str:
        """Return when a step ended, as in "Generation 41"."""
        return f"{self.recipe.algorithm_info.generation_noun.capitalize()} {self.generations[step]:,}"

    def change(self, step: int) -> str:
        """Return what a step changed, as in "gained a Gaussian node"."""
        if step:
            return change_text(self.difference(step))
        return "the earliest ancestor on record" if self.generations[0] else "a first network"

    def sentence(self, step: int) -> str:
        """Return a step's change, with the training scores of its two networks."""
        before, after = (self.metric.text(self.ancestors[index].score) for index in (max(step - 1, 0), step))
        scores = f"{before} to {after}"
        if before == after:
            scores = f"stayed at {after}" if step else after
        return f"{self.moment(step)}: {self.change(step)}; {self.metric.name} {scores}."

    def birth(self, step: int) -> str:
        """Return what the birth itself did, if the two networks do not show it, and whether a species sheltered it."""
        ancestor, metric = self.ancestors[step], self.metric
        if not step:
            return ""
        if ancestor.parent_score is None:
            own_measure = self.recipe.algorithm_info.own_measure
            is_worse = metric.loss(ancestor.score) > metric.loss(self.ancestors[step - 1].score)
            return (
                f"It took over all the same, because its {own_measure} was higher." if own_measure and is_worse else ""
            )
        parents, own = metric.text(ancestor.parent_score), metric.text(ancestor.score)
        sentences = []
        if ancestor.parent_score != self.ancestors[step - 1].score:
            effect = "did harm" if metric.loss(ancestor.score) > metric.loss(ancestor.parent_score) else "helped"
            if parents == own:
                effect = "made little or no difference"
            sentences.append(f"Its own parent, which is not shown, had {parents}, so the birth itself {effect}.")
        elif ancestor.sheltered_rank:
            sentences.append("At first this did harm.")
        if ancestor.sheltered_rank:
            settings = dict(self.recipe.settings_at(ancestor.generation))
            measure = " in novelty" if settings.get("selection") == "novelty" else ""
            sentences.append(
                f"It ranked {_ordinal(ancestor.sheltered_rank)} of {settings['population']:,}{measure} and would have "
                f"been culled, but it competed only within species {ancestor.species}."
            )
        return " ".join(sentences)

    def table(self) -> pd.DataFrame:
        """Return a row for each ancestor."""
        ancestors = self.ancestors
        columns = {
            "generation": pd.Series(self.generations, dtype=int),
            "change": pd.Series(map(self.change, range(len(ancestors))), dtype="str"),
            self.metric.train_key: pd.Series([ancestor.score for ancestor in ancestors], dtype=float),
            f"parent_{self.metric.name}": pd.Series([ancestor.parent_score for ancestor in ancestors], dtype=float),
            "hidden_nodes": pd.Series([ancestor.network.n_hidden for ancestor in ancestors], dtype=int),
            "connections": pd.Series([ancestor.network.n_connections for ancestor in ancestors], dtype=int),
            "species": pd.Series([ancestor.species or None for ancestor in ancestors], dtype="Int64"),
            "sheltered_rank": pd.Series([ancestor.sheltered_rank for ancestor in ancestors], dtype="Int64"),
        }
        return pd.DataFrame(columns)


def change_text(changes: Difference) -> str:
    """Return a difference in words. A new node's links, and the link that it split, go without saying."""
    old, new = functions_by_id(changes.before), functions_by_id(changes.after)
    gained_links, lost_links = changes.links_apart_from_nodes()
    switched = []
    if len(changes.changed_nodes) == 1:
        [node] = changes.changed_nodes
        switched = [f"{_nodes([node], old)[0]} to {ACTIVATIONS[new[node]].label}"]
    elif changes.changed_nodes:
        switched = [f"the functions of {len(changes.changed_nodes)} nodes"]
    things = {
        "gained": _nodes(changes.gained_nodes, new) + _links(gained_links),
        "changed": switched,
        "lost": _nodes(changes.lost_nodes, old) + _links(lost_links),
        "cut off": _nodes(changes.cut_off_nodes, old),
        "reconnected": _nodes(changes.revived_nodes, new),
    }
    if clauses := [f"{verb} {listed(parts)}" for verb, parts in things.items() if parts]:
        return ", ".join(clauses)
    is_same = [sorted(node.links) for node in sorted(changes.before.nodes())] == [
        sorted(node.links) for node in sorted(changes.after.nodes())
    ]
    return "nothing in its network changed" if is_same else "only its weights changed"


def _nodes(nodes: Sequence[int], functions: dict[int, int]) -> list[str]:
    counts = Counter(ACTIVATIONS[functions[node]].label for node in nodes)
    if len(counts) > _MOST_NAMED_FUNCTIONS:
        return [counted(len(nodes), "node")]
    return [_some(count, f"{label} node") for label, count in counts.items()]


def _links(links: set[Edge]) -> list[str]:
    counts = {
        "connection": sum(source > BIAS for source, _ in links),
        "recurrent connection": sum(source < BIAS for source, _ in links),
        "bias weight": sum(source == BIAS for source, _ in links),
    }
    return [_some(count, noun) for noun, count in counts.items() if count]


def _some(count: int, noun: str) -> str:
    if count > 1:
        return counted(count, noun)
    return f"{'an' if noun[0] in 'AEIOU' else 'a'} {noun}"


def _ordinal(number: int) -> str:
    ending = "th" if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"
