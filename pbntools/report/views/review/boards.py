"""Every board with its play, and a line on each decision that deserves one."""

from collections.abc import Iterator

from pbntools.analysis.review.decisions import CALL
from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, FINE, UNLUCKY
from pbntools.analysis.review.reviewed import ReviewedBoard, ReviewedDecision
from pbntools.analysis.review.scorecard import Account, account_of
from pbntools.bridge.seats import SEAT_NAMES, seat_name
from pbntools.core.schema import MODEL
from pbntools.core.words import counted, listed
from pbntools.report.diagram import diagram, play_table, setting
from pbntools.report.document import Beside, Block, Bullets, Heading, Paragraph, Stack, Table
from pbntools.report.played_board import played_board
from pbntools.report.seen_position import alerted_auction
from pbntools.report.views.rank.words import result_text
from pbntools.report.views.review import words
from pbntools.report.views.review.scorecard import anchor

_MARKS = {ERROR: "?", DOUBTFUL: "?!"}
_RESPECTABLE = 0.1  # A choice that fewer experts make is not praised as sound.
KEY = (
    "In the play, ? marks an error and ?! a doubtful choice. A minus marks the tricks that "
    "anybody's card cost, double dummy."
)


def board_blocks(
    place: int, reviewed: ReviewedBoard, *, is_one_player: bool, has_games: bool
) -> Iterator[Block]:
    sitting, record, board = reviewed.sitting, reviewed.sitting.record, reviewed.sitting.board
    is_models = MODEL in (record["auction_origin"], record["play_origin"])
    title = f"{words.board_title(sitting)}: {result_text(record)}"
    yield Heading(title, 2, anchor=anchor(place), badge="model" if is_models else "")
    facts = [words.session_title(sitting.session) + "."] if has_games else []
    facts += [f"Reviewed: {listed([seat_name(seat) for seat in sitting.seats])}."]
    if account := account_of(reviewed):
        facts += _account(account)
    yield Paragraph(" ".join(facts), "note")
    if board is None:
        return
    lines = [verdict_line(each, is_one_player) for each in reviewed.decisions]
    if said := [line for line in lines if line]:
        yield Bullets(said)
    elif reviewed.is_judged and reviewed.decisions:
        yield Paragraph("Every choice was fine.")
    names = [record[seat] for seat in SEAT_NAMES]
    hands = diagram(board.given, setting(board.auction.dealer, board.vulnerability), names)
    deal: list[Block] = [hands] if board.given.any() else []
    deal += [alerted_auction(board.auction)] if board.auction.calls else []
    play = list(_play(reviewed))
    if deal or play:
        yield Beside([Stack(deal), *play])


def _account(account: Account) -> Iterator[str]:
    """Say how the result came from par, whoever at the table was the cause."""

    def change(count: int, noun: str) -> str:
        return f"{'gained' if count > 0 else 'lost'} {counted(abs(count), noun)}"

    steps = {
        "on par in the auction": (account.contract, "IMP"),
        "on the opening lead": (account.lead, "trick"),
        "in the play" if account.lead is None else "after the lead": (account.play, "trick"),
    }
    if said := [f"{change(count, noun)} {when}" for when, (count, noun) in steps.items() if count]:
        yield f"Double dummy, your side {listed(said)}."


def verdict_line(each: ReviewedDecision, is_one_player: bool) -> str:
    decision, judgement = each.decision, each.judgement
    if not judgement or (each.verdict == FINE and not judgement.breaks):
        return ""
    who = words.player_name(decision, is_one_player=is_one_player)
    label = "Worth noting" if each.verdict == FINE else str(each.verdict).capitalize()
    said = [f"{label}, {words.moment(decision)}. {words.what_was_done(decision, who)}."]
    if each.verdict == UNLUCKY:
        worth = "sound" if judgement.experts[1] >= _RESPECTABLE else "not shown to be wrong"
        said = [f"{said[0].removesuffix('.')}, which was {worth}.", words.on_the_deal(each)]
    elif each.verdict != FINE:
        said += [
            f"It {'loses' if each.verdict == ERROR else 'seems to lose'} {words.cost_text(each)}."
        ]
        said += [words.why_better(decision, judgement), words.on_the_deal(each)]
    return " ".join(filter(None, [*said, *words.caveats(decision, judgement)]))


def _play(reviewed: ReviewedBoard) -> Iterator[Table]:
    board, solved = reviewed.sitting.board, reviewed.hindsight
    if not (solved and solved.play):
        if board and board.played:
            yield play_table(board.tricks)
        return
    marks = {
        each.decision.number - 1: _MARKS[str(each.verdict)]
        for each in reviewed.with_verdict(*_MARKS)
        if each.decision.kind != CALL
    }
    yield played_board(solved.play, is_models=False, marks=marks)
