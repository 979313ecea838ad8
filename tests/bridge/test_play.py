import random

import numpy as np
import pytest

from pbntools.bridge.cards import CARDS, NO_CARD, deal_text, holding
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.play import Play
from tests.invented import shuffled


@pytest.mark.parametrize("contract", ["4S", "2HX", "5D", "1C", "3NT"])
def test_random_play_goes_as_in_endplay(contract):
    types = pytest.importorskip("endplay.types")
    rng, deals = random.Random(contract), shuffled(8, np.random.default_rng(1))
    declarers, played, leaders = np.arange(8) % 4, [], []
    for text, declarer in zip(deal_text(deals), declarers.tolist(), strict=True):
        deal = types.Deal(text, types.Player(declarer).lho, types.Denom.find(contract[1]))
        for turn in range(52):
            leaders += [deal.first] * (turn % 4 == 0)
            card = rng.choice(list(deal.legal_moves()))
            played.append(CARDS["SHDC"[card.suit] + card.rank.abbr])
            deal.play(card)
        leaders.append(deal.first)
    cards, leaders = np.reshape(played, (8, 52)), np.reshape(leaders, (8, 14))

    contracts = np.full(8, CONTRACTS.index(contract))
    in_order = Play.in_order(cards, contracts, declarers)
    for play in (in_order, Play.by_seat(in_order.cards, contracts, declarers)):
        assert (play.leaders == leaders).all()
        assert (play.sequence == cards).all()
        assert (
            play.declarers_tricks == (leaders[:, 1:] % 2 == declarers[:, None] % 2).sum(1)
        ).all()
        assert not play.revokes(deals).any()


def test_a_revoke_and_an_unfinished_trick():
    hands = ["AK2.2..", "Q3.A..2", "4.K.32.", "5.Q3.A."]
    deals = np.uint16([[[holding(suit) for suit in hand.split(".")] for hand in hands]])
    # South, out of spades, ruffs the second round. Then West ruffs a diamond, holding the ace.
    played = [CARDS[card] for card in ["S5", "SA", "S3", "S4", "SK", "SQ", "HK", "H3"]]
    played += [CARDS[card] for card in ["D2", "HQ", "H2", "HA", "C2"]]
    cards = np.array([played + [NO_CARD] * 39])
    play = Play.in_order(cards, np.array([CONTRACTS.index("4H")]), np.array([2]))
    assert play.leaders[0, :4].tolist() == [3, 0, 2, 1]
    assert (play.finished.sum(), play.declarers_tricks[0]) == (3, 2)
    assert np.argwhere(play.revokes(deals)[0]).tolist() == [[2, 3]]
