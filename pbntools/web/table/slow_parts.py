"""The parts of a table that take too long for a click: the calls' meanings, and double dummy.

The table is drawn without them, and the page then asks for each one's HTML by its element's id.
"""

import numpy as np

from pbntools.analysis.call_readings import CallReading
from pbntools.board.board import Position
from pbntools.board.moves import is_over
from pbntools.bridge.calls import CALLS, STRAINS
from pbntools.bridge.cards import CARD_NAMES, DENOMINATIONS
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import EAST, NORTH, SIDE_NAMES, SOUTH, WEST, seat_name, side
from pbntools.report.diagram import call_text, result_text, with_name
from pbntools.report.document import Table
from pbntools.report.html import marked_up, unstyled
from pbntools.report.wording import with_symbols
from pbntools.solver import connect
from pbntools.solver.solver import NO_TRICKS
from pbntools.web.table.view import CardTable
from pbntools.web.templating import rendered


def slow_parts(table: CardTable) -> dict[str, str]:
    readings = table.meanings.of(table.position.auction.calls) if table.rounds else ()
    parts = {f"meaning-{each.number}": rendered("meaning.html", reading=each) for each in readings}
    if table.is_solved and not is_over(table.position):
        parts |= _cards(table) if table.is_in_play else _contracts(table.position)
    return parts


def meaning_if_made(table: CardTable, call: str) -> str:
    """Say what a call would show, were it made now."""
    if call not in CALLS or call not in table.moves:
        return ""
    made: CallReading = table.meanings.of((*table.position.auction.calls, CALLS.index(call)))[-1]
    return marked_up(f"{call_text(call)} would show: {with_name(made.name, made.meaning)}")


def _cards(table: CardTable) -> dict[str, str]:
    position = table.position
    [by_card] = connect.load_solver().card_tricks(position.state)
    mover = side(int(position.state.to_play[0]))
    is_declaring = mover == side(position.auction.declarer)
    own = {
        CARD_NAMES[card]: int(by_card[card] if is_declaring else TRICKS - by_card[card])
        for card in np.flatnonzero(by_card != NO_TRICKS)
    }
    best = max(own.values())
    result = result_text(position.auction.contract, best if is_declaring else TRICKS - best)
    parts = {
        f"tricks-{card}": f'<b class="{"is-best" if count == best else "loses"}">{count}</b>'
        for card, count in own.items()
    }
    return parts | {
        "solved": marked_up(
            f"Double dummy from here, {table.contract} {result.replace('down', 'is down')}. "
            f"Each card shows the tricks that {SIDE_NAMES[mover]} then take on the whole board."
        )
    }


def _contracts(position: Position) -> dict[str, str]:
    tricks = connect.load_solver().tables(position.given[None]).reshape(4, len(DENOMINATIONS))
    rows = [
        [seat_name(seat), *(str(tricks[seat, DENOMINATIONS.index(strain)]) for strain in STRAINS)]
        for seat in (NORTH, SOUTH, EAST, WEST)
    ]
    header = ["Declarer", *(with_symbols(f"1{strain}")[1:] for strain in STRAINS)]
    return {"solved": unstyled([Table(header, rows, "Tricks, double dummy")], "solved")}
