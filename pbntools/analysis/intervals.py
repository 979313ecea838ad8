"""Intervals and tests for proportions, when one deal may have been played at many tables.

Cases from the same deal tend to agree, so they are worth fewer independent cases: the effective
size. Intervals and tests are exact binomial ones on that size.
"""

import threading
from importlib import import_module
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]

ALPHA = 0.05


def load_in_background() -> None:
    """Start to import SciPy, which takes a seventh of the time of `splits` on an archive."""
    threading.Thread(target=import_module, args=["scipy.special"]).start()


def effective_size(deals: Integers, outcomes: Integers | NDArray[np.bool_]) -> float:
    """Return how many independent cases these are worth, given each one's deal and class.

    Classes are small whole numbers from 0. One size serves them all, so an empty class has one.
    """
    numbered = np.unique(deals, return_inverse=True)[1]
    return float(effective_sizes(numbered, outcomes.astype(int), np.zeros_like(numbered), 1)[0])


def effective_sizes(deals: Integers, outcomes: Integers, groups: Integers, count: int) -> Floats:
    """Return the effective size of each of `count` groups. Deals are numbered from 0.

    The design effect is 1 + r × (pairs of cases that share a deal) / cases, where r compares how
    often such pairs disagree with how often pairs from different deals do. Where the data cannot
    tell r it is 1, so that a deal counts once however often it was played.
    """
    classes = int(outcomes.max(initial=0)) + 1
    totals = tabulate(groups, outcomes, (count, classes)).astype(np.float64)
    cases = totals.sum(axis=1)

    def pairs_alike(keys: Integers) -> Floats:
        """Count, for each group, its ordered pairs of cases that have the same key."""
        ordered = np.sort(keys * count + groups)
        found, others = np.unique(ordered[1:][ordered[1:] == ordered[:-1]], return_counts=True)
        return np.bincount(found % count, others * (others + 1), count).astype(np.float64)

    narrow = np.min_scalar_type(-(int(deals.max(initial=0)) + 2) * classes * count)  # Sorts faster.
    pairs = pairs_alike(deals.astype(narrow))
    agreeing = pairs_alike(deals.astype(narrow) * classes + outcomes)
    disagreeing = pairs - agreeing
    strangers = cases * (cases - 1) - pairs
    strangers_disagreeing = cases**2 - (totals**2).sum(axis=1) - disagreeing
    likeness = 1 - ratio(disagreeing * strangers, pairs * strangers_disagreeing, otherwise=0)
    return ratio(cases**2, cases + likeness.clip(0, 1) * pairs, otherwise=0)


def interval(proportion: ArrayLike, size: ArrayLike, alpha: float = ALPHA) -> tuple[Floats, Floats]:
    """Return the Clopper-Pearson interval of proportions seen in `size` (effective) cases."""
    hits, misses = _counts(proportion, size)
    low = np.where(hits > 0, scipy.special.betaincinv(hits, misses + 1, alpha / 2), 0.0)
    high = np.where(misses > 0, scipy.special.betaincinv(hits + 1, misses, 1 - alpha / 2), 1.0)
    return low, high


def p_value(proportion: ArrayLike, size: ArrayLike, chance: ArrayLike) -> Floats:
    """Return twice the smaller binomial tail: under 5% just if the interval excludes `chance`."""
    hits, misses = _counts(proportion, size)
    chances = np.asarray(chance, dtype=np.float64)
    at_most = np.where(misses > 0, scipy.special.betainc(misses, hits + 1, 1 - chances), 1.0)
    at_least = np.where(hits > 0, scipy.special.betainc(hits, misses + 1, chances), 1.0)
    return np.asarray(np.minimum(1.0, 2 * np.minimum(at_most, at_least)))


def holm(p_values: ArrayLike, family: ArrayLike | None = None) -> Floats:
    """Return p-values with Holm's correction for a `family` of tests, by default just these.

    A NaN does not count as a test, and stays NaN.
    """
    given = np.asarray(p_values, dtype=np.float64)
    tests = given if family is None else np.asarray(family, dtype=np.float64)
    tests = np.sort(tests[~np.isnan(tests)])
    adjusted = np.maximum.accumulate(tests * np.arange(len(tests), 0, -1)).clip(max=1)
    return np.append(adjusted, np.nan)[tests.searchsorted(given)]


def is_significant(p_value: float | None) -> bool:
    return p_value is not None and p_value < ALPHA


def clustered_shares(deals: Integers, outcomes: Integers, groups: Integers, count: int) -> Floats:
    """Return three rows: each group's share of outcomes that are 1, and its interval's ends."""
    misses, hits = tabulate(groups, outcomes, (count, 2)).T
    shares = ratio(hits, hits + misses)
    ends = interval(shares, effective_sizes(deals, outcomes, groups, count))
    return np.where(np.isnan(shares), np.nan, [shares, *ends])


class ClusterSums(NamedTuple):
    """For each group, sums over its deals of their totals and their numbers of cases.

    They give a mean and its cluster-robust error. Those of parts that share no deal can be added.
    """

    clusters: Floats  # The deals that have a case.
    total: Floats
    cases: Floats
    total_squares: Floats
    products: Floats  # Of a deal's total and its number of cases.
    case_squares: Floats

    @classmethod
    def of_shares(cls, groups: Integers, deals: Integers, count: int) -> "ClusterSums":
        """Return the sums for each group's share of all the cases. Both are numbered from 0."""
        sizes = np.bincount(deals).astype(np.float64)
        cells, totals = np.unique(deals * count + groups, return_counts=True)
        deal_of, group_of = np.divmod(cells, count)
        total, squares, products = (
            np.bincount(group_of, totals * factor, count).astype(np.float64)
            for factor in (1, totals, sizes[deal_of])
        )
        clusters, cases, case_squares = np.full(
            (count, 3), [len(sizes), len(deals), sizes @ sizes]
        ).T
        return cls(clusters, total, cases, squares, products, case_squares)

    def mean(self) -> Floats:
        """Return three rows: the means, and the ends of Student's interval. It needs two deals."""
        means, variances = self._estimate()
        margins = student(self.clusters) * np.sqrt(variances)
        return np.array([means, means - margins, means + margins])

    def share(self) -> Floats:
        """Do the same for proportions, by Korn and Graubard's method, which holds near 0 and 1."""
        shares, variances = self._estimate()
        sizes = ratio(shares * (1 - shares), variances, otherwise=np.inf)
        sizes *= (student(self.cases) / student(self.clusters)) ** 2
        # Where all the cases agree, nothing shows that those of one deal are worth more than one.
        sizes = np.where((shares == 0) | (shares == 1), self.clusters, sizes.clip(max=self.cases))
        return np.array([shares, *np.where(self.clusters > 1, interval(shares, sizes), np.nan)])

    def _estimate(self) -> tuple[Floats, Floats]:
        means = ratio(self.total, self.cases)
        squares = self.total_squares - 2 * means * self.products + means**2 * self.case_squares
        spread = ratio(squares.clip(min=0) * self.clusters, self.clusters - 1)
        return means, ratio(spread, self.cases**2)


def student(sizes: Floats) -> Floats:
    """Return how many standard errors make half an interval, in samples of these sizes."""
    return np.asarray(scipy.special.stdtrit(np.maximum(sizes - 1, 1), 1 - ALPHA / 2))


def against_theory(observed: Floats, size: ArrayLike, chances: Floats) -> dict[str, Floats]:
    """Return the columns that set proportions beside their exact chances. NaN stays NaN."""
    low, high = np.where(np.isnan(observed), np.nan, interval(observed, size))
    p_values = np.where(np.isnan(observed), np.nan, p_value(observed, size, chances))
    tests = {"p_value": p_values, "p_adjusted": holm(p_values)}
    return {"deviation": observed - chances, "low": low, "high": high, **tests}


def tabulate(rows: Integers, columns: Integers, shape: tuple[int, int]) -> NDArray[np.intp]:
    """Count the cases that fall in each row and column."""
    cells = columns if shape[0] == 1 else rows.astype(np.intp) * shape[1] + columns
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)


def ratio(top: ArrayLike, bottom: ArrayLike, *, otherwise: float = np.nan) -> Floats:
    """Return a quotient, or `otherwise` where there is nothing to divide by."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(np.asarray(bottom) > 0, np.divide(top, bottom), otherwise)


def _counts(proportion: ArrayLike, size: ArrayLike) -> tuple[Floats, Floats]:
    share, cases = np.asarray(proportion, dtype=np.float64), np.asarray(size, dtype=np.float64)
    return share * cases, (1 - share) * cases
