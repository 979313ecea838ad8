"""Who can open the bidding: the nine events of Rachel Silverman's "The Bridge Gods"."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import comb
from typing import ClassVar, Literal, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Answer
from pbntools.analysis.distinct_deals import DistinctDeals, checked_seat, distinct_deals
from pbntools.analysis.intervals import against_theory, interval, ratio
from pbntools.bridge.cards import HCP, LENGTH, Holdings
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, seat_name
from pbntools.core.arguments import one_of, whole_number
from pbntools.core.records import Records
from pbntools.core.seeds import generator, seed_or_new
from pbntools.dealing.dealer import deal
from pbntools.exact.openings import DISTRIBUTION_POINTS, none_opens
from pbntools.options.table import Filters
from pbntools.query.selection import Selection

Happens = NDArray[np.bool_]

_DEALS_PLOTTED = 10_000


@dataclass(frozen=True)
class _Openers:
    """Who can open, deal by deal."""

    me: Happens
    partner: Happens
    we: Happens
    they: Happens


@dataclass(frozen=True)
class _Event:
    name: str
    happens: Callable[[_Openers], Happens]
    given: Callable[[_Openers], Happens] = lambda can: np.ones_like(can.me)


_EVENTS = (
    _Event("Our side can open", lambda can: can.we),
    _Event("Their side can open", lambda can: can.they),
    _Event("I can open", lambda can: can.me),
    _Event("Both partner and I can open", lambda can: can.me & can.partner),
    _Event("Nobody can open", lambda can: ~can.we & ~can.they),
    _Event("Both sides can open", lambda can: can.we & can.they),
    _Event("Partner can open, given I cannot", lambda can: can.partner, lambda can: ~can.me),
    _Event("Their side can open, given I cannot", lambda can: can.they, lambda can: ~can.me),
    _Event("Their side can open, given ours cannot", lambda can: can.they, lambda can: ~can.we),
)


@dataclass(frozen=True, kw_only=True)
class OpeningsAnswer(Answer):
    """The chances of who can open the bidding."""

    kind: ClassVar[Literal["openings"]] = "openings"
    marks = ("event", "probability", "method", "threshold", "count")
    texts = ("whose",)
    alike, key = ("threshold", "count", "method"), "event"

    seed: int = 0  # It chooses the random deals that the page plots.

    def settling(self) -> pl.DataFrame:
        """Return each event's estimate, as more and more random deals are dealt."""
        threshold, count = self.frame.select("threshold", "count").row(0)
        outcomes = _outcomes(_opens(deal(_DEALS_PLOTTED, generator(self.seed)), threshold, count))
        so_far = np.unique(np.geomspace(10, _DEALS_PLOTTED, 60).round().astype(int))
        times, cases = outcomes.cumsum(axis=2)[..., so_far - 1].reshape(2, -1)
        estimate = ratio(times, cases)
        low, high = interval(estimate, cases)
        return pl.DataFrame(
            {
                "event": np.repeat([event.name for event in _EVENTS], len(so_far)),
                "deals": np.tile(so_far, len(_EVENTS)),
                "probability": estimate,
                "low": low,
                "high": high,
            }
        )


def openings(
    records: Records | None = None,
    *,
    threshold: int = 13,
    count: str = "shortness",
    seat: str | None = None,
    seed: int | None = None,
    **filters: Unpack[Filters],
) -> OpeningsAnswer:
    """Return the chances of nine events, such as that our side holds an opening hand.

    A hand opens with `threshold` points. `count` is what is added to the high cards: `shortness`
    (3, 2, 1 for a void, singleton, doubleton), `length` (1 for each card past a suit's fourth) or
    nothing (`hcp`). The chances are exact. Given records, they are observed in the distinct deals,
    with the exact ones as `expected`; "I" am South, or `seat`, or the `player`. `seed` chooses
    the random deals that the page plots, and the chances owe nothing to it.

    >>> import pbntools, polars as pl
    >>> pbntools.openings().select("event", pl.col("probability").round(8), "method").row(0)
    ('Our side can open', 0.69810735, 'exact')
    """
    threshold = whole_number(threshold, "The threshold", least=1, most=40)
    count = one_of(count, "The count", DISTRIBUTION_POINTS)
    selection = Selection.checked(filters)
    sitting = checked_seat(seat, selection, records)
    dealt = None
    if records is not None:
        dealt = distinct_deals(selection.apply(records), selection, seat=sitting)
    whose = selection.player or seat_name(SOUTH if sitting is None else sitting)
    chances = _chances(threshold, count, dealt, whose)
    return OpeningsAnswer(chances, selection, seed=seed_or_new(seed or 0))


def _chances(threshold: int, count: str, dealt: DistinctDeals | None, whose: str) -> pl.DataFrame:
    exact = _exact(threshold, count)
    events = pl.DataFrame({"event": [event.name for event in _EVENTS]})
    rules = {"threshold": pl.lit(threshold, pl.Int64), "count": pl.lit(count)}
    if dealt is None:
        return events.with_columns(
            probability=exact, low=exact, high=exact, method=pl.lit("exact"), **rules
        )

    times, cases = sum(
        (_outcomes(_opens(deals, threshold, count)).sum(axis=2) for deals in dealt.batches()),
        start=np.zeros((2, len(_EVENTS)), dtype=np.int64),
    )
    observed = ratio(times, cases)
    compared = against_theory(observed, cases, exact.to_numpy())
    return events.with_columns(
        probability=observed,
        low=compared.pop("low"),
        high=compared.pop("high"),
        method=pl.lit("observed"),
        **rules,
        expected=exact,
        **compared,
        times=times,
        cases=cases,
        deals=pl.lit(len(dealt), pl.Int64),
        records=pl.lit(dealt.records, pl.Int64),
        whose=pl.lit(whose),
    ).fill_nan(None)


def _opens(deals: Holdings, threshold: int, count: str) -> Happens:
    """Return whether each hand opens, by (deal, seat)."""
    points = HCP + np.array(DISTRIBUTION_POINTS[count], dtype=np.int8)[LENGTH]
    return np.asarray(points[deals].sum(axis=2) >= threshold)


def _outcomes(opens: Happens) -> Happens:
    """Return whether each event happened, and whether it was in question, by (event, deal)."""
    can = _Openers(
        me=opens[:, SOUTH],
        partner=opens[:, NORTH],
        we=opens[:, SOUTH] | opens[:, NORTH],
        they=opens[:, EAST] | opens[:, WEST],
    )
    given = np.array([event.given(can) for event in _EVENTS])
    return np.array([given & [event.happens(can) for event in _EVENTS], given])


def _exact(threshold: int, count: str) -> pl.Series:
    """Return each event's chance, or null where what is given cannot happen."""
    none_of = none_opens(threshold, count)

    def just_these(openers: int) -> Fraction:
        """Return the chance that only these hands open, by inclusion and exclusion."""
        terms = (
            (-1) ** k * comb(openers, k) * none_of[4 - openers + k] for k in range(openers + 1)
        )
        return sum(terms, Fraction(0))

    tables = np.array(list(product([False, True], repeat=4)))
    chances = np.array([just_these(openers) for openers in tables.sum(axis=1).tolist()])
    happens, given = _outcomes(tables) @ chances
    return pl.Series(
        [float(both / only) if only else None for both, only in zip(happens, given, strict=True)],
        dtype=pl.Float64,
    )
