"""Deals drawn directly from those that a counter cannot rule out, all equally likely.

Counting ran from small portions of the pack up to whole deals. Drawing runs back down, choosing at
each step in proportion to the ways counted.
"""

from collections.abc import Iterable

import numpy as np

from pbntools.bridge.cards import Holdings
from pbntools.dealing.dealer import share
from pbntools.dealing.weighted import pick
from pbntools.exact.card_groups import CardGroup, Rows, TooManyKinds
from pbntools.exact.deal_counter import DealCounter
from pbntools.query.conditions import Condition, Count

_MOST_KEPT = 4_000_000


class DirectDraw:
    """The deals that may fit a condition, going by some of its facts alone.

    Raises `TooManyKinds` if those facts tell too many deals apart.
    """

    def __init__(
        self, condition: Condition, facts: Iterable[Count], predealt: Holdings, most_pairs: int
    ) -> None:
        counter = DealCounter(
            facts, predealt, most_pairs=most_pairs, steps=len(condition), to_draw=True
        )
        self._seats, self._halves = counter.seats, counter.halves
        ways, other_ways = (half.ways.astype(np.float64) for half in counter.halves)
        kept, count, everything = [], 0, 0.0
        for grid in counter.grids():
            rows, columns = np.nonzero(grid.spread(~condition.evaluate(grid.read).false()))
            kept.append(np.stack([grid.rows[rows], grid.columns[columns]], dtype=np.int32))
            everything += ways[grid.rows].sum() * other_ways[grid.columns].sum()
            if (count := count + len(rows)) > _MOST_KEPT:
                raise TooManyKinds
        self._pairs = np.hstack(kept)
        self._cumulative = (ways[self._pairs[0]] * other_ways[self._pairs[1]]).cumsum()
        self.share = float(self._cumulative[-1] / everything) if count else 0.0

    def fill(self, deals: Holdings, rng: np.random.Generator) -> None:
        """To the predealt cards, add the rest of the hands that the facts are about."""
        hands = np.zeros((len(self._seats), 4, len(deals)), dtype=np.uint16)
        pairs = self._pairs[:, pick(self._cumulative, len(deals), rng)]
        for half, kinds in zip(self._halves, pairs, strict=True):
            _share_out(half, kinds, hands, rng)
        deals.transpose(1, 2, 0)[self._seats] |= hands


def _share_out(portion: CardGroup, kinds: Rows, hands: Holdings, rng: np.random.Generator) -> None:
    """For each deal, add any one way of its kind to share the portion."""
    if portion.running is None or portion.firsts is None:
        hands |= share(portion.cards, portion.kinds.T[: len(hands)].take(kinds, axis=1), rng)
        return
    origins = portion.firsts[kinds]
    if len(portion.firsts) < len(portion.running):  # Some kind arose in more ways than one.
        bounds = portion.running[portion.firsts]
        way = rng.integers(bounds[kinds], bounds[kinds + 1])
        origins = portion.running.searchsorted(way, side="right") - 1
    for part, rows in portion.parts:
        _share_out(part, rows[origins], hands, rng)
