"""Deals from a pack that was gathered in tricks, and shuffled by hand."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, NOTRUMP, RANKS, Cards, Holdings
from pbntools.bridge.play import TRICKS, PlayState
from pbntools.bridge.seats import RHO, clockwise
from pbntools.core.records import holding_columns
from pbntools.dealing.dealer import deal
from pbntools.dealing.request import Proposal, Request

MOST_RIFFLES = 50
_EFFORT_OF_A_DEAL = 30  # A try at dealing a perfect shuffle costs 1.
_RANKS_HELD = np.argsort(~HOLDS, axis=1, kind="stable")  # By holding, lowest first.


@dataclass(frozen=True, eq=False)
class RiffleRequest(Request):
    riffles: int

    def proposal(self) -> "RiffledDeals":
        return RiffledDeals(self.riffles)


@dataclass(frozen=True)
class RiffledDeals(Proposal):
    """Each deal comes from a pack of its own, so that the deals are independent."""

    riffles: int

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        packs = riffled(gathered(deal(tries, rng), rng), self.riffles, rng)
        return pl.DataFrame(holding_columns(dealt(cut(packs, rng)))), _EFFORT_OF_A_DEAL * tries


def gathered(deals: Holdings, rng: np.random.Generator) -> Cards:
    """Return the cards in the order played, when each is any legal one at random, in notrump."""
    declarers = clockwise(rng.integers(4, size=len(deals)), RHO)
    state = PlayState.start(deals, np.array(NOTRUMP), declarers)
    rows, pack = np.arange(len(deals)), []
    for _ in CARDS:
        ends = LENGTH[state.hands[rows, state.to_play]].cumsum(axis=1)
        suits = (ends <= rng.integers(ends[:, -1:])).sum(axis=1)
        if state.trick.size:  # A player who cannot play the suit drawn must follow to the lead.
            suits = np.where(state.legal[rows, suits] > 0, suits, state.trick[:, 0] // len(RANKS))
        holdings = state.legal[rows, suits]
        pack.append(suits * len(RANKS) + _RANKS_HELD[holdings, rng.integers(LENGTH[holdings])])
        state = state.after(pack[-1])
    return np.column_stack(pack)


def riffled(packs: Cards, riffles: int, rng: np.random.Generator) -> Cards:
    """Riffle the packs, by the model of Gilbert, Shannon and Reeds.

    Bayer and Diaconis show that so many riffles are one shuffle of 2 ** riffles packets: each place
    in the new pack is filled from a packet chosen at random, and each packet keeps its order.
    """
    packets = rng.integers(2**riffles, size=packs.shape)
    shuffled = np.empty_like(packs)
    np.put_along_axis(shuffled, packets.argsort(axis=1, kind="stable"), packs, axis=1)
    return shuffled


def cut(packs: Cards, rng: np.random.Generator) -> Cards:
    """Cut the packs near the middle, as for a riffle."""
    places = rng.binomial(len(CARDS), 0.5, size=(len(packs), 1)) + np.arange(len(CARDS))
    return np.take_along_axis(packs, places % len(CARDS), axis=1)


def dealt(packs: Cards) -> Holdings:
    """Deal the packs one card at a time, round the table."""
    suits, ranks = np.divmod(packs.reshape(-1, TRICKS, 4), len(RANKS))
    by_suit = [np.where(suits == suit, 1 << ranks, 0).sum(axis=1) for suit in range(4)]
    return np.stack(by_suit, axis=2).astype(np.uint16)
