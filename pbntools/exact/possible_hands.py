"""Random hands of a given shape and number of high-card points."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings, undealt
from pbntools.exact.hands import POINT_COUNTS, SHAPES, holding_counts, suit_by_suit

_HOLDING_POINTS = np.arange(11)


class PossibleHands:
    """The hands that one player can hold, given the `known` cards of all four."""

    def __init__(self, known: Holdings, seat: int) -> None:
        in_order = EVERY_HOLDING[np.lexsort((HCP, LENGTH))]
        self._holdings = [
            in_order[in_order & ~free == own]
            for own, free in zip(known[seat], undealt(known), strict=True)
        ]
        self._by_suit = [holding_counts(holdings) for holdings in self._holdings]
        self.counts, *self._later = suit_by_suit(self._by_suit)  # By (row of `SHAPES`, HCP).

    def draw(
        self, shapes: NDArray[np.integer], hcp: NDArray[np.integer], rng: np.random.Generator
    ) -> Holdings:
        """Draw a hand of each shape and HCP, by (hand, suit). Such a hand must be possible."""
        hands = []
        for suit, lengths in enumerate(SHAPES.T.astype(np.intp)):
            ways = self._ways_up_to[suit].take(shapes * POINT_COUNTS + hcp, axis=1)
            in_suit = (ways <= rng.integers(ways[-1])).sum(axis=0)
            sizes = self._by_suit[suit].ravel()
            kinds = lengths[shapes] * len(_HOLDING_POINTS) + in_suit
            starts = sizes.cumsum() - sizes
            hands.append(self._holdings[suit][starts[kinds] + rng.integers(sizes[kinds])])
            hcp = hcp - in_suit
        return np.stack(hands).T

    @cached_property
    def _ways_up_to(self) -> list[NDArray[np.int64]]:
        """Count the ways to fill a suit and later ones, by (most HCP in it, shape and all HCP)."""
        left, tables = np.arange(POINT_COUNTS) - _HOLDING_POINTS[:, None], []
        for suit, later in enumerate(self._later):
            ways = self._by_suit[suit][SHAPES[:, suit], :, None] * later[:, left] * (left >= 0)
            tables.append(ways.cumsum(axis=1).swapaxes(0, 1).reshape(len(_HOLDING_POINTS), -1))
        return tables
