"""`cards`: the play as a table, with a row for each card or for each group of cards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import ClassVar, Literal, Self, Unpack

import polars as pl

from pbntools.analysis.answer import Answer, LongAnswer
from pbntools.analysis.card_play import rows
from pbntools.analysis.card_play.account import PlayAccount
from pbntools.analysis.card_play.facts import CardFacts, Mask
from pbntools.analysis.card_play.groups import CardGrouping, with_one_spelling
from pbntools.analysis.card_play.plays import RECORDS_AT_ONCE, Plays, no_records
from pbntools.analysis.card_play.selection import CardSelection
from pbntools.analysis.card_play.solving import PlaySolving, require_solving
from pbntools.analysis.card_play.summary import COST, Summary, whole_deals
from pbntools.analysis.intervals import load_in_background
from pbntools.core.arguments import each
from pbntools.core.notes import progress, remark, warn
from pbntools.core.output import PathLike
from pbntools.core.records import Records
from pbntools.core.words import counted
from pbntools.formats.threads import in_order
from pbntools.options.spelling import option
from pbntools.options.table import Filters
from pbntools.query.card_words import needs_solving
from pbntools.query.condition_parser import parse
from pbntools.query.selection import Selection
from pbntools.query.where import columns_for

_THREADS = 2
_NO_CARD = "No card meets the condition."


@dataclass(frozen=True, kw_only=True)
class CardsAnswer(Answer):
    """The cards that were played, in order."""

    kind: ClassVar[Literal["cards"]] = "cards"
    marks = ("record", "number", "trick", "turn", "card")
    texts = ("board",)
    lost = "The account of whole boards, and any warnings and filters"

    count: int  # How many cards are chosen. A page is given only the first of them.
    account: pl.DataFrame | None = None  # As `PlayAccount.closed` gives it.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        return cls.as_copy(frame, count=frame.height)


@dataclass(frozen=True, kw_only=True)
class CardGroupsAnswer(Answer):
    """The cards that were played, summed up in a row for each group."""

    kind: ClassVar[Literal["card_groups"]] = "card_groups"
    marks = ("group", "cards", "share", "origin")
    texts = ("group",)
    lost = CardsAnswer.lost

    account: pl.DataFrame | None = None


def cards(
    records: Records,
    *,
    auction: str | None = None,
    board: int | str | None = None,
    by: str | Sequence[str] | None = None,
    mean: str | Sequence[str] | None = None,
    solve: bool = False,
    fresh: bool = False,
    checkpoint: PathLike | None = None,
    cluster: str | None = None,
    **filters: Unpack[Filters],
) -> CardGroupsAnswer | LongAnswer:
    """Return a row for each card that was played or, with `by` or `mean`, for each group of cards.

    `where`, `by` and `mean` may use the words for a card, such as `turn == 2 and could_cover`,
    which docs/reference/cards.md defines. `by` also takes seat, role, side, action, suit, card,
    led, winning, holding, left, and the keys of `results`. A group's `share` is of the cards that
    agree with it in every key but the last. `auction`, `board` and the filters choose the records.

    `solve` adds declarer's double-dummy tricks after each card, and what the card cost its side.
    It needs endplay. Solved plays are kept in the user's cache, or in the file `checkpoint`, and
    are not solved again unless `fresh`. `cluster` is the address of a Dask scheduler.

    >>> import pbntools
    >>> played = pbntools.cards(pbntools.read("fixtures/lin/match.lin"))
    >>> played.select("trick", "seat", "card", "action", "won").row(0)
    (1, 'W', 'DT', 'lead', False)
    """
    selection = replace(Selection.checked(filters, auction, of_cards=True), board=board)
    chooser, grouping = CardSelection.of(selection), CardGrouping.checked(by)
    means = {f"mean({text})": parse(text, of_cards=True) for text in each(mean)}
    conditions = [*chooser.conditions, *grouping.expressions.values(), *means.values()]
    require_solving(conditions, solving := PlaySolving.checked(solve, checkpoint, cluster, fresh))
    if selection.player is not None and not grouping.has_people:
        remark(
            f"These are the cards of all four players at the table of {selection.player}. "
            f"{option('by', 'player')} parts them."
        )

    if any(map(needs_solving, chooser.conditions)):
        warn(
            "The condition picks cards by double dummy, so a figure for a board is over just the "
            "boards that have such a card. For how often tricks are given away, leave it out."
        )

    is_summary = bool(grouping.keys or means)
    columns = [*grouping.columns, *(name for each in means.values() for name in columns_for(each))]
    columns += [*(() if is_summary else rows.COLUMNS), *(["tricks"] if solving else ())]
    blocks = chooser.blocks(records, columns)
    if grouping.has_people:
        blocks = with_one_spelling(blocks)
    if solving:
        blocks = solving.solved(blocks, chooser.may_choose)
        means[COST] = parse(COST, of_cards=True)
    if is_summary:
        return _groups(blocks, selection, Summary(grouping, selection.pattern, means))
    return _rows(blocks, selection, is_solved=solve)


def _chosen_cards(block: pl.DataFrame, selection: Selection) -> tuple[CardFacts, Mask]:
    facts = CardFacts(Plays.of(block))
    return facts, CardSelection.of(selection).chosen(facts)


def _rows(blocks: Iterable[pl.DataFrame], selection: Selection, *, is_solved: bool) -> LongAnswer:
    account = PlayAccount()
    totals: list[pl.DataFrame | None] = []

    def parts() -> Iterator[pl.DataFrame]:
        slices = (part for block in blocks for part in block.iter_slices(RECORDS_AT_ONCE))
        played = count = 0
        for block in chain([no_records()], slices):
            facts, chosen = _chosen_cards(block, selection)
            account.add(facts.plays, facts.in_records(chosen))
            played, count = played + len(facts), count + int(chosen.sum())
            yield rows.card_rows(facts, chosen, is_solved=is_solved)
        totals.append(account.closed())
        if played and not count:
            warn(_NO_CARD)

    def answer(frame: pl.DataFrame, count: int) -> CardsAnswer:
        return CardsAnswer(frame, selection, count=count, account=totals[0])

    return LongAnswer(parts(), answer)


def _groups(
    blocks: Iterable[pl.DataFrame], selection: Selection, summary: Summary
) -> CardGroupsAnswer:
    def summed(block: pl.DataFrame) -> tuple[Plays, Mask, pl.DataFrame]:
        facts, chosen = _chosen_cards(block, selection)
        return facts.plays, facts.in_records(chosen), summary.sums(facts, chosen)

    load_in_background()
    total, parts = whole_deals(blocks)
    account, sums, done = PlayAccount(), [summed(no_records())[-1]], 0
    for plays, is_chosen, more in in_order((partial(summed, part) for part in parts), _THREADS):
        account.add(plays, is_chosen)
        sums.append(more)
        if sum(map(len, sums)) > 2 * len(sums[0]):  # With very many groups, to add up is slow.
            sums = [summary.added(sums)]
        progress("Counting the cards", done := done + plays.records.height, total)
    every = summary.added(sums)
    totals, frame = account.closed(), summary.frame(every)
    if total and frame.is_empty():
        warn(_NO_CARD)
    for name, mean in summary.means.items():
        if frame.height and not frame[name].count():
            warn(f"No card has a value for {mean}.")
        elif unknown := summary.unknown(name, every):
            remark(f"Left out of the mean of {mean}, as it is unknown: {counted(unknown, 'card')}.")
    return CardGroupsAnswer(frame, selection, account=totals)
