"""A review: the lessons first, then the scorecard, the totals, and every board."""

from collections.abc import Iterator

import polars as pl

from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, FINE, UNLUCKY
from pbntools.commands.review import ReviewAnswer
from pbntools.core.words import counted, listed
from pbntools.options.spelling import option
from pbntools.report.diagram import call_text
from pbntools.report.document import (
    Appendix,
    Block,
    Bullets,
    Contents,
    Document,
    Heading,
    Paragraph,
    Stack,
    Table,
)
from pbntools.report.views.review import boards, totals, words
from pbntools.report.views.review.lessons import lessons
from pbntools.report.views.review.scorecard import against_double_dummy, scorecards
from pbntools.report.wording import UNKNOWN, card_text, give_or_take

_MOST_DRAWN = 300  # Boards.
_SECTIONS = {
    "lessons": "Lessons",
    "points": "Where the points went",
    "players": "Players",
    "games": "Games",
    "recurring": "What recurs",
    "scorecard": "Scorecard",
    "boards": "Boards",
    "doubts": "Errors",
}


def view(answer: ReviewAnswer) -> Document:
    if answer.is_copy:
        return Document("Review", [_plain(answer.frame)])
    is_everyone, is_one_player = answer.is_everyone, answer.is_one_player
    blocks: list[Block] = []
    if answer.hands:
        blocks += lessons(answer, is_one_player=is_one_player)
        blocks += totals.where_the_points_went(answer)
        blocks += () if is_one_player else totals.players(answer)
        blocks += totals.games(answer) if len(answer.sessions) > 1 else ()
        blocks += totals.recurring(answer)
    if not is_everyone:
        blocks += [Heading("Scorecard", anchor="scorecard")]
        blocks += [*scorecards(answer.boards, _MOST_DRAWN), *against_double_dummy(answer.boards)]
    elif not answer.hands:
        blocks += [totals.players_in_hindsight(answer)]
    appendix = [*_every_doubt(answer)] if is_everyone else [*_every_board(answer, is_one_player)]
    anchors = [each.anchor for each in (*blocks, *appendix) if isinstance(each, Heading)]
    links = {_SECTIONS[name]: name for name in anchors if name in _SECTIONS}
    how = [*method(answer)] if answer.hands else []
    return Document(
        title_of(answer),
        [*opening(answer), Contents(links), *blocks, Appendix(appendix), *how],
        subtitle_of(answer),
    )


def scorecard_alone(answer: ReviewAnswer) -> Document:
    """Return what is known before any decision is judged."""
    blocks = (
        [totals.players_in_hindsight(answer)]
        if answer.is_everyone
        else [*scorecards(answer.boards)]
    )
    return Document(title_of(answer), blocks, subtitle_of(answer))


def title_of(answer: ReviewAnswer) -> str:
    return "Review of every player" if answer.is_everyone else f"Review for {answer.who}"


def subtitle_of(answer: ReviewAnswer) -> str:
    sessions, count = answer.sessions, len({board.sitting.row for board in answer.boards})
    where = (
        words.session_title(sessions[0]) if len(sessions) == 1 else counted(len(sessions), "game")
    )
    scales = listed(sorted({session.scale.name for session in sessions}))
    return f"{where}. {counted(count, 'board')}, at {scales}."


def opening(answer: ReviewAnswer) -> Iterator[Block]:
    if answer.is_under_way:
        done = sum(board.is_judged for board in answer.boards)
        yield Paragraph(
            f"The review is still going on, with {done:,} of {len(answer.boards):,} boards judged. "
            "Reload this page to see more.",
            "warning",
        )
    if unstated := [session for session in answer.sessions if not session.is_stated]:
        other = "imps" if unstated[0].scale == MATCHPOINTS else "matchpoints"
        yield Paragraph(
            f"The scoring is not recorded, and is taken to be {unstated[0].scale.name}. If that is "
            f"wrong, give {option('scoring', other)}.",
            "note",
        )
    if verdicts := answer.frame["verdict"].drop_nulls().to_list():
        yield Paragraph(_tally(verdicts))


def _tally(verdicts: list[str]) -> str:
    fine, unlucky, doubtful, errors = map(verdicts.count, (FINE, UNLUCKY, DOUBTFUL, ERROR))
    text = f"Sound choices: {fine + unlucky:,} of {len(verdicts):,}."
    text += f" Bad luck spoilt {unlucky:,} of those." if unlucky else ""
    rest = [counted(n, noun) for n, noun in ((errors, "error"), (doubtful, "doubtful choice")) if n]
    return f"{text} That leaves {listed(rest)}." if rest else text


def _every_board(answer: ReviewAnswer, is_one_player: bool) -> Iterator[Block]:
    yield Heading("Every board", anchor="boards")
    if any(board.sitting.record["play"] for board in answer.boards):
        yield Paragraph(boards.KEY, "note")
    if len(answer.boards) > _MOST_DRAWN:
        yield Paragraph(f"These are the first {_MOST_DRAWN}. Review fewer to see the rest.", "note")
    has_games = len(answer.sessions) > 1
    for place, board in enumerate(answer.boards[:_MOST_DRAWN]):
        drawn = boards.board_blocks(place, board, is_one_player=is_one_player, has_games=has_games)
        yield Stack([*drawn])


def _every_doubt(answer: ReviewAnswer) -> Iterator[Block]:
    lines = [
        f"{board.sitting.name(each.decision.position.seat)}, "
        f"{words.board_title(board.sitting).lower()}. {boards.verdict_line(each, False)}"
        for board in answer.boards
        for each in board.with_verdict(ERROR, DOUBTFUL)
    ]
    if lines:
        yield Heading("Every error and doubtful choice", anchor="doubts")
        yield Bullets(lines)


def method(answer: ReviewAnswer) -> Iterator[Block]:
    judge = answer.judge
    assert judge is not None
    system = judge.bidder.in_words
    assumed = f"The calls were read by their alerts, and otherwise by the model ({system})."
    if judge.field:
        assumed += f" If you play something else, name it with {option('system')}."
    carding = "signals of either kind" if judge.signals == "any" else f"{judge.signals} signals"
    yield Heading("How the verdicts were reached", badge="model")
    yield Bullets(
        [
            "Each choice was tried against the others on deals that fit all that its player could "
            "see: the hand, dummy, the calls, and the cards so far. The real deal plays no part. "
            f"The seed was {judge.seed}.",
            "An error is shown to lose a real amount, and experts seldom make it. A doubtful "
            "choice only seems to lose, or has experts for company. An unlucky one was "
            "sound, but the cards lay badly for it.",
            f"{assumed} The other players were taken to choose their cards as experts do, with "
            f"{carding}. You may have known better.",
        ]
    )


def _plain(frame: pl.DataFrame) -> Table:
    """Return the rows of a copied frame."""

    def choice(row: dict[str, str], name: str) -> str:
        spell = call_text if row["kind"] == "call" else card_text
        return spell(row[name]) if row[name] else UNKNOWN

    rows = [
        [
            row["board"] or UNKNOWN,
            row["seat"],
            f"{row['kind']} {row['number']}",
            choice(row, "chosen"),
            choice(row, "best"),
            row["verdict"] or UNKNOWN,
            give_or_take(row, "cost", 1),
            UNKNOWN if row["dd_cost"] is None else str(row["dd_cost"]),
        ]
        for row in frame.iter_rows(named=True)
    ]
    header = ["Board", "Seat", "Decision", "Chosen", "Best", "Verdict", "IMPs", "Tricks"]
    note = "IMPs are a model's estimate of the loss. Tricks are what it cost, double dummy."
    return Table(header, rows, note=note, text_columns=range(6))
