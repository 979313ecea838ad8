"""The model of experts' calls, leads and play: four networks, and what they learned from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from pbntools.bridge.calls import CALLS, FIRST_BID, PASS
from pbntools.bridge.cards import LENGTH, NO_CARDS, RANKS, WHOLE_SUIT, points
from pbntools.models.features import AuctionStates
from pbntools.models.leads import lead_features
from pbntools.models.network import Network
from pbntools.models.play.examples import choices_at
from pbntools.models.play.history import PlayHistory
from pbntools.models.play.network import PlayNetwork
from pbntools.models.styles import UNKNOWN


@dataclass(frozen=True)
class Model:
    """The networks. A file of format 1 has only the first, and one of format 2 lacks the last."""

    calls: Network  # It sees shape and points, so its chances fit in a table to deal from.
    honours: Network | None  # Its scores are added to those of `calls`.
    leads: Network | None
    play: PlayNetwork | None
    # A row for each `auction` in the training data, with its number of `records`, and how many of
    # those were opened by a side that plays `natural`.
    auction_counts: pl.DataFrame


@cache
def input_output_sizes() -> dict[str, tuple[int, int]]:
    """Return how many features each network takes, and how many scores it gives."""
    state, at = AuctionStates.start(np.zeros((1, 2), dtype=bool), np.array(UNKNOWN)), np.array([0])
    hand = np.array([[WHOLE_SUIT, 0, 0, 0]], dtype=np.uint16)
    auction = np.array([[FIRST_BID, PASS, PASS, PASS]], dtype=np.int8)
    of_auction = state.auction_features().size
    of_hand = state.hand_features(LENGTH[hand], points(hand), at).size
    return {
        "calls": (of_hand + of_auction, len(CALLS)),
        "honours": (state.honour_features(hand, at).size + of_auction, len(CALLS)),
        "leads": (lead_features(hand, auction).shape[-1], len(RANKS)),
    }


def play_widths(of_suits: Sequence[int], of_cards: Sequence[int]) -> tuple[list[int], list[int]]:
    """Return all the widths of the two parts of a network of play, given the hidden ones."""
    zero, no_calls = np.zeros(1, dtype=np.int8), np.zeros((1, 0), dtype=np.int8)
    start = PlayHistory.start(NO_CARDS[None], zero + 1, zero, zero, no_calls, zero)
    seen = choices_at(start, zero)
    features, marks = seen.of_suits.shape[-1] + seen.of_table.shape[-1], seen.marks.shape[-1]
    return [features, *of_suits], [2 * of_suits[-1], *of_cards, marks]
