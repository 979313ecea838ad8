"""One run of `splits`: the patterns in turn, and an account of every record that did not count."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.by_auction.grouping import label_columns
from pbntools.analysis.by_auction.ledger import Ledger, by_reason, take_down
from pbntools.analysis.by_auction.roles import fit
from pbntools.analysis.by_auction.samples import Question, sample
from pbntools.analysis.by_auction.simulation import KIDDS_STUDY, Run, Simulation
from pbntools.analysis.by_auction.split_frame import split_frame
from pbntools.analysis.by_auction.split_rows import Columns, Series, split_rows
from pbntools.analysis.intervals import load_in_background, starts
from pbntools.bridge.seats import SOUTH
from pbntools.errors import SourceError, warn
from pbntools.query.filters import Filters, condition, warn_if_biased
from pbntools.query.notation import by_frequency, nothing_matches
from pbntools.query.patterns import CONTESTED, RANDOM, UNCONTESTED, Pattern, parse
from pbntools.query.players import vouching
from pbntools.records import Records, keep, vulnerability_index
from pbntools.schema import MODEL

Progress = Callable[[int, int | None], None]

RECORDS = "records"

# With no pattern given: the commonest few auctions, and any other that is a real part of the data.
_COMMONEST, _LEAST_RECORDS, _LARGE_SHARE = 8, 10, 0.04
# Counting each opening seat apart, the 50 commonest auctions make up under a tenth of real play.
_FEW_AUCTIONS, _LEAST_CHOSEN = 50, 500


@dataclass
class Study:
    records: Records | None
    patterns: Sequence[Pattern]
    missing: Sequence[int]
    question: Question
    filters: Filters
    simulation: Simulation | None
    progress: Progress | None

    # Known once it has been carried out.
    notes: list[str] = field(default_factory=list)
    passed_filters: int = 0
    _dealt: int = 0

    def carry_out(self) -> pl.DataFrame:
        load_in_background()
        patterns = list(self.patterns)
        if not patterns and self.records is None:
            patterns = [parse(text) for text in KIDDS_STUDY]
        # The model's refusals come before the wait for the files.
        runs = self._runs(patterns)
        ledger = None if self.records is None else self._read(self.records)
        if not patterns and ledger is not None:
            patterns = _worth_seeing(ledger)
            runs = self._runs(patterns)

        has_control = any(pattern.keyword == RANDOM for pattern in patterns)
        if ledger is not None:
            self.notes += _unusable(ledger, has_control)
        if has_control:
            warn_if_biased(self.filters)
            if "position" in self.question.by:
                warn("The random control is blind to the auction, so it is not split by position.")
        elif self.question.seat != SOUTH:
            warn("--seat moves only the random control, which was not asked for.")

        to_deal = sum(len(run.deals) for some in runs for run in some)
        jobs: list[Future[list[Columns]]] = []
        with ThreadPoolExecutor(1) as other_core:
            for pattern, some in zip(patterns, runs, strict=True):
                series = [
                    *(self._recorded(ledger, pattern) if ledger else ()),
                    *(one for run in some for one in self._simulated(run, pattern, to_deal)),
                ]
                # One pattern is counted while the next is chosen. Any more would cost memory.
                wait(jobs[-1:])
                jobs.append(other_core.submit(split_rows, series, self.missing))
        parts = [
            part
            for place, (pattern, job) in enumerate(zip(patterns, jobs, strict=True))
            for part in self._labelled(job.result(), pattern, place)
        ]
        if self.simulation:
            self.notes.append(
                f"The model made {self.simulation.deals:,} deals for each auction and setting, "
                f"with --system {self.simulation.system} --seed {self.simulation.seed}."
            )
        return split_frame(parts)

    def _runs(self, patterns: Sequence[Pattern]) -> list[list[Run]]:
        asked_for = bool(self.patterns)
        return [
            self.simulation.runs(pattern, asked_for=asked_for) if self.simulation else []
            for pattern in patterns
        ]

    def _read(self, records: Records) -> Ledger:
        # Who "we" are differs from pattern to pattern, so vulnerability is filtered later.
        narrowing = condition(self.filters | {"vulnerable": None})
        ledger = _ledger(keep(vouching(records, self.filters), narrowing), self.question)
        self.passed_filters = len(ledger)
        if not len(ledger):
            warn("There are no records." if narrowing is None else "No record passes the filters.")
        elif ledger.without_deal == len(ledger) and narrowing is None:
            raise SourceError(
                f"None of the {len(ledger):,} records has a whole deal, so there are no splits to "
                "count. 'pbntools check' says what is wrong with them."
            )
        _warn_of_shared_deals(ledger)
        return ledger

    def _recorded(self, ledger: Ledger, pattern: Pattern) -> Iterator[Series]:
        fitting = fit(pattern, ledger.auctions)
        left_out: Counter[str] = Counter()
        counted = False
        for origin, among in ((RECORDS, ~ledger.is_model), (MODEL, ledger.is_model)):
            if pattern.keyword == RANDOM and counted and among.any():
                # The model may have dealt these to fit an auction, so they make a poor control.
                left_out["with a model's auction"] = int(np.count_nonzero(among))
            elif among.any():
                found, reasons = sample(ledger, among, pattern, fitting, self.question)
                left_out += reasons
                if found:
                    counted = True
                    if pattern.keyword == RANDOM:
                        _warn_of_chosen_deals(ledger, among)
                    yield Series(found, origin)
        if counted:
            del left_out["without a whole deal"]  # They have been counted once already.
        if left_out and counted:
            self.notes.append(f"Left out of {pattern.text}: {by_reason(left_out)}.")
        elif left_out:
            warn(f"No record counts for {pattern.text}. Left out: {by_reason(left_out)}.")
        elif not counted:
            warn(nothing_matches(pattern, ledger.auctions.counts(ledger.auction)))

    def _simulated(self, run: Run, pattern: Pattern, to_deal: int) -> Iterator[Series]:
        assert self.simulation is not None
        total = to_deal * self.simulation.deals

        def advance(deals: int) -> None:
            self._dealt += deals
            if self.progress:
                self.progress(self._dealt, total)

        question = replace(self.question, by=self.simulation.by, vulnerable=None)
        if pattern.keyword == RANDOM:
            question = replace(question, seat=SOUTH)  # Where the model seats us.
        ledger = _ledger(run.records(advance), question)
        everything = np.ones(len(ledger), dtype=bool)
        found, left_out = sample(
            ledger, everything, pattern, fit(pattern, ledger.auctions), question
        )
        if left_out:
            self.notes.append(
                f"Left out of the model's {pattern.text} at aggression {run.aggression}: "
                f"{by_reason(left_out)}."
            )
        if found:
            yield Series(found, MODEL, run.aggression, [run.settings[g] for g in found.labels])

    def _labelled(self, counted: list[Columns], pattern: Pattern, place: int) -> list[Columns]:
        parts = [part for part in counted if len(part["count"])]
        for cards in self.missing if counted else ():
            if not any(part["missing"][0] == cards for part in parts):
                warn(f"After {pattern.text} the defenders never hold {cards} cards of a suit.")
        for part in parts:
            part["pattern"] = np.full(len(part["count"]), place)
            part["auction"] = np.full(len(part["count"]), pattern.text, dtype=object)
        return parts


def _ledger(records: Records, question: Question) -> Ledger:
    numbers = {"tricks": pl.col("tricks"), "dd_tricks": pl.col("dd_tricks")}
    if question.vulnerable is not None or "vulnerable" in question.by:
        numbers["vulnerability"] = vulnerability_index()
    return take_down(records, numbers=numbers, labels=label_columns(question.by))


def _worth_seeing(ledger: Ledger) -> list[Pattern]:
    counts = ledger.auctions.counts(ledger.auctions_of_deals())
    occurs = counts["records"].to_numpy() > 0
    kinds = [
        kind
        for kind in map(parse, (UNCONTESTED, CONTESTED))
        if fit(kind, ledger.auctions).matches[occurs].any()
    ]
    large = max(2, _LARGE_SHARE * int(counts.filter(ledger.auctions.finished)["records"].sum()))
    commonest = by_frequency(counts, round(1 / _LARGE_SHARE)).filter(
        (pl.row_index() < _COMMONEST) & (pl.col("records") >= _LEAST_RECORDS)
        | (pl.col("records") >= large)
    )
    return [parse(RANDOM), *kinds, *map(parse, commonest["pattern"])]


def _unusable(ledger: Ledger, has_control: bool) -> Iterator[str]:
    """The records that no pattern could count, each under the first reason that applies."""
    if without_deal := ledger.without_deal:
        yield f"Left out: {without_deal:,} without a whole deal."
    dealt = ledger.auctions_of_deals()
    reasons = ledger.auctions.unusable(dealt)
    reasons["passed out"] = int(np.count_nonzero((ledger.auctions.contract == 0).take(dealt)))
    if +reasons:
        yield f"Left out{' of all but the random control' * has_control}: {by_reason(+reasons)}."


def _warn_of_chosen_deals(ledger: Ledger, among: NDArray[np.bool_]) -> None:
    """A zip like Kidd's holds only deals that fit a few auctions. In real play none is common."""
    records = np.bincount(ledger.auction[among], minlength=len(ledger.auctions))
    commonest = np.sort(records[1:])[-_FEW_AUCTIONS:].sum()
    if commonest > max(_LEAST_CHOSEN, records.sum() / 2):
        deals = np.count_nonzero(starts(ledger.deal[among]))
        if deals > _LEAST_CHOSEN:
            warn(
                "Most of these records share a few auctions. If the deals were chosen for those, "
                "the random control is not random, and need not match theory."
            )


def _warn_of_shared_deals(ledger: Ledger) -> None:
    source, names = ledger.labels["source"]
    if len(names) < 2:
        return
    new_deal = starts(ledger.deal)
    crossings = np.flatnonzero(starts(source) & ~new_deal & (ledger.deal != 0))
    if len(crossings):
        sharing = [str(names[n][0]) for n in np.union1d(source[crossings], source[crossings - 1])]
        warn(
            f"The sources share deals: {len(np.unique(ledger.deal[crossings])):,} of "
            f"{np.count_nonzero(new_deal & (ledger.deal != 0)):,} distinct deals are in more than "
            f"one of {', '.join(sharing[:5])}{', ...' * (len(sharing) > 5)}. Every record is "
            "counted, and the intervals and tests allow for the overlap."
        )
