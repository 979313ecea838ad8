"""The quiz that `review` and `lesson` can give in place of their usual result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, zip_longest
from typing import Any, ClassVar, Literal, Self

import polars as pl

from pbntools.analysis.answer import Answer
from pbntools.analysis.choices.verdicts import WORSE
from pbntools.analysis.review.decisions import CALL, LEAD
from pbntools.analysis.review.reviewed import ReviewedDecision
from pbntools.analysis.review.summary import Lesson
from pbntools.board.board import Auction, Board, Position
from pbntools.board.recorded import recorded_board
from pbntools.bridge.calls import PASS
from pbntools.bridge.contracts import NO_CONTRACT
from pbntools.bridge.seats import LHO, NOBODY, SEATS, clockwise
from pbntools.commands.advise import AdviceAnswer, advise
from pbntools.commands.explain import ExplainAnswer, explain
from pbntools.core.notes import progress, remark, unheard
from pbntools.core.words import counted
from pbntools.models.bidder import Bidder

MOST_QUESTIONS = 200  # Of a lesson. Each lead takes some seconds.
_DEALS_FOR_A_LEAD = 200
_COLUMNS = {"question": pl.Int64} | dict.fromkeys(
    ("board", "seat", "kind", "position", "answer"), pl.String
)


@dataclass(frozen=True)
class Question:
    label: str | None  # The number of its board.
    board: Board
    position: Position
    kind: str
    answer: str
    grounds: ReviewedDecision | AdviceAnswer | ExplainAnswer


@dataclass(frozen=True, kw_only=True)
class QuizAnswer(Answer):
    """Positions to think about, and then their answers."""

    kind: ClassVar[Literal["quiz"]] = "quiz"
    marks = ("question", "position", "answer")
    texts = ("board",)
    lost = "The deals and the reasons"

    questions: Sequence[Question] = ()  # A copy has none.
    who: str = ""  # Whose errors they are.

    @classmethod
    def of(cls, questions: Sequence[Question], who: str = "") -> Self:
        rows = [
            (n, q.label, SEATS[q.position.seat], q.kind, q.position.in_one_line(), q.answer)
            for n, q in enumerate(questions, 1)
        ]
        return cls(pl.DataFrame(rows, _COLUMNS, orient="row"), questions=questions, who=who)


def quiz_of_errors(errors: Sequence[Lesson], who: str) -> QuizAnswer:
    """Ask each board's first error before any second, whose position would hint at it."""

    def question(error: Lesson) -> Question:
        sitting, each = error.board.sitting, error.reviewed
        assert sitting.board is not None
        assert each.judgement is not None
        made, answer = each.decision, each.decision.name(each.judgement.best)
        return Question(
            sitting.record["board"], sitting.board, made.position, made.kind, answer, each
        )

    by_board = (list(some) for _, some in groupby(errors, lambda error: error.board))
    in_turn = (error for some in zip_longest(*by_board) for error in some if error)
    return QuizAnswer.of([*map(question, in_turn)], who)


def quiz_of_boards(
    records: pl.DataFrame, key_seats: Sequence[int], ask: str, seed: int, options: dict[str, Any]
) -> QuizAnswer:
    """Ask for each board's opening lead, or else for its key hand's last bid."""
    questions, passed_out = list[Question](), 0
    bidder = Bidder.checked(**options)
    for record, seat in zip(records.iter_rows(named=True), key_seats, strict=True):
        progress("Answering", len(questions), len(key_seats))
        board = _bid_to_the_end(recorded_board(record, for_its_calls=True), bidder)
        with unheard():
            if ask == CALL:
                questions.append(_about_a_call(record["board"], board, seat, options))
            elif board.auction.declarer == NOBODY:
                passed_out += 1
            else:
                questions.append(_about_the_lead(record["board"], board, seed, options))
    if passed_out:
        remark(f"Passed out, and so left out: {counted(passed_out, 'board')}.")
    return QuizAnswer.of(questions)


def _bid_to_the_end(board: Board, bidder: Bidder) -> Board:
    """Finish the auction with the model's likeliest calls, as a rare one would puzzle a pupil."""
    while (auction := board.auction).contract == NO_CONTRACT:
        seat = auction.seat_at(len(auction.calls))
        call = int(bidder.chances_with(board.seen_by(seat), board.given[seat]).argmax())
        board = replace(board, auction=Auction.of_calls(auction.dealer, (*auction.calls, call)))
    return board


def _about_a_call(label: str, board: Board, seat: int, options: dict[str, Any]) -> Question:
    auction = board.auction
    turns = [turn for turn in range(len(auction.calls)) if auction.seat_at(turn) == seat]
    turn = max((turn for turn in turns if auction.calls[turn] != PASS), default=turns[0])
    position = board.seen_by(seat, calls=turn)
    calls = explain(position, **options)
    return Question(
        label, board, position, CALL, calls.frame.drop_nulls("chance")["call"][0], calls
    )


def _about_the_lead(label: str, board: Board, seed: int, options: dict[str, Any]) -> Question:
    position = board.seen_by(clockwise(board.auction.declarer, LHO))
    cards = advise(position, n=_DEALS_FOR_A_LEAD, seed=seed, **options)
    # Of the leads that may be best, a pupil should be given the one that experts make.
    open_to_choose = cards.frame.filter(pl.col("verdict") != WORSE)
    usual = open_to_choose.sort("experts", descending=True, maintain_order=True)["card"][0]
    return Question(label, board, position, LEAD, usual, cards)
