"""Tests of counts against exact theory.

Each takes the deal as its unit. Where one pools a deal's four hands or suits, which are far from
independent, it uses their exact covariance.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

from pbntools.analysis.intervals import Floats, Integers, p_value
from pbntools.exact.distributions import shape_chances, two_shapes

# Cells are pooled until each expects this many. The usual five is too few for the far tails that
# a correction for many tests looks at.
FEWEST_EXPECTED = 10
_MOST_DEALS_CONVOLVED = 100


@dataclass(frozen=True)
class Finding:
    """The outcome of one test. It has no `p_value` if there were too few deals."""

    statistic: float | None = None  # Chi-square where there is a `df`; else a z-score.
    df: int | None = None
    p_value: float | None = None
    observed: float | None = None
    expected: float | None = None
    standard_error: float | None = None  # Of `observed`, in fair deals.
    # Where many values are tested at once: the ones whose share is `observed`, being furthest out.
    furthest: str | None = None


def average(counts: Integers, chances: Floats) -> Finding:
    """Test whether the mean is right, given how many deals had each value from 0 up."""
    values, deals = np.arange(len(chances)), int(counts.sum())
    mean = round(float(values @ chances), 12)
    if not deals:
        return Finding(expected=mean)
    total = int(values @ counts)
    error = float(np.sqrt((values - mean) ** 2 @ chances / deals))
    z = (total / deals - mean) / error
    if deals <= _MOST_DEALS_CONVOLVED:
        totals = reduce(np.convolve, [chances] * deals)
        p = min(1.0, 2 * min(totals[: total + 1].sum(), totals[total:].sum()))
    else:
        p = _two_sided_p(max(abs(z) - 0.5 / (deals * error), 0))
    return Finding(z, None, float(p), total / deals, mean, error)


def share(times: int, deals: int, chance: float) -> Finding:
    """Test whether something happens in the right share of deals."""
    if not deals:
        return Finding(expected=chance)
    error = (chance * (1 - chance) / deals) ** 0.5
    p = float(p_value(times / deals, deals, chance))
    return Finding((times / deals - chance) / error, None, p, times / deals, chance, error)


def fit(counts: Integers, chances: Floats, names: Sequence[str]) -> Finding:
    """Make Pearson's chi-square test of a value that each deal has once."""
    cell = _pool(counts.sum() * chances)
    observed, expected = np.bincount(cell, counts), np.bincount(cell, counts.sum() * chances)
    if len(expected) < 2:
        return Finding()
    finding = _chi_square(((observed - expected) ** 2 / expected).sum(), len(expected) - 1)
    return _with_furthest(finding, observed, expected, cell, names)


def share_of_shapes(
    counts: Integers, hit: NDArray[np.bool_], among: NDArray[np.bool_] | Integers
) -> Finding:
    """Test whether the right share of cases are hits, given counts of shapes, four to a deal.

    `hit` and `among` say how many hits and how many cases each shape makes.
    """
    deals, chances = counts.sum() / 4, shape_chances()
    chance = float(hit @ chances / (among @ chances))
    expected_cases, cases = 4 * deals * (among @ chances), int(among @ counts)
    observed = float(hit @ counts) / cases if cases else None
    if expected_cases * min(chance, 1 - chance) < FEWEST_EXPECTED or not cases:
        return Finding(observed=observed, expected=chance)
    surplus = hit - chance * among
    deviation = float(np.sqrt(deals * _covariance(surplus[:, None])[0, 0]))
    z = float(surplus @ counts) / deviation
    p = _two_sided_p(max(abs(z) - 0.5 / deviation, 0))
    return Finding(z, None, p, observed, chance, float(deviation / expected_cases))


def fit_of_shapes(counts: Integers, kinds: Integers, names: Sequence[str]) -> Finding:
    """Make Wald's test that each kind of shape is as common as is due, with four to a deal."""
    due = counts.sum() * shape_chances()
    cell = _pool(np.bincount(kinds, due).astype(np.float64))
    if not cell.any():
        return Finding()
    member = (cell[kinds, None] == np.arange(cell.max() + 1)).astype(float)
    observed, expected = counts @ member, due @ member
    surplus = (observed - expected)[:-1]  # The last cell only holds the rest.
    covariance = counts.sum() / 4 * _covariance(member[:, :-1])
    finding = _chi_square(surplus @ np.linalg.solve(covariance, surplus), len(surplus))
    return _with_furthest(finding, observed, expected, cell, names)


def spread_of_cards(held: Integers, deals: int) -> Finding:
    """Test whether groups of cards, counted by (seat, group), went to the four seats alike."""
    expected = held.sum(axis=0) / 4
    if deals < 2 or expected.min() < FEWEST_EXPECTED / 2:
        return Finding()
    # Every hand gets exactly 13 cards, which makes Pearson's sum 52/51 of a chi-square.
    pearson = ((held - expected) ** 2 / expected).sum()
    return _chi_square(pearson * 51 / 52, 3 * (len(expected) - 1))


def design_effects(member: Floats) -> Floats:
    """Return how much pooling a deal's four shapes swells the variance of each class's share.

    `member` is the number of cases that each shape adds, by (shape, class).
    """
    due = shape_chances() @ member
    chances = due / due.sum()
    surplus = member - chances * member.sum(axis=1, keepdims=True)
    return np.asarray(_covariance(surplus).diagonal() / (4 * due * (1 - chances)))


def _covariance(scores: Floats) -> Floats:
    """Return the covariance of scores by (shape, score), each summed over a deal's four shapes."""
    chances = shape_chances()
    centred = scores - chances @ scores
    return np.asarray(4 * (centred.T * chances) @ centred + 12 * centred.T @ two_shapes() @ centred)


def _pool(expected: Floats) -> NDArray[np.intp]:
    """Return the cell that each value falls in, when neighbours are joined until none is sparse."""
    cells, cell, gathered = [], 0, 0.0
    for count in expected:
        cells.append(cell)
        gathered += count
        if gathered >= FEWEST_EXPECTED:
            cell, gathered = cell + 1, 0.0
    return np.minimum(cells, max(cell - 1, 0))


def _with_furthest(
    finding: Finding, observed: ArrayLike, expected: ArrayLike, cell: Integers, names: Sequence[str]
) -> Finding:
    seen, due = np.divide(observed, np.sum(observed)), np.divide(expected, np.sum(expected))
    worst = ((seen - due) ** 2 / due).argmax()
    first, *others = (names[value] for value in np.flatnonzero(cell == worst).tolist())
    return replace(
        finding,
        observed=float(seen[worst]),
        expected=float(due[worst]),
        furthest=f"{first} to {others[-1]}" if others else first,
    )


def _chi_square(statistic: float, df: int) -> Finding:
    return Finding(float(statistic), df, float(scipy.special.chdtrc(df, statistic)))


def _two_sided_p(z: float) -> float:
    return float(2 * scipy.special.ndtr(-z))
