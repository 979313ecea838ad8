"""Records in memory, quick to narrow by their auction, and the results that were had of them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any
from uuid import uuid4

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import deal_keys
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import progress
from pbntools.core.records import BLOCK_ROWS, Stream, holdings
from pbntools.core.schema import SCHEMA
from pbntools.core.tally import Tally
from pbntools.core.words import counted, first_few
from pbntools.options.spelling import flags
from pbntools.query.matching import fits
from pbntools.query.patterns import Pattern, parse
from pbntools.web.memo import Memo
from pbntools.web.open_files import AT_HAND, OpenFile, no_records

_MOST_REMEMBERED, _MOST_AT_ONCE = 600, 100_000
_DEEPEST = 30  # Calls of a pattern that are worth narrowing one at a time.


@dataclass(frozen=True, eq=False)
class RecordStore:
    """The records at one moment. A question keeps to the store that it began with."""

    files: tuple[OpenFile, ...] = ()
    options: tuple[str, ...] = ()  # The words of the options with which the files are read.
    stamp: str = field(default_factory=lambda: uuid4().hex, init=False)  # No other store has it.
    results: Memo = field(default_factory=lambda: Memo(_MOST_REMEMBERED), init=False)
    _fitting: dict[str, NDArray[Any]] = field(default_factory=dict, init=False)

    def __bool__(self) -> bool:
        return bool(self.files)

    def with_files(self, files: Sequence[OpenFile]) -> "RecordStore":
        return RecordStore(tuple(files), self.options)

    @cached_property
    def records(self) -> pl.DataFrame:
        return pl.concat([each.records for each in self.files] or [no_records()], rechunk=False)

    @cached_property
    def tally(self) -> Tally:
        return sum((each.tally for each in self.files), Tally())

    @property
    def sources(self) -> list[str]:
        """Return the words that read the same records on a command line."""
        tables = flags(score_tables=self.tally.score_rows > 0)
        return [*(each.name for each in self.files), *self.options, *set(tables) - {*self.options}]

    @cached_property
    def warnings(self) -> list[str]:
        said = [warning for each in self.files for warning in each.warnings]
        for place, each in enumerate(self.files):
            holders, copies = self.with_files(self.files[:place]).copies_in(each)
            if copies:
                said.append(
                    f"{each.name} has {counted(copies, 'file')} in common with "
                    f"{first_few(holders)}, and those records are counted twice. To count them "
                    "once, close one on the start page."
                )
        return said

    def copies_in(self, other: OpenFile) -> tuple[list[str], int]:
        """Say which of these files hold copies of those in another, and count the copies."""
        holders = [each for each in self.files if each.fingerprints & other.fingerprints]
        copies = {mark for each in holders for mark in each.fingerprints & other.fingerprints}
        return [each.name for each in holders], len(copies)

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

    def files_with(self, condition: pl.Expr) -> pl.DataFrame:
        """Return all the records of each file, within any zip or folder, that has such a one."""
        is_wanted = self.records.select(condition.fill_null(False).any().over("source", "file"))
        rows = np.flatnonzero(is_wanted.to_series().to_numpy())
        if len(rows) > _MOST_AT_ONCE:
            raise RefusalError(
                f"Those games have {len(rows):,} records in all, and {_MOST_AT_ONCE:,} is the most "
                "that can be used here. Choose fewer files."
            )
        return pl.concat([SCHEMA.to_frame(), *self._blocks(rows, list(SCHEMA))])

    def _blocks(self, rows: NDArray[np.intp], columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        columns = [name for name in SCHEMA if name in columns]
        if set(columns) <= set(AT_HAND):
            for first in range(0, len(rows), BLOCK_ROWS):
                progress("Going through the records", first, len(rows))
                some = self.records.select(columns)[rows[first : first + BLOCK_ROWS]]
                yield some.cast({pl.Categorical: pl.String})
            return
        first = 0
        for size, pack in (pack for each in self.files for pack in each.packs):
            done, end = rows.searchsorted([first, first + size])
            if done < end:
                progress("Going through the records", int(done), len(rows))
                yield pl.read_parquet(pack, columns=columns)[rows[done:end] - first]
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
