"""A position's deals, drawn by a weight for each hand's shape and points, and by a tilt."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import reduce
from typing import ClassVar

import numpy as np

from pbntools.board.board import Position
from pbntools.bridge.cards import EVERY_HOLDING, HCP, LENGTH, Holdings, undealt
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.request import Weights
from pbntools.dealing.tilt import FLOOR, KINDS, POINTS, SHAPE, Tilt
from pbntools.dealing.weighted import Groups, pick, possible_cells
from pbntools.exact.hands import shape_index


class TiltedDeals(ABC):
    seats: Sequence[int]  # The hands that a tilt goes by. The last unseen hand has what is left.
    tries_a_deal: ClassVar[int]  # About how many tries at a deal it takes to draw one.

    @abstractmethod
    def draw(self, count: int, tilt: Tilt, rng: np.random.Generator) -> Holdings:
        """Return at most so many independent deals, by (deal, seat, suit)."""

    def favour(self, deals: Holdings, tilt: Tilt) -> Weights:
        """Return by how much the tilt raised each deal's chance, but for a common factor."""
        return tilt.of(deals)


def tilted_deals(position: Position, cells: Weights) -> TiltedDeals:
    """Prepare to draw deals by `cells`, which are by (seat, shape, HCP) and run from 0 to 1."""
    return (TwoHands if len(position.unseen) == 2 else Thinned)(position, cells)


class TwoHands(TiltedDeals):
    """Two unseen hands are drawn exactly, by listing the lengths and points that one can have."""

    tries_a_deal = 1

    def __init__(self, position: Position, cells: Weights) -> None:
        (seat, other), self._known = position.unseen, position.cards
        self.seats, self._other = [seat], other
        self._shared = self._known[seat] | self._known[other] | undealt(self._known)
        self._holdings = [_holdings(position, suit) for suit in range(4)]
        kinds = [np.unique(KINDS[holdings], return_index=True) for holdings in self._holdings]
        examples = [each[firsts] for each, (_, firsts) in zip(self._holdings, kinds, strict=True)]
        places = np.nonzero(reduce(np.add.outer, [LENGTH[each] for each in examples]) == 13)
        # One hand for each way of giving the four suits their lengths and points.
        hands = np.array([each.take(at) for each, at in zip(examples, places, strict=True)])
        (shapes, hcp), theirs = _cells_of(hands), _cells_of(self._shared[:, None] ^ hands)
        self._kinds, self._shapes, self._hcp = KINDS.take(hands), shapes, hcp
        self._weights = cells[seat, shapes, hcp] * cells[other, *theirs]
        self._untilted = self._prepared(Tilt.flat(self.seats))

    def _prepared(self, tilt: Tilt) -> tuple[list[Groups], Weights]:
        """Return each suit's holdings by kind, and the running total of the ways' weights."""
        [factors] = tilt.factors
        suits = [
            Groups(factors[suit, holdings], KINDS[holdings], KINDS.max() + 1)
            for suit, holdings in enumerate(self._holdings)
        ]
        weights = (
            self._weights * factors[SHAPE].take(self._shapes) * factors[POINTS].take(self._hcp)
        )
        for groups, kinds in zip(suits, self._kinds, strict=True):
            weights *= groups.totals.take(kinds)
        return suits, weights.cumsum()

    def draw(self, count: int, tilt: Tilt, rng: np.random.Generator) -> Holdings:
        tilted, floor = self._prepared(tilt), FLOOR * self._untilted[1][-1]
        is_tilted = rng.random(count) * (floor + tilted[1][-1]) >= floor
        deals, [seat] = np.tile(self._known, (count, 1, 1)), self.seats
        for chosen, (suits, totals) in ((is_tilted, tilted), (~is_tilted, self._untilted)):
            ways = pick(totals, int(chosen.sum()), rng)
            for suit, groups in enumerate(suits):
                places = groups.draw(self._kinds[suit, ways], rng)
                deals[chosen, seat, suit] = self._holdings[suit][places]
        deals[:, self._other] = self._shared ^ deals[:, seat]
        return deals


class Thinned(TiltedDeals):
    """Three unseen hands are drawn without the tilt, which then chooses those that are kept."""

    tries_a_deal = 40

    def __init__(self, position: Position, cells: Weights) -> None:
        self.seats = position.unseen
        self._hands = FourHands(cells * possible_cells(position), position.cards)

    def draw(self, count: int, tilt: Tilt, rng: np.random.Generator) -> Holdings:
        deals = self._hands.draw(count * self.tries_a_deal, rng)
        return deals[rng.random(len(deals)) * self.tries_a_deal < tilt.of(deals)][:count]

    def favour(self, deals: Holdings, tilt: Tilt) -> Weights:
        return np.minimum(tilt.of(deals), self.tries_a_deal)


def _holdings(position: Position, suit: int) -> Holdings:
    """Return what the first of two unseen players can have been dealt in a suit, by kind."""
    (seat, other), free = position.unseen, undealt(position.cards)[suit]
    holdings = EVERY_HOLDING[EVERY_HOLDING & ~free == position.cards[seat, suit]]
    if position.shown_out[seat, suit]:
        holdings = holdings[:1]
    elif position.shown_out[other, suit]:
        holdings = holdings[-1:]
    return np.asarray(holdings[KINDS[holdings].argsort(kind="stable")])


def _cells_of(hands: Holdings) -> tuple[np.ndarray, np.ndarray]:
    """Return the shape and the points of hands that are by (suit, hand)."""
    return shape_index(LENGTH.take(hands).T), HCP.take(hands).sum(axis=0)
