"""One record's board, as one of its players saw it."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARDS, LENGTH, NO_CARDS, RANKS, Holdings
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT
from pbntools.bridge.seats import LHO, NOBODY, PARTNER, SEAT_NAMES, SEATS, clockwise
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.records import Records, blocks
from pbntools.core.schema import HOLDING_COLUMNS, MISSEATED, PLACEHOLDER
from pbntools.core.words import counted, first_few
from pbntools.formats.stored_sections import Record, plays_in_order, stored_tag
from pbntools.position.position import Auction
from pbntools.query.predeal import spelled_cards
from pbntools.query.selection import of_board

_LISTED = 6


@dataclass(frozen=True)
class View:
    seat: int
    hands: Holdings
    auction: Auction
    vulnerability: int | None
    cards: list[int]  # In the order played.


def chosen_record(records: Records, board: object, number: object) -> Record:
    """The only record of this `board`, or the one of this `number` among them."""
    wanted = None if number is None else whole_number(number, "The record", least=1)
    label = None if board is None else str(board).strip()
    first: list[Record] = []
    chosen, count = None, 0
    for block in blocks(records):
        block = block.filter(of_board(label))
        first += block.head(_LISTED - len(first)).to_dicts()
        if count < (wanted or 1) <= count + block.height:
            chosen = block.row((wanted or 1) - count - 1, named=True)
        count += block.height

    these = counted(count, "record") + ("" if label is None else f" of board {label:.20}")
    if not chosen:
        cure = f"Give --record {count}{' or less' * (count > 1)}" if count else "Check --board"
        raise RefusalError(f"The source has {these}. {cure}.")
    if count > 1 and wanted is None:
        if label is None and len({record["board"] for record in first}) > 1:
            raise UsageError(f"The source has {these}. Choose one with --board or --record.")
        tables = [f"{n} is {_in_words(record)}" for n, record in enumerate(first, 1)]
        raise UsageError(
            f"The source has {these}. Choose one with --record: {first_few(tables, '; ')}."
        )
    return chosen


def _in_words(record: Record) -> str:
    played = record["declarer"] and f"{record['contract']} by {record['declarer']}"
    facts = [played, record["room"] and f"{record['room']:.20} room"]
    return ", ".join(filter(None, facts)) or f"at line {record['line']}"


def view_from(record: Record, seat: int | None, after: int) -> View:
    """Nothing is taken from the record that this player had not seen after so many cards.

    With no `seat`, it is the player on lead.
    """
    for problem in record["problems"] or ():
        if problem["kind"] in (MISSEATED, PLACEHOLDER):
            warn(f"This record is suspect. {problem['message']}")
    auction, played = recorded_auction(record), plays_in_order([record])[0]
    if after > len(played):
        raise RefusalError(
            f"The record has {counted(len(played), 'card')} of the play, not {after}. "
            f"Give --after {len(played)}{' or less' * bool(played)}."
        )
    if seat is None:
        if auction.declarer == NOBODY:
            raise RefusalError("The record has no declarer, so nobody is on lead.")
        seat = clockwise(auction.declarer, LHO)

    dealt, hands = dealt_hands(record), NO_CARDS.copy()
    if LENGTH[dealt[seat]].sum() != 13:
        raise RefusalError(f"The record lacks {SEAT_NAMES[seat].title()}'s hand. Check --seat.")
    hands[seat] = dealt[seat]
    if after and LENGTH[dealt[dummy := clockwise(auction.declarer, PARTNER)]].sum() == 13:
        hands[dummy] = dealt[dummy]
    known = record["vulnerable"] in VULNERABILITIES
    vulnerability = VULNERABILITIES.index(record["vulnerable"]) if known else None
    cards = [CARDS[card] for card in played[:after]]
    return View(seat, hands, auction, vulnerability, cards)


def recorded_auction(record: Record) -> Auction:
    """The calls, unless they are lacking or stop short of a contract that is known."""
    dealer = SEATS.index(record["dealer"]) if record["dealer"] else NOBODY
    calls = (record["auction"] or "").split() if record["dealer"] else []
    auction = Auction.of_calls(dealer, tuple(map(CALLS.index, calls)))
    if auction.contract == NO_CONTRACT and record["contract"] and record["declarer"]:
        warn("The record has no whole auction, so only its contract is used.")
        contract, declarer = CONTRACTS.index(record["contract"]), SEATS.index(record["declarer"])
        return Auction(dealer, (), contract, declarer)
    return auction


def dealt_hands(record: Record) -> Holdings:
    """A problem may give only some hands, which then stand in its tags."""
    if record[HOLDING_COLUMNS[0]] is not None:
        return np.array([record[name] for name in HOLDING_COLUMNS], dtype=np.uint16).reshape(4, 4)
    hands = NO_CARDS.copy()
    if not any(problem["kind"] == "bad-deal" for problem in record["problems"] or ()):
        with suppress(UsageError, ValueError):
            for _, seat, suit, rank in spelled_cards(stored_tag(record, "Deal")[0]):
                hands[seat, suit] |= 1 << RANKS.index(rank)
    return hands
