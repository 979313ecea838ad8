"""The laws of the play, applied to what one player has seen of it."""

from itertools import combinations

import numpy as np

from pbntools.board.board import Board
from pbntools.bridge.cards import CARD_NAMES, LENGTH, SUIT_NAMES, undealt
from pbntools.bridge.contracts import NO_CONTRACT, PASSED_OUT
from pbntools.bridge.seats import seat_name
from pbntools.core.errors import UsageError
from pbntools.core.words import listed
from pbntools.options.spelling import option


def check_order_of_play(board: Board) -> None:
    """Refuse cards that are played with no contract to play in, or are played twice."""
    auction = board.auction
    if not board.played:
        return
    if auction.contract == PASSED_OUT:
        raise UsageError("The board was passed out, so no card was played.")
    if auction.contract == NO_CONTRACT:
        raise UsageError(
            "Cards are played, but the auction is not over. Give every pass, and end it with AP."
            if auction.calls
            else f"The play needs a contract. Give {option('dealer')} and {option('calls')}, or "
            f"{option('contract', '4S:S')}."
        )
    for turn, card in enumerate(board.played):
        if card in board.played[:turn]:
            raise UsageError(f"{CARD_NAMES[card]} is played twice, again to trick {turn // 4 + 1}.")


def check_play(board: Board) -> None:
    """Refuse a play that no deal with these hands allows."""
    check_order_of_play(board)
    for turn, played in enumerate(board.play):
        holders = np.flatnonzero(board.given[:, played.suit] & played.holding).tolist()
        if holders != [played.seat] and (holders or played.seat not in board.unseen):
            but = f"{seat_name(holders[0])} holds it" if holders else "does not hold it"
            raise UsageError(
                f"{seat_name(played.seat)} plays {CARD_NAMES[played.card]} to trick "
                f"{turn // 4 + 1}, but {but}. Give the cards in the order played, the lead first."
            )
    states = board.states(board.cards[None])
    for turn, (state, played) in enumerate(zip(states, board.play, strict=False)):
        if not state.allows(np.array([played.card]))[0]:
            led = board.tricks[turn // 4][0]
            raise UsageError(
                f"{seat_name(played.seat)} revokes, playing {CARD_NAMES[played.card]} to trick "
                f"{turn // 4 + 1} while holding {SUIT_NAMES[led.suit]}. Check the play."
            )
    _check_room(board)


def _check_room(board: Board) -> None:
    """Check Hall's condition: the missing cards of any suits fit the hands that may hold them."""
    rooms, missing = 13 - LENGTH[board.cards].sum(axis=1), LENGTH[undealt(board.cards)]
    if (rooms < 0).any():
        raise UsageError(f"With the cards played, {seat_name(rooms.argmin())} holds more than 13.")
    for count in range(1, 4):
        for suits in map(list, combinations(range(4), count)):
            out = np.asarray(board.shown_out[:, suits].all(axis=1))
            if missing[suits].sum() > rooms[~out].sum():
                who = listed([seat_name(seat) for seat in board.unseen if out[seat]])
                raise UsageError(
                    f"There is a revoke: {who} showed out, and that leaves no room for the "
                    f"missing {listed([SUIT_NAMES[suit] for suit in suits])}. Check the play."
                )
