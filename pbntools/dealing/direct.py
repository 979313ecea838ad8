"""Deals drawn directly from those that a counter cannot rule out, all equally likely.

Counting ran from small groups of cards up to whole deals. Drawing runs back down, choosing at
each step in proportion to the ways counted.
"""

from collections.abc import Iterable

import numpy as np

from pbntools.bridge.cards import Holdings
from pbntools.dealing.dealer import share
from pbntools.dealing.weighted import pick
from pbntools.exact.card_groups import CardGroup, Rows, TooManyCases
from pbntools.exact.deal_counter import DealCounter
from pbntools.query.conditions import Condition, Count

_MOST_KEPT = 4_000_000


class DirectDraw:
    """The deals that may fit a condition, going by some of its facts alone.

    Raises `TooManyCases` if those facts tell too many deals apart.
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
                raise TooManyCases
        self._pairs = np.hstack(kept)
        self._cumulative = (ways[self._pairs[0]] * other_ways[self._pairs[1]]).cumsum()
        self.share = float(self._cumulative[-1] / everything) if count else 0.0

    def fill(self, deals: Holdings, rng: np.random.Generator) -> None:
        """To the predealt cards, add the rest of the hands that the facts are about."""
        hands = np.zeros((len(self._seats), 4, len(deals)), dtype=np.uint16)
        pairs = self._pairs[:, pick(self._cumulative, len(deals), rng)]
        for half, cases in zip(self._halves, pairs, strict=True):
            _share_out(half, cases, hands, rng)
        deals.transpose(1, 2, 0)[self._seats] |= hands


def _share_out(group: CardGroup, cases: Rows, hands: Holdings, rng: np.random.Generator) -> None:
    """For each deal, add any one way to deal the group that belongs to its case."""
    if group.cumulative_ways is None or group.first_origins is None:
        hands |= share(group.cards, group.cases.T[: len(hands)].take(cases, axis=1), rng)
        return
    origins = group.first_origins[cases]
    if len(group.first_origins) < len(group.cumulative_ways):  # Some case has several origins.
        bounds = group.cumulative_ways[group.first_origins]
        way = rng.integers(bounds[cases], bounds[cases + 1])
        origins = group.cumulative_ways.searchsorted(way, side="right") - 1
    for part, rows in group.parts:
        _share_out(part, rows[origins], hands, rng)
