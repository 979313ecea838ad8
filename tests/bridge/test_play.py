import random

import numpy as np
import polars as pl
import pytest

from pbntools.bridge.cards import CARDS, HOLDS, NO_CARD, deal_text, holding
from pbntools.bridge.contracts import CONTRACTS, DENOMINATION
from pbntools.bridge.play import PlayState, decode, encode
from pbntools.bridge.replay import replay, replay_unchecked
from tests.invented import shuffled


def code(card):
    return CARDS["SHDC"[card.suit] + card.rank.abbr]


@pytest.mark.parametrize("contract", ["4S", "2HX", "5D", "1C", "3NT"])
def test_random_play_goes_as_in_endplay(contract):
    types = pytest.importorskip("endplay.types")
    rng, deals = random.Random(contract), shuffled(8, np.random.default_rng(1))
    declarers, contracts = np.arange(8) % 4, np.full(8, CONTRACTS.index(contract))
    tables = [
        types.Deal(text, types.Player(declarer).lho, types.Denom.find(contract[1]))
        for text, declarer in zip(deal_text(deals), declarers.tolist(), strict=True)
    ]
    start = state = PlayState.start(deals, DENOMINATION[contracts], declarers)
    played, players, won = [], [], np.zeros(8, dtype=int)
    for turn in range(52):
        moves = [list(table.legal_moves()) for table in tables]
        players.append([table.curplayer for table in tables])
        assert (state.to_play.tolist(), state.tricks_left) == (players[-1], 13 - turn // 4)
        legal = np.array([np.isin(range(52), [*map(code, each)]) for each in moves])
        assert (HOLDS[state.legal].reshape(8, 52) == legal).all()
        assert all((state.allows(np.full(8, card)) == legal[:, card]).all() for card in range(52))
        assert not state.allows(np.full(8, NO_CARD)).any()

        chosen = [rng.choice(each) for each in moves]
        played.append([*map(code, chosen)])
        for table, card in zip(tables, chosen, strict=True):
            table.play(card)
        if turn % 4 == 3:
            won += np.array([table.first for table in tables]) % 2 == declarers % 2
        some, state = state[2:5].after(np.array(played[-1][2:5])), state.after(np.array(played[-1]))
        assert (state.declarers_tricks == won).all()
        assert (some.hands == state.hands[2:5]).all()
    assert not state.hands.any()
    assert (start.hands == shuffled(8, np.random.default_rng(1))).all()

    cards = np.transpose(played)
    by_seat = replay_unchecked(contracts, declarers, cards).by_seat()
    for known in (deals, np.zeros_like(deals)):
        for again in (replay(known, contracts, declarers, given) for given in (cards, by_seat)):
            assert (again.sound_cards == cards).all()
            assert (again.players == np.transpose(players)).all()
            assert (again.declarers_tricks == won).all()


def test_a_revoke_and_an_unfinished_trick():
    hands = ["AK2.2..2", "Q3.A..3", "4.K.32.", "5.Q3.A."]
    deals = np.uint16([[[holding(suit) for suit in hand.split(".")] for hand in hands]])
    # South, out of spades, ruffs the second round. Then West ruffs a diamond, holding the ace.
    cards = encode(pl.Series(["S5 SA S3 S4 SK SQ HK H3 D2 HQ H2 HA C3"]))
    board = (deals, np.array([CONTRACTS.index("4H")]), np.array([2]))
    played = replay(*board, cards)
    assert played.players[0, :13:4].tolist() == [3, 0, 2, 1]
    assert (played.lengths[0], played.declarers_tricks[0]) == (13, 2)
    assert (played.sound[0], played.players[0, 9]) == (9, 3)
    assert replay(*board, cards, allow_revokes=True).sound[0] == 13


def test_plays_as_text_and_as_codes():
    plays = pl.Series(["S2 CA HT", None, " ".join(CARDS)])
    assert encode(plays).tolist() == [[0, 51, 21, *[-1] * 49], [-1] * 52, list(range(52))]
    assert decode(encode(plays)).to_list() == plays.to_list()
    odd = encode(pl.Series(["S2  S22 é\nS3 S", "S4 " * 60, ""]))
    assert odd[:, :5].tolist() == [[0, -1, -1, 1, -1], [2] * 5, [-1] * 5]
    assert decode(encode(plays.clear())).is_empty()
