"""Which cards a question is about: those of the chosen records that meet its condition."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.card_play import plays
from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.plays import ROW, Plays, can_be_followed, has_play
from pbntools.core.notes import remark, warn
from pbntools.core.records import Records, Stream, blocks
from pbntools.core.schema import CARDS_RECORDED
from pbntools.options.spelling import command
from pbntools.query.conditions import Condition
from pbntools.query.selection import Selection
from pbntools.query.where import columns_for


@dataclass(frozen=True)
class CardSelection:
    of_records: Selection
    of_cards: Condition | None  # The user's condition, if it speaks of single cards.

    @classmethod
    def of(cls, selection: Selection) -> Self:
        if isinstance(selection.where, Condition) and selection.where.is_about_cards:
            return cls(replace(selection, where=None), selection.where)
        return cls(selection, None)

    @property
    def conditions(self) -> list[Condition]:
        return [self.of_cards] if self.of_cards else []

    def blocks(self, records: Records, columns: Iterable[str]) -> Iterator[pl.DataFrame]:
        """Yield the chosen records whose play can be followed, and then count the others."""
        columns = [*plays.COLUMNS, *columns, *(columns_for(self.of_cards) if self.of_cards else ())]
        kept, left_out = 0, Counter[str]()
        for block in blocks(self.of_records.apply(numbered(records)), columns):
            is_recorded = pl.col(CARDS_RECORDED) > 0
            reasons = {
                "with no play": ~has_play() & ~is_recorded,
                "whose first card is impossible": ~has_play() & is_recorded,
                "with a play but no contract or declarer": has_play() & ~can_be_followed(),
            }
            left_out.update(block.select(**reasons).sum().row(0, named=True))
            yield (followed := block.filter(can_be_followed()))
            kept += followed.height
        if +left_out:
            remark(f"Left out: {by_reason(+left_out)}.")
        if +left_out and not kept:
            warn(f"No record has a play that can be followed. {command('check')} lists any faults.")

    def chosen(self, facts: CardFacts) -> Mask:
        """Tell which cards are known to meet the condition."""
        if self.of_cards is None:
            return np.ones(len(facts), dtype=bool)
        return facts.value_of(self.of_cards).true()

    def may_choose(self, some: Plays) -> Mask:
        """Tell which plays have a card that meets the condition, or may once they are solved."""
        if self.of_cards is None:
            return np.ones(len(some.cards), dtype=bool)
        facts = CardFacts(some)
        return facts.in_records(~facts.value_of(self.of_cards).false())


def numbered(records: Records) -> Records:
    """Give the records a column for their row of the input, which filters then leave as it is."""
    if isinstance(records, pl.DataFrame | pl.LazyFrame):
        return records.with_row_index(ROW)

    def produce(wanted: Sequence[str]) -> Iterator[pl.DataFrame]:
        first = 0
        for block in blocks(records, [name for name in wanted if name != ROW]):
            yield block.with_row_index(ROW, first)
            first += block.height

    return Stream(produce)
