"""The records behind a table: those that fit a pattern and the filters, counted as they pass."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from pbntools.query.filters import Filters
from pbntools.query.matching import matches, our_side, selection
from pbntools.query.notation import nothing_matches
from pbntools.query.patterns import parse
from pbntools.query.players import vouching
from pbntools.records import Records, Stream, blocks, has_deal, seat_index

_MOST_REMEMBERED = 200_000  # Distinct auctions, kept only to suggest the nearest.


class Extract:
    def __init__(self, auction: str | None, filters: Filters) -> None:
        self._auction, self._filters = auction, filters
        self._condition = selection(auction, filters)
        self._fitting = 0
        self._others: Counter[str] = Counter()
        self._in_splits = _counts_in_splits(auction)
        self.selected = self.not_in_splits = 0

    def of(self, records: Records) -> Stream:
        def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
            condition = pl.lit(True) if self._condition is None else self._condition
            consulted = [*condition.meta.root_names(), *self._in_splits.meta.root_names()]
            for block in blocks(vouching(records, self._filters), [*wanted, "auction", *consulted]):
                if self._auction and not self._fitting:
                    self._fitting += block.filter(matches(self._auction)).height
                    if len(self._others) < _MOST_REMEMBERED:
                        self._others.update(block["auction"].drop_nulls())
                chosen = block.filter(condition)
                self.selected += chosen.height
                self.not_in_splits += chosen.height - chosen.filter(self._in_splits).height
                yield chosen

        return Stream(produce)

    def why_empty(self) -> str | None:
        """What to say if a selection took nothing."""
        if self.selected or self._condition is None:
            return None
        if not self._auction or self._fitting:
            return "No record passes the filters."
        schema = {"auction": pl.String, "records": pl.Int64}
        counts = pl.DataFrame(list(self._others.items()), schema, orient="row")
        return nothing_matches(parse(self._auction), counts)


def _counts_in_splits(auction: str | None) -> pl.Expr:
    side = None if auction is None else our_side(parse(auction))
    return pl.lit(True) if side is None else has_deal() & (seat_index("declarer") % 2 == side)
