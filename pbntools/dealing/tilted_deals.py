"""A position's deals, drawn by a weight for each hand's shape and points, and by a tilt.

Each suit's layouts are sorted into kinds, and the ways to make a deal of four kinds are listed. A
way is drawn, and then a layout of each kind. With two unseen hands, a kind fixes the lengths and
the points. With three there would be too many ways, so it fixes only the lengths, and a deal is
then kept or not by its points. Nothing is approximated.
"""

from functools import partial, reduce

import numpy as np

from pbntools.board.board import Position
from pbntools.bridge.cards import HCP, LENGTH, WHOLE_SUIT, Holdings, points
from pbntools.dealing.request import Weights
from pbntools.dealing.tilt import FLOOR, KINDS, SHAPE, Tilt
from pbntools.dealing.weighted import Groups, pick, possible_cells
from pbntools.exact.hands import shape_index
from pbntools.exact.layouts import lengths_as_number, suit_layouts
from pbntools.models.flags import Numbers


class TiltedDeals:
    """The deals of a position that has two or three unseen hands."""

    def __init__(self, position: Position, cells: Weights) -> None:
        """`cells` are the weights by (seat, shape, HCP)."""
        self._unseen, self._fixes_points = position.unseen, len(position.unseen) == 2
        # The hands that a tilt goes by. Of two hands, each tells the other.
        self.seats = self._unseen[:1] if self._fixes_points else self._unseen
        self.tries_a_deal = 1 if self._fixes_points else 12  # About.

        lengths = partial(lengths_as_number, seats=self._unseen[:-1])
        self._layouts: list[Holdings] = []  # By suit, in order of kind.
        self._kinds: list[Numbers] = []
        examples = []  # By suit, one layout of each kind, as (kind, seat).
        for suit in range(4):
            layouts = suit_layouts(position, suit)
            keys = KINDS[layouts[:, self.seats[0]]] if self._fixes_points else lengths(layouts)
            _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
            order = kinds.argsort(kind="stable")
            self._layouts.append(layouts[order])
            self._kinds.append(kinds[order])
            examples.append(layouts[firsts])
        whole = lengths(np.full((1, 4), WHOLE_SUIT))
        # By suit, the kind that each way has.
        self._ways = np.nonzero(reduce(np.add.outer, map(lengths, examples)) == whole)

        ceilings = (cells * possible_cells(position)).max(axis=2)
        self._keep = cells / np.maximum(ceilings, 1e-300)[..., None]
        self._shapes, self._weights = {}, np.ones(len(self._ways[0]))
        for seat in self._unseen:
            hands = np.array(
                [each[at, seat] for each, at in zip(examples, self._ways, strict=True)]
            )
            self._shapes[seat] = shapes = shape_index(LENGTH.take(hands).T)
            hcp = HCP.take(hands).sum(axis=0)
            self._weights *= (
                cells[seat, shapes, hcp] if self._fixes_points else ceilings[seat, shapes]
            )
        self._untilted = self._prepared(Tilt.flat(self.seats))

    def _prepared(self, tilt: Tilt) -> tuple[list[Groups], Weights]:
        """Return each suit's layouts by kind, and the running total of the ways' weights."""
        by_seat = list(zip(self.seats, tilt.factors, strict=True))
        suits, weights = [], self._weights.copy()
        for suit, (layouts, kinds) in enumerate(zip(self._layouts, self._kinds, strict=True)):
            of_layouts = np.prod([each[suit].take(layouts[:, s]) for s, each in by_seat], axis=0)
            suits.append(Groups(of_layouts, kinds, kinds[-1] + 1))
            weights *= suits[suit].totals.take(self._ways[suit])
        for seat, factors in by_seat:
            weights *= factors[SHAPE].take(self._shapes[seat])
        return suits, weights.cumsum()

    def draw(self, count: int, tilt: Tilt, rng: np.random.Generator) -> Holdings:
        """Return at most so many independent deals, each favoured by what `tilt.of` gives it."""
        tries, tilted = count * self.tries_a_deal, self._prepared(tilt)
        floor = FLOOR * self._untilted[1][-1]
        is_tilted = rng.random(tries) * (floor + tilted[1][-1]) >= floor
        deals = np.empty((tries, 4, 4), dtype=np.uint16)
        for chosen, (suits, totals) in ((is_tilted, tilted), (~is_tilted, self._untilted)):
            ways = pick(totals, int(chosen.sum()), rng)
            for suit, groups in enumerate(suits):
                places = groups.draw(self._ways[suit].take(ways), rng)
                deals[chosen, :, suit] = self._layouts[suit].take(places, axis=0)
        if not self._fixes_points:
            for seat in self._unseen:
                hands = deals[:, seat]
                chances = self._keep[seat, shape_index(LENGTH[hands]), points(hands)]
                deals = deals[rng.random(len(deals)) < chances]
        return deals[:count]
