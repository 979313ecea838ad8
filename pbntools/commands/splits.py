"""How the defenders' cards split after an auction, against theory."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar, Literal, Self, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.by_auction import cautions
from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.by_auction.compact_records import CompactRecords
from pbntools.analysis.by_auction.grouping import KEYS, OF_THE_TABLE
from pbntools.analysis.by_auction.pattern_match import match
from pbntools.analysis.by_auction.samples import Viewpoint, is_from_declarer, sample, settings
from pbntools.analysis.by_auction.split_frame import evenest_splits, restored, split_frame
from pbntools.analysis.by_auction.split_rows import DataSeries, split_rows
from pbntools.analysis.intervals import load_in_background
from pbntools.bridge.boards import BY_COMPASS
from pbntools.bridge.seats import SOUTH
from pbntools.core.arguments import each, one_of, whole_number
from pbntools.core.errors import SourceError, UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records
from pbntools.core.schema import MODEL
from pbntools.core.seeds import seed_or_new
from pbntools.options.lookup import given_of, values_of
from pbntools.options.spelling import command, flags, option
from pbntools.options.table import Filters, SystemOptions
from pbntools.query.matching import fits
from pbntools.query.notation import by_frequency, nothing_matches
from pbntools.query.patterns import CONTESTED, RANDOM, UNCONTESTED, Pattern, parse
from pbntools.query.selection import Selection, seat_named

if TYPE_CHECKING:  # The dealer and the model take time to load, and only a simulation needs them.
    from pbntools.analysis.by_auction.simulation import Requests, Simulation

# With no pattern given: the commonest few auctions, and any other that is a real part of the data.
_COMMONEST, _LEAST_RECORDS, _LARGE_SHARE = 8, 10, 0.04


@dataclass(frozen=True, kw_only=True)
class SplitsAnswer(Answer):
    """How the defenders' cards split after each auction."""

    kind: ClassVar[Literal["splits"]] = "splits"
    marks = ("auction", "suit", "missing", "observed", "expected", "p_adjusted")

    by: Sequence[str] = ()
    from_declarer: bool = False
    # By pattern, the options with which `simulate` gives each set of the model's deals.
    drawn: Mapping[str, list[list[str]]] = field(default_factory=dict)

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        return cls.as_copy(restored(frame))

    def evenest(self) -> pl.DataFrame:
        """Return a row for each suit: its evenest split, taken either way round."""
        return evenest_splits(self.frame)


class _SplitsOptions(Filters, SystemOptions, total=False):
    """The options of `splits`, which takes several values for `aggression`."""


def splits(
    records: Records | None = None,
    *,
    auctions: str | Sequence[str] | None = None,
    missing: int | Sequence[int] = 6,
    by: str | Sequence[str] | None = None,
    relative_to: str = "bidder",
    seat: str = "south",
    simulate: int | None = None,
    aggression: float | str | Sequence[float | str] | None = None,
    seed: int | None = None,
    **filters: Unpack[_SplitsOptions],
) -> SplitsAnswer:
    """Count how `missing` cards split between the defenders after each auction, a row a split.

    With no `auctions`, it shows the `random` control, `uncontested`, `contested` and the commonest
    auctions. `by` compares groups: source, file, event, year, vulnerable or position. LHO is on the
    left of our first bidder, or of declarer with `relative_to="declarer"`, or under `random` of
    `seat`. `simulate` adds that many of the bidding model's deals for each auction and
    `aggression`, and then needs no records. Intervals and tests are clustered by deal.

    >>> import pbntools
    >>> table = pbntools.splits(pbntools.simulate(n=500, seed=1), auctions="random")
    >>> even = table.filter(suit="S", lho=3).row(0, named=True)
    >>> even["deals"], round(even["expected"], 4)
    (500, 0.3553)
    """
    patterns = [parse(text) for text in each(auctions)]
    cards = [whole_number(n, "missing", least=1, most=13) for n in each(missing)] or [6]
    selection = replace(Selection.checked(filters), for_each_pattern=True)
    if selection.vulnerable in BY_COMPASS:
        raise UsageError(
            "splits turns each table to the side that bids: give we or they as vulnerable."
        )
    viewpoint = Viewpoint(
        by=tuple(dict.fromkeys(one_of(key, "by", KEYS) for key in each(by))),
        vulnerable=selection.vulnerable,
        from_declarer=is_from_declarer(relative_to),
        seat=seat_named(seat or "south"),
    )
    simulation = None
    if simulate is not None:
        from pbntools.analysis.by_auction.simulation import Simulation
        from pbntools.models.bidder import Bidder

        bidders = [Bidder.checked(aggression=level, **filters) for level in each(aggression) or [0]]
        deals = whole_number(simulate, "simulate", least=1)
        at_table = tuple(key for key in viewpoint.by if key in OF_THE_TABLE)
        simulation = Simulation(deals, bidders, seed_or_new(seed), at_table, selection)
    elif records is None:
        raise UsageError(
            f"There is nothing to count. Give a source, or {option('simulate', 10000)}."
        )
    elif each(aggression) or given_of(SystemOptions, filters) or seed is not None:
        raise UsageError(
            f"{option('aggression')}, {option('system')}, {option('opponents')}, {option('model')} "
            f"and {option('seed')} steer a simulation. Add {option('simulate', 10000)}."
        )
    if records is None:
        unusable = [option("by", key) for key in viewpoint.by if key not in OF_THE_TABLE]
        unusable += [option(name) for name in selection.record_filters]
        if unusable:
            raise UsageError(f"{unusable[0]} needs records. Give a source, or leave it out.")

    frame = split_frame(
        list(_rows_by_pattern(records, selection, patterns, cards, viewpoint, simulation))
    )
    drawn: dict[str, list[list[str]]] = {}
    if simulation:
        chosen = values_of(SystemOptions, filters)
        own = flags(**{name: chosen[name] for name in given_of(SystemOptions, filters)})
        systems = [option(name, chosen[name]) for name in ("system", "opponents") if chosen[name]]
        for (text, level), draws in simulation.drawn.items():
            boldness = flags(aggression=None if level == "0" else level)
            drawn.setdefault(text, []).extend(
                [*draw.as_options(), *own, *boldness] for draw in draws
            )
        remark(
            f"The model made {simulation.deals:,} deals for each auction and setting, "
            f"with {' '.join(systems)} {option('seed', simulation.seed)}."
        )
    return SplitsAnswer(
        frame, selection, by=viewpoint.by, from_declarer=viewpoint.from_declarer, drawn=drawn
    )


def _rows_by_pattern(
    records: Records | None,
    selection: Selection,
    asked: Sequence[Pattern],
    missing: Sequence[int],
    viewpoint: Viewpoint,
    simulation: "Simulation | None",
) -> Iterator[pl.DataFrame]:
    """Yield the rows of each pattern in turn."""

    def with_requests(patterns: Iterable[Pattern]) -> list[tuple[Pattern, dict[str, "Requests"]]]:
        return [
            (pattern, simulation.requests(pattern, asked_for=bool(asked)) if simulation else {})
            for pattern in patterns
        ]

    load_in_background()
    wanted = with_requests(asked)  # The model's refusals come before the wait for the files.
    recorded = None if records is None else _read(records, selection, asked, viewpoint)
    wanted = wanted or with_requests(_worth_seeing(recorded))

    has_control = any(pattern.keyword == RANDOM for pattern, _ in wanted)
    if recorded:
        cautions.remark_on_unusable(recorded, has_control=has_control)
    if has_control:
        selection.warn_if_biased()
        if "position" in viewpoint.by:
            warn("The random control is blind to the auction, so it is not split by position.")
    elif viewpoint.seat != SOUTH:
        warn(f"{option('seat')} moves only the random control, which was not asked for.")

    for pattern, requests in wanted:
        series = list(_recorded(recorded, pattern, viewpoint)) if recorded else []
        if simulation:
            mix = Counter[tuple[str, int]]()
            if recorded and pattern.keyword != RANDOM:
                mix = settings(recorded, match(pattern, recorded.auctions), viewpoint)
            series += simulation.series(requests, pattern, viewpoint, mix)
        tables = list(split_rows(series, missing))
        for cards in missing if series else ():
            if not any(table["missing"][0] == cards for table in tables):
                warn(f"After {pattern.text} the defenders never hold {cards} cards of a suit.")
        yield from (table.with_columns(auction=pl.lit(pattern.text)) for table in tables)
        del series  # Two patterns' samples at once would cost memory.


def _read(
    records: Records, selection: Selection, asked: Sequence[Pattern], viewpoint: Viewpoint
) -> CompactRecords:
    chosen = viewpoint.compact(selection.apply(records, matched_later=asked))
    if chosen and not chosen.has_deal.any() and not set(selection.filters) - {"vulnerable"}:
        raise SourceError(
            f"None of the {len(chosen):,} records has a whole deal, so there are no splits to "
            f"count. {command('check')} says what is wrong with them."
        )
    cautions.warn_of_shared_deals(chosen)
    return chosen


def _worth_seeing(records: CompactRecords | None) -> list[Pattern]:
    if records is None:
        from pbntools.analysis.by_auction.simulation import KIDDS_STUDY

        return [parse(text) for text in KIDDS_STUDY]
    counts = records.auctions.counts(records.auction[records.has_deal])
    occurring = counts.filter(pl.col("records") > 0)
    kinds = [k for k in map(parse, (UNCONTESTED, CONTESTED)) if occurring.filter(fits(k)).height]
    large = max(2, _LARGE_SHARE * int(counts.filter(records.auctions.finished)["records"].sum()))
    commonest = by_frequency(counts, round(1 / _LARGE_SHARE)).filter(
        (pl.row_index() < _COMMONEST) & (pl.col("records") >= _LEAST_RECORDS)
        | (pl.col("records") >= large)
    )
    return [parse(RANDOM), *kinds, *map(parse, commonest["pattern"])]


def _recorded(
    records: CompactRecords, pattern: Pattern, viewpoint: Viewpoint
) -> Iterator[DataSeries]:
    """Yield one series for people's auctions and another for a model's."""
    matched = match(pattern, records.auctions)
    left_out: Counter[str] = Counter()
    counted = False
    for origin, among in (("records", ~records.is_model), (MODEL, records.is_model)):
        if pattern.keyword == RANDOM and counted and among.any():
            # The model may have dealt these to fit an auction, so they make a poor control.
            left_out["with a model's auction"] = int(np.count_nonzero(among))
        elif among.any():
            found, reasons = sample(records, among, matched, viewpoint)
            left_out += reasons
            if found:
                counted = True
                if pattern.keyword == RANDOM:
                    cautions.warn_of_chosen_deals(records, among)
                yield DataSeries(found, origin)
    if counted:
        del left_out["without a whole deal"]  # They have been counted once already.
    if left_out and counted:
        remark(f"Left out of {pattern.text}: {by_reason(left_out)}.")
    elif left_out:
        warn(f"No record counts for {pattern.text}. Left out: {by_reason(left_out)}.")
    elif not counted:
        warn(nothing_matches(pattern, records.auctions.counts(records.auction)))
