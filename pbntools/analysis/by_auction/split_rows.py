"""From one pattern's samples to its rows: how each suit split, and what the players held."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbntools.analysis.by_auction import summaries
from pbntools.analysis.by_auction.differences import Cases, against, against_the_rest
from pbntools.analysis.by_auction.grouping import one_group
from pbntools.analysis.by_auction.ledger import UNKNOWN, Small
from pbntools.analysis.by_auction.roles import SIDE, UNBID
from pbntools.analysis.by_auction.samples import Sample
from pbntools.analysis.by_auction.summaries import SuitSets
from pbntools.analysis.intervals import (
    Floats,
    Integers,
    effective_sizes,
    interval,
    ratio,
    starts,
    tabulate,
)
from pbntools.bridge.seats import LHO, PARTNER, RHO

PLAYERS = {"player": 0, "partner": PARTNER, "lho": LHO, "rho": RHO}
OTHER_GROUPS = "other groups"

# Each value is one for the whole table, or an array by group, or by (group, LHO's cards).
Columns = dict[str, Any]


@dataclass(frozen=True)
class Series:
    """A sample, and where it came from. Series are compared, and never pooled."""

    sample: Sample
    origin: str
    aggression: str | None = None
    setting: Sequence[str] | None = None  # For each group of a simulation.

    @property
    def name(self) -> str:
        return self.origin if self.aggression is None else f"aggression {self.aggression}"


def split_rows(series: Sequence[Series], missing: Sequence[int]) -> list[Columns]:
    """Flat columns for each suit and number missing.

    The first series' groups are compared with one another, and later series with the first; but
    a second aggression is compared with the first aggression.
    """
    suits = list(series[0].sample.suits) if series else []
    with ThreadPoolExecutor(2) as cores:
        # The pooled suits are last in a table, and take about as long as all the others.
        jobs = {suit: cores.submit(_suit_rows, series, suit, missing) for suit in reversed(suits)}
        overall = list(cores.map(_about_the_auction, series))
    return [
        _flat(overall[columns["series"]] | columns)
        for suit in suits
        for columns in jobs[suit].result()
    ]


def _suit_rows(series: Sequence[Series], suit: str, missing: Sequence[int]) -> list[Columns]:
    about = [_about_the_suit(one.sample, suit) for one in series]
    rows = []
    for cards in missing:
        found = [_cases(one.sample, suit, cards) for one in series]
        for place, (one, (cases, makes)) in enumerate(zip(series, found, strict=True)):
            columns = _counts(one.sample, cases, cards)
            simulated = (n for n in range(place) if series[n].aggression is not None)
            first = next(simulated, 0)
            views = [(cases, found[first][0])]
            views += (
                [(_either_way(cases, cards), _either_way(found[first][0], cards))]
                if cards % 2
                else []
            )
            compared = [
                _against_first(one, ours, series[first], theirs, columns, cards)
                if place
                else _among_groups(ours, columns, cards)
                for ours, theirs in views
            ]
            columns |= compared[0]
            if cards % 2 and compared[1]:
                columns["either_way_difference_p"] = compared[1]["difference_p_value"][
                    :, cards // 2
                ]
            for name, made in makes.items():
                cell = cases.group * (cards + 1) + cases.outcome
                columns |= _making(name, made, cases.deal, cell, columns["count"].shape)
            rows.append(about[place] | columns | {"series": place, "suit": suit, "missing": cards})
    return rows


def _cases(sample: Sample, suit: str, missing: int) -> tuple[Cases, dict[str, Small]]:
    """Each such suit in which the defenders hold so many cards, and whether we make."""
    wanted = np.broadcast_to(np.asarray(sample.suits[suit], dtype=np.uint16), len(sample.deal))
    places, lengths = [], []
    for part in summaries.slices(len(sample.deal)):
        lho, rho = sample.shapes[LHO, part], sample.shapes[RHO, part]
        found = summaries.suits_of_length(lho + rho, missing) & wanted[part]
        if suit in (SIDE, UNBID):
            records, suits = summaries.members(found)
            lengths.append(summaries.length(lho.take(records), suits).astype(np.uint8))
        else:
            records = np.flatnonzero(found != 0)
            lengths.append(summaries.cards_in(lho, found).take(records).astype(np.uint8))
        places.append(records + part.start)
    records = np.concatenate(places)
    del places
    group = sample.group[records] if len(sample.labels) > 1 else one_group(len(records))
    makes = {name: made[records] for name, made in sample.makes.items()}
    return Cases(sample.deal.take(records), group, np.concatenate(lengths)), makes


def _either_way(cases: Cases, missing: int) -> Cases:
    """The cases by their shorter holding, so that 2-3 and 3-2 are one split."""
    return Cases(cases.deal, cases.group, np.minimum(cases.outcome, missing - cases.outcome))


def _counts(sample: Sample, cases: Cases, missing: int) -> Columns:
    groups = len(sample.labels)
    counts = tabulate(cases.group, cases.outcome, (groups, missing + 1))
    # A deal that is 2-4 at one table and 4-2 at the next has still shown only one split.
    shorter = _either_way(cases, missing).outcome
    return {
        "lho": np.arange(missing + 1)[None, :],
        "count": counts,
        "cases": counts.sum(axis=1),
        "effective": effective_sizes(cases.deal, shorter, cases.group, groups),
    }


def _among_groups(cases: Cases, counted: Columns, missing: int) -> Columns:
    present = np.flatnonzero(counted["cases"])
    if len(present) < 2:
        return {}
    difference, p_value = against_the_rest(cases, counted["effective"], missing + 1)
    # With two groups, each one's test is the other's.
    repeats = np.zeros(len(difference), dtype=bool)
    if len(present) == 2:
        p_value[present] = p_value[present].max(axis=0)
        repeats[present[1]] = True
    return _compared(OTHER_GROUPS, difference, p_value) | {"repeats": repeats}


def _against_first(
    one: Series, cases: Cases, first: Series, reference: Cases, counted: Columns, missing: int
) -> Columns:
    """Each group against its namesake in the series before, or else against all of that."""
    difference, p_value = np.full((2, len(one.sample.labels), missing + 1), np.nan)
    for group in np.flatnonzero(counted["cases"]).tolist():
        label, theirs = one.sample.labels[group], reference
        if label in first.sample.labels:
            theirs = _of_group(reference, first.sample.labels.index(label))
        size = counted["effective"][group]
        difference[group], p_value[group] = against(
            _of_group(cases, group), size, theirs, missing + 1
        )
    return _compared(first.name, difference, p_value)


def _of_group(cases: Cases, group: int) -> Cases:
    chosen = cases.group == group
    return Cases(cases.deal[chosen], cases.group[chosen], cases.outcome[chosen])


def _compared(other: str, difference: Floats, p_value: Floats) -> Columns:
    return {"compared_with": other, "difference": difference, "difference_p_value": p_value}


def _about_the_auction(series: Series) -> Columns:
    sample = series.sample
    records = _total(sample, np.ones(1, dtype=np.uint8))
    columns = {
        "origin": series.origin,
        "aggression": series.aggression,
        "setting": series.setting and np.array(series.setting, dtype=object),
        "group": np.array(sample.labels, dtype=object),
        "place": np.arange(len(sample.labels)),
        "relative_to": sample.relative_to,
        "records": records,
        "deals": _total(sample, starts(sample.deal, sample.group)),
    }
    for player, steps in PLAYERS.items():
        columns[f"{player}_hcp"] = _total(sample, sample.points[steps]) / records
    columns |= _mean_lengths(sample, sample.trumps, "trumps")
    for name, makes in sample.makes.items():
        columns |= _making(f"overall_{name}", makes, sample.deal, sample.group, (len(records),))
    return columns


def _about_the_suit(sample: Sample, suit: str) -> Columns:
    suits = sample.suits[suit]
    always_trumps = np.all((suits == sample.trumps) & (suits != 0))
    return {"trump": bool(always_trumps) and suit != SIDE, **_mean_lengths(sample, suits, "length")}


def _mean_lengths(sample: Sample, suits: SuitSets | int, name: str) -> Columns:
    suits = np.atleast_1d(np.asarray(suits, dtype=np.uint16))
    suits_seen = _total(sample, summaries.size(suits))
    return {
        f"{player}_{name}": ratio(
            _total(sample, summaries.cards_in(sample.shapes[steps], suits)), suits_seen
        )
        for player, steps in PLAYERS.items()
    }


def _total(sample: Sample, values: NDArray[Any]) -> NDArray[np.int64]:
    """The sum for each group of a small number that each record has, or that all share."""
    if len(sample.labels) > 1:
        weights = np.broadcast_to(values, len(sample.group))
        return np.bincount(sample.group, weights, len(sample.labels)).astype(np.int64)
    times = len(sample.group) // len(values)
    return np.array([values.sum(dtype=np.int64) * times])


def _making(
    name: str, makes: Small, deal: Integers, cell: Integers, shape: tuple[int, ...]
) -> Columns:
    """How often the contract makes in each cell, of the cases where that is known."""
    known = np.flatnonzero(makes != UNKNOWN)
    known = known[np.lexsort((cell[known], deal[known]))]
    cells = int(np.prod(shape))
    counts = tabulate(cell[known], makes[known], (cells, 2))
    cases = counts.sum(axis=1)
    share = ratio(counts[:, 1], cases)
    bounds = interval(share, effective_sizes(deal[known], makes[known], cell[known], cells))
    low, high = np.where(cases > 0, bounds, np.nan)
    found = {"cases": cases, "makes": share, "low": low, "high": high}
    return {f"{name}_{part}": values.reshape(shape) for part, values in found.items()}


def _flat(columns: Columns) -> Columns:
    """One value for each split of each group that has a case."""
    present = np.flatnonzero(columns["cases"])
    shape = columns["count"].shape

    def spread(value: object) -> NDArray[Any]:
        array = np.asarray(value, dtype=object if isinstance(value, str) else None)
        by_split = array[:, None] if array.ndim == 1 else array
        return np.broadcast_to(by_split, shape)[present].ravel()

    return {name: spread(value) for name, value in columns.items()}
