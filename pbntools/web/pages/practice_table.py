"""A practice board at the table. Until it is over, all that is drawn comes from a `Position`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from pbntools.analysis.advice.claim_ruling import declarers_total, tricks_given_up
from pbntools.board.moves import after_first, is_bidding, legal_moves, seen_now, with_moves
from pbntools.bridge.calls import CALLS
from pbntools.bridge.seats import PARTNER, SEATS, SIDES, clockwise, side
from pbntools.core.errors import RefusalError
from pbntools.core.words import counted
from pbntools.report.views.review import words
from pbntools.solver import connect
from pbntools.web.forms import Field, Form, address, number
from pbntools.web.home import Home
from pbntools.web.jobs import Event
from pbntools.web.pages import review
from pbntools.web.pages.fields import hidden
from pbntools.web.pages.practice import TABLE_PATH
from pbntools.web.practice.games import Game
from pbntools.web.practice.mistakes import Mistake
from pbntools.web.practice.opponents import meanings_at
from pbntools.web.questions import Asked, FollowUp, Page, Panel
from pbntools.web.record_store import RecordStore
from pbntools.web.reviews.stored import ReviewRequest
from pbntools.web.table.questions import advice_panel, odds_panel
from pbntools.web.table.view import CardTable

# The least seconds for which a move is left on show, so that the eye can follow.
_AFTER_A_MOVE, _AFTER_A_TRICK = 0.45, 1.3
_FIELDS = [
    *hidden("game", "ask", "move"),
    *(
        Field(name, name, read=number(0, 10**9), kind="hidden")
        for name in ("step", "version", "tricks")
    ),
]

_Change = Callable[[Home, Game, Form], Game]


def page(home: Home) -> Page:
    changes: dict[str, _Change] = {
        "move": _move,
        "reply": _reply,
        "undo": lambda _, game, __: game.undone(),
        "hint": _hint,
        "claim": _claim,
        "rule": _rule,
        "give-up": _give_up,
        "play-on": lambda _, game, __: replace(game, mistake=None, is_right=None),
    }
    actions: dict[str, Callable[[Form], Event | None]] = {
        name: partial(_changed, home, change) for name, change in changes.items()
    }
    actions["finish"] = partial(_finish, home)
    return Page(
        TABLE_PATH, "Practice", "practice_table.html", _FIELDS, partial(_ask, home), actions=actions
    )


def _ask(home: Home, form: Form, _: RecordStore) -> Asked:
    form.insist()
    game = home.games.get(form["game"] or "")
    if reviewed := home.reviews.stored.of_practice(game.id):
        return Asked(instead=_review_address(reviewed.id, game))
    mistake = home.mistakes.get(game.mistake) if game.mistake else None
    if game.mistake and not mistake:
        raise RefusalError("That mistake has been removed.")
    made = game.moves
    step = len(made) if form["step"] is None else min(form["step"], len(made))
    is_now, act = step == len(made), partial(form.action, version=game.version)
    may_move = is_now and game.is_users_turn

    board = after_first(game.board, step)
    position = seen_now(board, game.seat if is_bidding(board) else game.playing_seat)
    names = ["Model"] * 4
    names[clockwise(game.seat, PARTNER)], names[game.seat] = "Partner", "You"
    if game.seat != game.playing_seat and not is_bidding(board):
        names[game.playing_seat], names[game.seat] = "You, for partner", "Your cards"
    table = CardTable(
        position,
        meanings_at(game),
        {move: act("move", move=move) for move in legal_moves(position)} if may_move else {},
        lambda step: form.address(step=step if step < len(made) else None),
        len(game.board.auction.calls),
        made[step:],
        names=names,
        has_actions=True,
        ending=_ending(game) if is_now else "",
    )
    extras = {
        "game": game,
        "act": act,
        "may_move": may_move,
        "may_undo": is_now and game.last_own_move is not None and not game.is_finished,
        "tricks_left": position.state.tricks_left if may_move and table.is_in_play else 0,
        "drill": mistake and _drill(home, game, mistake),
    }
    panels = _panels(game, form) if may_move else []
    return Asked(panels, extras, table=table, follow_up=_follow_up(game, act) if is_now else None)


def _ending(game: Game) -> str:
    if game.claimed is not None:
        return f"The claim is agreed. Declarer takes {counted(game.claimed, 'trick')}."
    if not game.is_answered:
        return ""
    return {None: "Weighing your choice…", True: "That is right.", False: "That is not the best."}[
        game.is_right
    ]


def _panels(game: Game, form: Form) -> list[Panel[Any]]:
    options = game.options
    hint = [advice_panel(game.position, options)] if game.hint_at == len(game.moves) else []
    return hint + ([odds_panel(game.position, options)] if form["ask"] == "odds" else [])


def _follow_up(game: Game, act: Callable[[str], str]) -> FollowUp | None:
    if game.is_finished:
        return FollowUp(act("finish"), _AFTER_A_TRICK)
    if game.is_answered and game.is_right is None:
        return FollowUp(act("rule"))
    if not game.is_models_turn:
        return None
    has_trick = bool(game.board.played) and not len(game.board.played) % 4
    return FollowUp(act("reply"), _AFTER_A_TRICK if has_trick else _AFTER_A_MOVE)


def _drill(home: Home, game: Game, mistake: Mistake) -> dict[str, Any]:
    """Return what is said of a mistake. Its answer is told only once the best has been played."""
    decision, judgement, answer = mistake.decision(mistake.chosen), mistake.judgement, ""
    if game.is_right:
        move, best = mistake.decision(game.moves[game.start]), words.named(decision, judgement.best)
        if move.chosen != judgement.best:
            answer = (
                f"{words.sentence(words.named(move, move.chosen))} is about as good as {best}. "
            )
        answer += f"{words.what_was_done(decision, 'At the table you')}. "
        answer += words.why_better(decision, judgement)
    return {
        "is_call": mistake.chosen in CALLS,
        "answer": answer,
        "is_same_again": game.moves[game.start :] == [mistake.chosen],
        "is_learnt": mistake.due is None,
        "more": sum(each.id != mistake.id for each in home.mistakes.due()),
    }


def _changed(home: Home, change: _Change, form: Form) -> None:
    """Make a change. If it names a version of the board that is past, it is a second click."""
    while True:  # The model may move while a change is being made.
        game = home.games.get(form["game"] or "")
        if form["version"] not in (None, game.version) or game.is_finished:
            return
        if (changed := change(home, game, form)) is game or home.games.update(changed):
            return


def _move(_: Home, game: Game, form: Form) -> Game:
    if not game.is_users_turn:
        return game
    return replace(game, board=with_moves(game.board, [form["move"] or ""]))


def _reply(home: Home, game: Game, _: Form) -> Game:
    if not game.is_models_turn:
        return game
    return replace(game, board=with_moves(game.board, [home.opponents.move(game)]))


def _hint(home: Home, game: Game, _: Form) -> Game:
    if not game.is_users_turn or game.hint_at == len(game.moves):
        return game
    if game.mistake:
        home.mistakes.note_try(game.mistake, is_right=False)
    return replace(game, hint_at=len(game.moves), hints=game.hints + 1)


def _claim(home: Home, game: Game, form: Form) -> Game:
    if game.mistake or not game.is_users_turn or is_bidding(game.board):
        return game
    tricks = min(form["tricks"] or 0, game.board.state.tricks_left)
    if not home.opponents.agree_to(game, tricks):
        raise RefusalError(
            f"The opponents do not agree that you are sure of {counted(tricks, 'more trick')}. "
            "Play on, or claim fewer."
        )
    claim = game.board, game.playing_seat, tricks
    cost = tricks_given_up(*claim, connect.load_solver())
    return replace(game, claimed=declarers_total(*claim), claim_cost=cost)


def _rule(home: Home, game: Game, _: Form) -> Game:
    if not (game.is_answered and (mistake := home.mistakes.get(game.mistake or ""))):
        return game
    is_right = mistake.is_mended_by(game.moves[game.start])
    home.mistakes.note_try(mistake.id, is_right=is_right)
    return replace(game, is_right=is_right)


def _give_up(home: Home, game: Game, _: Form) -> Game:
    if not (mistake := home.mistakes.get(game.mistake or "")):
        return game
    home.mistakes.note_try(mistake.id, is_right=False)
    board = with_moves(mistake.board, [mistake.best])
    return replace(game, board=board, is_right=True, hints=game.hints + 1)


def _finish(home: Home, form: Form) -> Event | None:
    game = home.games.get(form["game"] or "")
    if not game.is_finished:
        return None
    if not (stored := home.reviews.stored.of_practice(game.id)):
        seat = SEATS[game.seat] if game.seat == game.playing_seat else SIDES[side(game.seat)]
        request = ReviewRequest(game.systems, seat=seat, scoring=game.scoring)
        stored = home.reviews.begin(request, game.as_record(), game.id).stored
    return {"go": _review_address(stored.id, game)}


def _review_address(id: str, game: Game) -> str:
    return address(review.TABLE_PATH, review=id, step=len(game.board.auction.calls), open=1)
