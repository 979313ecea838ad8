"""The laws of the play, applied to many boards at once. A card's code is its index in `CARDS`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import LENGTH, NO_CARD, RANKS, Cards, Holdings
from pbntools.bridge.contracts import DENOMINATION, Contracts
from pbntools.bridge.seats import LHO, NORTH, Seats, clockwise, from_seat, side, steps_to

TRICKS = 13


@dataclass(frozen=True, eq=False)
class PlayState:
    """Where the play stands on each of some boards, all with the same number of cards played.

    A hand may be known only in part. It must then hold the cards that it is seen to play later.
    """

    hands: Holdings  # The cards not yet played, by (board, seat, suit).
    trumps: NDArray[np.integer]  # By board, an index into `DENOMINATIONS`.
    declarers: Seats
    leaders: Seats  # Who has led, or is to lead, to the current trick.
    trick: Cards  # The cards of the current trick, by (board, turn). It has up to three.
    declarers_tricks: NDArray[np.integer]  # The finished tricks that declarer's side has won.
    cards_played: int = 0

    @classmethod
    def start(cls, deals: Holdings, trumps: NDArray[np.integer], declarers: Seats) -> Self:
        """Return the state before the opening lead. One trump suit or declarer may serve all."""
        trumps, declarers = (np.broadcast_to(each, len(deals)) for each in (trumps, declarers))
        no_cards = np.empty((len(deals), 0), dtype=np.int8)
        no_tricks = np.zeros(len(deals), dtype=np.int8)
        return cls(deals, trumps, declarers, clockwise(declarers, LHO), no_cards, no_tricks)

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, boards: slice | NDArray[np.integer] | NDArray[np.bool_]) -> "PlayState":
        """Return the state of some of the boards."""
        return PlayState(
            self.hands[boards],
            self.trumps[boards],
            self.declarers[boards],
            self.leaders[boards],
            self.trick[boards],
            self.declarers_tricks[boards],
            self.cards_played,
        )

    @property
    def tricks_left(self) -> int:
        """Count the tricks that are not finished, the current one among them."""
        return TRICKS - self.cards_played // 4

    @cached_property
    def to_play(self) -> Seats:
        """Return the seat whose hand the next card comes from, which may be dummy's."""
        return clockwise(self.leaders, self.trick.shape[1])

    @cached_property
    def legal(self) -> Holdings:
        """Return the cards that may be played next, by (board, suit)."""
        boards = np.arange(len(self))
        hands = self.hands[boards, self.to_play]
        if not self.trick.shape[1]:
            return np.asarray(hands)
        led = self.trick[:, 0] // len(RANKS)
        must_follow = hands[boards, led] > 0
        return np.where(must_follow[:, None] & (np.arange(4) != led[:, None]), np.uint16(0), hands)

    def allows(self, cards: Cards) -> NDArray[np.bool_]:
        """Tell whether each board's card is held and is no revoke. `NO_CARD` is never allowed."""
        suits, ranks = np.divmod(cards, len(RANKS))
        is_legal = self.legal[np.arange(len(self)), suits] >> ranks & 1 == 1
        return np.asarray(is_legal & (cards != NO_CARD))

    def after(self, cards: Cards) -> "PlayState":
        """Return the state once each board's card is played. It is not checked: see `allows`."""
        cards = np.broadcast_to(cards, len(self))
        suits, ranks = np.divmod(cards, len(RANKS))
        hands, leaders, won = self.hands.copy(), self.leaders, self.declarers_tricks
        hands[np.arange(len(self)), self.to_play, suits] &= ~(1 << ranks.astype(np.uint16))
        trick = np.column_stack([self.trick, cards])
        if trick.shape[1] == 4:
            leaders = clockwise(leaders, winning_turn(trick, self.trumps))
            trick, won = trick[:, :0], won + (side(leaders) == side(self.declarers))
        played = self.cards_played + 1
        return PlayState(hands, self.trumps, self.declarers, leaders, trick, won, played)


def winning_turn(tricks: Cards, trumps: NDArray[np.integer]) -> Seats:
    """Return the steps from leader to winner, for tricks whose cards are in the order played."""
    suits, ranks = np.divmod(tricks, len(RANKS))
    is_trump, follows = suits == trumps[..., None], suits == suits[..., :1]
    return np.asarray((ranks + len(RANKS) * (follows + 2 * is_trump)).argmax(axis=-1))


@dataclass(frozen=True)
class Play:
    """A card that is unknown is `NO_CARD`, and then so is the winner of its trick."""

    cards: Cards  # By (board, trick, seat).
    leaders: Seats  # By (board, trick), and then the winner of the last.

    @classmethod
    def in_order(cls, cards: Cards, contracts: Contracts, declarers: Seats) -> Self:
        """From the cards by (board, turn), the opening lead first."""
        tricks = cards.reshape(-1, TRICKS, 4)
        moves = np.column_stack([declarers + LHO, _winners(tricks, contracts[:, None])])
        leaders = clockwise(moves.cumsum(axis=1), 0)
        north = steps_to(np.full(1, NORTH), start=leaders[:, :TRICKS].ravel())
        return cls(from_seat(tricks.reshape(-1, 4), north).reshape(tricks.shape), leaders)

    @classmethod
    def by_seat(cls, cards: Cards, contracts: Contracts, declarers: Seats) -> Self:
        """From the cards by (board, trick, seat)."""
        leaders = [clockwise(declarers, LHO)]
        for trick in cards.swapaxes(0, 1):
            winners = _winners(from_seat(trick, leaders[-1]), contracts)
            leaders.append(clockwise(leaders[-1], winners))
        return cls(cards, np.column_stack(leaders))

    @property
    def sequence(self) -> Cards:
        """By (board, turn). It means nothing past the first unknown card."""
        leaders = self.leaders[:, :TRICKS].ravel()
        return from_seat(self.cards.reshape(-1, 4), leaders).reshape(-1, 4 * TRICKS)

    @property
    def finished(self) -> NDArray[np.bool_]:
        """By (board, trick), whether it and all before it are whole."""
        return np.logical_and.accumulate((self.cards != NO_CARD).all(axis=2), axis=1)

    @property
    def declarers_tricks(self) -> NDArray[np.intp]:
        """Of the finished tricks."""
        won = side(self.leaders[:, 1:]) != side(self.leaders[:, :1])
        return np.asarray((won & self.finished).sum(axis=1))

    def revokes(self, deals: Holdings) -> NDArray[np.bool_]:
        """By (board, trick, seat), who failed to follow to a finished trick though able to."""
        suits = self.cards // len(RANKS)
        led = np.take_along_axis(suits, self.leaders[:, :TRICKS, None], axis=2)
        left = LENGTH[deals][:, None] - (suits[..., None] == np.arange(4)).cumsum(axis=1)
        could_follow = np.take_along_axis(left, led[..., None], axis=3)[..., 0] > 0
        return np.asarray((suits != led) & could_follow & self.finished[..., None])


def _winners(tricks: Cards, contracts: Contracts) -> Seats:
    return winning_turn(tricks, DENOMINATION[contracts])
