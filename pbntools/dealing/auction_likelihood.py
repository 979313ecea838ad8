"""An auction, whole or begun, and how likely each hand is to have made its calls."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings
from pbntools.bridge.seats import clockwise
from pbntools.dealing.four_hands import WEIGHTS
from pbntools.dealing.request import Weights
from pbntools.exact.hands import POINT_COUNTS, SHAPES, cell_index, hand_counts
from pbntools.models.bidder import Bidder
from pbntools.models.features import CLEAR_CUT, MOST_HCP, AuctionStates
from pbntools.models.network import Floats


@dataclass(frozen=True)
class CallMade:
    seat: int
    table: AuctionStates  # Before the call.
    call: int
    close: Floats  # By (kind of hand for which no call is clear-cut, call), its chance.
    rows: NDArray[np.int16]  # By shape and HCP, the row of `close`, or -1.


@dataclass(frozen=True)
class AuctionLikelihood:
    bidder: Bidder
    seat: int  # Whose turn it is.
    table: AuctionStates
    turns: tuple[CallMade, ...]
    weights: Weights  # By (seat, shape, HCP), the chance of one's calls, honours apart.

    @classmethod
    def start(
        cls, bidder: Bidder, dealer: int, vulnerability: int, possible: Weights | None = None
    ) -> Self:
        """Start before the first call. Hands that are not `possible` are spared the work."""
        table = bidder.state_after(dealer, vulnerability, ())
        return cls(bidder, dealer, table, (), np.ones(WEIGHTS) if possible is None else possible)

    @property
    def calls(self) -> tuple[int, ...]:
        return tuple(turn.call for turn in self.turns)

    @property
    def scaled_weights(self) -> Weights:
        """Return the weights with each player's greatest as 1, which is how deals are drawn."""
        return np.asarray(self.weights / self.weights.max(axis=(1, 2), keepdims=True))

    def onward(self, calls: Iterable[int]) -> Iterator[Self]:
        """Yield the likelihood of the auction with each of these as its next call."""
        lengths, hcp, kinds = _kinds_of_hand()
        wanted = np.unique(kinds[self.weights[self.seat] > 0])
        odds = self.bidder.by_shape_and_points(
            self.table, np.zeros_like(wanted), np.array([self.seat]), lengths[wanted], hcp[wanted]
        )
        row = wanted.searchsorted(kinds).clip(max=len(wanted) - 1)
        is_close = (odds.max(axis=1) < CLEAR_CUT) & bool(self.bidder.model.honours)
        rows = np.where(is_close, is_close.cumsum() - 1, -1).astype(np.int16)[row].ravel()
        close = np.ascontiguousarray(odds[is_close])
        for call in calls:
            table, weights = self.table.only(np.array([0])), self.weights.copy()
            table.call(np.array([call]))
            weights[self.seat] *= odds[:, call][row]
            turns = (*self.turns, CallMade(self.seat, self.table, call, close, rows))
            yield replace(
                self, seat=clockwise(self.seat, 1), table=table, turns=turns, weights=weights
            )

    def honour_weights(self, deals: Holdings, seats: Collection[int] = range(4)) -> Weights:
        """Return the factor by which their honours change the chance of these players' calls."""
        weights = np.ones(len(deals))
        cells = {seat: cell_index(deals[:, seat]) for seat in seats}
        for turn in (turn for turn in self.turns if turn.seat in seats):
            rows = turn.rows.take(cells[turn.seat])
            if len(close := np.flatnonzero(rows >= 0)):
                blind, hands = turn.close.take(rows[close], axis=0), deals[close, turn.seat]
                odds = self.bidder.with_honours(blind, turn.table, np.zeros_like(close), hands)
                weights[close] *= odds[:, turn.call] / blind[:, turn.call]
        return weights


@cache
def _kinds_of_hand() -> tuple[NDArray[np.int8], NDArray[np.intp], NDArray[np.intp]]:
    """Return the lengths and HCP that the model tells apart, and their rows by (shape, HCP)."""
    shapes, hcp = np.nonzero(hand_counts())
    cells, rows = np.unique(shapes * POINT_COUNTS + np.minimum(hcp, MOST_HCP), return_inverse=True)
    kinds = np.zeros(hand_counts().shape, dtype=np.intp)
    kinds[shapes, hcp] = rows
    return SHAPES[cells // POINT_COUNTS], cells % POINT_COUNTS, kinds
