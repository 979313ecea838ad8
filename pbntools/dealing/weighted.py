"""Hands drawn in proportion to a weight for each shape and number of high-card points."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings
from pbntools.exact.hands import POINT_COUNTS, SHAPES, hand_counts, holding_counts

# A hand is a pair of major-suit holdings and a pair of minor-suit ones. A pair's kind is its two
# lengths and its HCP; these are each shape's kinds of pair with no points.
_PAIR_POINTS = 21
_MAJORS, _MINORS = (SHAPES[:, ::2].astype(np.intp) * 14 + SHAPES[:, 1::2]).T * _PAIR_POINTS


class WeightedHands:
    """Each hand's chance is in proportion to `weights[row of SHAPES, HCP]`."""

    def __init__(self, weights: NDArray[np.floating] | NDArray[np.bool_]) -> None:
        mass = (weights * hand_counts().astype(np.float64)).ravel()
        self._cells = np.flatnonzero(mass)
        self._cumulative = mass[self._cells].cumsum()

    def draw(self, count: int, rng: np.random.Generator) -> Holdings:
        """So many independent hands, by (hand, suit). Some possible hand must have a weight."""
        shapes, hcp = np.divmod(self._cells[pick(self._cumulative, count, rng)], POINT_COUNTS)
        return draw_hands(shapes, hcp, rng)


def draw_hands(
    shapes: NDArray[np.integer], hcp: NDArray[np.integer], rng: np.random.Generator
) -> Holdings:
    """For each row of `SHAPES` and HCP, any one such hand, by (hand, suit). There must be one."""
    bounds = _hands_up_to().take(shapes.astype(np.intp) * POINT_COUNTS + hcp, axis=0)
    in_majors = (bounds > rng.integers(bounds[:, -1])[:, None]).argmax(axis=1)
    majors = _draw_pairs(_MAJORS.take(shapes) + in_majors, rng)
    minors = _draw_pairs(_MINORS.take(shapes) + hcp - in_majors, rng)
    return np.stack([*majors, *minors]).T


def pick(cumulative: NDArray[np.float64], count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Independent indexes, each with the chance of its step in a running total of weights."""
    # Searching in order is several times faster, and the shuffle takes the order out again.
    marks: NDArray[np.float64] = np.sort(rng.random(count)) * cumulative[-1]
    chosen = cumulative[:-1].searchsorted(marks, side="right")
    rng.shuffle(chosen)
    return chosen


@cache
def _hands_up_to() -> NDArray[np.int64]:
    """Hands with at most `column` HCP in the majors, by (shape and HCP, column)."""
    pairs, points = _pairs_up_to()[-1].astype(np.int64), np.arange(_PAIR_POINTS)
    majors, minors = pairs[_MAJORS[:, None] + points], pairs[_MINORS[:, None] + points]
    hands = np.zeros((len(SHAPES), 41, _PAIR_POINTS), dtype=np.int64)
    for hcp in range(_PAIR_POINTS):
        hands[:, hcp + points, hcp] = majors[:, [hcp]] * minors
    return hands[:, :POINT_COUNTS].cumsum(axis=2).reshape(-1, _PAIR_POINTS)


@cache
def _pairs_up_to() -> NDArray[np.int32]:
    """Pairs of holdings with under `row` HCP in the first suit, by (row, lengths and total HCP)."""
    counts = holding_counts()
    pairs = np.zeros((12, 14, 14, _PAIR_POINTS), dtype=np.int32)
    for first in range(11):
        pairs[first + 1, :, :, first : first + 11] = counts[:, first, None, None] * counts
    return pairs.cumsum(axis=0, dtype=np.int32).reshape(12, -1)


@cache
def _holdings_by_kind() -> tuple[Holdings, NDArray[np.int32], NDArray[np.int32]]:
    """All holdings by length then HCP, and for each such kind where it starts and its size."""
    sizes = holding_counts().ravel().astype(np.int32)
    return EVERY_HOLDING[np.lexsort((HCP, LENGTH))], sizes.cumsum(dtype=np.int32) - sizes, sizes


def _draw_pairs(kinds: NDArray[np.intp], rng: np.random.Generator) -> tuple[Holdings, Holdings]:
    """For each kind of pair (two lengths and their total HCP), any one such pair of holdings."""
    up_to = _pairs_up_to()
    ordered, starts, sizes = _holdings_by_kind()
    bounds = up_to.take(kinds, axis=1)
    number = rng.integers(bounds[-1], dtype=np.int32)
    first_hcp = (bounds[1:] <= number).sum(axis=0, dtype=np.int8).astype(np.intp)
    number -= up_to.take(first_hcp * up_to.shape[1] + kinds)
    lengths = kinds // _PAIR_POINTS
    first = lengths // 14 * 11 + first_hcp
    second = lengths % 14 * 11 + kinds - lengths * _PAIR_POINTS - first_hcp
    which_first, which_second = np.divmod(number, sizes.take(second))
    return (
        ordered.take(starts.take(first) + which_first),
        ordered.take(starts.take(second) + which_second),
    )
