"""Draws by weight, and hands of a given shape and number of high-card points."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings
from pbntools.exact.hands import POINT_COUNTS, SHAPES, hand_counts, holding_counts

_HOLDING_POINTS = np.arange(11)


def draw_hands(
    shapes: NDArray[np.integer], hcp: NDArray[np.integer], rng: np.random.Generator
) -> Holdings:
    """For each row of `SHAPES` and HCP, any one such hand, by (hand, suit). There must be one."""
    sizes = holding_counts().ravel()
    starts, by_kind = sizes.cumsum() - sizes, EVERY_HOLDING[np.lexsort((HCP, LENGTH))]
    holdings = []
    for suit, lengths in enumerate(SHAPES.T.astype(np.intp)):
        ways = _ways_up_to(suit).take(shapes * POINT_COUNTS + hcp, axis=1)
        in_suit = (ways <= rng.integers(ways[-1])).sum(axis=0)
        kinds = lengths[shapes] * len(_HOLDING_POINTS) + in_suit
        holdings.append(by_kind[starts[kinds] + rng.integers(sizes[kinds])])
        hcp = hcp - in_suit
    return np.stack(holdings).T


def pick(cumulative: NDArray[np.float64], count: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Independent indexes, each with the chance of its step in a running total of weights."""
    # Searching in order is several times faster, and the shuffle takes the order out again.
    marks: NDArray[np.float64] = np.sort(rng.random(count)) * cumulative[-1]
    chosen = cumulative[:-1].searchsorted(marks, side="right")
    rng.shuffle(chosen)
    return chosen


@cache
def _ways_up_to(suit: int) -> NDArray[np.int64]:
    """The ways to fill this suit and the later ones, by (most HCP in it, shape and HCP in all)."""
    here, later = holding_counts()[SHAPES[:, suit]], hand_counts(suit + 1)
    left = np.arange(POINT_COUNTS) - _HOLDING_POINTS[:, None]
    ways = here[:, :, None] * later[:, left] * (left >= 0)
    return np.asarray(ways.cumsum(axis=1).swapaxes(0, 1).reshape(len(_HOLDING_POINTS), -1))
