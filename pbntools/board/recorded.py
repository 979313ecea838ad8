"""The board of one record, chosen from a source."""

from contextlib import suppress

import numpy as np

from pbntools.board.board import Auction, Board
from pbntools.board.typed import typed_cards
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import NO_CARDS, RANKS, Holdings
from pbntools.bridge.contracts import CONTRACTS, NO_CONTRACT
from pbntools.bridge.seats import NOBODY, SEATS
from pbntools.core.arguments import whole_number
from pbntools.core.errors import RefusalError, UsageError
from pbntools.core.notes import warn
from pbntools.core.records import Records, blocks
from pbntools.core.schema import HOLDING_COLUMNS, MISSEATED, PLACEHOLDER
from pbntools.core.words import counted, first_few
from pbntools.formats.stored_sections import Record, call_meanings, stored_tag
from pbntools.options.spelling import option
from pbntools.query.predeal import spelled_cards
from pbntools.query.selection import of_board

_LISTED = 6


def chosen_record(records: Records, board: object, number: object) -> Record:
    """Return the only record of this `board`, or the one of this `number` among them."""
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
        cure = f"Give {option('record', count)}" if count else f"Check {option('board')}"
        if count > 1:
            cure += " or less"
        raise RefusalError(f"The source has {these}. {cure}.")
    if count > 1 and wanted is None:
        if label is None and len({record["board"] for record in first}) > 1:
            either = f"{option('board')} or {option('record')}"
            raise UsageError(f"The source has {these}. Choose one with {either}.")
        tables = [f"{n} is {_in_words(record)}" for n, record in enumerate(first, 1)]
        raise UsageError(
            f"The source has {these}. Choose one with {option('record')}: "
            f"{first_few(tables, '; ')}."
        )
    return chosen


def _in_words(record: Record) -> str:
    played = record["declarer"] and f"{record['contract']} by {record['declarer']}"
    facts = [played, record["room"] and f"{record['room']:.20} room"]
    return ", ".join(filter(None, facts)) or f"at line {record['line']}"


def recorded_board(record: Record, *, for_its_calls: bool = False) -> Board:
    """Return all that a record knows of its board.

    Where the calls stop short of a contract that is known, the contract is taken and the calls
    are not, unless the board is wanted `for_its_calls`.
    """
    for problem in record["problems"] or ():
        if problem["kind"] in (MISSEATED, PLACEHOLDER):
            warn(f"This record is suspect. {problem['message']}")
    dealer = SEATS.index(record["dealer"]) if record["dealer"] else NOBODY
    calls = (record["auction"] or "").split() if record["dealer"] else []
    alerts = [(turn - 1, text.strip()) for turn, text in call_meanings(record).items()]
    auction = Auction.of_calls(dealer, tuple(map(CALLS.index, calls)), alerts)
    has_contract = record["contract"] and record["declarer"]
    if auction.contract == NO_CONTRACT and has_contract and not for_its_calls:
        warn("The record has no whole auction, so only its contract is used.")
        contract, declarer = CONTRACTS.index(record["contract"]), SEATS.index(record["declarer"])
        auction = Auction(dealer, (), contract, declarer)
    known = record["vulnerable"] in VULNERABILITIES
    vulnerability = VULNERABILITIES.index(record["vulnerable"]) if known else None
    play = record["play"] or record["lead"] or ""
    if not isinstance(play, str):
        raise UsageError(f"The column play must be text such as 'H9 H5', not {play!r:.40}.")
    played = () if auction.declarer == NOBODY else tuple(typed_cards(play))
    return Board(dealt_hands(record), auction, vulnerability, played)


def dealt_hands(record: Record) -> Holdings:
    """Return a record's hands. If it gives only some of them, they are read from its tags."""
    if record[HOLDING_COLUMNS[0]] is not None:
        return np.array([record[name] for name in HOLDING_COLUMNS], dtype=np.uint16).reshape(4, 4)
    hands = NO_CARDS.copy()
    if not any(problem["kind"] == "bad-deal" for problem in record["problems"] or ()):
        with suppress(UsageError, ValueError):
            for _, seat, suit, rank in spelled_cards(stored_tag(record, "Deal")[0]):
                hands[seat, suit] |= 1 << RANKS.index(rank)
    return hands
