import numpy as np
import pytest

from pbntools.bridge.cards import HCP, HOLDS, LENGTH, NO_CARDS, WHOLE_SUIT
from pbntools.dealing.four_hands import WEIGHTS, FourHands
from pbntools.exact.hands import SHAPES, cell_index
from pbntools.query.predeal import predealt


def awkward_weights():
    """Shape and points are tangled together in every seat, and no two seats are alike."""
    spades, hearts, diamonds, clubs = SHAPES.T[:, :, None]
    hcp = np.arange(WEIGHTS[2])
    return np.stack(
        [
            np.where(hcp + spades >= 13, 0.9, 0.2),
            np.where((hearts >= 4) & (hcp >= 8), 0.3, 1.0),
            (hcp + 2 * diamonds >= 19) * np.where(hcp % 2, 1.0, 0.6),
            np.exp(-((hcp - 2 * clubs) ** 2) / 60),
        ]
    )


def measures(deals):
    lengths, hcp = LENGTH[deals], HCP[deals]
    flat = [
        lengths,
        hcp,
        hcp.sum(axis=2),
        lengths[:, 1] == lengths[:, 3],
        deals & 1,
        deals >> 8 & 1,
    ]
    return np.hstack([part.reshape(len(deals), -1) for part in flat]).astype(float)


@pytest.mark.calibration
@pytest.mark.parametrize(
    ("turn", "known"),
    [(0, None), (1, None), (0, "north SAK2, H3 east DQ west CJ4"), (3, "south AQ542.KJ8.32.A73")],
)
def test_agrees_with_shuffling_and_discarding(turn, known):
    rng = np.random.default_rng(1)
    weights = np.roll(awkward_weights(), turn, axis=0)
    cards = predealt(known)
    owners = np.where(HOLDS[cards].any(axis=0), HOLDS[cards].argmax(axis=0), -1).ravel()
    places = np.arange(4, dtype=np.int8).repeat(13 - LENGTH[cards].sum(axis=1))
    seats = np.tile(owners.astype(np.int8), (250_000, 1))
    seats[:, owners < 0] = rng.permuted(np.tile(places, (250_000, 1)), axis=1)
    held = seats.reshape(-1, 1, 4, 13) == np.arange(4)[:, None, None]
    shuffled = (held @ (1 << np.arange(13)).astype(np.uint16)).astype(np.uint16)
    weight = weights.reshape(4, -1)[np.arange(4), cell_index(shuffled)].prod(axis=1)
    plain = measures(shuffled[rng.random(len(weight)) < weight])

    hands = FourHands(weights, cards)
    deals = hands.draw(80_000, rng)
    ours = measures(deals)

    assert (LENGTH[deals].sum(axis=2) == 13).all()
    assert (np.bitwise_or.reduce(deals, axis=1) == WHOLE_SUIT).all()
    error = np.sqrt(ours.var(axis=0) / len(ours) + plain.var(axis=0) / len(plain))
    assert (np.abs(ours.mean(axis=0) - plain.mean(axis=0)) <= 4 * error).all()
    assert hands.mass * len(deals) / 80_000 == pytest.approx(weight.mean(), rel=0.025)


def test_the_reach_of_one_hand_is_its_published_chance():
    weights = np.ones(WEIGHTS)
    weights[1] = np.arange(WEIGHTS[2]) == 10
    assert FourHands(weights, NO_CARDS).mass == pytest.approx(0.094051, abs=1e-6)


def test_two_hands_cannot_both_hold_seven_spades():
    weights = np.ones(WEIGHTS)
    weights[:2] = (SHAPES[:, 0] >= 7)[:, None]
    assert FourHands(weights, NO_CARDS).mass == 0
