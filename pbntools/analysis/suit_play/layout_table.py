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
    ways: int  # To give out the equal cards.
    chance: float
    textbook: float
    tricks: tuple[int, ...]  # By line.


def layout_rows(
    combination: Combination, lines: Sequence[StatedLine], odds: Odds, textbook: Odds
) -> list[LayoutRow]:
    """The small cards are x, up to the first that makes a difference to some line."""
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

    rows = []
    for layout, numbers in sorted(
        alike(small).items(), key=lambda row: (sum(row[0]), row[0][::-1]), reverse=True
    ):
        parts = list(zip(runs, layout, strict=True))[::-1]
        rows.append(
            LayoutRow(
                "".join(run[:count] for run, count in parts),
                "".join(run[count:] for run, count in parts),
                prod(comb(len(run), count) for run, count in parts),
                share(odds, numbers),
                share(textbook, numbers),
                tricks[numbers[0]],
            )
        )
    return rows
