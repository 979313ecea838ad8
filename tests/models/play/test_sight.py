from dataclasses import fields, replace

import numpy as np
import pytest

from pbntools.board.typed import typed_calls, typed_cards
from pbntools.bridge.cards import CLUBS, DIAMONDS, HEARTS, SPADES, holding
from pbntools.bridge.contracts import CONTRACTS
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST
from pbntools.models.play import history as deeds
from pbntools.models.play.examples import card_examples, choices_at
from pbntools.models.play.history import PlayHistory

DEAL = "QT72.K93.KJ4.J83 84.8764.Q96.9654 AKJ96.AJT.A83.72 53.Q52.T752.AKQT"
PLAY = "CA C3 C4 C2 CK C8 C5 C7 CQ CJ C6 S6 SA S3 S2 S4 SK S5 S7 S8 SJ D2 SQ H4"


def start(turned_by=0, calls="P 1S P 3S P 4S AP"):
    deal = np.uint16([[holding(suit) for suit in hand.split(".")] for hand in DEAL.split()])
    declarer, dealer = ((seat + turned_by) % 4 for seat in (SOUTH, EAST))
    return PlayHistory.start(
        np.roll(deal, turned_by, axis=0)[None],
        np.array([CONTRACTS.index("4S")]),
        np.array([declarer]),
        np.array([dealer]),
        np.int8([typed_calls(calls, dealer)]),
        np.array([-1]),
    )


def are_alike(one, other):
    return all(np.array_equal(getattr(one, f.name), getattr(other, f.name)) for f in fields(one))


def test_the_history_knows_who_did_what():
    history = start()
    for card in typed_cards(PLAY):
        history = history.after(np.array([card]))

    def who(deed):
        return set(zip(*np.nonzero(history.deeds[0, ..., deed]), strict=True))

    assert who(deeds.LED) == who(deeds.OPENED) == {(WEST, CLUBS), (SOUTH, SPADES)}
    assert who(deeds.RUFFED) == {(SOUTH, CLUBS)}
    assert who(deeds.SHOWED_OUT) == {(SOUTH, CLUBS), (WEST, SPADES), (EAST, SPADES)}
    assert who(deeds.DISCARDED_FIRST) == {(WEST, DIAMONDS), (EAST, HEARTS)}
    assert who(deeds.WON_LATEST) == {(SOUTH, CLUBS), (NORTH, SPADES)}
    assert history.first_played[0, EAST, CLUBS] == holding("4")
    assert history.latest_played[0, EAST, CLUBS] == holding("6")


@pytest.mark.parametrize("turned_by", [1, 2, 3])
def test_turning_the_table_changes_nothing(turned_by):
    play = np.array([typed_cards(PLAY)])
    assert are_alike(card_examples(start(), play), card_examples(start(turned_by), play))


def test_the_auction_is_seen():
    play = np.array([typed_cards(PLAY)])
    quiet, doubled = (card_examples(start(0, f"P 1S {c} 3S P 4S AP"), play) for c in "PX")
    assert (quiet.of_table != doubled.of_table).any(axis=1).all()
    assert (quiet.of_suits != doubled.of_suits).any(axis=2)[:, SPADES].all()


def test_a_player_sees_no_hand_but_his_own_and_dummys(played):
    """All other hands are replaced by noise, and before the lead so is dummy's."""
    rng, turns = np.random.default_rng(1), 0
    for _, history, cards in played.history().turns(played.plays):
        state, boards = history.state, np.arange(len(history))
        dummies = (state.declarers + 2) % 4
        choosers = np.where(state.to_play == dummies, state.declarers, state.to_play)
        hands = rng.integers(1 << 13, size=state.hands.shape, dtype=np.uint16)
        for seats in (choosers, dummies) if state.cards_played else (choosers,):
            hands[boards, seats] = state.hands[boards, seats]
        blurred = replace(history, state=replace(state, hands=hands))
        assert are_alike(choices_at(history, cards), choices_at(blurred, cards))
        turns += 1
    assert turns == 52


def test_only_the_suit_of_a_card_that_is_no_lead_gives_it_away():
    """That a player cannot follow is his own knowledge. Which card he picks must not be seen."""
    history = start().after(np.array(typed_cards("CA"))).after(np.array(typed_cards("C3")))
    low, high = (choices_at(history, np.array([card])) for card in typed_cards("C4 C9"))
    assert are_alike(low, replace(high, made=low.made))
