"""Clear blunders, to put into experts' boards. No model has any part in saying what is one."""

from dataclasses import replace

import numpy as np

from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.board.board import Auction, Board
from pbntools.bridge.calls import CALLS, PASS
from pbntools.bridge.cards import HOLDS, points
from pbntools.bridge.contracts import LEVEL
from pbntools.bridge.seats import side
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.weighted import possible_cells
from pbntools.solver.connect import load_solver

LAYOUTS, NEARLY_ALWAYS = 20, 17


def with_card_blunder(board: Board, rng: np.random.Generator) -> Board | None:
    """Return the board as far as a random turn, with a blunder for that card, if there is one.

    It loses to the expert's card on the real deal, and on nearly all of some layouts in which the
    unseen cards lie at random.
    """
    turn = int(rng.integers(min(len(board.played), 44)))
    position = board.seen_by(board.chooser(turn), cards=turn)
    legal = np.flatnonzero(HOLDS[position.state.legal[0]].ravel())

    def loses(deals: np.ndarray) -> np.ndarray:
        scores = scores_by_tricks(position)[load_solver().card_tricks(position.states(deals)[-1])]
        return (scores[:, legal] < scores[:, [board.played[turn]]]).sum(axis=0)

    if not (really := loses(board.given[None]) > 0).any():
        return None
    layouts = FourHands(possible_cells(position), position.cards).draw(2000, rng)[:LAYOUTS]
    blunders = legal[really & (loses(layouts) >= NEARLY_ALWAYS)]
    if not len(blunders):
        return None
    return replace(board, played=(*board.played[:turn], int(rng.choice(blunders))))


def with_call_blunder(board: Board, rng: np.random.Generator) -> Board | None:
    """Return the board as far as a call that no player would defend, if it has room for one.

    That is a pass with 17 points when nobody has opened, or a jump from a part score to 6NT with
    under 10 points, in place of the pass that the expert made.
    """
    auction, blunders = board.auction, []
    opening = next(turn for turn, call in enumerate(auction.calls) if call != PASS)
    if points(board.given[auction.seat_at(opening)]) >= 17:
        blunders.append((*auction.calls[:opening], PASS))
    last = len(auction.calls) - 2
    seat = auction.seat_at(last)
    is_ours = side(seat) == side(auction.declarer)
    if is_ours and LEVEL[auction.contract] < 3 and points(board.given[seat]) < 10:
        blunders.append((*auction.calls[:last], CALLS.index("6NT")))
    if not blunders:
        return None
    calls = blunders[rng.integers(len(blunders))]
    return replace(board, auction=Auction.of_calls(auction.dealer, calls), played=())
