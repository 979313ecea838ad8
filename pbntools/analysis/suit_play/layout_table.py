"""The layouts that matter: each one's chance, and the tricks that each line takes on it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb, prod

from pbntools.analysis.suit_play.advice import StatedLine
from pbntools.analysis.suit_play.odds import Odds
from pbntools.bridge.cards import RANKS
from pbntools.exact.suit_play.combination import Combination, Layout


@dataclass(frozen=True)
class LayoutRow:
    west: str
    east: str
    ways: int  # The number of ways to give out the equal cards.
    chance: float
    textbook: float
    tricks: tuple[int, ...]  # By line.
    numbers: tuple[int, ...]  # Those of the layouts that it takes in.


def layout_rows(
    combination: Combination, lines: Sequence[StatedLine], odds: Odds, textbook: Odds
) -> list[LayoutRow]:
    """Return the layouts, with x for small cards up to the first that matters to some line."""
    tricks = list(zip(*(line.tricks for line in lines), strict=True))
    possible = [number for number, weight in odds.weights.items() if weight]

    def alike(small: int) -> dict[Layout, list[int]]:
        groups = defaultdict(list)
        for number in possible:
            layout = combination.layouts[number]
            groups[sum(layout[:small]), *layout[small:]].append(number)
        return groups

    small = max(
        count
        for count in range(sum(run[-1] < RANKS.index("J") for run in combination.runs) + 1)
        if all(len({tricks[number] for number in group}) == 1 for group in alike(count).values())
    )
    runs = ["".join(RANKS[rank] for rank in reversed(run)) for run in combination.runs]
    runs = ["x" * len("".join(runs[:small])), *runs[small:]]

    def share(some: Odds, numbers: list[int]) -> float:
        return sum(some.weights[number] for number in numbers) / sum(some.weights.values())

    rows, groups = [], alike(small)
    for layout in sorted(groups, key=lambda layout: (sum(layout), layout[::-1]), reverse=True):
        numbers, parts = groups[layout], list(zip(runs, layout, strict=True))[::-1]
        west = "".join(run[:count] for run, count in parts)
        east = "".join(run[count:] for run, count in parts)
        ways = prod(comb(len(run), count) for run, count in parts)
        chances = share(odds, numbers), share(textbook, numbers)
        rows.append(LayoutRow(west, east, ways, *chances, tricks[numbers[0]], tuple(numbers)))
    return rows
