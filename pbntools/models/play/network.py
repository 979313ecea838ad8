"""The network that gives each legal card its chance.

One perceptron describes each suit as the player sees it. A second takes a suit's description with
the sum of all four, and says what each mark of a card in that suit is worth.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from pbntools.bridge.cards import CARDS, HOLDS, RANKS, Cards, Holdings
from pbntools.core.notes import check_stop
from pbntools.models.flags import Flags, Numbers
from pbntools.models.network import BATCH, Floats, Network, log_loss_gradient, masked_softmax


@dataclass(frozen=True)
class CardChoices:
    """Cards that were chosen, a row for each, with what the chooser could see."""

    of_table: Flags
    of_suits: Flags  # By (choice, suit, feature).
    marks: Holdings  # By (choice, suit, mark).
    legal: Holdings
    made: Cards

    def __len__(self) -> int:
        return len(self.made)

    def only(self, rows: Numbers | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))


class _LegalCards:
    """The legal cards of some hands in one list, suit after suit."""

    def __init__(self, legal: Holdings) -> None:
        self.hands, self.suits = np.nonzero(legal)  # An entry for each suit that may be played.
        self.entries, self.ranks = np.nonzero(HOLDS.take(legal[self.hands, self.suits], axis=0))
        self.places = (self.hands * len(CARDS) + self.suits * len(RANKS))[self.entries] + self.ranks
        self._allowed = HOLDS.take(legal, axis=0).reshape(len(legal), -1)

    def marked(self, marks: Holdings) -> Floats:
        """Turn marks by (entry, mark) into ones and zeros by (card, mark)."""
        ranks = self.ranks.astype(np.uint16)[:, None]
        return np.asarray((marks.take(self.entries, axis=0) >> ranks & 1).astype(np.float32))

    def chances(self, worth: Floats, marked: Floats) -> Floats:
        """Return the chances by (hand, card), given each mark's worth by (entry, mark)."""
        scores = np.zeros(self._allowed.shape, dtype=np.float32)
        scores.put(self.places, np.einsum("cm,cm->c", worth.take(self.entries, axis=0), marked))
        return masked_softmax(scores, self._allowed)


@dataclass
class PlayNetwork:
    suits: Network  # It takes a suit's features and then the table's.
    cards: Network  # It takes a suit's description and then the sum of all four.

    @classmethod
    def untrained(
        cls, of_suits: Sequence[int], of_cards: Sequence[int], rng: np.random.Generator
    ) -> Self:
        """Return a network whose parts have these widths, and which finds all cards alike."""
        suits, cards = Network.untrained(of_suits, rng), Network.untrained(of_cards, rng)
        cards.weights[0] /= 2  # Half of its input is a sum of four.
        cards.weights[-1] /= 10  # A card's score is a sum of about ten.
        return cls(suits, cards)

    @property
    def weights(self) -> list[Floats]:
        return self.suits.weights + self.cards.weights

    @property
    def biases(self) -> list[Floats]:
        return self.suits.biases + self.cards.biases

    def chances(self, choices: CardChoices) -> Floats:
        """Return the chances by (choice, card)."""
        described = self.describe(choices.of_table, _by_row(choices.of_suits))
        rows = np.arange(len(described)).reshape(-1, 4)
        return self.choose(described, _by_row(choices.marks), rows, choices.legal)

    def describe(self, of_table: Flags, of_suits: Flags) -> Floats:
        """Describe some holdings. Each table serves an equal run of them."""
        return self._suit_layers(of_table, of_suits)[-1]

    def choose(self, described: Floats, marks: Holdings, rows: Numbers, legal: Holdings) -> Floats:
        """Return the chances by (hand, card). `rows` are the hands' holdings, by (hand, suit)."""
        of_suit, of_sum = np.split(self.cards.weights[0], 2)
        own, summed = described @ of_suit + self.cards.biases[0], described @ of_sum
        chances = np.empty((len(rows), len(CARDS)), dtype=np.float32)
        for start in range(0, len(rows), BATCH):
            check_stop()
            some, cards = rows[start : start + BATCH], _LegalCards(legal[start : start + BATCH])
            entries = some[cards.hands, cards.suits]
            of_hands = summed.take(some[:, 0], axis=0)
            for suit in range(1, 4):
                of_hands += summed.take(some[:, suit], axis=0)
            signal = own.take(entries, axis=0)
            signal += of_hands.take(cards.hands, axis=0)
            worth = self.cards.forward(signal)[-1]
            chances[start : start + BATCH] = cards.chances(worth, cards.marked(marks[entries]))
        return chances

    def _suit_layers(self, of_table: Flags, of_suits: Flags) -> list[Floats]:
        """Return the holdings' features, and then each layer's activations."""
        features = of_suits.astype(np.float32)
        for_suit, for_table = np.split(self.suits.weights[0], [features.shape[1]])
        signal = features @ for_suit
        from_table = of_table.astype(np.float32) @ for_table + self.suits.biases[0]
        signal.reshape(len(of_table), -1, signal.shape[1])[:] += from_table[:, None]
        *layers, last = self.suits.forward(signal)
        return [features, *layers, np.maximum(last, 0, out=last)]

    def gradients(self, choices: CardChoices) -> list[Floats]:
        """Return the gradients of the mean log loss: the weights' first, then the biases'."""
        features, *suit_layers = self._suit_layers(choices.of_table, _by_row(choices.of_suits))
        described, cards = suit_layers[-1].reshape(len(choices), 4, -1), _LegalCards(choices.legal)
        own, sums = described[cards.hands, cards.suits], described.sum(axis=1)
        of_suit, of_sum = np.split(self.cards.weights[0], 2)
        signal = own @ of_suit + (sums @ of_sum + self.cards.biases[0]).take(cards.hands, axis=0)
        card_layers = self.cards.forward(signal)
        marked = cards.marked(choices.marks[cards.hands, cards.suits])
        error = log_loss_gradient(cards.chances(card_layers[-1], marked), choices.made)

        marked *= error.take(cards.places)[:, None]
        card_weights, card_biases, error = self.cards.backward(
            card_layers, _summed(marked, cards.entries)
        )
        by_hand = _summed(error, cards.hands)
        card_weights.insert(0, np.vstack([own.T @ error, sums.T @ by_hand]))

        of_described = (by_hand @ of_sum.T)[:, None].repeat(4, axis=1)
        of_described[cards.hands, cards.suits] += error @ of_suit.T
        of_described *= described > 0
        suit_weights, suit_biases, error = self.suits.backward(
            suit_layers, of_described.reshape(len(features), -1)
        )
        by_hand = error.reshape(len(choices), 4, -1).sum(axis=1)
        of_table = choices.of_table.astype(np.float32).T @ by_hand
        suit_weights.insert(0, np.vstack([features.T @ error, of_table]))
        return suit_weights + card_weights + suit_biases + card_biases


def _by_row(by_suit: np.ndarray) -> np.ndarray:
    """Give each suit of each choice a row of its own."""
    return by_suit.reshape(-1, by_suit.shape[-1])


def _summed(rows: Floats, groups: Numbers) -> Floats:
    """Sum the rows of each group. The groups ascend from 0, and none is missing."""
    return np.add.reduceat(rows, np.flatnonzero(np.diff(groups, prepend=-1)))
