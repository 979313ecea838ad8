"""One board of a review at the table, with the verdict on each decision as it comes."""

from functools import partial
from typing import Any

import numpy as np

from pbntools.analysis.review.judgement import DOUBTFUL, ERROR, FINE
from pbntools.analysis.review.reviewed import ReviewedBoard, ReviewedDecision
from pbntools.board.moves import chooser_now, moves_of, seen_now
from pbntools.bridge.scoring import imps
from pbntools.bridge.seats import NOBODY, SEAT_NAMES, SEATS, seat_name
from pbntools.core.errors import UsageError
from pbntools.core.words import counted
from pbntools.report.views.rank.words import result_text
from pbntools.report.views.review import words
from pbntools.report.views.review.boards import verdict_line
from pbntools.report.wording import plus_or_minus
from pbntools.web.forms import Field, Form, number
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.pages.fields import field_of, hidden
from pbntools.web.pages.review import TABLE_PATH
from pbntools.web.pages.review_game import address_of, findings_of, following
from pbntools.web.practice.games import Game
from pbntools.web.questions import Asked, FollowUp, Page, Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.reviews.runs import ReviewRun
from pbntools.web.table.questions import advice_panel, odds_panel
from pbntools.web.table.study import STUDY_FIELDS, Lines, Study

_MOST_RESULTS = 12
_FIELDS = [
    *hidden("review", "ask"),
    Field("board", "Board", read=number(1, 10**6), kind="hidden"),
    field_of("locate", "seat", kind="hidden"),
    *STUDY_FIELDS,
]


def page(home: Home) -> Page:
    actions = {"reply": partial(_reply, home)}
    return Page(
        TABLE_PATH, "Review", "review_table.html", _FIELDS, partial(_ask, home), actions=actions
    )


def _ask(home: Home, form: Form, _: RecordStore) -> Asked:
    form.insist()
    run, place = home.reviews.run_of(id := form["review"] or ""), (form["board"] or 1) - 1
    version, reviewed = run.version, _board(run, place)
    extras: dict[str, Any] = {"run": run, "reviewed": reviewed, "place": place}
    extras["outcome"] = _outcome(run.game) if run.game else None
    watch = None if reviewed and reviewed.is_judged else following(run, version)
    if not reviewed:
        return Asked(extras=extras, follow_up=watch)

    sitting = reviewed.sitting
    extras |= {
        "title": f"{words.board_title(sitting)}: {result_text(sitting.record)}",
        "findings": [*findings_of(id, place, reviewed)],
        "neighbours": [
            address_of(id, other) if 0 <= other < len(run.boards) else None
            for other in (place - 1, place + 1)
        ],
    }
    if not (study := _study(form, run, reviewed)):
        return Asked(extras=extras, follow_up=watch)

    by_step = {len(moves_of(each.decision.position)): each for each in reviewed.decisions}
    now = by_step.get(study.step) if study.is_real else None
    # Another player's verdict would speak of cards that this seat cannot see.
    now = now if now and (study.is_open or now.decision.position.seat == study.seat) else None
    panels, hitch = _panels(study, form["ask"])
    extras |= {
        "study": study,
        "hitch": hitch,
        "verdict": now and now.verdict and (now.verdict, _verdict_text(now, run)),
        "next_finding": _next_finding(run, place, study.step),
        "has_ended": study.is_real and study.step == len(moves_of(study.lines.real)),
    }
    table = study.table(
        names=[sitting.record[name] for name in SEAT_NAMES],
        marks={step: str(each.verdict) for step, each in by_step.items() if each.verdict},
        flagged=_flagged(now) if now else {},
    )
    # While an answer is being worked on, news of the verdicts would only start it again.
    follow_up = FollowUp(form.action("reply"), 0.5) if study.model_replies else None
    return Asked(panels, extras, table=table, follow_up=follow_up or (None if panels else watch))


def _board(run: ReviewRun, place: int) -> ReviewedBoard | None:
    if place >= run.stored.summary.boards:
        raise UsageError(f"That review has {counted(run.stored.summary.boards, 'board')}.")
    return run.boards[place] if run.boards else None


def _study(form: Form, run: ReviewRun, reviewed: ReviewedBoard) -> Study | None:
    sitting = reviewed.sitting
    if sitting.board is None:
        return None
    lines, own = Lines.of(sitting.board, form), run.game.playing_seat if run.game else None
    if own is None:  # Of a pair, the one who played the cards.
        own = min(sitting.seats, key=sitting.board.auction.dummy.__eq__)
    seat = SEATS.index(form["seat"]) if form["seat"] else own
    options = run.stored.request.systems.options | {"scoring": sitting.session.scale.name.lower()}
    step = min(form["step"] or 0, len(moves_of(lines.tried)))
    return Study(form, lines, seat, step, options, sitting.seats[0])


def _panels(study: Study, asked: str | None) -> tuple[list[Panel[Any]], str]:
    """Return the answer that is asked for, or else the reason why it cannot be had here."""
    chooser = chooser_now(study.board)
    seat = chooser if study.is_open and chooser != NOBODY else study.seat
    if asked not in ("odds", "advice") or study.model_replies:
        return [], ""
    if chooser == NOBODY:
        return [], "Nothing is left to decide. Step back to ask."
    if seat in study.board.unseen:
        return [], f"The record does not have {seat_name(seat)}'s hand."
    position, options = seen_now(study.board, seat), study.options_for(seat)
    if asked == "odds":
        return [odds_panel(position, options)], ""
    if chooser != seat:
        return [], f"It is {seat_name(chooser)}'s turn. Step on to your own for advice."
    return [advice_panel(position, options)], ""


def _verdict_text(each: ReviewedDecision, run: ReviewRun) -> str:
    is_one_player = bool(run.game) or len(run.boards[0].sitting.seats) == 1
    who = words.player_name(each.decision, is_one_player=is_one_player)
    fine = f"{words.what_was_done(each.decision, who)}, which was fine."
    return verdict_line(each, is_one_player) or fine


def _flagged(each: ReviewedDecision) -> dict[str, str]:
    decision, flagged = each.decision, {}
    if each.judgement and each.verdict in (ERROR, DOUBTFUL):
        flagged[decision.name(each.judgement.best)] = "best"
    return flagged | {decision.name(decision.chosen): each.verdict or FINE}


def _next_finding(run: ReviewRun, place: int, step: int) -> str | None:
    later = (
        address_of(run.stored.id, other, each)
        for other, board in enumerate(run.boards)
        for each in board.with_verdict(ERROR, DOUBTFUL)
        if (other, len(moves_of(each.decision.position))) > (place, step)
    )
    return next(later, None)


def _outcome(game: Game) -> dict[str, Any]:
    """Set a practice board's score beside those of the real tables."""
    real = [
        (
            result,
            plus_or_minus(result.score),
            plus_or_minus(imps(np.array(game.score - result.score)).item()),
        )
        for result in game.real_results
    ]
    beaten = sum((game.score > r.score) + (game.score == r.score) / 2 for r in game.real_results)
    helps = [counted(n, noun) for n, noun in ((game.hints, "hint"), (game.undos, "undo")) if n]
    return {
        "game": game,
        "score": plus_or_minus(game.score),
        "real": real[:_MOST_RESULTS],
        "tables": len(real),
        "share": beaten / len(real) if real else None,
        "helps": helps,
    }


def _reply(home: Home, form: Form) -> Event | None:
    run = home.reviews.run_of(form["review"] or "")
    reviewed = _board(run, (form["board"] or 1) - 1)
    study = _study(form, run, reviewed) if reviewed else None
    return study.reply() if study else None
