"""The ways to share a portion of the pack among some seats, counted by what they amount to.

Cards that a question does not tell apart, such as all the small ones when it asks about HCP, are
shared by a multinomial coefficient. Two portions then make a larger one, kind by kind.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import factorial, gcd, prod

import numpy as np
from numpy.typing import NDArray

Card = tuple[int, int]  # Suit and rank.
Kinds = NDArray[np.int64]
Rows = NDArray[np.signedinteger]

_LARGEST = 2**62
_MOST_KINDS = 400_000


class TooManyKinds(Exception):
    """Counting would take too long or too much memory."""


@dataclass(frozen=True)
class Room:
    """How many more cards each of the seats in question takes, and the other seats together."""

    seats: tuple[int, ...]
    others: int


@dataclass(frozen=True, eq=False)
class CardGroup:
    """Some cards, and each kind of way to share them.

    A kind is the number of cards that each seat takes, then any totals that they add to.
    """

    cards: tuple[Card, ...]
    kinds: Kinds
    ways: NDArray[np.int64]  # In proportion only: a common factor is left out, so that they fit.

    # How a portion made from others arose. Kind k's origins are those from `firsts[k]` on; each
    # names a kind of every part, and is as likely as its step in `running`, which starts at 0.
    parts: tuple[tuple["CardGroup", NDArray[np.int32]], ...] = ()
    firsts: Rows | None = None
    running: NDArray[np.int64] | None = None


def alike(cards: Sequence[Card], worth: NDArray[np.int64], room: Room) -> CardGroup:
    """Cards each of which adds `worth[seat]` to the totals of whoever takes it."""
    takes = np.indices([min(len(cards), most) + 1 for most in room.seats])
    takes = takes.reshape(len(room.seats), -1).T
    left = len(cards) - takes.sum(axis=1)
    takes = takes[(left >= 0) & (left <= room.others)]
    ways = [
        factorial(len(cards)) // prod(map(factorial, [*take, len(cards) - sum(take)]))
        for take in takes.tolist()
    ]
    common = gcd(*ways)
    if sum(ways) // common >= _LARGEST:
        raise TooManyKinds
    kinds = np.hstack([takes, takes @ worth])
    return CardGroup(tuple(cards), kinds, np.array([each // common for each in ways]))


def together(one: CardGroup, other: CardGroup, room: Room, most_pairs: int) -> CardGroup:
    """Two portions as one."""
    if len(one.kinds) * len(other.kinds) > most_pairs:
        raise TooManyKinds
    cards, seats = one.cards + other.cards, len(room.seats)
    takes, other_takes = (each.kinds[:, :seats].T.astype(np.int8) for each in (one, other))
    fits = np.add.outer(*(each.sum(axis=0, dtype=np.int8) for each in (takes, other_takes)))
    fits = fits >= len(cards) - room.others
    for seat, most in enumerate(room.seats):
        fits &= np.add.outer(takes[seat], other_takes[seat]) <= most
    rows, other_rows = (each.astype(np.int32) for each in np.nonzero(fits))
    return _gathered(cards, [(one, rows, one.kinds), (other, other_rows, other.kinds)])


def totalled(one: CardGroup, other: CardGroup, room: Room, most_pairs: int) -> CardGroup:
    """As `together`, but for counting only. Forgetting each kind's origins allows larger sums."""
    spans = (np.ptp(one.kinds, axis=0) + np.ptp(other.kinds, axis=0) + 1).tolist()
    pairs = len(one.kinds) * len(other.kinds)
    fits = int(one.ways.sum()) * int(other.ways.sum()) < _LARGEST
    if not (fits and prod(spans) < most_pairs // 4 < pairs < most_pairs * 10):
        return together(one, other, room, most_pairs)

    few, many = sorted((one, other), key=lambda portion: len(portion.kinds))
    keys, other_keys = (
        np.ravel_multi_index(tuple((each.kinds - each.kinds.min(axis=0)).T), spans)
        for each in (few, many)
    )
    ways = np.zeros(prod(spans), dtype=np.int64)
    for key, times in zip(keys, few.ways, strict=True):
        ways[key + other_keys] += times * many.ways
    found = np.flatnonzero(ways)
    kinds = np.stack(np.unravel_index(found, spans), axis=1)
    kinds += one.kinds.min(axis=0) + other.kinds.min(axis=0)
    cards, takes = one.cards + other.cards, kinds[:, : len(room.seats)]
    legal = (takes <= room.seats).all(axis=1) & (takes.sum(axis=1) >= len(cards) - room.others)
    return CardGroup(cards, kinds[legal], ways[found[legal]] // np.gcd.reduce(ways[found]))


def recounted(portion: CardGroup, kinds: Kinds) -> CardGroup:
    """The portion with other totals in place of its own, which may tell fewer kinds apart."""
    return _gathered(portion.cards, [(portion, np.arange(len(kinds), dtype=np.int32), kinds)])


def _gathered(
    cards: tuple[Card, ...], parts: list[tuple[CardGroup, NDArray[np.int32], Kinds]]
) -> CardGroup:
    """Add up the parts' kinds row by row, and gather the rows that come to the same."""
    spans = (np.sum([np.ptp(kinds, axis=0) for _, _, kinds in parts], axis=0) + 1).tolist()
    if prod(spans) >= _LARGEST:
        raise TooManyKinds
    place_values = np.cumprod([1, *spans[:-1]])
    keys = np.zeros(len(parts[0][1]), dtype=np.int64)
    rough_ways = np.ones(len(keys))
    for portion, rows, kinds in parts:
        keys += ((kinds - kinds.min(axis=0)) @ place_values)[rows]
        rough_ways *= portion.ways[rows]
    if rough_ways.sum() >= _LARGEST:
        raise TooManyKinds
    del rough_ways

    # A stable order is the same on every machine, as the deals from a seed must be.
    order = keys.argsort(kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    if len(firsts) > _MOST_KINDS:
        raise TooManyKinds
    origins = tuple((portion, rows[order]) for portion, rows, _ in parts)
    running = np.ones(len(order) + 1, dtype=np.int64)
    running[0] = 0
    for portion, rows in origins:
        running[1:] *= portion.ways[rows]
    ways = np.diff(running.cumsum(out=running)[firsts])
    examples = order[firsts[:-1]]
    summed = np.sum([kinds[rows[examples]] for _, rows, kinds in parts], axis=0)
    return CardGroup(cards, summed, ways // np.gcd.reduce(ways), origins, firsts, running)
