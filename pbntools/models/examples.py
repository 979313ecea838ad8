"""Boards as examples for each network: a choice, with what its maker could see.

They are made afresh for a few thousand boards at a time, as an archive's would fill the memory.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from pbntools.bridge.calls import NO_CALL, Calls
from pbntools.bridge.cards import LENGTH, Holdings, holders, points
from pbntools.bridge.seats import clockwise
from pbntools.models.features import Tables
from pbntools.models.flags import Flags, Numbers
from pbntools.models.honours import CLEAR_CUT, honour_features
from pbntools.models.leads import lead_features, lead_index, possible_leads
from pbntools.models.network import Examples, Network, chances
from pbntools.models.training_data import Boards


@dataclass(frozen=True)
class Turn:
    """The boards whose auctions last to some turn, as it comes."""

    boards: Numbers
    seat: int
    tables: Tables
    hands: Holdings
    made: Calls

    @property
    def at(self) -> Numbers:
        return np.arange(len(self.boards))

    @property
    def shape_and_points(self) -> Flags:
        return self.tables.hand_features(LENGTH[self.hands], points(self.hands), self.at)


def turns(boards: Boards, styles: Numbers) -> Iterator[Turn]:
    """`styles` are those that the model is told, by (board, side)."""
    live, tables = np.arange(len(boards)), Tables.start(boards.vulnerable, styles)
    for turn, calls in enumerate(boards.calls.T):
        going = np.flatnonzero(calls[live] != NO_CALL)
        live, tables, seat = live[going], tables.only(going), clockwise(0, turn)
        if not len(live):
            return
        yield Turn(live, seat, tables, boards.deals[live, seat], calls[live])
        tables.call(calls[live])


def call_examples(boards: Boards, styles: Numbers) -> Examples:
    return _joined(
        [
            Examples(
                np.hstack([turn.shape_and_points, turn.tables.auction_features()]),
                turn.tables.legal,
                turn.made,
                baseline=np.zeros((len(turn.made), 1), dtype=np.float32),
            )
            for turn in turns(boards, styles)
        ]
    )


def honour_examples(calls: Network, boards: Boards, styles: Numbers) -> Examples:
    """The calls that are not clear-cut to the network that sees shape and points."""
    parts = []
    for turn in turns(boards, styles):
        heard, legal = turn.tables.auction_features(), turn.tables.legal
        scores = calls.scores(turn.shape_and_points, heard, turn.at)
        features = np.hstack([honour_features(turn.tables, turn.hands, turn.at), heard])
        close = np.flatnonzero(chances(scores, legal).max(axis=1) < CLEAR_CUT)
        parts.append(Examples(features, legal, turn.made, scores).only(close))
    return _joined(parts)


def lead_examples(boards: Boards) -> Examples:
    """Of boards whose leads are known."""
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
