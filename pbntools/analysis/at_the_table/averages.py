"""Means by group, with intervals that allow for a deal played at many tables."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.intervals import Floats, Integers, clustered_shares, ratio, student

Arrays = dict[str, NDArray[Any]]


class Averages:
    """Takes means by group, of cases that each have a group and a deal, both numbered from 0."""

    def __init__(self, groups: Integers, deals: Integers, count: int = 0) -> None:
        self._groups, self._deals = groups, deals
        self.count = max(count, int(groups.max(initial=-1)) + 1)  # Some groups may be empty.
        keys = pl.Series(groups.astype(np.int64) * (int(deals.max(initial=0)) + 1) + deals)
        self._clusters = keys.rank("dense").to_numpy().astype(np.intp) - 1
        self._group_of = np.zeros(len(np.bincount(self._clusters)), dtype=np.intp)
        self._group_of[self._clusters] = groups

    def cases(self, values: pl.Series) -> Integers:
        """Count the values of each group that are not null."""
        return np.bincount(self._groups[values.is_not_null().to_numpy()], minlength=self.count)

    def deals(self, values: pl.Series) -> Integers:
        """Count the deals of each group on which some value is not null."""
        is_known = np.zeros(len(self._group_of), dtype=bool)
        is_known[self._clusters[values.is_not_null().to_numpy()]] = True
        return np.bincount(self._group_of[is_known], minlength=self.count)

    def mean(self, name: str, values: pl.Series) -> Arrays:
        """Return means with Student's interval on the cluster-robust error. It needs two deals."""
        size, known = len(self._group_of), values.is_not_null().to_numpy()
        cases = np.bincount(self._clusters, known, size)
        sums = np.bincount(self._clusters, values.cast(pl.Float64).fill_null(0).to_numpy(), size)
        total, deals = self._by_group(cases), self._by_group(cases > 0)
        means = ratio(self._by_group(sums), total)
        squares = self._by_group((sums - np.nan_to_num(means)[self._group_of] * cases) ** 2)
        margins = student(deals) * ratio(np.sqrt(ratio(squares * deals, deals - 1)), total)
        return {name: means, f"{name}_low": means - margins, f"{name}_high": means + margins}

    def share(self, names: tuple[str, str, str], happened: pl.Series) -> Arrays:
        """Return a proportion and the ends of its interval, under these names."""
        known = happened.is_not_null().to_numpy()
        groups, outcomes = self._groups[known], happened.drop_nulls().to_numpy().astype(int)
        shares = clustered_shares(self._deals[known], outcomes, groups, self.count)
        return dict(zip(names, shares, strict=True))

    def _by_group(self, by_cluster: NDArray[Any]) -> Floats:
        return np.bincount(self._group_of, by_cluster, self.count).astype(np.float64)
