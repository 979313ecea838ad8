"""Uniform random deals, many at a time.

Each card in turn goes to a player with a chance in proportion to the room left in that hand, which
makes every deal equally likely. The draws are whole numbers, so no rounding favours anyone.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from math import prod

import numpy as np
from numpy.typing import NDArray

from pbntools.bridge.cards import WHOLE_SUIT, Holdings

# A card is (suit, rank).
PACK = tuple((suit, rank) for suit in range(4) for rank in range(13))


def deal(count: int, rng: np.random.Generator) -> Holdings:
    """Return so many deals, by (deal, seat, suit)."""
    hands = np.empty((4, 4, count), dtype=np.uint16)
    hands[:3] = share(PACK, np.full((3, count), 13, dtype=np.uint8), rng)
    hands[3] = WHOLE_SUIT ^ hands[0] ^ hands[1] ^ hands[2]
    return hands.transpose(2, 0, 1)


def deal_rest(known: Holdings, rng: np.random.Generator) -> Holdings:
    """Return a copy of some part-dealt deals, with the hands filled from the cards left.

    A seat must hold the same number of cards in each of the deals given.
    """
    hands = known.transpose(1, 2, 0).copy()
    rooms = 13 - np.bitwise_count(hands[..., :1]).sum(axis=(1, 2), dtype=np.int64)
    filling = np.flatnonzero(rooms).tolist()
    last = filling.pop() if filling else 0
    if filling:
        free, room = WHOLE_SUIT ^ np.bitwise_or.reduce(hands), rooms[filling, None]
        hands[filling] |= _share_out_of(free, int(rooms.sum()), room.repeat(len(known), 1), rng)
    hands[last] |= WHOLE_SUIT ^ np.bitwise_or.reduce(hands)
    return hands.transpose(2, 0, 1)


def share(
    cards: Sequence[tuple[int, int]], takes: NDArray[np.integer], rng: np.random.Generator
) -> Holdings:
    """Give each player `takes[player, deal]` of these cards, by (player, suit, deal)."""
    # Row i stands for players 0 to i together, so one comparison serves each.
    room = np.stack(list(accumulate(takes.astype(np.uint8))))
    half_suits = np.zeros((2, 4, *room.shape), dtype=np.uint8)  # Bytes are the quickest.
    for (suit, rank), place in zip(cards, _places(len(cards), room.shape[1], rng), strict=True):
        taken = (place < room).view(np.uint8)
        room -= taken
        half_suits[rank // 8, suit] |= taken * np.uint8(1 << rank % 8)
    held: Holdings = half_suits[1] * np.uint16(256) | half_suits[0]
    held[:, 1:] ^= held[:, :-1].copy()
    return held.transpose(1, 0, 2)


def _places(cards: int, count: int, rng: np.random.Generator) -> Iterator[NDArray[np.uint8]]:
    """Draw for each card one of the places still empty. One random number serves five cards."""
    for most in range(cards, 0, -5):
        sizes = range(most, max(most - 5, 0), -1)
        draw = rng.integers(prod(sizes), size=count, dtype=np.uint32)
        low_byte = draw.astype(np.uint8)
        for size in sizes:
            draw //= size
            before, low_byte = low_byte, draw.astype(np.uint8)
            yield before - low_byte * np.uint8(size)  # The remainder, which fits in a byte.


def _share_out_of(
    free: Holdings, left: int, takes: NDArray[np.integer], rng: np.random.Generator
) -> Holdings:
    """Share out cards as `share` does, from each deal's own `free` cards, by (suit, deal)."""
    stand_ins = share([divmod(card, 16) for card in range(left)], takes, rng)
    chosen = np.ascontiguousarray(stand_ins.transpose(0, 2, 1), dtype="<u2").view("<u8")[..., 0]
    dealt = np.empty(stand_ins.shape, dtype=np.uint16)
    for suit in range(4):
        dealt[:, suit] = picked(free[suit], chosen.astype(np.uint16))
        chosen >>= np.bitwise_count(free[suit])
    return dealt


def picked(free: Holdings, choice: Holdings) -> Holdings:
    """Return the cards of each holding that the bits of `choice` pick, from the lowest up."""
    low, high = free & 127, free >> 7
    lower = _picks().take(low << 7 | choice & 127)
    higher = _picks().take(high << 7 | choice >> np.bitwise_count(low) & 127)
    return np.asarray(lower | higher << 7)


@cache
def _picks() -> Holdings:
    """Tabulate `picked` for holdings of seven ranks, by 128 * holding + choice."""
    ranks, choice = np.divmod(np.arange(128 * 128, dtype=np.uint16), np.uint16(128))
    picked = np.zeros_like(ranks)
    for rank in range(7):
        present = ranks >> rank & 1
        picked |= (choice & present) << rank
        choice >>= present
    return picked
