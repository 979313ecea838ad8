"""`lesson`: boards that a class can play, from a script or an auction pattern."""

from typing import Unpack

import numpy as np
import polars as pl

from pbntools.analysis.dealer_scripts.lesson_deals import MOST_BOARDS, ByAuction, ByScript, first_of
from pbntools.analysis.dealer_scripts.loading import loaded
from pbntools.analysis.dealer_scripts.seating import ANSWERS, ROUND, Seating
from pbntools.analysis.review.decisions import CALL, LEAD
from pbntools.bridge.seats import clockwise
from pbntools.commands.quiz import MOST_QUESTIONS, QuizAnswer, quiz_of_boards
from pbntools.core.arguments import one_of, whole_number
from pbntools.core.errors import UsageError
from pbntools.core.notes import progress, remark
from pbntools.core.output import PathLike
from pbntools.core.records import completed
from pbntools.core.seeds import generator, seed_or_new
from pbntools.models.bidder import Bidder
from pbntools.options.lookup import given_of
from pbntools.options.spelling import option
from pbntools.options.table import ModelOptions
from pbntools.query.script import Script
from pbntools.query.selection import seat_named


def lesson(
    script: PathLike | Script | None = None,
    *,
    auction: str | None = None,
    where: str | None = None,
    n: int | None = None,
    first_board: int = 1,
    key_hand: str | None = None,
    seat: str | None = None,
    dealer: str | None = None,
    vulnerable: str | None = None,
    contract: str | None = None,
    makes: bool = False,
    answers: bool = False,
    quiz: bool = False,
    ask: str | None = None,
    title: str | None = None,
    seed: int | None = None,
    encoding: str | None = None,
    **model_options: Unpack[ModelOptions],
) -> pl.DataFrame | QuizAnswer:
    """Make numbered boards, from a script for `dealer` or from an `auction` pattern.

    There are `n` boards, or else as many as the script's `produce` says, or else 16.

    The `key_hand`, which is South's unless the script is about others, is turned to `seat`. With
    `seat="round"` it goes round the table. `dealer` and `vulnerable` are the script's, turned with
    the hands; or those of the board's number, if it has none or they are given as `"board"`.

    `makes` keeps only the deals on which the auction's contract, or else `contract`, makes double
    dummy. `answers` leaves the auction and the contract on the boards, for the teacher.
    `title` is the boards' event, which heads their hand record.

    `quiz` returns a question on each board in place of the records, which `to_html` draws with the
    answers apart. It may `ask` for the key hand's last "call", or the opening "lead".

    >>> import pbntools
    >>> boards = pbntools.lesson(auction="1NT-3NT", n=3, seat="round", answers=True, seed=1)
    >>> boards.select("board", "dealer", "vulnerable", "declarer").rows()
    [('1', 'N', 'None', 'N'), ('2', 'E', 'NS', 'E'), ('3', 'S', 'EW', 'S')]
    """
    seed, source = seed_or_new(seed), None
    event = " ".join(str(title or "").split()) or None
    if (script is None) == (auction is None):
        raise UsageError(
            f"Give a script, or else an auction such as {option('auction', '1NT-3NT')}."
        )
    ask = _checked_question(quiz, ask, answers)
    if auction is not None:
        if contract is not None:
            raise UsageError(f"The auction gives the contract. Leave out {option('contract')}.")
        bidder = Bidder.checked(**model_options)
        source = ByAuction(auction, where, bidder)
    elif where is not None or (given_of(ModelOptions, model_options) and not quiz):
        raise UsageError(
            f"{option('where')} and the model's options go with {option('auction')}. A script has "
            "its condition."
        )
    elif makes and contract is None:
        raise UsageError(
            f"Say what is to make, with the script's seats: {option('contract', '4S:S')}."
        )
    elif contract is not None and not (makes or answers):
        raise UsageError(
            f"{option('contract')} is for {option('makes')} or {option('answers')}. Add one, or "
            "leave it out."
        )
    deals = source or ByScript(loaded(script or "", encoding), contract)

    n = deals.usual_number if n is None else n
    n = whole_number(
        n, "The number of boards", least=1, most=MOST_QUESTIONS if quiz else MOST_BOARDS
    )
    numbers = whole_number(first_board, "The first board", least=1, most=10**6) + np.arange(n)
    key = deals.key_hand if key_hand is None else seat_named(key_hand, "key hand")
    table = Seating.chosen(numbers, deals, key, seat, dealer, vulnerable)

    dealt, rng = [], generator(seed)
    for settings, places in table.as_dealt(deals).items():
        offered = deals.endless(*settings, seed=int(rng.integers(1 << 62)))
        dealt.append(first_of(offered, len(places), makes=makes).with_columns(place=places))
        progress("Dealing", sum(map(len, dealt)), n)
    boards = table.seated(pl.concat(dealt).sort("place"))
    boards = boards.with_columns(board=numbers, event=pl.lit(event, pl.String))
    if str(seat).lower() == ROUND and not table.follows(numbers):
        remark(
            "To match the dealer and vulnerability that are printed on real boards, use "
            f"{option('dealer', 'board')} and {option('vulnerable', 'board')}."
        )
    remark(f"{table.in_words(key)} Seed {seed}.")
    if not quiz:
        return completed(boards if answers else boards.drop(ANSWERS))
    key_seats = clockwise(table.turns, key).tolist()
    return quiz_of_boards(completed(boards), key_seats, ask, seed, {**model_options})


def _checked_question(quiz: bool, ask: str | None, answers: bool) -> str:
    if ask is not None and not quiz:
        raise UsageError(f"{option('ask')} is for a quiz. Add {option('quiz')}.")
    if quiz and answers:
        raise UsageError(f"A quiz has its answers at the end. Leave out {option('answers')}.")
    return one_of(ask or CALL, option("ask"), (CALL, LEAD))
