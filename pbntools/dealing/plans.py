"""The ways in which a table can come to bid a pattern."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pbntools.bridge.calls import CALLS, FIRST_BID, PASS
from pbntools.bridge.seats import EAST, NORTH, clockwise, side
from pbntools.dealing.auction_likelihood import AuctionLikelihood
from pbntools.models.flags import Flags
from pbntools.query.patterns import ANY_CALL, UNCONTESTED, Pattern

PASSED_OUT = 5  # As a position: the opening that never comes.
# Each beginning costs time and memory to prepare. Past this many, it is cheaper to let the model
# bid on and to discard the tables that stray.
MOST_BEGINNINGS = 40

_PASS = frozenset({PASS})
_BIDS = frozenset(range(FIRST_BID, len(CALLS)))


@dataclass(frozen=True)
class Plan:
    """A pattern laid out from one dealer, so that its side is North-South."""

    dealer: int
    scripts: tuple[tuple[frozenset[int], ...], ...]  # The calls allowed at each turn. Any will do.
    written: int  # The turns that the pattern spells out.
    afterwards: tuple[frozenset[int], frozenset[int]]  # What each side is then allowed.

    def allowed(self, turn: int, so_far: tuple[int, ...] = ()) -> Flags:
        """Tell for each call whether it can come at this turn of an auction that began `so_far`."""
        allowed = np.zeros(len(CALLS), dtype=bool)
        for script in self._fitting(so_far):
            beyond = self.afterwards[side(clockwise(self.dealer, turn))]
            allowed[list(script[turn] if turn < len(script) else beyond)] = True
        return allowed

    def can_end(self, calls: tuple[int, ...]) -> bool:
        return any(len(script) <= len(calls) for script in self._fitting(calls))

    def _fitting(self, calls: tuple[int, ...]) -> Iterator[tuple[frozenset[int], ...]]:
        return (s for s in self.scripts if all(c in ok for c, ok in zip(calls, s, strict=False)))


def plans(pattern: Pattern, position: int, *, opponents_act: bool = True) -> list[Plan]:
    """Return the plans for a pattern that is opened in this position. There may be none."""
    theirs_at_most = ANY_CALL if opponents_act else _PASS
    ending = pattern.ending
    if pattern.keyword:
        ending = "silent" if pattern.keyword == UNCONTESTED else "open"
    afterwards = (
        _PASS if ending == "closed" else ANY_CALL,
        theirs_at_most if ending == "open" else _PASS,
    )
    opening = ((_PASS,) * (position - 1) + (_BIDS,))[:4]
    readings = [reading.calls for reading in pattern.readings] if pattern.turns else [(_BIDS,)]

    found = []
    for dealer in (NORTH, EAST):
        scripts = set()
        for passes in range(side(clockwise(dealer, not pattern.we_start)), 4, 2):
            for calls in readings:
                script = [_PASS] * passes + list(calls)
                script += [
                    afterwards[side(clockwise(dealer, t))] for t in range(len(script), len(opening))
                ]
                for turn, required in enumerate(opening):
                    script[turn] &= required
                for turn in range(1 - dealer, len(script), 2):
                    script[turn] &= theirs_at_most
                if all(script):
                    scripts.add(tuple(script))
        if scripts:
            written = max(map(len, scripts)) - (not pattern.turns)
            found.append(Plan(dealer, tuple(scripts), written, afterwards))
    return found


def beginnings(start: AuctionLikelihood, plan: Plan) -> list[AuctionLikelihood]:
    """Return auctions such that each one that follows the plan begins with just one of them."""
    going = [start]
    ended: list[AuctionLikelihood] = []
    while going:
        turn = len(going[0].calls)
        choices = [np.flatnonzero(plan.allowed(turn, r.calls) & r.table.legal[0]) for r in going]
        count = sum(map(len, choices))
        if len(ended) + count > MOST_BEGINNINGS or (turn >= plan.written and count > len(going)):
            break
        longer = [
            onward
            for begun, calls in zip(going, choices, strict=True)
            if len(calls)
            for onward in begun.onward(calls.tolist())
        ]
        ended += [r for r in longer if r.table.finished[0] and plan.can_end(r.calls)]
        going = [r for r in longer if not r.table.finished[0]]
    return ended + going
