"""Whether the model, sitting at the other seats, agrees to a player's claim.

Double dummy on the real deal would grant a claim that rests on a finesse which happens to work.
So the tricks must be there on the other lies of the cards too. That would still grant one that
rests on a guess, so declarer must take them by one plan on them all. Where the lies are too many
to list, or a defender claims, the model must also take them when it plays the real deal out.
"""

import numpy as np

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.claims import claims_among
from pbntools.analysis.advice.look_ahead import LookAhead
from pbntools.analysis.advice.player import Foursome
from pbntools.board.board import Board, Position
from pbntools.board.moves import seen_now
from pbntools.bridge.cards import Holdings
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import side
from pbntools.dealing.belief import Belief
from pbntools.dealing.inference import reader_for
from pbntools.exact.layouts import has_few_layouts
from pbntools.solver.solver import NO_TRICKS, Solver

_SAMPLED, _AT_ONCE, _MOST_PLANS = 96, 16, 3


def declarers_total(board: Board, seat: int, claimed: int) -> int:
    """Return declarer's tricks on the board, if this seat's side takes so many of the rest."""
    state, is_declaring = board.state, side(seat) == side(board.auction.declarer)
    return int(state.declarers_tricks[0]) + (
        claimed if is_declaring else state.tricks_left - claimed
    )


def tricks_given_up(board: Board, seat: int, claimed: int, solver: Solver) -> int:
    """Return how many more tricks than it claims the side on play could take, double dummy."""
    [by_card] = solver.card_tricks(board.state)
    gains = by_card[by_card != NO_TRICKS].astype(int) - declarers_total(board, seat, claimed)
    return max(0, int((gains if side(seat) == side(board.auction.declarer) else -gains).max()))


def is_agreed(board: Board, seat: int, claimed: int, players: Foursome, solver: Solver) -> bool:
    """Rule on a claim of so many of the remaining tricks, on a board whose whole deal is known."""
    if not claimed:
        return True
    position, total = seen_now(board, seat).to_score(), declarers_total(board, seat, claimed)
    sign = 1 if side(seat) == side(board.auction.declarer) else -1
    reader = reader_for(position, players.bidder.model, players.signals)
    candidates = Candidates.of(position, reader)
    on_the_deal = solver.card_tricks(board.state)[:, candidates.cards]
    if claims_among(position, candidates.cards, on_the_deal).any():
        return True

    deals = _layouts(position, np.random.default_rng(players.seed))
    is_safe = sign * (on_the_deal[0] - total) >= 0
    for first in range(0, len(deals), _AT_ONCE):
        if is_safe.any():
            tricks = solver.card_tricks(position.states(deals[first : first + _AT_ONCE])[-1])
            is_safe &= (sign * (tricks[:, candidates.cards] - total) >= 0).all(axis=0)
    if not is_safe.any():
        return False
    if sign > 0:
        worth = np.tile(np.arange(TRICKS + 1) >= total, (len(deals), 1))
        ahead = LookAhead(reader, reader.history(position, deals), np.ones(len(deals)), worth)
        safe = [candidates.cards[at] for at in np.argsort(-candidates.habits) if is_safe[at]]
        if board.state.tricks_left > 2 and not any(
            (ahead.tricks(solver, card) >= total).all() for card in safe[:_MOST_PLANS]
        ):
            return False
        if has_few_layouts(position):
            return True
    return sign * (int(players.play_out(solver, board).state.declarers_tricks[0]) - total) >= 0


def _layouts(position: Position, rng: np.random.Generator) -> Holdings:
    """Return every lie of the unseen cards, or else some. No call or card makes one too rare."""
    if has_few_layouts(position):
        return Belief.of_every_deal(position, ()).deals
    return Belief.before_any_deal(position, ()).mended(rng, _SAMPLED).thinned(_SAMPLED, rng)[0]
