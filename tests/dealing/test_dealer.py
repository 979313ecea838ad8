"""The dealer and weighted hands are uniform, by counts worked out here."""

from math import comb, prod

import numpy as np
import pytest
from scipy.stats import chisquare

from pbntools.bridge.cards import HCP, HOLDS, LENGTH, NO_CARDS, holding
from pbntools.core.errors import UsageError
from pbntools.core.seeds import generator
from pbntools.dealing.dealer import deal, deal_rest, picked
from pbntools.dealing.weighted import PossibleHands, pick
from pbntools.exact.hands import SHAPES, hand_counts, shape_index

draw_hands = PossibleHands(NO_CARDS, 0).draw


def assert_whole(deals):
    assert (LENGTH[deals].sum(axis=2) == 13).all()
    assert (np.bitwise_or.reduce(deals, axis=1) == 8191).all()


def assert_even(rows, kinds):
    counts = np.unique(
        np.ascontiguousarray(rows).reshape(len(rows), -1), axis=0, return_counts=True
    )
    assert len(counts[1]) == kinds and chisquare(counts[1]).pvalue > 0.001


def round_one_hand(count, rng):
    return deal_rest(deal(count, rng) * np.uint16([[0], [0], [1], [0]]), rng)


def one_hand_by_weight(count, rng):
    known = np.zeros((count, 4, 4), dtype=np.uint16)
    known[:, 1] = draw_hands(*np.divmod(pick(hand_counts().cumsum() / 1, count, rng), 38), rng)
    return deal_rest(known, rng)


@pytest.mark.parametrize("dealt", [deal, round_one_hand, one_hand_by_weight])
def test_cards_and_pairs_of_cards_fall_as_chance_says(dealt):
    count = 50_000
    deals = dealt(count, generator(1))
    assert_whole(deals)
    held = HOLDS[deals].reshape(count, 208).astype(np.float32)
    same_seat = np.kron(np.eye(4), np.ones((52, 52)))
    same_card = np.kron(np.ones((4, 4)), np.eye(52))
    chance = np.where(same_card, same_seat, (13 - same_seat) / 51) / 4
    assert (np.abs(held.T @ held / count - chance) <= 5 * np.sqrt(chance / count)).all()
    # One deal says nothing about the next.
    assert np.abs(held[1:].T @ held[:-1] / count - 1 / 16).max() < 5 * np.sqrt(1 / 16 / count)

    shapes = np.array([prod(comb(13, n) for n in shape) for shape in SHAPES.tolist()], float)
    expected = shapes / shapes.sum() * count
    pooled = np.where(expected < 10, 0, np.arange(560))
    for seat in range(4):
        seen = np.bincount(pooled[shape_index(LENGTH[deals[:, seat]])], minlength=560)
        used = np.unique(pooled)
        assert chisquare(seen[used], np.bincount(pooled, expected)[used]).pvalue > 0.001


def test_every_way_to_finish_a_deal_is_as_likely():
    known = (np.eye(4) * 8191).astype(np.uint16)
    known[range(4), range(4)] -= np.uint16([holding(ranks) for ranks in ("A2", "98", "7", "K")])
    deals = deal_rest(np.repeat(known[None], 20_000, axis=0), generator(2))
    assert_whole(deals)
    assert (deals & known == known).all()
    assert_even(deals, 6 * 5 * 4 * 3 * 2 // (2 * 2))


def test_picked_counts_cards_from_the_lowest():
    assert picked(np.uint16([holding("AJ9852")]), np.uint16([0b101010])) == holding("A95")


def test_every_hand_of_a_shape_and_strength_is_as_likely():
    # Twelve spades and a heart with 10 HCP: 9 x 9 without honours in the heart or the missing
    # spade, and 4 in which the heart is the honour that the spades lack.
    shapes = np.full(10_000, SHAPES.tolist().index([12, 1, 0, 0]))
    assert_even(draw_hands(shapes, np.full(10_000, 10), generator(3)), 85)


def test_drawn_hands_have_the_shape_and_strength_asked_for():
    models = deal(5000, generator(4))[:, 0]
    hands = draw_hands(shape_index(LENGTH[models]), HCP[models].sum(axis=1), generator(5))
    assert (LENGTH[hands] == LENGTH[models]).all()
    assert (HCP[hands].sum(axis=1) == HCP[models].sum(axis=1)).all()


def test_each_index_comes_as_often_as_its_weight():
    drawn = pick(np.cumsum([0.0, 4, 0, 12, 0]), 10_000, generator(6))
    assert set(drawn) == {1, 3}
    assert (drawn == 3).mean() == pytest.approx(12 / 16, abs=0.015)


@pytest.mark.parametrize("seed", [-1, 1.5, "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(UsageError, match="seed"):
        generator(seed)
