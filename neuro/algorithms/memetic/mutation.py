"""Choosing which structural change a child gets."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.random import Generator

from neuro.algorithms.memetic import moves
from neuro.algorithms.memetic.genome import Genome
from neuro.algorithms.memetic.parent import Parent
from neuro.algorithms.memetic.settings import MAX_HIDDEN
from neuro.network.activations import CODES

_MOVE_ODDS = {
    "add node": 0.35,
    "add links": 0.15,
    "change function": 0.15,
    "replace node": 0.12,
    "drop link": 0.1,
    "drop node": 0.08,
    "perturb node": 0.05,
}
_MOVES = tuple(_MOVE_ODDS)
_MOVE_THRESHOLDS = tuple(accumulate(_MOVE_ODDS.values()))


def draw_move(random: Generator) -> str:
    """Return the name of a random move."""
    return _MOVES[bisect(_MOVE_THRESHOLDS[:-1], random.random())]


def apply_move(move: str, parent: Parent, pool: Sequence[str], node_id: int, random: Generator) -> Genome | None:
    """Apply the named move, or add a node with this id if that move does not apply to this parent."""
    n_hidden = parent.genome.n_hidden
    codes = np.array([CODES[name] for name in pool], np.uint32)
    if move == "drop link" and parent.genome.size > 1:
        return moves.drop_links(parent, 1, 1, random)
    if move == "drop node" and n_hidden:
        return moves.drop_node(parent, random)
    if move == "change function" and n_hidden:
        return moves.change_function(parent, codes, random)
    if move == "perturb node" and n_hidden:
        return moves.perturb_node(parent, random)
    if move == "add links" or n_hidden == MAX_HIDDEN:
        count = 1 + int(random.exponential(1 + parent.genome.size / 30))
        return moves.add_links(parent, min(count, moves.MAX_NEW_LINKS), random)
    return moves.add_node(parent, codes, node_id, random)
