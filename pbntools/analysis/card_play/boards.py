"""The boards behind a count of cards, and their plays as `show` draws them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from pbntools.analysis.at_the_table.groups import has_label, some_labels
from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.groups import CardGrouping
from pbntools.analysis.card_play.plays import RECORDS_AT_ONCE, Plays, can_be_followed
from pbntools.analysis.card_play.selection import CardSelection
from pbntools.analysis.card_play.solving import PlaySolving, require_solving, with_traces
from pbntools.analysis.double_dummy.solved_plays import SolvedPlays
from pbntools.core.errors import OutputError
from pbntools.core.records import Records, with_later_columns
from pbntools.core.schema import CARDS_RECORDED, SCHEMA
from pbntools.query.card_words import needs_solving
from pbntools.query.selection import Selection

Marked = Callable[[CardFacts], Mask]  # It tells which cards to point out.


@dataclass(frozen=True)
class CardQuestion:
    """The cards that meet a condition and are in one group, which has a label for each key."""

    selection: CardSelection
    grouping: CardGrouping
    labels: Sequence[object]
    solving: PlaySolving | None

    @classmethod
    def of(
        cls,
        selection: Selection,
        by: object,
        labels: Sequence[object],
        solving: PlaySolving | None,
        *,
        insist: bool,
    ) -> Self | None:
        """Return None if nothing in the question is about single cards, unless we `insist`."""
        chooser, grouping = CardSelection.of(selection), CardGrouping.checked(by)
        is_about_cards = insist or chooser.of_cards or grouping.is_about_cards
        if not is_about_cards:
            return None
        conditions = [*chooser.conditions, *grouping.expressions.values()]
        require_solving(conditions, solving)
        # Unless costs choose the boards, only the few that are drawn need be solved.
        return cls(
            chooser, grouping, labels, solving if any(map(needs_solving, conditions)) else None
        )

    @property
    def keys(self) -> Sequence[str]:
        return self.grouping.keys

    def marked(self, facts: CardFacts) -> Mask:
        """Tell which cards were asked for, unless that is simply all those of some boards."""
        if self.selection.of_cards or self.grouping.is_about_cards or self.grouping.has_people:
            return self.chosen(facts, {})
        return np.zeros(len(facts), dtype=bool)

    def chosen(self, facts: CardFacts, others: dict[str, None]) -> Mask:
        """Tell which cards are asked for. A few labels are noted in `others`, in case none is."""
        chosen = self.selection.chosen(facts)
        by_key = self.grouping.labels(facts, self.selection.of_records.pattern)
        for (key, labels), typed in zip(by_key.items(), self.labels, strict=True):
            met = labels.filter(chosen).unique()
            others |= some_labels(key, met)
            fitting = met.filter(has_label(key, met, typed, is_question=met.dtype == pl.Boolean))
            chosen = chosen & labels.is_in(fitting.implode(), nulls_equal=True).to_numpy()
        return chosen

    def offered(self, records: Records) -> Iterator[pl.DataFrame]:
        return self.selection.blocks(records, SCHEMA)

    def asked_for(
        self, blocks: Iterable[pl.DataFrame], others: dict[str, None]
    ) -> Iterator[pl.DataFrame]:
        """Yield the records that have such a card."""
        if self.solving:
            blocks = self.solving.solved(blocks, self.selection.may_choose)
        for some in (part for block in blocks for part in block.iter_slices(RECORDS_AT_ONCE)):
            facts = CardFacts(Plays.of(some))
            yield some.filter(facts.in_records(self.chosen(facts, others)))


class DrawnCard(NamedTuple):
    seat: int
    card: int
    won: bool
    cost: int
    is_asked_for: bool


@dataclass(frozen=True)
class DrawnPlay:
    cards: Sequence[DrawnCard]
    is_cut_short: bool
    # Declarer's tricks before the lead and after the last card, if the play is solved.
    double_dummy: tuple[int, int] | None
    claim: int | None  # The result less the second of those.


def drawn_plays(
    records: pl.DataFrame, solving: PlaySolving | None, marked: Marked | None
) -> list[DrawnPlay | None]:
    """Return each record's play. It has costs if it is solved now, or has been before."""
    is_followed = records.select(can_be_followed()).to_series()
    followed = with_later_columns(records.filter(is_followed), [CARDS_RECORDED])
    with suppress(OutputError):  # A spoilt store matters only if something is to be solved.
        followed = with_traces(followed, solving.store if solving else SolvedPlays.at(None))
    if solving and not (plays := Plays.of(followed)).is_solved[plays.has_deal].all():
        [followed] = solving.solved([followed], lambda plays: plays.lengths > 0)
    drawn = _drawn(Plays.of(followed), marked)
    return [next(drawn) if has_one else None for has_one in is_followed]


def _drawn(plays: Plays, marked: Marked | None) -> Iterator[DrawnPlay]:
    facts = CardFacts(plays)
    is_asked_for = marked(facts) if marked else np.zeros(len(facts), dtype=bool)
    won = facts.won & facts.in_finished_trick
    columns = facts.card_seat, facts.card, won, facts.dd_cost, is_asked_for
    cards = list(map(DrawnCard._make, zip(*(column.tolist() for column in columns), strict=True)))
    ends = np.cumsum(plays.lengths).tolist()
    for row, (length, end) in enumerate(zip(plays.lengths.tolist(), ends, strict=True)):
        first, last = plays.traces[row, [0, length]].tolist()
        yield DrawnPlay(
            cards[end - length : end],
            bool(plays.is_cut_short[row]),
            (first, last) if plays.is_solved[row] else None,
            plays.claims[row],
        )
