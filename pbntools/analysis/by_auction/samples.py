"""The records that count for a pattern, each seen from the seat of one of our players."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from pbntools.analysis.by_auction import grouping
from pbntools.analysis.by_auction.compact_records import (
    UNKNOWN,
    CompactRecords,
    Mask,
    Numbers,
    compact,
)
from pbntools.analysis.by_auction.pattern_match import SIDE, PatternMatch
from pbntools.analysis.intervals import tabulate
from pbntools.bridge.boards import WHO_IS_VULNERABLE, as_seen_by
from pbntools.bridge.contracts import DENOMINATION, NO_CONTRACT, TRICKS_NEEDED, Contracts
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, Seats, clockwise, from_seat, side
from pbntools.core.arguments import one_of
from pbntools.core.records import Records, vulnerability_index
from pbntools.query.patterns import ALL, CONTESTED, RANDOM


@dataclass(frozen=True)
class Viewpoint:
    """The options of `splits` that say how the records are seen."""

    by: tuple[str, ...]
    vulnerable: str | None
    from_declarer: bool
    seat: int  # For the random control, which has no bidder or declarer.

    def compact(self, records: Records) -> CompactRecords:
        """Go through the records once, and keep what a sample needs of them."""
        columns = [pl.col("tricks"), pl.col("dd_tricks"), vulnerability_index()]
        return compact(records, columns, grouping.label_columns(self.by))


@dataclass(frozen=True)
class Sample:
    """The records that count for one pattern. In each array, the last axis is the record."""

    relative_to: str
    labels: list[str | None]  # Of the groups.
    group: Numbers
    deal: Numbers
    lengths: Numbers  # By (steps from our player, suit, record).
    hcp: Numbers  # By (steps from our player, record).
    contract: Contracts
    makes: dict[str, Numbers]  # Double dummy and as played: 1, 0 or `UNKNOWN`. Empty if unsolved.
    match: PatternMatch
    auction: Numbers

    @cached_property
    def trumps(self) -> Mask:
        """Return whether each suit is trumps, by (suit, record)."""
        return np.asarray(DENOMINATION.take(self.contract) == np.arange(4, dtype=np.int8)[:, None])

    def suits(self, label: str) -> Mask:
        """Return the suits that a row of the table stands for, by (suit, record)."""
        return ~self.trumps if label == SIDE else self.match.suits[label].take(self.auction, axis=1)

    def total(self, values: Numbers) -> Numbers:
        """Sum a number that each record has, for each group."""
        if len(self.labels) == 1:
            return np.array([values.sum(dtype=np.int64)])
        return np.bincount(self.group, values, len(self.labels)).astype(np.int64)


def is_from_declarer(relative_to: str) -> bool:
    return one_of(relative_to, "relative_to", ("bidder", "declarer")) == "declarer"


def sample(
    records: CompactRecords, among: Mask, match: PatternMatch, viewpoint: Viewpoint
) -> tuple[Sample | None, Counter[str]]:
    """Return the sample, if any record counts, and why any that match were left out."""
    rows, left_out = _counted(records, among, match, viewpoint)
    if not len(rows):
        return None, left_out
    labels, group = _groups(records, rows, match, viewpoint)

    if match.pattern.keyword == RANDOM:
        once = pl.Series(records.deal[rows] * np.int64(len(labels)) + group).arg_unique().to_numpy()
        rows, group = rows[once], group[once]
        relative_to, seats = SEAT_NAMES[viewpoint.seat], np.full(len(rows), viewpoint.seat, np.int8)
        contract, makes = np.full(len(rows), NO_CONTRACT, np.int8), {}
    else:
        relative_to, seats = _our_player(records, rows, match, viewpoint)
        contract = records.auctions.contract[records.auction[rows]]
        makes = _makes(records, rows, contract)
    found = Sample(
        relative_to=relative_to,
        labels=labels,
        group=group,
        deal=records.deal[rows],
        lengths=from_seat(records.lengths.take(rows, axis=0), seats).transpose(1, 2, 0).copy(),
        hcp=from_seat(records.hcp.take(rows, axis=0), seats).T.copy(),
        contract=contract,
        makes=makes,
        match=match,
        auction=records.auction[rows],
    )
    return found, left_out


def settings(
    records: CompactRecords, match: PatternMatch, viewpoint: Viewpoint
) -> Counter[tuple[str, int]]:
    """Count the sample's records by vulnerability and by the opener's position.

    People's records decide it, where there are any.
    """
    among = ~records.is_model if not records.is_model.all() else records.is_model
    rows, _ = _counted(records, among, match, viewpoint)
    vulnerable = _who_is_vulnerable(records, rows, match, viewpoint)
    opener = records.auctions.opener[records.auction[rows]]
    known = (vulnerable >= 0) & (opener != NOBODY)
    counts = tabulate(vulnerable[known], opener[known], (4, 4))
    return +Counter(
        {(WHO_IS_VULNERABLE[who], seat + 1): int(n) for (who, seat), n in np.ndenumerate(counts)}
    )


def _counted(
    records: CompactRecords, among: Mask, match: PatternMatch, viewpoint: Viewpoint
) -> tuple[Numbers, Counter[str]]:
    rows = np.flatnonzero(among & match.fits.take(records.auction))
    needs = {}
    if viewpoint.vulnerable is not None:
        vulnerable = _who_is_vulnerable(records, rows, match, viewpoint)
        wanted = WHO_IS_VULNERABLE.index(viewpoint.vulnerable)
        needs["at another or an unknown vulnerability"] = vulnerable == wanted
    needs["without a whole deal"] = records.has_deal[rows]
    if match.pattern.keyword != RANDOM:
        declarer, auction = records.auctions.declarer, records.auction[rows]
        needs["passed out"] = declarer[auction] != NOBODY
        needs["where the opponents declare"] = side(declarer[auction]) == match.our_side[auction]
        needs["without a dealer"] = records.dealer[rows] != NOBODY

    left_out: Counter[str] = Counter()
    counts = np.ones(len(rows), dtype=bool)
    for reason, holds in needs.items():
        left_out[reason] = int(np.count_nonzero(counts & ~holds))
        counts &= holds
    return rows[counts], +left_out


def _groups(
    records: CompactRecords, rows: Numbers, match: PatternMatch, viewpoint: Viewpoint
) -> tuple[list[str | None], Numbers]:
    labellings = []
    for key in viewpoint.by:
        if key == "vulnerable":
            vulnerable = _who_is_vulnerable(records, rows, match, viewpoint)
            labellings.append(grouping.table_labels(key, vulnerable))
        elif key != "position":
            names, each = grouping.recorded_labels(key, records.labels)
            labellings.append((names, each[rows]))
        elif match.pattern.keyword != RANDOM:  # The control is blind to the seat that opened.
            opener = records.auctions.opener[records.auction[rows]]
            labellings.append(grouping.table_labels(key, opener))
    return grouping.crossed(labellings, len(rows))


def _who_is_vulnerable(
    records: CompactRecords, rows: Numbers, match: PatternMatch, viewpoint: Viewpoint
) -> Numbers:
    we = clockwise(records.dealer[rows], match.our_side[records.auction[rows]])
    if match.pattern.keyword == RANDOM:
        we[:] = viewpoint.seat
    return as_seen_by(records.numbers["vulnerable"][rows], we)


def _our_player(
    records: CompactRecords, rows: Numbers, match: PatternMatch, viewpoint: Viewpoint
) -> tuple[str, Seats]:
    """Return the role and the seats of the player whose LHO and RHO the defenders are."""
    auctions, auction, dealer = records.auctions, records.auction[rows], records.dealer[rows]
    if viewpoint.from_declarer or match.pattern.keyword in (CONTESTED, ALL):
        return "declarer", clockwise(dealer, auctions.declarer[auction])
    always_opens = (auctions.first_bidder == auctions.opener)[auction].all()
    return "opener" if always_opens else "bidder", clockwise(dealer, auctions.first_bidder[auction])


def _makes(records: CompactRecords, rows: Numbers, contract: Contracts) -> dict[str, Numbers]:
    """Return whether each solved record's contract makes, double dummy and as it was played."""
    double_dummy, real = records.numbers["dd_tricks"][rows], records.numbers["tricks"][rows]
    solved = double_dummy != UNKNOWN
    return {
        name: np.where(solved & (tricks != UNKNOWN), tricks >= TRICKS_NEEDED[contract], np.int8(-1))
        for name, tricks in (("dd", double_dummy), ("real", real))
        if solved.any()
    }
