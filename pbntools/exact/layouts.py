"""Where the unseen cards can lie in a position, going by the cards seen and played alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from itertools import product
from math import comb

import numpy as np
from numpy.typing import NDArray

from pbntools.board.board import Position
from pbntools.board.restricted_choice import odds_against_play
from pbntools.bridge.cards import EVERY_HOLDING, HCP, HOLDS, LENGTH, Holdings, undealt

Floats = NDArray[np.float64]

HCP_COUNTS = 41
_FEW = 1000  # Six tricks can lie in 924 ways.

_BASE = 53  # The hands' lengths are the digits of one number, and four suits never carry.


@dataclass(frozen=True)
class Whereabouts:
    """Where the cards lie, as chances or as sums of weights."""

    holdings: Floats  # By (seat, suit, holding).
    hcp: Floats  # By (seat, HCP).


@dataclass(frozen=True)
class _SuitLayouts:
    """Every way in which one suit can have been dealt."""

    layouts: Holdings  # By (layout, seat).
    against: NDArray[np.int64]  # It would have been played as it was 1 time in this.
    lengths: NDArray[np.int64]  # Those of all the unseen hands but one, as a number.


def suit_layouts(position: Position, suit: int) -> Holdings:
    """Return every way in which one suit can have been dealt, by (layout, seat)."""
    seats = [seat for seat in position.unseen if not position.shown_out[seat, suit]]
    layouts = position.cards[None, :, suit]
    for rank in np.flatnonzero(HOLDS[undealt(position.cards)[suit]]).tolist():
        with_card = np.eye(4, dtype=np.uint16)[seats] * np.uint16(1 << rank)
        layouts = np.bitwise_or(layouts[:, None], with_card).reshape(-1, 4)
    return layouts


def lengths_as_number(layouts: Holdings, seats: list[int]) -> NDArray[np.int16]:
    """Return the lengths at one or two seats as a number, which can be summed over the suits."""
    return np.asarray(LENGTH[layouts[:, seats]] @ _BASE ** np.arange(len(seats)), dtype=np.int16)


class Layouts:
    """The layouts of a position. One hand must be seen, or a suit would have 67 million."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._counted = position.unseen[:-1]  # The last hand has what is left.
        self._suits = [self._suit(suit) for suit in range(4)]
        self._full = sum(13 * _BASE**place for place in range(len(self._counted)))

    def _suit(self, suit: int) -> _SuitLayouts:
        layouts = suit_layouts(self._position, suit)
        lengths = lengths_as_number(layouts, self._counted).astype(np.int64)
        return _SuitLayouts(layouts, odds_against_play(self._position, suit, layouts), lengths)

    def whereabouts(self) -> Whereabouts:
        """Return the exact chance of each holding and each number of points."""
        by_lengths = [self._sums(suit.lengths, suit) for suit in self._suits]
        holdings = np.zeros((4, 4, len(EVERY_HOLDING)))
        for index, suit in enumerate(self._suits):
            others = reduce(self._together, by_lengths[:index] + by_lengths[index + 1 :])
            weights = others[self._full - suit.lengths] / suit.against
            for seat in range(4):
                holdings[seat, index] = np.bincount(
                    suit.layouts[:, seat], weights, holdings.shape[2]
                )
        hcp = np.array([self._points(seat) for seat in range(4)])
        return Whereabouts(
            holdings / holdings.sum(axis=2, keepdims=True), hcp / hcp.sum(axis=1, keepdims=True)
        )

    def odds_in(self, suit: int, seat: int) -> dict[int, Fraction]:
        """Return a weight for each holding that a player may have, in proportion to its chance."""
        elsewhere = {0: Fraction(1)}
        for other in self._suits[:suit] + self._suits[suit + 1 :]:
            kinds = Counter(zip(other.lengths.tolist(), other.against.tolist(), strict=True))
            earlier, elsewhere = elsewhere, defaultdict(Fraction)
            for (so_far, weight), ((more, against), count) in product(
                earlier.items(), kinds.items()
            ):
                elsewhere[so_far + more] += weight * count / against
        odds: dict[int, Fraction] = defaultdict(Fraction)
        own = self._suits[suit]
        columns = (own.layouts[:, seat], own.lengths, own.against)
        for holding, lengths, against in zip(*(c.tolist() for c in columns), strict=True):
            odds[holding] += elsewhere[self._full - lengths] / against
        return odds

    def _points(self, seat: int) -> Floats:
        """Return, for each number of HCP, the weight of the deals that give it to this player."""
        size = self._full + 1
        by_suit = [
            self._sums(HCP[suit.layouts[:, seat]] * np.int64(size) + suit.lengths, suit, 11)
            for suit in self._suits
        ]
        majors, minors = np.zeros((2, 21, size))
        for pair, (one, other) in ((majors, by_suit[:2]), (minors, by_suit[2:])):
            for (hcp, first), (more, second) in product(
                enumerate(one.reshape(-1, size)), enumerate(other.reshape(-1, size))
            ):
                if first.any() and second.any():
                    pair[hcp + more] += self._together(first, second)
        whole_hands = majors @ minors[:, ::-1].T
        in_all = np.add.outer(range(21), range(21))
        return np.bincount(in_all.ravel(), whole_hands.ravel(), HCP_COUNTS).astype(np.float64)

    def _sums(self, keys: NDArray[np.int64], suit: _SuitLayouts, rows: int = 1) -> Floats:
        return np.bincount(keys, 1 / suit.against, rows * (self._full + 1)).astype(np.float64)

    def _together(self, one: Floats, other: Floats) -> Floats:
        """Combine the weights by length of two groups of suits into those of both together."""
        return np.convolve(one, other)[: self._full + 1].astype(np.float64)

    def every_deal(self) -> Iterator[tuple[Holdings, NDArray[np.int64]]]:
        """Yield every deal, in blocks, with the odds against its being played as it was."""
        for lengths in product(*(np.unique(suit.lengths).tolist() for suit in self._suits)):
            if sum(lengths) == self._full:
                rows = [
                    np.flatnonzero(suit.lengths == length)
                    for suit, length in zip(self._suits, lengths, strict=True)
                ]
                grid = list(zip(self._suits, np.meshgrid(*rows, indexing="ij"), strict=True))
                yield (
                    np.stack([suit.layouts[row.ravel()] for suit, row in grid], axis=2),
                    np.prod([suit.against[row.ravel()] for suit, row in grid], axis=0),
                )


def has_few_layouts(position: Position, most: int | None = None) -> bool:
    """Tell whether every layout of a position that is in play can be solved: `most` at most."""
    if len(position.unseen) != 2:
        return len(position.unseen) < 2
    return bool(position.played) and _count_layouts(position) <= min(most or _FEW, 10 * _FEW)


def _count_layouts(position: Position) -> int:
    """Count the deals that a position with two unseen hands allows, show-outs included."""
    seat, other = position.unseen
    missing, shown_out = LENGTH[undealt(position.cards)], position.shown_out
    room = 13 - LENGTH[position.cards[seat]].sum() - missing[shown_out[other]].sum()
    return comb(missing[~shown_out[seat] & ~shown_out[other]].sum(), room)


def can_be_listed(position: Position) -> bool:
    """Tell whether `every_deal` is quick: two unseen hands can be dealt in 10.4 million ways."""
    return len(position.unseen) <= 2
