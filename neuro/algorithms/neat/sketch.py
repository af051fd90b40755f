"""A sketch of a genome's genes, which tells distant genomes apart without lining them up.

Each gene gained or lost since the first generation flips one bit, chosen by its innovation number. Two sketches can
then differ in no more bits than the genomes have unshared genes.
"""

import numpy as np

from neuro.jit.bits import count_bits
from neuro.jit.decorators import Record, inlined

SKETCH_WORDS = 32


@inlined
def flip_in_sketch(member: Record, innovation: int) -> None:
    """Record that a genome has gained or lost the gene with this innovation number."""
    member.sketch[(innovation >> 6) % SKETCH_WORDS] ^= np.uint64(1) << np.uint64(innovation & 63)


@inlined
def fewest_unshared(first: Record, second: Record) -> int:
    """Return a lower bound on the number of genes that only one of two genomes has."""
    differing = 0
    for word in range(SKETCH_WORDS):
        differing += count_bits(first.sketch[word] ^ second.sketch[word])
    return differing
