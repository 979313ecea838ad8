"""The boards behind a count of `suit_records`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.groups import some_labels
from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.plays import ROW
from pbntools.analysis.suit_play.holdings import typed_suit
from pbntools.analysis.suit_records.cases import KEYS, SuitInRecords, declared
from pbntools.bridge.cards import SUITS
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
        cls,
        selection: Selection,
        combination: object,
        tricks: object,
        by: object,
        labels: Sequence[object],
    ) -> Self:
        holdings = _two_hands(combination)
        if len(holdings) != 2:
            raise UsageError(f"Give two holdings, as in {option('combination', 'AKJxx xxxx')}.")
        keys = [one_of(key, f"With {option('combination')}, a key", KEYS) for key in each(by)]
        return cls(selection, SuitInRecords.of(typed_suit(*holdings), tricks), keys, labels)

    def offered(self, records: Records) -> Iterator[pl.DataFrame]:
        return declared(records, self.selection, SCHEMA)

    def asked_for(
        self, blocks: Iterable[pl.DataFrame], others: dict[str, None]
    ) -> Iterator[pl.DataFrame]:
        return (block[self._cases(block, others)["row"].unique().sort()] for block in blocks)

    def marked(self, facts: CardFacts) -> Mask:
        """Tell which cards of some boards are in the suit that was asked about."""
        cases = self._cases(facts.plays.records.with_row_index(ROW), {})
        is_asked_for = np.zeros((facts.plays.records.height, len(SUITS)), dtype=bool)
        is_asked_for[cases["row"].to_numpy(), cases["suit"].to_numpy()] = True
        return is_asked_for[facts.rows, facts.suit]

    def _cases(self, block: pl.DataFrame, others: dict[str, None]) -> pl.DataFrame:
        cases = self.suit.cases(block)
        for key, typed in zip(self.keys, self.labels, strict=True):
            others |= some_labels(key, cases[key])
            fitting = [label for label in cases[key].unique() if _is_same(key, label, typed)]
            cases = cases.filter(pl.col(key).is_in(fitting))
        return cases


def _two_hands(typed: object) -> list[str]:
    return re.split(r"\s*/\s*|\s+(?:opposite\s+)?", str(typed).strip())


def _is_same(key: str, label: str | None, typed: object) -> bool:
    """Compare two labels, but for what may differ between a page, a CSV file and a typist."""

    def plain(text: object) -> str:
        letters = "/".join(_two_hands(text)) if key == "layout" else str(text)
        return re.sub(
            r"^(?:as a|as|at) |[\s,.'’—–†-]|suit$|void", "", letters.lower().replace("10", "t")
        )

    return label is not None and plain(label) == plain(typed)
