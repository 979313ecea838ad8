"""Rejection sampling, which keeps each proposal with a chance in proportion to its weight.

A ceiling that no weight can pass would keep almost none. So it is set where the weights above it
lose a very small share of their total, which bounds the error in any chance.
"""

import numpy as np
from numpy.typing import NDArray

_FEWEST, _ENOUGH = 64, 50_000  # Weights to set the ceiling by.


class RejectionSampler:
    def __init__(self, lost: float, rng: np.random.Generator) -> None:
        self._lost, self._rng = lost, rng
        self._seen = np.zeros(0)
        self._ceiling = 0.0

    @property
    def is_settled(self) -> bool:
        """Tell whether enough weights are known. Until then a light deal could be kept by luck."""
        return len(self._seen) >= _FEWEST

    def kept(self, weights: NDArray[np.float64]) -> NDArray[np.bool_]:
        if len(self._seen) < _ENOUGH and len(weights):
            self._seen = np.sort(np.append(self._seen, weights))
            heaviest = self._seen[::-1]
            lost = heaviest.cumsum() - heaviest * np.arange(1, len(heaviest) + 1)
            self._ceiling = heaviest[lost <= self._lost * heaviest.sum()][-1]
        return np.asarray(self._rng.random(len(weights)) * self._ceiling < weights)
