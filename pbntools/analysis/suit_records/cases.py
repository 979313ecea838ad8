"""A case is one suit of one record in which declarer and dummy held the combination."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from pbntools.analysis.by_auction.cautions import by_reason
from pbntools.analysis.card_play import plays
from pbntools.analysis.card_play.plays import Plays, deal_of, origin
from pbntools.analysis.card_play.selection import numbered
from pbntools.analysis.suit_play.advice import Advice, Adviser, StatedLine
from pbntools.analysis.suit_play.holdings import Suit
from pbntools.analysis.suit_play.layout_table import LayoutRow, layout_rows
from pbntools.analysis.suit_play.odds import by_vacant_places
from pbntools.analysis.suit_records.matching import SuitPattern
from pbntools.analysis.suit_records.real_lines import (
    DISCARD,
    PLAYED_OUT,
    RUFF,
    UNRECORDED,
    RealLine,
    SuitCard,
    Trick,
)
from pbntools.bridge.cards import NOTRUMP, RANKS, SMALL_CARDS, ranks_in
from pbntools.bridge.contracts import DENOMINATION
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, clockwise, steps_to
from pbntools.core.notes import check_stop, remark
from pbntools.core.records import Records, blocks, has_deal, played_in
from pbntools.exact.splits import NOTHING_SEEN
from pbntools.query.selection import Selection

USES = ("trumps", "side", "notrump")
# Of a suit that is played out: declarer led every round, or a defender led one.
LEADERS = ("declarer", "defender")
# The columns of `SuitInRecords.cases` that say how a case is grouped.
KEYS = ("use", "layout", "ending", "lead", "line")

_LABELS = pl.Schema(
    {**dict.fromkeys(KEYS, pl.String()), "number": pl.Int64(), "tricks": pl.Int64()}
)


def layout_label(row: LayoutRow) -> str:
    """Return West's cards and then East's, such as `Qxx / x`."""
    return f"{row.west or '-'} / {row.east or '-'}"


def declared(
    records: Records, selection: Selection, columns: Iterable[str]
) -> Iterator[pl.DataFrame]:
    """Yield the chosen records that have a deal and a declarer, and then count the others."""
    left_out: Counter[str] = Counter()
    has_declarer = (pl.col("contract").ne("Pass") & pl.col("declarer").is_not_null()).fill_null(
        False
    )
    for block in blocks(selection.apply(numbered(records)), [*plays.COLUMNS, *columns]):
        dealt = block.filter(has_deal())
        yield (kept := dealt.filter(has_declarer))
        left_out["without a whole deal"] += block.height - dealt.height
        left_out["with no contract or declarer"] += dealt.height - kept.height
    if +left_out:
        remark(f"Left out: {by_reason(+left_out)}.")


@dataclass(frozen=True)
class SuitInRecords:
    """A combination, solved at the textbook's odds and ready to be looked for in records."""

    pattern: SuitPattern
    adviser: Adviser
    advice: list[Advice]  # For the most tricks, and then for each number that can be made.

    @classmethod
    def of(cls, suit: Suit) -> Self:
        odds = by_vacant_places(suit, NOTHING_SEEN)
        adviser = Adviser(suit, odds, odds, odds)
        return cls(SuitPattern(suit), adviser, adviser.advice())

    @cached_property
    def layouts(self) -> list[LayoutRow]:
        lines: list[StatedLine] = list(dict.fromkeys(each.line for each in self.advice))
        return layout_rows(self.adviser.combination, lines, self.adviser.odds, self.adviser.odds)

    @cached_property
    def _layout_labels(self) -> dict[int, str]:
        return {number: layout_label(row) for row in self.layouts for number in row.numbers}

    def cases(self, block: pl.DataFrame) -> pl.DataFrame:
        """Return the cases among some records that are `declared`.

        Each has its `row` in the block, its `deal` and `origin`, the `KEYS`, the `number` of its
        layout and, if it was played out, the `tricks` that declarer's line was worth.
        """
        deals, contracts, declarers = played_in(block)
        rows, suits, norths = self.pattern.matches(deals, declarers)
        found = Plays.of(block[rows])
        trumps = DENOMINATION[contracts[rows]]
        uses = np.select([trumps == suits, trumps != NOTRUMP], USES[:2], USES[2])
        labels = [
            {"use": use} | self._story(found, at, suit, north)
            for at, (use, suit, north) in enumerate(
                zip(uses.tolist(), suits.tolist(), norths.tolist(), strict=True)
            )
        ]
        about = found.records.select(deal_of(found.records), origin(), row=rows)
        return about.hstack(pl.DataFrame(labels, _LABELS))

    def _story(self, found: Plays, at: int, suit: int, north: int) -> dict[str, object]:
        """Return what one case has beside its use."""
        check_stop()
        real = [int(found.deals[at, clockwise(north, seat), suit]) for seat in range(4)]
        typed = self.pattern.as_typed(real[NORTH], real[SOUTH])
        hands = [sum(1 << typed[rank] for rank in ranks_in(hand)) for hand in real]
        line = RealLine(hands, their_small_cards=(real[WEST] | real[EAST]) & SMALL_CARDS)
        number = self.adviser.combination.number_of(line.hands[WEST])
        story: dict[str, object] = {"layout": self._layout_labels[number], "number": number}
        ending = line.follow(_tricks(found, at, suit, north, typed))
        if not (found.is_whole[at] or (ending == PLAYED_OUT and line.steps)):
            return story | {"ending": UNRECORDED}
        if ending == PLAYED_OUT:
            story["tricks"] = self.adviser.tricks_double_dummy(line.hands) - line.lost
            story["lead"] = LEADERS[line.was_led_by_a_defender]
        return story | {"ending": ending, "line": line.in_words(ending)}


def _tricks(
    found: Plays, at: int, suit: int, north: int, typed: tuple[int, ...]
) -> Iterator[Trick]:
    """Yield the tricks of one play that have a card of the suit, with the table turned."""
    length, trumps = found.lengths[at], found.start.trumps[at]
    cards, seats = (each[at, :length].tolist() for each in (found.cards, found.seats))

    def seen(card: int, seat: int) -> SuitCard:
        its_suit, rank = divmod(card, len(RANKS))
        if its_suit != suit:
            other = RUFF if its_suit == trumps else DISCARD
            return SuitCard(steps_to(seat, start=north), other, other)
        return SuitCard(steps_to(seat, start=north), typed[rank], rank)

    for first in range(0, length, 4):
        trick = cards[first : first + 4]
        if any(card // len(RANKS) == suit for card in trick):
            yield list(map(seen, trick, seats[first : first + 4]))
