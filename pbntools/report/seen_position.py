"""A position set as a problem: what its player could see, and afterwards the whole deal."""

from dataclasses import replace

from pbntools.board.board import Auction, Board, Position
from pbntools.bridge.cards import CARD_NAMES
from pbntools.bridge.contracts import NO_CONTRACT
from pbntools.bridge.seats import seat_name
from pbntools.core.words import listed
from pbntools.report.diagram import (
    auction_table,
    diagram,
    play_table,
    setting_and_contract,
)
from pbntools.report.document import Beside, Block, Diagram, Paragraph, Stack, Table
from pbntools.report.wording import alert_text, card_text


def alerted_auction(auction: Auction) -> Table:
    return auction_table(auction, {turn + 1: alert_text(text) for turn, text in auction.alerts})


def as_seen(position: Position) -> Block:
    """Return the hands in view and whose turn it is, beside the calls and tricks so far."""
    auction = position.auction
    has_calls = auction.calls or auction.contract == NO_CONTRACT
    so_far: list[Block] = [alerted_auction(auction)] if has_calls else []
    so_far += [replace(play_table(position.tricks), wraps=True)] if position.played[3:] else []
    hands = diagram(position.given, setting_and_contract(position), played=position.played)
    return Beside([Stack([hands, Paragraph(_turn(position))]), Stack(so_far)])


def _turn(position: Position) -> str:
    auction, name = position.auction, seat_name(position.seat)
    if auction.contract == NO_CONTRACT:
        return f"{name} is to call."
    if not position.played:
        return f"{name} is to lead."
    state, said = position.state, []
    if finished := len(position.played) // 4:
        won = int(state.declarers_tricks[0])
        said.append(f"Tricks so far: {won} to declarer, and {finished - won} to the defence.")
    if trick := position.play[4 * finished :]:
        cards = [f"{seat_name(each.seat)}'s {card_text(CARD_NAMES[each.card])}" for each in trick]
        said.append(f"On the table: {listed(cards)}.")
    hand = " from dummy" if state.to_play[0] == auction.dummy else ""
    return " ".join([*said, f"{name} is to {'play' if trick else 'lead'}{hand}."])


def whole_deal(board: Board, position: Position) -> Diagram:
    return diagram(board.given, ["The whole deal"], played=position.played)
