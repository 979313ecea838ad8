"""endplay's double-dummy solver, in our terms.

A table is 20 cells in the order of the `dd_table` column: declarers N E S W, five strains each.
endplay numbers seats and denominations as we do.
"""

import os
from collections.abc import Sequence
from threading import Lock
from typing import Any

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import CARDS, SUITS
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import LHO, SEATS, clockwise
from pbntools.core.schema import DD_CELLS

# DDS keeps its work in memory that the whole process shares. Two calls at once would crash it.
_ONE_AT_A_TIME = Lock()

# The solver shares a batch among all the cores, and takes at most 200 contracts or 40 tables.
# A batch is what a sudden stop can cost, so few cores get fewer tables.
CONTRACTS_A_BATCH = 200
TABLES_A_BATCH = min(40, 10 * (os.cpu_count() or 1))

Contract = tuple[str, int]  # A deal, and the cell of its table.


def solve_contracts(contracts: Sequence[Contract]) -> list[int]:
    """Declarer's tricks in each."""
    return [TRICKS - next(iter(leads))[1] for leads in _solved(contracts, "OptimalOne")]


def solve_leads(cards: Sequence[int], contracts: Sequence[Contract]) -> list[list[int]]:
    """Declarer's tricks in each, after each of these cards is led."""
    found = (
        {CARDS[SUITS[card.suit] + card.rank.abbr]: TRICKS - tricks for card, tricks in leads}
        for leads in _solved(contracts, "Default")
    )
    return [[by_card[card] for card in cards] for by_card in found]


def _solved(contracts: Sequence[Contract], mode: str) -> list[Any]:
    """For each, leads with the tricks that the defenders then take."""
    from endplay.dds.solve import SolveMode, solve_all_boards
    from endplay.types import Deal, Denom, Player

    deals = []
    for deal, cell in contracts:
        declarer, strain = DD_CELLS[cell]
        deals.append(Deal(deal, first=Player(clockwise(declarer, LHO)), trump=Denom(strain)))
    with _ONE_AT_A_TIME:
        return list(solve_all_boards(deals, SolveMode[mode])) if deals else []


def solve_tables(deals: Sequence[str]) -> list[list[int]]:
    """The table of each deal."""
    from endplay.dds import calc_all_tables
    from endplay.types import Deal, Denom, Player

    with _ONE_AT_A_TIME:
        return [
            [table[Denom(strain), Player(declarer)] for declarer, strain in DD_CELLS]
            for table in calc_all_tables([Deal(deal) for deal in deals])
        ]


def par_score(
    table: Sequence[int | None], dealer: str | None, vulnerable: str | None
) -> int | None:
    """North-South's score at par, unless it turns on a dealer or vulnerability that is unknown."""
    from endplay._dds import ddTableResults  # endplay has no public way to fill in a table.
    from endplay.dds import par
    from endplay.dds.ddtable import DDTable
    from endplay.types import Player, Vul

    results = ddTableResults()
    for (declarer, strain), tricks in zip(DD_CELLS, table, strict=True):
        results.resTable[strain][declarer] = tricks
    with _ONE_AT_A_TIME:
        scores: set[int] = {
            par(DDTable(results), Vul.find(who), Player.find(seat)).score
            for seat in ([dealer] if dealer else SEATS)
            for who in ([vulnerable] if vulnerable else VULNERABILITIES)
        }
    return scores.pop() if len(scores) == 1 else None
