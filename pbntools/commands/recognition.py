"""Every kind of answer, and how to rebuild one from a frame that was copied, filtered or stored."""

from typing import get_args

import polars as pl

from pbntools.analysis.answer import Answer, NoPageError
from pbntools.commands import (
    advise,
    auctions,
    cards,
    check,
    compare,
    dealer,
    explain,
    fairness,
    lead,
    locate,
    quiz,
    rank,
    results,
    review,
    show,
    splits,
    suit,
    suit_records,
    train,
)
from pbntools.commands.odds import event, luck, openings, split, table

AnyAnswer = (
    advise.AdviceAnswer
    | auctions.AuctionsAnswer
    | cards.CardsAnswer
    | cards.CardGroupsAnswer
    | check.CheckAnswer
    | compare.CompareAnswer
    | dealer.DealerAnswer
    | event.ChanceAnswer
    | explain.ExplainAnswer
    | fairness.FairnessAnswer
    | fairness.RepeatsAnswer
    | lead.LeadAnswer
    | locate.LocateAnswer
    | luck.LuckAnswer
    | openings.OpeningsAnswer
    | quiz.QuizAnswer
    | rank.RankAnswer
    | rank.ScorecardAnswer
    | results.ResultsAnswer
    | review.ReviewAnswer
    | show.ShowAnswer
    | split.SplitOddsAnswer
    | splits.SplitsAnswer
    | suit.SuitAnswer
    | suit_records.SuitRecordsAnswer
    | table.DistributionAnswer
    | train.TrainAnswer
)
KINDS: tuple[type[Answer], ...] = get_args(AnyAnswer)


def recognised(frame: pl.DataFrame) -> Answer:
    """Return the answer that a frame's columns tell of, or raise `NoPageError`."""
    kind = next((kind for kind in KINDS if set(kind.marks) <= set(frame.columns)), None)
    if kind is None:
        raise NoPageError("its columns are not those of any answer that has a page")
    if frame.is_empty():
        raise NoPageError("it has no rows")
    return kind.from_frame(frame.cast({name: pl.String for name in kind.texts if name in frame}))
