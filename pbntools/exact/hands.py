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


def compositions(cards: int) -> list[tuple[int, ...]]:
    """Return every way to write a number of cards as four lengths of at most 13, in order."""
    threes = product(range(14), repeat=3)
    return [(*three, cards - sum(three)) for three in threes if 0 <= cards - sum(three) <= 13]


def multinomial(sizes: Sequence[int]) -> int:
    """Return the number of ways to deal distinct cards into piles of these sizes."""
    return factorial(sum(sizes)) // prod(map(factorial, sizes))


# The 560 ways to divide 13 cards among spades, hearts, diamonds and clubs, 0=0=0=13 first.
SHAPES: NDArray[np.int8] = np.array(compositions(13), dtype=np.int8)

_SHAPE_INDEX = np.zeros((14, 14, 14), dtype=np.int16)
_SHAPE_INDEX[tuple(SHAPES.T[:3])] = np.arange(len(SHAPES))


def completions(known: Holdings) -> int:
    """Return the number of deals that have these cards in these hands."""
    return multinomial((13 - LENGTH[known].sum(axis=1)).tolist())


def shape_index(lengths: NDArray[np.integer]) -> NDArray[np.int16]:
    """Return the row of `SHAPES` for each hand. Its four lengths lie along the last axis."""
    return np.asarray(_SHAPE_INDEX[lengths[..., 0], lengths[..., 1], lengths[..., 2]])


def cell_index(hands: Holdings) -> NDArray[np.int16]:
    """Return each hand's index in a flattened table of shape by HCP. Suits are the last axis."""
    return np.asarray(shape_index(LENGTH[hands]) * POINT_COUNTS + points(hands))


def holding_counts(holdings: Holdings = EVERY_HOLDING) -> NDArray[np.int64]:
    """Count these holdings of one suit by (length, HCP)."""
    counts = np.zeros((14, 11), dtype=np.int64)
    np.add.at(counts, (LENGTH[holdings], HCP[holdings]), 1)
    return counts


def suit_by_suit(by_suit: Sequence[NDArray[np.int64]]) -> list[NDArray[np.int64]]:
    """Count hands by (row of `SHAPES`, HCP), given the `holding_counts` of each suit.

    The first table counts all four suits, the next leaves out spades, and the fifth counts no suit.
    """
    counts = [np.zeros((len(SHAPES), 41), dtype=np.int64)]
    counts[0][:, 0] = 1
    for suit in reversed(range(4)):
        here = by_suit[suit][SHAPES[:, suit]]
        with_hcp = [np.roll(counts[0], hcp, axis=1) * here[:, [hcp]] for hcp in range(11)]
        counts.insert(0, np.sum(with_hcp, axis=0))
    return [some[:, :POINT_COUNTS].copy() for some in counts]


@cache
def hand_counts() -> NDArray[np.int64]:
    """Return the number of hands by (row of `SHAPES`, HCP). They add up to `ALL_HANDS`."""
    return suit_by_suit([holding_counts()] * 4)[0]
