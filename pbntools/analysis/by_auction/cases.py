"""Cases, each a suit of a record, and whether groups of them differ though they share deals."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from pbntools.analysis.intervals import Floats, Integers, effective_sizes, ratio, tabulate


@dataclass(frozen=True)
class Cases:
    """Suits in which the defenders hold `missing` cards, in any order."""

    missing: int
    groups: int
    deal: Integers
    group: Integers
    lho: Integers  # How many of the cards LHO holds.

    def counts(self) -> Integers:
        """Count the cases by (group, LHO's cards)."""
        return tabulate(self.group, self.lho, (self.groups, self.missing + 1))

    def either_way(self) -> Self:
        """Return the cases by their shorter holding, so that 2-3 and 3-2 are one split."""
        return replace(self, lho=np.minimum(self.lho, self.missing - self.lho))

    def effective_sizes(self) -> Floats:
        """Return each group's effective size. 2-4 and 4-2 on one deal are only one split."""
        return effective_sizes(self.deal, self.either_way().lho, self.group, self.groups)

    def of_group(self, group: int) -> Self:
        ours = self.group == group
        return replace(self, deal=self.deal[ours], group=self.group[ours], lho=self.lho[ours])


def against_the_rest(cases: Cases, sizes: Floats) -> tuple[Floats, Floats]:
    """Return each proportion less the other groups', and its p-value, by (group, LHO's cards).

    `sizes` are the groups' effective sizes. Each deal adds one term to the difference, wherever it
    was played, so a deal that both sides hold cancels. The variance is the larger of what those
    terms show and what the pooled proportion implies: a rare split makes either one too small.
    """
    counts = cases.counts()
    ours = counts.sum(axis=1)
    theirs = ours.sum() - ours
    difference = ratio(counts, ours[:, None]) - ratio(counts.sum(axis=0) - counts, theirs[:, None])

    # A cluster is one group's cases of one deal.
    keys = cases.deal * np.int64(cases.groups) + cases.group
    clusters, cluster, members = np.unique(keys, return_inverse=True, return_counts=True)
    deal, group = np.divmod(clusters, cases.groups)
    our_weight, their_weight = ratio(1, ours, otherwise=0), ratio(1, theirs, otherwise=0)

    def sum_of_squares(terms: Floats | Integers) -> Floats:
        """Sum over the deals the square of a group's term less the rest's, for each group."""
        of_deal, both = np.bincount(deal, terms), our_weight + their_weight
        return np.asarray(
            both**2 * np.bincount(group, terms**2, cases.groups)
            - 2 * both * their_weight * np.bincount(group, terms * of_deal[deal], cases.groups)
            + their_weight**2 * (of_deal**2).sum()
        )

    # Cases of one deal need not agree: the effective size says how far they do.
    agreement = ratio(ours**2, sizes * np.bincount(group, members**2, cases.groups), otherwise=0)
    if_pooled = sum_of_squares(members) * agreement
    variance = np.empty(counts.shape)
    for lho, pooled in enumerate(counts.sum(axis=0) / ours.sum()):
        shown = sum_of_squares(np.bincount(cluster, cases.lho == lho) - pooled * members)
        variance[:, lho] = np.maximum(shown, pooled * (1 - pooled) * if_pooled)
    # Identical groups leave only rounding error in both.
    score = np.where(variance > 1e-18, ratio(np.abs(difference), np.sqrt(variance.clip(min=0))), 0)
    return difference, np.where(np.isnan(difference), np.nan, 2 * scipy.special.ndtr(-score))


def against(ours: Cases, size: float, theirs: Cases) -> tuple[Floats, Floats]:
    """Compare two sets of cases likewise, whatever their groups. `size` is our effective size."""
    both = Cases(
        ours.missing,
        groups=2,
        deal=np.concatenate([ours.deal, theirs.deal]),
        group=np.repeat([0, 1], [len(ours.deal), len(theirs.deal)]),
        lho=np.concatenate([ours.lho, theirs.lho]),
    )
    difference, p_value = against_the_rest(both, np.array([size, 0]))
    return difference[0], p_value[0]
