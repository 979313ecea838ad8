"""The model at the other three seats. Each is shown only what that seat can see."""

import threading
from dataclasses import dataclass, field

from pbntools.analysis.advice.claim_ruling import is_agreed
from pbntools.analysis.advice.player import Foursome, Player
from pbntools.board.moves import chooser_now, is_bidding, seen_now
from pbntools.bridge.cards import CARD_NAMES
from pbntools.solver import connect
from pbntools.web.memo import Memo
from pbntools.web.practice.games import Game
from pbntools.web.systems import of_bidding
from pbntools.web.table.meanings import CallMeanings
from pbntools.web.table.study import foursome, likeliest_call

_MOST_TABLES = 4


def meanings_at(game: Game) -> CallMeanings:
    board, options = game.board, of_bidding(game.systems.options)
    return CallMeanings(board.auction, board.vulnerability or 0, game.seat, options)


@dataclass
class _Table:
    """One board's players, who carry their beliefs from card to card."""

    players: dict[int, Player] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


class Opponents:
    def __init__(self) -> None:
        self._tables = Memo(_MOST_TABLES)

    def move(self, game: Game) -> str:
        position, made = seen_now(game.board, chooser_now(game.board)).to_score(), game.moves
        if is_bidding(position):
            is_scripted = len(game.script) > len(made) and list(game.script[: len(made)]) == made
            if is_scripted:
                return game.script[len(made)]
            return likeliest_call(meanings_at(game), position)
        table = self._tables.remembered(game.id, _Table)
        with table.lock:
            player = table.players.get(position.seat)
            if not (player and player.can_follow(position)):
                player = Player(_foursome(game), connect.load_solver(), position)
                table.players[position.seat] = player
            return CARD_NAMES[player.card(position)]

    def agree_to(self, game: Game, claimed: int) -> bool:
        solver = connect.load_solver()
        return is_agreed(game.board, game.playing_seat, claimed, _foursome(game), solver)


def _foursome(game: Game) -> Foursome:
    return foursome(meanings_at(game), game.options)
