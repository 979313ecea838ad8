"""A cheap imitation of what the evidence makes of a deal, to say which deals are worth weighing.

It is a product of factors: for each holding of an unseen hand, and for its shape.
Deals are drawn in proportion to it and their weights are divided by it, so it changes the effort
and not the answer. This is adaptive importance sampling.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings
from pbntools.dealing.request import Weights
from pbntools.exact.hands import shape_index

SHAPE = 4  # A hand's own factor comes after those of its four suits.
# This is added to a tilt whose mean is about 1, so that no deal is ever out of reach.
FLOOR = 0.25

# By holding, a number for its length and points. Holdings that are rare learn from their kind.
KINDS: NDArray[np.intp] = LENGTH.astype(np.intp) * 11 + HCP
_SWEEPS = 3
_PRIOR_DEALS = 2.0  # A factor starts as if so many deals had said that it is 1.
_LEAST_SHARE = 0.05  # Weights are flattened until this share of the deals is effective.


@dataclass(frozen=True, eq=False)
class Tilt:
    seats: Sequence[int]
    factors: Weights  # By (place in `seats`, suit or `SHAPE`, value).

    @classmethod
    def flat(cls, seats: Sequence[int]) -> Self:
        return cls(seats, np.ones((len(seats), SHAPE + 1, len(EVERY_HOLDING))))

    @classmethod
    def fitted(
        cls, seats: Sequence[int], deals: Holdings, before: Weights, log_likelihoods: Weights
    ) -> Self:
        """Fit the factors by iterative proportional fitting, to deals with weights `before`."""
        tilt = cls.flat(seats)
        if not len(deals):
            return tilt
        wanted, given = _tempered(before, log_likelihoods), before / before.mean()
        values = _values(deals, seats)
        of_kinds = np.ones_like(tilt.factors[:, :SHAPE])
        margins = [
            *zip(_rows(of_kinds), _rows(KINDS[values[:, :SHAPE]]), strict=True),
            *zip(_rows(tilt.factors), _rows(values), strict=True),
        ]
        for factors, margin in margins * _SWEEPS:
            given /= factors[margin]
            factors[:] = _PRIOR_DEALS + np.bincount(margin, wanted, len(factors))
            factors /= _PRIOR_DEALS + np.bincount(margin, given, len(factors))
            given *= factors[margin]
        tilt.factors[:, :SHAPE] *= of_kinds[..., KINDS]
        return tilt

    def of(self, deals: Holdings) -> Weights:
        """Return each deal's tilt, with the floor."""
        factors = np.take_along_axis(self.factors, _values(deals, self.seats), axis=2)
        return np.asarray(FLOOR + factors.prod(axis=(0, 1)))


def effective_size(weights: Weights) -> float:
    """Return how many deals of equal weight these are worth, by Kish's formula."""
    return float(weights.sum() ** 2 / (weights**2).sum()) if weights.any() else 0.0


def _tempered(before: Weights, log_likelihoods: Weights) -> Weights:
    """Return weights with a mean of 1. If a few would outweigh the rest, flatten them."""
    for power in (1, 0.7, 0.5, 0.35, 0.25):
        weights = before * np.exp(power * (log_likelihoods - log_likelihoods.max()))
        if effective_size(weights) >= _LEAST_SHARE * len(weights):
            break
    return np.asarray(weights / weights.mean())


def _values(deals: Holdings, seats: Sequence[int]) -> NDArray[np.intp]:
    """Return what the factors go by, as (place in `seats`, factor, deal)."""
    hands = (deals[:, seat] for seat in seats)
    return np.array([[*h.T, shape_index(LENGTH[h])] for h in hands], dtype=np.intp)


def _rows(by_seat: np.ndarray) -> list[np.ndarray]:
    return [row for of_seat in by_seat for row in of_seat]
