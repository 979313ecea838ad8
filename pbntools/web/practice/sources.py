"""Where practice boards come from: the shuffle, a lesson, a real match, or the user's errors."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np
import polars as pl

from pbntools.analysis.dealer_scripts.lesson_deals import ByAuction
from pbntools.board.board import Auction, Board
from pbntools.board.moves import chooser_now, moves_of
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.cards import keys_however_turned
from pbntools.bridge.seats import NORTH_SOUTH, PARTNER, SEAT_NAMES, SEATS, clockwise, side
from pbntools.commands.lesson import lesson
from pbntools.core.errors import RefusalError
from pbntools.core.notes import unheard
from pbntools.core.records import has_deal, has_problem, holdings
from pbntools.core.schema import HOLDING_COLUMNS, MISSEATED, PLACEHOLDER
from pbntools.core.seeds import generator
from pbntools.core.words import listed
from pbntools.query.script import Script
from pbntools.query.script_parser import parse_script
from pbntools.report.views.rank.words import result_text
from pbntools.web.practice.games import Game, RealResult
from pbntools.web.practice.mistakes import Mistake
from pbntools.web.systems import Systems, bidder_with, of_bidding

_ANY_DEAL = "hcp(south) >= 0"
_PLAYED_IN_ORDER = 200  # Boards. From more than that, one is drawn at random.


class Seating(NamedTuple):
    """What the user has chosen for a board from any source."""

    seat: int
    systems: Systems
    scoring: str
    form: dict[str, str]

    def game(self, title: str, board: Board, **more: Any) -> Game:
        return Game(title, board, self.seat, self.systems, self.scoring, self.form, **more)


def dealt(seating: Seating, number: int, script: Script | None, auction: str | None) -> Game:
    """Deal a board with the lesson's key hand in the user's seat. With no lesson, any will do."""
    title = "Lesson board" if script or auction else "Board"
    options: dict[str, Any] = dict(of_bidding(seating.systems.options)) if auction else {}
    with unheard():
        boards = lesson(
            None if auction else script or parse_script(_ANY_DEAL),
            auction=auction,
            n=1,
            first_board=number,
            seat=SEATS[seating.seat],
            dealer=_dealer_for(auction, seating, options) if auction else None,
            answers=True,
            **options,
        )
    boards = cast(pl.DataFrame, boards)
    calls = (boards["auction"][0] or "").split()
    return seating.game(f"{title} {number}", _unbid(boards), number=str(number), script=calls)


def _dealer_for(auction: str, seating: Seating, options: dict[str, Any]) -> str:
    """Return a dealer with whom the auction is usually bid, since some allow only one."""
    deals = ByAuction(auction, None, bidder_with(of_bidding(options)))
    return SEATS[clockwise(deals.dealer, seating.seat - deals.key_hand)]


def from_a_match(seating: Seating, records: pl.DataFrame, played: Collection[Game]) -> Game:
    """Take a board that has a result, and that the user has not yet played."""
    has_all = pl.all_horizontal(pl.col("dealer", "vulnerable", "score").is_not_null())
    tables = records.filter(has_deal(), has_all, ~has_problem(MISSEATED), ~has_problem(PLACEHOLDER))
    if tables.is_empty():
        raise RefusalError(
            "No board in those files has its four hands, dealer, vulnerability and result. Choose "
            "other files."
        )
    keys = keys_however_turned(holdings(tables))
    seen = np.array([game.board.given for game in played], dtype=np.uint16).reshape(-1, 4, 4)
    rows = np.flatnonzero(~np.isin(keys, keys_however_turned(seen) if len(seen) else []))
    if not len(rows):
        raise RefusalError("You have played every board in those files. Choose other files.")
    is_short = len(np.unique(keys)) <= _PLAYED_IN_ORDER
    chosen = tables[int(rows[0] if is_short else generator(None).choice(rows))]
    record = chosen.row(0, named=True)
    alike = {name: record[name] for name in (*HOLDING_COLUMNS, "file", "dealer", "vulnerable")}
    results = tables.filter(*(pl.col(name).eq_missing(value) for name, value in alike.items()))
    board = f"board {record['board']}" if record["board"] else "a board"
    return seating.game(
        f"{record['event'] or 'A real game'}, {board}",
        _unbid(chosen),
        number=record["board"],
        real_results=[_result(table, seating.seat) for table in results.iter_rows(named=True)],
    )


def of_a_mistake(mistake: Mistake, form: dict[str, str]) -> Game:
    seating = Seating(chooser_now(mistake.board), mistake.systems, mistake.scoring, form)
    game = seating.game(mistake.title, mistake.board, mistake=mistake.id)
    return replace(game, start=len(moves_of(mistake.board)))


def _unbid(record: pl.DataFrame) -> Board:
    dealer, vulnerable = record.select("dealer", "vulnerable").row(0)
    auction = Auction(SEATS.index(dealer))
    return Board(holdings(record)[0], auction, VULNERABILITIES.index(vulnerable), ())


def _result(table: dict[str, Any], seat: int) -> RealResult:
    names = [table[SEAT_NAMES[each]] for each in (seat, clockwise(seat, PARTNER))]
    sign = 1 if side(seat) == NORTH_SOUTH else -1
    return RealResult(listed([*filter(None, names)]), result_text(table), sign * table["score"])
