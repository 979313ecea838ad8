"""Find a combination in declarer's and dummy's hands, either way round and in any suit."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.analysis.suit_play.holdings import Suit
from pbntools.bridge.cards import (
    EVERY_HOLDING,
    LENGTH,
    RANKS,
    WHOLE_SUIT,
    Holdings,
    ranks_in,
    spell,
)
from pbntools.bridge.seats import PARTNER, Seats, clockwise

_TEN = RANKS.index("T")


class Matches(NamedTuple):
    """Each place in these arrays is one suit of one record."""

    rows: NDArray[np.intp]
    suits: NDArray[np.intp]
    norths: Seats  # Who has the first of the two holdings.


@dataclass(frozen=True)
class SuitPattern:
    """A combination as it was typed, in which each x stands for any small card."""

    suit: Suit

    @cached_property
    def small_cards(self) -> int:
        """Return the cards that an x may be: those under the ten, and under the named cards."""
        small = self.suit.small
        named = (self.suit.north | self.suit.south) & ~small
        above = [rank for rank in ranks_in(named) if rank >= small.bit_length()]
        ceiling = max(min([_TEN, *above]), small.bit_length())
        return ((1 << ceiling) - 1) & ~named if small else 0

    @property
    def in_words(self) -> str:
        """Return the two holdings, as in `AKJxx opposite xxxx`."""
        small = self.suit.small
        return " opposite ".join(
            spell(hand & ~small) + "x" * (hand & small).bit_count() or "-"
            for hand in (self.suit.north, self.suit.south)
        )

    def matches(self, deals: Holdings, declarers: Seats) -> Matches:
        """Return the suits that fit, in order. Where both ways round fit, dummy is North."""
        rows, dummies = np.arange(len(deals)), clockwise(declarers, PARTNER)
        own, opposite = deals[rows, declarers], deals[rows, dummies]
        north, south = (self._fitting(holding) for holding in (self.suit.north, self.suit.south))
        is_dummy_north = north[opposite] & south[own]
        rows, suits = np.nonzero(is_dummy_north | (north[own] & south[opposite]))
        norths = np.where(is_dummy_north[rows, suits], dummies[rows], declarers[rows])
        return Matches(rows, suits, norths)

    def _fitting(self, holding: int) -> NDArray[np.bool_]:
        has_named = EVERY_HOLDING & (WHOLE_SUIT ^ self.small_cards) == holding & ~self.suit.small
        return np.asarray(has_named & (holding.bit_count() == LENGTH))

    def as_typed(self, north: int, south: int) -> tuple[int, ...]:
        """Return, for each real rank, the rank that stands for it in the typed combination."""
        return _as_typed(self.suit, north, south)


@lru_cache(maxsize=4096)
def _as_typed(suit: Suit, north: int, south: int) -> tuple[int, ...]:
    """Keep the named cards, and the order of each hand's small cards and of the missing ones."""
    named = (suit.north | suit.south) & ~suit.small
    ranks = list(range(len(RANKS)))
    real = north & ~named, south & ~named, WHOLE_SUIT ^ north ^ south
    for held, typed in zip(
        real, (suit.north & ~named, suit.south & ~named, suit.missing), strict=True
    ):
        for rank, stand_in in zip(ranks_in(held), ranks_in(typed), strict=True):
            ranks[rank] = stand_in
    return tuple(ranks)
