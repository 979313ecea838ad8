"""A practice board as it stands. The whole deal is here, and stays on the server."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple, Self
from uuid import uuid4

import numpy as np
import polars as pl

from pbntools.analysis.review.decisions import CALL, Decision
from pbntools.board.board import Board, Position
from pbntools.board.moves import after_first, chooser_now, is_over, moves_of, seen_now
from pbntools.bridge.boards import is_vulnerable
from pbntools.bridge.contracts import PASSED_OUT
from pbntools.bridge.scoring import score
from pbntools.bridge.seats import NOBODY, NORTH_SOUTH, SEAT_NAMES, SEATS, side
from pbntools.core.errors import RefusalError
from pbntools.core.records import auction_columns, completed, holding_columns
from pbntools.core.schema import MODEL
from pbntools.report.views.rank.words import result_text
from pbntools.report.wording import plus_or_minus
from pbntools.web.library.boards import board_as_json, board_from_json
from pbntools.web.library.database import Library, now
from pbntools.web.systems import Systems


class RealResult(NamedTuple):
    """What happened at a real table."""

    names: str  # Of the pair in the user's seats.
    result: str
    score: int  # Theirs.


@dataclass(frozen=True)
class Game:
    title: str
    board: Board
    seat: int  # The user's.
    systems: Systems
    scoring: str
    source: Mapping[str, str]  # The form that it was dealt from, and so can the next be.
    number: str | None = None
    start: int = 0  # The moves that had been made when the user sat down.
    script: Sequence[str] = ()  # The calls that the model makes, for as long as the user does.
    real_results: Sequence[RealResult] = ()
    claimed: int | None = None  # Declarer's tricks, once a claim is agreed.
    claim_cost: int = 0  # The tricks that the claim gave up, double dummy.
    hint_at: int | None = None  # The number of moves at which a hint is showing.
    hints: int = 0
    undos: int = 0
    # Until the user plays on, a board that repeats a mistake stops after one move for a ruling.
    mistake: str | None = None
    is_right: bool | None = None
    id: str = field(default_factory=lambda: uuid4().hex)
    begun: str = field(default_factory=now)
    version: int = 0  # It goes up with every change.

    @property
    def moves(self) -> list[str]:
        return moves_of(self.board)

    @property
    def options(self) -> dict[str, Any]:
        """Return its systems and its scoring, as the keywords of a command."""
        return self.systems.options | {"scoring": self.scoring}

    @property
    def playing_seat(self) -> int:
        """Return the user's seat, or partner's once partner is declarer."""
        auction = self.board.auction
        return auction.declarer if self.seat == auction.dummy else self.seat

    @property
    def position(self) -> Position:
        return seen_now(self.board, self.playing_seat)

    @property
    def is_finished(self) -> bool:
        return not self.mistake and (self.claimed is not None or is_over(self.board))

    @property
    def is_answered(self) -> bool:
        return bool(self.mistake) and len(self.moves) > self.start

    @property
    def is_users_turn(self) -> bool:
        is_halted = self.is_finished or self.is_answered
        return not is_halted and chooser_now(self.board) == self.playing_seat

    @property
    def is_models_turn(self) -> bool:
        return not (self.is_finished or self.is_answered or self.is_users_turn)

    @property
    def last_own_move(self) -> int | None:
        """Return the number of moves before the last that the user chose, if there is one."""
        auction = self.board.auction
        choosers = [auction.seat_at(turn) == self.seat for turn in range(len(auction.calls))]
        turns = range(len(self.board.played))
        choosers += [self.board.chooser(turn) == self.playing_seat for turn in turns]
        return max((at for at in range(self.start, len(choosers)) if choosers[at]), default=None)

    def undone(self) -> Self:
        if (moves := self.last_own_move) is None or self.is_finished:
            return self
        board = after_first(self.board, moves)
        return replace(self, board=board, undos=self.undos + 1, is_right=None, hint_at=None)

    def was_users(self, decision: Decision) -> bool:
        seat = self.seat if decision.kind == CALL else self.playing_seat
        return decision.position.seat == seat and len(moves_of(decision.position)) >= self.start

    @property
    def tricks(self) -> int | None:
        """Return declarer's tricks on a finished board."""
        if self.board.auction.declarer == NOBODY:
            return None
        return int(self.board.state.declarers_tricks[0]) if self.claimed is None else self.claimed

    @property
    def score(self) -> int:
        """Return the score of the user's side on a finished board."""
        auction = self.board.auction
        if auction.contract == PASSED_OUT:
            return 0
        vulnerable = is_vulnerable(
            np.array(self.board.vulnerability or 0), np.array(auction.declarer)
        )
        declarers = int(score(np.array(auction.contract), np.array(self.tricks), vulnerable))
        return declarers if side(auction.declarer) == side(self.seat) else -declarers

    @property
    def result(self) -> str:
        """Write a finished board's contract, result and score: `4♠ S +1, +450`."""
        table = board_as_json(self.board) | {"tricks": self.tricks}
        return f"{result_text(table)}, {plus_or_minus(self.score)}"

    def as_record(self) -> pl.DataFrame:
        """Return a finished board as a record, labelled as a model's."""
        board, stored = self.board, board_as_json(self.board)
        known: dict[str, Any] = {name: stored[name] for name in ("dealer", "vulnerable")}
        known |= dict.fromkeys(SEAT_NAMES, "Model") | {SEAT_NAMES[self.seat]: "You"}
        known |= {
            "event": "Practice",
            "date": self.begun[:10].replace("-", "."),
            "board": self.number,
            "contract": stored["contract"],
            "declarer": stored["declarer"],
            "tricks": self.tricks,
            "score": self.score if side(self.seat) == NORTH_SOUTH else -self.score,
            "lead": next(iter(stored["play"]), None),
            "play": " ".join(stored["play"]) or None,
            "play_origin": MODEL if board.played else None,
        }
        if board.auction.calls:
            called = auction_columns(board.auction.codes[None], np.array([board.auction.dealer]))
            known |= {name: called[name][0] for name in ("auction", "opener")}
            known |= {"auction_origin": MODEL}
        return completed(pl.DataFrame([known]).with_columns(**holding_columns(board.given[None])))


_IN_COLUMNS = ("id", "begun", "version")
_MISTAKE = "json_extract(state, '$.mistake')"


@dataclass(frozen=True)
class Games:
    library: Library

    def latest(self, most: int = -1) -> list[Game]:
        """Return the boards, the latest first, apart from those that only repeat a mistake."""
        query = f"SELECT * FROM practice WHERE {_MISTAKE} IS NULL ORDER BY begun DESC LIMIT ?"
        return [_game(*row) for row in self.library.rows(query, most)]

    def get(self, id: str) -> Game:
        for row in self.library.rows("SELECT * FROM practice WHERE id = ?", id):
            return _game(*row)
        raise RefusalError("That board is not in the library. It was removed, or was never kept.")

    def add(self, game: Game) -> None:
        row = game.id, game.begun, game.version, _state(game)
        with self.library.transaction():
            self.forget_tries_at(game.mistake)
            self.library.change("INSERT INTO practice VALUES (?, ?, ?, ?)", *row)

    def forget_tries_at(self, mistake: str | None) -> None:
        self.library.change(f"DELETE FROM practice WHERE {_MISTAKE} = ?", mistake)

    def update(self, game: Game) -> bool:
        """Save a change, unless the board has had another since it was read. Tell which it was."""
        statement = (
            "UPDATE practice SET state = ?, version = version + 1 WHERE id = ? AND version = ?"
        )
        return bool(self.library.change(statement, _state(game), game.id, game.version))

    def remove(self, id: str) -> None:
        self.library.change("DELETE FROM practice WHERE id = ?", id)


def _state(game: Game) -> str:
    plain = {f.name: getattr(game, f.name) for f in fields(game) if f.name not in _IN_COLUMNS}
    spelled = {"board": board_as_json(game.board), "seat": SEATS[game.seat]}
    return json.dumps(plain | spelled | {"systems": asdict(game.systems)})


def _game(id: str, begun: str, version: int, state: str) -> Game:
    stored = json.loads(state)
    stored |= {
        "board": board_from_json(stored["board"]),
        "seat": SEATS.index(stored["seat"]),
        "systems": Systems.from_json(stored["systems"]),
        "real_results": [*map(RealResult._make, stored["real_results"])],
    }
    return Game(**stored, id=id, begun=begun, version=version)
