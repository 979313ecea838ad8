"""A board as a line of moves: its calls, and then its cards.

A move goes by its name, such as `1NT`, `Pass` or `HQ`. No call is spelled like a card.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

import numpy as np

from pbntools.board.board import Auction, Board, Position
from pbntools.bridge.auction import AFTER, IS_LEGAL, START
from pbntools.bridge.calls import CALLS
from pbntools.bridge.cards import CARD_NAMES, CARDS, HOLDS, LENGTH, RANKS, undealt
from pbntools.bridge.contracts import NO_CONTRACT, PASSED_OUT
from pbntools.bridge.seats import NOBODY
from pbntools.core.errors import UsageError


def moves_of(board: Board) -> list[str]:
    calls = [CALLS[call] for call in board.auction.calls]
    return calls + [CARD_NAMES[card] for card in board.played]


def after_first(board: Board, moves: int) -> Board:
    """Return the board as it stood after so many moves."""
    auction = board.auction
    if moves < len(auction.calls):
        shorter = Auction.of_calls(auction.dealer, auction.calls[:moves], auction.alerts)
        return replace(board, auction=shorter, played=())
    return replace(board, played=board.played[: moves - len(auction.calls)])


def seen_now(board: Board, seat: int) -> Position:
    return board.seen_by(seat, cards=len(board.played))


def is_bidding(board: Board) -> bool:
    return board.auction.contract == NO_CONTRACT


def is_over(board: Board) -> bool:
    return board.auction.contract == PASSED_OUT or len(board.played) == len(CARDS)


def hand_to_move(board: Board) -> int:
    """Return the seat that calls next or whose card comes next, which may be dummy, or `NOBODY`."""
    auction = board.auction
    if is_bidding(board):
        return NOBODY if auction.dealer == NOBODY else auction.seat_at(len(auction.calls))
    return NOBODY if is_over(board) else int(board.state.to_play[0])


def chooser_now(board: Board) -> int:
    """Return who chooses the next move, or `NOBODY`. Declarer chooses dummy's cards."""
    return hand_to_move(board) if is_bidding(board) or is_over(board) else board.next_chooser


def legal_moves(board: Board) -> list[str]:
    """Return the moves that may come next. A hand that was not given may hold any unseen card."""
    if (seat := hand_to_move(board)) == NOBODY:
        return []
    if is_bidding(board):
        state = reduce(lambda state, call: AFTER[state, call], board.auction.calls, START)
        return [CALLS[call] for call in np.flatnonzero(IS_LEGAL[state])]
    holdings = board.state.legal[0]
    if seat in board.unseen:
        has_room = LENGTH[board.cards[seat]].sum() < len(RANKS)
        holdings = undealt(board.cards) * ~board.shown_out[seat] * has_room
    return [CARD_NAMES[card] for card in np.flatnonzero(HOLDS[holdings])]


def with_moves(board: Board, moves: Iterable[str]) -> Board:
    """Return the board after some more moves, and refuse one that is illegal."""
    for move in moves:
        if move not in legal_moves(board):
            raise UsageError(f"{move!r:.20} is not a legal call or card at that point.")
        if move in CARDS:
            board = replace(board, played=(*board.played, CARDS[move]))
        else:
            calls, alerts = (*board.auction.calls, CALLS.index(move)), board.auction.alerts
            board = replace(board, auction=Auction.of_calls(board.auction.dealer, calls, alerts))
    return board
