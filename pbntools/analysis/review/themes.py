"""What a mistake was about, going by how the better choice differs from the one that was made."""

import numpy as np

from pbntools.analysis.review.decisions import CALL, DEFENCE, LEAD, Decision
from pbntools.bridge.calls import DENOMINATION, DOUBLE, LEVEL, PASS, REDOUBLE
from pbntools.bridge.cards import RANKS
from pbntools.bridge.play import winning_turn

OVERBID = "bidding too much"
UNDERBID = "bidding too little"
OTHER_BID = "the choice of bid"
DOUBLING = "doubling"
LEAD_SUIT = "the suit of an opening lead"
LEAD_CARD = "the card of an opening lead"
CARD_LED = "the card to lead from a suit"
SWITCHING = "continuing or switching"
TRUMPS = "when to play trumps"
NEXT_SUIT = "which suit to play next"
RUFFING = "ruffing"
DISCARDING = "discarding"
SECOND_HAND = "second hand play"
THIRD_HAND = "third hand play"
FOURTH_HAND = "fourth hand play"
FINESSING = "finessing"
TOO_HIGH = "playing too high"
TOO_LOW = "playing too low"


def theme_of(decision: Decision, best: int) -> str:
    if decision.kind == CALL:
        return _of_call(decision.chosen, best)
    state = decision.position.state
    trick, trumps = state.trick[0].tolist(), int(state.trumps[0])
    suit, better_suit = (card // len(RANKS) for card in (decision.chosen, best))
    if decision.kind == LEAD:
        return LEAD_CARD if suit == better_suit else LEAD_SUIT
    if not trick:
        if suit == better_suit:
            return CARD_LED
        if decision.area == DEFENCE:
            return SWITCHING
        return TRUMPS if trumps in (suit, better_suit) else NEXT_SUIT
    if suit != trick[0] // len(RANKS):
        return RUFFING if trumps in (suit, better_suit) else DISCARDING
    if decision.area == DEFENCE:
        return (SECOND_HAND, THIRD_HAND, FOURTH_HAND)[len(trick) - 1]
    heads = (
        winning_turn(np.array([*trick, card]), np.array(trumps)) == len(trick)
        for card in (decision.chosen, best)
    )
    if len(trick) == 2 and all(heads):
        return FINESSING
    return TOO_HIGH if decision.chosen > best else TOO_LOW


def _of_call(chosen: int, best: int) -> str:
    if {chosen, best} & {DOUBLE, REDOUBLE}:
        return DOUBLING
    is_other_strain = PASS not in (chosen, best) and DENOMINATION[chosen] != DENOMINATION[best]
    if is_other_strain and abs(LEVEL[chosen] - LEVEL[best]) < 2:
        return OTHER_BID
    return OVERBID if chosen > best else UNDERBID
