"""Two ways to train a network by its gradients: AdamW, and Muon."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

import numpy as np

from pbntools.models.network import Floats

_Batch = TypeVar("_Batch", contravariant=True)


class Trainable(Protocol[_Batch]):
    @property
    def weights(self) -> list[Floats]: ...

    @property
    def biases(self) -> list[Floats]: ...

    def gradients(self, batch: _Batch, /) -> list[Floats]:
        """Return the gradients of the loss: the weights' first, then the biases'."""


class _Adam:
    """The steps for one array of parameters, by Kingma and Ba's Adam."""

    def __init__(self, parameter: Floats) -> None:
        self._mean, self._square = np.zeros_like(parameter), np.zeros_like(parameter)
        self._steps = 0

    def step(self, gradient: Floats, rate: float) -> Floats:
        self._steps += 1
        unbiased = rate * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        return np.asarray(unbiased * self._mean / (np.sqrt(self._square) + 1e-7))


class _Muon:
    """The steps for one matrix, by Keller Jordan's Muon: the momentum, made nearly orthogonal.

    Rare features then learn as fast as common ones. The steps are scaled to be of Adam's size.
    """

    def __init__(self, parameter: Floats) -> None:
        self._mean = np.zeros_like(parameter)

    def step(self, gradient: Floats, rate: float) -> Floats:
        self._mean += 0.05 * (gradient - self._mean)
        ahead = self._mean + 0.05 * (gradient - self._mean)
        is_tall = ahead.shape[0] > ahead.shape[1]
        wide = (ahead.T if is_tall else ahead) / np.linalg.norm(ahead)
        for _ in range(5):  # The Newton-Schulz iteration, with Jordan's coefficients.
            gram = wide @ wide.T
            wide = 3.4445 * wide + (2.0315 * gram @ gram - 4.775 * gram) @ wide
        return np.asarray((wide.T if is_tall else wide) * (rate * 0.2 * wide.shape[1] ** 0.5))


def learn(
    network: Trainable[_Batch],
    batches: Iterable[tuple[float, _Batch]],
    *,
    peak_rate: float,
    weight_decay: float,
    by_muon: bool = False,
) -> None:
    """Train with a short warm-up, and then a linear decay of the learning rate.

    Each batch comes with the share of the training that is done by its middle.
    """
    parameters = network.weights + network.biases
    optimisers = [(_Muon if by_muon and each.ndim == 2 else _Adam)(each) for each in parameters]
    for done, batch in batches:
        rate = peak_rate * min(done / 0.03, 1 - done)
        for parameter, gradient, optimiser in zip(
            parameters, network.gradients(batch), optimisers, strict=True
        ):
            gradient += 1e-15  # This keeps idle units' averages from becoming slow subnormals.
            parameter -= optimiser.step(gradient, rate)
        for weights in network.weights:
            weights *= 1 - rate * weight_decay
