"""A hand in four bytes: its four suit lengths, four bits each, and above them its high-card points.

Adding two hands' shapes gives the partnership's. A set of suits is a mask over the same bits.
"""

from typing import TypeVar

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pbntools.cards import HCP, LENGTH
from pbntools.schema import HOLDING_COLUMNS

Summaries = NDArray[np.uint32]
Shapes = NDArray[np.uint16]
SuitSets = NDArray[np.uint16]

_Suit = TypeVar("_Suit", int, NDArray[np.intp])

EVERY_SUIT = 0xFFFF
_OF_HOLDING = [LENGTH.astype(np.uint32) << 4 * s | HCP.astype(np.uint32) << 16 for s in range(4)]


def summarise(block: pl.DataFrame) -> Summaries:
    """The block's hands, by (record, seat). A record without a deal has zeros."""
    hands = np.zeros((4, block.height), dtype=np.uint32)
    for index, name in enumerate(HOLDING_COLUMNS):
        seat, suit = divmod(index, 4)
        hands[seat] += _OF_HOLDING[suit].take(block[name].fill_null(0).to_numpy())
    return np.ascontiguousarray(hands.T)


def shapes(hands: Summaries) -> Shapes:
    return hands.astype(np.uint16)


def points(hands: Summaries) -> NDArray[np.uint8]:
    return (hands >> 16).astype(np.uint8)


def suit_set(suit: _Suit) -> _Suit:
    """The set of one suit."""
    return 0xF << 4 * suit


def length(shape: Shapes, suit: int | NDArray[np.uint16]) -> NDArray[np.uint16]:
    return (shape >> 4 * suit) & 0xF


def cards_in(shape: Shapes, suits: SuitSets | int) -> NDArray[np.uint16]:
    """How many of a hand's cards are in these suits."""
    return ((shape & suits) * np.uint16(0x1111)) >> 12


def size(suits: SuitSets) -> NDArray[np.uint16]:
    """How many suits are in each set."""
    return cards_in(suits, 0x1111)


def suits_of_length(shape: Shapes, cards: int) -> SuitSets:
    """The suits in which a hand or a partnership holds exactly this many cards."""
    differs = shape ^ np.uint16(cards * 0x1111)
    differs |= differs >> 2
    differs |= differs >> 1
    return (~differs & 0x1111) * np.uint16(0xF)


def members(suits: SuitSets) -> tuple[NDArray[np.intp], NDArray[np.uint16]]:
    """Each suit of each set, in order: the set's place, and the suit."""
    places = np.flatnonzero(suits != 0)
    found = np.flatnonzero(_AS_FLAGS.take(suits[places]).view(bool))
    return places[found >> 2], (found & 3).astype(np.uint16)


_EVERY_SET = np.arange(EVERY_SUIT + 1, dtype=np.uint16)
_AS_FLAGS = np.stack([length(_EVERY_SET, s) > 0 for s in range(4)], axis=1).view(np.uint32).ravel()
