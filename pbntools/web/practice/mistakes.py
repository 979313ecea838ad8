"""The errors that reviews have found. Each is asked again, day after day, until it is got right."""

import json
from dataclasses import asdict, dataclass, replace
from datetime import date, timedelta
from hashlib import blake2b

from pbntools.analysis.advice.candidates import Candidates
from pbntools.analysis.choices.scales import SCALES
from pbntools.analysis.review.decisions import CALL, CARD, LEAD, Decision
from pbntools.analysis.review.judge import Judge
from pbntools.analysis.review.judgement import ERROR, FINE, Judgement
from pbntools.analysis.review.reviewed import ReviewedBoard
from pbntools.board.board import Board, Position
from pbntools.board.moves import after_first, chooser_now, is_bidding, moves_of, seen_now
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, CARDS
from pbntools.report.diagram import contract_text
from pbntools.report.views.review import words
from pbntools.solver import connect
from pbntools.web.library.boards import board_as_json, board_from_json
from pbntools.web.library.database import Library, now
from pbntools.web.questions import SEED
from pbntools.web.reviews.stored import StoredReview
from pbntools.web.systems import Systems


def today() -> date:
    return date.today()


@dataclass(frozen=True)
class Mistake:
    id: str
    due: str | None  # The day on which it is next asked. It has none once it is learnt.
    title: str
    board: Board  # The whole deal, just before the decision.
    chosen: str
    judgement: Judgement
    scoring: str
    systems: Systems
    review: str  # With the next, where it was found. That review may since have been removed.
    place: int

    @property
    def is_due(self) -> bool:
        return self.due is not None and self.due <= today().isoformat()

    def decision(self, move: str) -> Decision:
        position = seen_now(self.board, chooser_now(self.board)).to_score()
        if is_bidding(position):
            return Decision(position, CALL, CALLS.index(move))
        return Decision(position, CARD if position.played else LEAD, CARDS[move])

    @property
    def best(self) -> str:
        return self.decision(self.chosen).name(self.judgement.best)

    def is_mended_by(self, move: str) -> bool:
        """Tell whether a move is the best, or one in which a review would find no fault."""
        decision, equals = self.decision(move), [move]
        if decision.kind != CALL:
            runs = Candidates.of(decision.position, None).equals
            equals = [CARD_NAMES[card] for run in runs if decision.chosen in run for card in run]
        if self.best in equals or self.chosen in equals:
            return self.best in equals
        judge = Judge.checked(SEED, self.systems.options)
        [found] = judge.judgements(connect.load_solver(), [decision], SCALES[self.scoring])
        return found.verdict == FINE


@dataclass(frozen=True)
class Mistakes:
    library: Library

    def all(self) -> list[Mistake]:
        return self._where("1")

    def due(self) -> list[Mistake]:
        return self._where("due <= ?", today().isoformat())

    def get(self, id: str) -> Mistake | None:
        return next(iter(self._where("id = ?", id)), None)

    def add(self, reviewed: ReviewedBoard, review: StoredReview, place: int) -> None:
        """Take in a board's errors, if its whole deal is known. One met before is left as it is."""
        sitting = reviewed.sitting
        if sitting.board is None or sitting.board.unseen:
            return
        for each in reviewed.with_verdict(ERROR):
            assert each.judgement is not None
            decision, position = each.decision, each.decision.position
            board = after_first(sitting.board, len(moves_of(position)))
            state = {
                "title": f"{words.session_title(sitting.session)}. "
                f"{words.board_title(sitting)}{_in_contract(position)}, {words.moment(decision)}",
                "board": board_as_json(replace(board, vulnerability=position.vulnerability)),
                "chosen": decision.name(decision.chosen),
                "judgement": each.judgement.as_text(),
                "scoring": each.scale.name.lower(),
                "systems": asdict(review.request.systems),
                "review": review.id,
                "place": place,
            }
            id = blake2b(position.in_one_line().encode(), digest_size=16).hexdigest()
            row = id, now(), today().isoformat(), json.dumps(state)
            self.library.change("INSERT OR IGNORE INTO mistakes VALUES (?, ?, ?, ?)", *row)

    def note_try(self, id: str, *, is_right: bool) -> None:
        """Take note of a try. Only the first on a day when the mistake is due counts."""
        due = None if is_right else (today() + timedelta(days=1)).isoformat()
        statement = "UPDATE mistakes SET due = ? WHERE id = ? AND due <= ?"
        self.library.change(statement, due, id, today().isoformat())

    def remove(self, id: str) -> None:
        self.library.change("DELETE FROM mistakes WHERE id = ?", id)

    def _where(self, condition: str, *values: object) -> list[Mistake]:
        query = f"SELECT id, due, state FROM mistakes WHERE {condition} ORDER BY due, found"
        return [_mistake(*row) for row in self.library.rows(query, *values)]


def _in_contract(position: Position) -> str:
    auction = position.auction
    return "" if is_bidding(position) else f", {contract_text(auction.contract, auction.declarer)}"


def _mistake(id: str, due: str | None, state: str) -> Mistake:
    stored = json.loads(state)
    stored |= {
        "board": board_from_json(stored["board"]),
        "judgement": Judgement.from_text(stored["judgement"]),
        "systems": Systems.from_json(stored["systems"]),
    }
    return Mistake(id, due, **stored)
