"""The model at the table: a player for each seat, who is shown only what that seat can see."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pbntools.agreements.single_calls import said_of
from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.advice.claims import claims_among
from pbntools.analysis.advice.look_ahead import LookAhead, can_look_ahead
from pbntools.analysis.choices.scales import Scale
from pbntools.analysis.choices.verdicts import best_choice, mean_swings
from pbntools.analysis.intervals import Floats
from pbntools.board.board import Board, Position
from pbntools.bridge.cards import CARDS, Holdings
from pbntools.bridge.scoring import Scores
from pbntools.dealing.belief import Belief
from pbntools.dealing.by_position import PositionRequest
from pbntools.dealing.inference import reader_for
from pbntools.exact.layouts import has_few_layouts
from pbntools.models.bidder import Bidder
from pbntools.query.selection import Selection
from pbntools.solver.solver import Solver, Tricks

# How many deals to solve for a card, in each trick. The early ones take far longer to solve.
_DEALS_BY_TRICK = (40, 48, 64, *[128] * 10)
# A card that experts play so often is played at once, if a third of the deals find none better.
_OBVIOUS = 0.85
_FEWEST_EFFECTIVE = 100
_MOST_PLANS = 4


@dataclass(frozen=True)
class Foursome:
    """All that decides the cards that the model plays, apart from the board."""

    bidder: Bidder
    signals: str
    scale: Scale
    seed: int
    looks_ahead: bool = True

    def play_out(self, solver: Solver, board: Board) -> Board:
        """Return the board of a whole deal, with the rest of its cards played."""
        players: dict[int, Player] = {}
        while len(board.played) < len(CARDS):
            position = board.seen_by(board.next_chooser, cards=len(board.played)).to_score()
            if position.seat not in players:
                players[position.seat] = Player(self, solver, position)
            board = replace(board, played=(*board.played, players[position.seat].card(position)))
        return board


class _Solved(NamedTuple):
    """The candidates, tried double dummy on some deals."""

    deals: Holdings
    weights: Floats
    tricks: Tricks  # Declarer's, by (deal, candidate).
    par: Scores  # By deal, the score of the candidate that does best on them all.
    swings: Floats  # By candidate, its mean gain on that one.
    merits: Floats  # The same, with experts' habit weighed in.


class Player:
    """It keeps one belief from card to card. Its luck comes from the seed and its own hand."""

    def __init__(self, foursome: Foursome, solver: Solver, position: Position) -> None:
        self._foursome, self._solver = foursome, solver
        self._rng = np.random.default_rng([foursome.seed, *position.given[position.seat].tolist()])
        self._reader = reader_for(position, foursome.bidder.model, foursome.signals)
        auction = position.auction
        bidder = foursome.bidder.told(said_of(auction, None, bids_on=False), auction.dealer)
        request = PositionRequest(position.cards, Selection(), position, None, bidder, self._reader)
        self._belief = Belief.before_any_deal(position, request.evidence)
        self._has_every_deal = False

    def can_follow(self, position: Position) -> bool:
        """Tell whether a position carries on from all that this player has seen."""
        seen = self._belief.position
        is_same_play = position.played[: len(seen.played)] == seen.played
        return position.auction == seen.auction and is_same_play

    def card(self, position: Position) -> int:
        candidates = Candidates.of(position, self._reader)
        if len(candidates) == 1:
            return candidates.cards[0]
        self._take_in(position)
        return candidates.cards[self._chosen(position, candidates)]

    def _take_in(self, position: Position) -> None:
        """Bring the belief up to date with the cards that have been played since."""
        belief = self._belief
        if not self._has_every_deal and has_few_layouts(position):
            belief, self._has_every_deal = Belief.of_every_deal(position, belief.evidence), True
        elif belief.position.played:
            belief = belief.after(*position.played[len(belief.position.played) :])
        else:  # Dummy may have come into view.
            belief = Belief.before_any_deal(position, belief.evidence)
        if not self._has_every_deal:
            belief = belief.mended(self._rng, _FEWEST_EFFECTIVE)
        self._belief = belief

    def _chosen(self, position: Position, candidates: Candidates) -> int:
        habits, count = candidates.habits, _DEALS_BY_TRICK[len(position.played) // 4]
        if habits.max() >= _OBVIOUS and not self._has_every_deal:
            glance = self._solved(position, candidates, count // 3)
            if glance.merits.argmax() == habits.argmax():
                return int(habits.argmax())

        solved = self._solved(position, candidates, count)
        if (claims := claims_among(position, candidates.cards, solved.tricks)).any():
            return int((habits * claims).argmax())
        if self._foursome.looks_ahead and self._has_every_deal and can_look_ahead(position):
            return self._by_plan(position, candidates, solved)
        return int(solved.merits.argmax())

    def _solved(self, position: Position, candidates: Candidates, count: int) -> _Solved:
        deals, weights = self._belief.thinned(count, self._rng)
        tricks = self._solver.card_tricks(position.states(deals)[-1])[:, candidates.cards]
        scores, scale = scores_by_tricks(position)[tricks], self._foursome.scale
        leader = best_choice(scores, scale, weights)
        swings = mean_swings(scores, leader, scale, weights)
        merits = swings + scale.close_enough * candidates.leanings
        return _Solved(deals, weights, tricks, scores[:, leader], swings, merits)

    def _by_plan(self, position: Position, candidates: Candidates, solved: _Solved) -> int:
        """Make a plan for each card in turn, until no other could do better even double dummy."""
        scale, planned = self._foursome.scale, np.full(len(candidates), -np.inf)
        ahead = LookAhead.of(
            position, self._reader, scale, solved.deals, solved.weights, solved.par
        )
        for choice in np.argsort(-solved.merits)[:_MOST_PLANS]:
            if planned.max() >= solved.merits[choice]:
                break
            swing = ahead.mean_swing(ahead.tricks(self._solver, candidates.cards[choice]))
            planned[choice] = solved.merits[choice] + swing - solved.swings[choice]
        return int(planned.argmax())
