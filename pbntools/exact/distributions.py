"""The exact distributions of points and shape, for a hand, a side and a whole deal."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from pbntools.exact.hands import ALL_HANDS, SHAPES, compositions, hand_counts, multinomial

Distribution = dict[int, Fraction]

ALL_DEALS = multinomial([13] * 4)


def high_card_points(cards: int = 13) -> Distribution:
    """Return the distribution of the HCP among so many cards: 13 for a hand, 26 for a side."""
    ways: Counter[int] = Counter()
    for held in product(range(5), repeat=4):  # Jacks, queens, kings and aces.
        if sum(held) <= cards:
            points = sum(value * count for value, count in enumerate(held, start=1))
            ways[points] += prod(comb(4, count) for count in held) * comb(36, cards - sum(held))
    return _normalised(ways)


def suit_length() -> Distribution:
    """Return the distribution of a hand's length in one suit."""
    return _normalised(Counter({n: comb(13, n) * comb(39, 13 - n) for n in range(14)}))


def best_fit() -> Distribution:
    """Return the distribution of a side's combined length in its longest suit."""
    ways: Counter[int] = Counter()
    for lengths in compositions(26):
        ways[max(lengths)] += prod(comb(13, length) for length in lengths)
    return _normalised(ways)


@cache
def hand_patterns() -> dict[str, Fraction]:
    """Return the chance of each of the 39 patterns, such as `4-4-3-2`, commonest first."""
    ways: Counter[str] = Counter()
    for shape, hands in zip(SHAPES.tolist(), hand_counts().sum(axis=1).tolist(), strict=True):
        ways[_pattern(shape)] += hands
    return {pattern: Fraction(hands, ALL_HANDS) for pattern, hands in ways.most_common()}


@cache
def pattern_of_shape() -> NDArray[np.intp]:
    """Return, for each row of `SHAPES`, the index of its pattern in `hand_patterns`."""
    patterns = list(hand_patterns())
    return np.array([patterns.index(_pattern(shape)) for shape in SHAPES.tolist()])


@cache
def shape_chances() -> NDArray[np.float64]:
    """Return the chance that a hand has each of the `SHAPES`."""
    return np.asarray(hand_counts().sum(axis=1) / ALL_HANDS)


@cache
def two_shapes() -> NDArray[np.float64]:
    """Return the chance that two given hands have each pair of `SHAPES`.

    Four suits of 13 are dealt to four seats of 13, so suits and seats can trade places. This is
    therefore also the chance of each pair of distributions of two given suits round the table.
    """
    ways = np.array(
        [[comb(13, one) * comb(13 - one, other) for other in range(14)] for one in range(14)],
        dtype=np.float64,
    )
    pairs: NDArray[np.float64] = ways[SHAPES[:, None], SHAPES[None, :]].prod(axis=2)
    return pairs / float(ALL_HANDS * comb(39, 13))


@cache
def all_holdings_within(shortest: int, longest: int) -> Fraction:
    """Return the chance that all 16 holdings of a deal have `shortest` to `longest` cards."""
    layouts = SHAPES[(SHAPES.min(axis=1) >= shortest) & (SHAPES.max(axis=1) <= longest)]
    ways = [multinomial(layout) for layout in layouts.tolist()]
    # The axes are three players' lengths in two suits, which settle the fourth player's too.
    two_suits = np.zeros((27, 27, 27), dtype=np.int64)
    np.add.at(two_suits, tuple((layouts[:, None] + layouts).T[:3]), np.outer(ways, ways))
    majors, minors = two_suits[:14, :14, :14], two_suits[13::-1, 13::-1, 13::-1]
    return Fraction(int((majors.astype(object) * minors).sum()), ALL_DEALS)


def _pattern(shape: Iterable[int]) -> str:
    return "-".join(map(str, sorted(shape, reverse=True)))


def _normalised(ways: Counter[int]) -> Distribution:
    return {value: Fraction(ways[value], ways.total()) for value in sorted(ways) if ways[value]}
