from collections import Counter
from fractions import Fraction
from itertools import product
from math import comb, factorial, prod

import numpy as np
import pytest

from pbntools.exact import distributions
from pbntools.exact.hands import SHAPES, shape_index


def test_a_sides_points_against_every_way_to_hold_the_sixteen_honours():
    ways = Counter()
    for held in product((0, 1), repeat=16):
        points = sum(has * (card % 4 + 1) for card, has in enumerate(held))
        ways[points] += comb(36, 26 - sum(held))
    expected = {points: Fraction(count, comb(52, 26)) for points, count in ways.items()}
    assert distributions.high_card_points(26) == expected


def test_the_best_hand_holds_37_points_in_four_ways():
    points = distributions.high_card_points()
    assert max(points) == 37
    assert points[37] == Fraction(4, 635_013_559_600)


def test_deals_in_which_every_hand_is_4333():
    # Each player's long suit is a different one, and each suit lies 4-3-3-3.
    a_suit = factorial(13) // prod(map(factorial, (4, 3, 3, 3)))
    deals = factorial(52) // factorial(13) ** 4
    assert distributions.all_holdings_within(3, 4) == Fraction(24 * a_suit**4, deals)
    assert distributions.all_holdings_within(0, 13) == 1


def test_two_shapes_serves_for_two_hands_and_for_two_suits():
    packs = np.random.default_rng(1).permuted(np.tile(np.arange(52) // 13, (100_000, 1)), axis=1)
    lengths = (packs.reshape(-1, 4, 13, 1) == np.arange(4)).sum(axis=2)
    longest = SHAPES.max(axis=1)
    both_long = distributions.two_shapes()[longest >= 6][:, longest >= 6].sum()
    for shapes in (shape_index(lengths), shape_index(lengths.swapaxes(1, 2))):
        seen = (longest[shapes[:, :2]] >= 6).all(axis=1).mean()
        assert seen == pytest.approx(both_long, abs=0.002)
    assert both_long > distributions.two_shapes()[longest >= 6].sum() ** 2 + 0.004
