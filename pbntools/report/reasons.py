"""What a model took from a position, in words: what it assumed, and what moved its answer."""

from itertools import pairwise

import numpy as np

from pbntools.analysis.reasons import Inference, Reason
from pbntools.board.board import PlayedCard, Position
from pbntools.bridge.calls import BIDS, CALLS, PASS
from pbntools.bridge.cards import CARD_NAMES, RANKS, SMALL_CARDS, SUIT_NAMES, SUITS, undealt
from pbntools.bridge.contracts import DENOMINATION
from pbntools.bridge.play import winning_turn
from pbntools.bridge.seats import seat_name, side
from pbntools.core.words import listed
from pbntools.report.diagram import call_text, position_blocks
from pbntools.report.document import Block, Bullets, Heading, Paragraph
from pbntools.report.wording import card_text, hedged_percent

_SIGNALS = {
    "standard": "play standard signals",
    "reverse": "play reverse signals",
    "any": "play standard or reverse signals, as the field does",
}
_DOUBLES = {"X": "doubled", "XX": "redoubled"}
_IN_ORDER = (
    "Each line takes in one more piece of evidence, with every card seen so far in its place. "
    "Small moves are left out, and so are those that later evidence undid."
)


def model_used(inference: Inference | None) -> str:
    """Name the model and its settings, as in `the model of experts' calls and leads (...)`."""
    if inference is None:
        return "the model of experts"
    if not inference.bidder:
        return "the model of experts' play, without the auction"
    read = "calls and play" if inference.signals else "calls and leads"
    return f"the model of experts' {read} ({inference.bidder})"


def _habits(inference: Inference | None) -> str:
    """Say, if the choices of card were read, whose habits they were read by."""
    if not (inference and inference.signals):
        return ""
    return (
        "Cards are read by experts' habits, false cards included, and other players may differ. "
        f"The defenders are taken to {_SIGNALS[inference.signals]}."
    )


def inferred_position(position: Position | None, inference: Inference | None) -> list[Block]:
    """Return the position, if there is one, with the meanings that any model gave its calls."""
    return position_blocks(position, inference.reading if inference else None) if position else []


def reason_blocks(position: Position | None, inference: Inference | None) -> list[Block]:
    if not (position and inference):
        return []
    if not inference.reasons:
        return [Paragraph(note, "note")] if (note := _habits(inference)) else []
    lines = [f"{_cause(position, reason)}: {_effect(reason)}." for reason in inference.reasons]
    note = f"{_IN_ORDER} {_habits(inference)}".strip()
    return [Heading("What moved the odds", 2), Bullets(lines), Paragraph(note, "note")]


def _effect(reason: Reason) -> str:
    before, after, plural = reason.before, reason.after, SUIT_NAMES[reason.suit]
    if reason.rank is not None:
        fact = f"has the {card_text(SUITS[reason.suit] + RANKS[reason.rank])}"
    else:
        assert reason.length is not None
        length, bound = reason.length, "at least"
        if after < before:  # Say what became likelier.
            length, bound, before, after = length - 1, "at most", 1 - before, 1 - after
        amount = f"{bound} {length} {plural[:-1] if length == 1 else plural}"
        fact = f"was dealt {amount if length else f'no {plural}'}"
    move = f"{hedged_percent(before)}% to {hedged_percent(after)}%"
    return f"{move} that {seat_name(reason.seat)} {fact}"


def _cause(position: Position, reason: Reason) -> str:
    name, turn = seat_name(reason.seat), reason.turn
    if turn is None:
        return f"{name} {_calls_of(position, reason.seat)}"
    if position.play[turn].seat != reason.seat:
        deed = f"{'played' if turn % 4 else 'led'} dummy's {_named(position.play[turn])}"
    else:
        deed = _deed(position, turn, reason)
    return f"At trick {turn // 4 + 1}, {name} {deed}" if turn else f"{name} {deed}"


def _calls_of(position: Position, seat: int) -> str:
    auction = position.auction
    calls = [call for turn, call in enumerate(auction.calls) if auction.seat_at(turn) == seat]
    actions = [CALLS[call] for call in calls if call != PASS]
    if not actions:
        return "passed throughout" if calls[1:] else "passed"
    deeds = ["passed"] if calls[0] == PASS else []
    for earlier, action in pairwise(["Pass", *actions]):
        if action in BIDS:
            deeds.append(call_text(action) if earlier in BIDS else f"bid {call_text(action)}")
        else:
            deeds.append(f"{_DOUBLES[action]} again" if earlier == action else _DOUBLES[action])
    return listed(deeds)


def _deed(position: Position, turn: int, reason: Reason) -> str:
    """Say what a player did with a card, or failed to do if it is the failure that tells."""
    *earlier, played = position.play[turn - turn % 4 : turn + 1]
    card, trumps = _named(played), DENOMINATION[position.auction.contract]
    if not earlier:
        return f"led the {card}"
    cards, is_last = np.array([each.card for each in (*earlier, played)]), len(earlier) == 3
    best, wins = earlier[winning_turn(cards[:-1], trumps)], winning_turn(cards, trumps) == turn % 4
    is_theirs = side(best.seat) != side(played.seat)
    if played.suit != earlier[0].suit:
        if played.suit == trumps:
            return f"ruffed with the {card}"
        if is_theirs and reason.suit == trumps and reason.after < reason.before:
            return f"did not {'overruff' if best.suit == trumps else 'ruff'}"
        return f"discarded the {card}"
    if wins:
        return f"won with the {card}" if is_last else f"played the {card}"
    is_a_count = reason.suit == played.suit and reason.length is not None
    might_have_won = best.suit == played.suit and undealt(position.cards)[best.suit] > best.holding
    if played.holding > SMALL_CARDS:
        return f"dropped the {card} under the {_named(best)}"
    if is_theirs and might_have_won and not is_a_count and (is_last or best.holding > SMALL_CARDS):
        return f"did not {'win' if is_last else 'cover'} the {_named(best)}"
    return f"followed with the {card}"


def _named(played: PlayedCard) -> str:
    return card_text(CARD_NAMES[played.card])
