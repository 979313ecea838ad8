"""Many auctions in progress, and the features that the player to call can see in each.

Each feature is true or false. A model's file depends on their order here.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.auction import (
    AFTER,
    DOUBLED,
    IS_LEGAL,
    IS_OPENED,
    IS_OVER,
    PASSES,
    STANDING_BID,
    START,
    States,
)
from pbntools.bridge.calls import (
    BIDS,
    CALLS,
    DOUBLE,
    FIRST_BID,
    LEVEL,
    NO_CALL,
    PASS,
    REDOUBLE,
    STRAIN,
    STRAINS,
)
from pbntools.bridge.cards import HCP, HOLDS, LENGTH, RANKS, Holdings, points
from pbntools.bridge.seats import LHO, PARTNER, RHO, steps_to
from pbntools.exact.hands import POINT_COUNTS, shape_index
from pbntools.models.flags import Flags, Numbers, at_least, one_hot, side_by_side
from pbntools.models.styles import UNKNOWN, book_openings, traits

MOST_HCP = 24  # Stronger hands are too few to learn from, and all look alike to the model.
# Honours are consulted unless shape and points alone make one call this likely.
CLEAR_CUT = 0.99

_NONE = -1
_NOTRUMP = STRAINS.index("NT")
_HONOURS = HOLDS[:, : RANKS.index("9") : -1]  # By holding: the ace, king, queen, jack and ten.
_ACE, _KING = _HONOURS.T[:2].astype(np.int8)


@dataclass
class AuctionStates:
    """Auctions in progress, a row for each. Seats count clockwise from the player to call."""

    vulnerable: NDArray[np.bool_]  # By side: the caller's, then the other.
    style: NDArray[np.int8]  # By side.
    bids: NDArray[np.bool_]  # By (seat, bid).
    doubles: NDArray[np.bool_]  # By (seat, level doubled: 1, 2, 3, higher).
    latest: NDArray[np.int8]  # By seat: the latest call.
    first_action: NDArray[np.int8]  # By seat: the first call other than a pass.
    first_suit: NDArray[np.int8]  # By seat, as a strain.
    latest_suit: NDArray[np.int8]  # By seat, as a strain.
    passed_hand: NDArray[np.bool_]  # By seat: passed before the opening.
    kept_quiet: NDArray[np.bool_]  # By seat: passed after it, before doing anything else.
    opener: NDArray[np.int8]
    bidder: NDArray[np.int8]  # Who made the standing bid.
    state: States  # What the laws know of the auction.

    @classmethod
    def start(cls, vulnerable: NDArray[np.bool_], style: Numbers) -> Self:
        """Return the states before the first call. Both arguments have the dealer's side first."""
        count = len(vulnerable)

        def none(*shape: int) -> NDArray[np.int8]:
            return np.full((count, *shape), _NONE, dtype=np.int8)

        def no(*shape: int) -> Flags:
            return np.zeros((count, *shape), dtype=bool)

        return cls(
            vulnerable=vulnerable,
            style=np.broadcast_to(style, (count, 2)).astype(np.int8),
            bids=no(4, len(BIDS)),
            doubles=no(4, 4),
            latest=none(4),
            first_action=none(4),
            first_suit=none(4),
            latest_suit=none(4),
            passed_hand=no(4),
            kept_quiet=no(4),
            opener=none(),
            bidder=none(),
            state=np.full(count, START),
        )

    def only(self, rows: Numbers) -> Self:
        return type(self)(*(getattr(self, f.name).take(rows, axis=0) for f in fields(self)))

    @property
    def unopened(self) -> Flags:
        return np.asarray(~IS_OPENED[self.state])

    @property
    def finished(self) -> Flags:
        return np.asarray(IS_OVER[self.state])

    @property
    def legal(self) -> Flags:
        """Return whether each call is legal, by (auction, call)."""
        return IS_LEGAL.take(self.state, axis=0)

    @property
    def standing_bid(self) -> Numbers:
        return np.where(self.unopened, NO_CALL, STANDING_BID[self.state])

    @property
    def suits_of_note(self) -> Numbers:
        """Return as strains each player's first suit, our latest two, and the standing bid's."""
        return np.column_stack(
            [
                self.first_suit[:, [0, LHO, PARTNER, RHO]],
                self.latest_suit[:, [0, PARTNER]],
                STRAIN[self.standing_bid],
            ]
        )

    def call(self, calls: Numbers) -> None:
        """Make a legal call in each auction, and give the turn to the next player."""
        passed, opened = calls == PASS, ~self.unopened
        silent_so_far = self.first_action[:, 0] == _NONE
        self.latest[:, 0] = calls
        self.passed_hand[:, 0] |= passed & ~opened
        self.kept_quiet[:, 0] |= passed & opened & silent_so_far
        self.first_action[~passed & silent_so_far, 0] = calls[~passed & silent_so_far]
        self.state = AFTER[self.state, calls]

        rows = np.flatnonzero((calls == DOUBLE) | (calls == REDOUBLE))
        self.doubles[rows, 0, np.minimum(LEVEL[self.standing_bid[rows]], 4) - 1] = True

        rows = np.flatnonzero(calls >= FIRST_BID)
        self.bids[rows, 0, calls[rows] - FIRST_BID] = True
        self.opener[rows[~opened[rows]]] = 0
        self.bidder[rows] = 0
        strains = STRAIN[calls[rows]]
        rows, suits = rows[strains != _NOTRUMP], strains[strains != _NOTRUMP]
        self.latest_suit[rows, 0] = suits
        first = self.first_suit[rows, 0] == _NONE
        self.first_suit[rows[first], 0] = suits[first]

        # Seats count from the player to call, so they all move round by one.
        for field in fields(self):
            if (by_seat := getattr(self, field.name)).ndim > 1:
                setattr(self, field.name, np.roll(by_seat, -1, axis=1))
        for seat in (self.opener, self.bidder):
            seat[seat != _NONE] = steps_to(seat[seat != _NONE], start=LHO)

    def auction_features(self) -> Flags:
        """Return the features that everybody at the table knows."""
        strains = np.einsum("tsln->tsn", self.bids.view(np.int8).reshape(-1, 4, 7, len(STRAINS)))
        return side_by_side(
            self.bids,
            self.doubles,
            strains >= 1,
            strains[:, [0, PARTNER]] >= 2,
            _call_features().take(self.latest, axis=0),
            _call_features().take(self.first_action, axis=0),
            _call_features()[self.standing_bid],
            self.passed_hand,
            self.kept_quiet,
            one_hot(self.opener, 4),
            one_hot(self.bidder, 4),
            at_least(DOUBLED[self.state], 1, 2),
            at_least(PASSES[self.state], 1, 3),
            self.vulnerable,
            traits()[self.style],
        )

    def hand_features(self, lengths: Numbers, hcp: Numbers, at: Numbers) -> Flags:
        """Return the features of the caller's shape and points. `at` is each hand's auction."""
        ordered = np.sort(lengths, axis=1)
        by_strain = np.pad(lengths[:, ::-1], ((0, 0), (0, 1)))  # Notrump has length 0.
        cells = shape_index(lengths) * POINT_COUNTS + hcp
        opening_style = np.where(self.unopened, self.style[:, 0], UNKNOWN)
        one, other = np.nonzero(~np.eye(4, dtype=bool))
        return side_by_side(
            book_openings(opening_style[at], self.vulnerable[at, 0], cells),
            lengths[:, one] > lengths[:, other],
            at_least(hcp, 2, MOST_HCP),
            at_least(lengths, 1, 8),
            lengths == ordered[:, 3:],
            at_least(ordered[:, 3], 5, 8),
            at_least(ordered[:, 2], 4, 5),
            at_least(ordered[:, 1], 2, 3),
            at_least(ordered[:, 0], 1, 3),
            at_least(np.take_along_axis(by_strain, self.suits_of_note[at], axis=1), 1, 6),
        )

    def honour_features(self, hands: Holdings, at: Numbers) -> Flags:
        """Return the features of the caller's honours: suit quality, stoppers and key cards."""
        by_strain = np.pad(hands[:, ::-1], ((0, 0), (0, 1)))  # The holding in notrump is a void.
        of_note = np.take_along_axis(by_strain, self.suits_of_note[at], axis=1)
        kings = _KING.take(hands)
        aces = np.einsum("hs->h", _ACE.take(hands))
        return side_by_side(
            _holding_features().take(hands, axis=0),
            _quality().take(of_note, axis=0),
            one_hot(aces, 5),
            at_least(2 * aces + np.einsum("hs->h", kings), 1, 8),  # Controls.
            one_hot((aces[:, None] + kings) % 3, 3),  # Key cards for each suit, as they are shown.
            at_least(points(hands) // 2, 3, 10),
        )


@cache
def _call_features() -> Flags:
    """Return flags for each call's type, level and strain. The row for no call is all false."""
    calls = np.append(np.arange(len(CALLS)), NO_CALL)
    kinds = one_hot(np.where(calls >= FIRST_BID, _NONE, calls), FIRST_BID)
    return side_by_side(kinds, at_least(LEVEL, 1, 6), one_hot(STRAIN, len(STRAINS)))


@cache
def _quality() -> Flags:
    """Return the features of a suit's quality, for every holding."""
    top_three, top_five = _HONOURS[:, :3].sum(axis=1), _HONOURS.sum(axis=1)
    stopped = (_HONOURS[:, :4] & at_least(LENGTH, 1, 4)).any(axis=1)  # A, Kx, Qxx or Jxxx.
    return side_by_side(
        _HONOURS[:, :3], stopped, top_three >= 2, top_five >= 3, HCP == 0, LENGTH >= 3
    )


@cache
def _holding_features() -> Flags:
    return side_by_side(
        _quality()[:, :-1], _HONOURS[:, 3:], at_least(LENGTH, 1, 7), HOLDS[:, RANKS.index("9")]
    )
