"""A board under study at the table: its real line, any other that is being tried, and the step.

The address holds them all. `line` is the number of real moves that another line keeps, and then
its own moves, as in `17 H5 HQ`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pbntools.analysis.advice.player import Foursome, Player
from pbntools.analysis.choices.scales import SCALES
from pbntools.board.board import Board, Position
from pbntools.board.laws import check_play
from pbntools.board.moves import (
    after_first,
    chooser_now,
    hand_to_move,
    is_bidding,
    legal_moves,
    moves_of,
    seen_now,
    with_moves,
)
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES
from pbntools.bridge.seats import NOBODY, SEATS, side
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.solver import connect
from pbntools.web.forms import Field, Form, number
from pbntools.web.jobs import Event
from pbntools.web.questions import SEED
from pbntools.web.systems import of_bidding
from pbntools.web.table.meanings import CallMeanings
from pbntools.web.table.view import CardTable

STUDY_FIELDS = (
    Field("step", "Step", read=number(0, 400), kind="hidden"),
    Field("line", "Another line", kind="hidden"),
    Field("open", "All four hands", kind="hidden"),
)


@dataclass(frozen=True)
class Lines:
    real: Board
    tried: Board  # It is the real one, unless another line is being tried.
    fork: int | None = None

    @classmethod
    def of(cls, real: Board, form: Form) -> Self:
        if not form["line"]:
            return cls(real, real)
        try:
            kept, *moves = form["line"].split()
            fork = number(0, len(moves_of(real)))(kept)
            check_play(tried := with_moves(after_first(real, fork), moves))
        except UsageError:
            warn("The line that you were trying cannot be played on this board, and is left out.")
            return cls(real, real)
        return cls(real, tried, fork)

    def field_after(self, step: int, move: str) -> str | None:
        """Return the `line` in which this move is made after so many of those that are shown."""
        real, moves = self._moves
        if moves[step : step + 1] != [move]:
            moves = [*moves[:step], move]
        if moves == real[: len(moves)]:
            return None
        fork = step if self.fork is None else min(self.fork, step)
        return " ".join([str(fork), *moves[fork:]])

    @cached_property
    def _moves(self) -> tuple[list[str], list[str]]:
        return moves_of(self.real), moves_of(self.tried)


@dataclass(frozen=True)
class Study:
    form: Form
    lines: Lines
    seat: int
    step: int
    options: Mapping[str, Any]  # The systems, and any `means`.
    owner: int  # The `system` is that of this seat's side.

    @cached_property
    def board(self) -> Board:
        return after_first(self.lines.tried, self.step)

    @property
    def is_open(self) -> bool:
        return bool(self.form["open"])

    @property
    def seats_known(self) -> list[str]:
        return [SEATS[seat] for seat in range(4) if seat not in self.board.unseen]

    @property
    def is_real(self) -> bool:
        """Tell whether the table stands as it once really did."""
        return self.lines.fork is None or self.step <= self.lines.fork

    @property
    def model_can_move(self) -> bool:
        """Tell whether the line ends at another player's turn, where the model could choose."""
        is_at_end = self.step == len(moves_of(self.lines.tried))
        is_anothers = chooser_now(self.board) not in (self.seat, NOBODY)
        return is_at_end and is_anothers and not self.board.unseen

    @property
    def model_replies(self) -> bool:
        """Tell whether it does so unasked. With all hands open, the user may want to choose."""
        return self.model_can_move and not (self.is_real or self.is_open)

    def options_for(self, seat: int) -> dict[str, Any]:
        """Return the options of a question from some seat, whose own side has the `system`."""
        options = dict(self.options)
        if side(seat) != side(self.owner) and "opponents" in options:
            options |= {
                "system": options["opponents"],
                "opponents": options.get("system", "natural"),
            }
        return options

    def address_after(self, move: str) -> str:
        line = self.lines.field_after(self.step, move)
        return self.form.address(step=self.step + 1, line=line, seat=SEATS[self.seat])

    def table(self, **more: Any) -> CardTable:
        board, hides_much = self.board, len(self.board.unseen) < 2 and not self.is_open
        position = seen_now(board, self.seat)
        if self.is_open:
            position = replace(position, given=board.given)
        later = moves_of(self.lines.tried)[self.step :]
        is_hidden = hand_to_move(board) in set(position.unseen) - set(board.unseen)
        moves = [] if is_hidden else legal_moves(board)
        return CardTable(
            position,
            self._meanings,
            {move: self.address_after(move) for move in moves},
            lambda step: self.form.address(step=step),
            len(self.lines.tried.auction.calls),
            [""] * len(later) if hides_much and self.lines.fork is None else later,
            self.lines.fork,
            is_solved=self.is_open and not board.unseen,
            **more,
        )

    def reply(self) -> Event | None:
        """Have the model choose the next move, and say where the page is to go."""
        return {"go": self.address_after(self._models_move())} if self.model_can_move else None

    def _models_move(self) -> str:
        position = seen_now(self.board, chooser_now(self.board)).to_score()
        if is_bidding(position):
            return likeliest_call(self._meanings, position)
        players = foursome(self._meanings, self.options)
        return CARD_NAMES[Player(players, connect.load_solver(), position).card(position)]

    @property
    def _meanings(self) -> CallMeanings:
        tried, means = self.lines.tried, tuple(self.options.get("means", ()))
        bidding = of_bidding(self.options)
        return CallMeanings(tried.auction, tried.vulnerability or 0, self.owner, bidding, means)


def foursome(meanings: CallMeanings, options: Mapping[str, Any]) -> Foursome:
    """Return the model's players, with the `signals` and the `scoring` of these options."""
    scale = SCALES[options.get("scoring", "imps")]
    return Foursome(meanings.untold_bidder, options.get("signals", "any"), scale, SEED)


def likeliest_call(meanings: CallMeanings, position: Position) -> str:
    chances = meanings.bidder.chances_with(position, position.given[position.seat])
    return CALLS[int(chances.argmax())]
