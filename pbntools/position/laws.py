"""The laws of the play, applied to what one player has seen of it."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from pbntools.bridge.cards import CARD_NAMES, LENGTH, NO_CARD, SUIT_NAMES, undealt
from pbntools.bridge.contracts import NO_CONTRACT, PASSED_OUT
from pbntools.bridge.play import TRICKS, Play
from pbntools.bridge.seats import SEAT_NAMES, clockwise
from pbntools.core.errors import UsageError
from pbntools.core.words import listed
from pbntools.position.position import Auction, Played, Position, Trick


def in_tricks(cards: Sequence[int], auction: Auction) -> tuple[Trick, ...]:
    """Cards in the order played, with who played each."""
    if not cards:
        return ()
    if auction.contract == PASSED_OUT:
        raise UsageError("The board was passed out, so no card was played.")
    if auction.contract == NO_CONTRACT:
        raise UsageError(
            "Cards are played, but the auction is not over. Give every pass, and end it with AP."
            if auction.calls
            else "The play needs a contract. Give --dealer and --calls, or --contract 4S:S."
        )
    seen: set[int] = set()
    for turn, card in enumerate(cards):
        if card in seen:
            raise UsageError(f"{CARD_NAMES[card]} is played twice, again to trick {turn // 4 + 1}.")
        seen.add(card)
    padded = np.array([[*cards, *[NO_CARD] * (4 * TRICKS - len(cards))]])
    play = Play.in_order(padded, np.array([auction.contract]), np.array([auction.declarer]))
    return tuple(
        tuple(Played(clockwise(leader, turn), card) for turn, card in enumerate(cards[at : at + 4]))
        for at, leader in zip(range(0, len(cards), 4), play.leaders[0].tolist(), strict=False)
    )


def check_play(position: Position) -> None:
    """Refuse a play that no deal with these hands allows."""
    left = position.cards.copy()
    for number, trick in enumerate(position.tricks, 1):
        for played in trick:
            plays = f"{_name(played.seat)} plays {CARD_NAMES[played.card]} to trick {number}"
            holders = np.flatnonzero(position.given[:, played.suit] & played.holding).tolist()
            if holders != [played.seat] and (holders or played.seat not in position.unseen):
                but = f"{_name(holders[0])} holds it" if holders else "does not hold it"
                raise UsageError(
                    f"{plays}, but {but}. Give the cards in the order played, the lead first."
                )
    for number, (led, *others) in enumerate(position.tricks, 1):
        for played in (led, *others):
            if played.suit != led.suit and left[played.seat, led.suit]:
                raise UsageError(
                    f"{_name(played.seat)} revokes, playing {CARD_NAMES[played.card]} to trick "
                    f"{number} while holding {SUIT_NAMES[led.suit]}. Check the play."
                )
            left[played.seat, played.suit] ^= played.holding
    _check_room(position)


def _check_room(position: Position) -> None:
    """Hall's condition: any suits' missing cards must fit in the hands that may hold them."""
    rooms, missing = 13 - LENGTH[position.cards].sum(axis=1), LENGTH[undealt(position.cards)]
    if (rooms < 0).any():
        raise UsageError(f"With the cards played, {_name(rooms.argmin())} holds more than 13.")
    for count in range(1, 4):
        for suits in map(list, combinations(range(4), count)):
            out = np.asarray(position.shown_out[:, suits].all(axis=1))
            if missing[suits].sum() > rooms[~out].sum():
                who = listed([_name(seat) for seat in position.unseen if out[seat]])
                raise UsageError(
                    f"There is a revoke: {who} showed out, and that leaves no room for the "
                    f"missing {listed([SUIT_NAMES[suit] for suit in suits])}. Check the play."
                )


def _name(seat: int | np.intp) -> str:
    return SEAT_NAMES[seat].title()
