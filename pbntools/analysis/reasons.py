"""Why a position's odds are not the textbook's: the calls and cards that moved them most.

Evidence is taken in a step at a time: each unseen player's calls, and then each card in order.
Every card that has been seen is in its place throughout, and those whose turn has not yet come
count by the textbook's rule. So the steps lead from the textbook's odds to the answer.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pbntools.analysis.call_readings import AuctionReading, reading_of
from pbntools.analysis.intervals import ratio
from pbntools.analysis.weighted_deals import WeightedDeals
from pbntools.board.board import Position
from pbntools.bridge.calls import PASS
from pbntools.bridge.cards import HOLDS, LENGTH, RANKS, Holdings
from pbntools.core.seeds import generator
from pbntools.dealing.belief import Belief
from pbntools.dealing.by_position import PositionDeals, PositionRequest
from pbntools.dealing.evidence import RestrictedChoice
from pbntools.dealing.four_hands import FourHands
from pbntools.dealing.tilt import effective_size
from pbntools.dealing.weighted import possible_cells
from pbntools.exact.layouts import Floats, Whereabouts

MOST_REASONS = 6
LEAST_MOVE = 0.06  # For an ace, king or queen.
_TRIES, _MOST_DEALS = 30_000, 8000  # For the chances from only some players' calls.

# The facts that a reason may be about, in each suit: holding an honour, or having some length.
_HONOURS, _LENGTHS = range(RANKS.index("T"), len(RANKS)), range(1, 8)
_FACTS = np.hstack([HOLDS[:, _HONOURS], LENGTH[:, None] >= _LENGTHS]).astype(np.float32)
# A player cares more for where a queen is than for a ten, or for a card more or less in a suit.
_INTEREST = np.array([0.6, 0.8, 1, 1, 1, *[0.6] * len(_LENGTHS)])


@dataclass(frozen=True)
class Reason:
    """One step of the evidence, and the fact about its player's hand that it moved most."""

    seat: int
    turn: int | None  # The card's, or None for all of this player's calls.
    suit: int
    rank: int | None  # The fact is that the player has this card,
    length: int | None  # or else was dealt at least so many.
    before: float
    after: float


@dataclass(frozen=True)
class Inference:
    """What a model took from a position's calls and cards."""

    bidder: str | None  # The settings of the model of calls in words, if there are calls.
    signals: str | None  # The defenders' method, if the choices of card were read.
    reasons: Sequence[Reason] = ()
    reading: AuctionReading | None = None

    @classmethod
    def of(cls, request: PositionRequest, reasons: Sequence[Reason] = ()) -> "Inference":
        bidder = request.bidder.in_words if request.bidder else None
        signals = request.reader.signals if request.reader and request.turns_read else None
        return cls(bidder, signals, reasons, reading_of(request))


class _Stage(NamedTuple):
    """The chances of the facts, by (seat, suit, fact), once some of the evidence is in."""

    chances: Floats
    effective: float


def reasons_for(
    request: PositionRequest,
    proposal: PositionDeals,
    weighted: WeightedDeals,
    textbook: Whereabouts,
    suits: Sequence[int] = range(4),
) -> list[Reason]:
    """Return the steps that did most for the answer in these suits, in the order they came."""
    position = request.position
    stages = _card_stages(position, *weighted.steps())
    steps: list[tuple[int, int | None]] = [
        (position.chooser(turn), turn) for turn in range(len(position.played))
    ]
    # With a condition the steps cannot start from the textbook, which knows nothing of it.
    if (callers := _callers(position)) and not request.where:
        partial = [_call_stage(proposal, position, callers[:n]) for n in range(1, len(callers))]
        stages = [_Stage(textbook.holdings @ _FACTS, np.inf), *partial, *stages]
        steps = [*((seat, None) for seat in callers), *steps]
    found = list(_moves(position, steps, stages, suits))
    largest = np.argsort([-size for size, _ in found], kind="stable")[:MOST_REASONS]
    return [found[place][1] for place in sorted(largest)]


def _moves(
    position: Position,
    steps: Sequence[tuple[int, int | None]],
    stages: Sequence[_Stage],
    suits: Sequence[int],
) -> Iterator[tuple[float, Reason]]:
    """Yield the steps that moved a fact beyond luck, and the way that it went in the end."""
    in_all, is_asked = stages[-1].chances - stages[0].chances, np.isin(range(4), suits)[:, None]
    for (seat, turn), before, after in zip(steps, stages, stages[1:], strict=False):
        if seat not in position.unseen:
            continue
        moves = after.chances[seat] - before.chances[seat]
        luck = 1.5 / max(min(before.effective, after.effective), 1) ** 0.5  # Three standard errors.
        sizes = abs(moves) * _INTEREST * (abs(moves) > luck) * (moves * in_all[seat] > 0) * is_asked
        if sizes.max() >= LEAST_MOVE:
            suit, fact = map(int, np.unravel_index(sizes.argmax(), sizes.shape))
            is_honour = fact < len(_HONOURS)
            rank = _HONOURS[fact] if is_honour else None
            length = None if is_honour else _LENGTHS[fact - len(_HONOURS)]
            chances = (float(stage.chances[seat, suit, fact]) for stage in (before, after))
            yield float(sizes.max()), Reason(seat, turn, suit, rank, length, *chances)


def _callers(position: Position) -> list[int]:
    """Return the unseen players who have called: those who acted, in order, and then the others."""
    auction = position.auction
    turns = sorted(range(len(auction.calls)), key=lambda turn: auction.calls[turn] == PASS)
    return [seat for seat in dict.fromkeys(map(auction.seat_at, turns)) if seat in position.unseen]


def _call_stage(proposal: PositionDeals, position: Position, seats: list[int]) -> _Stage:
    """Return the chances from the calls of these players alone."""
    assert proposal.calls is not None
    cells = possible_cells(position)
    cells[seats] = proposal.calls.scaled_weights[seats]
    deals = FourHands(cells, position.cards).draw(_TRIES, generator(0))[:_MOST_DEALS]
    weights = Belief.of(position, [RestrictedChoice()], deals).weights
    [stage] = _stages(deals, weights[None] * proposal.calls.honour_weights(deals, seats))
    return stage


def _card_stages(position: Position, deals: Holdings, log_weights: Floats) -> list[_Stage]:
    """Return the chances after the auction and after each card, given the weights at each."""
    by_rule = Belief.of(position, [RestrictedChoice()], deals).log_likelihoods
    still_to_come = by_rule.sum(axis=0) - by_rule.cumsum(axis=0)
    return _stages(deals, np.exp(log_weights + still_to_come))


def _stages(deals: Holdings, weights: Floats) -> list[_Stage]:
    """Return a stage for each row of weights."""
    shares = ratio(weights, weights.sum(axis=1, keepdims=True), otherwise=0).astype(np.float32)
    by_seat = [np.tensordot(shares, _FACTS.take(deals[:, seat], axis=0), 1) for seat in range(4)]
    chances = np.stack(by_seat, axis=1).clip(0, 1)
    return [_Stage(*each) for each in zip(chances, map(effective_size, weights), strict=True)]
