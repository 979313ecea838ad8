"""A few hundred of the hands that a player may hold, on which a card is set beside the model.

The model has its own idea of every call. We learn whether that is the card's by comparing the hands
with which the model would make the call with those that fit its meaning.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.agreements.hands import (
    FIT,
    MAYBE,
    POINTS,
    Ranges,
    cell_chances,
    common_cells,
    fit_by_cell,
    fits,
    measures,
)
from pbntools.agreements.meaning import Meaning
from pbntools.agreements.place import Place, Promise
from pbntools.bridge.calls import FIRST_BID
from pbntools.bridge.cards import NO_CARDS, Holdings
from pbntools.exact.hands import POINT_COUNTS
from pbntools.exact.possible_hands import PossibleHands
from pbntools.models.card_rules import CardRules
from pbntools.models.flags import Flags, Numbers
from pbntools.models.network import Floats

_SIZE = 200
_OUTSIDE = 0.005  # How much a hand counts if it is outside the ranges that have been shown.
# The model knows a call if it makes it with this share of the hands that fit, or if this share of
# its own hands do fit.
_RECALL, _PRECISION = 0.12, 0.5
# It misreads a call if its average hand differs so much from the card's, in a suit or in points.
_MISREAD_BY = np.array([1.3, 1.3, 1.3, 1.3, 3])
_FEW_FIT = 0.3  # If more of its own hands do fit, the gap must be twice as wide.
_A_SUIT, _ADDED = 3.5, 0.6  # A suit averages this many cards, and is so much longer than usual.
_NEARLY_ALL = 0.97


@dataclass(frozen=True)
class HandSample:
    cells: Numbers
    weights: NDArray[np.float64]
    by_model: Floats  # The model's own chances, by (hand, call).

    @classmethod
    def of(cls, place: Place, shown: Ranges, model: Callable[[Numbers], Floats]) -> Self:
        """Choose hands by systematic sampling, with half of them shared among the meanings."""
        (cells, chances), promise = common_cells(), place.promises[0]
        for test in promise.tests:
            chances = chances * np.where(fit_by_cell(test)[cells] >= MAYBE, 1, 1e-9)
        if not promise.is_whole:  # Then the model's reading of the earlier calls has to serve.
            low, high = np.array(shown, dtype=np.int8)[..., None]
            is_inside = (low <= measures()[:, cells]) & (measures()[:, cells] <= high)
            chances = chances * np.where(is_inside.all(axis=0), 1, _OUTSIDE)
        proposal = chances / chances.sum()
        tests = {meaning.test for _, meaning in place.agreements.values() if meaning.test}
        for test in sorted(tests):
            within = chances * (fit_by_cell(test)[cells] >= MAYBE)
            proposal = proposal + within / (within.sum() * len(tests) or 1)
        marks = (np.arange(_SIZE) + 0.5) / _SIZE * proposal.sum()
        drawn, times = np.unique(proposal.cumsum().searchsorted(marks), return_counts=True)
        return cls(cells[drawn], times * chances[drawn] / proposal[drawn], model(cells[drawn]))

    @property
    def hands(self) -> Holdings:
        return _some_hands()[self.cells]

    def judged(self, rules: CardRules, place: Place) -> CardRules:
        """Return the rules, marked with which calls are foreign and whether they are complete."""
        weights, is_fit = self.weights, rules.fits_of(self.cells, self.hands) == FIT
        both = weights @ (self.by_model * is_fit)
        is_seldom_made = both < _RECALL * (weights @ is_fit)
        is_foreign = is_seldom_made & (both < _PRECISION * (weights @ self.by_model))
        for call in rules.tests if place.promises[0] == Promise() else ():
            is_foreign[call] |= self._adds_a_suit(call, place.meaning_of(call), is_fit[:, call])
        return replace(rules, is_foreign=is_foreign, is_complete=_covers(weights, is_fit))

    def _adds_a_suit(self, call: int, meaning: Meaning, is_fit: Flags) -> bool:
        """Tell whether the model reads one more suit into a first bid whose shape is given.

        Told that 2NT is 13-15 and balanced, it would still expect support for partner's major.
        """
        fitting = self.weights * is_fit
        models = fitting * self.by_model[:, call]
        fewest = np.array(meaning.ranges.low[:POINTS])
        is_given = fewest.max() >= 4 or fewest.min() >= 2  # It has a long suit, or is balanced.
        if not (call >= FIRST_BID and is_given and models.sum()):
            return False
        lengths = measures()[:POINTS, self.cells]
        expected, usual = (lengths @ each / each.sum() for each in (models, fitting))
        return bool(((fewest < 3) & (expected > _A_SUIT) & (expected > usual + _ADDED)).any())

    def misreading(self, call: int, test: str, chances: Floats) -> tuple[bool, int]:
        """Compare the hands that make a call by these `chances` with those that the model expects.

        Return whether it is wrong about their suits, and how many points more they really have.
        """
        ours, models = self.weights * chances, self.weights * self.by_model[:, call]
        if not (ours.sum() and models.sum()):
            return False, 0
        ours, models = ours / ours.sum(), models / models.sum()
        is_fit = fit_by_cell(test) >= MAYBE
        has_the_shape = np.asarray(is_fit.reshape(-1, POINT_COUNTS).any(axis=1))
        fitting = models @ is_fit[self.cells]
        gaps = measures()[:, self.cells] @ (ours - models)
        is_wide = abs(gaps) > _MISREAD_BY * (1 if fitting < _FEW_FIT else 2)
        # The average of a call with several meanings, such as the Multi, may be close by chance.
        if models @ has_the_shape[self.cells // POINT_COUNTS] < _FEW_FIT:
            is_wide[:POINTS] = abs(gaps[:POINTS]) > _MISREAD_BY[:POINTS] / 2
        # It is worst to count on a suit that is not there.
        is_imagined = (measures()[:POINTS, self.cells] @ models > _A_SUIT) & (gaps[:POINTS] < -1)
        return bool((is_wide[:POINTS] | is_imagined).any()), round(gaps[POINTS]) if is_wide[
            POINTS
        ] else 0


@lru_cache(maxsize=256)
def judged_anywhere(rules: CardRules) -> CardRules:
    """Mark the rules of a general table, which has no one auction to show to the model."""
    cells, chances = common_cells()
    is_fit = rules.fits_of(cells, _some_hands()[cells]) == FIT
    return replace(rules, is_complete=_covers(chances, is_fit))


@lru_cache(maxsize=256)
def share_with_the_honours(test: str) -> float:
    """Return how many hands fit a test, of those whose shape and points leave that open."""
    cells, chances = common_cells()
    chances = chances * (fit_by_cell(test)[cells] == MAYBE)
    return float(chances @ fits(test, _some_hands()[cells]) / (chances.sum() or 1))


def _covers(weights: NDArray[np.float64], is_fit: Flags) -> Flags:
    """Tell whether nearly every hand has a call that fits it."""
    return np.array([weights @ is_fit.any(axis=1) >= _NEARLY_ALL * weights.sum()])


@cache
def _some_hands() -> Holdings:
    """Return by cell one hand of that shape and points, for the tests that turn on honours."""
    cells, hands = common_cells()[0], np.zeros((len(cell_chances()), 4), dtype=np.uint16)
    shapes, hcp = np.divmod(cells, POINT_COUNTS)
    hands[cells] = PossibleHands(NO_CARDS, 0).draw(shapes, hcp, np.random.default_rng(0))
    return hands
