"""The model's side of `splits`: the deals to simulate for a pattern, and at which tables."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import polars as pl

from pbntools.analysis.by_auction.grouping import OF_THE_TABLE
from pbntools.bidding.bidder import Bidder
from pbntools.dealing.request import Request
from pbntools.dealing.sampler import Sampler
from pbntools.errors import RefusalError
from pbntools.query.patterns import RANDOM, Pattern
from pbntools.query.selection import Selection
from pbntools.records import Stream

# The auctions of Matthew Kidd's "The Silence of the Lambs" (2015), and his control.
KIDDS_STUDY = (
    *("1H-2H-4H", "1S-2S-4S", "1C-1H-2H-4H", "1D-1H-2H-4H"),
    *("1C-1S-2S-4S", "1D-1S-2S-4S", "1C-1H-1S-4S", "1C-1D-1S-4S"),
    RANDOM,
)

Requests = dict[str | None, Request]  # One for each group, by its label.


@dataclass(frozen=True)
class Simulation:
    """Every draw takes the same seed, so that `simulate` can give the very deals behind a table."""

    deals: int
    bidders: Sequence[Bidder]  # One for each aggression.
    seed: int
    by: tuple[str, ...]  # Only keys that are `OF_THE_TABLE`.
    selection: Selection

    def requests(self, pattern: Pattern, *, asked_for: bool) -> dict[str, Requests]:
        """By aggression. What the model cannot bid is refused only if it was asked for."""
        found: dict[str, Requests] = {}
        # Nobody bids in the control, so one aggression is as good as another.
        for bidder in self.bidders[: 1 if pattern.keyword == RANDOM else None]:
            requests, refusals = {}, []
            for label, table in self._tables(pattern):
                try:
                    requests[label] = Request.checked(table, bidder=bidder)
                except RefusalError as refusal:  # A passed hand cannot be in first seat.
                    refusals.append(refusal)
            if requests:
                found[bidder.aggression_name] = requests
            elif asked_for:
                raise refusals[0]
        return found

    def records(self, requests: Requests) -> Stream:
        def produce(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
            for request in requests.values():
                yield from Sampler(request).blocks(columns, n=self.deals, seed=self.seed)

        return Stream(produce)

    def _tables(self, pattern: Pattern) -> Iterator[tuple[str | None, Selection]]:
        """Each group's label, and its selection. A filter leaves its key only one value."""
        by = [key for key in self.by if not (pattern.keyword == RANDOM and key == "position")]
        fixed = {key: getattr(self.selection, key) for key in OF_THE_TABLE}
        choices = ([str(fixed[key])] if fixed[key] else OF_THE_TABLE[key] for key in by)
        for values in itertools.product(*choices):
            table = fixed | dict(zip(by, values, strict=True))
            position = int(table["position"]) if table["position"] else None
            selection = Selection(pattern, self.selection.where, table["vulnerable"], position)
            yield ", ".join(values) or None, selection
