"""The boards behind a count of `suit_records`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import polars as pl

from pbntools.analysis.at_the_table.groups import some_labels
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.analysis.suit_records.cases import KEYS, SuitInRecords, declared
from pbntools.core.arguments import each, one_of
from pbntools.core.errors import UsageError
from pbntools.core.records import Records
from pbntools.core.schema import SCHEMA
from pbntools.options.spelling import option
from pbntools.query.selection import Selection


@dataclass(frozen=True)
class SuitQuestion:
    """The records that have a combination, in a case that has a label for each key."""

    selection: Selection
    suit: SuitInRecords
    keys: Sequence[str]
    labels: Sequence[object]

    @classmethod
    def of(
        cls, selection: Selection, combination: object, by: object, labels: Sequence[object]
    ) -> Self:
        holdings = re.split(r"\s*/\s*|\s+(?:opposite\s+)?", str(combination).strip())
        if len(holdings) != 2:
            raise UsageError(f"Give two holdings, as in {option('combination', 'AKJxx xxxx')}.")
        keys = [one_of(key, f"With {option('combination')}, a key", KEYS) for key in each(by)]
        return cls(selection, SuitInRecords.of(typed_suit(*holdings)), keys, labels)

    def offered(self, records: Records) -> Iterator[pl.DataFrame]:
        return declared(records, self.selection, SCHEMA)

    def asked_for(
        self, blocks: Iterable[pl.DataFrame], others: dict[str, None]
    ) -> Iterator[pl.DataFrame]:
        for block in blocks:
            cases = self.suit.cases(block)
            for key, typed in zip(self.keys, self.labels, strict=True):
                others |= some_labels(key, cases[key])
                cases = cases.filter(_plain(pl.col(key)) == _plain(pl.lit(str(typed))))
            yield block[cases["row"].unique().sort()]


def _plain(label: pl.Expr) -> pl.Expr:
    """Return a label without what may differ between a page, a CSV file and a typist."""
    letters = label.str.to_lowercase().str.replace_all("10", "t")
    return letters.str.replace_all(r"[\s,.'’—–†-]|suit$", "")
