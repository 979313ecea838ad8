"""Every deal, counted by the facts that a question asks about.

The pack is cut in two, and each half's kinds are counted. A deal is a kind from each half such that
every hand is full, so a condition is evaluated once for each such pair rather than for each deal.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, HOLDS, LENGTH, Holdings
from pbntools.bridge.seats import SEAT_NAMES
from pbntools.exact.card_groups import (
    Card,
    CardGroup,
    Room,
    Rows,
    TooManyKinds,
    alike,
    recounted,
    together,
    totalled,
)
from pbntools.query.conditions import UNKNOWN, Count, Fact, Value, smallest_type
from pbntools.query.measures import Table

Reader = Callable[[Fact], Value]

# Limits that keep a count to a few seconds and a few hundred megabytes.
MOST_PAIRS = 12_000_000
_STEPS_A_PAIR = 200  # Evaluating a condition this long costs about as much as joining two kinds.
_GRID = 1 << 18


@dataclass(frozen=True)
class Grid:
    """Kinds from the two halves, any pair of which makes whole deals."""

    rows: Rows
    columns: Rows
    read: Reader

    def spread(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.broadcast_to(mask, (len(self.rows), len(self.columns)))


class DealCounter:
    """The deals that hold the `predealt` cards, by these facts about named seats.

    Raises `TooManyKinds` if they tell too many deals apart for a condition of so many `steps`.
    Deals can be drawn from the halves only if it was made `to_draw`.
    """

    def __init__(
        self,
        facts: Iterable[Count],
        predealt: Holdings,
        *,
        steps: int,
        most_pairs: int = MOST_PAIRS,
        to_draw: bool = False,
    ) -> None:
        self.facts = list(dict.fromkeys(facts))
        self._owners = [SEAT_NAMES.index(fact.player) for fact in self.facts]
        self.seats = sorted(set(self._owners)) or [0]
        self._predealt = predealt
        self._most_pairs = most_pairs
        self._join = together if to_draw else totalled
        spaces = 13 - LENGTH[predealt].sum(axis=1)
        ours = tuple(spaces[self.seats].tolist())
        self._room = Room(ours, int(spaces.sum()) - sum(ours))
        self.halves = self._halves(self._portions())
        self._matches = self._matching_kinds()
        cells = sum(len(rows) * len(columns) for rows, columns in self._matches)
        if cells > most_pairs * np.clip(_STEPS_A_PAIR / steps, 0.5, 5):
            raise TooManyKinds

    def chances(self, events: Callable[[Reader], Sequence[NDArray[np.bool_]]]) -> list[Fraction]:
        """The exact chance of each of the events, which are worked out from the facts."""
        first, second = self.halves
        everything = 0
        deals: dict[int, int] = defaultdict(int)
        for grid in self.grids():
            ways, other_ways = first.ways[grid.rows].astype(object), second.ways[grid.columns]
            everything += ways.sum() * int(other_ways.sum())
            for index, happens in enumerate(events(grid.read)):
                deals[index] += ways @ (grid.spread(happens) @ other_ways).astype(object)
        return [Fraction(count, everything) for count in deals.values()]

    def grids(self) -> Iterator[Grid]:
        """Every deal once. A fact that the counter was not asked about reads as unknown."""
        totals = {}
        for index, (fact, seat) in enumerate(zip(self.facts, self._owners, strict=True)):
            start = int(fact.table[self._predealt[seat, list(fact.suits)]].sum())
            one, other = (half.kinds[:, len(self.seats) + index] for half in self.halves)
            narrow = smallest_type(fact.most)
            totals[fact] = (one + start).astype(narrow), other.astype(narrow)

        def grid(rows: Rows, columns: Rows) -> Grid:
            def read(fact: Fact) -> Value:
                if not isinstance(fact, Count) or fact not in totals:
                    return UNKNOWN
                one, other = totals[fact]
                return Value(np.add.outer(one[rows], other[columns]))

            return Grid(rows, columns, read)

        for rows, columns in self._matches:
            step = max(_GRID // len(columns), 1)
            for first in range(0, len(rows), step):
                yield grid(rows[first : first + step], columns)

    def _portions(self) -> list[CardGroup]:
        """The smallest portions of the pack whose totals add up, whatever the others hold."""
        portions = []
        by_worth: dict[tuple[int, ...], list[Card]] = defaultdict(list)
        for suit in range(4):
            free = np.flatnonzero(~HOLDS[self._predealt[:, suit]].any(axis=0)).tolist()
            tables = [fact.table for fact in self.facts if suit in fact.suits]
            if free and not all(map(_adds_card_by_card, tables)):
                portions.append(self._whole_suit(suit, _runs_alike(free, tables)))
                continue
            for rank in free:
                worth = (
                    f.table[1 << rank] - f.table[0] if suit in f.suits else 0 for f in self.facts
                )
                by_worth[tuple(worth)].append((suit, rank))
        owns = np.equal.outer(self.seats, self._owners).astype(np.int64)
        portions += [
            alike(cards, owns * np.array(worth, int), self._room)
            for worth, cards in by_worth.items()
        ]
        nothing = alike([], owns * 0, self._room)
        return portions + [nothing] * (2 - len(portions))

    def _whole_suit(self, suit: int, runs: list[list[int]]) -> CardGroup:
        """A suit in which a card's worth depends on its company, as it does for losers."""
        seats = len(self.seats)
        examples = []
        for run in runs:
            # To stand for any few cards of a run, take its lowest few.
            portion = alike([(suit, rank) for rank in run], np.zeros((seats, 0), int), self._room)
            lowest = np.cumsum([0, *(1 << rank for rank in run)])
            examples.append(recounted(portion, np.hstack([portion.kinds, lowest[portion.kinds]])))
        whole = reduce(lambda a, b: together(a, b, self._room, self._most_pairs), examples)

        kinds = np.zeros((len(whole.kinds), seats + len(self.facts)), dtype=np.int64)
        kinds[:, :seats] = whole.kinds[:, :seats]
        for index, (fact, seat) in enumerate(zip(self.facts, self._owners, strict=True)):
            if suit in fact.suits:
                start = self._predealt[seat, suit]
                holdings = whole.kinds[:, seats + self.seats.index(seat)] | start
                kinds[:, seats + index] = fact.table[holdings] - fact.table[start]
        return recounted(whole, kinds)

    def _halves(self, portions: list[CardGroup]) -> tuple[CardGroup, CardGroup]:
        """Join the portions, each time the two that promise the fewest kinds, until two remain."""
        while len(portions) > 2:
            sizes = np.log([len(portion.kinds) for portion in portions])
            spans = np.array([np.ptp(portion.kinds, axis=0) for portion in portions], dtype=float)
            totals = np.log1p(spans[:, None] + spans).sum(axis=2)
            # Rounding keeps ties as ties on every machine, so that a seed gives the same deals.
            promise = np.minimum(np.add.outer(sizes, sizes), totals).round(6)
            np.fill_diagonal(promise, np.inf)
            chosen = divmod(int(promise.argmin()), len(portions))
            joined = self._join(
                portions[chosen[0]], portions[chosen[1]], self._room, self._most_pairs
            )
            portions = [p for index, p in enumerate(portions) if index not in chosen] + [joined]
        return portions[0], portions[1]

    def _matching_kinds(self) -> list[tuple[Rows, Rows]]:
        """The halves' kinds, in sets that fill every hand between them."""
        takes, other_takes = (half.kinds[:, : len(self.seats)] for half in self.halves)
        needed, offered = _rows_by_value(self._room.seats - takes), _rows_by_value(other_takes)
        return [(rows, offered[key]) for key, rows in needed.items() if key in offered]


def _rows_by_value(takes: NDArray[np.int64]) -> dict[int, Rows]:
    keys = (takes @ 14 ** np.arange(takes.shape[1])).astype(np.uint16)
    order = keys.argsort(kind="stable")
    values, firsts = np.unique(keys[order], return_index=True)
    return dict(zip(values.tolist(), np.split(order, firsts[1:]), strict=True))


def _adds_card_by_card(table: Table) -> bool:
    return np.array_equal(table - table[0], HOLDS @ (table[1 << np.arange(13)] - table[0]))


def _runs_alike(ranks: list[int], tables: list[Table]) -> list[list[int]]:
    """The ranks, in runs within which no table tells one card from another."""
    runs = [ranks[:1]]
    for rank in ranks[1:]:
        below = runs[-1][-1]
        swap = np.where(HOLDS[:, rank] != HOLDS[:, below], 1 << rank | 1 << below, 0)
        if all(np.array_equal(table, table[EVERY_HOLDING ^ swap]) for table in tables):
            runs[-1].append(rank)
        else:
            runs.append([rank])
    return runs
