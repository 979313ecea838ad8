"""A small neural network from features to calls, and the way it learns."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.bidding.features import Flags
from pbntools.bidding.styles import Numbers
from pbntools.bridge.calls import CALLS
from pbntools.notes import progress

Floats = NDArray[np.float32]

HIDDEN_LAYERS = (256, 192, 96)
BATCH = 512  # Hands whose working arrays fit in a processor's cache.
_WEIGHT_DECAY = 0.25


@dataclass
class Network:
    weights: list[Floats]
    biases: list[Floats]

    @classmethod
    def untrained(
        cls, features: int, rng: np.random.Generator, hidden: tuple[int, ...] = HIDDEN_LAYERS
    ) -> Self:
        shapes = list(pairwise((features, *hidden, len(CALLS))))
        return cls(
            [(rng.normal(size=shape) * (2 / shape[0]) ** 0.5).astype("f4") for shape in shapes],
            [np.zeros(outputs, dtype=np.float32) for _, outputs in shapes],
        )

    def scores(self, hands: Flags, auctions: Flags, at: Numbers) -> Floats:
        """By (hand, call), log odds up to a constant. `at` is each hand's auction, in order."""
        of_hand, of_auction = np.split(self.weights[0], [hands.shape[1]])
        scores = np.empty((len(hands), len(CALLS)), dtype=np.float32, order="F")
        for start in range(0, len(hands), BATCH):
            rows = slice(start, start + BATCH)
            first, last = at[rows][[0, -1]]
            heard = auctions[first : last + 1].astype(np.float32) @ of_auction
            heard += self.biases[0]
            signal = hands[rows].astype(np.float32) @ of_hand
            signal += heard.take(at[rows] - first, axis=0) if last > first else heard
            scores[rows] = self._onward(signal)[-1]
        return scores

    def layers(self, features: Flags) -> list[Floats]:
        """The features, then what each layer makes of them. The last holds the scores."""
        inputs = features.astype(np.float32)
        return [inputs, *self._onward(inputs @ self.weights[0] + self.biases[0])]

    def _onward(self, signal: Floats) -> list[Floats]:
        layers = [signal]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            signal = np.maximum(signal, 0, out=signal) @ weights
            signal += biases
            layers.append(signal)
        return layers

    def gradients(self, features: Flags, legal: Flags, made: Numbers) -> list[Floats]:
        """Of the mean log loss, for the weights and then the biases."""
        *layers, scores = self.layers(features)
        error = chances(scores, legal)
        error[np.arange(len(made)), made] -= 1
        error[np.abs(error) < 1e-12] = 0  # Arithmetic on the tiniest floats is very slow.
        error /= len(made)
        of_weights: list[Floats] = []
        of_biases: list[Floats] = []
        for depth in reversed(range(len(layers))):
            of_weights.insert(0, layers[depth].T @ error)
            of_biases.insert(0, error.sum(axis=0))
            if depth:
                error = error @ self.weights[depth].T
                error *= layers[depth] > 0
        return of_weights + of_biases

    def learn(
        self, batches: Iterable[tuple[Flags, Flags, Numbers]], *, steps: int, rate: float
    ) -> None:
        """AdamW, at a rate that rises briefly and then falls in a straight line to nothing."""
        parameters = self.weights + self.biases
        means = [np.zeros_like(parameter) for parameter in parameters]
        squares = [np.zeros_like(parameter) for parameter in parameters]
        for step, batch in enumerate(batches, start=1):
            now = rate * min(step / (0.03 * steps), 1 - (step - 1) / steps)
            unbiased = now * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for parameter, gradient, mean, square in zip(
                parameters, self.gradients(*batch), means, squares, strict=True
            ):
                gradient += 1e-15  # Keeps idle units' averages clear of the slow tiny floats.
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                parameter -= unbiased * mean / (np.sqrt(square) + 1e-7)
            for weights in self.weights:
                weights *= 1 - now * _WEIGHT_DECAY
            progress("Training", step, steps)


def chances(scores: Floats, allowed: Flags) -> Floats:
    """Scores as probabilities, with exactly none for a call that is not allowed."""
    odds = np.where(allowed, scores, np.float32(-np.inf))
    odds -= odds.max(axis=1, keepdims=True)
    np.exp(np.maximum(odds, -60, out=odds), out=odds)
    odds *= allowed
    odds /= odds.sum(axis=1, keepdims=True)
    return odds
