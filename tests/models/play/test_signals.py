import numpy as np
import pytest

from pbntools.models.play.signals import REVERSE, STANDARD, count_signals, signal_chances
from tests.models.play.test_sight import start, typed_cards


def test_only_a_free_choice_of_small_card_is_counted():
    """East plays low from 9654 on partner's ace, and West high from Q52 on declarer's jack."""
    play = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6 SA S3 S2 S4 HJ H5 H3"
    counts = count_signals(start(), np.array([typed_cards(play)]), np.array([1]), 2)
    even_long_and_partners, with_an_honour = 1 + 2 + 8, 4
    assert np.argwhere(counts).tolist() == [[1, with_an_honour, 1], [1, even_long_and_partners, 0]]


@pytest.mark.parametrize("share", [0.15, 0.5, 0.85])
def test_each_pairs_method_is_found_whichever_is_commoner(share):
    rng = np.random.default_rng(1)
    is_reverse = rng.random(400) < share
    situations = np.arange(16)
    standard_is_high = np.where(situations >= 8, situations & 4, situations & 1) > 0
    rates = np.where(standard_is_high ^ is_reverse[:, None], 0.5, 0.1)
    highs = rng.binomial(3, rates)
    counts = np.stack([3 - highs, highs], axis=2)
    counts[0] = 0
    chances = signal_chances(counts)
    assert (chances.argmax(axis=1) == np.where(is_reverse, REVERSE, STANDARD))[1:].mean() > 0.98
    # A pair of whom nothing is known probably plays what the field does.
    assert chances[0, REVERSE] == pytest.approx(share, abs=0.05)
