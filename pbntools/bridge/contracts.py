"""Contracts. A contract's code is its index in `CONTRACTS`, and indexes the tables here."""

from typing import Any, TypeVar

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from pbntools.bridge import calls

Contracts = NDArray[Any]
_Count = TypeVar("_Count", int, pl.Expr)

CONTRACTS = ("Pass", *(bid + "X" * doubled for bid in calls.BIDS for doubled in range(3)))
NO_CONTRACT, PASSED_OUT = -1, 0
BOOK = 6
# Scorers give a result against the contract: `=`, `+1` or `-2`.
RESULT = "=|[+-][0-9]{1,2}"

# By contract. A board that was passed out has -1 in each, and so has `NO_CONTRACT`, the last row.
_BID = np.array([calls.PASS, *np.arange(calls.FIRST_BID, len(calls.CALLS)).repeat(3), calls.PASS])
LEVEL = calls.LEVEL[_BID]
DENOMINATION = calls.DENOMINATION[_BID]
DOUBLED = np.array([-1, *[0, 1, 2] * len(calls.BIDS), -1], dtype=np.int8)
TRICKS_NEEDED = np.where(LEVEL > 0, LEVEL + BOOK, -1).astype(np.int8)


def contract_of(bids: NDArray[Any], doubled: NDArray[Any]) -> Contracts:
    """Return the contracts of final bids, doubled 0, 1 or 2 times. With no bid, `PASSED_OUT`."""
    return np.where(bids >= calls.FIRST_BID, 1 + 3 * (bids - calls.FIRST_BID) + doubled, PASSED_OUT)


def overtricks(contracts: Contracts | int, tricks: ArrayLike) -> NDArray[np.int64]:
    """Return the tricks that declarer took beyond the contract. Undertricks are negative."""
    return np.asarray(np.asarray(tricks, dtype=np.int64) - TRICKS_NEEDED[contracts])


def total_tricks(level: _Count, overtricks: _Count) -> _Count:
    """Return declarer's tricks, given the contract's level and the tricks beyond it."""
    return BOOK + level + overtricks


def tricks_from_result(level: int, result: str) -> int:
    """Return declarer's tricks, given the result as scorers write it."""
    return total_tricks(level, int(result.replace("=", "0")))


def tricks_from_results(contracts: pl.Expr, results: pl.Expr) -> pl.Expr:
    """Do as `tricks_from_result` for columns of text. What cannot be read gives null."""
    levels = contracts.str.extract(r"^\s*([1-7])").cast(pl.Int64)
    return total_tricks(levels, results.replace("=", "0").cast(pl.Int64, strict=False))
