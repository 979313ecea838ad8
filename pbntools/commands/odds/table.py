"""The exact distribution of points or shape, beside the one in some records."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar, Literal, Unpack

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Answer
from pbntools.analysis.distinct_deals import DistinctDeals, checked_seat, distinct_deals
from pbntools.analysis.intervals import against_theory, ratio, tabulate
from pbntools.bridge.cards import LENGTH, Holdings, points
from pbntools.bridge.seats import NORTH, SIDE_NAMES, SOUTH, seat_name, side
from pbntools.core.arguments import one_of
from pbntools.core.records import Records
from pbntools.exact import distributions as exact
from pbntools.exact.hands import shape_index
from pbntools.options.table import Filters
from pbntools.query.selection import Selection


@dataclass(frozen=True)
class _Measure:
    chances: Callable[[], Mapping[Any, Fraction]]
    rows: Callable[[Holdings], NDArray[np.integer]]  # The row that each case falls in.
    of_a_side: bool = False


_SHORTEST_FIT = 7
_TABLES = {
    "hcp": _Measure(exact.high_card_points, points),
    "side-hcp": _Measure(
        lambda: exact.high_card_points(26), lambda pair: points(pair).sum(axis=1), of_a_side=True
    ),
    "length": _Measure(exact.suit_length, lambda hands: LENGTH[hands]),
    "pattern": _Measure(
        exact.hand_patterns, lambda hands: exact.pattern_of_shape()[shape_index(LENGTH[hands])]
    ),
    "fit": _Measure(
        exact.best_fit,
        lambda pair: LENGTH[pair].sum(axis=1).max(axis=1) - _SHORTEST_FIT,
        of_a_side=True,
    ),
}


@dataclass(frozen=True, kw_only=True)
class DistributionAnswer(Answer):
    """An exact distribution, with the observed one if records were given."""

    kind: ClassVar[Literal["distribution"]] = "distribution"
    marks = ("table", "value", "probability", "fraction")
    alike, key = ("table",), "value"


def distribution(
    table: str,
    records: Records | None = None,
    *,
    seat: str | None = None,
    **filters: Unpack[Filters],
) -> DistributionAnswer:
    """Return the chance of each `value` of `hcp`, `side-hcp`, `length`, `pattern` or `fit`.

    Given records, what was `observed` stands beside it, with each distinct deal counted once:
    in all four hands, or for North-South. `seat` or `player` looks at one hand, or its side.

    >>> import pbntools, polars as pl
    >>> pbntools.distribution("pattern").select("value", pl.col("probability").round(6)).row(0)
    ('4-4-3-2', 0.215512)
    """
    table = one_of(table, "The table", _TABLES)
    selection = Selection.checked(filters)
    sitting = checked_seat(seat, selection, records)
    chances = _TABLES[table].chances()
    odds = pl.DataFrame(
        {
            "table": table,
            "value": list(chances),
            "probability": [float(chance) for chance in chances.values()],
            "fraction": [str(chance) for chance in chances.values()],
        }
    )
    if table != "pattern":
        odds = odds.with_columns(
            at_most=pl.Series(float(sum(chances[v] for v in chances if v <= x)) for x in chances),
            at_least=pl.Series(float(sum(chances[v] for v in chances if v >= x)) for x in chances),
        )
    if records is None:
        return DistributionAnswer(odds)

    whose, seats = _whose(_TABLES[table], sitting, selection.player)
    dealt = distinct_deals(selection.apply(records), selection, seat=sitting)
    observed = _observe(dealt, _TABLES[table], seats, odds["probability"].to_numpy())
    return DistributionAnswer(odds.with_columns(whose=pl.lit(whose)).hstack(observed), selection)


def _whose(table: _Measure, seat: int | None, player: str | None) -> tuple[str, list[int]]:
    """Return the hands to look at, in words and as seats once the player is turned to South."""
    if table.of_a_side:
        return f"{player}'s side" if player else SIDE_NAMES[side(seat or NORTH)], [NORTH, SOUTH]
    if player or seat is not None:
        return player or seat_name(seat or NORTH), [SOUTH]
    return "all four hands", list(range(4))


def _observe(
    dealt: DistinctDeals, table: _Measure, seats: list[int], chances: NDArray[np.float64]
) -> pl.DataFrame:
    counts, squares = np.zeros((2, len(chances)), dtype=np.int64)
    for deals in dealt.batches():
        rows = table.rows(deals[:, seats]).reshape(len(deals), -1)
        deal_of_case = np.arange(len(deals)).repeat(rows.shape[1])
        in_each_deal = tabulate(deal_of_case, rows.ravel(), (len(deals), len(chances)))
        counts += in_each_deal.sum(axis=0)
        squares += (in_each_deal**2).sum(axis=0)
    cases = int(counts.sum())
    observed = ratio(counts, cases)

    # The hands of a deal are not independent: one void makes another likelier. So each row's
    # design effect comes from how its count varies from deal to deal.
    spread = squares - ratio(counts.astype(float) ** 2, len(dealt))
    design_effect = ratio(spread, counts * (1 - observed), otherwise=1).clip(min=1)
    counted = {"count": counts, "cases": cases, "deals": len(dealt), "records": dealt.records}
    compared = against_theory(observed, cases / design_effect, chances)
    return pl.DataFrame({**counted, "observed": observed, **compared}).fill_nan(None)
