"""`show`: boards as diagrams."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self, Unpack

import numpy as np
import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.at_the_table.boards import RecordQuestion
from pbntools.analysis.at_the_table.groups import Grouping
from pbntools.analysis.by_auction.one_split import OneSplit
from pbntools.analysis.card_play.boards import CardQuestion, DrawnPlay, drawn_plays
from pbntools.analysis.card_play.solving import PlaySolving
from pbntools.analysis.suit_records.boards import SuitQuestion
from pbntools.bridge.seats import SEAT_NAMES, side
from pbntools.core.arguments import whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import remark, warn
from pbntools.core.output import PathLike
from pbntools.core.records import (
    Records,
    complete,
    has_deal,
    has_result,
    holding_columns,
    seat_index,
)
from pbntools.core.schema import SCHEMA
from pbntools.core.words import counted, first_few, listed
from pbntools.formats.lin.export import VIEWER, viewer_links
from pbntools.options.spelling import option
from pbntools.options.table import Filters
from pbntools.query.matching import our_side
from pbntools.query.predeal import predealt
from pbntools.query.selection import Selection, of_boards

MOST_SHOWN = 500  # Unless a number is asked for.

_COLUMNS = (
    *("event", "site", "date", "board", "room", *SEAT_NAMES, "dealer", "vulnerable", "deal"),
    *("auction", "auction_origin", "contract", "declarer", "lead", "tricks", "score"),
    *("dd_tricks", "par"),
)


@dataclass(frozen=True, kw_only=True)
class ShowAnswer(Answer):
    """Boards to be drawn as diagrams."""

    kind: ClassVar[Literal["show"]] = "show"
    marks = ("deal", "auction", "contract", "link")
    lost = "Alerts, double-dummy tables, partial deals, and any warnings and filters"

    records: pl.DataFrame  # The frame's records, with all their columns.
    plays: Sequence[DrawnPlay | None]  # By record. It is None if the play cannot be followed.
    count: int  # How many records fit, whether or not they are shown.
    split: str | None = None  # The cell of `splits` that they are in, in words.

    @classmethod
    def from_frame(cls, frame: pl.DataFrame) -> Self:
        known = frame.select(*_COLUMNS, pl.col("^play$")).to_dict()
        known |= holding_columns(np.array([predealt(deal) for deal in known["deal"]]))
        # A stored frame may come from anybody, and a page links only to BBO's viewer.
        link = pl.when(pl.col("link").cast(pl.String).str.starts_with(VIEWER)).then("link")
        records = complete(frame.height, SCHEMA, known)
        plays = drawn_plays(records, None, None)
        return cls.as_copy(frame.with_columns(link), records=records, plays=plays, count=len(frame))


def show(
    records: Records,
    *,
    auction: str | None = None,
    board: int | str | None = None,
    by: str | Sequence[str] | None = None,
    group: str | Sequence[str] | None = None,
    we_declare: bool = False,
    split: int | str | None = None,
    suit: str | None = None,
    relative_to: str = "bidder",
    played: bool = False,
    combination: str | None = None,
    tricks: int | None = None,
    with_play: bool = False,
    solve: bool = False,
    checkpoint: PathLike | None = None,
    cluster: str | None = None,
    n: int | None = None,
    **filters: Unpack[Filters],
) -> ShowAnswer:
    """Return the first `n` records (500), with a `link` to BBO's viewer. `to_html` draws them.

    `auction`, `board` (7, or "1-8") and the filters choose them. `by` and `group` choose those
    behind one row of `results` or `splits`, a label for each key. `we_declare` keeps those that
    `splits` counts: with a whole deal, and the pattern's side declaring. `split` keeps those in one
    cell of its table: "4-2" with LHO's cards first, or 6 for any split of six, in the row `suit`
    (the side suits), and `relative_to` as there. `played` keeps those that `results` counts.

    `where` and `by` may use the words and keys of `cards`, and then keep the records that have such
    a card. `with_play` keeps those that `cards` counts. The page marks each card that cost a trick,
    if the play has been solved before or `solve` is given. `combination`, such as "AKJxx xxxx",
    keeps those that `suit_records` counts for so many `tricks`, and then `by` is use, layout,
    ending, lead, start or line.

    >>> import pbntools
    >>> boards = pbntools.show(pbntools.read("fixtures/lin/match.lin"), where="made")
    >>> boards["contract"].to_list(), "diagram" in pbntools.to_html(boards)
    (['4S'], True)
    """
    selection = Selection.checked(filters, auction, of_cards=combination is None)
    most = MOST_SHOWN if n is None else whole_number(n, "The number of records", least=1)
    labels = [group] if isinstance(group, str | int) else list(group or ())
    solving = PlaySolving.checked(solve, checkpoint, cluster)
    question: RecordQuestion | CardQuestion | SuitQuestion
    if combination is not None:
        question = SuitQuestion.of(selection, combination, tricks, by, labels)
    elif tricks is not None:
        raise UsageError(f"{option('tricks')} must go with {option('combination')}.")
    elif of_cards := CardQuestion.of(selection, by, labels, solving, insist=with_play):
        question = of_cards
    else:
        question = RecordQuestion(selection, Grouping.checked(by, selection.player), labels)
    if len(labels) != len(question.keys):
        key, label = ("lead-kind", "trump") if combination is None else ("use", "trumps")
        raise UsageError(
            f"Give one {option('group')} for each {option('by')}, as in "
            f"{option('by', key)} {option('group', label)}."
        )
    cell = None if split is None else OneSplit.checked(selection.pattern, split, suit, relative_to)
    if not cell and (suit or relative_to != "bidder"):
        idle = option("suit" if suit else "relative_to")
        raise UsageError(f"{idle} must go with a split. Add one, as in {option('split', '4-2')}.")
    wanted = of_boards(board)
    if played:
        wanted &= has_result()
    if we_declare:
        ours = our_side(selection.pattern) if selection.pattern else None
        wanted &= has_deal() & (True if ours is None else side(seat_index("declarer")) == ours)

    others: dict[str, None] = {}
    kept, count, cases = [SCHEMA.to_frame()], 0, 0
    heights: list[int] = []

    def narrowed() -> Iterator[pl.DataFrame]:
        for block in question.offered(records):
            heights.append(block.height)
            yield block.filter(wanted)

    for block in question.asked_for(narrowed(), others):
        if cell:
            each = cell.cases(block)
            block, cases = block.filter(each > 0), cases + int(each.sum())
        kept.append(block.head(max(most - count, 0)).select(SCHEMA.names()))
        count += block.height
    offered = sum(heights)
    if cell and offered:
        said = f"{counted(cases, 'case')} in {counted(count, 'record')}"
        (remark if count else warn)(f"Where {cell.in_words()}: {said}.")
    elif offered and not count:
        asked = [f"of board {board}"] if board is not None else []
        asked += [f"of {key} {label}" for key, label in zip(question.keys, labels, strict=True)]
        asked += ["played to a result"] if played else []
        asked += ["a whole deal that our side declares"] if we_declare else []
        if combination is not None:
            asked = [" ".join([f"a case of {combination}", listed(asked)]).strip()]
        _warn_of_none(offered, asked or ["one with such a card"], sorted(others))
    if count > most and n is None:
        warn(
            f"These are the first {most:,} of {count:,} records. {option('n')} shows more, or "
            "fewer."
        )
    shown = pl.concat(kept, how="vertical_relaxed")
    plays = drawn_plays(
        shown, solving, None if isinstance(question, RecordQuestion) else question.marked
    )
    frame = shown.select(*_COLUMNS, viewer_links(shown), "play")
    in_words = cell.in_words() if cell else None
    return ShowAnswer(frame, selection, records=shown, plays=plays, count=count, split=in_words)


def _warn_of_none(offered: int, asked: Sequence[str], groups: Sequence[str]) -> None:
    some = f" The groups are {first_few(groups, '; ')}" if groups else ""
    some += "." if some and not some.endswith("...") else ""
    warn(f"None of the {counted(offered, 'record')} is {listed(asked)}.{some}")
