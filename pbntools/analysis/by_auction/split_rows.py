"""From one pattern's samples to its rows: how each suit split, and what the players held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction.cases import Cases, against, against_the_rest
from pbntools.analysis.by_auction.compact_records import UNKNOWN, Mask, Numbers
from pbntools.analysis.by_auction.pattern_match import SIDE
from pbntools.analysis.by_auction.samples import Sample
from pbntools.analysis.intervals import Floats, clustered_shares, ratio
from pbntools.bridge.seats import LHO, PARTNER, RHO

PLAYERS = {"player": 0, "partner": PARTNER, "lho": LHO, "rho": RHO}
OTHER_GROUPS = "other groups"

# Rows are put together in numpy, since a step in polars costs more than so few rows are worth.
_Columns = dict[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class DataSeries:
    """A sample, and where it came from. Series are compared, and never pooled."""

    sample: Sample
    origin: str
    aggression: str | None = None
    settings: Sequence[str] | None = None  # For each group of a simulation.

    @property
    def name(self) -> str:
        return self.origin if self.aggression is None else f"aggression {self.aggression}"


def split_rows(series: Sequence[DataSeries], missing: Sequence[int]) -> Iterator[pl.DataFrame]:
    """Yield a table for each number missing and series, with a row for each group, suit and split.

    The first series' groups are compared with one another, and later series with the first; but
    a second aggression is compared with the first aggression.
    """
    about_the_auction, about_the_suit = cache(_about_the_auction), cache(_about_the_suit)
    for cards in sorted(missing):
        for number, one in enumerate(series):
            earlier = series[:number]
            reference = next((s for s in earlier if s.aggression), series[0]) if earlier else None
            tables = []
            for suit in [*one.sample.match.suits, SIDE]:
                columns = _splits(one, reference, suit, cards)
                about = about_the_suit(one, suit)
                columns |= {name: about[name][columns["group_index"]] for name in about}
                if (counted := columns["cases"] > 0).any():
                    tables.append(pl.DataFrame({name: columns[name][counted] for name in columns}))
            if tables:
                rows = pl.concat(tables, how="diagonal").sort("group_index", maintain_order=True)
                yield rows.hstack(about_the_auction(one)[rows["group_index"]])


def _splits(series: DataSeries, reference: DataSeries | None, suit: str, missing: int) -> _Columns:
    """Return one suit's rows, in order of group and then of LHO's cards."""
    cases, record = _cases(series.sample, suit, missing)
    counts, sizes = cases.counts(), cases.effective_sizes()
    group_index, lho = np.divmod(np.arange(counts.size), missing + 1)
    columns: _Columns = {
        "group_index": group_index,
        "missing": np.full_like(lho, missing),
        "lho": lho,
        "count": counts,
        "cases": counts.sum(axis=1)[group_index],
        "effective": sizes[group_index],
    }
    for name, makes in series.sample.makes.items():
        cell = cases.group * np.int64(missing + 1) + cases.lho
        columns |= _make_rates(name, makes[record], cases.deal, cell, counts.size)
    if reference or np.count_nonzero(sizes) > 1:
        columns |= _differences(series, reference, suit, cases, sizes)
    return {name: values.ravel() for name, values in columns.items()}


def _cases(sample: Sample, suit: str, missing: int) -> tuple[Cases, Numbers]:
    """Return each such suit in which the defenders hold so many cards, and its record."""
    lho, rho = sample.lengths[LHO], sample.lengths[RHO]
    found = np.flatnonzero(sample.suits(suit) & (lho + rho == missing))
    record = found % len(sample.deal)
    deal, group = sample.deal.take(record), sample.group.take(record)
    return Cases(missing, len(sample.labels), deal, group, lho.take(found)), record


def _differences(
    series: DataSeries, reference: DataSeries | None, suit: str, cases: Cases, sizes: Floats
) -> _Columns:
    labels, present = series.sample.labels, np.flatnonzero(sizes).tolist()
    # With two groups, the test of one against the rest is also the other's.
    is_pair = reference is None and len(present) == 2

    def compared(ours: Cases, theirs: Cases) -> tuple[Floats, Floats]:
        if reference is None:
            difference, p_value = against_the_rest(ours, sizes)
            if is_pair:
                p_value[present] = p_value[present].max(axis=0)
            return difference, p_value
        # Each group stands against its namesake in the reference, or else against all of that.
        difference, p_value = np.full((2, len(labels), cases.missing + 1), np.nan)
        for group in present:
            names, label = reference.sample.labels, labels[group]
            other = theirs.of_group(names.index(label)) if label in names else theirs
            difference[group], p_value[group] = against(ours.of_group(group), sizes[group], other)
        return difference, p_value

    theirs = _cases(reference.sample, suit, cases.missing)[0] if reference else cases
    difference, p_value = compared(cases, theirs)
    group_index = np.indices(difference.shape)[0].ravel()
    columns: _Columns = {
        "difference": difference.ravel(),
        "difference_p_value": p_value.ravel(),
        "is_repeated_test": np.isin(group_index, present[1:] if is_pair else []),
    }
    if cases.missing % 2:
        _, either_way = compared(cases.either_way(), theirs.either_way())
        columns["either_way_difference_p"] = either_way[group_index, cases.missing // 2]
    other = reference.name if reference else OTHER_GROUPS
    return columns | {"compared_with": np.full(len(group_index), other)}


def _about_the_auction(series: DataSeries) -> pl.DataFrame:
    """Return a row for each group, with the figures that are the same for all its suits."""
    sample, groups = series.sample, len(series.sample.labels)
    records = np.bincount(sample.group)
    played = pl.DataFrame({"group": sample.group, "deal": sample.deal})
    columns = {
        "records": records,
        "deals": played.group_by("group").n_unique().sort("group")["deal"].to_numpy(),
        **{f"{who}_hcp": sample.total(sample.hcp[at]) / records for who, at in PLAYERS.items()},
        **_mean_lengths(sample, sample.trumps, "trumps"),
    }
    for name, makes in sample.makes.items():
        columns |= _make_rates(f"overall_{name}", makes, sample.deal, sample.group, groups)
    return pl.DataFrame(columns).with_columns(
        origin=pl.lit(series.origin),
        aggression=pl.lit(series.aggression, pl.String),
        setting=pl.Series(series.settings or [None] * groups, dtype=pl.String),
        group=pl.Series(sample.labels, dtype=pl.String),
        relative_to=pl.lit(sample.relative_to),
    )


def _about_the_suit(series: DataSeries, label: str) -> _Columns:
    """Return a row for each group, with the mean lengths in one suit."""
    suits = series.sample.suits(label)
    always_trumps = suits.any(axis=0).all() and np.array_equal(suits, series.sample.trumps)
    groups = len(series.sample.labels)
    named = {"suit": np.full(groups, label), "trump": np.full(groups, always_trumps)}
    return named | _mean_lengths(series.sample, suits, "length")


def _mean_lengths(sample: Sample, suits: Mask, name: str) -> dict[str, Floats]:
    suits_seen = sample.total(suits.sum(axis=0, dtype=np.uint8))
    cards = ((hand * suits).sum(axis=0, dtype=np.uint8) for hand in sample.lengths)
    means = [ratio(sample.total(held), suits_seen) for held in cards]
    return {f"{who}_{name}": means[steps] for who, steps in PLAYERS.items()}


def _make_rates(
    name: str, makes: Numbers, deal: Numbers, cell: Numbers, cells: int
) -> dict[str, Numbers]:
    """Return how often the contract makes in each cell, of the cases where that is known."""
    known = makes != UNKNOWN
    share, low, high = clustered_shares(deal[known], makes[known], cell[known], cells)
    cases = np.bincount(cell[known], minlength=cells)
    found = {"cases": cases, "makes": share, "low": low, "high": high}
    return {f"{name}_{part}": values for part, values in found.items()}
