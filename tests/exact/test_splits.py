from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from pbntools.exact.splits import split_chance


def test_the_textbook_figures():
    assert split_chance(5, 2) == Fraction(39, 115)
    six = [100 * float(split_chance(6, lho)) for lho in range(4)]
    assert six == pytest.approx([0.7453, 7.2671, 24.2236, 35.5280], abs=5e-5)


@pytest.mark.parametrize(
    ("missing", "vacant"), [(3, (4, 6)), (5, (2, 7)), (4, (0, 4)), (0, (3, 3))]
)
def test_against_every_way_to_deal_a_small_ending(missing, vacant):
    hands = list(combinations(range(sum(vacant)), vacant[0]))
    held = Counter(sum(card < missing for card in hand) for hand in hands)
    for lho in range(-1, missing + 2):
        assert split_chance(missing, lho, vacant) == Fraction(held[lho], len(hands))
