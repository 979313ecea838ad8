"""The number of deals in which some hands all fall short of an opening bid.

Points are a sum over suits, so a deal is two pairs of suits that fit together: count the ways in
which one pair gives each player so many cards and points, and match it with the other pair.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product
from math import comb

import numpy as np
from numpy.typing import NDArray

from pbntools.exact.distributions import ALL_DEALS
from pbntools.exact.hands import compositions, multinomial

# What a suit of each length, 0 to 13, adds to the high cards.
DISTRIBUTION_POINTS = {
    "shortness": (3, 2, 1, *[0] * 11),
    "length": (*[0] * 5, *range(1, 10)),
    "hcp": (0,) * 14,
}

Lengths = tuple[int, ...]  # The cards that each of the four players holds, of some suits.
Counts = NDArray[np.int64]

# Two suits give a player fewer points than this, so four players' points are the digits of one
# number, and adding two such numbers adds each player's points.
_BASE = 32
_PLACES = _BASE ** np.arange(4)


@cache
def none_opens(threshold: int, count: str) -> tuple[Fraction, ...]:
    """Return the chances that none of 0, 1, 2, 3 or 4 given hands reaches `threshold` points."""
    one_suit = _one_suit(DISTRIBUTION_POINTS[count])
    # The seats are alike, so it is enough to count one seating of each set of lengths.
    seatings = Counter(tuple(sorted(lengths)) for lengths in compositions(26))
    two_suits = {lengths: _two_suits(lengths, one_suit, threshold) for lengths in seatings}

    deals = [0] * 5
    for lengths, multiplicity in seatings.items():
        majors_points, majors = two_suits[lengths]
        minors_points, minors = two_suits[tuple(13 - held for held in reversed(lengths))]
        for hands in range(1, 5):
            for seats in map(list, combinations(range(4), hands)):
                deals[hands] += multiplicity * _short_of(
                    threshold,
                    _tabulate(majors_points[seats], majors),
                    _tabulate(minors_points[::-1][seats], minors),
                )
    return (Fraction(1), *(Fraction(deals[k], comb(4, k) * ALL_DEALS) for k in range(1, 5)))


def _one_suit(extra: tuple[int, ...]) -> dict[Lengths, tuple[Counts, Counts]]:
    """Return, for each distribution of a suit, the points it can give and the ways to each."""
    ways: dict[Lengths, Counter[int]] = {}
    honours: Counter[tuple[Lengths, int]] = Counter(
        (tuple(map(owners.count, range(4))), int(_PLACES[list(owners)] @ [4, 3, 2, 1]))
        for owners in product(range(4), repeat=4)
    )
    for spots in compositions(9):
        dealt = multinomial(spots)
        for (held, high_cards), multiplicity in honours.items():
            lengths = tuple(map(int.__add__, held, spots))
            ways.setdefault(lengths, Counter())[high_cards] += dealt * multiplicity
    return {
        lengths: (
            np.array(list(counts)) + _PLACES @ [extra[length] for length in lengths],
            np.array(list(counts.values())),
        )
        for lengths, counts in ways.items()
    }


def _two_suits(
    lengths: Lengths, one_suit: dict[Lengths, tuple[Counts, Counts]], threshold: int
) -> tuple[Counts, Counts]:
    """Return the points that two suits can give each seat, up to `threshold`, and their counts."""
    ways = np.zeros(_BASE**4, dtype=np.int64)  # At most 4**26 in all, which fits.
    for first, (points, counts) in one_suit.items():
        second = tuple(map(int.__sub__, lengths, first))
        if second in one_suit and first <= second:
            more_points, more_counts = one_suit[second]
            either_order = 1 if first == second else 2
            np.add.at(
                ways,
                np.add.outer(points, more_points).ravel(),
                np.outer(either_order * counts, more_counts).ravel(),
            )
    found = np.flatnonzero(ways > 0)
    return np.minimum(found // _PLACES[:, None] % _BASE, threshold), ways[found]


def _tabulate(points: Counts, ways: Counts) -> Counts:
    """Put the numbers of ways in a table that has an axis for each player's points."""
    table = np.zeros(points.max(axis=1) + 1, dtype=np.int64)
    np.add.at(table.reshape(-1), np.ravel_multi_index(tuple(points), table.shape), ways)
    return table


def _short_of(threshold: int, majors: Counts, minors: Counts) -> int:
    """Count the ways to join majors and minors that leave every player under `threshold`."""
    at_most = minors
    for seat in range(minors.ndim):
        at_most = at_most.cumsum(axis=seat)
    held = np.nonzero(majors[(slice(threshold),) * majors.ndim])
    points_to_spare = tuple(
        np.minimum(threshold - 1 - points, size - 1)
        for points, size in zip(held, minors.shape, strict=True)
    )
    # The products outgrow 64 bits, so Python's own integers take over.
    return sum(map(int.__mul__, majors[held].tolist(), at_most[points_to_spare].tolist()))
