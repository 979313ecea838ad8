"""How many hands there are of each shape and number of high-card points."""

from functools import cache
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import HCP, LENGTH, Holdings, points

ALL_HANDS = comb(52, 13)
POINT_COUNTS = 38  # A hand holds 0 to 37 HCP.

# The 560 ways to divide 13 cards among spades, hearts, diamonds and clubs, 0=0=0=13 first.
SHAPES: NDArray[np.int8] = np.array(
    [(*three, 13 - sum(three)) for three in product(range(14), repeat=3) if sum(three) <= 13],
    dtype=np.int8,
)

_SHAPE_INDEX = np.zeros((14, 14, 14), dtype=np.int16)
_SHAPE_INDEX[tuple(SHAPES.T[:3])] = np.arange(len(SHAPES))


def shape_index(lengths: NDArray[np.integer]) -> NDArray[np.int16]:
    """The row of `SHAPES` for whole hands' suit lengths, which lie along the last axis."""
    return np.asarray(_SHAPE_INDEX[lengths[..., 0], lengths[..., 1], lengths[..., 2]])


def cell_index(hands: Holdings) -> NDArray[np.int16]:
    """Where whole hands, suits along the last axis, fall in a flattened shape-by-HCP table."""
    return np.asarray(shape_index(LENGTH[hands]) * POINT_COUNTS + points(hands))


@cache
def holding_counts() -> NDArray[np.int64]:
    """The number of holdings in one suit, by (length, HCP)."""
    counts = np.zeros((14, 11), dtype=np.int64)
    np.add.at(counts, (LENGTH, HCP), 1)
    return counts


@cache
def hand_counts(first_suit: int = 0) -> NDArray[np.int64]:
    """The number of hands by (row of `SHAPES`, HCP). They add up to `ALL_HANDS`.

    With a `first_suit`, only the holdings from that suit on are counted.
    """
    counts = np.zeros((len(SHAPES), 41), dtype=np.int64)
    counts[:, 0] = 1
    for lengths in SHAPES.T[first_suit:]:
        suit = holding_counts()[lengths]
        counts = np.sum(
            [np.roll(counts, hcp, axis=1) * suit[:, [hcp]] for hcp in range(11)], axis=0
        )
    return counts[:, :POINT_COUNTS].copy()
