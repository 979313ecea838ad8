"""The hands that fit a test, which is a condition about `hand`. An empty test fits every hand.

Most tests turn only on shape and points, so each has a table by cell, as `cell_index` numbers them.
"""

from functools import cache, lru_cache
from itertools import permutations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings
from pbntools.core.errors import UsageError
from pbntools.exact.hands import ALL_HANDS, POINT_COUNTS, SHAPES, hand_counts, shape_index
from pbntools.query.condition_parser import parse
from pbntools.query.conditions import HAND, UNKNOWN, Condition, Count, Fact, Value
from pbntools.query.measures import CARD_SCALES

# How a hand stands to a test. `NEAR` misses by a point or a card, and `MAYBE` turns on honours.
MISS, NEAR, MAYBE, FIT = range(4)

_LENGTHS, _HCP = SHAPES.T[:, :, None], np.arange(POINT_COUNTS, dtype=np.int8)
_RAREST = 3e-6
_FREAKS = 0.001  # A length or point count that is rarer than this is not part of the usual range.


class Ranges(NamedTuple):
    """The fewest and the most that a hand has of each suit, and then of high-card points."""

    low: tuple[int, ...]
    high: tuple[int, ...]


POINTS = 4  # Their place in a range.
ANY_HAND = Ranges((0,) * 5, (13, 13, 13, 13, POINT_COUNTS - 1))


@cache
def measures() -> NDArray[np.int8]:
    """Return by (measure, cell) the four suits' lengths, and then the HCP."""
    return np.array([each.ravel() for each in np.broadcast_arrays(*_LENGTHS, _HCP)])


@cache
def cell_chances() -> NDArray[np.float64]:
    """Return by cell the chance of being dealt such a hand."""
    return np.asarray(hand_counts().ravel() / ALL_HANDS)


@cache
def common_cells() -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Return all but the rarest cells in order of points, and the chance of each."""
    cells = np.flatnonzero(cell_chances() > _RAREST)
    cells = cells[(cells % POINT_COUNTS).argsort(kind="stable")]
    return cells, cell_chances()[cells]


@lru_cache(maxsize=4096)
def condition_of(test: str) -> Condition:
    """Parse a test, and refuse one that speaks of more than the caller's own cards."""
    condition = parse(test or "1", of_cards=True)
    if not all(isinstance(fact, Count) and fact.player == HAND for fact in condition.facts):
        raise UsageError("A meaning can speak only of the caller's cards, as in hcp(hand) > 9.")
    return condition


@lru_cache(maxsize=2048)
def fit_by_cell(test: str) -> NDArray[np.int8]:
    """Return how the hands of each shape and point count stand to a test."""
    value, exists = condition_of(test).evaluate(_by_cell), hand_counts() > 0
    possible = ~value.false() & exists
    beside = np.pad(possible, ((0, 0), (1, 1)))
    is_near = beside[:, 2:] | beside[:, :-2] | possible[_neighbours()].any(axis=0)
    kinds = [value.true() & exists, possible, is_near]
    return np.select(kinds, [FIT, MAYBE, NEAR], MISS).astype(np.int8).ravel()


@cache
def _neighbours() -> NDArray[np.int16]:
    """Return by (move, shape) the shapes that come of moving one card to another suit."""
    one_card = np.eye(4, dtype=np.int8)
    moved = np.array([SHAPES + one_card[a] - one_card[b] for a, b in permutations(range(4), 2)])
    return shape_index(np.where((moved >= 0).all(axis=2, keepdims=True), moved, SHAPES))


def _by_cell(fact: Fact) -> Value:
    assert isinstance(fact, Count)
    if fact.scale == "length":
        return Value(_LENGTHS[fact.suits[0]])
    if len(fact.suits) == 4 and fact.scale == str(CARD_SCALES["hcp"]):
        return Value(_HCP[None])
    if len(fact.suits) == 4 and fact.scale == "points":
        return Value(_HCP + (3 - _LENGTHS).clip(min=0).sum(axis=0, dtype=np.int8))
    return UNKNOWN


def fits(test: str, hands: Holdings) -> NDArray[np.bool_]:
    """Tell which of these hands fit a test."""

    def read(fact: Fact) -> Value:
        assert isinstance(fact, Count)
        return Value(fact.of(lambda suit: hands[:, suit]))

    return np.broadcast_to(condition_of(test).evaluate(read).true(), len(hands))


@lru_cache(maxsize=4096)
def fits_any_hand(test: str) -> bool:
    return bool((fit_by_cell(test) == FIT)[cell_chances() > 0].all())


def chances_within(tests: frozenset[str]) -> NDArray[np.float64]:
    """Return `cell_chances`, with 0 for each cell that cannot fit all these tests."""
    chances = cell_chances()
    for test in tests:
        chances = chances * (fit_by_cell(test) >= MAYBE)
    return chances


@lru_cache(maxsize=4096)
def share_of(tests: frozenset[str]) -> float:
    """Return the share of all hands whose shape and points can fit all these tests."""
    return float(chances_within(tests).sum())


@lru_cache(maxsize=4096)
def usual_ranges(tests: frozenset[str]) -> Ranges:
    """Return the ranges of the hands that fit all these tests, leaving out freaks."""
    return ranges_beyond(_FREAKS, chances_within(tests), measures())


def ranges_beyond(tail: float, weights: NDArray[np.floating], of: NDArray[np.int8]) -> Ranges:
    """Return ranges that leave out at most a `tail` of the weight at each end.

    The measures `of` the hands are laid out as `measures` has them.
    """
    if not (total := weights.sum()):
        return ANY_HAND
    some = np.flatnonzero(weights)
    sums = np.array([np.bincount(values, weights[some], POINT_COUNTS) for values in of[:, some]])
    low = (sums.cumsum(axis=1) > tail * total).argmax(axis=1)
    high = POINT_COUNTS - 1 - (sums[:, ::-1].cumsum(axis=1) > tail * total).argmax(axis=1)
    return Ranges(tuple(low.tolist()), tuple(high.tolist()))
