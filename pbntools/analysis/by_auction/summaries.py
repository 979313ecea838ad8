"""A hand in four bytes: its four suit lengths, four bits each, and above them its high-card points.

Adding two hands' shapes gives the partnership's. A set of suits is a mask over the same bits.
"""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import Holdings, holding

Summaries = NDArray[np.uint32]
# These two are of 16 bits, which `cards_in` relies on.
Shapes = NDArray[np.integer]
SuitSets = NDArray[np.integer]

_Suit = TypeVar("_Suit", int, NDArray[np.intp])

EVERY_SUIT = 0xFFFF
_AT_ONCE = 30_000
# An ace is in all four of these, a king in three, and so on: their counts add up to the points.
_AT_LEAST = [np.uint64(holding("JQKA"[low:]) * 0x0001_0001_0001_0001) for low in range(4)]


def summarise(deals: Holdings) -> Summaries:
    """The hands of some deals, by (deal, seat). A record without a deal has zeros."""
    cards = np.ascontiguousarray(deals)
    lengths = np.bitwise_count(cards).view("<u4")[..., 0]  # A byte a suit, to be closed up.
    pairs = (lengths | lengths >> 4) & 0x00FF00FF
    hands = cards.view("<u8")[..., 0]
    high_cards = sum(np.bitwise_count(hands & ranks) for ranks in _AT_LEAST)
    return np.asarray((pairs | pairs >> 8) & EVERY_SUIT | high_cards * np.uint32(1 << 16))


def slices(count: int) -> list[slice]:
    """Parts of so many records that are small enough to stay in the processor's cache."""
    return [slice(start, start + _AT_ONCE) for start in range(0, count, _AT_ONCE)]


def shapes(hands: Summaries) -> Shapes:
    return hands.astype(np.uint16)


def points(hands: Summaries) -> NDArray[np.uint8]:
    return (hands >> 16).astype(np.uint8)


def suit_set(suit: _Suit) -> _Suit:
    """The set of one suit."""
    return 0xF << 4 * suit


def length(shape: Shapes, suit: int | NDArray[np.integer]) -> NDArray[np.integer]:
    return (shape >> 4 * suit) & 0xF


def cards_in(shape: Shapes, suits: SuitSets | int) -> NDArray[np.integer]:
    """How many of a hand's cards are in these suits."""
    cards = shape & suits
    cards *= 0x1111  # This adds the four lengths up in the top four bits.
    cards >>= 12
    return cards


def size(suits: SuitSets) -> NDArray[np.integer]:
    """How many suits are in each set."""
    return cards_in(suits, 0x1111)


def suits_of_length(shape: Shapes, cards: int) -> SuitSets:
    """The suits in which a hand or a partnership holds exactly this many cards."""
    differs = shape ^ np.uint16(cards * 0x1111)
    differs |= differs >> 2
    differs |= differs >> 1
    return (~differs & 0x1111) * np.uint16(0xF)


def members(suits: SuitSets) -> tuple[NDArray[np.intp], NDArray[np.integer]]:
    """Each suit of each set, in order: the set's place, and the suit."""
    flags = np.empty((len(suits), 4), dtype=bool)
    for suit in range(4):
        flags[:, suit] = suits & suit_set(suit) != 0
    found = np.flatnonzero(flags)
    members = found.astype(np.uint16) & 3
    found >>= 2
    return found, members
