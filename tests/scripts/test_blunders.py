import numpy as np
import pytest
from blunders import with_call_blunder, with_card_blunder

from pbntools.board.board import Auction, Board
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, CARDS, holding

pytest.importorskip("endplay")

HANDS = "32.AKQJ.AKQ.AKQJ", "AKQJT.432.432.32", "654.765.JT98.654", "987.T98.765.T987"
DEAL = np.uint16([[holding(suit) for suit in hand.split(".")] for hand in HANDS])
AUCTION = Auction.of_calls(0, tuple(map(CALLS.index, ["3NT", "Pass", "Pass", "Pass"])))


class AtTurn:
    """Random numbers, but for the turn."""

    def __init__(self, turn):
        self._rng, self._turn = np.random.default_rng(1), turn

    def integers(self, most, *more, **options):
        turn, self._turn = self._turn, None
        return self._rng.integers(most, *more, **options) if turn is None else turn

    def __getattr__(self, name):
        return getattr(self._rng, name)


def test_a_blunder_of_a_card_loses_wherever_the_others_lie():
    """Against 3NT, East has a fifth spade to cash, and every other card lets declarer in."""
    play = "SA S4 S7 S2 SK S5 S8 S3 SQ S6 S9 CJ SJ C4 C7 CQ ST C5 C8 HJ H2"
    board = Board(DEAL, AUCTION, 0, tuple(CARDS[card] for card in play.split()))
    spoilt = with_card_blunder(board, AtTurn(16))
    assert spoilt.played[:-1] == board.played[:16]
    assert CARD_NAMES[spoilt.played[-1]][0] in "HDC"
    assert with_card_blunder(board, AtTurn(20)) is None  # Now nothing matters.


def test_a_blunder_of_a_call_is_to_pass_a_strong_hand():
    spoilt = with_call_blunder(Board(DEAL, AUCTION, 0, ()), np.random.default_rng(1))
    assert spoilt.auction.text == "Pass"
