"""Records in memory, quick to narrow by their auction, and the results that were had of them."""

import io
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.analysis.answer import Answer, Kind
from pbntools.bridge.cards import deal_keys
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import progress
from pbntools.core.records import BLOCK_ROWS, Stream, blocks, holdings
from pbntools.core.schema import SCHEMA
from pbntools.core.tally import Tally
from pbntools.formats.reading import SourceReader
from pbntools.query.matching import fits
from pbntools.query.patterns import Pattern, parse

MOST_RECORDS = 2_000_000
_MOST_REMEMBERED = 400
_DEEPEST = 30  # Calls of a pattern that are worth narrowing one at a time.
# Only diagrams need these, and they are most of a record, so they stay packed.
_PACKED = ("deal", "tags", "site", "room", "par", "play")
_AT_HAND = [name for name in SCHEMA if name not in _PACKED]


def _no_records() -> pl.DataFrame:
    """Return an empty frame that holds each text once, in categories of each column's own."""
    texts = [name for name in _AT_HAND if SCHEMA[name] == pl.String]
    kinds = {name: pl.Categorical(pl.Categories.random()) for name in texts}
    return SCHEMA.to_frame().select(_AT_HAND).cast(pl.Schema(kinds))


@dataclass(frozen=True, eq=False)
class RecordStore:
    """The records at one moment. A question keeps to the store that it began with."""

    records: pl.DataFrame = field(default_factory=_no_records)
    packs: tuple[tuple[int, bytes], ...] = ()  # The other columns of so many records, in turn.
    tally: Tally = field(default_factory=Tally)
    sources: tuple[str, ...] = ()  # The words that read the same on a command line.
    _results: OrderedDict[object, Answer] = field(default_factory=OrderedDict, init=False)
    _fitting: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def __bool__(self) -> bool:
        return bool(self.records.height)

    def with_more(self, reading: SourceReader, sources: Sequence[str]) -> "RecordStore":
        at_hand, packs, count = [self.records], list(self.packs), self.records.height
        for block in blocks(reading.stream()):
            if (count := count + block.height) > MOST_RECORDS:
                raise RefusalError(
                    f"The explorer holds {MOST_RECORDS:,} records. The commands can read more."
                )
            at_hand.append(block.select(_AT_HAND).cast(self.records.schema))
            packs.append((block.height, _packed(block.select(_PACKED))))
        tally = self.tally + reading.tally
        return RecordStore(
            pl.concat(at_hand, rechunk=True), tuple(packs), tally, (*self.sources, *sources)
        )

    def stream(self, pattern: Pattern | None = None, *, with_other_tables: bool = False) -> Stream:
        """Stream just the records whose auction fits, and on request others of the same deals."""
        rows = np.arange(self.records.height)
        if pattern and not pattern.keyword:
            auctions, each = self._auctions
            is_fitting = np.zeros(auctions.height, dtype=bool)
            is_fitting[self._beginning_as(pattern)] = True
            chosen = is_fitting[each]
            if with_other_tables:
                chosen |= (np.bincount(self._deals, chosen) > 0)[self._deals] & (self._deals > 0)
            # With none, the analysis needs the others to suggest what was meant.
            rows = np.flatnonzero(chosen) if chosen.any() else rows
        return Stream(lambda columns: self._blocks(rows, columns))

    def _blocks(self, rows: NDArray[np.intp], columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        names = [name for name in columns if name in _AT_HAND]

        def at_hand(some: NDArray[np.intp]) -> pl.DataFrame:
            return self.records.select(names)[some].cast({pl.Categorical: pl.String})

        if len(names) == len(columns):
            for first in range(0, len(rows), BLOCK_ROWS):
                progress("Going through the records", first, len(rows))
                yield at_hand(rows[first : first + BLOCK_ROWS])
            return
        first = 0
        for size, pack in self.packs:
            done, end = rows.searchsorted([first, first + size])
            if done < end:
                progress("Going through the records", int(done), len(rows))
                yield pl.read_parquet(pack)[rows[done:end] - first].hstack(at_hand(rows[done:end]))
            first += size

    @cached_property
    def _auctions(self) -> tuple[pl.DataFrame, NDArray[Any]]:
        """Return the distinct auctions, and each record's place among them."""
        codes = self.records["auction"].to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
        _, firsts, each = np.unique(codes, return_index=True, return_inverse=True)
        return self.records.select("auction")[firsts].cast(pl.String), each.astype(np.int32)

    def _beginning_as(self, pattern: Pattern) -> NDArray[Any]:
        """Return the distinct auctions that fit, from among those that fit one call fewer."""
        if (found := self._fitting.get(pattern.written)) is None:
            auctions, _ = self._auctions
            among = np.arange(auctions.height, dtype=np.int32)
            if len(pattern.calls) in range(2, _DEEPEST):
                with suppress(UsageError):  # As when oM would be left without its M.
                    among = self._beginning_as(parse("-".join([*pattern.calls[:-1], "(...)"])))
            found = among[auctions[among].select(fits(pattern)).to_series().to_numpy()]
            if len(self._fitting) < _MOST_REMEMBERED:
                self._fitting[pattern.written] = found
        return found

    @cached_property
    def _deals(self) -> NDArray[Any]:
        """Return a number for each record's deal. A record without a deal has 0."""
        keys = np.append(deal_keys(holdings(self.records)), np.uint64(0))
        return (pl.Series(keys).rank("dense")[:-1] - 1).to_numpy()

    def remembered(self, question: object, answer: Callable[[], Kind]) -> Kind:
        with self._lock:
            if question in self._results:
                self._results.move_to_end(question)
                return cast(Kind, self._results[question])
        result = answer()
        with self._lock:
            self._results[question] = result
            if len(self._results) > _MOST_REMEMBERED:
                self._results.popitem(last=False)
        return result


def _packed(block: pl.DataFrame) -> bytes:
    block.write_parquet(buffer := io.BytesIO(), compression_level=1, statistics=False)
    return buffer.getvalue()
