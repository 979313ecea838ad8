"""Draws by weight, and the hands that each player of a position can hold."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pbntools.board.board import Position
from pbntools.bridge.cards import LENGTH, Holdings
from pbntools.dealing.request import Weights
from pbntools.exact.hands import SHAPES
from pbntools.exact.possible_hands import PossibleHands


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
