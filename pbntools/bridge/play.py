"""The play of many boards at once. A card's code is its index in `CARDS`."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import LENGTH, NO_CARD, RANKS, Cards, Holdings
from pbntools.bridge.contracts import DENOMINATION, Contracts
from pbntools.bridge.seats import LHO, NORTH, Seats, clockwise, from_seat, side, steps_to

TRICKS = 13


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
    """Steps from the leader to the winner, of tricks whose cards are in the order played."""
    suits, ranks = np.divmod(tricks, len(RANKS))
    is_trump, follows = suits == DENOMINATION[contracts][..., None], suits == suits[..., :1]
    return np.asarray((ranks + len(RANKS) * (follows + 2 * is_trump)).argmax(axis=-1))
