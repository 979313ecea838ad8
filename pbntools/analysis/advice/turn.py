"""Whether a position is one in which its player has a card to choose."""

from dataclasses import replace

from pbntools.board.board import Position
from pbntools.bridge.cards import CARDS
from pbntools.bridge.contracts import NO_CONTRACT, PASSED_OUT
from pbntools.bridge.seats import seat_name
from pbntools.core.errors import UsageError
from pbntools.core.notes import warn
from pbntools.core.words import counted, listed
from pbntools.options.spelling import option


def check_has_contract(position: Position, what: str) -> None:
    """Refuse a position that has no `what`, such as a lead, because it has no contract."""
    auction = position.auction
    if auction.contract == PASSED_OUT:
        raise UsageError(f"The board was passed out, so there is no {what}. Check the calls.")
    if auction.contract == NO_CONTRACT:
        raise UsageError(
            f"The auction is not over, so there is no {what} yet. End it with AP."
            if auction.calls
            else f"A {what} needs a contract. Give {option('dealer')} and {option('calls')}, "
            f"or {option('contract', '3NT:S')}."
        )


def at_the_turn(position: Position) -> Position:
    """Return the position as that of whoever chooses the next card, or say why it cannot be."""
    check_has_contract(position, "card to play")
    if len(position.played) == len(CARDS):
        raise UsageError(
            f"All the cards have been played. Give fewer in {option('play')}, or a smaller "
            f"{option('after')}."
        )
    chooser, dummy = position.next_chooser, position.auction.dummy
    if chooser in position.unseen:
        name, hand = seat_name(chooser), seat_name(int(position.state.to_play[0]))
        whose = f"{name}'s turn" if name == hand else f"dummy's turn, and {name} chooses the card"
        raise UsageError(
            f"After {counted(len(position.played), 'card')} it is {whose}. Give {name}'s hand "
            f"(from a record, {option('seat', name[0])}), or stop the play at another card."
        )
    if position.played and dummy in position.unseen:
        raise UsageError(
            f"Dummy is in view once the lead is made. Give {seat_name(dummy)}'s hand too."
        )
    in_view = {chooser, dummy} if position.played else {chooser}
    if hidden := sorted(set(range(4)) - set(position.unseen) - in_view):
        hands = listed([f"{seat_name(seat)}'s" for seat in hidden])
        warn(
            f"{seat_name(chooser)} cannot see {hands} cards, so this is not advice that "
            f"{seat_name(chooser)} could have found at the table. For that, leave them out."
        )
    return replace(position, seat=chooser)
