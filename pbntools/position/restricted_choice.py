"""Restricted choice: a player with several equal cards picks one of them at random.

Honours are equal if they touch, once the cards of earlier tricks are gone, and so is a nine that
touches one. The other small cards are all alike, so that which of them is played says nothing; but
nobody throws a nine that guards the suit against the other side's eight. If all of a side's cards
in the suit form one sequence, they are all equal. An honour that is led is no free choice, since
players lead the top of a sequence.
"""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import EVERY_HOLDING, LENGTH, SMALL_CARDS, WHOLE_SUIT, Holdings, holding
from pbntools.position.position import Played, Position

_EIGHT, _NINE = holding("8"), holding("9")
# By holding: every rank below its lowest card, and every rank up to its highest.
_BELOW: Holdings = (~EVERY_HOLDING & (EVERY_HOLDING - 1) & WHOLE_SUIT).astype(np.uint16)
_UP_TO: Holdings = ((1 << np.frexp(EVERY_HOLDING)[1]) - 1).astype(np.uint16)


def choices(
    position: Position, suit: int, layouts: Holdings, *, apart_from: Collection[Played] = ()
) -> NDArray[np.int64]:
    """For a suit as dealt, by (layout, seat): the unseen hands play as they did 1 time in this."""
    ways, left = np.ones(len(layouts), dtype=np.int64), layouts.T.copy()
    for trick in position.tricks:
        in_suit = [played for played in trick if played.suit == suit]
        for played in in_suit:
            if played.seat in position.unseen and played not in apart_from:
                _, lho, _, rho = np.roll(layouts.T, -played.seat, axis=0)
                hands = np.roll(left, -played.seat, axis=0)
                equals = _equals(
                    played.holding, hands, _nine_guards(lho, rho), is_led=played == trick[0]
                )
                ways *= LENGTH[equals]
        for played in in_suit:
            left[played.seat] ^= played.holding
    return ways


def _nine_guards(one: Holdings, other: Holdings) -> NDArray[np.bool_]:
    """Whether these partners have the eight, and too few top cards to draw the nine."""
    rounds = np.maximum(LENGTH[one], LENGTH[other])
    return np.asarray(
        ((one | other) & _EIGHT > 0) & (LENGTH[(one | other) & ~_BELOW[_NINE]] < rounds)
    )


def _equals(
    card: int, hands: Holdings, nine_guards: NDArray[np.bool_], *, is_led: bool
) -> Holdings:
    """Those of a player's cards that he would as soon have played. `hands` begin with his own."""
    own, lho, partner, rho = hands
    others = lho | partner | rho

    def touching(one: int) -> Holdings:
        return np.asarray(own & _BELOW[others & ~_BELOW[one]] & ~_UP_TO[others & _BELOW[one]])

    nine_counts = nine_guards | (touching(_NINE) > SMALL_CARDS)
    small = own & np.where(nine_counts, _BELOW[_NINE], np.uint16(SMALL_CARDS))
    is_one_sequence = (lho | rho) & _UP_TO[own | partner] & ~_BELOW[own | partner] == 0
    honours = own & card if is_led and card > _NINE else touching(card) & ~small
    return np.asarray(np.select([is_one_sequence, small & card > 0], [own, small], honours))
