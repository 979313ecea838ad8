"""Hands, auctions and tricks, as every page shows them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from pbntools.board.board import Auction, PlayedCard, Position
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, SUIT_SYMBOLS, SUITS, Holdings, spell
from pbntools.bridge.contracts import CONTRACTS, PASSED_OUT, overtricks
from pbntools.bridge.seats import EAST, NOBODY, NORTH, SOUTH, WEST, seat_name, steps_to
from pbntools.report.document import Beside, Block, Diagram, Paragraph, Table
from pbntools.report.wording import card_text, holding_text, with_symbols

if TYPE_CHECKING:
    from pbntools.analysis.call_readings import AuctionReading

MEANINGS_HEADER = ("Call", "Taken to mean", "From")
_VULNERABLE = ("Nobody", "North-South", "East-West", "Both sides")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FROM_WEST = (WEST, NORTH, EAST, SOUTH)


def position_blocks(position: Position, reading: AuctionReading | None = None) -> list[Block]:
    """Return the hands that are seen beside the calls; then their meanings, and the tricks."""
    auction = position.auction
    facts = setting_and_contract(position)
    if position.play:
        facts.append(f"Lead: {card_text(CARD_NAMES[position.play[0].card])}")
    shown: list[Block] = [diagram(position.given, facts, played=position.played)]
    if not position.given.any():
        shown = [Paragraph(". ".join(facts) + ".")] if facts else []
    shown += [auction_table(auction)] if auction.calls else []
    tricks = [play_table(position.tricks)] if position.play[1:] else []
    return [Beside(shown), *(_meanings(reading) if reading else ()), *tricks]


def _meanings(reading: AuctionReading) -> list[Table]:
    """Return a table of the calls, less the passes that no agreement speaks of."""
    marked = [(each, "") for each in reading.calls] + [(each, "?") for each in reading.of_choices]
    rows = [
        [
            f"{seat_name(each.seat)} {call_text(CALLS[each.call])}{mark}",
            with_name(each.name, each.meaning),
            each.source,
        ]
        for each, mark in marked
        if not each.is_idle_pass
    ]
    return [Table(MEANINGS_HEADER, rows, text_columns=range(3))] if rows else []


def with_name(name: str | None, meaning: str) -> str:
    """Write a meaning as a sentence begins, after the call's name if it has one."""
    text = f"{name}: {meaning}" if name else meaning
    return text[:1].upper() + text[1:]


def setting_and_contract(position: Position) -> list[str]:
    """Return who deals and who is vulnerable, and the contract once there is one."""
    auction = position.auction
    facts = setting(auction.dealer, position.vulnerability)
    if auction.contract > PASSED_OUT:
        facts.append(contract_text(auction.contract, auction.declarer))
    return facts


def setting(dealer: int, vulnerability: int | None) -> list[str]:
    """Return who deals and who is vulnerable, as far as those are known."""
    facts = [f"{seat_name(dealer)} deals"] if dealer != NOBODY else []
    return facts + ([] if vulnerability is None else [f"{_VULNERABLE[vulnerability]} vulnerable"])


def diagram(
    hands: Holdings,
    facts: Sequence[str] = (),
    names: Sequence[str | None] = (None,) * 4,
    played: Sequence[int] = (),
) -> Diagram:
    """Return the hands as dealt, with the cards that have been `played` in brackets."""
    gone = {CARD_NAMES[card] for card in played}

    def line(suit: int, holding: int) -> str:
        ranks = [f"({rank})" if SUITS[suit] + rank in gone else rank for rank in spell(holding)]
        return f"{SUIT_SYMBOLS[suit]} {holding_text(' '.join(ranks))}"

    lines = [[*map(line, range(4), hand.tolist())] if hand.any() else [] for hand in hands]
    return Diagram(lines, facts, names)


def contract_text(contract: int, declarer: int) -> str:
    if contract == PASSED_OUT:
        return "passed out"
    return f"{with_symbols(CONTRACTS[contract])} by {seat_name(declarer)}"


def result_text(contract: int, tricks: int) -> str:
    """Write a result as `makes`, `makes +1` or `down 2`."""
    over = int(overtricks(contract, tricks))
    return f"down {-over}" if over < 0 else f"makes +{over}" if over else "makes"


def call_text(call: str) -> str:
    return {"X": "Dbl", "XX": "Rdbl"}.get(call) or with_symbols(call)


def auction_table(auction: Auction, meanings: Mapping[int, str] | None = None) -> Table:
    """Return the calls in four columns, with footnotes for `meanings` by turn, from 1."""
    numbers = {turn: str(n).translate(_RAISED) for n, turn in enumerate(meanings or (), 1)}
    calls = [""] * steps_to(auction.dealer, start=WEST)
    calls += [
        call_text(CALLS[c]) + numbers.get(turn, "") for turn, c in enumerate(auction.calls, 1)
    ]
    if auction.contract < PASSED_OUT:
        calls.append("?")
    note = "; ".join(f"{numbers[turn]} {text}" for turn, text in (meanings or {}).items())
    rounds = [calls[first : first + 4] for first in range(0, len(calls), 4)]
    return Table([seat_name(seat) for seat in _FROM_WEST], rounds, note=note, text_columns=range(4))


def play_table(tricks: Sequence[Sequence[PlayedCard]]) -> Table:
    rows = []
    for number, trick in enumerate(tricks, 1):
        cards = {played.seat: card_text(CARD_NAMES[played.card]) for played in trick}
        leader = seat_name(trick[0].seat)
        rows.append([str(number), leader, *(cards.get(seat, "") for seat in _FROM_WEST)])
    return Table(["Trick", "Led by", *map(seat_name, _FROM_WEST)], rows, text_columns=range(6))
