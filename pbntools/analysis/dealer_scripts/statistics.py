"""A script's averages and frequencies: from its deals, or counted exactly."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import polars as pl
import scipy

from pbntools.analysis.intervals import ALPHA, Floats, interval
from pbntools.core.notes import warn
from pbntools.dealing.constrained import impossible
from pbntools.exact.card_groups import TooManyCases
from pbntools.exact.deal_counter import DealCounter
from pbntools.query.conditions import Condition, Count, Value
from pbntools.query.script import Average, Script, Statistic, numbers
from pbntools.query.where import value_of

COLUMNS = pl.Schema(
    {
        "action": pl.Int64(),
        **dict.fromkeys(
            ("kind", "label", "expression", "value", "second_expression", "second_value"),
            pl.String(),
        ),
        "count": pl.Int64(),
        **dict.fromkeys(("probability", "mean", "low", "high"), pl.Float64()),
        "method": pl.String(),
        "deals": pl.Int64(),
    }
)


class Sums:
    """Running sums: a frequency's weight by cell, or an average's weight, total and squares."""

    def __init__(self, statistic: Statistic) -> None:
        self.statistic, self.offered = statistic, 0.0
        axes = () if isinstance(statistic, Average) else statistic.axes
        self.sums = np.zeros([len(axis.labels) for axis in axes] or 3)

    def add_deals(self, block: pl.DataFrame) -> None:
        self.add(lambda number: value_of(number, block), np.ones(block.height))

    def add(self, value: Callable[[Condition], Value], weights: Floats) -> None:
        self.offered += weights.sum()
        values = [value(number) for number in numbers(self.statistic)]
        for each in values:
            weights = weights if each.known is None else weights * each.known
        spread = [np.broadcast_to(each.numbers, weights.shape).ravel() for each in values]
        weights = weights.ravel()
        if isinstance(self.statistic, Average):
            amounts = weights * spread[0]
            self.sums += weights.sum(), amounts.sum(), (amounts * spread[0]).sum()
            return
        cells = np.zeros(len(weights), dtype=np.intp)
        for axis, amounts in zip(self.statistic.axes, spread, strict=True):
            under, over = axis.low - 1, axis.high + 1
            cells = cells * (over - under + 1) + amounts.astype(np.intp).clip(under, over) - under
        self.sums += np.bincount(cells, weights, self.sums.size).reshape(self.sums.shape)

    @property
    def weight(self) -> float:
        return float(self.sums[0] if isinstance(self.statistic, Average) else self.sums.sum())

    @property
    def mean(self) -> float | None:
        return float(self.sums[1] / self.weight) if self.weight else None

    def warn_of_gaps(self) -> None:
        if self.weight < self.offered * (1 - 1e-9):
            warn(
                f"On {100 * (1 - self.weight / self.offered):.3g}% of the deals, "
                f"{numbers(self.statistic)[0].text:.60} has no value, as when it divides by zero. "
                "They are left out of it."
            )


def counted_exactly(statistic: Statistic, script: Script) -> Sums | None:
    """Return sums weighted by exact chances, or None if there are too many cases to count."""
    asked = [script.condition, *numbers(statistic)]
    if not all(condition.is_about_counts for condition in asked):
        return None
    facts = [fact for condition in asked for fact in condition.facts if isinstance(fact, Count)]
    with suppress(TooManyCases):
        counter = DealCounter(facts, script.predealt, steps=sum(map(len, asked)))
        sums = Sums(statistic)
        ways, other_ways = (half.ways.astype(np.float64) for half in counter.halves)
        everything = 0.0
        for grid in counter.grids():
            deals = np.outer(ways[grid.rows], other_ways[grid.columns])
            everything += deals.sum()
            fits = script.condition.evaluate(grid.read).true()
            sums.add(partial(Condition.evaluate, read=grid.read), deals * fits)
        if not sums.offered:
            raise impossible(script.predealt)
        sums.sums, sums.offered = sums.sums / everything, sums.offered / everything
        return sums
    return None


def rows(sums: Sums, *, is_exact: bool) -> Iterator[dict[str, Any]]:
    statistic, deals = sums.statistic, None if is_exact else round(sums.weight)
    common = {"label": statistic.label, "method": "exact" if is_exact else "simulated"}
    texts = (number.text for number in numbers(statistic))
    common |= dict(zip(("expression", "second_expression"), texts, strict=False))
    if isinstance(statistic, Average):
        yield common | {"kind": "average", "deals": deals} | _average(sums, deals)
        return
    cells = product(*(axis.labels for axis in statistic.axes))
    for labels, figures in zip(cells, shares(sums.sums.ravel(), sums.weight, deals), strict=True):
        values = dict(zip(("value", "second_value"), labels, strict=False))
        yield common | {"kind": "frequency"} | values | figures


def shares(weights: Floats, whole: float, deals: int | None) -> list[dict[str, Any]]:
    """Return each weight as a chance, which is exact unless they are counts of some `deals`."""
    if not whole:
        return [{"count": deals, "deals": deals}] * len(weights)
    chances = weights / whole
    low, high = interval(chances, deals) if deals else (chances, chances)
    counts = weights.astype(np.int64) if deals else None
    columns = {"count": counts, "probability": chances, "low": low, "high": high, "deals": deals}
    return pl.DataFrame(columns).to_dicts()


def _average(sums: Sums, deals: int | None) -> dict[str, Any]:
    if (mean := sums.mean) is None or deals == 1:
        return {"mean": mean}
    margin = 0.0
    if deals:
        variance = max(sums.sums[2] / deals - mean**2, 0) / (deals - 1)
        margin = variance**0.5 * scipy.special.stdtrit(deals - 1, 1 - ALPHA / 2)
    return {"mean": mean, "low": mean - margin, "high": mean + margin}
