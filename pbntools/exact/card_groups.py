"""Count the ways to deal a group of cards among some seats.

The ways are sorted into cases. Two ways belong to the same case if each seat gets the same number
of cards and the same totals, such as HCP. Cards that a question does not tell apart are counted by
a multinomial coefficient, and larger groups are made by joining smaller ones, case by case.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import gcd, prod

import numpy as np
from numpy.typing import NDArray

from pbntools.exact.hands import multinomial

Card = tuple[int, int]  # Suit and rank.
CaseRows = NDArray[np.int64]
Rows = NDArray[np.signedinteger]

_LARGEST = 2**62
_MOST_CASES = 400_000


class TooManyCases(Exception):
    """Counting would take too long or too much memory."""


@dataclass(frozen=True)
class VacantPlaces:
    """The number of cards that each seat in the question still needs, and the others together."""

    seats: tuple[int, ...]
    others: int


@dataclass(frozen=True, eq=False)
class CardGroup:
    """Some cards, the cases in which they can be dealt, and the number of ways to each case.

    A case is a row: the number of cards that each seat takes, and then the totals that they make.
    """

    cards: tuple[Card, ...]
    cases: CaseRows
    ways: NDArray[np.int64]  # Divided by their common factor, so that they fit in 64 bits.

    # A group that was made from others keeps the origins of its cases, so that deals can be drawn.
    # An origin is one case of every part, and the origins of case k begin at `first_origins[k]`.
    # `cumulative_ways` is the cumulative number of ways over all the origins, starting from 0.
    parts: tuple[tuple["CardGroup", NDArray[np.int32]], ...] = ()
    first_origins: Rows | None = None
    cumulative_ways: NDArray[np.int64] | None = None


def equivalent_cards(
    cards: Sequence[Card], worth: NDArray[np.int64], vacant: VacantPlaces
) -> CardGroup:
    """Return a group of cards each of which adds `worth[seat]` to its holder's totals."""
    takes = np.indices([min(len(cards), most) + 1 for most in vacant.seats])
    takes = takes.reshape(len(vacant.seats), -1).T
    left = len(cards) - takes.sum(axis=1)
    takes = takes[(left >= 0) & (left <= vacant.others)]
    ways = [multinomial([*take, len(cards) - sum(take)]) for take in takes.tolist()]
    common = gcd(*ways)
    if sum(ways) // common >= _LARGEST:
        raise TooManyCases
    cases = np.hstack([takes, takes @ worth])
    return CardGroup(tuple(cards), cases, np.array([each // common for each in ways]))


def join(one: CardGroup, other: CardGroup, vacant: VacantPlaces, most_pairs: int) -> CardGroup:
    """Join two groups into one, and keep the origins of each case."""
    if len(one.cases) * len(other.cases) > most_pairs:
        raise TooManyCases
    cards, seats = one.cards + other.cards, len(vacant.seats)
    takes, other_takes = (each.cases[:, :seats].T.astype(np.int8) for each in (one, other))
    fits = np.add.outer(*(each.sum(axis=0, dtype=np.int8) for each in (takes, other_takes)))
    fits = fits >= len(cards) - vacant.others
    for seat, most in enumerate(vacant.seats):
        fits &= np.add.outer(takes[seat], other_takes[seat]) <= most
    rows, other_rows = (each.astype(np.int32) for each in np.nonzero(fits))
    return _merge_equal_cases(cards, [(one, rows, one.cases), (other, other_rows, other.cases)])


def convolve(one: CardGroup, other: CardGroup, vacant: VacantPlaces, most_pairs: int) -> CardGroup:
    """Join two groups for counting only. Leaving out the origins allows for larger groups."""
    spans = (np.ptp(one.cases, axis=0) + np.ptp(other.cases, axis=0) + 1).tolist()
    pairs = len(one.cases) * len(other.cases)
    fits = int(one.ways.sum()) * int(other.ways.sum()) < _LARGEST
    if not (fits and prod(spans) < most_pairs // 4 < pairs < most_pairs * 10):
        return join(one, other, vacant, most_pairs)

    few, many = sorted((one, other), key=lambda group: len(group.cases))
    keys, other_keys = (
        np.ravel_multi_index(tuple((each.cases - each.cases.min(axis=0)).T), spans)
        for each in (few, many)
    )
    ways = np.zeros(prod(spans), dtype=np.int64)
    for key, times in zip(keys, few.ways, strict=True):
        ways[key + other_keys] += times * many.ways
    found = np.flatnonzero(ways)
    cases = np.stack(np.unravel_index(found, spans), axis=1)
    cases += one.cases.min(axis=0) + other.cases.min(axis=0)
    cards, takes = one.cards + other.cards, cases[:, : len(vacant.seats)]
    legal = (takes <= vacant.seats).all(axis=1) & (takes.sum(axis=1) >= len(cards) - vacant.others)
    return CardGroup(cards, cases[legal], ways[found[legal]] // np.gcd.reduce(ways[found]))


def regroup(group: CardGroup, cases: CaseRows) -> CardGroup:
    """Return the group with new totals for its cases, and merge those that become equal."""
    return _merge_equal_cases(group.cards, [(group, np.arange(len(cases), dtype=np.int32), cases)])


def _merge_equal_cases(
    cards: tuple[Card, ...], parts: list[tuple[CardGroup, NDArray[np.int32], CaseRows]]
) -> CardGroup:
    """Add up the parts' cases row by row, and merge the rows whose sums are equal."""
    spans = (np.sum([np.ptp(cases, axis=0) for _, _, cases in parts], axis=0) + 1).tolist()
    if prod(spans) >= _LARGEST:
        raise TooManyCases
    place_values = np.cumprod([1, *spans[:-1]])
    keys = np.zeros(len(parts[0][1]), dtype=np.int64)
    rough_ways = np.ones(len(keys))
    for group, rows, cases in parts:
        keys += ((cases - cases.min(axis=0)) @ place_values)[rows]
        rough_ways *= group.ways[rows]
    if rough_ways.sum() >= _LARGEST:
        raise TooManyCases
    del rough_ways

    # A stable order is the same on every machine, as the deals from a seed must be.
    order = keys.argsort(kind="stable")
    first_origins = np.flatnonzero(np.diff(keys[order], prepend=-1, append=-1))
    if len(first_origins) > _MOST_CASES:
        raise TooManyCases
    origins = tuple((group, rows[order]) for group, rows, _ in parts)
    cumulative_ways = np.ones(len(order) + 1, dtype=np.int64)
    cumulative_ways[0] = 0
    for group, rows in origins:
        cumulative_ways[1:] *= group.ways[rows]
    ways = np.diff(cumulative_ways.cumsum(out=cumulative_ways)[first_origins])
    examples = order[first_origins[:-1]]
    summed = np.sum([cases[rows[examples]] for _, rows, cases in parts], axis=0)
    return CardGroup(
        cards, summed, ways // np.gcd.reduce(ways), origins, first_origins, cumulative_ways
    )
