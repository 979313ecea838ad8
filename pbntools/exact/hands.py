"""How many hands there are of each shape and number of high-card points."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import comb, factorial, prod

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings, points

ALL_HANDS = comb(52, 13)
POINT_COUNTS = 38  # A hand holds 0 to 37 HCP.

# The 560 ways to divide 13 cards among spades, hearts, diamonds and clubs, 0=0=0=13 first.
SHAPES: NDArray[np.int8] = np.array(
    [(*three, 13 - sum(three)) for three in product(range(14), repeat=3) if sum(three) <= 13],
    dtype=np.int8,
)

_SHAPE_INDEX = np.zeros((14, 14, 14), dtype=np.int16)
_SHAPE_INDEX[tuple(SHAPES.T[:3])] = np.arange(len(SHAPES))


def completions(known: Holdings) -> int:
    """The number of deals that have these cards in these hands."""
    rooms = (13 - LENGTH[known].sum(axis=1)).tolist()
    return factorial(sum(rooms)) // prod(map(factorial, rooms))


def shape_index(lengths: NDArray[np.integer]) -> NDArray[np.int16]:
    """The row of `SHAPES` for whole hands' suit lengths, which lie along the last axis."""
    return np.asarray(_SHAPE_INDEX[lengths[..., 0], lengths[..., 1], lengths[..., 2]])


def cell_index(hands: Holdings) -> NDArray[np.int16]:
    """Where whole hands, suits along the last axis, fall in a flattened shape-by-HCP table."""
    return np.asarray(shape_index(LENGTH[hands]) * POINT_COUNTS + points(hands))


def holding_counts(holdings: Holdings = EVERY_HOLDING) -> NDArray[np.int64]:
    """The number of these holdings in one suit, by (length, HCP)."""
    counts = np.zeros((14, 11), dtype=np.int64)
    np.add.at(counts, (LENGTH[holdings], HCP[holdings]), 1)
    return counts


def suit_by_suit(by_suit: Sequence[NDArray[np.int64]]) -> list[NDArray[np.int64]]:
    """From each suit's `holding_counts`: by (row of `SHAPES`, HCP), the ways to hold the suits
    from spades on, from hearts on, and so to none at all."""
    counts = [np.zeros((len(SHAPES), 41), dtype=np.int64)]
    counts[0][:, 0] = 1
    for suit in reversed(range(4)):
        here = by_suit[suit][SHAPES[:, suit]]
        with_hcp = [np.roll(counts[0], hcp, axis=1) * here[:, [hcp]] for hcp in range(11)]
        counts.insert(0, np.sum(with_hcp, axis=0))
    return [some[:, :POINT_COUNTS].copy() for some in counts]


@cache
def hand_counts() -> NDArray[np.int64]:
    """The number of hands by (row of `SHAPES`, HCP). They add up to `ALL_HANDS`."""
    return suit_by_suit([holding_counts()] * 4)[0]
