"""The model's side of `splits`: the deals to simulate for a pattern, and at which tables."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.by_auction.grouping import OF_THE_TABLE
from pbntools.analysis.by_auction.pattern_match import match
from pbntools.analysis.by_auction.samples import Viewpoint, sample
from pbntools.analysis.by_auction.split_rows import DataSeries
from pbntools.bridge.seats import SOUTH
from pbntools.core.errors import RefusalError
from pbntools.core.notes import remark
from pbntools.core.records import Stream
from pbntools.core.schema import MODEL
from pbntools.dealing.by_auction import AuctionRequest, request_for
from pbntools.dealing.request import Request
from pbntools.dealing.sampler import Sampler
from pbntools.models.bidder import Bidder
from pbntools.options.spelling import flags
from pbntools.query.patterns import RANDOM, Pattern
from pbntools.query.selection import Selection

# The auctions of Matthew Kidd's "The Silence of the Lambs" (2015), and his control.
KIDDS_STUDY = (
    *("1H-2H-4H", "1S-2S-4S", "1C-1H-2H-4H", "1D-1H-2H-4H"),
    *("1C-1S-2S-4S", "1D-1S-2S-4S", "1C-1H-1S-4S", "1C-1D-1S-4S"),
    RANDOM,
)

MIXED = "the records' own mix of seats and vulnerabilities"

Requests = dict[str | None, Request]  # One for each group, by its label.
Setting = tuple[str, int]  # Who is vulnerable, and the position that opens.


@dataclass(frozen=True)
class Draw:
    request: Request
    deals: int
    seed: int

    def as_options(self) -> list[str]:
        """Return the options with which `simulate` gives the same deals, but for the model's."""
        options = replace(self.request.selection, keep_suspect=False).as_options() or []
        return [*options, *flags(n=self.deals, seed=self.seed)]


@dataclass(frozen=True)
class Simulation:
    deals: int
    bidders: Sequence[Bidder]  # One for each aggression.
    seed: int
    by: tuple[str, ...]  # Only keys that are `OF_THE_TABLE`.
    selection: Selection
    # By pattern and aggression, for the page to say how to get the same deals.
    drawn: dict[tuple[str, str], list[Draw]] = field(default_factory=dict)

    def requests(self, pattern: Pattern, *, asked_for: bool) -> dict[str, Requests]:
        """Return the requests by aggression. A pattern is refused only if it was `asked_for`."""
        found: dict[str, Requests] = {}
        # Nobody bids in the control, so one aggression is as good as another.
        for bidder in self.bidders[: 1 if pattern.keyword == RANDOM else None]:
            requests, refusals = {}, []
            for label, table in self._tables(pattern):
                try:
                    requests[label] = request_for(table, bidder)
                except RefusalError as refusal:  # A passed hand cannot be in first seat.
                    refusals.append(refusal)
            if requests:
                found[bidder.aggression_name] = requests
            elif asked_for:
                raise refusals[0]
        return found

    def draws(self, request: Request, recorded: Counter[Setting]) -> list[Draw]:
        """Share a group's deals among the settings in the same proportions as the records."""
        alike = {
            (who, position): count
            for (who, position), count in sorted(recorded.items())
            if request.selection.vulnerable in (None, who)
            and request.selection.position in (None, position)
        }
        if not alike or not isinstance(request, AuctionRequest):
            return [Draw(request, self.deals, self.seed)]
        bounds = np.rint(np.cumsum([0, *alike.values()]) * self.deals / sum(alike.values()))
        draws: list[Draw] = []
        for (who, position), deals in zip(alike, np.diff(bounds).astype(int).tolist(), strict=True):
            if deals:
                table = replace(request.selection, vulnerable=who, position=position)
                there = request_for(table, request.bidder)
                draws.append(Draw(there, deals, self.seed + len(draws)))
        return draws

    def series(
        self,
        requests: dict[str, Requests],
        pattern: Pattern,
        viewpoint: Viewpoint,
        mix: Counter[Setting],
    ) -> Iterator[DataSeries]:
        """Yield a series of the model's deals for each aggression."""
        viewpoint = replace(viewpoint, by=self.by, vulnerable=None, seat=SOUTH)
        for aggression, tables in requests.items():
            draws = {label: self.draws(request, mix) for label, request in tables.items()}
            self.drawn[pattern.text, aggression] = every = [*itertools.chain(*draws.values())]
            deals = viewpoint.compact(_simulated(every))
            everything = np.ones(len(deals), dtype=bool)
            found, left_out = sample(deals, everything, match(pattern, deals.auctions), viewpoint)
            if left_out:
                whose = f"the model's {pattern.text} at aggression {aggression}"
                remark(f"Left out of {whose}: {by_reason(left_out)}.")
            if found:
                yield DataSeries(
                    found, MODEL, aggression, [_setting_of(draws[g]) for g in found.labels]
                )

    def _tables(self, pattern: Pattern) -> Iterator[tuple[str | None, Selection]]:
        """Yield each group's label and selection. A filter leaves its key only one value."""
        by = [key for key in self.by if not (pattern.keyword == RANDOM and key == "position")]
        fixed = {key: getattr(self.selection, key) for key in OF_THE_TABLE}
        choices = ([str(fixed[key])] if fixed[key] else OF_THE_TABLE[key] for key in by)
        for values in itertools.product(*choices):
            table = fixed | dict(zip(by, values, strict=True))
            position = int(table["position"]) if table["position"] else None
            selection = Selection(pattern, self.selection.where, table["vulnerable"], position)
            yield ", ".join(values) or None, selection


def _simulated(draws: Iterable[Draw]) -> Stream:
    def produce(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        for draw in draws:
            yield from Sampler(draw.request).blocks(columns, n=draw.deals, seed=draw.seed)

    return Stream(produce)


def _setting_of(draws: Sequence[Draw]) -> str:
    return draws[0].request.setting if len(draws) == 1 else MIXED
