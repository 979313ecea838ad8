"""The model of experts' calls and opening leads: three networks, and what they learned from."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl

from pbntools.bridge.calls import CALLS, FIRST_BID, PASS
from pbntools.bridge.cards import LENGTH, RANKS, WHOLE_SUIT, points
from pbntools.models.features import Tables
from pbntools.models.honours import honour_features
from pbntools.models.leads import lead_features
from pbntools.models.network import Network
from pbntools.models.styles import UNKNOWN


@dataclass(frozen=True)
class Model:
    """Format 1 has only the first network, and so has a model that was adapted from it."""

    calls: Network  # It sees shape and points, so its chances fit in a table to deal from.
    honours: Network | None  # Its scores are added to those.
    leads: Network | None
    # `auction`, the `records` of it that were learned from, and how many of them a side that
    # plays `natural` opened.
    auction_counts: pl.DataFrame


@cache
def ends() -> dict[str, tuple[int, int]]:
    """How many features each network takes, and how many scores it gives."""
    table, at = Tables.start(np.zeros((1, 2), dtype=bool), np.array(UNKNOWN)), np.array([0])
    hand = np.array([[WHOLE_SUIT, 0, 0, 0]], dtype=np.uint16)
    auction = np.array([[FIRST_BID, PASS, PASS, PASS]], dtype=np.int8)
    heard = table.auction_features().size
    return {
        "calls": (table.hand_features(LENGTH[hand], points(hand), at).size + heard, len(CALLS)),
        "honours": (honour_features(table, hand, at).size + heard, len(CALLS)),
        "leads": (lead_features(hand, auction).shape[-1], len(RANKS)),
    }
