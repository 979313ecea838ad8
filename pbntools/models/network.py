"""A multilayer perceptron that scores choices from features, and its training."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pbntools.core.notes import check_stop
from pbntools.models.flags import Flags, Numbers

Floats = NDArray[np.float32]

BATCH = 512  # The working arrays of this many hands fit in a processor's cache.


@dataclass(frozen=True)
class Examples:
    """Choices that were made, a row for each."""

    features: Flags  # A lead has a row for each suit, and the rows' scores are joined end to end.
    allowed: Flags
    made: Numbers
    baseline: Floats  # Scores that the network's are added to.

    def __len__(self) -> int:
        return len(self.made)

    def only(self, rows: Numbers | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


@dataclass
class Network:
    weights: list[Floats]
    biases: list[Floats]

    @classmethod
    def untrained(cls, widths: Sequence[int], rng: np.random.Generator) -> Self:
        """Return a network with He initialisation. `widths` run from features to scores."""
        shapes = list(pairwise(widths))
        return cls(
            [(rng.normal(size=shape) * (2 / shape[0]) ** 0.5).astype("f4") for shape in shapes],
            [np.zeros(outputs, dtype=np.float32) for _, outputs in shapes],
        )

    def scores(self, hands: Flags, auctions: Flags, at: Numbers) -> Floats:
        """Return the logits by (hand, choice). `at` is each hand's auction, and must ascend."""
        of_hand, of_auction = np.split(self.weights[0], [hands.shape[1]])
        scores = np.empty((len(hands), len(self.biases[-1])), dtype=np.float32, order="F")
        for start in range(0, len(hands), BATCH):
            check_stop()
            rows = slice(start, start + BATCH)
            first, last = at[rows][[0, -1]]
            from_auction = auctions[first : last + 1].astype(np.float32) @ of_auction
            from_auction += self.biases[0]
            signal = hands[rows].astype(np.float32) @ of_hand
            signal += from_auction.take(at[rows] - first, axis=0) if last > first else from_auction
            scores[rows] = self._forward(signal)[-1]
        return scores

    def chances(self, examples: Examples) -> Floats:
        """Return the chances by (example, choice)."""
        return _chances_in(examples, self._layers(examples.features)[-1])

    def _layers(self, features: Flags) -> list[Floats]:
        """Return the features, and then each layer's activations. The last are the scores."""
        inputs = features.reshape(-1, features.shape[-1]).astype(np.float32)
        return [inputs, *self._forward(inputs @ self.weights[0] + self.biases[0])]

    def _forward(self, signal: Floats) -> list[Floats]:
        layers = [signal]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            signal = np.maximum(signal, 0, out=signal) @ weights
            signal += biases
            layers.append(signal)
        return layers

    def gradients(self, examples: Examples) -> list[Floats]:
        """Return the gradients of the mean log loss: the weights' first, then the biases'."""
        *layers, scores = self._layers(examples.features)
        error = _chances_in(examples, scores)
        error[np.arange(len(examples)), examples.made] -= 1
        error[np.abs(error) < 1e-12] = 0  # Arithmetic on subnormal floats is very slow.
        error = error.reshape(scores.shape)
        error /= len(examples)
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
        self, batches: Iterable[tuple[float, Examples]], *, peak_rate: float, weight_decay: float
    ) -> None:
        """Train by AdamW, with a short warm-up and then a linear decay of the learning rate.

        Each batch comes with the share of the training that is done by its middle.
        """
        parameters = self.weights + self.biases
        means = [np.zeros_like(parameter) for parameter in parameters]
        squares = [np.zeros_like(parameter) for parameter in parameters]
        for step, (done, batch) in enumerate(batches, start=1):
            rate = peak_rate * min(done / 0.03, 1 - done)
            unbiased = rate * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
            for parameter, gradient, mean, square in zip(
                parameters, self.gradients(batch), means, squares, strict=True
            ):
                gradient += 1e-15  # This keeps idle units' averages from becoming slow subnormals.
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient * gradient - square)
                parameter -= unbiased * mean / (np.sqrt(square) + 1e-7)
            for weights in self.weights:
                weights *= 1 - rate * weight_decay


def _chances_in(examples: Examples, scores: Floats) -> Floats:
    return masked_softmax(scores.reshape(len(examples), -1) + examples.baseline, examples.allowed)


def masked_softmax(scores: Floats, allowed: Flags) -> Floats:
    """Turn scores into probabilities, with exactly 0 for a choice that is not allowed."""
    chances = np.where(allowed, scores, np.float32(-np.inf))
    chances -= chances.max(axis=1, keepdims=True)
    np.exp(np.maximum(chances, -60, out=chances), out=chances)
    chances *= allowed
    chances /= chances.sum(axis=1, keepdims=True)
    return chances
