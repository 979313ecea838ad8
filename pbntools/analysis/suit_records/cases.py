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
from pbntools.analysis.card_play.plays import Plays, deal_of, is_declared, origin
from pbntools.analysis.card_play.selection import numbered
from pbntools.analysis.suit_play.advice import Advice, Adviser, StatedLine
from pbntools.analysis.suit_play.holdings import Suit
from pbntools.analysis.suit_play.layout_table import LayoutRow, layout_rows
from pbntools.analysis.suit_play.odds import by_vacant_places
from pbntools.analysis.suit_records.matching import SuitPattern
from pbntools.analysis.suit_records.real_lines import (
    DISCARD,
    NO_GUESS,
    PLAYED_OUT,
    RUFF,
    UNRECORDED,
    RealLine,
    SuitCard,
    Trick,
    capitalised,
)
from pbntools.bridge.cards import NOTRUMP, RANKS, SMALL_CARDS, ranks_in
from pbntools.bridge.contracts import DENOMINATION
from pbntools.bridge.seats import EAST, NORTH, SOUTH, WEST, clockwise, side, steps_to
from pbntools.core.arguments import whole_number
from pbntools.core.notes import check_stop, remark
from pbntools.core.records import Records, blocks, has_deal, played_in
from pbntools.exact.splits import NOTHING_SEEN
from pbntools.query.selection import Selection

VOID = "void"  # In the label of a layout.
USES = ("trumps", "side", "notrump")
# Who led the first round, of a suit that is played out.
LEADERS = ("declarer", "defender")
# The columns of `SuitInRecords.cases` that say how a case is grouped.
KEYS = ("use", "layout", "ending", "lead", "start", "line")

_LABELS = pl.Schema(
    {**dict.fromkeys(KEYS, pl.String()), "best": pl.Boolean(), "worked": pl.Boolean()}
)


def declared(
    records: Records, selection: Selection, columns: Iterable[str]
) -> Iterator[pl.DataFrame]:
    """Yield the chosen records that have a deal and a declarer, and then count the others."""
    left_out: Counter[str] = Counter()
    for block in blocks(selection.apply(numbered(records)), [*plays.COLUMNS, *columns]):
        dealt = block.filter(has_deal())
        yield (kept := dealt.filter(is_declared()))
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
    target: int  # The tricks by which lines are judged.
    best_line: StatedLine  # For so many.

    @classmethod
    def of(cls, suit: Suit, tricks: object) -> Self:
        """Solve it. Unless `tricks` are given, aim for the number whose chance is nearest half."""
        odds = by_vacant_places(suit, NOTHING_SEEN)
        adviser = Adviser(suit, odds, odds, odds)
        advice = adviser.advice()

        def certainty(each: Advice) -> float:
            return abs(float(each.line.figure(each.target, adviser.odds).value) - 0.5)

        chosen = min(advice[1:], key=certainty, default=advice[0])
        if tricks is not None:
            wanted = whole_number(tricks, "The number of tricks", least=1, most=13)
            chosen = adviser.advice(wanted)[-1]
        return cls(SuitPattern(suit), adviser, advice, chosen.target or 1, chosen.line)

    @property
    def best_chance(self) -> float:
        return float(self.best_line.figure(self.target, self.adviser.odds).value)

    @cached_property
    def layouts(self) -> dict[str, LayoutRow]:
        """Return the layouts that matter by their labels, such as `Qxx / x` with West's first."""
        combination, odds = self.adviser.combination, self.adviser.odds
        lines = list(dict.fromkeys([self.best_line, *(each.line for each in self.advice)]))
        lowest = next(iter(combination.runs), ())
        equals = "".join(RANKS[rank] for rank in lowest) if lowest[1:] else ""
        as_x = str.maketrans(equals, "x" * len(equals))
        return {
            f"{row.west or VOID} / {row.east or VOID}".translate(as_x): row
            for row in layout_rows(combination, lines, odds, odds)
        }

    @cached_property
    def _layout_labels(self) -> dict[int, str]:
        return {number: label for label, row in self.layouts.items() for number in row.numbers}

    def cases(self, block: pl.DataFrame) -> pl.DataFrame:
        """Return the cases among some records that are `declared`.

        Each has its `row` in the block, its `suit`, `deal` and `origin`, the `KEYS`, and whether
        our `best` line works on it. If it was played out, it has whether declarer's `worked`.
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
        about = found.records.select(deal_of(found.records), origin(), row=rows, suit=suits)
        return about.hstack(pl.DataFrame(labels, _LABELS))

    def _story(self, found: Plays, at: int, suit: int, north: int) -> dict[str, object]:
        """Return what one case has beside its use."""
        check_stop()
        real = [int(found.deals[at, clockwise(north, seat), suit]) for seat in range(4)]
        typed = self.pattern.as_typed(real[NORTH], real[SOUTH])
        hands = [sum(1 << typed[rank] for rank in ranks_in(hand)) for hand in real]
        line = RealLine(hands, (real[WEST] | real[EAST]) & SMALL_CARDS, self.target)
        number = self.adviser.combination.number_of(line.hands[WEST])
        story: dict[str, object] = {
            "layout": self._layout_labels[number],
            "best": self.best_line.tricks[number] >= self.target,
        }
        if line.is_settled:
            return story | {"ending": NO_GUESS}
        ending = line.follow(_tricks(found, at, suit, north, typed))
        if ending != PLAYED_OUT and not found.is_whole[at]:
            return story | {"ending": UNRECORDED}
        if ending == PLAYED_OUT:
            tricks = self.adviser.tricks_double_dummy(line.hands) - line.lost
            story["worked"] = tricks >= self.target
            story["lead"] = LEADERS[side(line.first_leader)]
            story["start"] = capitalised(line.start)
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
