"""Auctions in progress at many tables, and what the player whose turn it is can see.

Everything that the network is told is a yes or a no. A model's file depends on their order here.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.calls import BIDS, CALLS, DOUBLE, FIRST_BID, PASS, REDOUBLE, STRAINS
from pbntools.dealing.model.styles import UNKNOWN, Numbers, book_openings, traits
from pbntools.exact.hands import POINT_COUNTS, shape_index
from pbntools.seats import LHO, PARTNER, RHO

Facts = NDArray[np.bool_]

MOST_HCP = 24  # Stronger hands are too few to learn from, and all look alike to the model.

_NONE = -1
_NOTRUMP = STRAINS.index("NT")


@dataclass
class Tables:
    """Every array has a row for each table. Seats count clockwise from the player to call."""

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
    bidder: NDArray[np.int8]  # Of the standing bid.
    standing: NDArray[np.int8]  # An index into BIDS.
    doubled: NDArray[np.int8]
    passes: NDArray[np.int8]  # Since the latest action.

    @classmethod
    def start(cls, vulnerable: NDArray[np.bool_], style: Numbers) -> Self:
        """Tables where the dealer is about to call. Both arguments have the dealer's side first."""
        count = len(vulnerable)

        def none(*shape: int) -> NDArray[np.int8]:
            return np.full((count, *shape), _NONE, dtype=np.int8)

        def no(*shape: int) -> Facts:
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
            standing=none(),
            doubled=np.zeros(count, dtype=np.int8),
            passes=np.zeros(count, dtype=np.int8),
        )

    def only(self, rows: Numbers) -> Self:
        return type(self)(*(getattr(self, f.name).take(rows, axis=0) for f in fields(self)))

    @property
    def unopened(self) -> Facts:
        return np.asarray(self.standing == _NONE)

    @property
    def finished(self) -> Facts:
        return np.asarray(self.passes >= 3 + self.unopened)

    @property
    def pass_would_end(self) -> Facts:
        return np.asarray(self.passes == 2 + self.unopened)

    def legal(self) -> Facts:
        """By (table, call)."""
        legal = np.arange(len(CALLS)) > self.standing[:, None] + FIRST_BID
        theirs = (self.bidder == LHO) | (self.bidder == RHO)
        legal[:, PASS] = True
        legal[:, DOUBLE] = theirs & (self.doubled == 0)
        legal[:, REDOUBLE] = ~theirs & (self.doubled == 1)
        return legal

    def call(self, calls: Numbers) -> None:
        """Make a legal call at each table, and give the turn to the next player."""
        passed, opened = calls == PASS, ~self.unopened
        silent_so_far = self.first_action[:, 0] == _NONE
        self.latest[:, 0] = calls
        self.passed_hand[:, 0] |= passed & ~opened
        self.kept_quiet[:, 0] |= passed & opened & silent_so_far
        self.first_action[~passed & silent_so_far, 0] = calls[~passed & silent_so_far]
        self.passes[:] = (self.passes + 1) * passed

        rows = np.flatnonzero((calls == DOUBLE) | (calls == REDOUBLE))
        self.doubled[rows] += 1
        self.doubles[rows, 0, np.minimum(self.standing[rows] // len(STRAINS), 3)] = True

        rows = np.flatnonzero(calls >= FIRST_BID)
        bids = calls[rows] - FIRST_BID
        self.bids[rows, 0, bids] = True
        self.opener[rows[~opened[rows]]] = 0
        self.standing[rows], self.bidder[rows], self.doubled[rows] = bids, 0, 0
        strains = bids % len(STRAINS)
        rows, suits = rows[strains != _NOTRUMP], strains[strains != _NOTRUMP]
        self.latest_suit[rows, 0] = suits
        first = self.first_suit[rows, 0] == _NONE
        self.first_suit[rows[first], 0] = suits[first]

        for field in fields(self):
            if (by_seat := getattr(self, field.name)).ndim > 1:
                setattr(self, field.name, np.roll(by_seat, -1, axis=1))
        for seat in (self.opener, self.bidder):
            seat[seat != _NONE] = (seat[seat != _NONE] - 1) % 4

    def auction_facts(self) -> Facts:
        """What everybody at the table knows. The two sides' styles come last."""
        strains = np.einsum("tsln->tsn", self.bids.view(np.int8).reshape(-1, 4, 7, len(STRAINS)))
        return _side_by_side(
            self.bids,
            self.doubles,
            strains >= 1,
            strains[:, [0, PARTNER]] >= 2,
            _call_facts().take(self.latest, axis=0),
            _call_facts().take(self.first_action, axis=0),
            _call_facts()[np.where(self.unopened, _NONE, self.standing + FIRST_BID)],
            self.passed_hand,
            self.kept_quiet,
            _which(self.opener, 4),
            _which(self.bidder, 4),
            _at_least(self.doubled, 1, 2),
            _at_least(self.passes, 1, 3),
            self.vulnerable,
            style_facts(self.style),
        )

    def hand_facts(self, lengths: Numbers, hcp: Numbers, at: Numbers) -> Facts:
        """What the caller alone knows, for hands `at` these tables. Book openings come first."""
        ordered = np.sort(lengths, axis=1)
        by_strain = np.pad(lengths[:, ::-1], ((0, 0), (0, 1)))  # No suit, no cards.
        suits_of_note = np.column_stack(
            [
                self.first_suit[:, [0, LHO, PARTNER, RHO]],
                self.latest_suit[:, [0, PARTNER]],
                np.where(self.unopened, _NONE, self.standing % len(STRAINS)),
            ]
        )
        cells = shape_index(lengths) * POINT_COUNTS + hcp
        opening_style = np.where(self.unopened, self.style[:, 0], UNKNOWN)
        one, other = np.nonzero(~np.eye(4, dtype=bool))
        return _side_by_side(
            book_openings(opening_style[at], self.vulnerable[at, 0], cells),
            lengths[:, one] > lengths[:, other],
            _at_least(hcp, 2, MOST_HCP),
            _at_least(lengths, 1, 8),
            lengths == ordered[:, 3:],
            _at_least(ordered[:, 3], 5, 8),
            _at_least(ordered[:, 2], 4, 5),
            _at_least(ordered[:, 1], 2, 3),
            _at_least(ordered[:, 0], 1, 3),
            _at_least(np.take_along_axis(by_strain, suits_of_note[at], axis=1), 1, 6),
        )


def count_facts() -> int:
    table, zero = Tables.start(np.zeros((1, 2), dtype=bool), np.array(UNKNOWN)), np.array([0])
    return table.hand_facts(np.array([[4, 3, 3, 3]]), zero, zero).size + table.auction_facts().size


def style_facts(style: Numbers) -> Facts:
    """The last of the auction's facts. All are false for a side whose style is unknown."""
    return _side_by_side(traits()[style])


@cache
def _call_facts() -> Facts:
    """By call: pass, double, redouble, level and strain. The row for no call is all false."""
    calls = np.append(np.arange(len(CALLS)), _NONE)
    level, strain = np.divmod(calls - FIRST_BID, len(STRAINS))
    is_bid = calls >= FIRST_BID
    return _side_by_side(
        _which(np.where(is_bid, _NONE, calls), FIRST_BID),
        _at_least(np.where(is_bid, level + 1, 0), 1, 6),
        _which(np.where(is_bid, strain, _NONE), len(STRAINS)),
    )


def _which(values: Numbers, kinds: int) -> Facts:
    return np.eye(kinds + 1, kinds, dtype=bool).take(values, axis=0)


def _at_least(values: Numbers, low: int, high: int) -> Facts:
    steps = np.arange(high + 1)[:, None] >= np.arange(low, high + 1)
    return steps.take(values, axis=0, mode="clip")


def _side_by_side(*groups: Facts) -> Facts:
    return np.concatenate([group.reshape(len(group), -1) for group in groups], axis=1)
