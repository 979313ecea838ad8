"""Suit play with few entries, done the plain way: every card is tried, and nothing is pruned.

A `way` is who holds the lead, North's entries and South's. Nothing is shared with the product.
"""

from functools import cache
from itertools import product

from tests.commands.suit.by_hand import (
    NONE,
    NORTH,
    ORDER,
    SOUTH,
    Reader,
    after,
    held,
    trick_of,
    turns,
    undominated,
    won,
)


def way_after(way, seen):
    """The way after these whole tricks."""
    on_lead, north, south = way
    for first in range(0, len(seen) - len(seen) % 4, 4):
        trick = seen[first : first + 4]
        if (leader := trick[0][0]) != on_lead:
            north, south = north - (leader == NORTH), south - (leader == SOUTH)
        on_lead = max(trick, key=lambda played: played[1])[0]
    return on_lead if on_lead in ORDER else None, north, south


def may_play(deal, way, seen):
    if trick_of(seen):
        return turns(deal, seen)
    on_lead, north, south = way_after(way, seen)
    entries = {NORTH: north, SOUTH: south}
    return [seat for seat in turns(deal, seen) if seat == on_lead or entries[seat] > 0]


@cache
def every_result(possible, way, seen=()):
    """The tricks on each deal, for every strategy that no other is as good as on all of them."""
    if len(seen) >= 4:
        done, begun = seen[: len(seen) - len(seen) % 4], trick_of(seen)
        left = tuple(tuple(hand - {card for _, card in done} for hand in deal) for deal in possible)
        return [
            {deal: won(done) + result[rest] for deal, rest in zip(possible, left, strict=True)}
            for result in every_result(left, way_after(way, done), begun)
        ]
    if not (seats := may_play(possible[0], way, seen)):
        return [dict.fromkeys(possible, 0)]
    if seats[0] in ORDER:
        plays = [(seat, card) for seat in seats for card in held(possible[0], seat, seen)]
        return undominated([r for p in plays for r in every_result(possible, way, (*seen, p))])
    results = [dict.fromkeys(possible, 13)]
    for card, those in after(possible, seen, seats[0]).items():
        answers = every_result(those, way, (*seen, (seats[0], card)))
        both = product(results, answers)
        results = undominated([{d: min(t, b.get(d, t)) for d, t in a.items()} for a, b in both])
    return results


class ReaderWithEntries(Reader):
    """A reader who cannot lead from a hand without an entry."""

    def __init__(self, possible, entries):
        super().__init__(possible)
        self.way = (None, *entries)

    def marked(self, possible, seen):
        best = {
            deal: max(result[deal] for result in every_result((deal,), self.way, seen))
            for deal in possible
        }
        return best if best in every_result(tuple(possible), self.way, seen) else None

    def plan(self, play, deal, seen):
        seat, lead, third = super().plan(play, deal, seen)
        assert lead != NONE
        assert seat in may_play(deal, self.way, seen), f"{seat} has no entry to {play}: {seen}"
        return seat, lead, third
