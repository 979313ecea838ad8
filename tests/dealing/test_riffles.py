"""Imperfect shuffles."""

from math import comb

import numpy as np
import pytest
import scipy

import pbntools
from pbntools.bridge.cards import holders
from pbntools.core.errors import UsageError
from pbntools.dealing.dealer import deal
from pbntools.dealing.riffles import cut, dealt, gathered, riffled

RNG = np.random.default_rng


def eulerian(cards):
    """The orders of a pack, by their number of rising sequences from 1."""
    row = [1]
    for n in range(2, cards + 1):
        row = [
            (k + 1) * a + (n - k) * b
            for k, (a, b) in enumerate(zip([*row, 0], [0, *row], strict=True))
        ]
    return row


@pytest.mark.parametrize("riffles", [3, 4, 5, 7, 10])
def test_rising_sequences_are_as_bayer_and_diaconis_found(riffles):
    packs = riffled(np.tile(np.arange(52), (20_000, 1)), riffles, RNG(riffles))
    rising = 1 + (np.diff(packs.argsort(axis=1)) < 0).sum(axis=1)
    chances = [
        orders * comb(2**riffles + 52 - r, 52) / 2 ** (52 * riffles)
        for r, orders in enumerate(eulerian(52), 1)
    ]
    expected, seen = 20_000 * np.array(chances), np.bincount(rising, minlength=53)[1:]
    assert not seen[expected == 0].any()
    assert (abs(seen - expected) <= 4 * np.sqrt(expected) + 1).all()


def test_the_pack_is_gathered_in_legal_tricks():
    deals = deal(30, RNG(1))
    packs = gathered(deals, RNG(2))
    seats = np.stack([holders(deals, cards) for cards in packs.T], axis=1)
    for pack, players in zip(packs.tolist(), seats.tolist(), strict=True):
        assert sorted(pack) == list(range(52))
        for place, (card, seat) in enumerate(zip(pack, players, strict=True)):
            first = place - place % 4
            led, later = pack[first] // 13, zip(pack[place:], players[place:], strict=True)
            assert seat == (players[first] + place) % 4
            assert card // 13 == led or all(c // 13 != led for c, s in later if s == seat)
            if place == first and place:
                trick = pack[place - 4 : place]
                winner = max(c for c in trick if c // 13 == trick[0] // 13)
                assert seat == players[pack.index(winner)]


def test_cards_are_dealt_one_at_a_time_and_a_cut_only_turns_the_table():
    packs = np.arange(52)[None]
    hands = dealt(packs)[0]
    assert hands[0, 0] == 0b1_0001_0001_0001
    assert any(np.array_equal(np.roll(hands, n, 0), dealt(cut(packs, RNG(1)))[0]) for n in range(4))


@pytest.mark.calibration
def test_many_riffles_give_the_textbook_odds_and_few_do_not():
    def flat(riffles):
        deals = pbntools.simulate(30_000, riffles=riffles, seed=1)
        is_fair = pbntools.fairness(deals)["p_adjusted"].min() > 0.05
        return deals.filter(pbntools.where("shape(north, any 4432)")).height, is_fair

    count, is_fair = flat(20)
    assert is_fair and scipy.stats.binomtest(count, 30_000, 0.215512).pvalue > 0.01
    count, is_fair = flat(1)
    assert not is_fair and count > 30_000 * 0.225


def test_a_condition_applies_and_known_cards_are_refused():
    deals = pbntools.simulate(20, riffles=2, where="hcp(south) > 14", seed=1)
    assert deals.filter(pbntools.where("hcp(south) > 14")).height == 20
    for options in ({"predeal": "south SA"}, {"auction": "1NT"}):
        with pytest.raises(UsageError, match="whole pack"):
            pbntools.simulate(1, riffles=3, **options)
    with pytest.raises(UsageError, match="from 0 to 50"):
        pbntools.simulate(1, riffles=-1)
