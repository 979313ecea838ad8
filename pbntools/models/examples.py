"""Turn boards into training examples: each is a choice, with what its maker could see.

They are made afresh for a few thousand boards at a time, since a whole archive's would not fit.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from pbntools.bridge.calls import NO_CALL, Calls
from pbntools.bridge.cards import LENGTH, Holdings, holders, points
from pbntools.bridge.seats import clockwise
from pbntools.models.features import CLEAR_CUT, AuctionStates
from pbntools.models.flags import Flags, Numbers
from pbntools.models.leads import lead_features, lead_index, possible_leads
from pbntools.models.network import Examples, Network, masked_softmax
from pbntools.models.training_data import TrainingBoards


@dataclass(frozen=True)
class CallsAtTurn:
    """The nth call of every auction that has one, with what its caller could see."""

    boards: Numbers
    seat: int
    states: AuctionStates
    hands: Holdings
    made: Calls

    @property
    def at(self) -> Numbers:
        return np.arange(len(self.boards))

    @property
    def shape_and_points(self) -> Flags:
        return self.states.hand_features(LENGTH[self.hands], points(self.hands), self.at)


def turns(boards: TrainingBoards, styles: Numbers) -> Iterator[CallsAtTurn]:
    """Yield each turn of the auctions. The model is told the `styles`, by (board, side)."""
    live, states = np.arange(len(boards)), AuctionStates.start(boards.vulnerable, styles)
    for turn, calls in enumerate(boards.calls.T):
        going = np.flatnonzero(calls[live] != NO_CALL)
        live, states, seat = live[going], states.only(going), clockwise(0, turn)
        if not len(live):
            return
        yield CallsAtTurn(live, seat, states, boards.deals[live, seat], calls[live])
        states.call(calls[live])


def call_examples(boards: TrainingBoards, styles: Numbers) -> Examples:
    return _joined(
        [
            Examples(
                np.hstack([turn.shape_and_points, turn.states.auction_features()]),
                turn.states.legal,
                turn.made,
                baseline=np.zeros((len(turn.made), 1), dtype=np.float32),
            )
            for turn in turns(boards, styles)
        ]
    )


def honour_examples(calls: Network, boards: TrainingBoards, styles: Numbers) -> Examples:
    """Return examples of the calls that shape and points alone do not make clear-cut."""
    parts = []
    for turn in turns(boards, styles):
        auction, legal = turn.states.auction_features(), turn.states.legal
        scores = calls.scores(turn.shape_and_points, auction, turn.at)
        features = np.hstack([turn.states.honour_features(turn.hands, turn.at), auction])
        close = np.flatnonzero(masked_softmax(scores, legal).max(axis=1) < CLEAR_CUT)
        parts.append(Examples(features, legal, turn.made, scores).only(close))
    return _joined(parts)


def lead_examples(boards: TrainingBoards) -> Examples:
    """Return an example for each board's opening lead, which must be known."""
    hands = boards.deals[np.arange(len(boards)), holders(boards.deals, boards.leads)]
    return Examples(
        lead_features(hands, boards.calls),
        possible_leads(hands),
        lead_index(hands, boards.leads),
        baseline=np.zeros((len(boards), 1), dtype=np.float32),
    )


def _joined(parts: list[Examples]) -> Examples:
    names = [field.name for field in fields(Examples)]
    return Examples(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))
