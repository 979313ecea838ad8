"""Whether groups differ, when the same deal may be in several of them."""

from dataclasses import dataclass

import numpy as np

from pbntools.analysis.intervals import Floats, Integers, ratio, starts, tabulate


@dataclass(frozen=True)
class Cases:
    """Cases in order of deal, and within a deal in order of group."""

    deal: Integers
    group: Integers
    outcome: Integers


def against_the_rest(cases: Cases, sizes: Floats, classes: int) -> tuple[Floats, Floats]:
    """By (group, class): its proportion less that of all other groups, and the p-value of that.

    `sizes` are the groups' effective sizes. Each deal adds one term to the difference, wherever it
    was played, so a deal that both sides hold cancels. The variance is the larger of what those
    terms show and what the pooled proportion implies: a rare split makes either one too small.
    """
    from scipy.special import ndtr

    groups = len(sizes)
    counts = tabulate(cases.group, cases.outcome, (groups, classes))
    ours = counts.sum(axis=1)
    theirs = ours.sum() - ours
    difference = ratio(counts, ours[:, None]) - ratio(counts.sum(axis=0) - counts, theirs[:, None])

    # A cluster is one group's cases of one deal.
    firsts = np.flatnonzero(starts(cases.deal, cases.group))
    group, deal = cases.group[firsts], np.cumsum(starts(cases.deal[firsts])) - 1
    our_weight, their_weight = ratio(1, ours, otherwise=0), ratio(1, theirs, otherwise=0)

    def spread(here: Floats) -> Floats:
        """Each group's sum, over deals, of (its mean's term - the rest's mean's term) squared."""
        whole = np.bincount(deal, here)
        squares, shared = np.bincount(group, here**2, groups), here * whole[deal]
        both = our_weight + their_weight
        return np.asarray(
            both**2 * squares
            - 2 * both * their_weight * np.bincount(group, shared, groups)
            + their_weight**2 * (whole**2).sum()
        )

    members = np.diff(firsts, append=len(cases.deal)).astype(np.float64)
    # Cases of one deal need not agree: the effective size says how far they do.
    agreement = ratio(ours**2, sizes * np.bincount(group, members**2, groups), otherwise=0)
    per_unit = spread(members) * agreement

    variance = np.empty((groups, classes))
    for outcome, pooled in enumerate(counts.sum(axis=0) / ours.sum()):
        hits = np.add.reduceat(cases.outcome == outcome, firsts, dtype=np.int32)
        shown = spread(hits - pooled * members)
        variance[:, outcome] = np.maximum(shown, pooled * (1 - pooled) * per_unit)
    # Identical groups leave only rounding error in both.
    score = np.where(variance > 1e-18, ratio(np.abs(difference), np.sqrt(variance.clip(min=0))), 0)
    return difference, np.where(np.isnan(difference), np.nan, 2 * ndtr(-score))


def against(ours: Cases, size: float, theirs: Cases, classes: int) -> tuple[Floats, Floats]:
    """The same for two sets of cases, whatever their groups. `size` is our effective size."""
    deal = np.concatenate([ours.deal, theirs.deal])
    order = np.argsort(deal, kind="stable")
    side = (order >= len(ours.deal)).astype(np.int8)
    both = Cases(deal[order], side, np.concatenate([ours.outcome, theirs.outcome])[order])
    difference, p_value = against_the_rest(both, np.array([size, 0]), classes)
    return difference[0], p_value[0]
