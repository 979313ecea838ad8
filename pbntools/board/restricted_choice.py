"""Restricted choice: a player with several equal cards picks one of them at random.

Honours are equal if they touch, once the cards of earlier tricks are gone, and so is a nine that
touches one. The other small cards are all alike, so that which of them is played says nothing; but
nobody throws a nine that guards the suit against the other side's eight. If all of a side's cards
in the suit form one sequence, they are all equal. An honour that is led is no free choice, since
players lead the top of a sequence.
"""

import numpy as np
from numpy.typing import NDArray

from pbntools.board.board import Position
from pbntools.bridge.cards import BELOW, LENGTH, SMALL_CARDS, UP_TO, Holdings, holding

_EIGHT, _NINE = holding("8"), holding("9")


def odds_against_play(position: Position, suit: int, layouts: Holdings) -> NDArray[np.int64]:
    """Return n for each layout of a suit, where its cards are played as they were 1 time in n."""
    against = np.ones(len(layouts), dtype=np.int64)
    for turn, played in enumerate(position.play):
        if played.suit == suit and played.seat in position.unseen:
            against *= count_equals(position, turn, layouts)
    return against


def count_equals(position: Position, turn: int, layouts: Holdings) -> NDArray[np.int8]:
    """Count the cards that a player would as soon have played as the one that he did at this turn.

    `layouts` are ways in which that card's suit may have been dealt, by (layout, seat).
    """
    played, left = position.play[turn], layouts.T.copy()
    for earlier in position.play[: turn - turn % 4]:
        if earlier.suit == played.suit:
            left[earlier.seat] ^= earlier.holding
    own, lho, partner, rho = np.roll(left, -played.seat, axis=0)
    card, others = played.holding, lho | partner | rho

    _, lho_as_dealt, _, rho_as_dealt = np.roll(layouts.T, -played.seat, axis=0)
    nine_touches_an_honour = _touching(_NINE, own, others) > SMALL_CARDS
    nine_counts = nine_touches_an_honour | _nine_guards(lho_as_dealt, rho_as_dealt)
    small = own & np.where(nine_counts, BELOW[_NINE], np.uint16(SMALL_CARDS))
    is_honour_led = turn % 4 == 0 and card > _NINE
    honours = own & card if is_honour_led else _touching(card, own, others) & ~small

    is_one_sequence = _span(own | partner) & (lho | rho) == 0
    is_small = small & card > 0
    return np.asarray(LENGTH[np.select([is_one_sequence, is_small], [own, small], honours)])


def _span(holdings: Holdings) -> Holdings:
    """Return every rank from a holding's lowest card up to its highest."""
    return np.asarray(UP_TO[holdings] & ~BELOW[holdings])


def _touching(card: int, own: Holdings, others: Holdings) -> Holdings:
    """Return those of a player's cards that no other player's card parts from this one."""
    higher, lower = others & ~BELOW[card], others & BELOW[card]
    return np.asarray(own & BELOW[higher] & ~UP_TO[lower])


def _nine_guards(one: Holdings, other: Holdings) -> NDArray[np.bool_]:
    """Tell whether these partners have the eight, and too few top cards to draw the nine."""
    together, rounds = one | other, np.maximum(LENGTH[one], LENGTH[other])
    return np.asarray((together & _EIGHT > 0) & (LENGTH[together & ~BELOW[_NINE]] < rounds))
