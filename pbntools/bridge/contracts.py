"""Contracts. A contract's code is its index in `CONTRACTS`, and indexes the tables here."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge import calls

Contracts = NDArray[Any]

CONTRACTS = ("Pass", *(bid + "X" * doubled for bid in calls.BIDS for doubled in range(3)))
NO_CONTRACT, PASSED_OUT = -1, 0
BOOK = 6

# By contract. A board that was passed out has -1 in each, and so has `NO_CONTRACT`, the last row.
_BID = np.array([calls.PASS, *np.arange(calls.FIRST_BID, len(calls.CALLS)).repeat(3), calls.PASS])
LEVEL = calls.LEVEL[_BID]
DENOMINATION = calls.DENOMINATION[_BID]
DOUBLED = np.array([-1, *[0, 1, 2] * len(calls.BIDS), -1], dtype=np.int8)
TRICKS_NEEDED = np.where(LEVEL > 0, LEVEL + BOOK, -1).astype(np.int8)


def contract_of(bids: NDArray[Any], doubled: NDArray[Any]) -> Contracts:
    """The contracts of final bids, doubled 0, 1 or 2 times. With no bid, `PASSED_OUT`."""
    return np.where(bids >= calls.FIRST_BID, 1 + 3 * (bids - calls.FIRST_BID) + doubled, PASSED_OUT)


def tricks_from_result(level: int, result: str) -> int:
    """Declarer's tricks, given the result as scorers write it: `=`, `+1` or `-2`."""
    return BOOK + level + (0 if result == "=" else int(result))
