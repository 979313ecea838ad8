"""Count every deal by the facts that a question asks about.

The pack is split into two halves, and the cases of each half are counted (see `card_groups`). A
case from each half makes whole deals if the two fill every hand, so a condition is evaluated once
for each such pair of cases, and not once for each deal.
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
    Rows,
    TooManyCases,
    VacantPlaces,
    convolve,
    equivalent_cards,
    join,
    regroup,
)
from pbntools.query.conditions import UNKNOWN, Count, Fact, Value, smallest_type
from pbntools.query.measures import Table

Reader = Callable[[Fact], Value]

# Limits that keep a count to a few seconds and a few hundred megabytes.
MOST_PAIRS = 12_000_000
_STEPS_A_PAIR = 200  # Evaluating a condition this long costs about as much as joining two cases.
_CELLS_A_GRID = 2**18


@dataclass(frozen=True)
class Grid:
    """Cases of the two halves, such that any row and any column together make whole deals."""

    rows: Rows
    columns: Rows
    read: Reader

    def spread(self, mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.broadcast_to(mask, (len(self.rows), len(self.columns)))


class DealCounter:
    """Counts the deals that hold the `predealt` cards, by some facts about named seats.

    It raises `TooManyCases` if the facts make too many cases for a condition of so many `steps`.
    Deals can be drawn from its halves only if it was made with `to_draw`.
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
        self._join = join if to_draw else convolve
        spaces = 13 - LENGTH[predealt].sum(axis=1)
        ours = tuple(spaces[self.seats].tolist())
        self._vacant = VacantPlaces(ours, int(spaces.sum()) - sum(ours))
        self.halves = self._halves(self._card_groups())
        self._matches = self._matching_cases()
        cells = sum(len(rows) * len(columns) for rows, columns in self._matches)
        if cells > most_pairs * np.clip(_STEPS_A_PAIR / steps, 0.5, 5):
            raise TooManyCases

    def chances(self, events: Callable[[Reader], Sequence[NDArray[np.bool_]]]) -> list[Fraction]:
        """Return the exact chance of each event. `events` works them out from the facts."""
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
        """Yield grids that cover every deal once. Facts that were not counted read as unknown."""
        totals = {}
        for index, (fact, seat) in enumerate(zip(self.facts, self._owners, strict=True)):
            start = int(fact.table[self._predealt[seat, list(fact.suits)]].sum())
            one, other = (half.cases[:, len(self.seats) + index] for half in self.halves)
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
            step = max(_CELLS_A_GRID // len(columns), 1)
            for first in range(0, len(rows), step):
                yield grid(rows[first : first + step], columns)

    def _card_groups(self) -> list[CardGroup]:
        """Split the pack into the smallest groups whose totals can simply be added together."""
        groups = []
        by_worth: dict[tuple[int, ...], list[Card]] = defaultdict(list)
        for suit in range(4):
            free = np.flatnonzero(~HOLDS[self._predealt[:, suit]].any(axis=0)).tolist()
            tables = [fact.table for fact in self.facts if suit in fact.suits]
            if free and not all(map(_adds_card_by_card, tables)):
                groups.append(self._whole_suit(suit, _equivalent_runs(free, tables)))
                continue
            for rank in free:
                worth = (
                    f.table[1 << rank] - f.table[0] if suit in f.suits else 0 for f in self.facts
                )
                by_worth[tuple(worth)].append((suit, rank))
        owns = np.equal.outer(self.seats, self._owners).astype(np.int64)
        groups += [
            equivalent_cards(cards, owns * np.array(worth, int), self._vacant)
            for worth, cards in by_worth.items()
        ]
        nothing = equivalent_cards([], owns * 0, self._vacant)
        return groups + [nothing] * (2 - len(groups))

    def _whole_suit(self, suit: int, runs: list[list[int]]) -> CardGroup:
        """Return one group for a suit whose totals, like losers, depend on the whole holding."""
        seats = len(self.seats)
        examples = []
        for run in runs:
            # The cards of a run are equivalent, so its lowest n stand for any n of them.
            cards = [(suit, rank) for rank in run]
            group = equivalent_cards(cards, np.zeros((seats, 0), int), self._vacant)
            lowest = np.cumsum([0, *(1 << rank for rank in run)])
            examples.append(regroup(group, np.hstack([group.cases, lowest[group.cases]])))
        whole = reduce(lambda a, b: join(a, b, self._vacant, self._most_pairs), examples)

        cases = np.zeros((len(whole.cases), seats + len(self.facts)), dtype=np.int64)
        cases[:, :seats] = whole.cases[:, :seats]
        for index, (fact, seat) in enumerate(zip(self.facts, self._owners, strict=True)):
            if suit in fact.suits:
                start = self._predealt[seat, suit]
                holdings = whole.cases[:, seats + self.seats.index(seat)] | start
                cases[:, seats + index] = fact.table[holdings] - fact.table[start]
        return regroup(whole, cases)

    def _halves(self, groups: list[CardGroup]) -> tuple[CardGroup, CardGroup]:
        """Join the two groups that promise the fewest cases, again and again until two remain."""
        while len(groups) > 2:
            sizes = np.log([len(group.cases) for group in groups])
            spans = np.array([np.ptp(group.cases, axis=0) for group in groups], dtype=float)
            totals = np.log1p(spans[:, None] + spans).sum(axis=2)
            # Rounding keeps ties as ties on every machine, so that a seed gives the same deals.
            likely_size = np.minimum(np.add.outer(sizes, sizes), totals).round(6)
            np.fill_diagonal(likely_size, np.inf)
            i, j = divmod(int(likely_size.argmin()), len(groups))
            joined = self._join(groups[i], groups[j], self._vacant, self._most_pairs)
            groups = [group for index, group in enumerate(groups) if index not in (i, j)] + [joined]
        return groups[0], groups[1]

    def _matching_cases(self) -> list[tuple[Rows, Rows]]:
        """Return the pairs of sets of cases, one from each half, that fill every hand."""
        takes, other_takes = (half.cases[:, : len(self.seats)] for half in self.halves)
        needed, offered = _rows_by_value(self._vacant.seats - takes), _rows_by_value(other_takes)
        return [(rows, offered[key]) for key, rows in needed.items() if key in offered]


def _rows_by_value(takes: NDArray[np.int64]) -> dict[int, Rows]:
    """Group the numbers of the rows by how many cards each seat takes."""
    keys = (takes @ 14 ** np.arange(takes.shape[1])).astype(np.uint16)
    order = keys.argsort(kind="stable")
    values, firsts = np.unique(keys[order], return_index=True)
    return dict(zip(values.tolist(), np.split(order, firsts[1:]), strict=True))


def _adds_card_by_card(table: Table) -> bool:
    """Return whether a holding's value is the sum of its cards' values, as it is for HCP."""
    return np.array_equal(table - table[0], HOLDS @ (table[1 << np.arange(13)] - table[0]))


def _equivalent_runs(ranks: list[int], tables: list[Table]) -> list[list[int]]:
    """Split the ranks into runs within which no table tells one card from another."""
    runs = [ranks[:1]]
    for rank in ranks[1:]:
        below = runs[-1][-1]
        swap = np.where(HOLDS[:, rank] != HOLDS[:, below], 1 << rank | 1 << below, 0)
        if all(np.array_equal(table, table[EVERY_HOLDING ^ swap]) for table in tables):
            runs[-1].append(rank)
        else:
            runs.append([rank])
    return runs
