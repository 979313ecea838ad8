import re

import numpy as np
import pytest
from check_advice import decisions_on, given_away

from pbntools.board.board import Auction, Board
from pbntools.bridge.cards import CARDS, holding
from pbntools.bridge.contracts import CONTRACTS

pytest.importorskip("endplay")


def test_a_card_costs_the_tricks_that_it_gives_away():
    """East cashes one of five spades against 3NT, and then lets North in with eleven winners."""
    hands = "32.AKQJ.AKQ.AKQJ", "AKQJT.432.432.32", "654.765.JT98.654", "987.T98.765.T987"
    deal = np.uint16([[holding(suit) for suit in hand.split(".")] for hand in hands])
    played = tuple(CARDS[card] for card in ("SA", "S4", "S7", "S2", "H2"))
    board = Board(deal, Auction(contract=CONTRACTS.index("3NT"), declarer=0), 0, played)
    [(turn, side, costs)] = decisions_on(board)
    assert (turn, side, costs[CARDS["H2"]], costs[CARDS["SK"]]) == (4, "the defence", 3, 0)
    assert given_away(board, 1) == (0, 3)


@pytest.mark.calibration
def test_each_part_is_reported(script, small_archives):
    done = script("check_advice", small_archives, "--decisions=2", "--boards=1", "--endings=2")
    assert done.status == ("MISSED" in done.out)
    assert len(re.findall(r"2 decisions on .*: ours cost|1 boards: we gave away", done.out)) == 4
    assert re.search("changed a card in [012] of 2", done.out)
