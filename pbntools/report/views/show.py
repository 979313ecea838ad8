"""Boards as diagrams. Printed, they make a hand record."""

import re
from collections.abc import Iterator

from pbntools.analysis.card_play.boards import DrawnPlay
from pbntools.board.board import Auction
from pbntools.board.recorded import dealt_hands
from pbntools.bridge.boards import VULNERABILITIES
from pbntools.bridge.calls import CALLS, STRAINS
from pbntools.bridge.cards import DENOMINATIONS
from pbntools.bridge.contracts import CONTRACTS, PASSED_OUT
from pbntools.bridge.seats import EAST, NOBODY, NORTH, SEAT_NAMES, SEATS, SOUTH, WEST
from pbntools.commands.show import ShowAnswer
from pbntools.core.schema import DD_CELLS, MODEL
from pbntools.core.words import counted
from pbntools.formats.stored_sections import Record, call_meanings
from pbntools.report.diagram import auction_table, contract_text, diagram, result_text, setting
from pbntools.report.document import Block, Box, Document, Heading, Link, Paragraph, Sheet, Table
from pbntools.report.played_board import played_board
from pbntools.report.wording import (
    alert_text,
    card_text,
    decimal,
    plus_or_minus,
    suit_text,
    with_symbols,
)


def view(answer: ShowAnswer) -> Document:
    records, count = answer.records.to_dicts(), answer.count
    if not records:
        return Document("Boards", [Paragraph("No record is chosen, so there is nothing to show.")])
    occasions = {_occasion(record) for record in records}
    shared = occasions.pop() if len(occasions) == 1 and count == len(records) else ""
    boards = [
        Box(list(_board(record, play, link, with_occasion=not shared)))
        for record, play, link in zip(records, answer.plays, answer.frame["link"], strict=True)
    ]
    which = counted(count, "record")
    if count != len(boards):
        which = f"The first {len(boards):,} of {count:,} records"
    which += f" where {answer.split}" if answer.split else ""
    return Document(shared or "Boards", [Sheet(boards)], which)


def _occasion(record: Record) -> str:
    date = re.sub(r"[.?]*\?$", "", record["date"] or "")
    return ", ".join(filter(None, [record["event"], date]))


def _board(
    record: Record, play: DrawnPlay | None, link: str | None, *, with_occasion: bool
) -> Iterator[Block]:
    title = f"Board {record['board']}" if record["board"] else "Deal"
    room = f", {record['room'].lower()} room" if record["room"] else ""
    yield Heading(title + room, 2, badge="model" if record["auction_origin"] == MODEL else "")
    if with_occasion and (occasion := _occasion(record)):
        yield Paragraph(occasion, "note")
    dealer = SEATS.index(record["dealer"]) if record["dealer"] else NOBODY
    vulnerability = VULNERABILITIES.index(record["vulnerable"]) if record["vulnerable"] else None
    names = [record[seat] for seat in SEAT_NAMES]
    yield diagram(dealt_hands(record), setting(dealer, vulnerability), names)
    if record["auction"] and dealer != NOBODY:
        calls = tuple(map(CALLS.index, record["auction"].split()))
        meanings = {turn: alert_text(text) for turn, text in call_meanings(record).items()}
        yield auction_table(Auction.of_calls(dealer, calls), meanings)
    elif record["auction"]:
        yield Paragraph(f"Calls, from an unknown dealer: {record['auction']}")
    if said := list(_outcome(record)):
        yield Paragraph(" ".join(said))
    if play and (play.cards[1:] or play.double_dummy is not None):
        yield played_board(play, is_models=record["play_origin"] == MODEL)
    yield from _double_dummy(record)
    if link:
        yield Link("Play it through on BBO", link)


def _outcome(record: Record) -> Iterator[str]:
    contract = CONTRACTS.index(record["contract"]) if record["contract"] else None
    if contract == PASSED_OUT:
        yield "Passed out."
    elif contract is not None and record["declarer"]:
        fate = "" if record["tricks"] is None else f" {result_text(contract, record['tricks'])}"
        yield f"{contract_text(contract, SEATS.index(record['declarer']))}{fate}."
    elif contract is not None:
        yield f"{with_symbols(record['contract'])}, by an unknown declarer."
    if record["lead"]:
        yield f"Lead: {card_text(record['lead'])}."
    if record["score"]:
        yield f"North-South\u00a0{plus_or_minus(record['score'])}."


def _double_dummy(record: Record) -> Iterator[Block]:
    table = record["dd_table"] or []
    if sum(tricks is not None for tricks in table) > 1:
        strains = [DENOMINATIONS.index(strain) for strain in STRAINS]
        rows = [
            [SEATS[seat], *(decimal(table[DD_CELLS.index((seat, s))], 0) for s in strains)]
            for seat in (NORTH, SOUTH, EAST, WEST)
        ]
        par = "" if record["par"] is None else f"Par: North-South {plus_or_minus(record['par'])}."
        yield Table(["Double dummy", *map(suit_text, STRAINS)], rows, note=par)
    elif record["dd_tricks"] is not None:
        yield Paragraph(f"Double dummy: {counted(record['dd_tricks'], 'trick')}.", "note")
