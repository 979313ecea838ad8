"""Whether the rest of the tricks can be claimed, wherever the unseen cards lie.

This takes no odds and no solver. Each other player may hold any unseen card of a suit in which they
have not shown out, and the claim must stand against all that they could do. So a claim is never
wrong, though one is missed if it rests on a squeeze or on counting a hand.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from pbntools.analysis.advice.candidates import equal_ranks
from pbntools.board.board import Position
from pbntools.bridge.cards import NOTRUMP, RANKS, undealt
from pbntools.bridge.play import winning_turn
from pbntools.bridge.seats import LHO, clockwise
from pbntools.models.flags import Flags, Numbers

_MOST_POSITIONS = 4000  # For each card. A claim that needs more is too long to state.

_MayHold = tuple[tuple[int, ...], ...]  # By (suit, seat), the cards that the player may have.
_Trick = tuple[int, ...]


class _TooLongError(Exception):
    """The search has looked at too many positions."""


def claims_among(position: Position, cards: Sequence[int], solved: Numbers) -> Flags:
    """Tell after which of these cards the player is sure of every trick that is left.

    `solved` has declarer's tricks on some deals, by (deal, card), which rule most cards out.
    """
    state, is_unseen = position.state, np.isin(range(4), position.unseen)[:, None]
    to_come = state.tricks_left if position.seat == position.auction.declarer else 0
    may_be = (solved == state.declarers_tricks[0] + to_come).all(axis=0)
    unseen = undealt(position.cards) * (is_unseen & ~position.shown_out)
    may_hold = tuple(map(tuple, (state.hands[0] | unseen).T.tolist()))
    seat, trick = int(state.to_play[0]), tuple(state.trick[0].tolist())
    search = _ClaimSearch(position)
    tried = zip(cards, may_be, strict=True)
    return np.array([may and search.is_sure(may_hold, trick, seat, card) for card, may in tried])


class _ClaimSearch:
    def __init__(self, position: Position) -> None:
        auction = position.auction
        is_declarer = position.seat == auction.declarer
        self._ours = {position.seat, auction.dummy} if is_declarer else {position.seat}
        self._trumps = int(position.state.trumps[0])
        self._known: dict[tuple[_MayHold, int], bool] = {}
        self._visits = 0

    def is_sure(self, may_hold: _MayHold, trick: _Trick, seat: int, card: int) -> bool:
        self._visits = 0
        try:
            return self._after(may_hold, trick, seat, card)
        except _TooLongError:
            return False

    def _after(self, may_hold: _MayHold, trick: _Trick, seat: int, card: int) -> bool:
        """Tell whether we take every trick once this card is played."""
        self._visits += 1
        if self._visits > _MOST_POSITIONS:
            raise _TooLongError
        may_hold = self._without(may_hold, trick, seat, card)
        trick, seat = (*trick, card), clockwise(seat, LHO)
        if len(trick) < 4:
            return self._from(may_hold, trick, seat)
        winner = clockwise(seat, _winning_turn(trick, self._trumps))
        if winner not in self._ours or not any(suit[winner] for suit in may_hold):
            return winner in self._ours
        if (may_hold, winner) not in self._known:
            self._known[may_hold, winner] = self._from(may_hold, (), winner)
        return self._known[may_hold, winner]

    def _from(self, may_hold: _MayHold, trick: _Trick, seat: int) -> bool:
        cards = self._cards(may_hold, trick, seat)
        wins = (self._after(may_hold, trick, seat, card) for card in cards)
        return any(wins) if seat in self._ours else all(wins)

    def _cards(self, may_hold: _MayHold, trick: _Trick, seat: int) -> Iterator[int]:
        """Yield the cards worth trying: the lowest of each suit, and any that heads the trick."""
        suits = sorted(range(4), key=lambda suit: suit != self._trumps)
        if trick and _is_sure_to_follow(may_hold[led := trick[0] // len(RANKS)], seat):
            suits = [led]
        for suit in suits:
            live = sum(1 << card % len(RANKS) for card in trick if card // len(RANKS) == suit)
            for holding in may_hold[suit]:
                live |= holding
            cards = [suit * len(RANKS) + run[-1] for run in equal_ranks(may_hold[suit][seat], live)]
            for card in cards:
                heads_it = _winning_turn((*trick, card), self._trumps) == len(trick)
                if heads_it or card == cards[-1] or seat in self._ours:
                    yield card

    def _without(self, may_hold: _MayHold, trick: _Trick, seat: int, card: int) -> _MayHold:
        """Return who may hold what, once this card is played."""
        suit, rank = divmod(card, len(RANKS))
        led, after = (*trick, card)[0] // len(RANKS), list(may_hold)
        if suit != led:
            after[led] = (*may_hold[led][:seat], 0, *may_hold[led][seat + 1 :])
        # Once they cannot ruff, their discards can only help us, and so they need not be followed.
        if suit == led or seat in self._ours or self._can_they_ruff(may_hold):
            after[suit] = tuple(holding & ~(1 << rank) for holding in may_hold[suit])
        return tuple(after)

    def _can_they_ruff(self, may_hold: _MayHold) -> bool:
        others = set(range(4)) - self._ours
        return self._trumps != NOTRUMP and any(may_hold[self._trumps][seat] for seat in others)


def _is_sure_to_follow(holdings: tuple[int, ...], seat: int) -> bool:
    """Tell whether a player has a card of a suit that nobody else may hold."""
    return bool(holdings[seat]) and holdings.count(holdings[seat]) == 1


@lru_cache(maxsize=1 << 16)
def _winning_turn(trick: _Trick, trumps: int) -> int:
    return int(winning_turn(np.array(trick), np.array(trumps)))
