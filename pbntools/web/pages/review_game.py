"""One review: its scorecard, whose verdicts fill in, and what they come to."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from pbntools.analysis.choices.scales import MATCHPOINTS
from pbntools.analysis.review.decisions import CALL
from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, UNLUCKY
from pbntools.analysis.review.lesson_set import lesson_set
from pbntools.analysis.review.reviewed import ReviewedBoard, ReviewedDecision
from pbntools.analysis.review.scorecard import costliest
from pbntools.analysis.review.summary import Lesson, errors_in, lessons_in
from pbntools.board.moves import moves_of
from pbntools.bridge.seats import SEATS
from pbntools.commands.quiz import quiz_of_errors
from pbntools.core.errors import RefusalError
from pbntools.core.notes import check_stop
from pbntools.formats.csv import csv_safe
from pbntools.formats.writing import as_bytes
from pbntools.options.spelling import FormSpelling, spelled_by
from pbntools.report.document import Block, Paragraph
from pbntools.report.html import html, unstyled
from pbntools.report.views import document_for
from pbntools.report.views.rank.words import points_text, result_text, score_text
from pbntools.report.views.review import method, opening, totals, words
from pbntools.report.views.review.scorecard import against_double_dummy, field_total, gaps
from pbntools.web.forms import Form, address
from pbntools.web.home import Home
from pbntools.web.pages.fields import hidden
from pbntools.web.pages.review import GAME_PATH, TABLE_PATH
from pbntools.web.questions import Asked, FollowUp, Page
from pbntools.web.record_store import RecordStore
from pbntools.web.reviews.runs import SPELLING, ReviewRun

_LONGEST_WATCH = 3  # Seconds. The page is then drawn again, with how far the work has got.
_OF_ANY_REVIEW = {"review.html": "The whole review, to print or send", "review.csv": "CSV"}
_FILES = _OF_ANY_REVIEW | {"quiz.html": "The errors as a quiz", "errors.pbn": "The errors as PBN"}


class Finding(NamedTuple):
    """A decision that was not simply fine."""

    verdict: str
    label: str
    address: str


def findings_of(review: str, place: int, board: ReviewedBoard) -> Iterator[Finding]:
    for each in board.with_verdict(ERROR, DOUBTFUL, UNLUCKY):
        decision = each.decision
        when = "" if decision.kind == CALL else f", {words.moment(decision).removeprefix('the ')}"
        label = words.choice_text(decision, decision.chosen) + when
        yield Finding(str(each.verdict), label, address_of(review, place, each))


def address_of(review: str, place: int, each: ReviewedDecision | None = None) -> str:
    """Return the address of a board at the table, or of one decision on it."""
    position = each.decision.position if each else None
    moment = {"seat": SEATS[position.seat], "step": len(moves_of(position))} if position else {}
    return address(TABLE_PATH, review=review, board=place + 1, **moment)


def following(run: ReviewRun, version: int) -> FollowUp | None:
    """Return the way for a page to wait for news of a run, and to wake one of an earlier day."""
    if run.is_running or not version or version != run.version:
        watch = address(f"/do{GAME_PATH}", action="watch", review=run.stored.id, seen=version)
        return FollowUp(watch, 0.3 if run.boards else 0)
    return None


def page(home: Home) -> Page:
    return Page(
        GAME_PATH,
        "Review",
        "review_game.html",
        hidden("review", "seen"),
        partial(_ask, home),
        actions={
            "watch": partial(_watch, home),
            "stop": lambda form: home.reviews.stop(form["review"]),
            "resume": lambda form: home.reviews.resume(home.reviews.run_of(form["review"])),
        },
        downloads={name: partial(_download, home, name) for name in _FILES},
    )


def _ask(home: Home, form: Form, _: RecordStore) -> Asked:
    run = home.reviews.run_of(id := form["review"] or "")
    if run.game:
        return Asked(instead=address_of(id, 0))
    version, is_running, boards = run.version, run.is_running, run.boards
    lessons = lessons_in(boards, run.scale) if run.is_done else []
    extras = {
        "run": run,
        "is_running": is_running,
        "judged": sum(board.is_judged for board in boards),
        "has_decisions": any(board.decisions for board in boards) or not boards,
        "games": [*_games(id, boards)],
        "lessons": [_lesson(id, boards.index(each.board), each) for each in lessons],
        "due": sum(mistake.review == id for mistake in home.mistakes.due()),
        "gaps": [note.text for note in gaps(boards)] if boards else [],
        "warnings": [*map(FormSpelling.tidied, [*run.job.warnings, *run.job.remarks])],
        "totals": run.drawn.remembered(version, partial(_totals, run)) if run.is_done else None,
        "downloads": _FILES if run.stored.summary.errors else _OF_ANY_REVIEW,
    }
    return Asked(extras=extras, follow_up=following(run, version))


def _games(review: str, boards: Sequence[ReviewedBoard]) -> Iterator[dict[str, object]]:
    for session, some in groupby(enumerate(boards), lambda each: each[1].sitting.session):
        places = {board: place for place, board in some}
        is_pairs, marked = session.scale == MATCHPOINTS, costliest(list(places))
        lines = [
            {
                "board": board,
                "place": place + 1,
                "address": address_of(review, place),
                "result": result_text(board.sitting.record),
                "score": "Award"
                if board.sitting.record["adjustment"]
                else score_text(board.sitting.score, None),
                "field": points_text(board.sitting.points, is_pairs),
                "is_costly": board in marked and board.sitting.points is not None,
                "par": score_text(board.par, None),
                "findings": [*findings_of(review, place, board)],
            }
            for board, place in places.items()
        ]
        yield {
            "title": words.session_title(session),
            "unit": "%" if is_pairs else "IMPs",
            "lines": lines,
            "total": points_text(
                field_total(list(places), is_pairs), is_pairs, 1 if is_pairs else None
            ),
        }


def _lesson(review: str, place: int, lesson: Lesson) -> Finding:
    each = lesson.reviewed
    where = f"{words.board_title(lesson.board.sitting)}, {words.moment(each.decision)}"
    return Finding(str(each.verdict), f"{where}: {each.theme}", address_of(review, place, each))


def _totals(run: ReviewRun) -> tuple[str, str]:
    """Return the HTML that opens a finished review, and that which follows its scorecard."""
    answer = run.answer()
    with spelled_by(SPELLING):
        blocks: list[Block] = [*against_double_dummy(answer.boards)]
        if answer.hands:
            blocks = [
                *totals.where_the_points_went(answer),
                *(() if answer.is_one_player else totals.players(answer)),
                *(totals.games(answer) if len(answer.sessions) > 1 else ()),
                *totals.recurring(answer),
                *blocks,
                *method(answer),
            ]
        return unstyled([*opening(answer)], "opening"), unstyled(blocks, "totals") if blocks else ""


def _watch(home: Home, form: Form) -> None:
    run, until = home.reviews.run_of(form["review"] or ""), time.monotonic() + _LONGEST_WATCH
    if not run.version:
        home.reviews.resume(run)
    while run.is_running and str(run.version) == form["seen"] and time.monotonic() < until:
        check_stop()
        time.sleep(0.05)


def _download(home: Home, name: str, form: Form) -> tuple[str, bytes]:
    return name, _content(home.reviews.run_of(form["review"]), name)


def _content(run: ReviewRun, name: str) -> bytes:
    if not run.is_done:
        raise RefusalError("The review is not finished. Open it, and let it finish first.")
    answer = run.answer()
    errors = errors_in(answer.boards)
    with spelled_by(SPELLING):
        if name == "review.csv":
            return csv_safe(answer.frame).write_csv().encode()
        if name == "review.html":
            document = document_for(answer)
            cautions = [Paragraph(text, "warning") for text in answer.notes.warnings]
            return html(replace(document, blocks=[*cautions, *document.blocks])).encode()
        if name == "quiz.html" and errors:
            return html(document_for(quiz_of_errors(errors, answer.who))).encode()
    if not (whole := [error for error in errors if error.board.hindsight]):
        raise RefusalError("No error was found on a whole deal.")
    return as_bytes(lesson_set(whole), name)
