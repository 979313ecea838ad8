"""A board's result, set against par and double dummy. None of it needs the calls or the play."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pbntools.analysis.advice.card_choices import scores_by_tricks
from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.reviewed import ReviewedBoard
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.scoring import imps
from pbntools.bridge.seats import side

_MOST_MARKED = 3


class Account(NamedTuple):
    """How double dummy gets from par to the result, for the side that is reviewed."""

    is_declaring: bool
    contract: int | None  # The IMPs by which the contract, at best play, beats par.
    lead: int | None  # The tricks that the side gained by the opening lead, whoever made it.
    play: int | None  # The tricks that it gained after that, or in all if the lead is unknown.


def par_imps(board: ReviewedBoard) -> int | None:
    score, par = board.sitting.score, board.par
    return None if score is None or par is None else int(imps(np.array(score - par)))


def tricks_lost(board: ReviewedBoard) -> int | None:
    """Return what the reviewed players' own cards cost, if the play is recorded and solved."""
    if not (board.hindsight and board.hindsight.play):
        return None
    return sum(each.real.tricks or 0 for each in board.decisions if each.real)


def costliest(boards: Sequence[ReviewedBoard]) -> list[ReviewedBoard]:
    """Return the few boards of one game that were furthest below average, or else below par."""
    gains: dict[ReviewedBoard, float] = {}
    for board in boards:
        if (points := board.sitting.points) is not None:
            gains[board] = points - (0.5 if board.sitting.session.scale == MATCHPOINTS else 0)
    gains = gains or {board: par_imps(board) or 0 for board in boards}
    return sorted((each for each in gains if gains[each] < 0), key=gains.__getitem__)[:_MOST_MARKED]


def account_of(board: ReviewedBoard) -> Account | None:
    solved, sitting = board.hindsight, board.sitting
    if not solved or solved.board.auction.contract <= PASSED_OUT:
        return None
    seat, taken = sitting.seats[0], sitting.record["tricks"]
    sign = 1 if side(seat) == side(solved.board.auction.declarer) else -1
    contract = None
    if board.par is not None and solved.board.vulnerability is not None:
        at_best = scores_by_tricks(solved.board.seen_by(seat))[solved.tricks]
        contract = int(imps(at_best - board.par))
    given = solved.play.cards[0].cost if solved.play and solved.play.cards else None
    play = None if taken is None else sign * (taken - solved.tricks - (given or 0))
    return Account(sign > 0, contract, None if given is None else sign * given, play)


def lacks(board: ReviewedBoard) -> Iterator[str]:
    """Yield what a board's record does not have, of all that a review would use."""
    sitting, record = board.sitting, board.sitting.record
    if sitting.points is None:
        yield "score against other tables"
    if not sitting.board:
        yield "sound record"
        return
    if sitting.board.unseen:
        yield "whole deal"
    if sitting.board.vulnerability is None:
        yield "vulnerability"
    if not sitting.board.auction.calls:
        yield "auction"
    if record["contract"] != "Pass" and len(sitting.board.played) < 2:
        yield "play after the lead" if sitting.board.played else "play"
