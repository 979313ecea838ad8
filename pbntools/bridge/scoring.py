"""Duplicate scoring: points by Law 77, and IMPs and matchpoints by Law 78."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pbntools.bridge.cards import CLUBS, DIAMONDS, NOTRUMP
from pbntools.bridge.contracts import (
    DENOMINATION,
    DOUBLED,
    LEVEL,
    PASSED_OUT,
    Contracts,
    overtricks,
)

Scores = NDArray[Any]

# The least difference in score that earns 1, 2, ... 24 IMPs.
IMP_STEPS = (
    *(20, 50, 90, 130, 170, 220, 270, 320, 370, 430, 500, 600),
    *(750, 900, 1100, 1300, 1500, 1750, 2000, 2250, 2500, 3000, 3500, 4000),
)


def score(contracts: Contracts, tricks: ArrayLike, vulnerable: ArrayLike) -> Scores:
    """Return declarer's score in known contracts. A board that was passed out scores nothing."""
    level, doubled = LEVEL[contracts].astype(int), DOUBLED[contracts].astype(int)
    denomination = DENOMINATION[contracts]
    over = overtricks(contracts, tricks)

    def by_vulnerability(not_vulnerable: ArrayLike, if_vulnerable: ArrayLike) -> Scores:
        return np.where(vulnerable, if_vulnerable, not_vulnerable)

    a_trick = np.where(np.isin(denomination, (CLUBS, DIAMONDS)), 20, 30)
    below_the_line = (level * a_trick + 10 * (denomination == NOTRUMP)) * np.maximum(2 * doubled, 1)
    made = (
        below_the_line
        + np.where(below_the_line >= 100, by_vulnerability(300, 500), 50)
        + (level == 6) * by_vulnerability(500, 750)
        + (level == 7) * by_vulnerability(1000, 1500)
        + 50 * doubled
        + over * np.where(doubled, doubled * by_vulnerability(100, 200), a_trick)
    )
    down = -over
    doubled_penalty = by_vulnerability(
        np.maximum(200 * down - 100, 300 * down - 400), 300 * down - 100
    )
    penalty = np.where(doubled, doubled * doubled_penalty, down * by_vulnerability(50, 100))
    return np.select([contracts == PASSED_OUT, over >= 0], [0, made], -penalty)


def imps(difference: Scores) -> Scores:
    """Return the IMPs for a difference in score. One between tens counts as the next ten up."""
    gained = np.searchsorted(np.subtract(IMP_STEPS, 10), np.abs(difference))
    return np.asarray(np.sign(difference) * gained)


def matchpoints(scores: Scores, boards: NDArray[np.integer]) -> NDArray[np.float64]:
    """Return each score's share of a top among those of its board, or NaN if it is the only one."""
    _, board, tables = np.unique(boards, return_inverse=True, return_counts=True)
    ranks = np.unique(scores, return_inverse=True)[1]
    _, result, ties = np.unique(board * len(ranks) + ranks, return_inverse=True, return_counts=True)
    beaten = (ties.cumsum() - ties)[result] - (tables.cumsum() - tables)[board]
    with np.errstate(invalid="ignore"):
        return np.asarray((beaten + (ties[result] - 1) / 2) / (tables[board] - 1))
