"""Draws by weight, and hands of a given shape and number of high-card points."""

from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from pbntools.board.board import Position
from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings, undealt
from pbntools.dealing.request import Weights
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


@lru_cache(maxsize=4)
def _possible_hands(known: bytes) -> list[PossibleHands]:
    cards = np.frombuffer(known, dtype=np.uint16).reshape(4, 4)
    return [PossibleHands(cards, seat) for seat in range(4)]


def possible_hands(known: Holdings) -> list[PossibleHands]:
    """Return each seat's possible hands. They are cached, as one request asks many times."""
    return _possible_hands(known.tobytes())


def possible_cells(position: Position) -> Weights:
    """Return 1 for each (seat, shape, HCP) that the cards seen and the show-outs allow, else 0."""
    cards = position.cards
    counts = np.array([hands.counts for hands in possible_hands(cards)])
    too_long = position.shown_out[:, None] & (LENGTH[cards][:, None] < SHAPES)
    return np.asarray((counts > 0) & ~too_long.any(axis=2, keepdims=True), dtype=np.float64)


class Groups:
    """Weighted things in order of group, to be drawn from a given group."""

    def __init__(self, weights: Weights, groups: NDArray[np.integer], count: int) -> None:
        self.totals: Weights = np.bincount(groups, weights, count).astype(np.float64)
        # Each group is scaled to 1, or the rare ones would be lost in the rounding of the total.
        self._steps = (weights / np.maximum(self.totals, 1e-300)[groups]).cumsum()
        sizes = np.bincount(groups, minlength=count)
        self._bounds = np.append(0, self._steps)[np.append(0, sizes.cumsum())]

    def draw(self, groups: NDArray[np.intp], rng: np.random.Generator) -> NDArray[np.intp]:
        low, high = self._bounds[groups], self._bounds[groups + 1]
        marks = np.minimum(low + rng.random(len(groups)) * (high - low), np.nextafter(high, 0))
        return np.asarray(self._steps.searchsorted(marks, side="right"))


def pick(cumulative: NDArray[np.float64], count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Draw independent indexes, each with the chance of its step in a running total of weights."""
    # Searching in order is several times faster, and the shuffle takes the order out again.
    marks: NDArray[np.float64] = np.sort(rng.random(count)) * cumulative[-1]
    chosen = cumulative[:-1].searchsorted(marks, side="right")
    rng.shuffle(chosen)
    return chosen
