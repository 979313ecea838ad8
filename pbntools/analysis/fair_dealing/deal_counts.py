"""The counts behind the tests of fairness, and their shares to plot beside the exact ones."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from pbntools.analysis.fair_dealing.randomness import design_effects
from pbntools.analysis.intervals import Floats, Integers, interval, ratio
from pbntools.bridge.cards import HOLDS, LENGTH, RANKS, Holdings, points
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST
from pbntools.exact import distributions as exact
from pbntools.exact.hands import POINT_COUNTS, SHAPES, shape_index

Counts = NDArray[np.int64]


@dataclass
class DealCounts:
    """Everything that the tests look at, counted over the deals."""

    deals: int = 0
    with_shortness: int = 0  # Deals with a singleton or void.
    with_freak: int = 0  # Deals in which one hand holds 12 or 13 cards of a suit.
    hcp: Counts = field(default_factory=lambda: np.zeros((4, POINT_COUNTS), np.int64))
    side_hcp: Counts = field(default_factory=lambda: np.zeros(41, np.int64))
    shapes: Counts = field(default_factory=lambda: np.zeros((4, len(SHAPES)), np.int64))
    # A suit's lengths round the table also add up to 13, so they are one of the `SHAPES`.
    layouts: Counts = field(default_factory=lambda: np.zeros(len(SHAPES), np.int64))
    cards: Counts = field(default_factory=lambda: np.zeros((4, 4, len(RANKS)), np.int64))

    def add(self, deals: Holdings) -> None:
        hcp, lengths = points(deals), LENGTH[deals]
        self.deals += len(deals)
        self.with_shortness += int((lengths <= 1).any(axis=(1, 2)).sum())
        self.with_freak += int((lengths >= 12).any(axis=(1, 2)).sum())
        np.add.at(self.side_hcp, hcp[:, NORTH] + hcp[:, SOUTH], 1)
        np.add.at(self.layouts, shape_index(lengths.swapaxes(1, 2)).ravel(), 1)
        for seat in range(4):
            np.add.at(self.hcp[seat], hcp[:, seat], 1)
            np.add.at(self.shapes[seat], shape_index(lengths[:, seat]), 1)
            self.cards[seat] += HOLDS.take(deals[:, seat], axis=0).sum(axis=0)

    def hcp_shares(self, seat: int) -> pl.DataFrame:
        chances = hcp_chances(13)
        return _shares(range(len(chances)), chances, self.hcp[seat], 1)

    def pattern_shares(self) -> pl.DataFrame:
        patterns = list(exact.hand_patterns())
        of_pattern = exact.pattern_of_shape()[:, None] == np.arange(len(patterns))
        return _pooled(patterns, of_pattern.astype(np.float64), self.shapes.sum(axis=0))

    def card_surplus(self) -> Floats:
        """Return how often each (seat, suit, rank) was held, in standard errors from fair."""
        return np.asarray((self.cards - self.deals / 4) / np.sqrt(self.deals * 3 / 16))

    def split_shares(self, missing: int) -> pl.DataFrame:
        one, partner = SHAPES[:, [NORTH, EAST], None], SHAPES[:, [SOUTH, WEST], None]
        shorter = np.arange(missing // 2, -1, -1)
        member = ((one + partner == missing) & (np.minimum(one, partner) == shorter)).sum(axis=1)
        names = [f"{missing - short}-{short}" for short in shorter]
        return _pooled(names, member.astype(np.float64), self.layouts)


@cache
def hcp_chances(cards: int) -> Floats:
    return np.array([float(chance) for chance in exact.high_card_points(cards).values()])


def _pooled(names: Sequence[str], member: Floats, shapes: Integers) -> pl.DataFrame:
    due = exact.shape_chances() @ member
    return _shares(names, due / due.sum(), shapes @ member, design_effects(member))


def _shares(
    values: Sequence[object], chances: Floats, counts: ArrayLike, design_effect: ArrayLike
) -> pl.DataFrame:
    cases = int(np.sum(counts))
    observed = ratio(counts, cases, otherwise=0)
    low, high = interval(observed, cases / np.asarray(design_effect))
    columns = {"probability": chances, "observed": observed, "low": low, "high": high}
    return pl.DataFrame({"value": values, **columns, "cases": cases})
