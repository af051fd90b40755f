"""NEAT's whole state, as arrays of records."""

from typing import NamedTuple

import numpy as np

from neuro.algorithms.neat.settings import HaNeatSettings, NeatSettings
from neuro.algorithms.neat.sketch import SKETCH_WORDS
from neuro.jit.decorators import Record, expanded, record_type
from neuro.network.activations import ACTIVATIONS, CODES
from neuro.network.evaluator import Wiring

GENE = record_type(innovation="i8", source="u4", target="u4", weight="f4", enabled="?", recurrent="?")
"""A connection gene. Its ends are slots in its own genome. A genome's genes are sorted by innovation number.

A recurrent gene reads its source's value at the step before, so it may join any two nodes, in either order.
"""

NODE = record_type(id="i8", function="u4")
"""A node gene. A genome's nodes are in evaluation order, disabled genes counted, with the outputs last."""

MEMBER = record_type(
    n_genes="i8",
    n_nodes="i8",
    species="i8",
    loss="f8",
    squared="f8",
    wrong="f8",
    scored="?",
    has_changed="?",
    sketch=("u8", SKETCH_WORDS),
    fitness="f8",
    selection_loss="f8",
    score="f8",
    behaviour=("f4", 2),
    species_id="i8",
    born="i8",
    parent="i2",
    mate="i2",
    ancestor="i4",
    parent_loss="f8",
    parent_score="f8",
)
"""One member of the population.

The lowest `loss` makes the champion. `selection_loss` ranks a species' members, and differs from it only in novelty
search. `fitness` is positive, and decides how many offspring its species gets. `ancestor` is the latest in its line
that was noted, and `has_changed` says whether its own shape is newer than that.
"""

NO_ANCESTOR = -1
ANCESTOR = record_type(
    **dict.fromkeys(("parent", "born", "species_id", "sheltered_rank", "n_nodes", "n_genes"), "i8"),
    **dict.fromkeys(("loss", "score", "parent_score"), "f8"),
    is_kept="?",
)
"""A genome that has had children. Its parent comes before it, and its nodes and genes follow the last one's."""

ANCESTRY_COUNTS = record_type(n_records="i8", n_nodes="i8", n_genes="i8")
FULLY_NOTED_GENERATIONS = 200
NOTED_SIZE = 10
"""After those generations, only species of this size are noted, and of their members only the best.

Noting everything would slow a run, and most of it would be thinned out later.
"""

MOST_ANCESTORS = 400
MOST_ANCESTOR_GENES = 30_000
MOST_DEAD_SPECIES = 200
"""What is kept for good. Twice as much may pile up before it is sorted out."""

SMALLEST_LOSS = 1e-12
"""On a table, fitness is 1 over the loss, or over this if that is larger."""

SPECIES = record_type(
    **dict.fromkeys(("id", "size", "first_rank", "first_member", "representative", "improved_at", "offspring"), "i8"),
    **dict.fromkeys(("parent", "born", "died", "cause", "largest_size", "total_size"), "i8"),
    best_loss="f8",
    share="f8",
)
"""A species. Its total size is summed over the generations, and says how much it mattered."""

STAGNATION, UNFIT, ABSORBED = range(3)
"""The causes of a species' death, in the order of `Cause`."""

INNOVATION = record_type(source="i8", target="i8", number="i8")
"""What this generation has invented: a connection between two node ids, or a node that splits a gene."""

COUNTERS = record_type(
    **dict.fromkeys(("population", "first_node", "n_outputs", "generation", "cursor"), "i8"),
    **dict.fromkeys(("parents", "children", "champion", "champions_copy", "improvements"), "i8"),
    **dict.fromkeys(("n_species", "last_species", "n_dead", "n_inventions", "next_innovation", "next_node"), "i8"),
    threshold="f8",
    scoring="?",
    next_innovation_before="i8",
    next_node_before="i8",
    threshold_before="f8",
    random_before="u8",
)
"""Counters, and what those that breeding changes were before it.

Genomes fill two halves of the same arrays, which start at `parents` and `children` and swap roles.
"""

RULES = record_type(
    **{
        name: "i8" if isinstance(field.default, int) else "f8"
        for name, field in HaNeatSettings.model_fields.items()
        if name not in ("pool", "selection")
    },
    seeks_novelty="?",
    pool=("u4", len(ACTIVATIONS)),
    pool_size="i8",
)


def set_rules(rules: Record, settings: HaNeatSettings | NeatSettings) -> None:
    """Write settings into a `RULES` record."""
    for name in HaNeatSettings.model_fields.keys() - {"pool", "selection"}:
        rules[name] = getattr(settings, name)
    rules["seeks_novelty"] = settings.selection == "novelty"
    rules["pool_size"] = len(settings.pool)
    rules["pool"][: len(settings.pool)] = [CODES[name] for name in settings.pool]


class Genomes(NamedTuple):
    """The parents' and the children's genomes, with a row for each."""

    members: np.ndarray
    nodes: np.ndarray
    genes: np.ndarray


class Genome(NamedTuple):
    """One member's genome."""

    member: Record
    nodes: np.ndarray
    genes: np.ndarray


class Context(NamedTuple):
    """What mutations read and write besides the genome."""

    rules: Record
    counters: Record
    random: np.ndarray
    inventions: np.ndarray
    blocked: np.ndarray  # scratch, (nodes, slots): whether that slot may not gain a connection to that node
    new_slot: np.ndarray  # scratch, per slot
    spare_nodes: np.ndarray  # scratch
    spare_genes: np.ndarray  # scratch


class Ancestry(NamedTuple):
    """The noted ancestors."""

    records: np.ndarray
    nodes: np.ndarray
    genes: np.ndarray
    counts: Record


class State(NamedTuple):
    """Everything that NEAT keeps.

    Compiled code copies a tuple whenever it is passed on. So what runs for each child takes only the parts it needs.
    """

    genomes: Genomes
    species: np.ndarray  # oldest first
    ranking: np.ndarray  # the parents, by species and then best first
    context: Context
    ancestry: Ancestry
    dead_species: np.ndarray
    wiring: Wiring  # scratch
    values: np.ndarray  # scratch
    enabled: np.ndarray  # scratch, per gene


@expanded
def genome_at(genomes: Genomes, index: int) -> Genome:
    """Return a view of one genome."""
    return Genome(genomes.members[index], genomes.nodes[index], genomes.genes[index])
