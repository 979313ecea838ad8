"""The records behind a table: those that fit a pattern and the filters, counted as they pass."""

from collections import Counter
from collections.abc import Iterator, Sequence

import polars as pl

from pbntools.query.filters import Filters
from pbntools.query.matching import matches, selection
from pbntools.query.notation import nothing_matches
from pbntools.query.patterns import parse
from pbntools.records import Records, Stream, blocks

_MOST_REMEMBERED = 200_000  # Distinct auctions, kept only to suggest the nearest.


class Extract:
    def __init__(self, auction: str | None, filters: Filters) -> None:
        self._auction = auction
        self._condition = selection(auction, filters)
        self._fitting = 0
        self._others: Counter[str] = Counter()
        self.selected = 0

    def of(self, records: Records) -> Stream:
        def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
            condition = pl.lit(True) if self._condition is None else self._condition
            for block in blocks(records, [*wanted, "auction", *condition.meta.root_names()]):
                if self._auction and not self._fitting:
                    self._fitting += block.filter(matches(self._auction)).height
                    if len(self._others) < _MOST_REMEMBERED:
                        self._others.update(block["auction"].drop_nulls())
                chosen = block.filter(condition)
                self.selected += chosen.height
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
