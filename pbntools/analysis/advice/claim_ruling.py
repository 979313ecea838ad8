"""Whether the model, sitting at the other seats, agrees to a player's claim.

Double dummy on the real deal would grant a claim that rests on a finesse which happens to work.
So the tricks must be there on other lies of the cards too. That would still grant one that rests
on a guess, and so the model must also take them when it plays the board out without peeking.
"""

import numpy as np

from pbntools.analysis.advice.player import Foursome
from pbntools.board.board import Board
from pbntools.board.moves import seen_now
from pbntools.bridge.seats import side
from pbntools.dealing.belief import Belief
from pbntools.exact.layouts import has_few_layouts
from pbntools.solver.solver import Solver

_LAYOUTS, _AT_ONCE = 96, 8


def declarers_total(board: Board, seat: int, claimed: int) -> int:
    """Return declarer's tricks on the board, if this seat's side takes so many of the rest."""
    state, is_declaring = board.state, side(seat) == side(board.auction.declarer)
    return int(state.declarers_tricks[0]) + (
        claimed if is_declaring else state.tricks_left - claimed
    )


def is_agreed(board: Board, seat: int, claimed: int, players: Foursome, solver: Solver) -> bool:
    """Rule on a claim of so many of the remaining tricks, on a board whose whole deal is known."""
    if not claimed:
        return True
    position, total = seen_now(board, seat), declarers_total(board, seat, claimed)
    sign = 1 if side(seat) == side(board.auction.declarer) else -1
    rng = np.random.default_rng(players.seed)
    if has_few_layouts(position):
        belief = Belief.of_every_deal(position, ())
    else:
        belief = Belief.before_any_deal(position, ()).mended(rng, _LAYOUTS)
    deals = np.concatenate([board.given[None], belief.thinned(_LAYOUTS, rng)[0]])
    for first in range(0, len(deals), _AT_ONCE):
        tricks = solver.best_tricks(board.states(deals[first : first + _AT_ONCE])[-1])
        if (sign * (tricks - total) < 0).any():
            return False
    return sign * (int(players.play_out(solver, board).state.declarers_tricks[0]) - total) >= 0
