"""What a mistake was about, going by how the better choice differs from the one that was made."""

import numpy as np

from pbntools.analysis.review.decisions import CALL, DEFENCE, LEAD, Decision
from pbntools.bridge.calls import DENOMINATION, DOUBLE, LEVEL, PASS, REDOUBLE
from pbntools.bridge.cards import RANKS
from pbntools.bridge.play import winning_turn


def theme_of(decision: Decision, best: int) -> str:
    if decision.kind == CALL:
        return _of_call(decision.chosen, best)
    state = decision.position.state
    trick, trumps = state.trick[0].tolist(), int(state.trumps[0])
    suit, better_suit = (card // len(RANKS) for card in (decision.chosen, best))
    if decision.kind == LEAD:
        return (
            "the card of an opening lead" if suit == better_suit else "the suit of an opening lead"
        )
    if not trick:
        if suit == better_suit:
            return "the card to lead from a suit"
        if decision.area == DEFENCE:
            return "continuing or switching"
        return "when to play trumps" if trumps in (suit, better_suit) else "which suit to play next"
    if suit != trick[0] // len(RANKS):
        return "ruffing" if trumps in (suit, better_suit) else "discarding"
    if decision.area == DEFENCE:
        return ("second hand play", "third hand play", "fourth hand play")[len(trick) - 1]
    heads = (
        winning_turn(np.array([*trick, card]), np.array(trumps)) == len(trick)
        for card in (decision.chosen, best)
    )
    if len(trick) == 2 and all(heads):
        return "finessing"
    return "playing too high" if decision.chosen > best else "playing too low"


def _of_call(chosen: int, best: int) -> str:
    if {chosen, best} & {DOUBLE, REDOUBLE}:
        return "doubling"
    is_other_strain = PASS not in (chosen, best) and DENOMINATION[chosen] != DENOMINATION[best]
    if is_other_strain and abs(LEVEL[chosen] - LEVEL[best]) < 2:
        return "the choice of bid"
    return "bidding too much" if chosen > best else "bidding too little"
