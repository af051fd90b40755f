"""Random numbers for compiled code. A generator is one 64-bit word in an array, so it is plain state (SplitMix64).

NumPy's generators reach compiled code only through a function pointer, which is slow for several draws per gene.
"""

from statistics import NormalDist
from typing import Any

import numpy as np

from neuro.jit.decorators import inlined

COINS = 64
"""The most coins that one call of `toss_coins` tosses."""

_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIXERS = (np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB))
_NORMAL_QUANTILES = np.array([NormalDist().inv_cdf((rank + 0.5) / 2049) for rank in range(2049)], np.float32)


def generator(seed: int) -> np.ndarray:
    """Return the state of a new generator."""
    return np.random.SeedSequence(seed).generate_state(1, np.uint64)


@inlined
def random_bits(random: np.ndarray) -> Any:
    """Return 64 random bits."""
    word = random[0] + _STEP
    random[0] = word
    word = (word ^ (word >> np.uint64(30))) * _MIXERS[0]
    word = (word ^ (word >> np.uint64(27))) * _MIXERS[1]
    return word ^ (word >> np.uint64(31))


@inlined
def uniform(random: np.ndarray) -> float:
    """Return a uniform draw from [0, 1)."""
    return int(np.int64(random_bits(random) >> np.uint64(11))) * 2.0**-53


@inlined
def toss_coins(random: np.ndarray, chance: float, count: int) -> Any:
    """Return a word whose lowest `count` bits (at most `COINS`) are each set with this chance.

    Each bit compares a separate random fraction with the chance, one binary digit at a time, until they differ. Masks
    take the place of branches, so that one random word serves all the bits at once.
    """
    undecided = ~np.uint64(0) >> np.uint64(max(COINS - count, 0))
    heads = np.uint64(0)
    digits = np.uint64(np.int64(min(chance * 2.0**62, 2.0**62 - 512))) << np.uint64(2)
    while undecided and digits:
        digit = np.uint64(np.int64(digits) >> 63)
        differs = (random_bits(random) ^ digit) & undecided
        heads |= differs & digit
        undecided ^= differs
        digits <<= np.uint64(1)
    return heads


@inlined
def signed_uniform(random: np.ndarray) -> float:
    """Return a uniform draw from [-1, 1)."""
    return 2 * uniform(random) - 1


@inlined
def below(random: np.ndarray, count: int) -> int:
    """Return a uniform draw from the whole numbers 0 to `count` - 1."""
    return int(uniform(random) * count)


@inlined
def normal(random: np.ndarray) -> float:
    """Return a standard normal draw. It interpolates between quantiles, which cuts the tails at ±3.5."""
    position = uniform(random) * (len(_NORMAL_QUANTILES) - 1)
    rank = int(position)
    return _NORMAL_QUANTILES[rank] + (position - rank) * (_NORMAL_QUANTILES[rank + 1] - _NORMAL_QUANTILES[rank])
