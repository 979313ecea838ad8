"""The double-dummy tricks that are known for each deal, from files or from the solver."""

from collections.abc import Sequence
from typing import Any

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.seats import SEATS
from pbntools.core.schema import DD_CELLS
from pbntools.solver.solver import Solver

TricksTable = Sequence[int | None]

UNKNOWN: TricksTable = (None,) * len(DD_CELLS)


class KnownTricks:
    def __init__(self) -> None:
        self._tables: dict[str, list[int | None]] = {}
        self._disputed: set[tuple[str, int]] = set()

    def table(self, deal: str) -> TricksTable:
        return self._tables.get(deal, UNKNOWN)

    def has(self, deal: str, cell: int | None) -> bool:
        """Return whether this cell is known, or with None whether the whole table is."""
        table = self.table(deal)
        return None not in table if cell is None else table[cell] is not None

    def learn(self, deal: str, cell: int, tricks: int | None) -> None:
        self._tables.setdefault(deal, list(UNKNOWN))[cell] = tricks

    def read(self, deal: str, stored: TricksTable) -> None:
        """Take in a record's table. Where two records of a deal disagree, neither is believed."""
        for cell, (known, tricks) in enumerate(zip(self.table(deal), stored, strict=True)):
            if tricks in (None, known) or (deal, cell) in self._disputed:
                continue
            if known is not None:
                self._disputed.add((deal, cell))
            self.learn(deal, cell, tricks if known is None else None)


def par_of(solver: Solver, table: Sequence[Any], dealer: str | None, who: str | None) -> int | None:
    """Return the score at par, unless it turns on a dealer or vulnerability that is unknown."""
    scores = {
        solver.par(table, SEATS.index(seat), VULNERABILITIES.index(vulnerable))
        for seat in ([dealer] if dealer else SEATS)
        for vulnerable in ([who] if who else VULNERABILITIES)
    }
    return scores.pop() if len(scores) == 1 else None
