"""Deals from a pack that was gathered in tricks, and shuffled by hand."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.bridge.cards import CARDS, HOLDS, LENGTH, RANKS, Cards, Holdings
from pbntools.bridge.play import TRICKS
from pbntools.bridge.seats import clockwise
from pbntools.core.records import holding_columns
from pbntools.dealing.dealer import deal

MOST_RIFFLES = 50
_EFFORT_OF_A_DEAL = 30  # Beside a try at dealing a perfect shuffle, which costs 1.
_RANKS_HELD = np.argsort(~HOLDS, axis=1, kind="stable")  # By holding, lowest first.


class RiffledDeals:
    """Each from a pack of its own, so that the deals are independent."""

    is_weighted = False

    def __init__(self, riffles: int) -> None:
        self._riffles = riffles

    def propose(self, tries: int, rng: np.random.Generator) -> tuple[pl.DataFrame, int]:
        packs = riffled(gathered(deal(tries, rng), rng), self._riffles, rng)
        return pl.DataFrame(holding_columns(dealt(cut(packs, rng)))), _EFFORT_OF_A_DEAL * tries

    def weights(self, proposed: pl.DataFrame) -> NDArray[np.float64]:
        return np.ones(proposed.height)


def gathered(deals: Holdings, rng: np.random.Generator) -> Cards:
    """The cards in the order played, when each is any legal one at random, in notrump."""
    hands = deals.copy()
    leaders, packs = rng.integers(4, size=len(deals)), []
    for _ in range(TRICKS):
        trick = [_play(hands, leaders, None, rng)]
        led = trick[0] // len(RANKS)
        trick += [_play(hands, clockwise(leaders, turn), led, rng) for turn in (1, 2, 3)]
        cards = np.stack(trick, axis=1)
        winners = np.where(cards // len(RANKS) == led[:, None], cards, -1).argmax(axis=1)
        leaders = clockwise(leaders, winners)
        packs.append(cards)
    return np.hstack(packs)


def _play(hands: Holdings, seats: Cards, led: Cards | None, rng: np.random.Generator) -> Cards:
    """Take a card out of one hand of each deal."""
    rows = np.arange(len(hands))
    held = hands[rows, seats]
    ends = LENGTH[held].cumsum(axis=1)
    suits = (ends <= rng.integers(ends[:, -1:])).sum(axis=1)
    if led is not None:
        suits = np.where(held[rows, led] > 0, led, suits)
    holdings = held[rows, suits]
    ranks = _RANKS_HELD[holdings, rng.integers(LENGTH[holdings])]
    hands[rows, seats, suits] ^= (1 << ranks).astype(np.uint16)
    return np.asarray(suits * len(RANKS) + ranks)


def riffled(packs: Cards, riffles: int, rng: np.random.Generator) -> Cards:
    """By the model of Gilbert, Shannon and Reeds.

    Bayer and Diaconis show that so many riffles are one shuffle of 2 ** riffles packets: each place
    in the new pack is filled from a packet chosen at random, and each packet keeps its order.
    """
    packets = rng.integers(2**riffles, size=packs.shape)
    shuffled = np.empty_like(packs)
    np.put_along_axis(shuffled, packets.argsort(axis=1, kind="stable"), packs, axis=1)
    return shuffled


def cut(packs: Cards, rng: np.random.Generator) -> Cards:
    """Near the middle, as for a riffle."""
    places = rng.binomial(len(CARDS), 0.5, size=(len(packs), 1)) + np.arange(len(CARDS))
    return np.take_along_axis(packs, places % len(CARDS), axis=1)


def dealt(packs: Cards) -> Holdings:
    """One card at a time, round the table."""
    suits, ranks = np.divmod(packs.reshape(-1, TRICKS, 4), len(RANKS))
    by_suit = [np.where(suits == suit, 1 << ranks, 0).sum(axis=1) for suit in range(4)]
    return np.stack(by_suit, axis=2).astype(np.uint16)
