"""The counts behind the tests of fairness, as shares to plot beside the exact ones."""

from collections.abc import Sequence

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from pbntools.analysis.fair_dealing.fairness import Census, hcp_chances
from pbntools.analysis.fair_dealing.randomness import design_effects
from pbntools.analysis.intervals import Floats, Integers, interval, ratio
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST
from pbntools.exact import distributions as exact
from pbntools.exact.hands import SHAPES


def hcp_shares(census: Census, seat: int) -> pl.DataFrame:
    chances = hcp_chances(13)
    return _shares(range(len(chances)), chances, census.hcp[seat], design_effect=1)


def pattern_shares(census: Census) -> pl.DataFrame:
    names = list(exact.hand_patterns())
    member = exact.pattern_of_shape()[:, None] == np.arange(len(names))
    return _pooled(names, member.astype(np.float64), census.shapes.sum(axis=0))


def split_shares(census: Census, missing: int) -> pl.DataFrame:
    one, partner = SHAPES[:, [NORTH, EAST], None], SHAPES[:, [SOUTH, WEST], None]
    shorter = np.arange(missing // 2, -1, -1)
    member = ((one + partner == missing) & (np.minimum(one, partner) == shorter)).sum(axis=1)
    names = [f"{missing - short}-{short}" for short in shorter]
    return _pooled(names, member.astype(np.float64), census.layouts)


def card_surplus(census: Census) -> Floats:
    """By (seat, suit, rank): how often it was held, in standard errors from one time in four."""
    return np.asarray((census.cards - census.deals / 4) / np.sqrt(census.deals * 3 / 16))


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
