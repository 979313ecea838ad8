"""A multilayer perceptron that scores choices from features, and its gradients."""

from collections.abc import Sequence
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
            scores[rows] = self.forward(signal)[-1]
        return scores

    def chances(self, examples: Examples) -> Floats:
        """Return the chances by (example, choice)."""
        return _chances_in(examples, self._layers(examples.features)[-1])

    def _layers(self, features: Flags) -> list[Floats]:
        """Return the features, and then each layer's activations. The last are the scores."""
        inputs = features.reshape(-1, features.shape[-1]).astype(np.float32)
        return [inputs, *self.forward(inputs @ self.weights[0] + self.biases[0])]

    def forward(self, signal: Floats) -> list[Floats]:
        """Return each layer's activations, given the first layer's weighted sums."""
        layers = [signal]
        for weights, biases in zip(self.weights[1:], self.biases[1:], strict=True):
            signal = np.maximum(signal, 0, out=signal) @ weights
            signal += biases
            layers.append(signal)
        return layers

    def backward(
        self, layers: list[Floats], error: Floats
    ) -> tuple[list[Floats], list[Floats], Floats]:
        """Take the scores' gradient back through the `layers` that `forward` gave.

        Return the gradients of all weights but the first, of all biases, and of the first signal.
        """
        of_weights: list[Floats] = []
        of_biases = [error.sum(axis=0)]
        for layer, weights in zip(layers[-2::-1], self.weights[:0:-1], strict=True):
            of_weights.insert(0, layer.T @ error)
            error = error @ weights.T
            error *= layer > 0
            of_biases.insert(0, error.sum(axis=0))
        return of_weights, of_biases, error

    def gradients(self, examples: Examples) -> list[Floats]:
        """Return the gradients of the mean log loss: the weights' first, then the biases'."""
        features, *layers = self._layers(examples.features)
        error = log_loss_gradient(_chances_in(examples, layers[-1]), examples.made)
        of_weights, of_biases, error = self.backward(layers, error.reshape(layers[-1].shape))
        return [features.T @ error, *of_weights, *of_biases]


def log_loss_gradient(chances: Floats, made: Numbers) -> Floats:
    """Turn chances, in place, into the gradient of the mean log loss by each score."""
    chances[np.arange(len(made)), made] -= 1
    chances[np.abs(chances) < 1e-12] = 0  # Arithmetic on subnormal floats is very slow.
    chances /= len(made)
    return chances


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
